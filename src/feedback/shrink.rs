//! Cuts a failing input down for as long as the program fails on it in the same way.

pub use super::evidence::Pace;
use crate::grade::BRIEF;
use crate::grade::{Allowance, JudgedRun, Tester};
use crate::results::Verdict;
use crate::suite::settings::Match;
use crate::suite::task::Shrinker;
use crate::suite::{Learned, Test};
use std::borrow::Cow;
use std::collections::HashSet;
use tracing::debug;

/// Budgets are not counted in time, so that the same input comes out on every machine.
const MOST_RUNS: usize = 300;
const MOST_SLOW_RUNS: usize = 12;
const MOST_INVALID_CUTS: usize = 600;
const MOST_BYTES_TRIED: usize = 256 << 20;

/// `None` if no smaller input that is welcome fails too. What is `learned` stands in for a validator.
pub fn shrink<'a>(
    tester: &Tester<'a>,
    start: &JudgedRun,
    pace: Pace,
    learned: Option<&Learned>,
    is_welcome: &dyn Fn(&Test) -> bool,
) -> Option<JudgedRun<'a>> {
    // Any other way of matching needs an answer that a person wrote for that input.
    let is_compared_whole =
        tester.suite.compare(&start.test).matching == Match::Whole && start.test.can_vary();
    let suite = tester.suite;
    let can_judge = learned.is_some()
        || suite.definition.generator.is_some()
        || suite.settings.custom().input_validator.is_some();
    let shrinker = suite.definition.shrinker.as_deref();
    let Some(shrinker) = shrinker.filter(|_| is_compared_whole && can_judge) else {
        debug!("the input is not shrunk; that takes a reference, and a way to tell a valid input");
        return None;
    };
    let hangs = start.verdict() == Verdict::Timeout;
    let is_cheap = pace == Pace::Quick && !hangs && start.verdict() != Verdict::Memory;
    let mut shrinking = Shrinking {
        tester,
        shrinker,
        start,
        learned,
        is_welcome,
        allowance: if hangs || is_cheap { Allowance::AtMost(BRIEF) } else { Allowance::Full },
        runs_left: if is_cheap { MOST_RUNS } else { MOST_SLOW_RUNS },
        invalid_cuts_left: MOST_INVALID_CUTS,
        bytes_left: MOST_BYTES_TRIED,
        last_cut: 0,
    };
    let mut best = shrinking.smaller_than(&start.test)?;
    while let Some(smaller) = shrinking.smaller_than(&best.test) {
        best = smaller;
    }
    if hangs {
        return Some(tester.run(best.test, Allowance::Full))
            .filter(|run| run.verdict() == Verdict::Timeout);
    }
    Some(best)
}

struct Shrinking<'s, 'a> {
    tester: &'s Tester<'a>,
    shrinker: &'s dyn Shrinker,
    start: &'s JudgedRun<'s>,
    learned: Option<&'s Learned>,
    is_welcome: &'s dyn Fn(&Test) -> bool,
    allowance: Allowance,
    runs_left: usize,
    invalid_cuts_left: usize,
    bytes_left: usize,
    /// The place in its list of the cut that worked last.
    last_cut: usize,
}

impl<'a> Shrinking<'_, 'a> {
    fn smaller_than(&mut self, current: &Test) -> Option<JudgedRun<'a>> {
        let cuts = self.shrinker.cuts(&current.input.stdin);
        // Cuts that have just failed are the least likely to work now, so they go last.
        let first = (self.last_cut / 2).min(cuts.count);
        let mut tried = HashSet::new();
        for index in (first..cuts.count).chain(0..first) {
            if self.runs_left == 0 || self.invalid_cuts_left == 0 || self.bytes_left == 0 {
                break;
            }
            let test = current.with_stdin((cuts.make)(index));
            self.bytes_left = self.bytes_left.saturating_sub(test.input.stdin.len());
            if !tried.insert(blake3::hash(&test.input.stdin)) || !self.is_valid(&test) {
                continue;
            }
            self.runs_left -= 1;
            let run = self.tester.run(Cow::Owned(test), self.allowance);
            if run.verdict() == self.start.verdict()
                && run.judgement.outlet == self.start.judgement.outlet
                && self.learned.is_none_or(|own| own.vet(self.tester.suite, &run.test).is_kept)
                && (self.is_welcome)(&run.test)
            {
                self.last_cut = index;
                return Some(run);
            }
        }
        None
    }

    fn is_valid(&mut self, test: &Test) -> bool {
        if let Some(learned) = self.learned {
            let is_allowed = learned.allows(self.tester.suite, &test.input);
            self.invalid_cuts_left -= usize::from(!is_allowed);
            return is_allowed;
        }
        match self.tester.suite.definition.task.objection(&test.input) {
            Ok(None) => return true,
            Ok(Some(_)) => self.invalid_cuts_left -= 1,
            Err(error) => {
                debug!("shrinking stops, since the input validator fails: {error:#}");
                self.invalid_cuts_left = 0;
            }
        }
        false
    }
}
