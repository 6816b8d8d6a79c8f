//! A whole class: who handed in what and when, the TA's decisions, and the gradebooks.

pub mod adjustments;
pub mod batch;
mod entry;
pub mod gradebook;
pub mod intake;
mod mentions;
pub mod moodle_feedback;
mod policy;
pub mod record;
pub mod regrade;
pub mod sheet;
pub mod sources;
