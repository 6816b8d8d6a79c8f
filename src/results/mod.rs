//! The one model of a graded class. `results.json` is this, and every report is drawn from it.
//!
//! Stored files must open in every later release: a field is never renamed or removed, and a new
//! one needs `#[serde(default)]`. Text from students is already printable.

mod identity;
pub mod marks;

pub use identity::{Identity, Layout};
pub use marks::{Marks, Parts};

use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const FORMAT: u32 = 1;
pub const FILE_NAME: &str = "results.json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    /// The release of c4grade that wrote this.
    pub c4grade: String,
    /// The kind of folder or download that was graded.
    pub layout: Layout,
    pub compiler: Option<String>,
    pub protections: Protections,
    pub roster_file: Option<String>,
    pub adjustments_file: Option<String>,
    /// BLAKE3, so that a later edit of the file shows.
    pub adjustments_hash: Option<String>,
    pub warnings: Vec<String>,
    pub tasks: Vec<TaskRecord>,
    pub students: Vec<Student>,
}

/// Which of the sandbox's protections were in force.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Protections {
    pub files: bool,
    pub system_calls: bool,
    pub fixed_paths: bool,
    pub fixed_addresses: bool,
}

/// What a task was graded with.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TaskRecord {
    pub task: String,
    pub suite: String,
    pub suite_hash: String,
    pub compiler_flags: Vec<String>,
    pub max_score: Marks,
    pub groups: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: Option<String>,
    pub lms_id: Option<String>,
    /// Logins, numbers and addresses from the download or the roster.
    pub other_ids: Vec<String>,
    pub tasks: Vec<TaskResult>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TaskResult {
    pub task: String,
    pub status: Status,
    /// The total of the parts; absent where a person must decide. Set both with [`Self::set_parts`].
    pub score: Option<Marks>,
    #[serde(default)]
    pub parts: Option<Parts>,
    pub max_score: Marks,
    pub passed: usize,
    pub total: usize,
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
    pub source: Option<SourceRecord>,
    pub submitted: Option<String>,
    /// For the student.
    pub notes: Vec<String>,
    /// For staff: why a person should look at this.
    pub flags: Vec<String>,
    pub adjustments: Vec<Adjusted>,
    /// The task that the program seems to be written for, if it is not this one.
    pub looks_like: Option<String>,
    pub compiler_messages: String,
    pub diagnoses: Vec<Diagnosis>,
    /// The shortest input found on which the program fails.
    pub smallest_failure: Option<Failure>,
    pub failures: Vec<Failure>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Graded,
    CompileError,
    #[default]
    Missing,
    WrongName,
    Ambiguous,
    Late,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Pass,
    Format,
    Wrong,
    Crash,
    Timeout,
    Memory,
    OutputLimit,
    Error,
}

/// Shows a value as it is spelt in JSON.
macro_rules! display_as_serialised {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.serialize(f)
            }
        }
    )*};
}
display_as_serialised!(Layout, Status, Verdict);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub marks: Marks,
    pub score: Option<Marks>,
    pub passed: usize,
    /// How many cases got the verdict `format`.
    #[serde(default)]
    pub format: usize,
    pub total: usize,
    /// Present where the group fails and no failing input can be shown.
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseResult {
    /// `public/<group>/<name>` or `hidden/<group>/<name>`.
    pub name: String,
    pub verdict: Verdict,
}

pub fn is_hidden(case_name: &str) -> bool {
    case_name.starts_with("hidden/")
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SourceRecord {
    pub file: String,
    /// BLAKE3, of the file as it was handed in.
    pub hash: String,
    /// Equal for programs that differ only in comments, spacing and names.
    pub shape: Option<String>,
    pub text: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Adjusted {
    pub change: String,
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub mistake: String,
    pub text: String,
}

/// One way of failing, shown on the first of the cases that share it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    /// Empty for an input that is not a case.
    pub cases: Vec<String>,
    pub verdict: Verdict,
    pub summary: String,
    pub reproduce: String,
    /// A validator's message to staff, or the cause of an `error`.
    pub for_staff: String,
    /// Left out once a report has grown long.
    pub detail: Option<Detail>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Detail {
    pub input: String,
    pub expected: String,
    pub actual: String,
    pub stderr: String,
    /// Lines that start with `-` (expected), `+` (actual) or a space.
    pub diff: Vec<String>,
    /// The reference's own account of the right answer.
    pub explanation: String,
    pub expected_board: Option<Picture>,
    pub actual_board: Option<Picture>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// From the top, one letter or `.` a slot.
    pub rows: Vec<String>,
    /// The rows and columns of the winning line.
    pub line: Vec<(usize, usize)>,
    pub caption: String,
}

/// From the reports folder.
pub fn student_page(id: &str) -> PathBuf {
    Path::new("students").join(id).join("report.html")
}

impl Results {
    pub fn read(folder: &Path) -> Result<Results> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = folder.join(FILE_NAME);
        let (shown, again) = (path.display(), "run `c4grade grade` to write it");
        if !path.is_file() {
            refuse!("{shown}: there is no such file; {again}, or name its folder with --results");
        }
        let bytes = files::read(&path)?;
        match serde_json::from_slice::<Results>(&bytes) {
            Ok(results) if results.format == FORMAT => Ok(results),
            read => match (serde_json::from_slice(&bytes), read) {
                (Ok(Version { format }), _) if format > FORMAT => {
                    refuse!("{shown}: it is in format {format}, from a later c4grade; upgrade")
                }
                (_, Err(error)) => refuse!("{shown}: not c4grade's results ({error}); {again}"),
                _ => refuse!("{shown}: not c4grade's results; {again}"),
            },
        }
    }

    /// Every student's result in every task.
    pub fn rows(&self) -> impl Iterator<Item = (&Student, &TaskResult)> {
        self.students.iter().flat_map(|student| student.tasks.iter().map(move |t| (student, t)))
    }
}

impl Student {
    /// The id, with the name if there is one.
    pub fn label(&self) -> String {
        self.name.as_ref().map_or_else(|| self.id.clone(), |name| format!("{name} ({})", self.id))
    }

    pub fn identity(&self) -> Identity {
        Identity::new(&self.id, &self.lms_id, &self.other_ids, &self.name)
    }

    /// What this student may be handed.
    pub fn own_view(&self, reveal_hidden: bool) -> Student {
        let mut student = self.clone();
        for task in &mut student.tasks {
            task.flags.clear();
            task.failures
                .iter_mut()
                .chain(&mut task.smallest_failure)
                .for_each(|f| f.for_staff.clear());
            if let Some(source) = &mut task.source {
                (source.shape, source.text) = (None, None);
            }
            if !reveal_hidden {
                task.cases.retain(|case| !is_hidden(&case.name));
                task.failures.retain(|failure| !failure.is_hidden());
            }
        }
        student
    }
}

impl TaskResult {
    pub fn set_parts(&mut self, parts: Option<Parts>) {
        self.parts = parts;
        self.score = parts.map(|parts| parts.total());
    }

    /// Puts the change down to adjustments.
    pub fn adjust_to(&mut self, score: Marks) {
        let mut parts = self.parts.unwrap_or_default();
        parts.adjustments = parts.adjustments + score - parts.total();
        self.set_parts(Some(parts));
    }

    /// "12.5", or "none" where a person must decide.
    pub fn shown_score(&self) -> String {
        self.score.map_or_else(|| "none".into(), |score| score.to_string())
    }

    pub fn is_flawless(&self) -> bool {
        self.status == Status::Graded
            && self.passed == self.total
            && self.smallest_failure.is_none()
    }
}

impl Failure {
    pub fn is_hidden(&self) -> bool {
        self.cases.iter().any(|name| is_hidden(name))
    }
}
