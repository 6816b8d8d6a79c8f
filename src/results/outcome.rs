//! What one program did. It is recorded once, and holds no score.

use super::{CaseOutput, Flag, Marks};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    pub task: String,
    pub status: Status,
    /// The share of its marks that it loses for a fault of memory, if it loses any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_penalty: Option<f64>,
    /// What all the groups are worth.
    pub worth: Marks,
    pub passed: usize,
    pub total: usize,
    pub groups: Vec<Tally>,
    pub cases: Vec<CaseResult>,
    pub source: Option<SourceRecord>,
    /// For staff: the sources of work that was not graded, as its name is wrong, it is one of
    /// several or it is late.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ungraded_files: Vec<SourceFile>,
    /// For the student.
    pub notes: Vec<String>,
    /// Those of the notes that tell of hidden cases.
    pub hidden_notes: Vec<String>,
    pub flags: Vec<Flag>,
    /// The task that the program seems to be written for, if it is not this one.
    pub looks_like: Option<String>,
    pub compiler_messages: String,
    pub hint_level: HintLevel,
    /// The most useful first.
    pub diagnoses: Vec<Diagnosis>,
    /// Faults that cost less than something else, which has no known cause.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub smaller_faults: Vec<Diagnosis>,
    /// How many random inputs `check --search` tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs_searched: Option<usize>,
    /// For staff: why the search for an edit could not be run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsearched: Option<String>,
    /// For staff: it passes every case, and differs from the reference on some other input.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub strays: bool,
    /// The shortest input found on which the program fails.
    pub smallest_failure: Option<Arc<Failure>>,
    pub failures: Vec<Arc<Failure>>,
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
    /// A referee gave it part of the marks.
    Partial,
    Format,
    Wrong,
    Crash,
    Timeout,
    Memory,
    OutputLimit,
    Error,
}

/// How a program did in one group of cases.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub name: String,
    pub marks: Marks,
    pub passed: usize,
    /// How many cases got the verdict `format`.
    #[serde(default)]
    pub format: usize,
    /// The share of each case that got the verdict `partial`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub partial: Vec<f64>,
    /// How many got the verdict `timeout` without the full limit, which only releases before 0.3 gave.
    #[serde(default)]
    pub stopped_early: usize,
    pub total: usize,
    /// Present where the group fails and no failing input can be shown.
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseResult {
    /// `public/<group>/<name>` or `hidden/<group>/<name>`.
    pub name: Arc<str>,
    pub verdict: Verdict,
    /// For staff, where the case is failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Arc<CaseOutput>>,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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
    /// What staff group it by, where `mistake` is too wide: the kind of an edit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// What is left of the text for a student who is told of no line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unplaced: Option<String>,
}

impl Diagnosis {
    pub const UNSET_VARIABLE: &str = "unset-variable";
    pub const MEMORY_LEAK: &str = "memory-leak";
    /// The mistake of a program that does not build.
    pub const COMPILE_ERROR: &str = "compile-error";

    /// What staff know it by.
    pub fn group(&self) -> &str {
        self.kind.as_ref().unwrap_or(&self.mistake)
    }

    /// One that points to no line.
    pub fn new(mistake: impl Into<String>, text: impl Into<String>) -> Diagnosis {
        Diagnosis {
            mistake: mistake.into(),
            text: text.into(),
            file: None,
            line: None,
            edit: None,
            kind: None,
            unplaced: None,
        }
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
    /// The source of a unit test, which stands in place of its input.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub code: String,
    /// The output and the input in the order that they happened, where the program waits for input.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub transcript: Vec<TranscriptLine>,
    /// What a referee or a validator says after its first line, which is the summary.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub judges_message: String,
    /// The reference's own account of the right answer.
    pub explanation: String,
    pub expected_board: Option<Picture>,
    pub actual_board: Option<Picture>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TranscriptLine {
    pub speaker: Speaker,
    pub text: String,
    /// Whether it is where the run first goes wrong.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_wrong: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Speaker {
    Program,
    Input,
    /// Tells of what cannot be seen, such as lines that are left out.
    Grader,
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

impl Outcome {
    /// Adds a note, which may rest on what hidden cases showed.
    pub fn note(&mut self, text: String, tells_of_hidden: bool) {
        self.hidden_notes.extend(tells_of_hidden.then(|| text.clone()));
        self.notes.push(text);
    }

    /// Of each file that was graded, the main one first.
    pub fn hashes(&self) -> impl Iterator<Item = &String> {
        let more = self.source.iter().flat_map(|source| &source.more_files);
        self.source.iter().map(|source| &source.hash).chain(more.map(|file| &file.hash))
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
