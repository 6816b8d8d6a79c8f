//! Marks and comments that are given by hand.

use super::{Marks, Parts, Results, Student, TaskResult};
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
        let score = sum.clamp(Marks::ZERO, self.marks);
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

/// What a score is worked out from again whenever hand marks change, with nothing run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Basis {
    /// Before the rubric and the adjustments.
    pub parts: Option<Parts>,
    /// Without the rubric.
    pub max_score: Marks,
    /// The share that lateness leaves, as a fraction such as `9/10`.
    pub kept: String,
    pub decisions: Vec<Decision>,
}

/// One adjustment, as far as it bears on a score and on the report.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Decision {
    /// In words, what took effect before there was a score.
    pub earlier_changes: Vec<String>,
    pub score: Option<f64>,
    pub add: Option<f64>,
    pub comment: Option<String>,
    pub reason: String,
}

/// Whether there is a rubric, and the score waits for its marks.
pub fn is_open(rubric: &Option<RubricResult>) -> bool {
    rubric.as_ref().is_some_and(|rubric| rubric.state.is_open())
}

impl Student {
    /// Whether any of their scores waits for a marker.
    pub fn awaits_marks(&self) -> bool {
        let in_total = self.total.as_ref().is_some_and(|total| is_open(&total.rubric));
        in_total || self.tasks.iter().any(|result| is_open(&result.rubric))
    }

    /// Their result in one task, or with `None` in all.
    pub fn results_in(&self, task: Option<&str>) -> Vec<&TaskResult> {
        self.tasks.iter().filter(|result| task.is_none_or(|task| result.task == task)).collect()
    }
}

impl Results {
    /// A task's, or with `None` the lab's, as the settings give it.
    pub fn rubric(&self, task: Option<&str>) -> &[Criterion] {
        let Some(task) = task else { return &self.lab_rubric };
        self.tasks.iter().find(|record| record.task == task).map_or(&[], |record| &record.rubric)
    }
}
