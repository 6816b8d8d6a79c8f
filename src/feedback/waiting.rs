//! A program that does not end: finds out whether it would, if someone pressed Enter.

use super::Subject;
use crate::grade::BRIEF;
use crate::grade::{Allowance, JudgedRun};
use crate::results::{Diagnosis, Verdict};
use std::borrow::Cow;

pub fn diagnose(subject: &Subject, failure: &JudgedRun) -> Option<Diagnosis> {
    if failure.is_stopped_early || !failure.test.can_vary() || subject.suite().has_referee() {
        return None;
    }
    let tester = subject.tester;
    // Far less than the failure had, so that a run which is merely near the limit proves nothing.
    let limits =
        tester.limits(Allowance::AtMost((tester.limits(Allowance::Full).cpu / 4).min(BRIEF * 5)));
    let mut job = tester.suite.job(&failure.test);
    job.stdin.extend(b"\n\n");
    let again =
        tester.judged(Cow::Borrowed(&failure.test), tester.runner.run(&job, limits), limits);
    let outcome = match again.verdict() {
        Verdict::Pass => "it ends, with the right answer",
        Verdict::Format | Verdict::Wrong => "it ends",
        other => {
            tracing::debug!(
                "with more newlines on stdin the verdict is `{other}`, so it is not waiting for those"
            );
            return None;
        }
    };
    let text = format!(
        "Your program goes on reading after its input has ended. When Enter is pressed after the input, {outcome}; \
         but nobody presses it here. Remove any wait for a key, and make each loop that reads stop at EOF."
    );
    Some(Diagnosis::new(super::observe::endless::WAITS, text))
}
