//! Free late days, which a student has for a whole term and spends only where they save marks.

use super::adjustments::sets_score;
use super::attempts::{Attempts, Chosen};
use crate::results::marks::{Exact, count};
use crate::results::{Reason, Scorecard, SlipDays, Status};
use serde::Serialize;
use std::collections::BTreeMap;

/// What earlier assignments have left of them.
#[derive(Default, Serialize)]
pub struct Balances {
    /// 0 where the course has none.
    pub for_term: u32,
    /// By the student's id in this assignment, for those who have spent or may have spent any.
    pub spent: BTreeMap<String, Spent>,
}

#[derive(Default, Clone, Serialize)]
pub struct Spent {
    pub days: u32,
    /// Why that may yet change.
    pub doubt: Option<String>,
}

impl Balances {
    fn of(&self, id: &str) -> (u32, Option<&String>) {
        let spent = self.spent.get(id);
        let left = self.for_term.saturating_sub(spent.map_or(0, |own| own.days));
        (left, spent.and_then(|own| own.doubt.as_ref()))
    }

    /// The fewest of a student's days that give these tasks their best score.
    pub(super) fn spend(&self, tasks: &[Attempts]) -> u32 {
        let Some(first) = tasks.first().filter(|_| self.for_term > 0) else { return 0 };
        fewest_for_best(tasks, self.of(&first.submission.student.id).0)
    }

    pub(super) fn after(&self, id: &str, used: u32) -> Option<SlipDays> {
        let (left, doubt) = self.of(id);
        let days = SlipDays {
            for_term: self.for_term,
            used,
            left: left - used,
            is_provisional: doubt.is_some(),
        };
        (self.for_term > 0).then_some(days)
    }

    /// Why a student's balance is unsure, if their score depends on it.
    pub(super) fn doubt(&self, tasks: &[Attempts]) -> Option<&String> {
        let doubt = self.of(&tasks.first()?.submission.student.id).1?;
        (fewest_for_best(tasks, self.for_term) > 0).then_some(doubt)
    }
}

fn fewest_for_best(tasks: &[Attempts], most: u32) -> u32 {
    let needed = tasks.iter().map(Attempts::most_days_late).max().unwrap_or(0);
    let worth_with =
        |days| tasks.iter().map(|own| worth(&own.with_slip_days(days).best())).sum::<Exact>();
    let choices = 0..=most.min(u32::try_from(needed).unwrap_or(most));
    choices.rev().max_by_key(|&days| worth_with(days)).unwrap_or(0)
}

/// Work with no score yet may earn all the marks. Lateness takes nothing from a score that is set.
fn worth(chosen: &Chosen) -> Exact {
    let Attempts { adjustments, for_lab, record, .. } = &chosen.attempts;
    if sets_score(adjustments) || sets_score(for_lab) {
        return count(0);
    }
    chosen.prospect().unwrap_or_else(|| record.max_score.exact() * &chosen.kept)
}

/// Whether settling a student's holds could change how many days they spend.
pub fn may_change(card: &Scorecard) -> bool {
    let is_late = card.tasks.iter().any(|own| own.mark.days_late > 0 || own.status == Status::Late);
    card.held().iter().any(|reason| match reason {
        Reason::UnknownLateness | Reason::OtherAttempt | Reason::Extended | Reason::SlipDays => {
            true
        }
        Reason::Unmarked | Reason::Stale | Reason::Disputed => false,
        _ => is_late,
    })
}
