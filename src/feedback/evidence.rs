//! The runs that a student may be shown: the public cases, and generated inputs.

use super::Search;
use crate::grade::BRIEF;
use crate::grade::{Allowance, JudgedRun, Tester};
use crate::results::{Diagnosis, Verdict};
use crate::suite::{Suite, Way, generate};
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::BTreeMap;
use tracing::debug;

/// How hard to look when only hidden cases fail.
const USUAL_SEARCH: Search = Search { inputs: 300, seed: 1 };
const MOST_SLOW_INPUTS: usize = 50;
/// How many inputs are tried side by side.
const SEARCH_BLOCK: usize = 16;

/// The order in which failures that cost the same are worth a student's attention.
const MOST_USEFUL_FIRST: [Verdict; 7] = [
    Verdict::Crash,
    Verdict::Timeout,
    Verdict::Memory,
    Verdict::OutputLimit,
    Verdict::Wrong,
    Verdict::Format,
    Verdict::Partial,
];

/// Whether some hundreds of further runs would be cheap.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Quick,
    Slow,
}

pub struct Evidence<'a> {
    pub runs: Vec<JudgedRun<'a>>,
    pub pace: Pace,
    /// How many random inputs were tried, if there was a search.
    pub inputs_searched: Option<usize>,
    /// The marks that each verdict would cost if the hidden cases went as the public ones do.
    costs: BTreeMap<Verdict, f64>,
}

impl<'a> Evidence<'a> {
    /// Adds generated inputs to the runs of the public cases, as far as the program's pace allows.
    pub fn gather(
        tester: &Tester<'a>,
        public: Vec<JudgedRun<'a>>,
        search: Option<Search>,
    ) -> Evidence<'a> {
        let mut evidence = Evidence {
            pace: pace(&public),
            costs: costs(tester.suite, &public, &|_| true),
            runs: public,
            inputs_searched: None,
        };
        let is_only_format = evidence.costs.keys().eq([&Verdict::Format]);
        if evidence.pace == Pace::Slow {
            debug!("the program is slow or does not end, so it is not probed");
        } else if !is_only_format {
            evidence.runs.extend(probe(tester));
        }
        if !evidence.runs.iter().any(JudgedRun::is_failure)
            && (evidence.pace == Pace::Quick || search.is_some())
        {
            evidence.search(tester, search.unwrap_or(USUAL_SEARCH));
        }
        evidence
    }

    /// The shortest failure with the verdict that costs the most marks.
    pub fn most_useful_failure(&self) -> Option<&JudgedRun<'a>> {
        let mut verdicts = MOST_USEFUL_FIRST;
        verdicts.sort_by(|&a, &b| self.cost(b).total_cmp(&self.cost(a)));
        // Where the verdicts that public cases got are free, they still come before others.
        verdicts.sort_by_key(|verdict| !self.costs.contains_key(verdict));
        verdicts.into_iter().find_map(|verdict| self.shortest_with(verdict))
    }

    pub fn shortest_with(&self, verdict: Verdict) -> Option<&JudgedRun<'a>> {
        let failures = self.runs.iter().filter(|run| run.verdict() == verdict);
        // What a command prints is a step away from what the program does.
        let is_command = |run: &JudgedRun| matches!(run.test.input.way, Way::Command(_));
        failures.min_by_key(|run| {
            (run.is_stopped_early, !run.has_started(), is_command(run), run.test.size())
        })
    }

    pub fn cost(&self, verdict: Verdict) -> f64 {
        self.costs.get(&verdict).copied().unwrap_or_default()
    }

    /// Whether these known mistakes leave most of the marks that wrong answers cost unexplained.
    pub fn are_side_issues(&self, suite: &Suite, known: &[Diagnosis]) -> bool {
        let Some(tutor) = &suite.definition.tutor else { return false };
        let unexplained = costs(suite, &self.runs, &|run| {
            !known.iter().any(|said| tutor.bears_on(&said.mistake, &run.test.input.text()))
        });
        unexplained.get(&Verdict::Wrong).is_some_and(|cost| cost * 2.0 > self.cost(Verdict::Wrong))
    }

    /// Stops at the first random input on which the program fails.
    fn search(&mut self, tester: &Tester<'a>, search: Search) {
        let most = if self.pace == Pace::Quick {
            search.inputs
        } else {
            search.inputs.min(MOST_SLOW_INPUTS)
        };
        let mut tried = 0;
        for start in (0..most).step_by(SEARCH_BLOCK) {
            let block = (start..most.min(start + SEARCH_BLOCK)).into_par_iter();
            let runs: Vec<_> =
                block.filter_map(|index| run_random(tester, search.seed, index)).collect();
            tried += runs.len();
            if let Some(failure) = runs.into_iter().find(JudgedRun::is_failure) {
                self.runs.push(failure);
                break;
            }
        }
        debug!("{tried} random inputs were tried");
        self.inputs_searched = Some(tried);
    }
}

fn run_random<'a>(tester: &Tester<'a>, seed: u64, index: usize) -> Option<JudgedRun<'a>> {
    let test = tester.suite.random_test(&mut generate::stream(seed, index), &[]);
    let test = test.inspect_err(|error| debug!("the generator fails: {error:#}")).ok()??;
    Some(tester.run(Cow::Owned(test), Allowance::Full))
        .filter(|run| run.verdict() != Verdict::Error)
}

/// A probe that does not finish at once is dropped, unless it is the only sign of a fault.
fn probe<'a>(tester: &Tester<'a>) -> Vec<JudgedRun<'a>> {
    // The suite warns staff of a generator that fails.
    let probes = tester.suite.probes().unwrap_or_default();
    let runs =
        probes.par_iter().map(|test| tester.run(Cow::Borrowed(test), Allowance::AtMost(BRIEF)));
    let (stopped, mut finished): (Vec<_>, Vec<_>) = runs.partition(|run| run.is_stopped_early);
    let failures = finished.iter().filter(|run| run.is_failure()).count();
    debug!(
        "{failures} of {} generated inputs fail, and {} do not finish at once",
        probes.len(),
        stopped.len()
    );
    if let Some(shortest) =
        stopped.into_iter().min_by_key(|run| run.test.size()).filter(|_| failures == 0)
    {
        finished.push(tester.run(shortest.test, Allowance::Full));
    }
    finished
}

fn pace(runs: &[JudgedRun]) -> Pace {
    let finished: Vec<_> = runs.iter().filter_map(JudgedRun::duration).collect();
    let slow = finished.iter().filter(|&&taken| taken > BRIEF).count();
    let is_quick = finished.len() * 2 >= runs.len() && slow <= usize::from(finished.len() >= 3);
    if is_quick { Pace::Quick } else { Pace::Slow }
}

fn costs(
    suite: &Suite,
    runs: &[JudgedRun],
    counts: &dyn Fn(&JudgedRun) -> bool,
) -> BTreeMap<Verdict, f64> {
    let mut sizes = vec![0.0; suite.settings.groups.len()];
    for case in runs.iter().filter_map(|run| run.case) {
        sizes[case.group] += 1.0;
    }
    let mut costs = BTreeMap::new();
    for run in runs.iter().filter(|run| run.is_failure() && counts(run)) {
        let Some(case) = run.case else { continue };
        let credit = if run.verdict() == Verdict::Format {
            suite.settings.marking.format_credit
        } else if run.verdict() == Verdict::Partial {
            run.judgement.share
        } else {
            0.0
        };
        let marks = suite.settings.groups[case.group].marks / sizes[case.group];
        *costs.entry(run.verdict()).or_default() += marks * (1.0 - credit);
    }
    costs
}
