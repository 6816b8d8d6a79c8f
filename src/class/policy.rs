//! Which attempt counts, what lateness costs, and what the TA changed.

use crate::class::adjustments::Adjustment;
use crate::class::intake::{Attempt, Person};
use crate::results::marks::{Exact, count, exact};
use crate::results::{Adjusted, Marks, TaskResult};
use crate::suite::settings::Deadline;
use crate::util::text;
use crate::util::time::Time;

const DAY_SECONDS: u64 = 24 * 60 * 60;

/// One student's deadline, if the task has one.
pub struct Clock<'a> {
    deadline: Option<&'a Deadline>,
    extension: Option<Time>,
    stated_days: Option<u32>,
}

impl<'a> Clock<'a> {
    pub fn new(deadline: Option<&'a Deadline>, adjustments: &[&Adjustment]) -> Self {
        let extension = adjustments.iter().rev().find_map(|adjustment| adjustment.extension);
        Clock {
            deadline,
            extension,
            stated_days: adjustments.iter().rev().find_map(|a| a.days_late),
        }
    }

    /// A part of a day counts as a day. `None` without both a deadline and a time.
    pub fn days_late(&self, attempt: &Attempt) -> Option<u64> {
        if let Some(days) = self.stated_days {
            return Some(days.into());
        }
        let Deadline { due, time_zone, .. } = self.deadline?;
        let instant = |time: Time| Some(time.in_zone(time_zone)?.timestamp().as_second());
        let due = instant(self.extension.unwrap_or(*due))?;
        // A deadline of 23:59 lasts to the end of that minute.
        let due = if due % 60 == 0 { due + 59 } else { due };
        Some(u64::try_from(instant(attempt.time?)? - due).unwrap_or(0).div_ceil(DAY_SECONDS))
    }

    /// The latest attempt that is on time, or else the latest.
    pub fn choose<'p>(&self, all: impl Iterator<Item = &'p Attempt>) -> Option<&'p Attempt> {
        let is_late = |attempt: &Attempt| {
            self.days_late(attempt).map_or(attempt.is_marked_late, |days| days > 0)
        };
        all.max_by_key(|attempt| !is_late(attempt))
    }

    /// The share of the score that is kept, or `None` if the work is refused.
    pub fn kept(&self, attempt: Option<&Attempt>) -> Option<Exact> {
        match attempt.and_then(|attempt| self.days_late(attempt)) {
            None | Some(0) => Some(count(1)),
            Some(days) => {
                let lost = exact(self.deadline?.penalty_per_day?) * count(days as usize);
                Some((count(1) - lost).max(count(0)))
            }
        }
    }

    fn show(&self, time: Time) -> String {
        let zoned = self.deadline.and_then(|deadline| time.in_zone(&deadline.time_zone));
        zoned.map_or(time.to_string(), |zoned| zoned.strftime("%Y-%m-%d %H:%M:%S %Q").to_string())
    }

    /// Says when the work came, what that costs, and which attempts did not count.
    pub fn record(&self, result: &mut TaskResult, person: &Person, chosen: &Attempt) {
        result.submitted = chosen.time.map(|time| self.show(time));
        let label = |attempt: &Attempt| match attempt.time {
            Some(time) => self.show(time),
            None => if attempt.is_marked_late { "one marked late" } else { "one on time" }.into(),
        };
        let others = person.attempts.iter().filter(|&attempt| !std::ptr::eq(attempt, chosen));
        if person.attempts.len() > 1 {
            result.notes.push(format!(
                "Other attempts, which were not graded: {}.",
                text::listed(others.map(label), 50)
            ));
        }
        match (self.days_late(chosen), self.deadline) {
            (Some(days @ 1..), Some(deadline)) => {
                let cost = match self.kept(Some(chosen)) {
                    Some(kept) => format!(
                        "That costs {}% of the score",
                        Marks::rounded(&((count(1) - kept) * count(100)))
                    ),
                    None => "Late work is not accepted".into(),
                };
                let (late, due) = (
                    text::counted(days as usize, "day"),
                    self.show(self.extension.unwrap_or(deadline.due)),
                );
                result.notes.push(format!("Handed in {late} late, counting part of a day as one; it was due {due}. {cost}."));
            }
            (None, deadline) if chosen.is_marked_late => {
                let advice = match deadline {
                    Some(_) => "settle it with `days_late` in adjustments.toml",
                    None => {
                        "add [deadline] to task.toml, or waive it with `days_late = 0` in adjustments.toml"
                    }
                };
                result.flags.push(format!(
                    "Canvas marks this LATE but gives no time, so no penalty was applied; {advice}"
                ));
            }
            _ => {}
        }
    }
}

/// Applies changes of score, and lists every adjustment with its reason.
pub fn adjust(result: &mut TaskResult, adjustments: &[&Adjustment], clock: &Clock) {
    for adjustment in adjustments {
        let mut changes = Vec::new();
        changes.extend(
            adjustment.extension.map(|time| format!("Deadline moved to {}", clock.show(time))),
        );
        changes.extend(
            adjustment
                .days_late
                .map(|days| format!("Counted as {} late", text::counted(days as usize, "day"))),
        );
        changes.extend(adjustment.file.iter().map(|file| format!("Graded the file {file}")));
        changes.extend(adjustment.replacement.iter().map(|_| "Graded a replacement file".into()));
        if let Some(score) = adjustment.score {
            changes.push(format!("Score set to {score} (it was {})", result.shown_score()));
            result.adjust_to(Marks::earned(&exact(score), result.max_score));
        }
        if let Some(add) = adjustment.add {
            let before = result.shown_score();
            if let Some(score) = result.score {
                result.adjust_to(Marks::earned(&(score.exact() + exact(add)), result.max_score));
            }
            changes.push(format!("{add:+} marks (from {before} to {})", result.shown_score()));
        }
        changes.extend(adjustment.comment.iter().map(|comment| format!("Comment: {comment}")));
        let reason = text::printable(&adjustment.reason);
        result.adjustments.push(Adjusted { change: text::printable(changes.join("; ")), reason });
    }
}
