//! What comes from a learning management system, and what goes back to it.

pub mod download;
pub mod export;
pub mod roster;
pub mod sheet;
