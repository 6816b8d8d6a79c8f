//! Which tasks a class is graded on, and which of a student's files are for which.

use super::candidates::may_be_program;
use super::{Class, File};
use crate::suite::{Assignment, Origin};
use anyhow::Result;
use std::collections::BTreeSet;

pub struct Tasks {
    pub graded: Vec<String>,
    /// All of the suite's, since any of them may name a folder.
    known: Vec<Assignment>,
    /// The one that a program outside any task's folder is for.
    loose: Option<String>,
}

impl Tasks {
    /// The task named, or else those that the class's folders and file names show.
    pub fn choose(class: &Class, origin: &Origin, named: Option<&str>) -> Result<Tasks> {
        let mut tasks = Tasks { graded: Vec::new(), known: origin.assignments(), loose: None };
        let attempts = class.people.iter().flat_map(|person| &person.attempts);
        let is_program = |file: &&File| {
            file.path.ends_with(".c") || tasks.known.iter().any(|a| file.is_called(a.executable()))
        };
        let programs = attempts.flat_map(|attempt| &attempt.files).filter(is_program);
        let (placed, loose): (Vec<&File>, Vec<&File>) =
            programs.partition(|file| named.is_none() && tasks.folder_of(file).is_some());
        let mut graded: BTreeSet<String> =
            placed.iter().filter_map(|file| tasks.folder_of(file)).map(String::from).collect();
        if placed.is_empty() || !loose.is_empty() {
            let is_handed_in = |name: &str| loose.iter().any(|file| file.is_called(name));
            let by_name = Assignment::task_asking_for(&tasks.known, is_handed_in);
            tasks.loose = Some(origin.task(named.or(by_name))?);
        }
        graded.extend(tasks.loose.clone());
        Ok(Tasks { graded: graded.into_iter().collect(), ..tasks })
    }

    /// The task whose folder a file is in, if any.
    fn folder_of(&self, file: &File) -> Option<&str> {
        let mut folders = file.path.rsplit_once('/')?.0.split('/');
        let named = |folder| self.known.iter().find(|a| a.task.eq_ignore_ascii_case(folder));
        folders.find_map(named).map(|assignment| assignment.task.as_str())
    }

    pub fn files_for<'a>(&self, task: &str, files: &'a [File]) -> Vec<&'a File> {
        let under = |folder| files.iter().filter(move |file| self.folder_of(file) == folder);
        let mut own: Vec<&File> = under(Some(task)).collect();
        if self.loose.as_deref() == Some(task) && !self.has_program(task, &own) {
            own.extend(under(None));
        }
        own
    }

    pub fn has_program(&self, task: &str, files: &[&File]) -> bool {
        let mut own = self.known.iter().filter(|assignment| assignment.task == task);
        own.any(|assignment| files.iter().any(|file| may_be_program(file, assignment)))
    }

    /// Those outside the tasks' folders that count for no task.
    pub fn unplaced<'a>(&self, files: &'a [File]) -> Vec<&'a File> {
        let placed: BTreeSet<*const File> = (self.graded.iter())
            .flat_map(|task| self.files_for(task, files))
            .map(std::ptr::from_ref)
            .collect();
        let loose = files.iter().filter(|file| self.folder_of(file).is_none());
        loose.filter(|&file| !placed.contains(&std::ptr::from_ref(file))).collect()
    }
}
