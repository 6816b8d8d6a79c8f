//! Where a class came from, and what its students are known by.

use crate::util::pattern;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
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

/// A student, as a download or a sheet knows them.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Student {
    /// In a class it is unique, printable, and fit to name a folder.
    pub id: String,
    pub name: Option<String>,
    /// The id that an LMS uses, if one gave it.
    pub lms_id: Option<String>,
    /// Logins, numbers and addresses.
    pub other_ids: Vec<String>,
    #[serde(default)]
    pub team: Option<Team>,
}

/// Students who handed in one piece of work together. An LMS calls them a group.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Team {
    pub name: String,
    /// The number that the download gives the team itself, as Moodle's does.
    pub lms_id: Option<String>,
}

/// A file of a student's latest submission, by which Canvas finds that submission again.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CanvasFile {
    /// Canvas's id for the student, or for a team's member whose files were downloaded.
    pub user: String,
    /// The name in the download: the student's, or their group's.
    #[serde(default)]
    pub owner: Option<String>,
    pub is_anonymous: bool,
    pub attachment: String,
    pub name: String,
}

impl Student {
    /// The LMS's, if there is one.
    pub fn best_id(&self) -> &String {
        self.lms_id.as_ref().unwrap_or(&self.id)
    }

    /// All that a sheet may know them by, the best first.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.lms_id.iter().chain([&self.id]).chain(&self.other_ids)
    }

    /// The id, with the name if there is one.
    pub fn label(&self) -> String {
        self.name.as_ref().map_or_else(|| self.id.clone(), |name| format!("{name} ({})", self.id))
    }
}

/// An id or a name, apart from its letter case and the way that its letters are encoded.
pub fn folded(text: &str) -> String {
    text.nfkc().collect::<String>().to_lowercase()
}

/// As [`folded`], and the same for all that a spreadsheet makes of a number: `01429`, `1,429` and
/// `1.429E+03`. An exponent that has cost digits is left as it is.
pub fn loosely(id: &str) -> String {
    static GROUPED: LazyLock<Regex> = pattern!(r"^\d+$|^\d{1,3}(?:[,. ']\d{3})+$");
    static EXPONENT: LazyLock<Regex> = pattern!(r"^(\d[.,](\d+))e\+(\d+)$");
    let id = folded(id);
    let number = match EXPONENT.captures(&id) {
        Some(parts) if parts[3].parse() == Ok(parts[2].len()) => &id[..parts[1].len()],
        _ if GROUPED.is_match(&id) => &id,
        _ => return id,
    };
    number.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0').collect()
}
