//! What staff need to look at any failed case. A case's own side is kept once for the class.

use super::GivenFile;
use serde::{Deserialize, Serialize};

/// A case that somebody fails.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CaseRecord {
    pub name: String,
    /// How the program is called, if that is with arguments.
    pub command: Option<String>,
    pub input: String,
    pub given: Vec<GivenFile>,
    pub expected: String,
    /// The files that the program must leave.
    pub wanted: Vec<GivenFile>,
}

/// What one program made of a case that it failed. A long text is cut to where it goes wrong.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CaseOutput {
    pub actual: String,
    /// How many lines come before it.
    #[serde(default, skip_serializing_if = "super::is_zero")]
    pub skipped_lines: usize,
    /// The answer from the same place on, where the start of both is left out.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub expected: String,
    /// Those of `actual` that the task's comparison rejects, each run from its first to its last, counted from 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wrong_lines: Vec<[usize; 2]>,
    /// The file that `actual` is of. Absent, it is of stdout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compared_file: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
}
