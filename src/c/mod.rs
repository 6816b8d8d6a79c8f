//! C as text: a program's files and its syntax.

pub mod expanded;
pub mod fingerprints;
pub mod highlight;
mod includes;
mod language;
pub mod locals;
mod saved;
mod sources;
pub mod syntax;
pub mod tokens;
pub mod uses;

pub use includes::NamedBytes;
pub use language::{Language, is_header, is_makefile, is_test_framework};
pub use sources::{LARGEST_OTHER_FILE, Sources};
