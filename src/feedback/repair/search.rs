//! Tries each edit, and builds on those that bring the outputs nearest.

use super::bench::{Bench, Closeness, Trial};
use super::candidates::Candidate;
use super::proof::{Prover, Repair};
use super::sample::{Sample, is_strict};
use super::trace::Trace;
use super::{MOST_EDITS, literals, wording};
use crate::exec::Run;
use crate::feedback::edits::switchboard::{Switch, Switchboard};
use crate::feedback::edits::{Edit, EditKind};
use crate::grade::judge::judge;
use crate::results::Verdict;
use crate::suite::Suite;
use crate::suite::prompts::Prompts;
use anyhow::Result;
use std::collections::HashSet;
use tracing::debug;

/// How many sets of edits of one size are built on, and how many have their text mended.
const MOST_EXTENDED: usize = 48;
const MOST_MENDED: usize = 16;
const MOST_SCREENED: usize = 200;
/// Of those that pass on the bench at one time, how many are really built.
const MOST_PROVED: usize = 3;
const MOST_TRIALS: usize = 14;
/// Long outputs do not all fit in a trace.
const FEWEST_TRACED: usize = 3;

/// Some edits together, and how near they come.
#[derive(Clone)]
struct Attempt {
    /// Indexes into the candidates.
    edits: Vec<usize>,
    doubt: u32,
    score: Closeness,
}

/// Whether mending the text may bring in new words.
#[derive(Clone, Copy, PartialEq)]
enum Words {
    Kept,
    Free,
}

pub struct EditSearch<'s, 'a> {
    pub suite: &'a Suite,
    pub board: &'s Switchboard<'a>,
    pub bench: &'s Bench,
    pub sample: &'s Sample<'a>,
    /// The sample's, and then any other that showed up an edit which passed those.
    pub trials: Vec<Trial<'a>>,
    pub candidates: &'s [Candidate],
    pub prover: &'s mut Prover<'a>,
    /// In the bench's steps.
    pub work_left: u64,
}

impl<'a> EditSearch<'_, 'a> {
    /// Sets of up to `depth` edits, the smaller first.
    pub fn run(&mut self, depth: usize) -> Result<Option<Repair>> {
        let mut parents = vec![Vec::new()];
        let mut behaviours = HashSet::new();
        for size in 1..=depth {
            let mut attempts = Vec::new();
            // Single edits may take all the work. Larger sets leave some for the next size.
            let kept = if size == 1 || size == depth { 0 } else { self.work_left * 2 / 5 };
            for parent in &parents {
                if self.work_left > kept {
                    attempts.extend(self.extend(parent)?);
                }
            }
            attempts.sort_by_key(|attempt| attempt.doubt);
            let (passing, mut near): (Vec<_>, Vec<_>) =
                attempts.into_iter().partition(|attempt| attempt.score.passed == self.trials.len());
            debug!(
                "of sets of {size}, {} pass the sample and {} come near",
                passing.len(),
                near.len()
            );
            if let Some(repair) = self.prove_passing(&passing)? {
                return Ok(Some(repair));
            }
            if size == 1
                && let Some(repair) = self.mend_text(&[])?
            {
                return Ok(Some(repair));
            }
            // Those that passed only the sample are the nearest of all.
            near.extend(passing);
            near.retain(|attempt| {
                attempt.score.exact_distance == 0 || behaviours.insert(attempt.score.behaviour)
            });
            parents = nearest(near);
            for parent in parents.iter().take(MOST_MENDED) {
                if let Some(repair) = self.mend_text(parent)? {
                    return Ok(Some(repair));
                }
            }
            if self.prover.is_spent() {
                break;
            }
        }
        debug!("the search ends with {} steps of work left", self.work_left);
        Ok(None)
    }

    /// Mends the literals alone, or after any one candidate, whichever changes the fewest places.
    pub fn mend_text_only(&mut self) -> Result<Option<Repair>> {
        let mut mended = Vec::from_iter(self.with_text_mended(&[], Words::Kept)?);
        for index in 0..self.candidates.len() {
            mended.extend(self.with_text_mended(&[index], Words::Kept)?);
        }
        mended.sort_by_key(|edits| edits.iter().map(|edit| edit.changes.len()).sum::<usize>());
        self.prover.prove_any(mended)
    }

    fn mend_text(&mut self, chosen: &[usize]) -> Result<Option<Repair>> {
        let mended = self.with_text_mended(chosen, Words::Free)?;
        self.prover.prove_any(mended)
    }

    /// These edits, and those that mend whatever is then wrong with the literals.
    fn with_text_mended(&mut self, chosen: &[usize], words: Words) -> Result<Option<Vec<Edit>>> {
        let marked = self.bench.trace(&self.trials, &self.switches(chosen), &mut self.work_left)?;
        let is_enough = marked.len() >= self.trials.len().min(FEWEST_TRACED);
        let Some(trace) = Trace::read(&marked, &self.board.prints).filter(|_| is_enough) else {
            return Ok(None);
        };
        let edits = self.edits(chosen);
        if self.is_accepted(&trace) {
            return Ok(Some(edits).filter(|edits| !edits.is_empty()));
        }
        let targets: Vec<&[u8]> = self.trials.iter().map(|trial| &trial.target[..]).collect();
        let made = edits.iter().filter(|edit| edit.kind != EditKind::Conversion).count();
        let Some(rewrites) = literals::solve(&trace, &targets, MOST_EDITS - made) else {
            return Ok(None);
        };
        if words == Words::Kept
            && rewrites.iter().any(|rewrite| literals::adds_words(&trace, rewrite))
        {
            return Ok(None);
        }
        let all = wording::with_rewrites(self.board, edits, &trace, &rewrites);
        Ok(all.filter(|edits| (1..=MOST_EDITS).contains(&edits.len())))
    }

    /// Whether the outputs pass as they are, in a task that takes others than the targets.
    fn is_accepted(&self, trace: &Trace) -> bool {
        self.trials.iter().zip(0..trace.outputs.len()).all(|(trial, index)| {
            let stdout = trace.plain(index);
            if stdout == trial.target || is_strict(self.suite, trial) {
                return stdout == trial.target;
            }
            let run = Run::printing(
                self.sample.without_prompts(&stdout),
                trial.test.stated.status.unwrap_or(0),
            );
            judge(self.suite, trial.test, &run, &Prompts::default()).verdict == Verdict::Pass
        })
    }

    /// Adds each edit that can go with these.
    fn extend(&mut self, parent: &[usize]) -> Result<Vec<Attempt>> {
        let base = self.switches(parent);
        let logic_edits =
            parent.iter().filter(|&&index| !self.candidates[index].edit.kind.is_about_output());
        let may_change_logic = logic_edits.count() < self.sample.most_logic_edits();
        let mut added = Vec::new();
        for (index, Candidate { edit, switches, .. }) in self.candidates.iter().enumerate() {
            let fits = switches
                .iter()
                .all(|&new| base.iter().all(|&old| self.board.are_compatible(old, new)));
            if fits && (may_change_logic || edit.kind.is_about_output()) {
                added.push(index);
            }
        }
        let switches: Vec<&[Switch]> =
            added.iter().map(|&index| &self.candidates[index].switches[..]).collect();
        let scores = self.bench.score(&self.trials, &base, &switches, &mut self.work_left)?;
        let attempts = scores.into_iter().map(|score| {
            let edits = [parent, &[added[score.candidate]]].concat();
            let doubt = edits.iter().map(|&index| self.candidates[index].doubt).sum();
            Attempt { edits, doubt, score }
        });
        Ok(attempts.collect())
    }

    fn prove_passing(&mut self, passing: &[Attempt]) -> Result<Option<Repair>> {
        let passing = &passing[..passing.len().min(MOST_SCREENED)];
        let switches: Vec<Vec<Switch>> =
            passing.iter().map(|attempt| self.switches(&attempt.edits)).collect();
        let switches: Vec<&[Switch]> = switches.iter().map(Vec::as_slice).collect();
        let strict = &self.sample.strict;
        // What has been found is worth screening even if the work is spent.
        let mut work_left = self.work_left.max(super::SCREENING_WORK);
        let counts = self.bench.screen(strict, &switches, &mut work_left)?;
        self.work_left = self.work_left.min(work_left);
        let mut survivors = Vec::new();
        for (attempt, count) in passing.iter().zip(counts) {
            match count.map(|count| strict.get(count)) {
                Some(None) => survivors.push(self.edits(&attempt.edits)),
                Some(Some(failed)) => self.add_trial(failed),
                None => {}
            }
        }
        self.prover.prove_any(survivors.into_iter().take(MOST_PROVED))
    }

    fn add_trial(&mut self, trial: &Trial<'a>) {
        if self.trials.len() < MOST_TRIALS
            && self.trials.iter().all(|known| known.test.input != trial.test.input)
        {
            let longest = self.trials.iter().map(|known| known.most_steps).max().unwrap_or(0);
            self.trials
                .push(Trial { most_steps: trial.most_steps.min(longest * 2), ..trial.clone() });
        }
    }

    fn switches(&self, chosen: &[usize]) -> Vec<Switch> {
        chosen.iter().flat_map(|&index| self.candidates[index].switches.iter().copied()).collect()
    }

    fn edits(&self, chosen: &[usize]) -> Vec<Edit> {
        chosen.iter().map(|&index| self.candidates[index].edit.clone()).collect()
    }
}

/// The nearest by each measure in turn, so that a fault of text does not hide a mended value.
fn nearest(attempts: Vec<Attempt>) -> Vec<Vec<usize>> {
    let mut exact = attempts.clone();
    exact.sort_by_key(|attempt| attempt.score.exact_distance);
    let mut loose = attempts;
    loose.sort_by_key(|attempt| (attempt.score.loose_distance, attempt.score.exact_distance));
    let mut nearest = Vec::new();
    for attempt in loose.into_iter().zip(exact).flat_map(<[Attempt; 2]>::from) {
        if nearest.len() < MOST_EXTENDED && !nearest.contains(&attempt.edits) {
            nearest.push(attempt.edits);
        }
    }
    nearest
}
