//! Every score, as one pure function of what was measured and what staff decided. Nothing here reads
//! a file or runs a program.

pub mod adjustments;
mod attempts;
mod deadline;
pub mod earned;
mod holds;
mod mark;
mod mentions;
pub mod rubric;
pub mod slip_days;

use crate::results::marks::count;
use crate::results::{
    Assignment, Flag, Grading, Mark, Outcomes, Parts, Reason, Results, Scorecard, Selection,
    Submission, TaskResult,
};
use crate::util::hash;
use adjustments::Adjustments;
use attempts::{Attempts, Chosen};
use mark::Marking;
use rubric::{MarkedWork, Markers, Register, Subject, Teams};

/// All that staff have decided about a class.
#[derive(Default)]
pub struct Decisions {
    pub adjustments: Adjustments,
    pub markers: Markers,
}

/// The one source of every page, sheet and export.
pub fn results(outcomes: &Outcomes, decisions: &Decisions) -> Results {
    let grading = &outcomes.grading;
    let scorer = Scorer {
        adjustments: &decisions.adjustments,
        register: Register::new(grading, &decisions.markers),
        teams: Teams::new(outcomes.submissions.iter().map(|own| &own.student)),
    };
    let marks_hash = decisions.markers.hash();
    let Outcomes { download_hash, class_hash, compared_hash, .. } = outcomes;
    let suites = Vec::from_iter(grading.tasks.iter().map(|task| &task.suite_hash));
    let inputs = (
        download_hash,
        class_hash,
        compared_hash,
        suites,
        decisions.adjustments.all_hashes(),
        &marks_hash,
    );
    let slip_days = Some(&*decisions.adjustments.slip_days).filter(|own| own.for_term > 0);
    let inputs_hash = slip_days.map_or(hash::digest(&inputs), |own| hash::digest(&(&inputs, own)));
    Results {
        grading: grading.clone(),
        adjustments_hash: decisions.adjustments.hash.clone(),
        inputs_hash: Some(inputs_hash.to_string()),
        marks_hash,
        students: outcomes.submissions.iter().map(|own| scorer.card(grading, own)).collect(),
    }
}

/// Whatever of this student's may count, and has not been run. That is so with any number of slip
/// days, so that a change to another assignment needs no run.
pub fn not_run(grading: &Grading, own: &Submission, decided: &Adjustments) -> Vec<Selection> {
    let mut selections = Vec::new();
    for attempts in every_task(grading, own, decided) {
        let with_all = attempts.with_slip_days(decided.slip_days.for_term);
        for selection in attempts.selections().into_iter().chain(with_all.selections()) {
            if own.entry(&selection).is_none() && !selections.contains(&selection) {
                selections.push(selection);
            }
        }
    }
    selections
}

pub fn is_all_run(outcomes: &Outcomes, decided: &Adjustments) -> bool {
    outcomes.submissions.iter().all(|own| not_run(&outcomes.grading, own, decided).is_empty())
}

/// What counts for each task.
pub fn counted(grading: &Grading, own: &Submission, decided: &Adjustments) -> Vec<Selection> {
    let tasks = Vec::from_iter(every_task(grading, own, decided));
    let days = decided.slip_days.spend(&tasks);
    tasks.iter().map(|attempts| attempts.with_slip_days(days).best().selection).collect()
}

fn every_task<'a>(
    grading: &'a Grading,
    own: &'a Submission,
    decided: &'a Adjustments,
) -> impl Iterator<Item = Attempts<'a>> {
    grading.assignments().flat_map(move |assignment| Attempts::each(assignment, own, decided))
}

struct Scorer<'a> {
    adjustments: &'a Adjustments,
    register: Register<'a>,
    teams: Teams<'a>,
}

impl<'a> Scorer<'a> {
    fn card(&self, grading: &'a Grading, own: &'a Submission) -> Scorecard {
        let all = Vec::from_iter(every_task(grading, own, self.adjustments));
        let balances = &self.adjustments.slip_days;
        let days = balances.spend(&all);
        let doubt = balances
            .doubt(&all)
            .map(|cause| Reason::SlipDays.flag(format!("it is late, and {cause}")));
        let mut card = Scorecard {
            slip_days: balances.after(&own.student.id, days),
            student: own.student.clone(),
            canvas_file: own.attempts.last().and_then(|last| last.canvas_file.clone()),
            ..Scorecard::default()
        };
        for assignment in grading.assignments() {
            let tasks = all.iter().filter(|own| assignment.task(&own.record.task).is_some());
            let chosen = Vec::from_iter(tasks.map(|own| own.with_slip_days(days).best()));
            let mut tasks = self.exercises(assignment, &chosen, doubt.clone());
            card.total = assignment.has_total.then(|| self.total(assignment, &chosen, &mut tasks));
            card.tasks.extend(tasks);
        }
        card
    }

    /// What concerns them all can hold each of them, and is said once.
    fn exercises(
        &self,
        assignment: Assignment<'a>,
        chosen: &[Chosen<'a>],
        doubt: Option<Flag>,
    ) -> Vec<TaskResult> {
        let first = chosen.iter().position(|each| !each.is_missing()).unwrap_or(0);
        let mut shared = mentions::on_submission(chosen);
        shared.flags.extend(doubt);
        // A file under the wrong name is most likely for an exercise that is missing.
        let has_stray = shared.flags.iter().any(|flag| flag.reason == Reason::UnplacedProgram);
        let noted =
            chosen.iter().position(Chosen::is_missing).filter(|_| has_stray).unwrap_or(first);
        let mut results = Vec::new();
        for (index, each) in chosen.iter().enumerate() {
            let mut result = self.exercise(assignment, each, index == first, &shared.flags);
            result.notes.extend(shared.notes.iter().filter(|_| index == noted).cloned());
            result.flags.retain(|flag| {
                let is_repeat = |other: &TaskResult| other.flags.contains(flag);
                !mentions::is_on_upload(flag) || !results.iter().any(is_repeat)
            });
            results.push(result);
        }
        for flag in shared.flags {
            let holder = results.iter().position(|result| result.is_held_for(&flag.reason));
            let place = holder.unwrap_or(first);
            if !chosen[place].attempts.settles(&flag) {
                results[place].flags.push(flag);
            }
        }
        results
    }

    /// One that was skipped says nothing of the upload, unless it `speaks_for_upload`.
    fn exercise(
        &self,
        assignment: Assignment<'a>,
        chosen: &Chosen<'a>,
        speaks_for_upload: bool,
        shared: &[Flag],
    ) -> TaskResult {
        let Attempts { record, submission, adjustments, clock, .. } = &chosen.attempts;
        let subject = Subject { assignment, task: Some(record) };
        let work =
            MarkedWork::new(subject, &submission.student, &self.teams, vec![&chosen.outcome]);
        let mut result = mentions::on_exercise(chosen, speaks_for_upload);
        result.flags.retain(|flag| !chosen.attempts.settles(flag));
        let doubts =
            result.flags.iter().chain(shared.iter().filter(|f| !chosen.attempts.settles(f)));
        let marking = Marking {
            parts: chosen.earned.as_ref().map(|earned| earned.parts),
            max_score: record.max_score,
            held: doubts.map(|flag| flag.reason).filter(|&why| holds::holds(why, chosen)).collect(),
            rubric: self.register.result(&work),
            kept: chosen.kept.clone(),
        };
        result.mark = marking.adjusted(adjustments, clock);
        let handed_in = chosen.attempt().filter(|_| !chosen.is_missing());
        result.mark.days_late = handed_in.and_then(|own| clock.days_late(own)).unwrap_or(0);
        result.flags.extend(rubric::flag(&result.mark));
        result.comments = self.register.comments(&work);
        result
    }

    /// A lab is as late as the latest of its programs.
    fn total(
        &self,
        assignment: Assignment<'a>,
        chosen: &[Chosen<'a>],
        exercises: &mut [TaskResult],
    ) -> Mark {
        let Attempts { submission, for_lab, clock, .. } = &chosen[0].attempts;
        let outcomes = chosen.iter().map(|each| &*each.outcome).collect();
        let subject = Subject { assignment, task: None };
        let work = MarkedWork::new(subject, &submission.student, &self.teams, outcomes);
        let programs = chosen.iter().filter(|each| each.outcome.source.is_some());
        let sum: Option<_> = exercises.iter().map(|result| result.mark.score).sum();
        let marking = Marking {
            parts: sum.map(|tests| Parts { tests, ..Parts::default() }),
            max_score: assignment.max_score(),
            held: exercises.iter().flat_map(|result| result.mark.held.clone()).collect(),
            rubric: self.register.result(&work),
            kept: programs.map(|each| each.kept.clone()).min().unwrap_or(count(1)),
        };
        let total = marking.adjusted(for_lab, clock);
        if total.is_set {
            for result in exercises.iter_mut() {
                result.flags.clear();
                result.mark.held.clear();
                rubric::waive(&mut result.mark.rubric);
            }
        }
        // A total has no flags, so its rubric's goes with the first program.
        if let Some(first) = exercises.iter_mut().find(|result| result.source.is_some()) {
            first.flags.extend(rubric::flag(&total).filter(|flag| !first.flags.contains(flag)));
        }
        total
    }
}
