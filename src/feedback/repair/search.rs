//! Tries each edit, and builds on those that bring the outputs nearest.

use super::bench::{Bench, Closeness, Trial};
use super::candidates::Candidate;
use super::proof::{Prover, Repair};
use super::sample::{Sample, is_strict};
use super::trace::Trace;
use super::{MOST_EDITS, literals, wording, words};
use crate::exec::Run;
use crate::feedback::edits::switchboard::{Switch, Switchboard};
use crate::feedback::edits::{Edit, EditKind};
use crate::grade::judge::judge;
use crate::results::Verdict;
use crate::suite::Suite;
use crate::suite::prompts::Prompts;
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::ControlFlow;
use tracing::debug;

/// How many sets of edits of one size are built on, and how many have their text mended.
const MOST_EXTENDED: usize = 48;
const MOST_MENDED: usize = 16;
const MOST_SCREENED: usize = 200;
/// Of those that pass on the bench at one time, how many are weighed by their side effects, and how
/// many are really built.
const MOST_WEIGHED: usize = 12;
const MOST_PROVED: usize = 3;
/// On how many more lines than there are tests edits may pass, for the best to be shown.
const MOST_RIVALS: usize = 5;
const MOST_TRIALS: usize = 14;
/// Long outputs do not all fit in a trace.
const FEWEST_TRACED: usize = 3;

/// Some edits together, and how near they come.
#[derive(Clone)]
pub struct Attempt {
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
    suite: &'a Suite,
    board: &'s Switchboard<'a>,
    bench: &'s Bench,
    sample: &'s Sample<'a>,
    /// The sample's, and then any other that showed up an edit which passed those.
    trials: Vec<Trial<'a>>,
    candidates: &'s [Candidate],
    pub prover: &'s mut Prover<'a>,
    /// In the bench's steps.
    pub work_left: u64,
    /// Of the sets that have been built on.
    behaviours: HashSet<u64>,
}

impl<'s, 'a> EditSearch<'s, 'a> {
    pub fn new(
        suite: &'a Suite,
        board: &'s Switchboard<'a>,
        bench: &'s Bench,
        sample: &'s Sample<'a>,
        candidates: &'s [Candidate],
        prover: &'s mut Prover<'a>,
        work_left: u64,
    ) -> Self {
        let (trials, behaviours) = (sample.trials.clone(), HashSet::new());
        EditSearch {
            suite,
            board,
            bench,
            sample,
            trials,
            candidates,
            prover,
            work_left,
            behaviours,
        }
    }

    /// A repair by one edit or by the text alone, or else the edits that change something.
    pub fn try_singles(&mut self) -> Result<ControlFlow<Repair, Vec<Attempt>>> {
        let mut attempts = self.extend(&[])?;
        let repair = match self.prove_best(&mut attempts)? {
            None => self.mend_text(&[])?,
            found => found,
        };
        let repair = if repair.is_none() { self.mend_separators()? } else { repair };
        Ok(repair.map_or(ControlFlow::Continue(attempts), ControlFlow::Break))
    }

    /// The one that passes the most trials, if that is more than pass with no edit.
    pub fn nearest_edit(&self, singles: &[Attempt]) -> Option<Edit> {
        let better = singles.iter().filter(|own| own.score.passed > self.sample.passing());
        let best = better.min_by_key(|own| (Reverse(own.score.passed), own.doubt))?;
        Some(self.candidates[best.edits[0]].edit.clone())
    }

    /// Sets of up to `depth` edits that start from these single ones, the smaller first.
    pub fn build_on(&mut self, mut attempts: Vec<Attempt>, depth: usize) -> Result<Option<Repair>> {
        for size in 1..=depth {
            // Those that passed only the sample are the nearest of all.
            attempts.retain(|own| {
                own.score.exact_distance == 0 || self.behaviours.insert(own.score.behaviour)
            });
            let parents = nearest(std::mem::take(&mut attempts));
            for parent in parents.iter().take(MOST_MENDED) {
                if let Some(repair) = self.mend_text(parent)? {
                    return Ok(Some(repair));
                }
            }
            if size == depth || self.prover.is_spent() {
                break;
            }
            // Some work is left for the next size.
            let kept = if size + 1 == depth { 0 } else { self.work_left * 2 / 5 };
            for parent in &parents {
                if self.work_left > kept {
                    attempts.extend(self.extend(parent)?);
                }
            }
            if let Some(repair) = self.prove_best(&mut attempts)? {
                return Ok(Some(repair));
            }
        }
        debug!("the search ends with {} steps of work left", self.work_left);
        Ok(None)
    }

    /// Sorts them, the likeliest first, and tries those that pass every trial.
    fn prove_best(&mut self, attempts: &mut [Attempt]) -> Result<Option<Repair>> {
        attempts.sort_by_key(|attempt| attempt.doubt);
        let passing = attempts.iter().filter(|attempt| attempt.score.passed == self.trials.len());
        let passing = Vec::from_iter(passing.map(|attempt| attempt.edits.clone()));
        debug!(
            "{} sets of edits pass the sample, of {} that come near",
            passing.len(),
            attempts.len()
        );
        self.prove_passing(&passing)
    }

    /// Single edits, each dropped at the first trial that it fails, which is far quicker than scoring it.
    pub fn screen_singles(&mut self) -> Result<Option<Repair>> {
        let switches = Vec::from_iter(self.candidates.iter().map(|own| &own.switches[..]));
        let counts = self.bench.screen(&self.trials, &switches, &mut self.work_left)?;
        let passing = (0..counts.len()).filter(|&index| counts[index] == Some(self.trials.len()));
        self.prove_passing(&Vec::from_iter(passing.map(|index| vec![index])))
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

    /// A separator in the right place can make the output worse until the text beside it is mended.
    fn mend_separators(&mut self) -> Result<Option<Repair>> {
        let candidates = self.candidates;
        let separators =
            (0..candidates.len()).filter(|&at| candidates[at].edit.kind == EditKind::Separator);
        separators.take(MOST_MENDED).find_map(|at| self.mend_text(&[at]).transpose()).transpose()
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
            if stdout == trial.target || is_strict(self.suite, trial) && !trial.is_loose {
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
            Attempt { doubt: self.doubt(&edits), edits, score }
        });
        Ok(attempts.collect())
    }

    fn prove_passing(&mut self, passing: &[Vec<usize>]) -> Result<Option<Repair>> {
        let passing = &passing[..passing.len().min(MOST_SCREENED)];
        let switches: Vec<Vec<Switch>> = passing.iter().map(|edits| self.switches(edits)).collect();
        let switches: Vec<&[Switch]> = switches.iter().map(Vec::as_slice).collect();
        let strict = &self.sample.strict;
        // What has been found is worth screening even if the work is spent.
        let mut work_left = self.work_left.max(super::SCREENING_WORK);
        let counts = self.bench.screen(strict, &switches, &mut work_left)?;
        self.work_left = self.work_left.min(work_left);
        let mut survivors = Vec::new();
        for (index, count) in counts.into_iter().enumerate() {
            match count.map(|count| strict.get(count)) {
                Some(None) => survivors.push(index),
                Some(Some(failed)) => self.add_trial(failed),
                None => {}
            }
        }
        if survivors.len() > 1 {
            let mut weighed = Vec::new();
            for at in survivors.drain(..MOST_WEIGHED.min(survivors.len())) {
                let effects = self.sample.side_effects(self.bench, self.board, switches[at])?;
                weighed.push((self.doubt(&passing[at]) + effects.doubt(), at));
            }
            weighed.sort();
            survivors.splice(0..0, weighed.into_iter().map(|(_, at)| at));
        }
        let optional = &self.sample.optional;
        if !optional.is_empty() && !survivors.is_empty() {
            let switches = Vec::from_iter(survivors.iter().map(|&at| switches[at]));
            let counts = self.bench.screen(optional, &switches, &mut work_left)?;
            let mut ranked = Vec::from_iter(counts.into_iter().zip(survivors));
            ranked.retain(|(count, _)| {
                self.prover.second_best.is_none() || *count == Some(optional.len())
            });
            ranked.sort_by_key(|(count, _)| Reverse(*count));
            survivors = ranked.into_iter().map(|(_, at)| at).collect();
        }
        let best =
            Vec::from_iter(survivors.iter().take(MOST_PROVED).map(|&at| self.edits(&passing[at])));
        let edits = survivors.iter().map(|&at| &self.candidates[passing[at][0]].edit);
        let lines = edits.map(|edit| {
            (edit.file, words::line(&self.board.program.files[edit.file], &edit.changes[0]))
        });
        let is_one_of_many = HashSet::<_>::from_iter(lines).len()
            > strict.len().max(self.trials.len()) + MOST_RIVALS;
        Ok(self.prover.prove_any(best)?.map(|repair| Repair { is_one_of_many, ..repair }))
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

    fn doubt(&self, chosen: &[usize]) -> u32 {
        chosen.iter().map(|&index| self.candidates[index].doubt).sum()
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
