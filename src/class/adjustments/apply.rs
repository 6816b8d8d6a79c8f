//! What the TA's decisions do to a result.

use super::Adjustment;
use crate::class::deadline::Clock;
use crate::results::marks::exact;
use crate::results::{Adjusted, Marks, TaskResult};
use crate::util::text::{counted, printable};

/// Applies changes of score, and lists every adjustment with its reason.
pub fn apply(result: &mut TaskResult, adjustments: &[&Adjustment], clock: &Clock) {
    for adjustment in adjustments {
        let mut changes = earlier_changes(adjustment, clock);
        if let Some(score) = adjustment.score {
            changes.push(format!("Score set to {score} (it was {})", result.shown_score()));
            result.adjust_to(Marks::earned(&exact(score), result.max_score));
            // A person has looked, and decided.
            result.flags.clear();
        }
        if let Some(add) = adjustment.add {
            let before = result.shown_score();
            if let Some(score) = result.score {
                result.adjust_to(Marks::earned(&(score.exact() + exact(add)), result.max_score));
            }
            changes.push(format!("{add:+} marks (from {before} to {})", result.shown_score()));
        }
        if let Some(comment) = &adjustment.comment {
            changes.push(format!("Comment: {comment}"));
        }
        let change = printable(changes.join("; "));
        result.adjustments.push(Adjusted { change, reason: printable(&adjustment.reason) });
    }
}

/// Those that took effect before there was a score.
fn earlier_changes(adjustment: &Adjustment, clock: &Clock) -> Vec<String> {
    let mut changes = Vec::new();
    match adjustment.extension {
        Some(time) if clock.is_due_after(time) => {
            changes.push(format!("Extension to {}, but a later deadline counts", clock.show(time)))
        }
        Some(time) => changes.push(format!("Deadline moved to {}", clock.show(time))),
        None => {}
    }
    if let Some(days) = adjustment.days_late {
        changes.push(format!("Counted as {} late", counted(days as usize, "day")));
    }
    if let Some(file) = &adjustment.file {
        changes.push(format!("Graded the file {file}"));
    }
    if adjustment.replacement.is_some() {
        changes.push("Graded a replacement file".into());
    }
    changes
}
