//! The instructor's work on a suite: adding cases, testing them, and packing them for others.

pub mod audit;
pub mod edit;
pub mod gradescope;
pub mod kit;
pub mod verify;
