//! C as text: a program's files and its syntax.

pub mod expanded;
pub mod fingerprints;
pub mod highlight;
mod includes;
pub mod locals;
mod saved;
mod sources;
pub mod syntax;
pub mod tokens;
pub mod uses;

pub use sources::Sources;
