//! The instructor's work on a suite: adding cases, testing them, and packing them for others.

pub mod audit;
pub mod draft;
pub mod generate;
pub mod gradescope;
pub mod import;
pub mod kit;
pub mod model;
pub mod verify;
