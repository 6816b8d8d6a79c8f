//! Cuts a failing input down for as long as the program fails on it in the same way.

use crate::grade::examiner::{Examiner, FIRST_PASS, Trial};
use crate::results::Verdict;
use crate::suite::Question;
use std::borrow::Cow;

/// Counted in runs and not in time, so that the same input comes out on every machine.
const MOST_RUNS: usize = 300;
const MOST_SLOW_RUNS: usize = 12;

/// `None` if no smaller input that is welcome fails too.
pub fn shrink<'a>(
    examiner: &Examiner<'a>,
    start: &Trial,
    is_quick: bool,
    is_welcome: &dyn Fn(&str) -> bool,
) -> Option<Trial<'a>> {
    let hangs = start.verdict() == Verdict::Timeout;
    let is_cheap = is_quick && !hangs && start.verdict() != Verdict::Memory;
    let mut runs_left = if is_cheap { MOST_RUNS } else { MOST_SLOW_RUNS };
    let allowance = (hangs || is_cheap).then_some(FIRST_PASS);
    let mut best: Option<Trial> = None;
    let mut resume_at = 0;
    loop {
        let current = &best.as_ref().map_or(&start.question, |best| &best.question).input;
        let mut cuts: Vec<_> =
            examiner.suite.task.smaller(current).into_iter().enumerate().collect();
        // Cuts that have just failed are the least likely to work now, so they go last.
        let resumed = (resume_at / 2).min(cuts.len());
        cuts.rotate_left(resumed);
        let mut tried = std::collections::HashSet::new();
        let fresh =
            cuts.into_iter().filter(|(_, cut)| is_welcome(cut) && tried.insert(cut.clone()));
        let found = fresh.take(runs_left).find_map(|(index, cut)| {
            runs_left -= 1;
            let trial = examiner.ask(Cow::Owned(Question::new(cut)), allowance);
            (trial.verdict() == start.verdict()).then_some((index, trial))
        });
        match found {
            Some((index, trial)) => (resume_at, best) = (index, Some(trial)),
            None => break,
        }
    }
    match best {
        Some(best) if hangs => {
            Some(examiner.ask(best.question, None)).filter(|t| t.verdict() == Verdict::Timeout)
        }
        best => best,
    }
}
