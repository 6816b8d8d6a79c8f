//! The pages that only staff get: the class, each failed case, and each pair of similar programs.

mod attention;
pub mod cases;
pub mod class;
mod mistakes;
pub mod pairs;
mod rows;

use crate::results::Scorecard;
use crate::util::hash;
use askama::filters::urlencode_strict;

/// From the reports folder. Their files are named by hashes, which any file system takes.
pub const FOLDERS: [&str; 2] = [cases::FOLDER, pairs::FOLDER];

/// The same in every run, so that a link to it outlasts a regrade.
fn file_name(subject: &[&str]) -> String {
    format!("{}.html", &hash::digest(&subject).to_hex()[..16])
}

/// A student's id as part of an address.
fn in_address(id: &str) -> String {
    let Ok(encoded) = urlencode_strict(id);
    encoded.to_string()
}

/// From `staff/`, the part of staff's page on a student that is about one task.
fn student_address(student: &Scorecard, task: &str) -> String {
    let place = student.tasks.iter().position(|result| result.task == task).unwrap_or(0);
    format!("{}.html#task-{}", in_address(&student.id), place + 1)
}
