//! What the TA's decisions do to a result.

use super::Adjustment;
use crate::class::deadline::Clock;
use crate::results::marks::exact;
use crate::results::{Adjusted, Decision, Marks, Scored, shown};
use crate::util::text::{counted, printable};

/// In the form that results keep.
pub fn decisions(adjustments: &[&Adjustment], clock: &Clock) -> Vec<Decision> {
    let each = adjustments.iter().map(|adjustment| Decision {
        earlier_changes: earlier_changes(adjustment, clock),
        score: adjustment.score,
        add: adjustment.add,
        comment: adjustment.comment.clone(),
        reason: adjustment.reason.clone(),
    });
    each.collect()
}

/// Applies changes of score, and gives every adjustment as it is to be listed.
pub fn apply(scored: &mut impl Scored, decisions: &[Decision]) -> Vec<Adjusted> {
    let mut listed = Vec::new();
    for decision in decisions {
        let mut changes = decision.earlier_changes.clone();
        if let Some(score) = decision.score {
            changes.push(format!("Score set to {score} (it was {})", shown(score_of(scored))));
            scored.adjust_to(Marks::earned(&exact(score), scored.max_score()));
        }
        if let Some(add) = decision.add {
            if let Some(score) = score_of(scored) {
                scored.adjust_to(Marks::earned(&(score.exact() + exact(add)), scored.max_score()));
                let after = shown(score_of(scored));
                changes.push(format!("{add:+} marks (from {score} to {after})"));
            } else {
                changes.push(format!("{add:+} marks, once there is a score"));
            }
        }
        if let Some(comment) = &decision.comment {
            changes.push(format!("Comment: {comment}"));
        }
        listed.push(Adjusted {
            change: printable(changes.join("; ")),
            reason: printable(&decision.reason),
        });
    }
    listed
}

/// Whether a person has looked and decided, so that no flag need stand.
pub fn settles(adjustments: &[&Adjustment]) -> bool {
    adjustments.iter().any(|adjustment| adjustment.score.is_some())
}

fn score_of(scored: &impl Scored) -> Option<Marks> {
    scored.parts().map(|parts| parts.total())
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
