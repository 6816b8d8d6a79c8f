//! Counts a program's runs into its outcome.

use super::tester::JudgedRun;
use crate::exec::End;
use crate::results::{CaseResult, Flag, Outcome, Reason, Tally, Verdict};
use crate::suite::Suite;
use crate::util::text;

pub(super) fn tally(outcome: &mut Outcome, suite: &Suite, runs: &[JudgedRun]) {
    outcome.cases = runs
        .iter()
        .map(|run| CaseResult { name: run.name().into(), verdict: run.verdict(), output: None })
        .collect();
    outcome.passed = runs.iter().filter(|run| run.verdict() == Verdict::Pass).count();
    outcome.groups = groups(suite, runs);
    outcome.flags.extend(refusal(runs));
    outcome.flags.extend(unbuilt_test(runs));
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
        group.partial.extend((run.verdict() == Verdict::Partial).then_some(run.judgement.share));
    }
    groups.retain(|group| group.total > 0);
    groups
}

/// The fault may be in staff's file.
fn unbuilt_test(runs: &[JudgedRun]) -> Option<Flag> {
    runs.iter().find_map(|judged| {
        let (file, run) = (judged.test.test_file()?, judged.run.as_ref()?);
        let cause = (run.end == End::Unbuilt)
            .then(|| text::shortened(&text::one_line(&run.stderr), 100))?;
        Some(
            Reason::Notice
                .flag(format!("{} does not build with it: {cause}", text::one_line(&file.name))),
        )
    })
}

/// A program that works elsewhere may fail here for that alone. This is for staff, since the choice of
/// calls could spell out a hidden input.
fn refusal(runs: &[JudgedRun]) -> Option<Flag> {
    let (failure, calls) = runs.iter().find_map(|run| Some((run, run.refused_calls()?)))?;
    let words = format!("on {} it calls {calls}, which the sandbox refuses", failure.name());
    Some(Reason::RefusedCall.flag(words))
}
