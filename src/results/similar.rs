//! Two programs that are alike. For staff only; it changes no mark.

use super::SourceFile;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SimilarPair {
    pub task: String,
    /// Their ids, in the order of the class. A team is known by its first member.
    pub students: [String; 2],
    /// How much of the smaller program is in the other, from 0 to 1.
    pub similarity: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_identical: bool,
    /// Present where the second is no student, but a path in the archive. Empty if it has no matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub archived: Option<Vec<SourceFile>>,
    /// In the order of the first student's text. Of very many pairs, not all have them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<[Passage; 2]>,
}

/// A program from an earlier year, which is compared and never graded.
#[derive(Clone, Serialize, Deserialize)]
pub struct Archived {
    pub task: String,
    pub path: String,
    pub files: Vec<SourceFile>,
}

/// Some lines of one file, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// An index into the graded file, the source's `more_files`, and then `ungraded_files`.
    pub file: usize,
    pub first_line: usize,
    pub last_line: usize,
}
