//! `marks/<marker>.toml`: one marker's work. Nobody writes another's file, so files merge by copying.

use crate::results::{Assignment, Marks};
use crate::score::adjustments::text_or_number;
use crate::util::hash;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarksFile {
    pub format: i64,
    #[serde(default, skip_serializing_if = "CasesSeen::is_empty")]
    pub graded: CasesSeen,
    #[serde(default, rename = "item", skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<ItemEdit>,
    #[serde(default, rename = "marking", skip_serializing_if = "Vec::is_empty")]
    pub markings: Vec<Marking>,
    #[serde(default, rename = "comment", skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<StoredComment>,
    /// Copies of anybody's edits, which `grade` has seen the settings overtake.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lapsed: Vec<ItemEdit>,
}

/// An item that a marker has added or changed, for the whole class.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemEdit {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment: Option<String>,
    /// Empty for a lab as a whole.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub task: String,
    pub criterion: String,
    pub id: String,
    pub name: String,
    pub marks: Marks,
    /// What the settings gave it then. The edit lapses when they give it something else.
    pub was: Option<Marks>,
    /// Whether it takes back an item that a marker added.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
    /// One more than the highest that the marker could see.
    pub revision: u32,
}

/// The items that one marker gave one student's files.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marking {
    #[serde(deserialize_with = "text_or_number")]
    pub student: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment: Option<String>,
    /// Empty for a lab as a whole.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub task: String,
    /// A hash of the files that were marked.
    pub files: String,
    #[serde(default)]
    pub items: Vec<String>,
    /// Until then it counts for nothing.
    pub done: bool,
    pub overrules: Option<Overruling>,
}

/// The other markings that a marker saw, and chose their own over.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Overruling {
    /// One more than the highest among them, so that the last word counts.
    pub revision: u32,
    /// The items of each.
    pub items: Vec<Vec<String>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredComment {
    #[serde(deserialize_with = "text_or_number")]
    pub student: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment: Option<String>,
    /// Empty for a lab as a whole.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub task: String,
    pub files: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub text: String,
    /// The student on whose page it was written, if it was for others too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shared_from: Option<String>,
}

/// Every marker's file, by the marker's name.
#[derive(Default)]
pub struct Markers(pub BTreeMap<String, MarksFile>);

/// The assignments that a file of decisions has served, each with a hash of every task's cases. It
/// shows when a default name has passed to another assignment. Like all keys, these are in lower case.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CasesSeen(pub BTreeMap<String, BTreeMap<String, String>>);

impl CasesSeen {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, assignment: Assignment) {
        let name = assignment.name.to_ascii_lowercase();
        let tasks = self.0.entry(name).or_default();
        for task in assignment.tasks {
            tasks.insert(task.task.to_ascii_lowercase(), task.cases_hash.clone());
        }
    }

    /// Whether this name was seen, and with none of these tasks as they are now.
    pub fn was_another(&self, assignment: Assignment) -> bool {
        self.0.get(&assignment.name.to_ascii_lowercase()).is_some_and(|seen| {
            let mut tasks = assignment.tasks.iter();
            !tasks.any(|task| seen.get(&task.task.to_ascii_lowercase()) == Some(&task.cases_hash))
        })
    }
}

impl StoredComment {
    /// Whether the two were written together.
    pub fn is_copy_of(&self, other: &StoredComment) -> bool {
        self.shared_from.is_some()
            && (&self.shared_from, &self.assignment, &self.task, &self.text)
                == (&other.shared_from, &other.assignment, &other.task, &other.text)
    }
}

impl Marking {
    /// 0 unless it overrules others.
    pub fn revision(&self) -> u32 {
        self.overrules.as_ref().map_or(0, |overruling| overruling.revision)
    }
}

impl Markers {
    /// Of what the files say, however they are saved. `None` if there are none.
    pub fn hash(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| hash::digest(&self.0).to_string())
    }
}
