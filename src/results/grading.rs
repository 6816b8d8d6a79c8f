//! What a class was graded with, and the assignments that its marks belong to.

use super::{CaseRecord, Criterion, Layout, Marks, SimilarPair};
use crate::util::time::{self, Time};
use crate::util::toml_file::number_in;
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Grading {
    pub format: u32,
    /// The release that wrote this.
    pub c4grade: String,
    /// The kind of folder or download that was graded.
    pub layout: Layout,
    pub compiler: Option<String>,
    pub protections: Protections,
    /// Where this was written, so that a move of the course's folder can be followed.
    pub reports_folder: Option<PathBuf>,
    pub roster_file: Option<PathBuf>,
    pub adjustments_file: Option<PathBuf>,
    #[serde(default)]
    pub run: GradeRun,
    pub warnings: Vec<String>,
    /// Programs and archives among the submissions whose names fit no student.
    #[serde(default)]
    pub unclaimed_files: Vec<String>,
    /// Whether the tasks are exercises of one assignment, and not each an assignment.
    #[serde(default)]
    pub is_lab: bool,
    /// Those of the suite that were not graded.
    #[serde(default)]
    pub other_tasks: Vec<String>,
    pub tasks: Vec<TaskRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lab_rubric: Vec<Criterion>,
    /// The closest first.
    #[serde(default)]
    pub similar: Vec<SimilarPair>,
}

/// How `grade` was called.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GradeRun {
    /// Where it was run: from the reports folder if that is inside it, so that both can be moved.
    /// The other paths are from there.
    pub folder: PathBuf,
    pub submissions: PathBuf,
    pub cases: Option<PathBuf>,
    pub sources: Option<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub archive: Vec<PathBuf>,
    pub task: Option<String>,
    pub layout: Option<Layout>,
    pub cc: Option<String>,
    pub run_as: Option<String>,
    pub reveal: bool,
    pub quick: bool,
    pub allow_executables: bool,
    pub allow_unconfined: bool,
}

/// Which of the sandbox's protections were in force.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Protections {
    pub files: bool,
    pub system_calls: bool,
    pub fixed_paths: bool,
    pub fixed_addresses: bool,
}

/// What a task was graded with, and all of its settings that bear on a score.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TaskRecord {
    pub task: String,
    /// The name of the assignment that it is, or is an exercise of.
    pub assignment: String,
    pub suite: String,
    pub suite_hash: String,
    /// Short, and of the cases alone.
    pub cases_hash: String,
    pub compiler_flags: Vec<String>,
    pub max_score: Marks,
    pub format_credit: f64,
    pub deadline: Option<Deadline>,
    pub groups: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<Criterion>,
    /// The texts of staff's files and of the starter code, which make no two programs similar.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub provided: Vec<String>,
    pub failed_cases: Vec<CaseRecord>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deadline {
    pub due: Time,
    #[serde(with = "time::zone")]
    pub time_zone: TimeZone,
    /// The share of the score lost for each day or part of one. Absent, late work is refused.
    #[serde(default, deserialize_with = "some_share", skip_serializing_if = "Option::is_none")]
    pub penalty_per_day: Option<f64>,
}

/// What marks and adjustments belong to: a lab, or a single task as a lab of one.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub name: &'a str,
    /// Those that were graded. Never empty.
    pub tasks: &'a [TaskRecord],
    /// For the lab as a whole.
    pub rubric: &'a [Criterion],
    /// Whether it is a lab, with all of its exercises graded.
    pub has_total: bool,
}

impl Grading {
    pub fn has_total(&self) -> bool {
        self.is_lab && self.other_tasks.is_empty()
    }

    pub fn drop_rubrics(&mut self) {
        self.lab_rubric.clear();
        for task in &mut self.tasks {
            task.max_score =
                task.max_score - super::rubric_marks(&std::mem::take(&mut task.rubric));
        }
    }

    pub fn assignments(&self) -> impl Iterator<Item = Assignment<'_>> {
        self.tasks.chunk_by(|_, _| self.is_lab).map(|tasks| Assignment {
            name: &tasks[0].assignment,
            tasks,
            rubric: &self.lab_rubric,
            has_total: self.has_total(),
        })
    }
}

impl<'a> Assignment<'a> {
    pub fn task(self, name: &str) -> Option<&'a TaskRecord> {
        self.tasks.iter().find(|record| record.task == name)
    }

    pub fn max_score(self) -> Marks {
        super::rubric_marks(self.rubric) + self.tasks.iter().map(|task| task.max_score).sum()
    }
}

fn some_share<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    number_in(from, 0.0..=1.0).map(Some)
}
