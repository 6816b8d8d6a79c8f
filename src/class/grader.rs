//! Grades one student: for each task, picks the work, assesses it and applies the policy.

use super::adjustments::{self, Adjustments};
use super::deadline::{Contender, Lateness};
use super::entry::{Choice, Entry};
use super::intake::{Person, Tasks};
use super::remarks::{Flag, Note};
use super::{mentions, ungraded};
use crate::exec::Executor;
use crate::grade::{Effort, Scope, Work, assess, blank, marks, record_error};
use crate::results::{Status, Student, TaskResult};
use crate::suite::Suite;

/// It sees one student at a time, so that nobody's files can change another's result.
pub struct Grader<'a> {
    pub executor: &'a dyn Executor,
    pub tasks: &'a Tasks,
    pub adjustments: &'a Adjustments,
    pub allows_executables: bool,
}

/// One attempt at one task, with its score after any late penalty.
struct Marked<'a> {
    /// Absent if nothing was handed in.
    contender: Option<Contender<'a>>,
    /// The files that the result already names.
    named: Vec<String>,
    result: TaskResult,
}

impl Grader<'_> {
    /// The work that counts, if there is any. Only a choice between attempts runs anything.
    pub fn work(&self, person: &Person, suite: &Suite) -> Option<Work> {
        let entry = self.entry(person, suite);
        let contender = match &entry.contenders()[..] {
            [] => None,
            [only] => Some(*only),
            _ => self.best_attempt(&entry).contender,
        };
        match entry.choose(contender.map(|c| c.attempt), self.allows_executables) {
            Ok(Choice::Work(work)) => Some(work),
            // Grading says why there is none.
            _ => None,
        }
    }

    fn entry<'a>(&'a self, person: &'a Person, suite: &'a Suite) -> Entry<'a> {
        Entry::new(person, suite, self.tasks, self.adjustments)
    }

    /// With a result for each of the suites.
    pub fn student(&self, person: &Person, suites: &[Suite]) -> Student {
        let entries = suites.iter().map(|suite| self.entry(person, suite));
        Student {
            id: person.id.clone(),
            name: person.name.clone(),
            lms_id: person.lms_id.clone(),
            other_ids: person.other_ids.clone(),
            team: person.team.clone(),
            canvas_file: person.attempts.last().and_then(|last| last.canvas_file.clone()),
            tasks: entries.map(|entry| self.result(&entry)).collect(),
        }
    }

    fn result(&self, entry: &Entry) -> TaskResult {
        let Marked { contender, named, mut result } = self.best_attempt(entry);
        if let Some(other) = result.looks_like.clone() {
            Flag::LooksLike(other).add_to(&mut result);
        }
        if let Some(contender) = contender {
            mentions::other_attempts(&mut result, entry, contender.attempt);
            entry.clock.record(&mut result, contender);
            mentions::other_files(&mut result, entry, contender.attempt, &named);
            ungraded::keep_sources(&mut result, entry, contender.attempt, &named);
        }
        // What concerns no one task is said once, with the first.
        if Some(&entry.suite.name) == self.tasks.graded.first() {
            mentions::unplaced_files(&mut result, entry);
        }
        mentions::circumstances(&mut result, entry);
        adjustments::apply(&mut result, &entry.adjustments, &entry.clock);
        result
    }

    /// Of equal scores the latest. One that a person must decide on could be the best, so it counts.
    fn best_attempt<'a>(&self, entry: &Entry<'a>) -> Marked<'a> {
        let contenders = entry.contenders();
        let marked = contenders.iter().map(|&each| self.mark(entry, Some(each)));
        let best = marked.max_by_key(|marked| {
            let TaskResult { status, score, .. } = marked.result;
            (status == Status::Error, score.is_none(), score)
        });
        let mut best = best.unwrap_or_else(|| self.mark(entry, None));
        if contenders.len() > 1 && best.result.score.is_some() {
            Note::BestAttempt(contenders.len()).add_to(&mut best.result);
        }
        best
    }

    fn mark<'a>(&self, entry: &Entry<'a>, contender: Option<Contender<'a>>) -> Marked<'a> {
        let suite = entry.suite;
        let kept = entry.clock.kept(contender.map_or(Lateness::OnTime, |c| c.lateness));
        let choice = entry.choose(contender.map(|c| c.attempt), self.allows_executables);
        let mut named = Vec::new();
        let mut result = match choice {
            Ok(choice) if kept.is_some() || matches!(choice, Choice::Missing) => {
                named = choice.paths();
                outcome(self.executor, entry, choice)
            }
            Ok(_) => {
                let mut result = blank(suite, Status::Late);
                Flag::LateAndRefused.add_to(&mut result);
                result
            }
            Err(cause) => {
                let mut result = blank(suite, Status::Error);
                record_error(&mut result, &format!("{cause:#}"));
                result
            }
        };
        marks::award(&mut result, suite.settings.marking.format_credit, &kept.unwrap_or_default());
        Marked { contender, named, result }
    }
}

/// Runs the work, or says why there is none to run.
fn outcome(executor: &dyn Executor, entry: &Entry, choice: Choice) -> TaskResult {
    let wanted = entry.tasks.assignment(&entry.suite.name).file.clone();
    let mut result = blank(entry.suite, Status::Missing);
    match choice {
        Choice::Work(work) => {
            return assess(executor, entry.suite, &work, Scope::All, Effort::Usual);
        }
        Choice::Missing => Note::NoFile { wanted }.add_to(&mut result),
        Choice::WrongName(found) => {
            result.status = Status::WrongName;
            Flag::WrongName(found.clone()).add_to(&mut result);
            Note::WrongName { wanted, found }.add_to(&mut result);
        }
        Choice::Ambiguous(found) => {
            result.status = Status::Ambiguous;
            Flag::Ambiguous(found.clone()).add_to(&mut result);
            Note::Ambiguous(found).add_to(&mut result);
        }
    }
    result
}
