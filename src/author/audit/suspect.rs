//! A program that passes every case, and what it does on other inputs.

use crate::grade::{Allowance, Tester};
use crate::results::Verdict;
use crate::suite::Test;
use std::borrow::Cow;

/// A program is tried no further once it has failed so often, or has run out of time so often.
const MOST_FAILURES: usize = 300;
const MOST_TIMEOUTS: usize = 3;

pub struct Suspect<'a> {
    /// A mutant's change, or a student's id.
    pub name: String,
    pub tester: Tester<'a>,
    pub allowance: Allowance,
    /// Each with the index of its input.
    pub failures: Vec<(usize, Answer)>,
}

/// A run that does not pass.
pub struct Answer {
    /// Absent if it did not end as it should.
    pub printed: Option<Vec<u8>>,
    /// Whether it is right but for one in the last decimal place.
    pub is_rounding: bool,
    is_timeout: bool,
}

impl Suspect<'_> {
    /// From the input at `first` on.
    pub fn try_on(&mut self, pool: &[Test], first: usize) {
        let mut timeouts = 0;
        for (index, test) in pool.iter().enumerate().skip(first) {
            let Some(answer) = self.failure(test, self.allowance) else { continue };
            timeouts += usize::from(answer.is_timeout);
            self.failures.push((index, answer));
            if timeouts == MOST_TIMEOUTS || self.failures.len() == MOST_FAILURES {
                break;
            }
        }
    }

    pub fn failure(&self, test: &Test, allowance: Allowance) -> Option<Answer> {
        let judged = self.tester.run(Cow::Borrowed(test), allowance);
        let has_ended = judged.verdict() <= Verdict::Wrong;
        judged.is_failure().then(|| Answer {
            is_rounding: judged.is_rounding(self.tester.suite),
            is_timeout: judged.verdict() == Verdict::Timeout,
            printed: judged.run.filter(|_| has_ended).map(|run| run.stdout),
        })
    }
}
