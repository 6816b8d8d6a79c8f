//! One student's entry for one task: the attempt that counts, and the work in it.

use super::policy::Clock;
use crate::c::Sources;
use crate::class::adjustments::{Adjustment, Adjustments};
use crate::class::intake::candidates::Found;
use crate::class::intake::{Attempt, File, Person, Tasks, candidates};
use crate::grade::Work;
use crate::results::Status;
use crate::suite::Suite;
use crate::util::problem::refuse;
use crate::util::{files, text};
use anyhow::Result;
use std::path::Path;

pub struct Entry<'a> {
    pub adjustments: Vec<&'a Adjustment>,
    pub clock: Clock<'a>,
    pub attempt: Option<&'a Attempt>,
    /// Those of the attempt that are for this task.
    pub files: Vec<&'a File>,
    suite: &'a Suite,
}

pub enum Choice {
    Work(Work),
    /// With what the student is told, and what staff are.
    Nothing {
        status: Status,
        note: String,
        flag: Option<String>,
    },
}

impl<'a> Entry<'a> {
    pub fn new(person: &'a Person, suite: &'a Suite, tasks: &Tasks, all: &'a Adjustments) -> Self {
        let adjustments = all.of(person, suite);
        let clock = Clock::new(suite.settings.deadline.as_ref(), &adjustments);
        let files_in = |attempt: &'a Attempt| tasks.files_for(&suite.name, &attempt.files);
        // An upload of notes, or of another task, does not take the place of a program.
        let with_program =
            person.attempts.iter().filter(|&a| tasks.has_program(&suite.name, &files_in(a)));
        let attempt = clock.choose(with_program).or(clock.choose(person.attempts.iter()));
        let files = attempt.map(files_in).unwrap_or_default();
        Entry { adjustments, clock, attempt, files, suite }
    }

    pub fn all_files(&self) -> &'a [File] {
        self.attempt.map_or(&[], |attempt| &attempt.files)
    }

    /// Refuses an adjustment that names a file which is not there.
    pub fn check_adjustments(&self) -> Result<()> {
        for Adjustment { file, place, .. } in &self.adjustments {
            if let Some(wanted) = file
                && candidates::by_path(self.all_files(), wanted).is_none()
            {
                let advice = match text::listed(self.all_files().iter().map(|f| &f.path), 10) {
                    paths if paths.is_empty() => {
                        "nothing was handed in, so use `replacement`".into()
                    }
                    paths => format!("write one of: {paths}"),
                };
                refuse!("{place}: `{wanted}` is not one file of the attempt that counts; {advice}");
            }
        }
        Ok(())
    }

    pub fn choose(&self, allows_executables: bool) -> Result<Choice> {
        let (rules, all) = (&self.suite.settings.submission, self.all_files());
        let named = self.adjustments.iter().rfind(|a| a.file.is_some() || a.replacement.is_some());
        if let Some(path) = named.and_then(|adjustment| adjustment.replacement.as_ref()) {
            return self.replacement(path);
        }
        let found = match named.and_then(|a| candidates::by_path(all, a.file.as_ref()?)) {
            Some(file) if allows_executables && files::is_executable(&file.read()?) => {
                Found::Executable(file)
            }
            Some(file) => Found::Source(file),
            None => candidates::find(&self.files, rules, allows_executables)?,
        };
        let undecided = |status, files: &[&File], note: &str, advice: &str| {
            let paths = text::listed(files.iter().map(|file| text::one_line(&file.path)), 10);
            let (note, flag) = (format!("{note}: {paths}."), Some(format!("{paths}; {advice}")));
            Choice::Nothing { status, note, flag }
        };
        Ok(match found {
            Found::Source(file) => {
                let (bytes, neighbour) = (file.read()?, |p: &str| candidates::beside(file, p, all));
                let source = Some(Sources::new(&rules.file, &bytes, &neighbour));
                Choice::Work(Work { file: file.path.clone(), bytes, source })
            }
            Found::Executable(file) => {
                Choice::Work(Work { file: file.path.clone(), bytes: file.read()?, source: None })
            }
            Found::Missing => {
                let note = format!("No file named {} was handed in.", rules.file);
                Choice::Nothing { status: Status::Missing, note, flag: None }
            }
            Found::WrongName(files) => undecided(
                Status::WrongName,
                &files,
                &format!("Only a file named {} is marked, and you handed in", rules.file),
                "to grade it anyway, name it as `file` in adjustments.toml, or set `accept_wrong_name`",
            ),
            Found::Ambiguous(files) => undecided(
                Status::Ambiguous,
                &files,
                "Staff will choose which to mark of these different files",
                "name one as `file` in adjustments.toml",
            ),
        })
    }

    /// Its headers are those that the student handed in, or else those beside it.
    fn replacement(&self, path: &Path) -> Result<Choice> {
        let (name, bytes) = (&self.suite.settings.submission.file, files::read(path)?);
        let header = |name: &str| {
            let handed_in = self.files.iter().find(|file| file.is_called(name));
            handed_in.and_then(|file| file.read().ok()).or_else(|| files::read_beside(path, name))
        };
        let source = Some(Sources::new(name, &bytes, &header));
        Ok(Choice::Work(Work { file: name.clone(), bytes, source }))
    }
}
