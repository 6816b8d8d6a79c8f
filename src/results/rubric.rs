//! Marks and comments that are given by hand.

use super::Marks;
use serde::{Deserialize, Serialize};

/// One `[[rubric]]` of a task or a lab.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Criterion {
    pub name: String,
    pub marks: Marks,
    /// What a student has before any item is applied.
    pub start: Marks,
    pub items: Vec<Item>,
}

/// Something that a marker can say of a program, with what it adds or deducts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// What marks files call it. It outlasts a change of name.
    pub id: String,
    pub name: String,
    pub marks: Marks,
}

/// What a rubric is worth.
pub fn rubric_marks(criteria: &[Criterion]) -> Marks {
    criteria.iter().map(|criterion| criterion.marks).sum()
}

impl Criterion {
    /// The id of a new item of this name.
    pub fn item_id(&self, name: &str) -> String {
        format!("{}/{name}", self.name)
    }

    /// For a student who has the items with these ids.
    pub fn result(&self, applied: &[String]) -> CriterionResult {
        let items: Vec<Item> =
            self.items.iter().filter(|item| applied.contains(&item.id)).cloned().collect();
        let sum = self.start + items.iter().map(|item| item.marks).sum();
        // One that is worth nothing is for penalties and bonuses, which change the other marks.
        let score =
            if self.marks == Marks::ZERO { sum } else { sum.clamp(Marks::ZERO, self.marks) };
        CriterionResult { name: self.name.clone(), score, marks: self.marks, items }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CriterionResult {
    pub name: String,
    pub score: Marks,
    pub marks: Marks,
    /// Those that were applied.
    pub items: Vec<Item>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarkingState {
    /// No program was graded, or staff have set the score.
    NotNeeded,
    Unmarked,
    /// The files or the rubric have changed since.
    Stale,
    /// Markers disagree.
    Disputed,
    Marked,
}

impl MarkingState {
    /// Whether the score waits for a marker.
    pub fn is_open(self) -> bool {
        !matches!(self, MarkingState::NotNeeded | MarkingState::Marked)
    }
}

/// How one student stands with one rubric.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RubricResult {
    pub state: MarkingState,
    /// Empty until it is marked.
    pub criteria: Vec<CriterionResult>,
    /// For staff.
    pub markers: Vec<String>,
    /// For staff: why it is stale or disputed. It is among a task's flags too.
    pub flag: Option<String>,
}

/// A marker's words to a student.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Comment {
    /// Both are absent for a comment on the program as a whole.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub text: String,
}
