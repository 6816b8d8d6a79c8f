//! C as text: a program's files, its tokens, and small edits to it.

pub mod mutants;
mod sources;
pub mod tokens;

pub use sources::Sources;
