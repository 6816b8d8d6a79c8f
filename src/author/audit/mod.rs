//! Tests the tests: which wrong programs does a suite let through, and on what input would they fail?

mod mutants;
mod pool;
mod proposals;
mod suspect;
mod switched;

pub use pool::Order;
pub use proposals::{Doubt, Proposal};

use super::model::Model;
use crate::c::Language;
use crate::exec::monitor::Monitor;
use crate::exec::{Executor, Recipe};
use crate::feedback::edits::ParsedProgram;
use crate::grade::{self, Allowance, JudgedRun, Tester, Work};
use crate::results::Verdict;
use crate::suite::{Case, Suite, Test};
use crate::util::problem::refuse;
use anyhow::{Result, bail};
use pool::Pool;
use proposals::Jury;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;
use suspect::Suspect;
use switched::{Lead, Switched};

/// A program that takes this much longer than the slowest case does counts as hanging.
const SLACK: u32 = 10;
const LEAST_ALLOWANCE: Duration = Duration::from_millis(150);
/// Of a class's programs, so many of the longest lead the search for inputs.
const MOST_GUIDES: usize = 4;

/// What an audit found.
#[derive(Default)]
pub struct Findings {
    /// They do not compile, or compile to the model itself.
    pub unviable: usize,
    pub caught_by_public: usize,
    pub caught_by_hidden: usize,
    /// Those that pass every case. Proposals name them by their index here.
    pub passing: Vec<String>,
    pub inputs_tried: usize,
    pub proposals: Vec<Proposal>,
    pub doubts: Vec<Doubt>,
    /// Inputs that take the reference a way that no case does.
    pub novel: Vec<Test>,
}

/// What the cases make of one program.
enum Screened<'a> {
    Unviable,
    CaughtByPublic,
    CaughtByHidden,
    Passes(Suspect<'a>),
}

pub struct Audit<'a> {
    executor: &'a dyn Executor,
    suite: &'a Suite,
    order: Order,
    /// One from each group in turn, which finds a failure soonest.
    cases: Vec<&'a Case>,
    /// Is told how many programs there are, each time that one is done.
    on_progress: &'a (dyn Fn(usize) + Sync),
}

impl<'a> Audit<'a> {
    pub fn new(
        executor: &'a dyn Executor,
        suite: &'a Suite,
        order: Order,
        on_progress: &'a (dyn Fn(usize) + Sync),
    ) -> Audit<'a> {
        Audit { executor, suite, order, cases: in_turns(&suite.cases), on_progress }
    }

    pub fn mutants(&self, model: &Model) -> Result<Findings> {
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
        if recipe.sources.language() != Language::C {
            refuse!(
                "{}: mutants are made only of C; audit a class with --against",
                model.path.display()
            );
        }
        let allowance = allowance(runs.iter().filter_map(JudgedRun::duration));
        let pool = Pool::new(self.suite, self.order, &[])?;
        let program = ParsedProgram::new(&recipe.sources);
        let mutants = mutants::list(&program);
        let switched = Switched::build(
            self,
            &program,
            &recipe.flags,
            &mutants,
            &baseline,
            allowance,
            &pool.tests,
        );
        let switched = switched
            .inspect_err(|cause| tracing::debug!("each mutant is built alone: {cause:#}"))
            .ok();
        let screened = mutants.par_iter().enumerate().with_max_len(1).map(|(index, mutant)| {
            let first = match switched.as_ref().map_or(Lead::Unknown, |own| own.lead(index)) {
                Lead::FailsInPublic => return Ok(Screened::CaughtByPublic),
                Lead::PassesGenerated(count) => count,
                Lead::Unknown => 0,
            };
            let sources = program.edited(std::slice::from_ref(mutant));
            let recipe = Recipe { sources, flags: recipe.flags.clone() };
            let built = grade::compile(self.executor, self.suite, &recipe)?;
            let runner = built.runner.filter(|runner| runner.id() != baseline.runner.id());
            let tester = runner.map(|runner| Tester { suite: self.suite, runner });
            let mut screened =
                self.screen(mutants::in_words(&program, mutant), tester, allowance)?;
            if let Screened::Passes(suspect) = &mut screened {
                suspect.try_on(&pool.tests, first);
            }
            Ok(screened)
        });
        let screened = screened.inspect(|_| (self.on_progress)(mutants.len()));
        let (findings, suspects) = tally(screened.collect::<Result<_>>()?);
        Ok(self.conclude(findings, &suspects, pool, false))
    }

    /// The same for real programs, each with its student's id.
    pub fn class(&self, works: &[(String, Work)]) -> Result<Findings> {
        let screened = works.par_iter().with_max_len(1).map(|(id, work)| {
            let runner = grade::build(self.executor, self.suite, work)?.runner;
            let tester = runner.map(|runner| Tester { suite: self.suite, runner });
            self.screen(id.clone(), tester, Allowance::Full)
        });
        let (findings, mut suspects) = tally(screened.collect::<Result<_>>()?);
        let pool = match suspects.is_empty() {
            true => Pool::default(),
            false => Pool::new(self.suite, self.order, &self.guides(&suspects))?,
        };
        let count = suspects.len();
        suspects.par_iter_mut().with_max_len(1).for_each(|suspect| {
            suspect.try_on(&pool.tests, 0);
            (self.on_progress)(count);
        });
        Ok(self.conclude(findings, &suspects, pool, true))
    }

    fn screen(
        &self,
        name: String,
        tester: Option<Tester<'a>>,
        most: Allowance,
    ) -> Result<Screened<'a>> {
        let Some(tester) = tester else { return Ok(Screened::Unviable) };
        let mut durations = Vec::new();
        for case in &self.cases {
            let run = tester.run_case(case, most);
            match run.verdict() {
                Verdict::Pass => durations.extend(run.duration()),
                Verdict::Error => bail!("{}", run.judgement.for_staff),
                _ if case.is_hidden() => return Ok(Screened::CaughtByHidden),
                _ => return Ok(Screened::CaughtByPublic),
            }
        }
        let allowance = allowance(durations.into_iter());
        Ok(Screened::Passes(Suspect { name, tester, allowance, failures: Vec::new() }))
    }

    /// The longest have the most branches that the reference lacks.
    fn guides(&self, suspects: &[Suspect]) -> Vec<Monitor> {
        let mut sources =
            Vec::from_iter(suspects.iter().filter_map(|own| own.tester.runner.sources()));
        sources.retain(|own| own.language() == Language::C && self.suite.learned().is_some());
        sources.sort_by_cached_key(|own| Reverse(own.text().matches([';', '{']).count()));
        let flags = &self.suite.settings.compile.flags;
        let longest = sources.par_iter().take(MOST_GUIDES);
        longest.filter_map(|own| Monitor::build(self.executor, own, flags).ok()).collect()
    }

    fn conclude(
        &self,
        findings: Findings,
        suspects: &[Suspect],
        pool: Pool,
        is_class: bool,
    ) -> Findings {
        let proposals = Jury { suite: self.suite, suspects, is_class }.propose(&pool.tests);
        Findings {
            passing: suspects.iter().map(|own| own.name.clone()).collect(),
            inputs_tried: pool.tests.len(),
            proposals: proposals.cases,
            doubts: proposals.doubts,
            novel: pool.novel,
            ..findings
        }
    }
}

fn allowance(durations: impl Iterator<Item = Duration>) -> Allowance {
    Allowance::AtMost((durations.max().unwrap_or_default() * SLACK).max(LEAST_ALLOWANCE))
}

fn tally(screened: Vec<Screened>) -> (Findings, Vec<Suspect>) {
    let (mut findings, mut suspects) = (Findings::default(), Vec::new());
    for program in screened {
        match program {
            Screened::Unviable => findings.unviable += 1,
            Screened::CaughtByPublic => findings.caught_by_public += 1,
            Screened::CaughtByHidden => findings.caught_by_hidden += 1,
            Screened::Passes(suspect) => suspects.push(suspect),
        }
    }
    (findings, suspects)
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
