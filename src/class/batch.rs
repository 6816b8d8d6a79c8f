//! Grades a class: for each student and task, picks the work, assesses it and applies the policy.

use super::entry::{Choice, Entry};
use super::{mentions, policy};
use crate::class::adjustments::Adjustments;
use crate::class::intake::{Person, Tasks};
use crate::exec::machine::Machine;
use crate::grade::{Effort, Scope, Work, assess, blank, marks, record_error};
use crate::results::{Status, Student, TaskResult};
use crate::suite::Suite;
use anyhow::Result;
use rayon::prelude::*;

pub struct Batch<'a> {
    pub machine: &'a Machine,
    pub suites: &'a [Suite],
    pub tasks: &'a Tasks,
    pub adjustments: &'a Adjustments,
    pub allows_executables: bool,
}

impl Batch<'_> {
    /// Finds faults in the adjustments that only a student's files show, before the long run.
    pub fn check_adjustments(&self, people: &[Person]) -> Result<()> {
        let mut pairs = people.iter().flat_map(|p| self.suites.iter().map(move |suite| (p, suite)));
        pairs.try_for_each(|(person, suite)| self.entry(person, suite).check_adjustments())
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
        match self.entry(person, suite).choose(self.allows_executables) {
            Ok(Choice::Work(work)) => Some(work),
            _ => None,
        }
    }

    fn entry<'a>(&'a self, person: &'a Person, suite: &'a Suite) -> Entry<'a> {
        Entry::new(person, suite, self.tasks, self.adjustments)
    }

    fn result(&self, person: &Person, suite: &Suite) -> TaskResult {
        let entry = self.entry(person, suite);
        let kept = entry.clock.kept(entry.attempt);
        let mut result = match entry.choose(self.allows_executables) {
            Ok(Choice::Nothing { status, note, flag })
                if kept.is_some() || status == Status::Missing =>
            {
                TaskResult {
                    notes: vec![note],
                    flags: Vec::from_iter(flag),
                    ..blank(suite, status)
                }
            }
            Ok(Choice::Work(work)) if kept.is_some() => {
                assess(self.machine, suite, &work, Scope::All, Effort::Usual)
            }
            Ok(_) => TaskResult {
                flags: vec!["late, so it was refused".into()],
                ..blank(suite, Status::Late)
            },
            Err(cause) => {
                let mut result = blank(suite, Status::Error);
                record_error(&mut result, &format!("{cause:#}"));
                result
            }
        };
        marks::award(&mut result, suite.settings.marking.format_credit, &kept.unwrap_or_default());
        mentions::faults_of_program(&mut result);
        if let Some(attempt) = entry.attempt {
            entry.clock.record(&mut result, person, attempt);
        }
        mentions::other_files(&mut result, &entry.files);
        if Some(&suite.name) == self.tasks.graded.first() {
            mentions::unplaced_files(&mut result, &self.tasks.unplaced(entry.all_files()));
        }
        result.flags.extend_from_slice(&person.flags);
        policy::adjust(&mut result, &entry.adjustments, &entry.clock);
        if entry.adjustments.iter().any(|adjustment| adjustment.score.is_some()) {
            // A person has looked, and decided.
            result.flags.clear();
        }
        result
    }
}
