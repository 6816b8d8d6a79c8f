//! What one student handed in and when, with the outcome of each attempt that was run.

use super::{CanvasFile, Flag, Outcome, Student};
use crate::util::time::Time;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

/// `F` is a file: with its contents while a download is open, and afterwards as it is listed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Submission<F = ListedFile> {
    pub student: Student,
    /// The earliest first.
    pub attempts: Vec<Attempt<F>>,
    /// A deadline of their own, which the LMS gave them.
    pub extension: Option<Time>,
    /// From the download and the roster.
    pub flags: Vec<Flag>,
    pub entries: Vec<Entry>,
}

/// The files of one upload.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt<F = ListedFile> {
    pub time: Option<Time>,
    /// Canvas says this much, and gives no time.
    pub is_marked_late: bool,
    /// Whether nothing shows if it was on time.
    pub lacks_time: bool,
    pub canvas_file: Option<CanvasFile>,
    pub files: Vec<F>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ListedFile {
    /// From the top of the student's submission.
    pub path: String,
    /// In the download, which tells it from a file of the same name in another attempt.
    pub full_path: String,
    /// Of its contents, if it was read.
    pub hash: Option<String>,
    /// The graded task that it is for.
    pub task: Option<String>,
    /// Whether it could be a program, under any name.
    pub is_program: bool,
    /// Whether it is for a task that the TA left out.
    pub is_left_out: bool,
    /// Why it was not read.
    pub refusal: Option<String>,
}

/// What is graded for one task.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub task: String,
    /// An index. Absent if nothing was handed in.
    pub attempt: Option<usize>,
    /// Absent unless staff have chosen.
    pub pick: Option<Pick>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pick {
    /// An index into the attempt's files.
    File(usize),
    /// The hash of a file of staff's.
    Replacement(String),
}

/// A selection, and what came of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub selection: Selection,
    /// The paths that the outcome accounts for, the main file's first.
    pub paths: Vec<String>,
    pub outcome: Arc<Outcome>,
}

impl<F> Submission<F> {
    /// With nothing handed in.
    pub fn new(student: Student) -> Self {
        let (attempts, flags, entries) = Default::default();
        Submission { student, attempts, extension: None, flags, entries }
    }

    /// Of all the attempts.
    pub fn files(&self) -> impl Iterator<Item = &F> {
        self.attempts.iter().flat_map(|attempt| &attempt.files)
    }
}

impl Submission {
    /// Of all that was handed in. It is stored, so it must be the same in every release.
    pub fn files_hash(&self) -> String {
        let files = Vec::from_iter(self.files().map(|file| (&file.path, &file.hash)));
        crate::util::hash::digest(&files).to_hex()[..16].into()
    }

    /// Picking the file that was graded anyway needs no second run.
    pub fn entry(&self, wanted: &Selection) -> Option<&Entry> {
        let find = |wanted: &Selection| self.entries.iter().find(|own| own.selection == *wanted);
        find(wanted).or_else(|| {
            let Some(Pick::File(index)) = wanted.pick else { return None };
            let file = self.attempts.get(wanted.attempt?)?.files.get(index)?;
            let unpicked = find(&Selection { pick: None, ..wanted.clone() })?;
            let is_same = unpicked.paths.first() == Some(&file.path);
            (is_same && unpicked.outcome.source.is_some()).then_some(unpicked)
        })
    }
}

impl Attempt {
    pub fn files_for<'a>(&'a self, task: &'a str) -> impl Iterator<Item = &'a ListedFile> {
        self.files.iter().filter(move |file| file.task.as_deref() == Some(task))
    }

    pub fn has_program(&self, task: &str) -> bool {
        self.files_for(task).any(|file| file.is_program)
    }

    /// The one file whose path, in the submission or in the download, is this or ends in it.
    pub fn find(&self, wanted: &str) -> Option<usize> {
        let wanted: String = wanted.trim_start_matches("./").nfc().collect();
        let ending = format!("/{}", wanted.replace('\\', "/"));
        let mut ending_so = (0..self.files.len()).filter(|&at| {
            let paths = [&self.files[at].path, &self.files[at].full_path];
            paths.iter().any(|path| format!("/{}", path.nfc()).ends_with(&ending))
        });
        let whole = self.files.iter().position(|file| file.path.nfc().eq(wanted.chars()));
        whole.or_else(|| ending_so.next().filter(|_| ending_so.next().is_none()))
    }
}
