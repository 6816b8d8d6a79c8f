//! C as text: a program's files, its syntax, and small edits to it.

pub mod edits;
pub mod expanded;
pub mod fingerprints;
pub mod highlight;
mod includes;
pub mod instrument;
pub mod mutants;
mod saved;
mod sources;
pub mod syntax;
pub mod tokens;
pub mod uses;

pub use sources::Sources;
