//! The marking page and its server, for this machine alone.

mod alike;
mod change;
mod editor;
mod guard;
mod mask;
mod page;
mod server;
mod session;
mod source;
mod template;
#[cfg(test)]
mod tests;

pub use server::Server;
