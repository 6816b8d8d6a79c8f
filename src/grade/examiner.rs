//! Puts inputs to one program, and keeps programs that never end cheap.
//!
//! Every case first gets [`FIRST_PASS`]. Those that did not finish then get the full limit, one
//! from each group in turn, until [`MOST_TIMEOUTS`] have timed out. The rest are stopped early,
//! unless a [`SAMPLE`] of the groups that got no turn, or any other case, shows it to be merely slow.
//! Public cases go through all of this before hidden ones, so `check` and `grade` agree on them.

use crate::exec::Runner;
use crate::exec::sandbox::{Job, Limits, Run};
use crate::grade::judge::{Judgement, judge};
use crate::results::Verdict;
use crate::suite::{Case, Question, Suite};
use rayon::prelude::*;
use std::borrow::Cow;
use std::time::Duration;

/// Some thirty times what a typical solution needs.
pub const FIRST_PASS: Duration = Duration::from_millis(30);
pub const MOST_TIMEOUTS: usize = 5;

const SAMPLE: Duration = Duration::from_millis(150);

/// A slow program's remaining cases get this many times what its slowest finished case took.
const SLACK: u32 = 4;

pub struct Examiner<'a> {
    pub suite: &'a Suite,
    pub runner: Box<dyn Runner>,
}

/// One input, what the program did with it, and the verdict.
pub struct Trial<'a> {
    pub case: Option<&'a Case>,
    pub question: Cow<'a, Question>,
    /// Absent if the sandbox failed.
    pub run: Option<Run>,
    pub judgement: Judgement,
    /// It was still going when less than the full limit ran out.
    pub is_cut_short: bool,
}

impl Trial<'_> {
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    /// Failed by the program's own doing.
    pub fn is_failure(&self) -> bool {
        !matches!(self.verdict(), Verdict::Pass | Verdict::Error)
    }

    pub fn is_hidden(&self) -> bool {
        self.case.is_some_and(Case::is_hidden)
    }

    /// How long it took, if it came to an end.
    pub fn duration(&self) -> Option<Duration> {
        self.run.as_ref().filter(|run| !run.end.is_out_of_time()).map(|run| run.cpu.max(run.waited))
    }
}

impl<'a> Examiner<'a> {
    /// With no `allowance`, under the full limits.
    pub fn ask(&self, question: Cow<'a, Question>, allowance: Option<Duration>) -> Trial<'a> {
        let full = self.suite.settings.limits.for_sandbox();
        let most = allowance.unwrap_or(Duration::MAX);
        let limits = Limits { cpu: full.cpu.min(most), wait: full.wait.min(most), ..full };
        let job = Job::with_input(&question.input, self.suite.task.input_file());
        let (judgement, run) = match self.runner.run(&job, limits) {
            Ok(run) => (judge(self.suite, &question, &run), Some(run)),
            Err(cause) => (Judgement::error(cause), None),
        };
        let is_cut_short = judgement.verdict == Verdict::Timeout && limits != full;
        Trial { case: None, question, run, judgement, is_cut_short }
    }

    pub fn ask_case(&self, case: &'a Case, allowance: Option<Duration>) -> Trial<'a> {
        Trial { case: Some(case), ..self.ask(Cow::Borrowed(&case.question), allowance) }
    }

    /// A trial for each case, in the suite's order.
    pub fn sit(&self, with_hidden: bool) -> Vec<Trial<'a>> {
        let cases = &self.suite.cases;
        let (public, hidden) = cases.split_at(cases.partition_point(|case| !case.is_hidden()));
        let mut trials = Vec::new();
        for cases in [public, if with_hidden { hidden } else { &[] }] {
            let start = trials.len();
            let first_pass = self.suite.settings.limits.stop_early.then_some(FIRST_PASS);
            trials.par_extend(cases.par_iter().map(|case| self.ask_case(case, first_pass)));
            self.finish(&mut trials, start);
        }
        trials
    }

    fn finish(&self, trials: &mut [Trial<'a>], start: usize) {
        let group = |index: usize| self.suite.cases[index].group;
        let unfinished: Vec<usize> =
            (start..trials.len()).filter(|&at| trials[at].is_cut_short).collect();
        let turn = |index: usize| {
            unfinished.iter().filter(|&&at| at < index && group(at) == group(index)).count()
        };
        let mut queue = unfinished.clone();
        queue.sort_by_cached_key(|&index| turn(index));

        let mut waiting = &queue[..];
        let is_timeout =
            |trial: &&Trial| trial.verdict() == Verdict::Timeout && !trial.is_cut_short;
        while !waiting.is_empty() {
            // No more run at once than could time out, so the outcome is that of running in turn.
            let left = MOST_TIMEOUTS.saturating_sub(trials.iter().filter(is_timeout).count());
            if left == 0 {
                break;
            }
            let (wave, rest) = waiting.split_at(left.min(waiting.len()));
            self.ask_again(trials, wave, None);
            waiting = rest;
        }
        let is_first_of_group = |&&index: &&usize| {
            !(0..index)
                .any(|at| group(at) == group(index) && trials[at].verdict() == Verdict::Timeout)
        };
        let samples: Vec<usize> = waiting.iter().filter(is_first_of_group).copied().collect();
        self.ask_again(trials, &samples, Some(SAMPLE));

        let slowest = trials.iter().filter_map(Trial::duration).max().unwrap_or_default();
        if slowest >= FIRST_PASS / 2 {
            let rest: Vec<usize> =
                waiting.iter().copied().filter(|&at| trials[at].is_cut_short).collect();
            self.ask_again(trials, &rest, Some(slowest * SLACK));
        }
    }

    fn ask_again(&self, trials: &mut [Trial<'a>], indices: &[usize], allowance: Option<Duration>) {
        let again = indices.par_iter().map(|&at| self.ask_case(&self.suite.cases[at], allowance));
        for (&index, trial) in indices.iter().zip(again.collect::<Vec<_>>()) {
            trials[index] = trial;
        }
    }
}
