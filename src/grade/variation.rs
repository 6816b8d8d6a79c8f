//! Finds a program whose output depends on more than its input, and whose mark is therefore luck.

use super::schedule::FIRST_PASS;
use super::tester::{Allowance, JudgedRun, Tester};
use crate::exec::End;
use crate::results::{TaskResult, Verdict};
use std::borrow::Cow;

/// Failing runs get the most attention: a program that varies seldom passes every case by luck.
const MOST_FAILING_RUNS: usize = 24;
const MOST_PASSING_RUNS: usize = 3;
const MOST_SLOW_RUNS: usize = 2;

/// Runs some cases again with another clock, process id and memory, and flags any difference.
pub(super) fn flag_variation(result: &mut TaskResult, tester: &Tester, runs: &[JudgedRun]) {
    let Some(varying) = sample(runs).into_iter().find(|first| varies(tester, first)) else {
        return;
    };
    result.flags.push(format!(
        "its output varies from run to run, as on {}, so its mark is partly luck",
        varying.name()
    ));
    result.notes.push(
        "Your program's output varies from run to run on the same input. Look for rand or time, \
         a variable that is never set, or an index outside its array."
            .into(),
    );
}

fn sample<'r, 'a>(runs: &'r [JudgedRun<'a>]) -> Vec<&'r JudgedRun<'a>> {
    let finished =
        runs.iter().filter(|run| run.verdict() != Verdict::Error && run.duration().is_some());
    let (failing, passing): (Vec<_>, Vec<_>) = finished.partition(|run| run.is_failure());
    let most_passing = if failing.is_empty() { MOST_PASSING_RUNS } else { MOST_FAILING_RUNS / 2 };
    let mut sample = spread(failing, MOST_FAILING_RUNS);
    sample.extend(spread(passing, most_passing));
    let mut slow_runs = 0;
    sample.retain(|run| {
        let is_slow = run.duration() > Some(FIRST_PASS * 4);
        slow_runs += usize::from(is_slow);
        !is_slow || slow_runs <= MOST_SLOW_RUNS
    });
    sample
}

/// At most this many, evenly from first to last.
fn spread<T>(items: Vec<T>, most: usize) -> Vec<T> {
    let step = items.len().div_ceil(most).max(1);
    items.into_iter().step_by(step).collect()
}

fn varies(tester: &Tester, first: &JudgedRun) -> bool {
    let limits = tester.limits(Allowance::Full);
    let run = tester.runner.run_perturbed(&tester.suite.job(&first.test), limits);
    let second = tester.judged(Cow::Borrowed(&first.test), run, limits);
    let (Some(before), Some(after)) = (&first.run, &second.run) else {
        tracing::debug!("{} could not be run again: {}", first.name(), second.judgement.for_staff);
        return false;
    };
    match (first.verdict(), second.verdict()) {
        // Two right answers earn the same, and a run near a limit may meet it by chance.
        (Verdict::Pass, Verdict::Pass) | (_, Verdict::Error | Verdict::Timeout) => false,
        (one, other) if one != other => true,
        _ => matches!(before.end, End::Exited(_)) && before.stdout != after.stdout,
    }
}
