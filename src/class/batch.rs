//! A download that is open, with the suites that it is graded by.

use super::grader::Grader;
use super::inputs::Inputs;
use super::repeats::Repeats;
use super::tasks::Tasks;
use crate::exec::Executor;
use crate::feedback::{Effort, appeals};
use crate::lms::download::Class;
use crate::lms::roster::{self, Policy};
use crate::lms::sheet::Sheet;
use crate::results::{Attempt, Outcomes, Submission};
use crate::score::{self, adjustments::Adjustments};
use crate::suite::Suite;
use crate::util::bundle::Bundle;
use crate::util::problem::refuse;
use anyhow::Result;
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;

pub struct Batch {
    pub class: Class,
    pub tasks: Tasks,
    /// One for each task that is graded.
    pub suites: Vec<Suite>,
    pub download_hash: String,
    pub executor: Arc<dyn Executor>,
    effort: Effort,
    allows_executables: bool,
}

impl Batch {
    /// Refuses a task with marks that nobody could earn.
    pub fn open(inputs: &Inputs, class: Class, executor: Arc<dyn Executor>) -> Result<Batch> {
        let course = inputs.course_with(executor.clone())?;
        let tasks = Tasks::choose(&class, &course.origin, inputs.run.task.as_deref())?;
        let suites = tasks.graded.iter().map(|task| Suite::load(&course, task));
        let suites = suites.collect::<Result<Vec<_>>>()?;
        if let Some(fault) = suites.iter().flat_map(Suite::empty_groups).next() {
            refuse!("{fault}");
        }
        Ok(Batch {
            download_hash: class.hash(),
            class,
            tasks,
            suites,
            executor,
            effort: if inputs.run.quick { Effort::Quick } else { Effort::Usual },
            allows_executables: inputs.run.allow_executables,
        })
    }

    pub fn add_roster(&mut self, path: Option<&Path>) -> Result<()> {
        let Some(path) = path else { return Ok(()) };
        let policy = Policy {
            is_lab: self.tasks.is_lab,
            has_deadline: self.suites.iter().any(|suite| suite.settings.deadline.is_some()),
            are_groups_teams: self.suites.iter().all(|suite| suite.settings.submission.teams),
        };
        roster::apply(&mut self.class, &Sheet::read(path)?, policy)
    }

    /// Who handed in what and when, with nothing run yet.
    pub fn submissions(&self) -> Vec<Submission> {
        let each = self.class.people.par_iter().map(|person| {
            let attempts = person.attempts.iter().map(|attempt| Attempt {
                time: attempt.time,
                is_marked_late: attempt.is_marked_late,
                // Canvas marks whatever is late, except in a quiz.
                lacks_time: attempt.time.is_none()
                    && attempt.canvas_file.is_none()
                    && !attempt.files.is_empty(),
                canvas_file: attempt.canvas_file.clone(),
                files: self.tasks.list(&attempt.files),
            });
            Submission {
                attempts: attempts.collect(),
                extension: person.extension,
                flags: person.flags.clone(),
                ..Submission::new(person.student.clone())
            }
        });
        each.collect()
    }

    /// Runs whatever may count and has no outcome yet. `on_progress` is called for each student.
    pub fn measure(
        &self,
        outcomes: &mut Outcomes,
        adjustments: &Adjustments,
        on_progress: &(dyn Fn() + Sync),
    ) -> Result<()> {
        if let Some(machine) = self.executor.toolchain().ok().filter(|own| own.compiler().is_ok()) {
            let mut flags = self.suites.iter().map(|suite| &suite.settings.compile.flags);
            flags.try_for_each(|flags| machine.prove_compiler(flags))?;
        }
        let (grader, grading) = (self.grader(adjustments), &outcomes.grading);
        let repeats = Repeats::default();
        let students = outcomes.submissions.par_iter_mut().zip(&self.class.people).with_max_len(1);
        students.for_each(|(own, person)| {
            for selection in score::not_run(grading, own, adjustments) {
                let suite = self.suite(&selection.task);
                let mut entry =
                    grader.entry(&*self.executor, self.effort, person, suite, selection);
                repeats.share(Arc::make_mut(&mut entry.outcome));
                own.entries.push(entry);
            }
            on_progress();
        });
        for record in &mut Arc::make_mut(&mut outcomes.grading).tasks {
            let entries = outcomes.submissions.iter().flat_map(|own| &own.entries);
            let own = entries.map(|entry| &*entry.outcome).filter(|own| own.task == record.task);
            record.failed_cases = appeals::failed_cases(self.suite(&record.task), own);
        }
        Ok(())
    }

    /// Those that count, as `<task>/<student>/`, which tools that look for copying expect.
    pub fn sources(&self, outcomes: &Outcomes, adjustments: &Adjustments) -> Bundle {
        let mut bundle = Bundle::default();
        for (own, person) in outcomes.submissions.iter().zip(&self.class.people) {
            for selection in score::counted(&outcomes.grading, own, adjustments) {
                let work =
                    self.grader(adjustments).work(person, self.suite(&selection.task), &selection);
                for (name, bytes) in
                    work.iter().flat_map(|work| &work.source).flat_map(|own| own.files())
                {
                    bundle.add(format!("{}/{}/{name}", selection.task, own.student.id), &bytes[..]);
                }
            }
        }
        bundle
    }

    fn grader<'a>(&'a self, adjustments: &'a Adjustments) -> Grader<'a> {
        Grader { tasks: &self.tasks, adjustments, allows_executables: self.allows_executables }
    }

    fn suite(&self, task: &str) -> &Suite {
        self.suites.iter().find(|suite| suite.name == task).expect("a graded task has a suite")
    }
}
