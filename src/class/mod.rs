//! A whole class: who handed in what and when, the TA's decisions, and the gradebooks.

pub mod adjustments;
pub mod batch;
pub mod canvas_feedback;
mod deadline;
mod entry;
pub mod gradebook;
pub mod grader;
pub mod intake;
pub mod marking;
mod mentions;
pub mod moodle_feedback;
pub mod record;
pub mod regrade;
mod remarks;
pub mod sheet;
pub mod side_files;
mod similar;
pub mod sources;
#[cfg(test)]
mod tests;
mod ungraded;
