//! Builds the edited program as any submission is built, and runs it as any is run.

use crate::exec::Recipe;
use crate::feedback::Subject;
use crate::feedback::edits::{Edit, ParsedProgram};
use crate::feedback::observe::faults;
use crate::grade::BRIEF;
use crate::grade::{self, Allowance, JudgedRun, Tester};
use crate::results::{Diagnosis, Verdict};
use crate::suite::{Test, generate};
use anyhow::Result;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::BTreeSet;
use tracing::debug;

const MOST_BUILDS: usize = 12;
/// Generated inputs that played no part in finding the edits.
const FRESH_INPUTS: usize = 40;
const FRESH_SEED: u64 = 13;
const MOST_PERTURBED_RUNS: usize = 6;
const MOST_MONITORED_RUNS: usize = 4;

/// Edits that have passed, and on how much.
pub struct Repair {
    pub edits: Vec<Edit>,
    pub generated_inputs: usize,
    /// Whether edits of so many other lines pass too that this one is likely chance.
    pub is_one_of_many: bool,
}

pub struct Prover<'a> {
    subject: &'a Subject<'a>,
    pub program: &'a ParsedProgram<'a>,
    /// Every public case, and the generated inputs so far. The failures come first.
    tests: Vec<&'a Test>,
    /// Made-up inputs that the program fails. They may be ruled out, or show another fault.
    to_mend: Vec<&'a Test>,
    tried: Vec<Vec<Edit>>,
    /// The first that passes all but some of those.
    pub second_best: Option<Repair>,
}

impl<'a> Prover<'a> {
    pub fn new(
        subject: &'a Subject<'a>,
        program: &'a ParsedProgram<'a>,
        runs: &[&'a JudgedRun],
        to_mend: &[&'a JudgedRun],
    ) -> Prover<'a> {
        let mut runs: Vec<&JudgedRun> = runs
            .iter()
            .copied()
            .filter(|run| run.case.is_some() || run.verdict() != Verdict::Error)
            .collect();
        runs.sort_by_key(|run| (!run.is_failure(), run.test.size()));
        Prover {
            subject,
            program,
            tests: runs.iter().map(|run| &*run.test).collect(),
            to_mend: to_mend.iter().map(|run| &*run.test).collect(),
            tried: Vec::new(),
            second_best: None,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.tried.len() == MOST_BUILDS
    }

    /// The first of these sets of edits that passes.
    pub fn prove_any(
        &mut self,
        sets: impl IntoIterator<Item = Vec<Edit>>,
    ) -> Result<Option<Repair>> {
        sets.into_iter().find_map(|edits| self.prove(edits).transpose()).transpose()
    }

    /// `None` if the edited program fails anywhere, or there is no build left for it.
    fn prove(&mut self, edits: Vec<Edit>) -> Result<Option<Repair>> {
        if self.is_spent() || self.tried.contains(&edits) {
            return Ok(None);
        }
        self.tried.push(edits.clone());
        let suite = self.subject.suite();
        let Some(mut recipe) = self.subject.recipe.cloned() else { return Ok(None) };
        for (name, bytes) in self.program.edited(&edits).own_files() {
            recipe.sources = recipe.sources.with_file(name, bytes);
        }
        let built = grade::compile(self.subject.executor, suite, &recipe)?;
        let Some(runner) = built.runner else {
            debug!("{edits:?} does not compile: {}", built.first_error().unwrap_or_default());
            return Ok(None);
        };
        let tester = Tester { suite, runner };
        // An edit that never ends should not take a whole limit to show it.
        let glance = tester.run(Cow::Borrowed(self.tests[0]), Allowance::AtMost(BRIEF * 8));
        if glance.verdict() != Verdict::Pass
            || !self.tests[1..].iter().all(|test| passes(&tester, test))
        {
            debug!("{edits:?} fails when it is really built");
            return Ok(None);
        }
        if !self.tests.iter().take(MOST_PERTURBED_RUNS).all(|test| passes_perturbed(&tester, test))
        {
            debug!("{edits:?} passes only by what happens to be in memory");
            return Ok(None);
        }
        let mends = |test: &&Test| {
            let run = tester.run(Cow::Borrowed(test), Allowance::AtMost(BRIEF * 8));
            run.verdict() == Verdict::Pass || run.is_rounding(suite)
        };
        let is_whole = self.to_mend.iter().all(mends);
        if !is_whole && self.second_best.is_some() {
            return Ok(None);
        }
        let fresh = (0..if suite.definition.generator.is_some() { FRESH_INPUTS } else { 0 })
            .into_par_iter()
            .map(|index| suite.random_test(&mut generate::stream(FRESH_SEED, index), &[]));
        let fresh: Vec<Test> = fresh.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        if !fresh.iter().all(|test| passes(&tester, test)) {
            debug!("{edits:?} fails on a fresh input");
            return Ok(None);
        }
        if self.brings_fault(&tester, &recipe) {
            debug!("{edits:?} brings in a fault of memory");
            return Ok(None);
        }
        debug!("{edits:?} passes");
        let generated_inputs = self.tests.len() - suite.public_cases().len() + fresh.len();
        if is_whole {
            return Ok(Some(Repair {
                edits,
                generated_inputs: generated_inputs + self.to_mend.len(),
                is_one_of_many: false,
            }));
        }
        self.second_best = Some(Repair { edits, generated_inputs, is_one_of_many: false });
        Ok(None)
    }

    /// Whether the edited program has a kind of fault that the student's is not seen to have. One that
    /// stopped at a fault may have had a leak ahead of it.
    fn brings_fault(&self, tester: &Tester, recipe: &Recipe) -> bool {
        let edited = Subject::new(self.subject.executor, tester, Some(recipe));
        let kinds = |subject: &Subject| {
            let runs = self.tests.iter().take(MOST_MONITORED_RUNS);
            let runs = runs.map(|&test| subject.tester.run(Cow::Borrowed(test), Allowance::Full));
            let runs = Vec::from_iter(runs);
            let has_stopped = runs.iter().any(|run| run.verdict() >= Verdict::Crash);
            let faults = runs.iter().flat_map(|run| faults::diagnose(subject, run));
            (BTreeSet::from_iter(faults.map(|said| said.mistake)), has_stopped)
        };
        let (now, _) = kinds(&edited);
        if now.is_empty() {
            return false;
        }
        let (mut before, has_stopped) = kinds(self.subject);
        if has_stopped || before.contains(faults::MEMORY_ERROR) {
            before.insert(Diagnosis::MEMORY_LEAK.into());
        }
        !now.is_subset(&before)
    }
}

fn passes(tester: &Tester, test: &Test) -> bool {
    tester.run(Cow::Borrowed(test), Allowance::Full).verdict() == Verdict::Pass
}

fn passes_perturbed(tester: &Tester, test: &Test) -> bool {
    let limits = tester.limits(Allowance::Full);
    let run = tester.runner.run_perturbed(&tester.suite.job(test), limits);
    tester.judged(Cow::Borrowed(test), run, limits).verdict() == Verdict::Pass
}
