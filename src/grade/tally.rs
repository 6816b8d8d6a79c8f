//! Counts a program's runs into its outcome.

use super::schedule::MOST_TIMEOUTS;
use super::tester::JudgedRun;
use crate::results::{CaseResult, Outcome, Reason, Tally, Verdict};
use crate::suite::Suite;
use crate::util::text::{counted, listed};

pub(super) fn tally(outcome: &mut Outcome, suite: &Suite, runs: &[JudgedRun]) {
    outcome.cases = runs
        .iter()
        .map(|run| CaseResult { name: run.name().into(), verdict: run.verdict(), output: None })
        .collect();
    outcome.passed = runs.iter().filter(|run| run.verdict() == Verdict::Pass).count();
    outcome.groups = groups(suite, runs);
    note_early_stops(outcome, runs);
    if let Some(run) = runs.iter().find(|run| run.verdict() == Verdict::Error) {
        super::record_error(outcome, &format!("{}: {}", run.name(), run.judgement.for_staff));
    }
}

/// Those in which any case was run.
fn groups(suite: &Suite, runs: &[JudgedRun]) -> Vec<Tally> {
    let mut groups = Vec::new();
    for (group, marks) in suite.settings.groups.iter().zip(suite.group_marks()) {
        groups.push(Tally { name: group.name.clone(), marks, ..Tally::default() });
    }
    for run in runs {
        let Some(case) = run.case else { continue };
        let group = &mut groups[case.group];
        group.total += 1;
        group.passed += usize::from(run.verdict() == Verdict::Pass);
        group.format += usize::from(run.verdict() == Verdict::Format);
        group.stopped_early += usize::from(run.is_stopped_early);
    }
    groups.retain(|group| group.total > 0);
    groups
}

/// A case that was stopped early might have passed, so neither student nor staff may miss it.
fn note_early_stops(outcome: &mut Outcome, runs: &[JudgedRun]) {
    let stopped: Vec<&Tally> =
        outcome.groups.iter().filter(|group| group.stopped_early > 0).collect();
    if stopped.is_empty() {
        return;
    }
    let cases = counted(stopped.iter().map(|group| group.stopped_early).sum(), "case");
    let places =
        listed(stopped.iter().map(|group| format!("{} in {}", group.stopped_early, group.name)), 3);
    let note = format!(
        "After {MOST_TIMEOUTS} cases ran out of time, {cases} that had not finished were stopped early: {places}."
    );
    let tells_of_hidden =
        runs.iter().any(|run| run.is_hidden() && run.verdict() == Verdict::Timeout);
    outcome.note(note, tells_of_hidden);
    let flag = format!("{cases} stopped early, after {MOST_TIMEOUTS} timed out");
    outcome.flags.push(Reason::StoppedEarly.flag(flag));
}
