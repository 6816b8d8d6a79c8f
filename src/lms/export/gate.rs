//! The one way out for a mark. A held mark does not pass.

use crate::results::{Mark, Marks, Reason, Scorecard};
use std::fmt;

/// A mark that nobody doubts.
pub struct Final {
    pub score: Marks,
    pub max_score: Marks,
    /// Whether nothing was found, and staff have set no score.
    pub is_missing: bool,
    pub has_late_penalty: bool,
}

pub enum Held {
    /// The first of the reasons.
    For(Reason),
    /// Some exercises are asked for, and staff have set the total, which says nothing of their share.
    InSetTotal,
}

/// The lab's total if these `tasks` are all of its exercises, and otherwise their sum. With `None`
/// they are all that were graded.
pub fn pass(card: &Scorecard, tasks: Option<&[String]>) -> Result<Final, Held> {
    let mut results = card.results_in(None);
    results.retain(|result| tasks.is_none_or(|tasks| tasks.contains(&result.task)));
    let own: Vec<&Mark> = results.iter().map(|result| &result.mark).collect();
    let total = card.total.as_ref().filter(|_| own.len() == card.tasks.len());
    if total.is_none() && card.total.as_ref().is_some_and(|total| total.is_set) {
        return Err(Held::InSetTotal);
    }
    let marks = total.map_or(own.clone(), |total| vec![total]);
    if let Some(&reason) = marks.iter().flat_map(|mark| &mark.held).min() {
        return Err(Held::For(reason));
    }
    let score = marks.iter().map(|mark| mark.score).sum::<Option<Marks>>();
    let score = score.ok_or(Held::For(Reason::Unsettled))?;
    let mut parts = own.iter().chain(&marks).filter_map(|mark| mark.parts);
    let is_set = own.iter().chain(&marks).any(|mark| mark.is_set);
    Ok(Final {
        score,
        max_score: marks.iter().map(|mark| mark.max_score).sum(),
        is_missing: !is_set && results.iter().all(|own| own.is_missing()),
        has_late_penalty: parts.any(|parts| parts.late != Marks::ZERO),
    })
}

impl fmt::Display for Held {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Held::For(reason) => write!(f, "Held ({reason}), so left out; {}", reason.remedy()),
            Held::InSetTotal => {
                f.write_str("Left out, since their `score` is for the whole lab; give it a `task`")
            }
        }
    }
}
