//! Tests the tests: which wrong programs does a suite let through, and on what input would they fail?

use crate::c::{Sources, mutants};
use crate::exec::Executor;
use crate::exec::sandbox::Role;
use crate::grade;
use crate::grade::Work;
use crate::grade::examiner::{Examiner, Trial};
use crate::grade::feedback::shrink::shrink;
use crate::results::Verdict;
use crate::suite::{Case, Question, Suite, task};
use crate::util::problem::refuse;
use anyhow::{Result, bail};
use rayon::prelude::*;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A mutant that takes this much longer than the model's slowest case counts as hanging.
const SLACK: u32 = 10;
const LEAST_ALLOWANCE: Duration = Duration::from_millis(150);

pub struct Model {
    pub path: PathBuf,
    source: Sources,
    flags: Vec<String>,
}

impl Model {
    /// The file named, else the suite's `model`, else a reference of its own that is C source.
    pub fn find(suite: &Suite, named: Option<&Path>) -> Result<Option<Model>> {
        let reference = suite.settings.custom.as_ref().and_then(|custom| custom.reference.as_ref());
        let own = suite.settings.model.as_ref().or(reference.filter(|name| name.ends_with(".c")));
        let Some(path) = named.map(PathBuf::from).or(own.map(|name| suite.folder().join(name)))
        else {
            return Ok(None);
        };
        let source = Sources::read(&suite.settings.submission.file, &path)?;
        Ok(Some(Model {
            path,
            source,
            flags: [suite.settings.compile.flags.clone(), suite.task.model_flags()].concat(),
        }))
    }

    pub fn examiner<'a>(&self, executor: &dyn Executor, suite: &'a Suite) -> Result<Examiner<'a>> {
        let mut built = executor.build(&self.source, &self.flags, Role::Student)?;
        let Some(runner) = built.runner.take() else {
            refuse!("{}: the model does not compile:\n{}", self.path.display(), built.account());
        };
        Ok(Examiner { suite, runner })
    }
}

pub enum Fate {
    /// It does not compile, or compiles to the model itself.
    Void,
    CaughtByPublic,
    CaughtByHidden,
    /// It passes every case, but fails on this input.
    ToldApart(String),
    /// It passes every case, and every other input tried.
    NotToldApart,
}

pub struct Finding {
    pub suspect: String,
    pub fate: Fate,
}

pub struct Audit<'a> {
    executor: &'a dyn Executor,
    suite: &'a Suite,
    /// What survivors are tried on.
    pub pool: Vec<Question>,
    /// One from each group in turn, which finds a failure soonest.
    cases: Vec<&'a Case>,
}

impl<'a> Audit<'a> {
    pub fn new(
        executor: &'a dyn Executor,
        suite: &'a Suite,
        inputs: usize,
        seed: u64,
    ) -> Audit<'a> {
        let orders = suite.task.probe_orders();
        let make = |index: usize| {
            let mut random = task::seeded(seed);
            random.set_stream(index as u64);
            // Half are made to order, since some features hardly ever come up by chance.
            suite.generated(
                &mut random,
                if index.is_multiple_of(2) { &orders[index / 2 % orders.len()] } else { &[] },
            )
        };
        let turn = |case: &Case| {
            suite
                .cases
                .iter()
                .filter(|other| {
                    other.group == case.group
                        && other.is_hidden() == case.is_hidden()
                        && other.name < case.name
                })
                .count()
        };
        let mut cases: Vec<&Case> = suite.cases.iter().collect();
        cases.sort_by_cached_key(|case| (case.is_hidden(), turn(case)));
        Audit {
            executor,
            suite,
            pool: (0..inputs).into_par_iter().filter_map(make).collect(),
            cases,
        }
    }

    pub fn count_mutants(model: &Model) -> usize {
        mutants::of(&model.source.text()).len()
    }

    pub fn mutate(&self, model: &Model, on_progress: &(dyn Fn() + Sync)) -> Result<Vec<Finding>> {
        let baseline = model.examiner(self.executor, self.suite)?;
        let trials = baseline.sit(true);
        if let Some(trial) = trials.iter().find(|trial| trial.verdict() != Verdict::Pass) {
            let case = trial.case.map_or("", |case| &case.name);
            refuse!(
                "{}: the model gets `{}` on {case}; `c4grade case verify` says more",
                model.path.display(),
                trial.verdict()
            );
        }
        let allowance = (trials.iter().filter_map(Trial::duration).max().unwrap_or_default()
            * SLACK)
            .max(LEAST_ALLOWANCE);
        let text = model.source.text();
        let examine = |mutant: &mutants::Mutant| {
            let sources = model.source.with_text(&mutant.apply(&text));
            let runner = self.executor.build(&sources, &model.flags, Role::Student)?.runner;
            let fate = match runner.filter(|runner| runner.id() != baseline.runner.id()) {
                Some(runner) => {
                    self.fate(&Examiner { suite: self.suite, runner }, Some(allowance))?
                }
                None => Fate::Void,
            };
            on_progress();
            Ok(Finding {
                suspect: format!("line {}: {}", mutant.line, mutant.in_words(&text)),
                fate,
            })
        };
        mutants::of(&text).par_iter().with_max_len(1).map(examine).collect()
    }

    /// The same for a real program.
    pub fn examine(&self, student: &str, work: &Work) -> Result<Finding> {
        let examiner = grade::prepare(self.executor, self.suite, work, &mut Default::default())?;
        let fate = examiner.map_or(Ok(Fate::Void), |examiner| self.fate(&examiner, None))?;
        Ok(Finding { suspect: student.into(), fate })
    }

    fn fate(&self, examiner: &Examiner, allowance: Option<Duration>) -> Result<Fate> {
        let cases = self.cases.iter().map(|case| examiner.ask_case(case, allowance));
        let others =
            self.pool.iter().map(|question| examiner.ask(Cow::Borrowed(question), allowance));
        let Some(trial) = cases.chain(others).find(|trial| trial.verdict() != Verdict::Pass) else {
            return Ok(Fate::NotToldApart);
        };
        Ok(match trial.case {
            _ if trial.verdict() == Verdict::Error => bail!("{}", trial.judgement.for_staff),
            Some(case) if case.is_hidden() => Fate::CaughtByHidden,
            Some(_) => Fate::CaughtByPublic,
            None => Fate::ToldApart(
                shrink(examiner, &trial, true, &|_| true).unwrap_or(trial).question.input.clone(),
            ),
        })
    }
}
