//! Grades a class: for each student and task, picks the work, assesses it and applies the policy.

use super::policy::{self, Clock};
use super::{Scope, Work, assess, blank, record_error};
use crate::adjustments::{Adjustment, Adjustments};
use crate::compile::{Source, executable};
use crate::intake::candidates::{self, Found};
use crate::intake::{Class, File, Person};
use crate::judge::marks;
use crate::machine::Machine;
use crate::problem::refuse;
use crate::results::{Status, Student, TaskResult};
use crate::suite::{Origin, Suite};
use crate::{files, text};
use anyhow::Result;
use rayon::prelude::*;
use std::sync::Arc;

/// Which tasks a class is graded on.
pub struct Tasks {
    pub graded: Vec<String>,
    /// All of the suite's, since any of them may name a folder.
    known: Vec<String>,
    /// The one that a program outside any task's folder is for.
    loose: Option<String>,
}

impl Tasks {
    /// The task named, or else those that the class's folders show.
    pub fn choose(class: &Class, origin: &Origin, named: Option<&str>) -> Result<Tasks> {
        let known = origin.tasks();
        let seen = if named.is_some() { Vec::new() } else { candidates::tasks_seen(class, &known) };
        let loose =
            (seen.is_empty() || seen.contains(&None)).then(|| origin.task(named)).transpose()?;
        let is_graded = |task: &&String| seen.contains(&Some(task)) || loose.as_ref() == Some(task);
        Ok(Tasks { graded: known.iter().filter(is_graded).cloned().collect(), loose, known })
    }

    fn files_for<'a>(&self, task: &str, files: &'a [File]) -> Vec<&'a File> {
        let under = |folder| {
            files
                .iter()
                .filter(|file| candidates::task_of(file, &self.known) == folder)
                .collect::<Vec<_>>()
        };
        match under(Some(task)) {
            own if own.is_empty() && self.loose.as_deref() == Some(task) => under(None),
            own => own,
        }
    }
}

pub struct Batch<'a> {
    pub machine: &'a Arc<Machine>,
    pub suites: &'a [Suite],
    pub tasks: &'a Tasks,
    pub adjustments: &'a Adjustments,
    pub allows_executables: bool,
}

/// The work to grade, or the result that stands in its place.
type Choice = Result<Work, Box<TaskResult>>;

impl Batch<'_> {
    /// Finds faults in the adjustments that only a student's files show, before the long run.
    pub fn check_adjustments(&self, people: &[Person]) -> Result<()> {
        for (person, suite) in
            people.iter().flat_map(|person| self.suites.iter().map(move |s| (person, s)))
        {
            let adjustments = self.adjustments.of(person, suite);
            let all = || person.attempts.iter().flat_map(|attempt| &attempt.files);
            for (adjustment, wanted) in
                adjustments.iter().filter_map(|a| Some((a, a.file.as_ref()?)))
            {
                if chosen_file(
                    person,
                    wanted,
                    &Clock::new(suite.settings.deadline.as_ref(), &adjustments),
                )
                .is_none()
                {
                    let paths = text::listed(all().map(|file| &file.path), 10);
                    refuse!(
                        "{}: `{wanted}` is not one file of the attempt that counts; write one of: {paths}",
                        adjustment.place
                    );
                }
            }
        }
        Ok(())
    }

    pub fn grade(&self, people: &[Person], on_progress: &(dyn Fn() + Sync)) -> Vec<Student> {
        let of_person = |person: &Person| {
            let tasks = self.suites.iter().map(|suite| self.result(person, suite)).collect();
            on_progress();
            let Person { id, name, lms_id, other_ids, .. } = person;
            Student {
                id: id.clone(),
                name: name.clone(),
                lms_id: lms_id.clone(),
                other_ids: other_ids.clone(),
                tasks,
            }
        };
        people.par_iter().with_max_len(1).map(of_person).collect()
    }

    /// The work that counts, if there is any.
    pub fn work(&self, person: &Person, suite: &Suite) -> Option<Work> {
        let adjustments = self.adjustments.of(person, suite);
        let clock = Clock::new(suite.settings.deadline.as_ref(), &adjustments);
        self.choose(person, suite, &adjustments, &clock).ok()?.ok()
    }

    fn result(&self, person: &Person, suite: &Suite) -> TaskResult {
        let adjustments = self.adjustments.of(person, suite);
        let clock = Clock::new(suite.settings.deadline.as_ref(), &adjustments);
        let attempt = clock.choose(person);
        let kept = clock.kept(attempt);
        let mut result = match self.choose(person, suite, &adjustments, &clock) {
            Ok(Err(result)) if result.status == Status::Missing => *result,
            Ok(_) if kept.is_none() => TaskResult {
                flags: vec!["late, so it was refused".into()],
                ..blank(suite, Status::Late)
            },
            Ok(Ok(work)) => assess(self.machine, suite, &work, Scope::All, None),
            Ok(Err(result)) => *result,
            Err(cause) => {
                let mut result = blank(suite, Status::Error);
                record_error(&mut result, &format!("{cause:#}"));
                result
            }
        };
        marks::award(&mut result, suite, kept.unwrap_or(0.0));
        if result.status == Status::CompileError {
            result.flags.push("it does not compile".into());
        }
        result.flags.extend(
            result.looks_like.iter().map(|other| format!("it looks like a program for `{other}`")),
        );
        if let Some(attempt) = attempt {
            clock.record(&mut result, person, attempt);
            mention_other_files(&mut result, &self.tasks.files_for(&suite.name, &attempt.files));
            if Some(&suite.name) == self.tasks.graded.first() {
                self.mention_unplaced_files(&mut result, &attempt.files);
            }
        }
        result.flags.extend_from_slice(&person.flags);
        policy::adjust(&mut result, &adjustments, &clock);
        if adjustments.iter().any(|adjustment| adjustment.score.is_some()) {
            // A person has looked, and decided.
            result.flags.clear();
        }
        result
    }

    fn choose(
        &self,
        person: &Person,
        suite: &Suite,
        adjustments: &[&Adjustment],
        clock: &Clock,
    ) -> Result<Choice> {
        let rules = &suite.settings.submission;
        let named = adjustments.iter().rfind(|a| a.file.is_some() || a.replacement.is_some());
        if let Some(path) = named.and_then(|adjustment| adjustment.replacement.as_ref()) {
            let bytes = files::read(path)?;
            let source = Some(Source::on_disk(&rules.file, path, &bytes));
            return Ok(Ok(Work { file: rules.file.clone(), bytes, source }));
        }
        let all = clock.choose(person).map_or(&[][..], |attempt| &attempt.files);
        let found = match named
            .and_then(|adjustment| chosen_file(person, adjustment.file.as_ref()?, clock))
        {
            Some(file) if self.allows_executables && executable::is_executable(&file.read()?) => {
                Found::Executable(file)
            }
            Some(file) => Found::Source(file),
            None => candidates::find(
                &self.tasks.files_for(&suite.name, all),
                rules,
                self.allows_executables,
            )?,
        };
        let instead = |status, files: &[&File], note: &str, advice: &str| {
            let paths = text::listed(files.iter().map(|file| text::one_line(&file.path)), 10);
            let (notes, flags) =
                (vec![format!("{note}: {paths}.")], vec![format!("{paths}; {advice}")]);
            Ok(Err(Box::new(TaskResult { notes, flags, ..blank(suite, status) })))
        };
        match found {
            Found::Source(file) => {
                let bytes = file.read()?;
                let source =
                    Some(Source::new(&rules.file, &bytes, &|path| neighbour(file, path, all)));
                Ok(Ok(Work { file: file.path.clone(), bytes, source }))
            }
            Found::Executable(file) => {
                Ok(Ok(Work { file: file.path.clone(), bytes: file.read()?, source: None }))
            }
            Found::Missing => {
                let notes = vec![format!("No file named {} was handed in.", rules.file)];
                Ok(Err(Box::new(TaskResult { notes, ..blank(suite, Status::Missing) })))
            }
            Found::WrongName(files) => instead(
                Status::WrongName,
                &files,
                &format!("Only a file named {} is marked, and you handed in", rules.file),
                "to grade it anyway, name it as `file` in adjustments.toml, or set `accept_wrong_name`",
            ),
            Found::Ambiguous(files) => instead(
                Status::Ambiguous,
                &files,
                "Staff will choose which to mark of these different files",
                "name one as `file` in adjustments.toml",
            ),
        }
    }

    fn mention_unplaced_files(&self, result: &mut TaskResult, files: &[File]) {
        let placed: Vec<&File> =
            self.tasks.graded.iter().flat_map(|task| self.tasks.files_for(task, files)).collect();
        let is_loose = |file: &&File| candidates::task_of(file, &self.tasks.known).is_none();
        let unplaced = files
            .iter()
            .filter(is_loose)
            .filter(|&file| !placed.iter().any(|&p| std::ptr::eq(p, file)));
        let unplaced: Vec<&File> = unplaced.collect();
        flag_refusals(result, &unplaced);
        if !unplaced.is_empty() {
            let paths = text::listed(unplaced.iter().map(|file| text::one_line(&file.path)), 20);
            result
                .notes
                .push(format!("Files outside any task's folder, which were not graded: {paths}."));
        }
    }
}

/// The one file of the attempt that counts whose path is this, or ends in it.
fn chosen_file<'a>(person: &'a Person, wanted: &str, clock: &Clock) -> Option<&'a File> {
    let files = &clock.choose(person)?.files;
    let mut endings = files.iter().filter(|file| file.path.ends_with(&format!("/{wanted}")));
    files
        .iter()
        .find(|file| file.path == wanted)
        .or(endings.next().filter(|_| endings.next().is_none()))
}

/// A file by its path from another's folder, under the name that the student gave it.
fn neighbour(from: &File, path: &str, all: &[File]) -> Option<Vec<u8>> {
    let in_folder_of = |file: &File, name: &str| {
        file.path.rsplit_once('/').map_or(name.into(), |(f, _)| format!("{f}/{name}"))
    };
    let wanted = in_folder_of(from, path);
    let renamed = || {
        all.iter()
            .find(|file| file.name.as_ref().is_some_and(|name| in_folder_of(file, name) == wanted))
    };
    all.iter().find(|file| file.path == wanted).or_else(renamed)?.read().ok()
}

fn flag_refusals(result: &mut TaskResult, files: &[&File]) {
    let refused = files
        .iter()
        .filter_map(|file| Some(text::one_line(format!("{}: {}", file.path, file.refusal()?))));
    for refusal in refused.take(10) {
        result.notes.push(format!("{refusal}."));
        result.flags.push(refusal);
    }
}

fn mention_other_files(result: &mut TaskResult, files: &[&File]) {
    flag_refusals(result, files);
    let is_told = |path: &String| {
        result.source.as_ref().is_some_and(|source| source.file == *path)
            || result.flags.iter().any(|f| f.contains(path))
    };
    let others: Vec<String> =
        files.iter().map(|file| text::one_line(&file.path)).filter(|p| !is_told(p)).collect();
    if others.is_empty() {
        return;
    }
    let paths = text::listed(&others, 20);
    result.notes.push(format!("Other files handed in: {paths}."));
    if result.status == Status::Missing {
        let may_be_program = others.iter().any(|path| !path.contains('.'));
        let advice =
            if may_be_program { "; --allow-executables runs a ready executable" } else { "" };
        result.flags.push(format!("no program, only {paths}{advice}"));
    }
}
