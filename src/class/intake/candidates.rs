//! Which of a student's files is the program for a task. It never guesses between two.

use super::File;
use crate::c::Sources;
use crate::grade::Work;
use crate::suite::Assignment;
use anyhow::Result;
use std::collections::BTreeMap;
use unicode_normalization::UnicodeNormalization;

/// What a student's files hold for one task.
pub enum Found<'a> {
    Program(Program<'a>),
    Missing,
    WrongName(Vec<&'a File>),
    Ambiguous(Vec<&'a File>),
}

/// A file to grade.
#[derive(Clone, Copy)]
pub enum Program<'a> {
    Source(&'a File),
    Executable(&'a File),
}

/// What counts as the program for a task.
pub struct Wanted<'a> {
    pub assignment: &'a Assignment,
    pub accepts_wrong_name: bool,
    pub allows_executables: bool,
}

impl<'a> Program<'a> {
    pub fn file(self) -> &'a File {
        match self {
            Program::Source(file) | Program::Executable(file) => file,
        }
    }

    /// With the files that it includes, from among all those of its attempt.
    pub fn read(self, assignment: &Assignment, attempt: &[File]) -> Result<Work> {
        let bytes = self.file().read()?;
        let source = match self {
            Program::Source(file) => Some(sources(file, &bytes, assignment, attempt)),
            Program::Executable(_) => None,
        };
        Ok(Work { file: self.file().path.clone(), bytes, source })
    }
}

/// Under any name, if it can be read.
pub(super) fn may_be_program(file: &File, asked: &Assignment) -> bool {
    file.refusal().is_none()
        && (file.fits_any_name() || file.is_called(asked.executable()) || is_source(file, asked))
}

/// Editors on Windows save `connect` as `connect.txt`.
fn is_source(file: &File, asked: &Assignment) -> bool {
    let as_text = format!("{}.txt", asked.executable());
    file.is_source() || file.names.iter().any(|name| name.eq_ignore_ascii_case(&as_text))
}

/// The one file whose path, in the submission or in the download, is this or ends in it.
pub fn by_path<'a>(files: &'a [File], wanted: &str) -> Option<&'a File> {
    let wanted: String = wanted.trim_start_matches("./").nfc().collect();
    if let Some(file) = files.iter().find(|file| file.path.nfc().eq(wanted.chars())) {
        return Some(file);
    }
    let ending = format!("/{}", wanted.replace('\\', "/"));
    let mut ending_so = files.iter().filter(|file| {
        let paths = [&file.path, &file.full_path];
        paths.iter().any(|path| format!("/{}", path.nfc()).ends_with(&ending))
    });
    ending_so.next().filter(|_| ending_so.next().is_none())
}

/// The program is compiled under the name that was asked for, and finds the other files under the
/// names that the student gave them.
fn sources(program: &File, bytes: &[u8], asked: &Assignment, attempt: &[File]) -> Sources {
    let mut by_path = BTreeMap::new();
    let readable = attempt.iter().filter(|file| file.refusal().is_none());
    for file in readable.clone() {
        by_path.extend(file.names.iter().map(|name| (beside(file, name), file)));
    }
    by_path.extend(readable.map(|file| (file.path.clone(), file)));
    let unit = beside(program, &asked.file);
    by_path.insert(unit.clone(), program);
    let paths: Vec<String> = by_path.keys().cloned().collect();
    Sources::gather(std::slice::from_ref(&unit), &paths, &|path| {
        if path == unit { Some(bytes.into()) } else { by_path.get(path)?.read_if_possible() }
    })
}

/// The path of a file of this name in the same folder.
fn beside(file: &File, name: &str) -> String {
    file.path.rsplit_once('/').map_or(name.into(), |(folder, _)| format!("{folder}/{name}"))
}

impl Wanted<'_> {
    /// Looks among the `files` for the task, which are some of those of the `attempt`.
    pub fn find<'a>(&self, files: &[&'a File], attempt: &[File]) -> Result<Found<'a>> {
        let asked = self.assignment;
        let sources = readable(files, |file| file.fits_any_name() || file.is_called(&asked.file));
        if !sources.is_empty() {
            return self.only(sources, Program::Source, attempt);
        }
        let executables = readable(files, |file| file.is_called(asked.executable()));
        if self.allows_executables && !executables.is_empty() {
            return self.only(executables, Program::Executable, attempt);
        }
        let others = readable(files, |file| is_source(file, asked));
        if others.is_empty() {
            Ok(Found::Missing)
        } else if self.accepts_wrong_name {
            self.only(others, Program::Source, attempt)
        } else {
            Ok(Found::WrongName(others))
        }
    }

    /// Copies leave nothing to guess, if all that they include is the same too.
    fn only<'a>(
        &self,
        mut files: Vec<&'a File>,
        kind: fn(&'a File) -> Program<'a>,
        attempt: &[File],
    ) -> Result<Found<'a>> {
        files.sort_by_key(|file| (file.path.len(), &file.path));
        let program = kind(files[0]);
        if files.len() > 1 {
            let first = program.read(self.assignment, attempt)?;
            for &file in &files[1..] {
                if !is_copy(&kind(file).read(self.assignment, attempt)?, &first) {
                    tracing::debug!("{:?} differs from {:?}", file.path, first.file);
                    return Ok(Found::Ambiguous(files));
                }
                tracing::debug!("{:?} is a copy of {:?}", file.path, first.file);
            }
        }
        Ok(Found::Program(program))
    }
}

fn readable<'a>(files: &[&'a File], is_meant: impl Fn(&File) -> bool) -> Vec<&'a File> {
    files.iter().copied().filter(|file| file.refusal().is_none() && is_meant(file)).collect()
}

fn is_copy(work: &Work, other: &Work) -> bool {
    work.bytes == other.bytes
        && work.source.as_ref().map(Sources::files) == other.source.as_ref().map(Sources::files)
}
