//! A whole class: grading all that was handed in, and keeping its reports true to staff's decisions.

mod archive;
mod batch;
mod candidates;
pub mod decisions;
mod file_sets;
pub mod grade;
mod graded;
pub mod grader;
mod inputs;
mod misplaced;
mod record;
mod regrade;
mod repeats;
mod side_files;
mod spending;
mod staleness;
mod starter;
pub mod tasks;
pub mod term;
#[cfg(test)]
pub mod tests;

pub use graded::{GradedClass, Refreshed};
pub use inputs::{Inputs, Launch, machine};
pub use side_files::SideFiles;
