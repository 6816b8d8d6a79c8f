//! Counts a program's runs into its result.

use super::schedule::MOST_TIMEOUTS;
use super::tester::JudgedRun;
use crate::results::{CaseResult, GroupResult, TaskResult, Verdict};
use crate::suite::Suite;
use crate::util::text::{counted, listed};

pub(super) fn tally(result: &mut TaskResult, suite: &Suite, runs: &[JudgedRun]) {
    result.cases = runs
        .iter()
        .map(|run| CaseResult { name: run.name().into(), verdict: run.verdict(), output: None })
        .collect();
    result.passed = runs.iter().filter(|run| run.verdict() == Verdict::Pass).count();
    result.groups = groups(suite, runs);
    note_early_stops(result);
    if let Some(run) = runs.iter().find(|run| run.verdict() == Verdict::Error) {
        super::record_error(result, &format!("{}: {}", run.name(), run.judgement.for_staff));
    }
}

/// Those in which any case was run.
fn groups(suite: &Suite, runs: &[JudgedRun]) -> Vec<GroupResult> {
    let mut groups = Vec::new();
    for (group, marks) in suite.settings.groups.iter().zip(suite.group_marks()) {
        groups.push(GroupResult { name: group.name.clone(), marks, ..GroupResult::default() });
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
fn note_early_stops(result: &mut TaskResult) {
    let stopped: Vec<&GroupResult> =
        result.groups.iter().filter(|group| group.stopped_early > 0).collect();
    if stopped.is_empty() {
        return;
    }
    let cases = counted(stopped.iter().map(|group| group.stopped_early).sum(), "case");
    let places =
        listed(stopped.iter().map(|group| format!("{} in {}", group.stopped_early, group.name)), 3);
    result.notes.push(format!("After {MOST_TIMEOUTS} cases ran out of time, {cases} that had not finished were stopped early: {places}."));
    result.flags.push(format!("{cases} stopped early, after {MOST_TIMEOUTS} timed out; `stop_early = false` under [limits] gives each the full limit"));
}
