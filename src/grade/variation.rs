//! Finds a program whose output depends on more than its input, and whose mark is therefore luck.

use super::tester::{Allowance, BRIEF, JudgedRun, Tester};
use crate::exec::End;
use crate::results::{Outcome, Reason, Verdict};
use std::borrow::Cow;

/// Failing runs get the most attention: a program that varies seldom passes every case by luck.
const MOST_FAILING_RUNS: usize = 24;
const MOST_PASSING_RUNS: usize = 3;
const MOST_SLOW_RUNS: usize = 2;

/// Runs some cases again with another clock, process id and memory, and flags any difference.
pub(super) fn flag_variation(outcome: &mut Outcome, tester: &Tester, runs: &[JudgedRun]) {
    // The order of threads is not fixed, so a race on one case could show on any.
    let may_race = tester.limits(Allowance::Full).threads > 1;
    let has_marks = runs.iter().any(|run| run.verdict() <= Verdict::Format);
    let varying = sample(runs, may_race).into_iter().filter_map(|run| {
        let reason = variation(tester, run)?;
        Some((run, if may_race && has_marks { Reason::Varies } else { reason }))
    });
    let varying: Vec<_> = varying.collect();
    let Some(&(run, reason)) = varying.iter().min_by_key(|(_, reason)| reason) else { return };
    let stake = if reason == Reason::Varies { ", so its mark is partly luck" } else { "" };
    let flag = format!("its output varies from run to run, as on {}{stake}", run.name());
    outcome.flags.push(reason.flag(flag));
    let race = if may_race { "a race between threads, " } else { "" };
    let note = format!(
        "Your program's output varies from run to run on the same input. Look for {race}rand or \
         time, a variable that is never set, or an index outside its array."
    );
    outcome.note(note, varying.iter().all(|(run, _)| run.is_hidden()));
}

fn sample<'r, 'a>(runs: &'r [JudgedRun<'a>], may_race: bool) -> Vec<&'r JudgedRun<'a>> {
    let finished =
        runs.iter().filter(|run| run.verdict() != Verdict::Error && run.duration().is_some());
    let (failing, passing): (Vec<_>, Vec<_>) = finished.partition(|run| run.is_failure());
    let is_sound = failing.is_empty() && !may_race;
    let most_passing = if is_sound { MOST_PASSING_RUNS } else { MOST_FAILING_RUNS / 2 };
    let mut sample = spread(failing, MOST_FAILING_RUNS);
    sample.extend(spread(passing, most_passing));
    let mut slow_runs = 0;
    sample.retain(|run| {
        let is_slow = run.duration() > Some(BRIEF * 4);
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

/// `Varies` if the second run earns other marks, and a `Notice` if it only fails in another way.
fn variation(tester: &Tester, first: &JudgedRun) -> Option<Reason> {
    let limits = tester.limits(Allowance::Full);
    let run = tester.runner.run_perturbed(&tester.suite.job(&first.test), limits);
    let second = tester.judged(Cow::Borrowed(&first.test), run, limits);
    let (Some(before), Some(after)) = (&first.run, &second.run) else {
        tracing::debug!("{} could not be run again: {}", first.name(), second.judgement.for_staff);
        return None;
    };
    match (first.verdict(), second.verdict()) {
        // Two right answers earn the same, and a run near a limit may meet it by chance.
        (Verdict::Pass, Verdict::Pass) | (_, Verdict::Error | Verdict::Timeout) => None,
        (Verdict::Partial, Verdict::Partial) if first.judgement.share != second.judgement.share => {
            Some(Reason::Varies)
        }
        (one, other) if one != other && one.min(other) <= Verdict::Format => Some(Reason::Varies),
        (one, other) if one != other => Some(Reason::Notice),
        _ if first.test.stated.takes_any_stdout => None,
        _ => (matches!(before.end, End::Exited(_)) && before.stdout != after.stdout)
            .then_some(Reason::Notice),
    }
}
