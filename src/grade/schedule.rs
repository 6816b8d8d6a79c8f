//! The rule for loops, which keeps a program that never ends from taking a full limit on each case.
//!
//! Every case first gets [`FIRST_PASS`]. Those that did not finish then get the full limit, the
//! smallest of each group in turn, until [`MOST_TIMEOUTS`] have timed out. The rest get it too if
//! they are few, or if any run, a further sample included, shows that the program is merely slow.
//! Otherwise they stay stopped early, which the result says.
//!
//! Public cases go through all of this before hidden ones, so `check` and `grade` agree on them.

use super::tester::{Allowance, JudgedRun, Tester};
use crate::results::Verdict;
use crate::suite::Case;
use rayon::prelude::*;
use std::collections::HashMap;
use std::time::Duration;

/// Some thirty times what a typical solution needs.
pub const FIRST_PASS: Duration = Duration::from_millis(30);
pub const MOST_TIMEOUTS: usize = 5;

/// So few that stopping them early would save little. A sample is at least as large.
const FEW_CASES: usize = 10;
/// A sampled case gets the CPU limit divided by this.
const SAMPLE_DIVISOR: u32 = 5;

impl<'a> Tester<'a> {
    /// A run for each of these cases, which are in the suite's order.
    pub fn run_cases(&self, cases: &'a [Case]) -> Vec<JudgedRun<'a>> {
        let allowance = if self.suite.settings.limits.stop_early {
            Allowance::AtMost(FIRST_PASS)
        } else {
            Allowance::Full
        };
        let (public, hidden) = cases.split_at(cases.partition_point(|case| !case.is_hidden()));
        let mut schedule = Schedule { tester: self, cases, runs: Vec::new() };
        for side in [public, hidden] {
            let start = schedule.runs.len();
            schedule.runs.par_extend(side.par_iter().map(|case| self.run_case(case, allowance)));
            schedule.finish_from(start);
        }
        schedule.runs
    }
}

struct Schedule<'t, 'a> {
    tester: &'t Tester<'a>,
    cases: &'a [Case],
    /// The latest run of each case so far.
    runs: Vec<JudgedRun<'a>>,
}

/// A case that has yet to finish.
struct Waiting {
    /// How many cases of its group go before it.
    turn: usize,
    index: usize,
}

impl Schedule<'_, '_> {
    fn finish_from(&mut self, start: usize) {
        let queue = self.queue_from(start);
        let mut waiting = &queue[..];
        while !waiting.is_empty() && self.timeouts() < MOST_TIMEOUTS {
            // No more run at once than could time out, so the outcome is that of running in turn.
            let (wave, rest) =
                waiting.split_at((MOST_TIMEOUTS - self.timeouts()).min(waiting.len()));
            self.run_again(wave, Allowance::Full);
            waiting = rest;
        }
        if waiting.len() > FEW_CASES && !self.is_merely_slow() {
            let first_turns = waiting.iter().filter(|case| case.turn == 0).count();
            let cpu = self.tester.limits(Allowance::Full).cpu / SAMPLE_DIVISOR;
            self.run_again(
                &waiting[..first_turns.max(FEW_CASES)],
                Allowance::AtMost(cpu.max(FIRST_PASS)),
            );
        }
        if waiting.len() <= FEW_CASES || self.is_merely_slow() {
            self.run_again(waiting, Allowance::Full);
        }
    }

    /// Small inputs go first, since a slow program is likeliest to finish those.
    fn queue_from(&self, start: usize) -> Vec<Waiting> {
        let mut unfinished: Vec<usize> =
            (start..self.runs.len()).filter(|&index| self.runs[index].is_stopped_early).collect();
        unfinished.sort_by_key(|&index| self.cases[index].test.input.stdin.len());
        let mut queued = HashMap::new();
        let mut queue = Vec::new();
        for index in unfinished {
            let turn = queued.entry(self.cases[index].group).or_insert(0);
            queue.push(Waiting { turn: *turn, index });
            *turn += 1;
        }
        queue.sort_by_key(|case| (case.turn, case.index));
        queue
    }

    fn timeouts(&self) -> usize {
        self.runs
            .iter()
            .filter(|run| run.verdict() == Verdict::Timeout && !run.is_stopped_early)
            .count()
    }

    fn is_merely_slow(&self) -> bool {
        self.runs.iter().filter_map(JudgedRun::duration).any(|taken| taken >= FIRST_PASS / 2)
    }

    fn run_again(&mut self, waiting: &[Waiting], allowance: Allowance) {
        let unfinished = waiting
            .par_iter()
            .map(|case| case.index)
            .filter(|&index| self.runs[index].is_stopped_early);
        let again: Vec<_> = unfinished
            .map(|index| (index, self.tester.run_case(&self.cases[index], allowance)))
            .collect();
        for (index, run) in again {
            self.runs[index] = run;
        }
    }
}
