//! Names the calls that the sandbox refused, since a program that works elsewhere may fail by them.

use super::Subject;
use crate::grade::schedule::FIRST_PASS;
use crate::grade::{Allowance, JudgedRun};
use crate::results::{Diagnosis, Flag, Reason, Verdict};
use crate::util::text;

const MISTAKE: &str = "refused-call";

pub fn diagnose(subject: &Subject, failure: &JudgedRun) -> Option<Diagnosis> {
    let calls = refused_calls(subject, failure)?;
    let text = format!(
        "Your program calls {calls}, which the grader refuses. It must be one process that uses only its input, its output and files in its own folder."
    );
    Some(Diagnosis::new(MISTAKE, text))
}

/// For staff alone, since the choice of calls could spell out a hidden input.
pub fn flag_for_hidden(
    subject: &Subject,
    hidden: &[JudgedRun],
    said: &[Diagnosis],
) -> Option<Flag> {
    if said.iter().any(|diagnosis| diagnosis.mistake == MISTAKE) {
        return None;
    }
    let failure = hidden.iter().find(|run| run.is_failure())?;
    Some(Reason::RefusedCall.flag(format!(
        "on {} it calls {}, which the sandbox refuses",
        failure.name(),
        refused_calls(subject, failure)?
    )))
}

fn refused_calls(subject: &Subject, failure: &JudgedRun) -> Option<String> {
    let allowance = if failure.verdict() == Verdict::Timeout {
        Allowance::AtMost(FIRST_PASS * 3)
    } else {
        Allowance::Full
    };
    let tester = subject.tester;
    match tester.runner.refused_calls(&tester.suite.job(&failure.test), tester.limits(allowance)) {
        Ok(calls) if calls.is_empty() => None,
        Ok(calls) => Some(text::listed(calls.iter().map(|call| format!("`{call}`")), 8)),
        Err(error) => {
            tracing::debug!("refused calls cannot be listed: {error:#}");
            None
        }
    }
}
