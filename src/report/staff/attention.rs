//! Who needs a human look, with each reason said once.

use crate::results::{Marks, Results, Scorecard, Status, TaskResult};
use std::collections::BTreeMap;

/// Students whose results in one task are flagged in the same words.
pub struct Concern<'a> {
    pub stake: Stake,
    pub task: &'a str,
    pub status: Status,
    pub flags: Vec<String>,
    pub students: Vec<&'a Scorecard>,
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
    let mut groups = BTreeMap::<_, Vec<&Scorecard>>::new();
    for (student, result) in results.rows().filter(|(_, result)| !result.flags.is_empty()) {
        let status = std::cmp::Reverse(result.status);
        let key = (Stake::new(result), status, &result.task, result.flags_in_words());
        groups.entry(key).or_default().push(student);
    }
    let concerns = groups.into_iter().map(|((stake, status, task, flags), students)| Concern {
        stake,
        task,
        status: status.0,
        flags,
        students,
    });
    concerns.collect()
}
