//! Runs one program on tests, and judges each run.

use super::judge::{Judgement, Outlet, judge};
use crate::exec::{End, Limits, Run, Runner};
use crate::results::Verdict;
use crate::suite::compare::differ_by_rounding;
use crate::suite::prompts::Prompts;
use crate::suite::settings::Ignore;
use crate::suite::{Case, Suite, Test};
use crate::util::text;
use anyhow::Result;
use rayon::prelude::*;
use std::borrow::Cow;
use std::time::Duration;

/// Some thirty times what a typical solution needs. No case is judged on so little.
pub const BRIEF: Duration = Duration::from_millis(30);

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

    /// Whether there was a program to run.
    pub fn has_started(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.end != End::Unbuilt)
    }

    pub fn is_hidden(&self) -> bool {
        self.case.is_some_and(Case::is_hidden)
    }

    /// The case's name, or `input`.
    pub fn name(&self) -> &str {
        self.case.map_or("input", |case| &case.name)
    }

    /// In words, if it failed and the sandbox refused it any.
    pub fn refused_calls(&self) -> Option<String> {
        let calls = &self.run.as_ref().filter(|_| self.is_failure())?.refused_calls;
        (!calls.is_empty()).then(|| text::listed(calls.iter().map(|call| format!("`{call}`")), 8))
    }

    /// Whether the output is wrong only by one in the last decimal place of some numbers, as it can
    /// be between `float` and `double`.
    pub fn is_rounding(&self, suite: &Suite) -> bool {
        let answers = self.run.as_ref().zip(suite.expected(&self.test).ok());
        matches!(self.verdict(), Verdict::Wrong | Verdict::Format)
            && answers
                .is_some_and(|(run, expected)| differ_by_rounding(&run.stdout, &expected.stdout))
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
        let job = self.suite.job(&test);
        let run = match allowance {
            Allowance::Full => self.runner.run_in_full(&job, limits),
            Allowance::AtMost(_) => self.runner.run(&job, limits),
        };
        self.judged(test, run, limits)
    }

    pub fn run_case(&self, case: &'a Case, allowance: Allowance) -> JudgedRun<'a> {
        JudgedRun { case: Some(case), ..self.run(Cow::Borrowed(&case.test), allowance) }
    }

    pub fn run_cases(&self, cases: &'a [Case]) -> Vec<JudgedRun<'a>> {
        cases.par_iter().map(|case| self.run_case(case, Allowance::Full)).collect()
    }

    /// Judges a run that was made under these limits.
    pub fn judged(&self, test: Cow<'a, Test>, run: Result<Run>, limits: Limits) -> JudgedRun<'a> {
        let (judgement, run) = match run {
            Ok(run) => (self.judgement(&test, &run, limits), Some(run)),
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

    /// Prompts take further runs to find, so they are looked for only in an output that fails.
    fn judgement(&self, test: &Test, run: &Run, limits: Limits) -> Judgement {
        let as_printed = judge(self.suite, test, run, &Prompts::default());
        let may_have_prompts = self.suite.compare(test).ignores(Ignore::Prompts)
            && as_printed.outlet == Outlet::Stdout
            && matches!(as_printed.verdict, Verdict::Format | Verdict::Wrong);
        if !may_have_prompts {
            return as_printed;
        }
        match Prompts::observe(&*self.runner, &self.suite.job(test), limits, &run.stdout) {
            Ok(prompts) => judge(self.suite, test, run, &prompts),
            Err(cause) => Judgement::error(cause),
        }
    }
}
