//! Where a class came from, and what its students are known by.

use serde::{Deserialize, Serialize};

/// The kind of folder or download that holds a class's work.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    Folders,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// What a sheet or a download knows a student by.
pub struct Identity {
    /// Never empty. An LMS's own id comes first.
    pub ids: Vec<String>,
    pub name: Option<String>,
}

impl Identity {
    pub fn new(
        id: &String,
        lms_id: &Option<String>,
        other_ids: &[String],
        name: &Option<String>,
    ) -> Identity {
        let ids = lms_id.iter().chain([id]).chain(other_ids).cloned().collect();
        Identity { ids, name: name.clone() }
    }
}
