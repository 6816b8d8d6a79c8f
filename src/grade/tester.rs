//! Runs one program on tests, and judges each run.

use super::judge::{Judgement, judge};
use crate::exec::{End, Limits, Run, Runner};
use crate::results::Verdict;
use crate::suite::{Case, Suite, Test};
use anyhow::Result;
use std::borrow::Cow;
use std::time::Duration;

/// One program, and the suite that judges it.
pub struct Tester<'a> {
    pub suite: &'a Suite,
    pub runner: Box<dyn Runner>,
}

/// How long a run may take.
#[derive(Clone, Copy)]
pub enum Allowance {
    /// The task's limits.
    Full,
    /// This long, or the task's limits if those are shorter.
    AtMost(Duration),
}

/// One test, what the program did on it, and the verdict.
pub struct JudgedRun<'a> {
    /// Absent for an input that was generated, shrunk or typed.
    pub case: Option<&'a Case>,
    pub test: Cow<'a, Test>,
    /// Absent if the machine failed.
    pub run: Option<Run>,
    pub judgement: Judgement,
    /// It was still going when less than the full limit ran out.
    pub is_stopped_early: bool,
}

impl JudgedRun<'_> {
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    /// Failed by the program's own doing.
    pub fn is_failure(&self) -> bool {
        !matches!(self.verdict(), Verdict::Pass | Verdict::Error)
    }

    pub fn is_hidden(&self) -> bool {
        self.case.is_some_and(Case::is_hidden)
    }

    /// The case's name, or `input`.
    pub fn name(&self) -> &str {
        self.case.map_or("input", |case| &case.name)
    }

    /// How long it took, if it came to an end.
    pub fn duration(&self) -> Option<Duration> {
        let finished = self.run.as_ref().filter(|run| !run.end.is_out_of_time())?;
        Some(finished.cpu.max(finished.waited))
    }
}

impl<'a> Tester<'a> {
    pub fn limits(&self, allowance: Allowance) -> Limits {
        let full = self.suite.settings.limits.for_sandbox();
        match allowance {
            Allowance::Full => full,
            Allowance::AtMost(most) => {
                Limits { cpu: full.cpu.min(most), wait: full.wait.min(most), ..full }
            }
        }
    }

    pub fn run(&self, test: Cow<'a, Test>, allowance: Allowance) -> JudgedRun<'a> {
        let limits = self.limits(allowance);
        let run = self.runner.run(&self.suite.job(&test), limits);
        self.judged(test, run, limits)
    }

    pub fn run_case(&self, case: &'a Case, allowance: Allowance) -> JudgedRun<'a> {
        JudgedRun { case: Some(case), ..self.run(Cow::Borrowed(&case.test), allowance) }
    }

    /// Judges a run that was made under these limits.
    pub fn judged(&self, test: Cow<'a, Test>, run: Result<Run>, limits: Limits) -> JudgedRun<'a> {
        let (judgement, run) = match run {
            Ok(run) => (judge(self.suite, &test, &run), Some(run)),
            Err(cause) => (Judgement::error(cause), None),
        };
        let full = self.limits(Allowance::Full);
        let had_less = match run.as_ref().map(|run| run.end) {
            Some(End::StillComputing) => limits.cpu < full.cpu,
            Some(End::StillWaiting) => limits.wait < full.wait,
            _ => false,
        };
        let is_stopped_early = had_less && judgement.verdict == Verdict::Timeout;
        JudgedRun { case: None, test, run, judgement, is_stopped_early }
    }
}
