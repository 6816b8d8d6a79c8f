//! Where a class came from, and what its students are known by.

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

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

impl Layout {
    /// Whether its ids are the system's own numbers, not the school's.
    pub fn makes_up_ids(self) -> bool {
        matches!(self, Self::Canvas | Self::Moodle | Self::Brightspace)
    }
}

/// What a sheet or a download knows a student by.
#[derive(Clone)]
pub struct Identity {
    /// The id that an LMS uses, if one gave it.
    pub lms_id: Option<String>,
    /// All of them, the best first. Never empty.
    pub ids: Vec<String>,
    pub name: Option<String>,
}

/// Students who handed in one piece of work together. An LMS calls them a group.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    /// The number that the download gives the team itself, as Moodle's does.
    pub lms_id: Option<String>,
}

impl Identity {
    /// Puts the LMS's id first.
    pub fn new(id: &str, lms_id: Option<&str>, other_ids: &[String], name: Option<&str>) -> Self {
        let first = lms_id.into_iter().chain([id]).map(String::from);
        Identity {
            lms_id: lms_id.map(String::from),
            ids: first.chain(other_ids.iter().cloned()).collect(),
            name: name.map(String::from),
        }
    }
}

/// An id or a name, apart from its letter case and the way that its accents are encoded.
pub fn folded(text: &str) -> String {
    text.to_lowercase().nfc().collect()
}

/// As [`folded`], and without the zeros that a spreadsheet drops from the start of a number.
pub fn unpadded(id: &str) -> String {
    if id.bytes().all(|byte| byte.is_ascii_digit()) {
        id.trim_start_matches('0').into()
    } else {
        folded(id)
    }
}
