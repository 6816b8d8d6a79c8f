//! From what the cases earned to a mark: the rubric's marks, and then the adjustments.

use super::adjustments::{Adjustment, sets_score};
use super::deadline::Clock;
use super::rubric;
use crate::results::marks::{Exact, exact};
use crate::results::{Adjusted, Mark, Marks, Parts, Reason, RubricResult};
use crate::util::text::{counted, printable};

/// A task or a lab before its adjustments.
pub struct Marking {
    /// Without the rubric's.
    pub parts: Option<Parts>,
    /// With the rubric's.
    pub max_score: Marks,
    pub held: Vec<Reason>,
    pub rubric: Option<RubricResult>,
    /// The share that lateness leaves.
    pub kept: Exact,
}

impl Marking {
    pub fn adjusted(mut self, adjustments: &[Adjustment], clock: &Clock) -> Mark {
        self.add_rubric();
        let listed = adjustments.iter().filter_map(|made| self.apply(made, clock)).collect();
        let Marking { parts, max_score, mut held, mut rubric, .. } = self;
        let is_set = sets_score(adjustments);
        if is_set {
            held.clear();
            rubric::waive(&mut rubric);
        }
        held.sort();
        held.dedup();
        let score = parts.map(|parts| parts.total());
        Mark { score, parts, max_score, days_late: 0, is_set, held, rubric, adjustments: listed }
    }

    /// Lateness costs the rubric's marks the same share as the tests'.
    fn add_rubric(&mut self) {
        let Some(rubric) = &self.rubric else { return };
        if let Some(reason) = rubric::hold(rubric.state) {
            self.held.push(reason);
            self.parts = None;
        }
        let Some(parts) = &mut self.parts else { return };
        let given: Marks = rubric.criteria.iter().map(|criterion| criterion.score).sum();
        // Penalties and bonuses leave the score between 0 and the maximum.
        let room = self.max_score - parts.tests - parts.memory;
        parts.rubric = given.clamp(Marks::ZERO - parts.total(), room);
        let gained = parts.rubric.max(Marks::ZERO);
        parts.late = parts.late + Marks::earned(&(gained.exact() * &self.kept), gained) - gained;
    }

    /// Gives it as it is to be listed, if there is anything to tell the student.
    fn apply(&mut self, made: &Adjustment, clock: &Clock) -> Option<Adjusted> {
        let mut changes = changes_to_work(made, clock);
        if let Some(score) = made.score {
            let before = self.score().map_or("none".into(), |score| score.to_string());
            changes.push(format!("Score set to {score} (it was {before})"));
            self.set_score(&exact(score));
        }
        changes.extend(made.add.map(|add| match self.score() {
            Some(before) => {
                let after = self.set_score(&(before.exact() + exact(add)));
                format!("{add:+} marks (from {before} to {after})")
            }
            None => format!("{add:+} marks, once there is a score"),
        }));
        let listed = Adjusted {
            change: printable(changes.join("; ")),
            reason: printable(&made.reason),
            comment: made.comment.as_ref().map(printable),
        };
        (!listed.in_words().is_empty()).then_some(listed)
    }

    fn score(&self) -> Option<Marks> {
        self.parts.map(|parts| parts.total())
    }

    /// Puts the change down to adjustments.
    fn set_score(&mut self, wanted: &Exact) -> Marks {
        let score = Marks::earned(wanted, self.max_score);
        let parts = self.parts.get_or_insert_default();
        parts.adjustments = parts.adjustments + score - parts.total();
        score
    }
}

/// Those that took effect before there was a score.
fn changes_to_work(made: &Adjustment, clock: &Clock) -> Vec<String> {
    let extension = made.extension.map(|time| match clock.is_due_after(time) {
        true => format!("Extension to {}, but a later deadline counts", clock.show(time)),
        false => format!("Deadline moved to {}", clock.show(time)),
    });
    let changes = [
        extension,
        made.days_late.map(|days| format!("Counted as {} late", counted(days as usize, "day"))),
        made.file.as_ref().map(|file| format!("Graded the file {file}")),
        made.replacement.as_ref().map(|_| "Graded a replacement file".into()),
    ];
    changes.into_iter().flatten().collect()
}
