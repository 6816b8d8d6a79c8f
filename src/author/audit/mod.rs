//! Tests the tests: which wrong programs does a suite let through, and on what input would they fail?

mod mutants;
mod switched;

use super::model::Model;
use crate::exec::{Executor, Recipe};
use crate::feedback::shrink::{Pace, shrink};
use crate::grade::{self, Allowance, JudgedRun, Tester, Work};
use crate::results::Verdict;
use crate::suite::{Case, Suite, Test, generate};
use crate::util::problem::{bad_input, refuse};
use anyhow::{Result, bail};
use mutants::Mutant;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;
use switched::{Lead, Switched};

/// A mutant that takes this much longer than the model's slowest case counts as hanging.
const SLACK: u32 = 10;
const LEAST_ALLOWANCE: Duration = Duration::from_millis(150);

/// What the suite made of one program.
pub enum Detection {
    /// It does not compile, or compiles to the model itself.
    Unviable,
    CaughtByPublic,
    CaughtByHidden,
    /// It passes every case, but fails on this test.
    Missed(Box<Test>),
    /// It passes every case, and every generated test.
    Survived,
}

/// One audited program.
pub struct Audited {
    /// A mutant's change, or a student's id.
    pub program: String,
    pub detection: Detection,
}

pub struct Audit<'a> {
    executor: &'a dyn Executor,
    suite: &'a Suite,
    /// What a program that passes every case is tried on.
    pub generated: Vec<Test>,
    /// One from each group in turn, which finds a failure soonest.
    cases: Vec<&'a Case>,
}

impl<'a> Audit<'a> {
    /// Generates this many inputs, if the task can.
    pub fn new(
        executor: &'a dyn Executor,
        suite: &'a Suite,
        inputs: usize,
        seed: u64,
    ) -> Result<Audit<'a>> {
        let orders = suite.probe_orders();
        let generated = (0..inputs).into_par_iter().map(|index| {
            // Half are made to order, since some features hardly ever come up by chance.
            let order =
                orders.get(index / 2 % orders.len().max(1)).filter(|_| index.is_multiple_of(2));
            suite.random_test(&mut generate::stream(seed, index), order.map_or(&[], Vec::as_slice))
        });
        let generated: Vec<_> = generated
            .collect::<Result<_>>()
            .map_err(|error| bad_input!("the generator fails: {error:#}"))?;
        Ok(Audit {
            executor,
            suite,
            generated: generated.into_iter().flatten().collect(),
            cases: in_turns(&suite.cases),
        })
    }

    pub fn count_mutants(model: &Model) -> usize {
        let _ = model;
        0
    }

    /// A finding for each mutant of the model.
    pub fn mutants(&self, model: &Model, on_progress: &(dyn Fn() + Sync)) -> Result<Vec<Audited>> {
        let (baseline, recipe) = model.tester(self.executor, self.suite)?;
        let runs = baseline.run_cases(&self.suite.cases);
        if let Some(run) = runs.iter().find(|run| run.verdict() != Verdict::Pass) {
            refuse!(
                "{}: the model gets `{}` on {}; `c4grade case verify` says more",
                model.path.display(),
                run.verdict(),
                run.name()
            );
        }
        let model = &recipe;
        let slowest = runs.iter().filter_map(JudgedRun::duration).max().unwrap_or_default();
        let allowance = Allowance::AtMost((slowest * SLACK).max(LEAST_ALLOWANCE));
        let mutants = mutants::list(&model.sources.text());
        let switched = Switched::build(self, model, &mutants, &baseline, allowance);
        let text = model.sources.text();
        let findings = mutants.par_iter().enumerate().with_max_len(1).map(|(index, mutant)| {
            let lead = switched.as_ref().map_or(Lead::Unknown, |switched| switched.lead(index));
            Ok(Audited {
                program: format!("line {}: {}", mutant.line, mutant.in_words(&text)),
                detection: self.mutant(model, mutant, &baseline, allowance, lead)?,
            })
        });
        findings.inspect(|_| on_progress()).collect()
    }

    fn mutant(
        &self,
        model: &Recipe,
        mutant: &Mutant,
        baseline: &Tester,
        allowance: Allowance,
        lead: Lead,
    ) -> Result<Detection> {
        let generated = match lead {
            Lead::FailsInPublic => return Ok(Detection::CaughtByPublic),
            Lead::PassesGenerated(count) => &self.generated[count..],
            Lead::Unknown => &self.generated,
        };
        let sources = model.sources.with_text(&mutant.apply(&model.sources.text()));
        let runner = grade::compile(
            self.executor,
            self.suite,
            &Recipe { sources, flags: model.flags.clone() },
        )?
        .runner;
        match runner.filter(|runner| runner.id() != baseline.runner.id()) {
            Some(runner) => {
                self.detect(&Tester { suite: self.suite, runner }, allowance, generated)
            }
            None => Ok(Detection::Unviable),
        }
    }

    /// The same for a real program.
    pub fn submission(&self, student: &str, work: &Work) -> Result<Audited> {
        let detection = match grade::build(self.executor, self.suite, work)?.runner {
            Some(runner) => self.detect(
                &Tester { suite: self.suite, runner },
                Allowance::Full,
                &self.generated,
            )?,
            None => Detection::Unviable,
        };
        Ok(Audited { program: student.into(), detection })
    }

    fn detect(
        &self,
        tester: &Tester,
        allowance: Allowance,
        generated: &[Test],
    ) -> Result<Detection> {
        let cases = self.cases.iter().map(|case| tester.run_case(case, allowance));
        let generated = generated.iter().map(|test| tester.run(Cow::Borrowed(test), allowance));
        let Some(run) = cases.chain(generated).find(|run| run.verdict() != Verdict::Pass) else {
            return Ok(Detection::Survived);
        };
        if run.verdict() == Verdict::Error {
            bail!("{}", run.judgement.for_staff);
        }
        Ok(match run.case {
            Some(case) if case.is_hidden() => Detection::CaughtByHidden,
            Some(_) => Detection::CaughtByPublic,
            None => {
                let smallest = shrink(tester, &run, Pace::Quick, &|_| true).unwrap_or(run);
                Detection::Missed(Box::new(smallest.test.into_owned()))
            }
        })
    }
}

/// The tests that would catch the missed programs, each once.
pub fn tests_found(findings: &[Audited]) -> Vec<Test> {
    let mut by_input = BTreeMap::new();
    for finding in findings {
        if let Detection::Missed(test) = &finding.detection {
            by_input.insert(&test.input, Test::clone(test));
        }
    }
    by_input.into_values().collect()
}

/// The public cases and then the hidden, each with the first of every group before any second.
fn in_turns(cases: &[Case]) -> Vec<&Case> {
    let mut seen = HashMap::new();
    let mut keyed = Vec::new();
    for case in cases {
        let turn = seen.entry((case.is_hidden(), case.group)).or_insert(0);
        keyed.push(((case.is_hidden(), *turn), case));
        *turn += 1;
    }
    keyed.sort_by_key(|&(key, _)| key);
    keyed.into_iter().map(|(_, case)| case).collect()
}
