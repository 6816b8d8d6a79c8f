//! The pipeline on scripted programs, with no compiler and no sandbox.

mod feedback;
mod loops;
mod outlets;

use super::{Effort, assess};
use crate::exec::fake::{Fake, printing};
use crate::exec::{Job, Run};
use crate::grade::{Scope, Work};
use crate::results::{Outcome, Verdict};
use crate::suite::{Suite, sample};
use std::time::Duration;

pub const AT_ONCE: Duration = Duration::from_millis(1);
const FOR_EVER: Duration = Duration::from_secs(9999);

/// That of a program that does what the script says.
pub fn grade(suite: &Suite, script: impl Fn(&Job) -> Run + Send + Sync + 'static) -> Outcome {
    let work = Work { file: "connect".into(), bytes: Vec::new(), source: None };
    assess(&Fake::new(move |job| Ok(script(job))), suite, &work, Scope::All, Effort::Usual)
}

pub fn stdin(job: &Job) -> &str {
    str::from_utf8(&job.stdin).unwrap()
}

fn verdicts(result: &Outcome) -> Vec<Verdict> {
    result.cases.iter().map(|case| case.verdict).collect()
}

fn mistakes(result: &Outcome) -> Vec<&str> {
    result.diagnoses.iter().map(|diagnosis| diagnosis.mistake.as_str()).collect()
}

/// With one group of 10 marks, and these inputs and answers as public cases.
pub fn suite_with(settings: &str, cases: &[(&str, &str)]) -> Suite {
    let mut suite = sample::suite(settings, &[10.0]);
    for (input, answer) in cases {
        sample::add(&mut suite, "public", 0, sample::test(input, answer));
    }
    suite
}

pub fn quick_properties() -> proptest::test_runner::Config {
    crate::util::seeded(150)
}
