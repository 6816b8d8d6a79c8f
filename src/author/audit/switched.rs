//! All mutants in one build, which settles those that a public case catches. The rest are then
//! built alone, and spared the generated inputs that they pass here.

use super::Audit;
use crate::feedback::edits::switchboard::{Switch, Switchboard};
use crate::feedback::edits::{Edit, ParsedProgram};
use crate::feedback::repair::bench::{Bench, Trial};
use crate::grade::{Allowance, Tester};
use crate::results::Verdict;
use crate::suite::Test;
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::borrow::Cow;
use tracing::debug;

/// What the one build shows of a mutant.
pub enum Lead {
    FailsInPublic,
    /// It passes the public cases, and this many generated inputs from the first on.
    PassesGenerated(usize),
    /// No switch can make it, as where it changes the size of an array.
    Unknown,
}

pub struct Switched<'a> {
    audit: &'a Audit<'a>,
    allowance: Allowance,
    bench: Bench,
    /// By mutant.
    switches: Vec<Option<Vec<Switch>>>,
    /// The generated inputs, as far as the model passes them.
    trials: Vec<Trial<'a>>,
}

impl<'a> Switched<'a> {
    /// The `Err` says why each mutant needs a build of its own.
    pub fn build(
        audit: &'a Audit<'a>,
        program: &ParsedProgram,
        flags: &[String],
        mutants: &[Edit],
        baseline: &Tester,
        allowance: Allowance,
        generated: &'a [Test],
    ) -> Result<Switched<'a>> {
        let suite = audit.suite;
        ensure!(
            !flags.iter().any(|own| own.starts_with("-fsanitize=")),
            "the bench has no sanitizers"
        );
        ensure!(
            suite.cases.iter().all(|case| case.test.input.way.is_program())
                && !suite.has_referee()
                && suite.settings.limits.for_sandbox().is_single(),
            "the bench is one process, which gets all its input at once"
        );
        let mut board = Switchboard::new(program);
        let mut switches: Vec<_> = mutants.iter().map(|mutant| board.add(mutant)).collect();
        let bench = Bench::build(audit.executor, &mut board, flags)?;
        for own in &mut switches {
            own.take_if(|own| !own.iter().all(|&switch| board.has(switch)));
        }
        let trials: Vec<_> = generated
            .par_iter()
            .map(|test| {
                let judged = baseline.run(Cow::Borrowed(test), allowance);
                let run = judged.run.as_ref().filter(|_| judged.verdict() == Verdict::Pass)?;
                Trial::repeating(audit.suite, test, run)
            })
            .collect();
        let trials = trials.into_iter().map_while(|trial| trial).collect();
        let switched = Switched { audit, allowance, bench, switches, trials };
        ensure!(!switched.fails_in_public(&[]), "the model fails when it has switches");
        Ok(switched)
    }

    pub fn lead(&self, mutant: usize) -> Lead {
        let Some(switches) = &self.switches[mutant] else { return Lead::Unknown };
        if self.fails_in_public(switches) {
            return Lead::FailsInPublic;
        }
        let mut work_left = u64::MAX;
        match self.bench.screen(&self.trials, &[switches], &mut work_left) {
            Ok(counts) => Lead::PassesGenerated(counts[0].unwrap_or(0).min(self.trials.len())),
            Err(cause) => {
                debug!("a mutant is not screened: {cause:#}");
                Lead::Unknown
            }
        }
    }

    fn fails_in_public(&self, switches: &[Switch]) -> bool {
        let tester = Tester { suite: self.audit.suite, runner: self.bench.runner(switches) };
        let public = self.audit.cases.iter().filter(|case| !case.is_hidden());
        public.map(|case| tester.run_case(case, self.allowance)).any(|run| run.is_failure())
    }
}
