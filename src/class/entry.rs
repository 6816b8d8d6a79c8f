//! One student's entry for one task: the attempts that may count, and the work in each.

use super::adjustments::{Adjustment, Adjustments};
use super::deadline::{Clock, Contender};
use super::intake::candidates::{self, ChosenProgram, Found, Wanted};
use super::intake::{Attempt, File, Person, Tasks, file_sets};
use super::remarks::Paths;
use crate::c::Sources;
use crate::grade::Work;
use crate::suite::Suite;
use crate::util::problem::refuse;
use crate::util::{files, text};
use anyhow::Result;
use std::path::Path;

pub struct Entry<'a> {
    pub person: &'a Person,
    pub suite: &'a Suite,
    pub tasks: &'a Tasks,
    pub adjustments: Vec<&'a Adjustment>,
    pub clock: Clock<'a>,
}

/// What one attempt comes to.
pub enum Choice {
    Work(Work),
    Missing,
    WrongName(Paths),
    Ambiguous(Paths),
}

/// As a note or a flag shows them.
pub fn paths<'a>(files: impl IntoIterator<Item = &'a File>) -> Paths {
    Paths(files.into_iter().map(|file| file.path.clone()).collect())
}

impl<'a> Entry<'a> {
    pub fn new(
        person: &'a Person,
        suite: &'a Suite,
        tasks: &'a Tasks,
        all: &'a Adjustments,
    ) -> Self {
        let adjustments = all.for_student(person, suite);
        let clock = Clock::new(
            suite.settings.deadline.as_ref(),
            person,
            &[all.for_whole_lab(person), adjustments.clone()].concat(),
        );
        Entry { person, suite, tasks, adjustments, clock }
    }

    /// The last adjustment that says what to grade.
    pub fn instruction(&self) -> Option<&'a Adjustment> {
        self.adjustments.iter().copied().rfind(|a| a.file.is_some() || a.replacement.is_some())
    }

    fn named_file(&self, attempt: &'a Attempt) -> Option<&'a File> {
        candidates::by_path(&attempt.files, self.instruction()?.file.as_ref()?)
    }

    /// Whether an attempt has something to grade for this task.
    pub fn has_program(&self, attempt: &Attempt) -> bool {
        self.tasks.has_program(&self.suite.name, &attempt.files)
    }

    /// The earliest first, and none only if nothing was handed in. An upload of notes, or of another
    /// task, does not take the place of a program.
    pub fn contenders(&self) -> Vec<Contender<'a>> {
        let all = &self.person.attempts;
        let mut attempts: Vec<_> = all.iter().filter(|a| self.named_file(a).is_some()).collect();
        if attempts.is_empty() {
            attempts.extend(all.iter().filter(|attempt| self.has_program(attempt)));
        }
        if attempts.is_empty() {
            attempts.extend(all.last());
        }
        self.clock.contenders(&attempts)
    }

    /// Refuses an adjustment that names a file which is not there.
    pub fn check_adjustments(&self) -> Result<()> {
        let attempts = &self.person.attempts;
        for Adjustment { file, place, .. } in &self.adjustments {
            let Some(wanted) = file else { continue };
            if attempts.iter().any(|a| candidates::by_path(&a.files, wanted).is_some()) {
                continue;
            }
            let all = self.person.files();
            let paths =
                all.map(|file| if attempts.len() > 1 { &file.full_path } else { &file.path });
            let advice = match text::listed(paths, 10) {
                paths if paths.is_empty() => "nothing was handed in, so use `replacement`".into(),
                paths => format!("write one of: {paths}"),
            };
            refuse!("{place}: `{wanted}` is not one file that was handed in; {advice}");
        }
        Ok(())
    }

    /// Reads the work in an attempt, or what staff have put in its place.
    pub fn choose(&self, attempt: Option<&'a Attempt>, allows_executables: bool) -> Result<Choice> {
        let all = attempt.map_or(&[][..], |attempt| &attempt.files);
        let own = self.tasks.files_for(&self.suite.name, all);
        if let Some(path) = self.instruction().and_then(|a| a.replacement.as_ref()) {
            return self.replacement(path, &own);
        }
        let wanted = Wanted {
            assignment: self.tasks.assignment(&self.suite.name),
            accepts_wrong_name: self.suite.settings.submission.accept_wrong_name,
            allows_executables,
        };
        let found = match attempt.and_then(|attempt| self.named_file(attempt)) {
            Some(file) if allows_executables && files::is_executable(&file.read()?) => {
                Found::Program(ChosenProgram::Executable(file))
            }
            Some(file) => Found::Program(wanted.program_among(file, &own_or_all(file, &own, all))),
            None => wanted.find(&own, all)?,
        };
        let choice = match found {
            Found::Program(program) => Choice::Work(program.read(wanted.assignment, all)?),
            Found::Missing => Choice::Missing,
            Found::WrongName(files) => Choice::WrongName(paths(files)),
            Found::Ambiguous(files) => Choice::Ambiguous(paths(files)),
        };
        tracing::debug!(
            "{}, {}: of {:?}, {:?} may be the program",
            self.person.id,
            self.suite.name,
            paths(own).0,
            choice.paths()
        );
        Ok(choice)
    }

    /// Its headers are those that the student handed in, or else those beside it.
    fn replacement(&self, path: &Path, handed_in: &[&File]) -> Result<Choice> {
        let assignment = self.tasks.assignment(&self.suite.name);
        let bytes = files::read(path)?;
        if assignment.has_several_files() {
            return Ok(Choice::Work(file_sets::with_replacement(
                assignment, path, bytes, handed_in,
            )));
        }
        let name = &assignment.file;
        let source = Sources::new(name, &bytes, &|header| {
            let own = handed_in.iter().find(|file| file.is_called(header));
            own.and_then(|file| file.read_if_possible())
                .or_else(|| files::read_beside(path, header))
        });
        Ok(Choice::Work(Work { file: name.clone(), bytes, source: Some(source) }))
    }
}

/// The files among which a file that staff named has its fellows: the task's, if it is one of those.
fn own_or_all<'a>(file: &File, own: &[&'a File], all: &'a [File]) -> Vec<&'a File> {
    if own.iter().any(|other| other.full_path == file.full_path) {
        own.into()
    } else {
        all.iter().collect()
    }
}

impl Choice {
    /// The files that it names.
    pub fn paths(&self) -> Vec<String> {
        match self {
            Choice::Work(work) => vec![work.file.clone()],
            Choice::Missing => Vec::new(),
            Choice::WrongName(paths) | Choice::Ambiguous(paths) => paths.0.clone(),
        }
    }
}
