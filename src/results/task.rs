//! One student's result in one task.

use super::{Basis, CaseOutput, Comment, Layout, Marks, Parts, RubricResult};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TaskResult {
    pub task: String,
    pub status: Status,
    /// The total of the parts; absent where a person must decide. Set both with [`Self::set_parts`].
    pub score: Option<Marks>,
    #[serde(default)]
    pub parts: Option<Parts>,
    /// The share of its marks that it loses for a fault of memory, if it loses any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_penalty: Option<f64>,
    pub max_score: Marks,
    pub passed: usize,
    pub total: usize,
    pub groups: Vec<GroupResult>,
    /// Present where the task has a rubric.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rubric: Option<RubricResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<Comment>,
    /// For staff. Present where the task or its lab has a rubric.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
    pub cases: Vec<CaseResult>,
    pub source: Option<SourceRecord>,
    /// For staff: the sources of work that was not graded, as its name is wrong, it is one of
    /// several or it is late.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ungraded_files: Vec<SourceFile>,
    pub submitted: Option<String>,
    /// For the student.
    pub notes: Vec<String>,
    /// For staff: why a person should look at this.
    pub flags: Vec<String>,
    pub adjustments: Vec<Adjusted>,
    /// The task that the program seems to be written for, if it is not this one.
    pub looks_like: Option<String>,
    pub compiler_messages: String,
    #[serde(default)]
    pub hint_level: HintLevel,
    /// The most useful first.
    pub diagnoses: Vec<Diagnosis>,
    /// Faults that cost less than something else, which has no known cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub smaller_faults: Vec<Diagnosis>,
    /// How many random inputs `check --search` tried.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs_searched: Option<usize>,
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
display_as_serialised!(Layout, Status, Verdict, super::MarkingState);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub marks: Marks,
    pub score: Option<Marks>,
    pub passed: usize,
    /// How many cases got the verdict `format`.
    #[serde(default)]
    pub format: usize,
    /// How many got the verdict `timeout` without the full limit.
    #[serde(default)]
    pub stopped_early: usize,
    pub total: usize,
    /// Present where the group fails and no failing input can be shown.
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseResult {
    /// `public/<group>/<name>` or `hidden/<group>/<name>`.
    pub name: String,
    pub verdict: Verdict,
    /// For staff, where the case is failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Box<CaseOutput>>,
}

pub fn is_hidden(case_name: &str) -> bool {
    case_name.starts_with("hidden/")
}

/// The program that was graded.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct SourceRecord {
    pub file: String,
    /// BLAKE3, of the file as it was handed in.
    pub hash: String,
    /// Equal for programs that differ only in comments, spacing and names.
    pub shape: Option<String>,
    pub text: Option<String>,
    /// What the compiler and the diagnoses call that file.
    #[serde(default)]
    pub name: String,
    /// The student's other sources and headers that went into it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_files: Vec<SourceFile>,
}

impl SourceRecord {
    /// The name and the text of each file, the main one first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        // Results from the first release have no `name`.
        let name = if self.name.is_empty() { &self.file } else { &self.name };
        let main = self.text.iter().map(|text| (name.as_str(), text.as_str()));
        main.chain(self.more_files.iter().map(|file| (file.name.as_str(), file.text.as_str())))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    /// BLAKE3.
    pub hash: String,
    pub text: String,
}

/// One file that staff can read.
pub struct SourceText<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// How much a diagnosis may tell a student. Staff see all of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HintLevel {
    /// Nothing that points to a line.
    Off,
    /// The line, and what kind of thing to look at.
    #[default]
    Line,
    /// Any edit that was found to work, too.
    Edit,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Adjusted {
    pub change: String,
    pub reason: String,
}

impl Adjusted {
    /// The change with its reason, and then any comment, which ends `change` and has no reason.
    pub fn in_words(&self) -> Vec<String> {
        let (change, comment) =
            self.change.split_at(self.change.find("Comment: ").unwrap_or(self.change.len()));
        let change = match (change.trim_end_matches([';', ' ']), self.reason.as_str()) {
            (change, "") => change.into(),
            ("", reason) => format!("Reason: {reason}"),
            (change, reason) => format!("{change}. Reason: {reason}"),
        };
        [change, comment.into()].into_iter().filter(|words| !words.is_empty()).collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub mistake: String,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The change that makes the program pass, in words. See [`HintLevel`] for who gets it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edit: Option<String>,
}

impl Diagnosis {
    /// The mistake of a program that does not build.
    pub const COMPILE_ERROR: &str = "compile-error";

    /// One that points to no line.
    pub fn new(mistake: impl Into<String>, text: impl Into<String>) -> Diagnosis {
        Diagnosis { mistake: mistake.into(), text: text.into(), file: None, line: None, edit: None }
    }
}

/// One way of failing, shown on the first of the cases that share it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Failure {
    /// Empty for an input that is not a case.
    pub cases: Vec<String>,
    pub verdict: Verdict,
    pub summary: String,
    /// A command that runs it again. Empty in a student's view if no command can.
    pub reproduce: String,
    /// For a hidden case, a command that needs only the kit. Absent if there can be none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduce_in_kit: Option<String>,
    /// A validator's message to staff, or the cause of an `error`.
    pub for_staff: String,
    /// Left out once a report has grown long.
    pub detail: Option<Detail>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Detail {
    /// How the program was called, if that was with arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    pub input: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given: Vec<GivenFile>,
    /// The file that `expected`, `actual` and `diff` are of. Absent, they are of stdout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compared_file: Option<String>,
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

/// A file that was put in the program's working directory.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GivenFile {
    pub name: String,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// From the top, one letter or `.` a slot.
    pub rows: Vec<String>,
    /// The rows and columns of the winning line.
    pub line: Vec<(usize, usize)>,
    pub caption: String,
}

impl TaskResult {
    pub fn set_parts(&mut self, parts: Option<Parts>) {
        self.parts = parts;
        self.score = parts.map(|parts| parts.total());
    }

    /// "12.5", or "none" where a person must decide.
    pub fn shown_score(&self) -> String {
        super::shown(self.score)
    }

    /// All the student's files that are kept, whether or not they were graded.
    pub fn source_texts(&self) -> Vec<SourceText<'_>> {
        let graded = self.source.iter().flat_map(SourceRecord::files);
        let ungraded = self.ungraded_files.iter().map(|file| (&*file.name, &*file.text));
        graded.chain(ungraded).map(|(name, text)| SourceText { name, text }).collect()
    }

    pub fn is_flawless(&self) -> bool {
        self.status == Status::Graded
            && self.passed == self.total
            && self.smallest_failure.is_none()
            && self.memory_penalty.is_none()
    }
}

impl Failure {
    pub fn is_hidden(&self) -> bool {
        self.cases.iter().any(|name| is_hidden(name))
    }
}
