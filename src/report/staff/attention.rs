//! Who needs a human look, with each reason said once.

use crate::results::{Marks, Results, Scorecard, Status, TaskResult};
use std::collections::{BTreeMap, BTreeSet};

/// Students whose results in one task are flagged for the same reasons.
pub struct Concern<'a> {
    pub stake: Stake,
    pub task: &'a str,
    pub status: Status,
    /// Each with their own particulars.
    pub flagged: Vec<(&'a Scorecard, String)>,
}

impl<'a> Concern<'a> {
    pub fn students(&self) -> Vec<&'a Scorecard> {
        self.flagged.iter().map(|&(student, _)| student).collect()
    }

    pub fn is_uniform(&self) -> bool {
        self.flagged.iter().all(|(_, words)| *words == self.flagged[0].1)
    }
}

/// What happens if nobody looks, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    NoScore,
    Held,
    Zero,
    Scored,
}

impl Stake {
    fn new(result: &TaskResult) -> Stake {
        match result.mark.score {
            None => Stake::NoScore,
            Some(_) if result.mark.is_provisional() => Stake::Held,
            Some(score) if score == Marks::default() => Stake::Zero,
            Some(_) => Stake::Scored,
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Stake::NoScore => "No score yet",
            Stake::Held => "Held",
            Stake::Zero => "Stuck at 0",
            Stake::Scored => "Has a score",
        }
    }
}

/// The most pressing first: work that was never run comes before work that does not compile.
pub fn concerns(results: &Results) -> Vec<Concern<'_>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (student, result) in results.rows().filter(|(_, result)| !result.flags.is_empty()) {
        let status = std::cmp::Reverse(result.status);
        let reasons = BTreeSet::from_iter(result.flags.iter().map(|flag| flag.reason));
        let words = Vec::from_iter(result.flags.iter().map(|flag| flag.text.as_str())).join("; ");
        groups
            .entry((Stake::new(result), status, &result.task, reasons))
            .or_default()
            .push((student, words));
    }
    let concerns = groups.into_iter().map(|((stake, status, task, _), flagged)| Concern {
        stake,
        task,
        status: status.0,
        flagged,
    });
    concerns.collect()
}
