//! Which of a student's attempts counts for one task.

use super::adjustments::{Adjustment, Adjustments, sets_score};
use super::deadline::{Clock, Contender, Lateness};
use super::earned::{Earned, earned};
use crate::results::marks::{Exact, count};
use crate::results::{
    Assignment, Attempt, Flag, Marks, Outcome, Pick, Reason, Selection, SourceFile, Status,
    Submission, TaskRecord, rubric_marks,
};
use std::sync::Arc;

/// One student's attempts at one task, with what staff have decided about them.
#[derive(Clone)]
pub struct Attempts<'a> {
    pub record: &'a TaskRecord,
    pub submission: &'a Submission,
    /// The task's, in the order of the file.
    pub adjustments: &'a [Adjustment],
    pub for_lab: &'a [Adjustment],
    pub clock: Clock<'a>,
    /// What the task's rubric and the lab's are worth.
    by_hand: Marks,
}

/// One attempt, with what it earns after any late penalty.
pub struct Chosen<'a> {
    pub attempts: Attempts<'a>,
    pub selection: Selection,
    /// Absent if nothing was handed in.
    pub contender: Option<Contender>,
    pub outcome: Arc<Outcome>,
    /// The files that the outcome accounts for.
    pub paths: &'a [String],
    /// The share that lateness leaves.
    pub kept: Exact,
    pub earned: Option<Earned>,
    /// The other attempts that could have counted.
    pub rivals: Vec<Arc<Outcome>>,
}

impl<'a> Attempts<'a> {
    /// For each of the assignment's tasks.
    pub fn each(
        assignment: Assignment<'a>,
        submission: &'a Submission,
        decided: &'a Adjustments,
    ) -> impl Iterator<Item = Attempts<'a>> {
        let for_lab = decided.of(&submission.student, None);
        assignment.tasks.iter().map(move |record| {
            let adjustments = decided.of(&submission.student, Some(&record.task));
            let all = for_lab.iter().chain(adjustments);
            let clock = Clock::new(record.deadline.as_ref(), submission.extension, all);
            let by_hand = rubric_marks(&record.rubric) + rubric_marks(assignment.rubric);
            Attempts { record, submission, adjustments, for_lab, clock, by_hand }
        })
    }

    pub fn with_slip_days(&self, days: u32) -> Attempts<'a> {
        let mut attempts = self.clone();
        attempts.clock.slip_days = days;
        attempts
    }

    pub fn most_days_late(&self) -> u64 {
        self.submission
            .attempts
            .iter()
            .filter_map(|own| self.clock.days_late(own))
            .max()
            .unwrap_or(0)
    }

    /// The last adjustment that says what to grade.
    pub fn instruction(&self) -> Option<&'a Adjustment> {
        self.adjustments.iter().rfind(|made| made.file.is_some() || made.replacement.is_some())
    }

    /// Whether staff have looked and decided.
    pub fn settles(&self, flag: &Flag) -> bool {
        let is_on_choice = matches!(flag.reason, Reason::OtherAttempt | Reason::UnplacedProgram);
        let mut all = self.for_lab.iter().chain(self.adjustments);
        sets_score(self.adjustments)
            || is_on_choice && self.instruction().is_some()
            || all.any(|made| made.accept.contains(&flag.reason))
    }

    fn named_file(&self, attempt: &Attempt) -> Option<usize> {
        attempt.find(self.instruction()?.file.as_ref()?)
    }

    /// The earliest first. An upload of notes, or of another task, does not take the place of a
    /// program. There is just `None` if nothing was handed in.
    fn contenders(&self) -> Vec<Option<Contender>> {
        let all = &self.submission.attempts;
        let those = |fits: &dyn Fn(&Attempt) -> bool| -> Vec<usize> {
            (0..all.len()).filter(|&at| fits(&all[at])).collect()
        };
        let mut indices = those(&|attempt| self.named_file(attempt).is_some());
        if indices.is_empty() {
            indices = those(&|attempt| attempt.has_program(&self.record.task));
        }
        if indices.is_empty() {
            indices.extend(all.len().checked_sub(1));
        }
        match self.clock.contenders(all, &indices, self.instruction().is_some()) {
            none if none.is_empty() => vec![None],
            some => some.into_iter().map(Some).collect(),
        }
    }

    fn selection(&self, contender: Option<Contender>) -> Selection {
        let attempt = contender.map(|contender| contender.index);
        let file = attempt.and_then(|at| self.named_file(&self.submission.attempts[at]));
        let replacement = self.instruction().and_then(|made| made.replacement_hash.clone());
        let pick = replacement.map(Pick::Replacement).or(file.map(Pick::File));
        Selection { task: self.record.task.clone(), attempt, pick }
    }

    /// Late work that is refused is among them, so that an extension needs no run.
    pub fn selections(&self) -> Vec<Selection> {
        self.contenders().into_iter().map(|contender| self.selection(contender)).collect()
    }

    /// Of equal scores the latest. One that a person must decide on could be the best, so it counts.
    pub fn best(self) -> Chosen<'a> {
        let mut all: Vec<Chosen> = self.contenders().into_iter().map(|c| self.weigh(c)).collect();
        all.sort_by_cached_key(|each| {
            (each.outcome.status == Status::Error, each.earned.is_none(), each.prospect())
        });
        let best = all.pop().expect("there is always a contender");
        Chosen { rivals: all.into_iter().map(|rival| rival.outcome).collect(), ..best }
    }

    fn weigh(&self, contender: Option<Contender>) -> Chosen<'a> {
        let selection = self.selection(contender);
        let entry = self.submission.entry(&selection);
        let mut outcome =
            entry.map_or_else(|| self.not_run().into(), |entry| entry.outcome.clone());
        let mut paths = entry.map_or(&[][..], |entry| &entry.paths);
        let kept = self.clock.kept(contender.map_or(Lateness::OnTime, |c| c.lateness));
        if kept.is_none() && outcome.status != Status::Missing {
            (outcome, paths) = (refused(&outcome).into(), &[]);
        }
        let kept = kept.unwrap_or(count(0));
        let earned = earned(&outcome, self.record.format_credit, &kept);
        let (attempts, rivals) = (self.clone(), Vec::new());
        Chosen { attempts, selection, contender, outcome, paths, kept, earned, rivals }
    }

    fn not_run(&self) -> Outcome {
        Outcome {
            task: self.record.task.clone(),
            status: Status::Error,
            flags: vec![Reason::NotRun.flag("the file that now counts has not been run")],
            ..Outcome::default()
        }
    }
}

/// Of late work, staff get the sources and nobody the verdicts.
fn refused(outcome: &Outcome) -> Outcome {
    let mut ungraded_files = outcome.ungraded_files.clone();
    if let Some(source) = &outcome.source {
        let (name, hash) = (source.file.clone(), source.hash.clone());
        ungraded_files.extend(source.text.clone().map(|text| SourceFile { name, hash, text }));
        ungraded_files.extend(source.more_files.clone());
    }
    Outcome {
        task: outcome.task.clone(),
        status: Status::Late,
        worth: outcome.worth,
        total: outcome.total,
        ungraded_files,
        flags: vec![Reason::Notice.flag("late, so it was refused")],
        ..Outcome::default()
    }
}

impl<'a> Chosen<'a> {
    pub fn attempt(&self) -> Option<&'a Attempt> {
        self.contender.map(|contender| &self.attempts.submission.attempts[contender.index])
    }

    /// The score with full marks from the rubrics. Lateness costs a share of those too, so a later
    /// attempt counts only if it is the better whatever the marker gives both.
    pub fn prospect(&self) -> Option<Exact> {
        let by_hand = self.outcome.source.as_ref().map_or(Marks::ZERO, |_| self.attempts.by_hand);
        Some(self.earned.as_ref()?.parts.total().exact() + by_hand.exact() * &self.kept)
    }

    pub fn has_full_marks(&self) -> bool {
        self.earned.as_ref().is_some_and(|earned| earned.parts.total() == self.outcome.worth)
    }

    pub fn is_missing(&self) -> bool {
        self.outcome.status == Status::Missing
    }
}
