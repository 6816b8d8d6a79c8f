//! One student's total for a lab.

use super::{Adjusted, Basis, Marks, Parts, RubricResult, Student, TaskResult};
use serde::{Deserialize, Serialize};

/// The exercises' scores added up, with what concerns the lab as a whole.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LabTotal {
    /// The total of the parts; absent while any exercise has no score.
    pub score: Option<Marks>,
    /// `tests` is the sum of the exercises' scores, each after its own penalties.
    pub parts: Option<Parts>,
    pub max_score: Marks,
    /// Those that name no task.
    pub adjustments: Vec<Adjusted>,
    /// Present where `lab.toml` has a rubric.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rubric: Option<RubricResult>,
    /// For staff. Present where the lab or any exercise has a rubric.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
}

impl LabTotal {
    pub fn new(exercises: &[TaskResult]) -> LabTotal {
        let score: Option<Marks> = exercises.iter().map(|result| result.score).sum();
        LabTotal {
            score,
            parts: score.map(|tests| Parts { tests, ..Parts::default() }),
            max_score: exercises.iter().map(|result| result.max_score).sum(),
            adjustments: Vec::new(),
            rubric: None,
            basis: None,
        }
    }
}

/// A task's result or a lab's total.
pub trait Scored {
    fn parts(&self) -> Option<Parts>;

    /// Sets the score too.
    fn set_parts(&mut self, parts: Option<Parts>);

    fn max_score(&self) -> Marks;

    /// Puts the change down to adjustments.
    fn adjust_to(&mut self, score: Marks) {
        let mut parts = self.parts().unwrap_or_default();
        parts.adjustments = parts.adjustments + score - parts.total();
        self.set_parts(Some(parts));
    }
}

impl Scored for LabTotal {
    fn parts(&self) -> Option<Parts> {
        self.parts
    }

    fn set_parts(&mut self, parts: Option<Parts>) {
        self.parts = parts;
        self.score = parts.map(|parts| parts.total());
    }

    fn max_score(&self) -> Marks {
        self.max_score
    }
}

impl Scored for TaskResult {
    fn parts(&self) -> Option<Parts> {
        self.parts
    }

    fn set_parts(&mut self, parts: Option<Parts>) {
        TaskResult::set_parts(self, parts);
    }

    fn max_score(&self) -> Marks {
        self.max_score
    }
}

impl Student {
    /// Whether staff have decided anything about this student.
    pub fn is_adjusted(&self) -> bool {
        let in_total = self.total.as_ref().is_some_and(|total| !total.adjustments.is_empty());
        in_total || self.tasks.iter().any(|result| !result.adjustments.is_empty())
    }

    /// The lab's total if these are all of its exercises, and otherwise the sum of these tasks.
    pub fn score_in(&self, tasks: &[String]) -> Option<Marks> {
        match &self.total {
            Some(total) if self.tasks.iter().all(|result| tasks.contains(&result.task)) => {
                total.score
            }
            _ => self
                .tasks
                .iter()
                .filter(|result| tasks.contains(&result.task))
                .map(|result| result.score)
                .sum(),
        }
    }

    /// What [`Student::score_in`] is out of.
    pub fn max_score_in(&self, tasks: &[String]) -> Marks {
        let own = self.tasks.iter().filter(|result| tasks.contains(&result.task));
        match &self.total {
            Some(total) if own.clone().count() == self.tasks.len() => total.max_score,
            _ => own.map(|result| result.max_score).sum(),
        }
    }
}

/// "12.5", or "none" where a person must decide.
pub fn shown(score: Option<Marks>) -> String {
    score.map_or_else(|| "none".into(), |score| score.to_string())
}
