//! A class that is ready to be graded.

use super::adjustments::Adjustments;
use super::entry::Entry;
use super::grader::Grader;
use super::intake::{Class, Tasks, roster};
use super::sheet::Sheet;
use super::side_files::SideFiles;
use crate::exec::Executor;
use crate::feedback::Effort;
use crate::results::Student;
use crate::suite::Suite;
use anyhow::Result;
use rayon::prelude::*;

/// All that a class's grades rest on, read and checked before the long run.
pub struct Batch {
    pub class: Class,
    pub tasks: Tasks,
    /// One for each task that is graded.
    pub suites: Vec<Suite>,
    pub side_files: SideFiles,
    pub adjustments: Adjustments,
    /// How hard to look for the causes of failures.
    pub effort: Effort,
    allows_executables: bool,
}

impl Batch {
    /// Applies the roster and reads the adjustments, refusing any fault in either.
    pub fn new(
        mut class: Class,
        tasks: Tasks,
        suites: Vec<Suite>,
        side_files: SideFiles,
        allows_executables: bool,
    ) -> Result<Batch> {
        if let Some(path) = &side_files.roster {
            let needs_times = suites.iter().any(|suite| suite.settings.deadline.is_some());
            roster::apply(&mut class, &Sheet::read(path)?, needs_times)?;
        }
        let adjustments = match &side_files.adjustments {
            Some(path) => Adjustments::read(path, &class.people, &suites)?,
            None => Adjustments::default(),
        };
        for person in &class.people {
            for suite in &suites {
                Entry::new(person, suite, &tasks, &adjustments).check_adjustments()?;
            }
        }
        Ok(Batch {
            class,
            tasks,
            suites,
            side_files,
            adjustments,
            effort: Effort::Usual,
            allows_executables,
        })
    }

    /// For its students, one at a time.
    pub fn grader<'a>(&'a self, executor: &'a dyn Executor) -> Grader<'a> {
        let Batch { tasks, adjustments, allows_executables, .. } = self;
        Grader {
            executor,
            tasks,
            adjustments,
            allows_executables: *allows_executables,
            effort: self.effort,
        }
    }

    /// `on_progress` is called once for each student.
    pub fn grade(&self, executor: &dyn Executor, on_progress: &(dyn Fn() + Sync)) -> Vec<Student> {
        let grader = self.grader(executor);
        let people = self.class.people.par_iter().with_max_len(1);
        let students = people.map(|person| grader.student(person, &self.suites));
        students.inspect(|_| on_progress()).collect()
    }
}
