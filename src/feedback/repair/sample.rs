//! The few tests that edits are tried on first, and what they show of where the fault lies.

use super::bench::{AMPLE_STEPS, Bench, Survey, Trial};
use super::doubt::SideEffects;
use crate::feedback::edits::switchboard::{Switch, Switchboard};
use crate::grade::JudgedRun;
use crate::results::Verdict;
use crate::suite::Suite;
use crate::suite::settings::{Compare, Ignore};
use anyhow::{Result, ensure};
use std::collections::{BTreeSet, HashSet};

const MOST_SURVEYED: usize = 24;
const MOST_SAMPLED: usize = 8;
/// Of those, as long as there are failures to take their place.
const MOST_PASSING: usize = 3;
/// A test with more input and output is left to the real build, unless no failure is smaller.
const MOST_BYTES: usize = 20_000;
/// No small edit gives so many bytes by chance.
const LONG_ANSWER: usize = 30;
/// A failing run may have stopped long before a mended one would.
const STEPS_OF_A_MEND: u32 = 30_000;
/// What a unit test tells, or a run that has to get past its own assertions.
const BITS_OF_A_CHECK: usize = 3;
const MOST_SCREENED: usize = 200;
/// What the tests must tell, for each edit after the first that changes what is worked out.
const BITS_FOR_AN_EDIT: usize = 8;

/// One test that was surveyed.
struct Surveyed<'a> {
    trial: Trial<'a>,
    is_failure: bool,
    survey: Survey,
}

pub struct Sample<'a> {
    /// The cheapest failure comes first.
    pub trials: Vec<Trial<'a>>,
    /// All the tests that have just one right output.
    pub strict: Vec<Trial<'a>>,
    /// Tests that an edit need not pass, though the better ones do.
    pub optional: Vec<Trial<'a>>,
    /// About how many bits a program has to get right to pass them all.
    bits: usize,
    surveyed: Vec<Surveyed<'a>>,
    /// Those that the program was seen to print, where the task ignores them.
    prompts: BTreeSet<&'a [u8]>,
}

impl<'a> Sample<'a> {
    pub fn take(
        suite: &Suite,
        bench: &Bench,
        runs: &[&'a JudgedRun],
        optional: &[&'a JudgedRun],
    ) -> Result<Sample<'a>> {
        let mut inputs = HashSet::new();
        let mut runs: Vec<&JudgedRun> =
            runs.iter().copied().filter(|run| run.verdict() != Verdict::Error).collect();
        let smallest = runs.iter().filter(|run| run.is_failure()).map(|run| run.test.size()).min();
        let most_bytes = smallest.unwrap_or(0).clamp(MOST_BYTES, MOST_BYTES * 10);
        runs.retain(|run| run.test.size() <= most_bytes && inputs.insert(&run.test.input));
        runs.sort_by_key(|run| run.test.size());
        let (failing, passing): (Vec<_>, Vec<_>) =
            runs.iter().copied().partition(|run| run.is_failure());
        let chosen =
            [spread(&failing, MOST_SURVEYED / 2), spread(&passing, MOST_SURVEYED / 2)].concat();
        let trials: Vec<Trial> = chosen.iter().filter_map(|run| trial(suite, run)).collect();
        let surveys = bench.survey(&trials, &[])?;
        let mut surveyed = Vec::new();
        for ((mut trial, survey), run) in trials.into_iter().zip(surveys).zip(chosen) {
            let own_steps = match (survey.has_ended, survey.has_crashed) {
                (true, _) if !run.is_failure() => survey.steps.saturating_mul(4),
                (false, false) => STEPS_OF_A_MEND,
                _ => survey.steps.saturating_mul(4).max(STEPS_OF_A_MEND),
            };
            let likely_steps = own_steps.max(40 * trial.test.size() as u32);
            trial.most_steps = likely_steps.saturating_add(3000).min(AMPLE_STEPS);
            // A program that passes, but not within the bench's steps, is merely slow.
            if survey.has_ended || run.is_failure() {
                surveyed.push(Surveyed { trial, is_failure: run.is_failure(), survey });
            }
        }
        surveyed.sort_by_key(|test| (!test.is_failure, test.trial.most_steps));
        let failures = surveyed.iter().filter(|test| test.is_failure).count();
        ensure!(failures > 0, "no failing test is small enough for the bench");
        let all: Vec<Trial> = surveyed.iter().map(|test| test.trial.clone()).collect();
        let (failing, passing) = all.split_at(failures);
        let mut trials =
            failing[..failures.min(MOST_SAMPLED - passing.len().min(MOST_PASSING))].to_vec();
        trials.extend(passing.iter().take(MOST_SAMPLED - trials.len()).cloned());
        let every: Vec<Trial> =
            runs.iter().take(MOST_SCREENED).filter_map(|run| trial(suite, run)).collect();
        let checks = runs
            .iter()
            .filter(|run| run.test.test_file().is_some() || run.verdict() == Verdict::Crash);
        let bits = bits(&every) + BITS_OF_A_CHECK * checks.count();
        let strict = every.into_iter().filter(|trial| is_strict(suite, trial)).collect();
        let outputs = runs.iter().filter_map(|run| Some((&run.judgement.cuts, run.run.as_ref()?)));
        let prompts = outputs.flat_map(|(cuts, run)| cuts.texts(&run.stdout)).collect();
        let optional = optional.iter().filter_map(|run| trial(suite, run));
        let optional = optional.filter(|trial| is_strict(suite, trial)).collect();
        Ok(Sample { trials, strict, optional, bits, surveyed, prompts })
    }

    /// The bench cannot see a program read, so it goes by their text. The real build has the last word.
    pub fn without_prompts(&self, mut output: &[u8]) -> Vec<u8> {
        let mut kept = Vec::new();
        while let [first, rest @ ..] = output {
            let after_prompt =
                self.prompts.iter().rev().find_map(|prompt| output.strip_prefix(*prompt));
            kept.extend(after_prompt.is_none().then_some(first));
            output = after_prompt.unwrap_or(rest);
        }
        kept
    }

    /// From 0 to 1: how much more the failing runs come to a site than the passing ones do.
    pub fn suspicion(&self, site: usize) -> f64 {
        let failures = self.surveyed.iter().filter(|test| test.is_failure).count();
        let here = self.surveyed.iter().filter(|test| test.survey.reached[site]);
        let failures_here = here.clone().filter(|test| test.is_failure).count();
        failures_here as f64 / ((failures * here.count()).max(1) as f64).sqrt()
    }

    pub fn do_all_failures_reach(&self, sites: &[usize]) -> bool {
        let mut failures = self.surveyed.iter().filter(|test| test.is_failure);
        failures.all(|test| sites.iter().any(|&site| test.survey.reached[site]))
    }

    /// Whether the cheapest failure comes to a site.
    pub fn is_reached_in_failure(&self, site: usize) -> bool {
        self.surveyed[0].survey.reached[site]
    }

    pub fn side_effects(
        &self,
        bench: &Bench,
        board: &Switchboard,
        switches: &[Switch],
    ) -> Result<SideEffects> {
        let trials = Vec::from_iter(self.surveyed.iter().map(|test| test.trial.clone()));
        let after = bench.survey(&trials, switches)?;
        let both = || self.surveyed.iter().zip(&after);
        let statements =
            (0..board.site_count()).filter(|&site| board.is_statement_beside(site, switches));
        let mut effects = SideEffects::default();
        for site in statements.clone() {
            let was_run = both().any(|(test, _)| test.survey.reached[site]);
            let is_run = both().any(|(_, after)| after.reached[site]);
            effects.loses_code |= was_run && !is_run;
            effects.gains_code |= is_run && !was_run;
        }
        for (test, after) in both().filter(|(test, _)| !test.is_failure) {
            effects.passing += 1;
            effects.disturbed += usize::from(
                statements.clone().any(|site| test.survey.reached[site] != after.reached[site]),
            );
        }
        Ok(effects)
    }

    /// How many of the trials pass with no edit.
    pub fn passing(&self) -> usize {
        let is_taken = |test: &&Surveyed| {
            self.trials.iter().any(|own| std::ptr::eq(own.test, test.trial.test))
        };
        self.surveyed.iter().filter(|test| !test.is_failure).filter(is_taken).count()
    }

    /// With few tests, or few answers, several edits would too often pass by chance.
    pub fn most_logic_edits(&self) -> usize {
        1 + self.bits / BITS_FOR_AN_EDIT
    }

    /// Whether the tests have one short answer between them, which a constant would give.
    pub fn is_uniform(&self) -> bool {
        self.bits == 0
    }
}

/// Whether nothing passes a test but what the bench takes for its target.
pub fn is_strict(suite: &Suite, trial: &Trial) -> bool {
    let has_one_answer =
        suite.expected(trial.test).is_ok_and(|expected| expected.other_stdouts.is_empty());
    let mut compare = suite.compare(trial.test).clone();
    compare.ignore.retain(|kind| !matches!(kind, Ignore::WhiteSpace | Ignore::Ends));
    has_one_answer && !suite.has_validator() && compare == Compare::default()
}

fn trial<'a>(suite: &Suite, run: &'a JudgedRun) -> Option<Trial<'a>> {
    Trial::new(suite, &run.test, run.run.as_ref().map_or(&[], |run| &run.stdout))
}

/// At most this many, evenly from the first on.
fn spread<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    items.iter().copied().step_by(items.len().div_ceil(most).max(1)).collect()
}

/// A choice between two answers is one bit, and any other answer some three for each character.
fn bits(trials: &[Trial]) -> usize {
    let answers: HashSet<&[u8]> = trials.iter().map(|trial| trial.target.trim_ascii()).collect();
    match answers.len() {
        0 | 1 if answers.iter().all(|answer| answer.len() < LONG_ANSWER) => 0,
        1 => 1,
        2 => trials.len(),
        _ => answers.iter().map(|answer| 3 * answer.len().min(5)).sum(),
    }
}
