//! One student's marks, as they are derived from their outcomes and from staff's decisions.

use super::{
    CanvasFile, Comment, Flag, Marks, Outcome, Parts, Reason, RubricResult, SourceRecord, Status,
    Student, Tally, migrate,
};
use serde::{Deserialize, Serialize, Serializer};
use std::ops::Deref;
use std::sync::Arc;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Scorecard {
    #[serde(flatten)]
    pub student: Student,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub canvas_file: Option<CanvasFile>,
    pub tasks: Vec<TaskResult>,
    /// Present where the tasks are all the exercises of a lab. Its `tests` is the sum of their
    /// scores, each after its own penalties.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<Mark>,
    /// Present where the course has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slip_days: Option<SlipDays>,
}

/// One student's free late days.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct SlipDays {
    pub for_term: u32,
    /// On this assignment.
    pub used: u32,
    /// After it.
    pub left: u32,
    /// Whether an earlier assignment may yet take some.
    pub is_provisional: bool,
}

impl std::fmt::Display for SlipDays {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let SlipDays { for_term, used, left, is_provisional } = self;
        let doubt = if *is_provisional { ", unless an earlier assignment takes some" } else { "" };
        write!(f, "Slip days: {used} used here, and {left} of {for_term} left{doubt}.")
    }
}

/// For a task, or for a lab as a whole.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mark {
    /// The total of the parts; absent where there is none until a person decides.
    pub score: Option<Marks>,
    pub parts: Option<Parts>,
    pub max_score: Marks,
    /// Before any slip days.
    #[serde(skip_serializing_if = "super::is_zero")]
    pub days_late: u64,
    /// Whether an adjustment gives the score outright.
    #[serde(skip)]
    pub is_set: bool,
    /// Empty if the mark is final.
    pub held: Vec<Reason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rubric: Option<RubricResult>,
    pub adjustments: Vec<Adjusted>,
}

/// The outcome that counts for one task, with all that is derived from it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(from = "migrate::StoredResult")]
pub struct TaskResult {
    pub outcome: Arc<Outcome>,
    pub mark: Mark,
    pub groups: Vec<GroupResult>,
    pub submitted: Option<String>,
    /// The outcome's, and then those on the submission.
    pub notes: Vec<String>,
    pub flags: Vec<Flag>,
    pub comments: Vec<Comment>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GroupResult {
    #[serde(flatten)]
    pub tally: Tally,
    pub score: Option<Marks>,
}

/// What one adjustment did, in words for the student.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Adjusted {
    pub change: String,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

/// Lets a derived value be read as what it is about.
macro_rules! deref {
    ($($outer:ty => $field:ident: $inner:ty),*) => {$(
        impl Deref for $outer {
            type Target = $inner;

            fn deref(&self) -> &$inner {
                &self.$field
            }
        }
    )*};
}
deref!(Scorecard => student: Student, TaskResult => outcome: Outcome, GroupResult => tally: Tally);

impl Scorecard {
    /// A file that could not be read leaves only a flag.
    pub fn shows_work(&self) -> bool {
        self.tasks.iter().any(|result| !result.is_missing() || !result.flags.is_empty())
    }

    /// Each task's, and then any total.
    pub fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.tasks.iter().map(|result| &result.mark).chain(&self.total)
    }

    /// Why what goes to a gradebook is not final. Where a lab's total is, no exercise matters.
    pub fn held(&self) -> Vec<Reason> {
        let all = || self.marks().flat_map(|mark| mark.held.clone()).collect();
        self.total.as_ref().map_or_else(all, |total| total.held.clone())
    }

    /// Their result in one task, or with `None` in all.
    pub fn results_in(&self, task: Option<&str>) -> Vec<&TaskResult> {
        self.tasks.iter().filter(|result| task.is_none_or(|task| result.task == task)).collect()
    }
}

impl Mark {
    /// "12.5", or "none" where a person must decide.
    pub fn shown(&self) -> String {
        self.score.map_or_else(|| "none".into(), |score| score.to_string())
    }

    /// "7 of 10".
    pub fn in_words(&self) -> String {
        self.score.map_or("no score yet".into(), |score| format!("{score} of {}", self.max_score))
    }

    /// Whether it has a score, which staff may yet change.
    pub fn is_provisional(&self) -> bool {
        self.score.is_some() && !self.held.is_empty()
    }

    pub fn awaits_marker(&self) -> bool {
        self.rubric.as_ref().is_some_and(|rubric| rubric.state.is_open())
    }
}

impl TaskResult {
    /// As `check` shows an outcome.
    pub fn unscored(outcome: Arc<Outcome>) -> TaskResult {
        let groups = outcome.groups.iter().cloned().map(|tally| GroupResult { tally, score: None });
        TaskResult {
            mark: Mark { max_score: outcome.worth, ..Mark::default() },
            groups: groups.collect(),
            notes: outcome.notes.clone(),
            flags: outcome.flags.clone(),
            outcome,
            ..TaskResult::default()
        }
    }

    /// Each flag. One that holds the mark says so, and what would settle it.
    pub fn flags_in_words(&self) -> Vec<String> {
        let each = self.flags.iter().map(|Flag { reason, text }| match self.is_held_for(reason) {
            true => format!("held: {text}; {}", reason.remedy()),
            false => text.clone(),
        });
        each.collect()
    }

    pub fn is_held_for(&self, reason: &Reason) -> bool {
        self.mark.held.contains(reason)
    }

    pub fn is_missing(&self) -> bool {
        self.status == Status::Missing
    }

    pub(super) fn drop_details(&mut self) {
        let Outcome { task, status, source, .. } = &*self.outcome;
        let source = source
            .as_ref()
            .map(|own| SourceRecord { hash: own.hash.clone(), ..Default::default() });
        self.outcome =
            Outcome { task: task.clone(), status: *status, source, ..Outcome::default() }.into();
    }
}

/// One object: the outcome's fields, with the derived ones in place of any of the same name.
impl Serialize for TaskResult {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut derived = serde_json::json!({
            "groups": self.groups,
            "submitted": self.submitted,
            "notes": self.notes,
            "flags": self.flags_in_words(),
        });
        if !self.comments.is_empty() {
            derived["comments"] = serde_json::json!(self.comments);
        }
        let mut fields = serde_json::Map::new();
        for part in [serde_json::json!(self.outcome), serde_json::json!(self.mark), derived] {
            if let serde_json::Value::Object(part) = part {
                fields.extend(part);
            }
        }
        fields.retain(|name, _| !matches!(name.as_str(), "worth" | "hidden_notes"));
        fields.serialize(to)
    }
}

impl Adjusted {
    /// For staff, who know the reason.
    pub fn summary(&self) -> String {
        Adjusted { reason: String::new(), ..self.clone() }.in_words().join("; ")
    }

    /// The change with its reason, and then any comment.
    pub fn in_words(&self) -> Vec<String> {
        let change = match (self.change.as_str(), self.reason.as_str()) {
            ("", "") => None,
            (change, "") => Some(change.into()),
            ("", reason) => Some(format!("Reason: {reason}")),
            (change, reason) => Some(format!("{change}. Reason: {reason}")),
        };
        change
            .into_iter()
            .chain(self.comment.iter().map(|text| format!("Comment: {text}")))
            .collect()
    }
}
