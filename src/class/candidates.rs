//! Which of a student's files is the program for a task. It never guesses between two.

use super::file_sets::{self, FileSet};
use crate::c::Language;
use crate::grade::Work;
use crate::lms::download::File;
use crate::suite::Deliverable;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// What a student's files hold for one task.
pub enum Found<'a> {
    Program(Box<Work>),
    Missing,
    WrongName(Vec<&'a File>),
    Ambiguous(Vec<&'a File>),
}

/// What to grade.
#[derive(Clone)]
pub enum ChosenProgram<'a> {
    Source(&'a File),
    Sources(FileSet<'a>),
    Executable(&'a File),
}

/// What counts as the program for a task.
pub struct Wanted<'a> {
    pub deliverable: &'a Deliverable,
    pub accepts_wrong_name: bool,
    pub allows_executables: bool,
}

impl<'a> ChosenProgram<'a> {
    /// The one that stands for it.
    pub fn file(&self) -> &'a File {
        match self {
            ChosenProgram::Source(file) | ChosenProgram::Executable(file) => file,
            ChosenProgram::Sources(set) => set.first(),
        }
    }

    /// With the files that it includes, from among all those of its attempt.
    pub fn read(&self, deliverable: &Deliverable, attempt: &[File]) -> Result<Work> {
        let bytes = self.file().read()?;
        let source = match self {
            // One file is compiled under the name that was asked for.
            ChosenProgram::Source(file) => {
                let unit = BTreeMap::from([(file.beside(&deliverable.file), bytes.clone())]);
                Some(file_sets::gather(deliverable, unit, attempt.iter().collect()))
            }
            ChosenProgram::Sources(set) => Some(set.read(deliverable, attempt)?),
            ChosenProgram::Executable(_) => None,
        };
        Ok(Work { file: self.file().path.clone(), bytes, source })
    }
}

/// Under any name, if it can be read.
pub(super) fn may_be_program(file: &File, asked: &Deliverable) -> bool {
    file.refusal().is_none()
        && (file.fits_any_name() || file.is_called(asked.executable()) || is_source(file, asked))
}

/// Editors on Windows save `connect` as `connect.txt`.
fn is_source(file: &File, asked: &Deliverable) -> bool {
    let as_text = format!("{}.txt", asked.executable());
    // A script that came with a program in C is no version of it.
    let is_python = |name: &str| Language::of(name) == Some(Language::Python);
    file.is_source()
        && (is_python(&asked.file)
            || !is_python(&file.path)
            || asked.nearly_asks_for(&file.path[file.folder().len()..]))
        || file.names.iter().any(|name| name.eq_ignore_ascii_case(&as_text))
}

impl Wanted<'_> {
    /// Looks among the `files` for the task, which are some of those of the `attempt`.
    pub fn find<'a>(&self, files: &[&'a File], attempt: &[File]) -> Result<Found<'a>> {
        let asked = self.deliverable;
        let mut programs: Vec<ChosenProgram> = readable(files, |file| file.fits_any_name())
            .into_iter()
            .map(ChosenProgram::Source)
            .collect();
        if asked.has_several_files() && programs.is_empty() {
            programs.extend(FileSet::all(asked, files).into_iter().map(ChosenProgram::Sources));
        } else {
            programs.extend(
                readable(files, |file| file.is_called(&asked.file))
                    .into_iter()
                    .map(ChosenProgram::Source),
            );
        }
        if programs.is_empty() && self.allows_executables {
            programs.extend(
                readable(files, |file| file.is_called(asked.executable()))
                    .into_iter()
                    .map(ChosenProgram::Executable),
            );
        }
        let others = readable(files, |file| is_source(file, asked));
        if programs.is_empty() && self.accepts_wrong_name {
            programs.extend(others.iter().map(|file| self.program_among(file, files)));
        }
        match (programs.is_empty(), others.is_empty()) {
            (false, _) => self.only(programs, attempt),
            (true, false) => Ok(Found::WrongName(others)),
            (true, true) => Ok(Found::Missing),
        }
    }

    /// The program that this file is, or is part of.
    pub fn program_among<'a>(&self, file: &'a File, files: &[&'a File]) -> ChosenProgram<'a> {
        if self.deliverable.has_several_files() {
            ChosenProgram::Sources(FileSet::around(self.deliverable, file, files))
        } else {
            ChosenProgram::Source(file)
        }
    }

    /// Copies leave nothing to guess, if all that they include is the same too.
    fn only<'a>(
        &self,
        mut programs: Vec<ChosenProgram<'a>>,
        attempt: &[File],
    ) -> Result<Found<'a>> {
        programs.sort_by_key(|program| (program.file().path.len(), &program.file().path));
        let first = programs[0].read(self.deliverable, attempt)?;
        for other in &programs[1..] {
            if !is_copy(&other.read(self.deliverable, attempt)?, &first) {
                tracing::debug!("{:?} differs from {:?}", other.file().path, first.file);
                return Ok(Found::Ambiguous(programs.iter().map(ChosenProgram::file).collect()));
            }
            tracing::debug!("{:?} is a copy of {:?}", other.file().path, first.file);
        }
        Ok(Found::Program(first.into()))
    }
}

fn readable<'a>(files: &[&'a File], is_meant: impl Fn(&File) -> bool) -> Vec<&'a File> {
    files.iter().copied().filter(|file| file.refusal().is_none() && is_meant(file)).collect()
}

fn is_copy(work: &Work, other: &Work) -> bool {
    match (&work.source, &other.source) {
        (Some(one), Some(other)) if one.unfit.is_none() => {
            BTreeSet::from_iter(one.files()) == BTreeSet::from_iter(other.files())
        }
        _ => work.bytes == other.bytes,
    }
}
