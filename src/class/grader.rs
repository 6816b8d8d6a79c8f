//! From one attempt at one task to its outcome: picks the program among the files, and assesses it.

use super::candidates::{ChosenProgram, Found, Wanted};
use super::tasks::Tasks;
use super::{file_sets, misplaced, starter};
use crate::c::Sources;
use crate::exec::Executor;
use crate::feedback::{Effort, assess};
use crate::grade::{Scope, Work, blank, record_error};
use crate::lms::download::{File, Person};
use crate::results::{Entry, Outcome, Pick, Reason, Selection, SourceFile, Status};
use crate::score::adjustments::Adjustments;
use crate::suite::Suite;
use crate::util::{files, text};
use anyhow::{Context, Result};
use std::path::Path;

/// Of the sources that were not graded, staff are shown this many, and this much of them all.
const MOST_FILES: usize = 20;
const SHOWN_BYTES: usize = 120_000;

/// It sees one student at a time, so that nobody's files can change another's result.
pub struct Grader<'a> {
    pub tasks: &'a Tasks,
    /// For the replacements.
    pub adjustments: &'a Adjustments,
    pub allows_executables: bool,
}

impl Grader<'_> {
    /// The program, if there is just one. An outcome says why there is none.
    pub fn work(&self, person: &Person, suite: &Suite, selection: &Selection) -> Option<Work> {
        match self.find(files_of(person, selection), suite, selection) {
            Ok(Found::Program(work)) => Some(*work),
            _ => None,
        }
    }

    /// That of the last attempt that has one.
    pub fn latest_work(&self, person: &Person, suite: &Suite) -> Option<Work> {
        let mut attempts = (0..person.attempts.len()).rev().map(Some);
        attempts.find_map(|attempt| {
            self.work(person, suite, &Selection { task: suite.name.clone(), attempt, pick: None })
        })
    }

    pub fn entry(
        &self,
        executor: &dyn Executor,
        effort: Effort,
        person: &Person,
        suite: &Suite,
        selection: Selection,
    ) -> Entry {
        let id = &person.student.id;
        let _span =
            tracing::debug_span!(parent: None, "student", %id, task = %suite.name).entered();
        let all = files_of(person, &selection);
        let wanted = self.tasks.deliverable(&suite.name).in_words();
        let mut outcome = blank(suite, Status::Missing);
        let mut paths = Vec::new();
        match self.find(all, suite, &selection) {
            Ok(Found::Program(work)) => {
                paths = [vec![work.file.clone()], parts_of(&work, all)].concat();
                outcome = assess(executor, suite, &work, Scope::All, effort);
                let unfound = misplaced::sought_by_build(suite, &outcome.compiler_messages, all);
                outcome.flags.extend(unfound);
                match work.source.map(|own| starter::passed_over(suite, self.tasks, &own, all)) {
                    Some(Err(cause)) => record_error(&mut outcome, &format!("{cause:#}")),
                    Some(Ok(flag)) => outcome.flags.extend(flag),
                    None => {}
                }
            }
            Ok(Found::Missing) => outcome.notes.push(format!("No {wanted} was handed in.")),
            Ok(Found::WrongName(found)) => {
                paths = self.set_aside(&mut outcome, Status::WrongName, &found, all);
                let found = text::listed(paths.iter().map(text::one_line), 20);
                let note =
                    format!("Only a file named {wanted} is marked, and you handed in: {found}.");
                outcome.notes.push(note);
                outcome.flags.push(Reason::WrongName.flag(found));
            }
            Ok(Found::Ambiguous(found)) => {
                paths = self.set_aside(&mut outcome, Status::Ambiguous, &found, all);
                let found = text::listed(paths.iter().map(text::one_line), 20);
                let note =
                    format!("Staff will choose which to mark of these different files: {found}.");
                outcome.notes.push(note);
                outcome.flags.push(Reason::Ambiguous.flag(found));
            }
            Err(cause) => record_error(&mut outcome, &format!("{cause:#}")),
        }
        tracing::debug!("{id}, {}: {paths:?} may be the program", suite.name);
        Entry { selection, paths, outcome: outcome.into() }
    }

    /// Reads the work among `all` the files of an attempt, or what staff have put in its place.
    fn find<'f>(&self, all: &'f [File], suite: &Suite, wanted: &Selection) -> Result<Found<'f>> {
        let own = self.tasks.files_for(&suite.name, all);
        let asked = Wanted {
            deliverable: self.tasks.deliverable(&suite.name),
            accepts_wrong_name: suite.settings.submission.accept_wrong_name,
            allows_executables: self.allows_executables,
        };
        let file = match &wanted.pick {
            None => return asked.find(&own, all),
            Some(Pick::File(index)) => &all[*index],
            Some(Pick::Replacement(hash)) => {
                let path = self.adjustments.replacement(hash).context("the replacement is gone")?;
                return replacement(&asked, path, &own).map(Box::new).map(Found::Program);
            }
        };
        let program = if self.allows_executables && files::is_executable(&file.read()?) {
            ChosenProgram::Executable(file)
        } else if own.iter().any(|other| other.full_path == file.full_path) {
            asked.program_among(file, &own)
        } else {
            asked.program_among(file, &Vec::from_iter(all))
        };
        program.read(asked.deliverable, all).map(Box::new).map(Found::Program)
    }

    /// Keeps the programs and headers for staff to read, and gives the paths of those `found`.
    fn set_aside(
        &self,
        outcome: &mut Outcome,
        status: Status,
        found: &[&File],
        all: &[File],
    ) -> Vec<String> {
        let paths: Vec<String> = found.iter().map(|file| file.path.clone()).collect();
        let is_header = |file: &File| file.path.to_lowercase().ends_with(".h");
        let mut files = self.tasks.files_for(&outcome.task, all);
        files.retain(|own| {
            paths.contains(&own.path) || self.tasks.is_program(own) || is_header(own)
        });
        files.sort_by_key(|file| (is_header(file), &file.path));
        files.truncate(MOST_FILES);
        let most = SHOWN_BYTES / files.len().max(2);
        for file in files {
            let bytes = file.read_if_possible().filter(|bytes| !files::is_executable(bytes));
            outcome.ungraded_files.extend(bytes.map(|bytes| SourceFile {
                name: text::one_line(&file.path),
                hash: blake3::hash(&bytes).to_string(),
                text: text::excerpt(text::decode(&bytes), most),
            }));
        }
        outcome.status = status;
        paths
    }
}

fn files_of<'a>(person: &'a Person, selection: &Selection) -> &'a [File] {
    selection.attempt.map_or(&[], |at| &person.attempts[at].files)
}

/// Its headers are those that the student handed in, or else those beside it.
fn replacement(asked: &Wanted, path: &Path, handed_in: &[&File]) -> Result<Work> {
    let bytes = files::read(path)?;
    if asked.deliverable.has_several_files() {
        return Ok(file_sets::with_replacement(asked.deliverable, path, bytes, handed_in));
    }
    let name = &asked.deliverable.file;
    let source = Sources::new(name, &bytes, &|header| {
        let own = handed_in.iter().find(|file| file.is_called(header));
        own.and_then(|file| file.read_if_possible()).or_else(|| files::read_beside(path, header))
    });
    Ok(Work { file: name.clone(), bytes, source: Some(source) })
}

/// The paths of the other files that went into a program.
fn parts_of(work: &Work, attempt: &[File]) -> Vec<String> {
    let Some(sources) = work.source.as_ref().filter(|sources| sources.files().len() > 1) else {
        return Vec::new();
    };
    let depth = sources.name().matches('/').count();
    let root = work.file.rmatch_indices('/').nth(depth).map_or("", |(at, _)| &work.file[..=at]);
    let paths: Vec<String> =
        sources.files().iter().map(|(path, _)| format!("{root}{path}")).collect();
    attempt
        .iter()
        .filter(|file| paths.iter().any(|path| file.may_be_at(path)))
        .map(|file| file.path.clone())
        .collect()
}
