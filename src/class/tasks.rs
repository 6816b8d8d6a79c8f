//! Which tasks a class is graded on, and which of a student's files are for which.
//!
//! The tasks follow from what the class did, so one student's stray file adds none and stops nothing.

use super::candidates::may_be_program;
use crate::lms::download::{Class, File, Person};
use crate::results::ListedFile;
use crate::suite::{Deliverable, Origin};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// From this many students on, a task that only one of them has a folder for is that student's slip.
const FEWEST_FOR_A_SLIP: usize = 3;

/// The tasks of one run.
pub struct Tasks {
    pub graded: Vec<String>,
    /// Whether the TA named them, so that work on other tasks is no surprise.
    are_named: bool,
    /// Whether the suite's tasks are the exercises of one lab.
    pub is_lab: bool,
    /// All of the suite's, since any of them may name a folder.
    known: Vec<Deliverable>,
    /// The one that a program is for if neither its folder nor its name says.
    usual: Option<String>,
}

impl Tasks {
    /// The task named, or else all of a lab's, or else those that the class's folders or file names show.
    pub fn choose(class: &Class, origin: &Origin, named: Option<&str>) -> Result<Tasks> {
        let mut tasks = Tasks {
            graded: Vec::new(),
            are_named: named.is_some(),
            is_lab: origin.is_lab(),
            known: origin.deliverables(),
            usual: None,
        };
        if tasks.is_lab {
            tasks.graded = origin.tasks_or(named)?;
            tasks.usual = tasks.graded.first().filter(|_| tasks.known.len() == 1).cloned();
            return Ok(tasks);
        }
        let authors: Vec<&Person> = (class.people.iter())
            .filter(|person| person.files().any(|file| tasks.is_program(file)))
            .collect();
        let loose: Vec<&Person> =
            authors.iter().copied().filter(|person| tasks.folders(person).is_empty()).collect();
        let with_folders = authors.len() - loose.len();
        if named.is_none() && with_folders >= loose.len() {
            tasks.graded = tasks.named_by_folders(&authors);
        }
        if named.is_some() || loose.len() >= with_folders {
            match origin.task(named.or_else(|| tasks.named_by_files(&loose))) {
                Ok(task) if !tasks.graded.contains(&task) => tasks.graded.push(task),
                Err(error) if tasks.graded.is_empty() => return Err(error),
                other => tracing::debug!("files outside the tasks' folders add no task: {other:?}"),
            }
            tasks.graded.sort();
        }
        tasks.usual = match &tasks.graded[..] {
            [only] => Some(only.clone()),
            // An error means only that the suite has no usual task.
            several => origin.task(None).ok().filter(|task| several.contains(task)),
        };
        tracing::debug!("the tasks are {:?}, and the usual one {:?}", tasks.graded, tasks.usual);
        Ok(tasks)
    }

    /// The tasks in whose folders a student has programs.
    fn folders(&self, person: &Person) -> BTreeSet<&str> {
        let programs = person.files().filter(|file| self.is_program(file));
        programs.filter_map(|file| self.folder_of(file)).collect()
    }

    fn named_by_folders(&self, authors: &[&Person]) -> Vec<String> {
        let mut students = BTreeMap::<&str, usize>::new();
        for task in authors.iter().flat_map(|person| self.folders(person)) {
            *students.entry(task).or_default() += 1;
        }
        if authors.len() >= FEWEST_FOR_A_SLIP && students.values().any(|&count| count > 1) {
            students.retain(|_, count| *count > 1);
        }
        students.into_keys().map(String::from).collect()
    }

    /// The one task whose file most students handed in, or else the one whose file anyone did.
    fn named_by_files(&self, authors: &[&Person]) -> Option<&str> {
        [authors.len() / 2, 0].into_iter().find_map(|too_few| {
            Deliverable::task_asking_for(&self.known, |name| {
                let having = authors.iter().filter(|p| p.files().any(|f| f.is_called(name)));
                having.count() > too_few
            })
        })
    }

    /// Whether it could be the program for any task of the suite.
    pub fn is_program(&self, file: &File) -> bool {
        self.known.iter().any(|deliverable| may_be_program(file, deliverable))
    }

    /// What a task of the suite asks for.
    pub fn deliverable(&self, task: &str) -> &Deliverable {
        self.known.iter().find(|known| known.task == task).expect("a graded task is a known one")
    }

    /// The task whose folder a file is in, if any.
    fn folder_of(&self, file: &File) -> Option<&str> {
        let mut folders = file.path.rsplit_once('/')?.0.split('/');
        let deliverable = folders
            .find_map(|folder| self.known.iter().find(|a| a.task.eq_ignore_ascii_case(folder)));
        deliverable.map(|deliverable| deliverable.task.as_str())
    }

    /// The task that a file outside the tasks' folders is for.
    fn task_by_name(&self, file: &File) -> Option<&str> {
        let open: Vec<&Deliverable> = self
            .known
            .iter()
            .filter(|known| self.is_lab || self.graded.contains(&known.task))
            .collect();
        for fits in [is_asked_for, is_nearly_asked_for, is_taken] {
            match open.iter().filter(|deliverable| fits(deliverable, file)).collect::<Vec<_>>()[..]
            {
                [] => {}
                [only] => return Some(&only.task),
                _ => break,
            }
        }
        self.usual.as_deref()
    }

    /// Whether it is meant for a task of the suite that the TA left out.
    fn is_left_out(&self, file: &File) -> bool {
        self.are_named
            && (self.folder_of(file).is_some() || self.is_lab && self.task_by_name(file).is_some())
    }

    /// Those in the task's folder and, if there is no program there, those outside that are for it.
    pub fn files_for<'a>(&self, task: &str, files: &'a [File]) -> Vec<&'a File> {
        let mut own: Vec<&File> =
            files.iter().filter(|file| self.folder_of(file) == Some(task)).collect();
        if !own.iter().any(|file| may_be_program(file, self.deliverable(task))) {
            let loose = files.iter().filter(|file| self.folder_of(file).is_none());
            own.extend(loose.filter(|file| self.task_by_name(file) == Some(task)));
        }
        own
    }

    /// The files of one attempt, each with what it is for.
    pub fn list(&self, files: &[File]) -> Vec<ListedFile> {
        let mut placed = HashMap::new();
        for task in &self.graded {
            placed
                .extend(self.files_for(task, files).into_iter().map(|own| (&own.full_path, task)));
        }
        let each = files.iter().map(|file| {
            let task = placed.get(&file.full_path).copied();
            let is_tasks = task.map(|task| may_be_program(file, self.deliverable(task)));
            ListedFile {
                path: file.path.clone(),
                full_path: file.full_path.clone(),
                hash: file.hash(),
                task: task.cloned(),
                is_program: is_tasks.unwrap_or_else(|| self.is_program(file)),
                is_left_out: self.is_left_out(file),
                refusal: file.refusal().map(String::from),
            }
        });
        each.collect()
    }
}

fn is_asked_for(deliverable: &Deliverable, file: &File) -> bool {
    deliverable.names().into_iter().any(|name| file.is_called(name))
}

/// `Ex1.c.txt` is a slip for `ex01.c`, and should not pass for a skipped exercise.
fn is_nearly_asked_for(deliverable: &Deliverable, file: &File) -> bool {
    let name = &file.path[file.folder().len()..];
    may_be_program(file, deliverable) && deliverable.nearly_asks_for(name)
}

fn is_taken(deliverable: &Deliverable, file: &File) -> bool {
    deliverable.may_take(&file.path)
}
