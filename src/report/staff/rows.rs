//! One student's row in the class page's table for a task.

use super::mistakes;
use crate::results::{Marks, Reason, Scorecard, Status, Student, TaskRecord, TaskResult};

const LATE: [Reason; 2] = [Reason::MarkedLate, Reason::UnknownLateness];

pub struct TableRow<'a> {
    pub student: &'a Scorecard,
    pub result: &'a TaskResult,
}

/// How a student did in one group of cases.
pub struct Heat {
    pub passed: usize,
    pub total: usize,
    /// From 0, for none passed, to 4, for all.
    pub shade: usize,
}

impl TableRow<'_> {
    /// All that the filter finds the student by.
    pub fn known_as(&self) -> String {
        let Student { name, team, .. } = &self.student.student;
        let mut words = Vec::from_iter(self.student.ids().cloned());
        words.extend(name.clone());
        words.extend(team.as_ref().map(|team| team.name.clone()));
        words.dedup();
        words.join(" ")
    }

    /// The kinds of result that the filter can pick it out as.
    pub fn tags(&self) -> Vec<String> {
        let result = self.result;
        let mut tags = vec![result.status.to_string()];
        let others = [
            ("late", self.is_late_but_graded()),
            ("flagged", !result.flags.is_empty()),
            ("held", !result.mark.held.is_empty()),
            ("adjusted", !result.mark.adjustments.is_empty()),
        ];
        tags.extend(others.into_iter().filter(|(_, is_so)| *is_so).map(|(tag, _)| tag.into()));
        tags.extend(mistakes::names(result).into_iter().map(String::from));
        tags
    }

    /// It came late, or may have come late at an unknown time.
    pub fn is_late_but_graded(&self) -> bool {
        let result = self.result;
        let has_lost = result.mark.days_late > 0
            || result.mark.parts.is_some_and(|own| own.late != Marks::ZERO);
        let is_marked = result.flags.iter().any(|flag| LATE.contains(&flag.reason));
        result.status != Status::Late && (has_lost || is_marked)
    }

    /// The word beside the score, if it is held or a person has had a hand in it.
    pub fn adjustment_mark(&self) -> Option<&'static str> {
        let result = self.result;
        if result.mark.is_provisional() {
            return Some("held");
        }
        let is_by_hand =
            result.mark.parts.is_some_and(|parts| parts.adjustments != Marks::default());
        result.mark.adjustments.first().map(|_| if is_by_hand { "by hand" } else { "adjusted" })
    }

    pub fn adjustments(&self) -> String {
        let changes = self.result.mark.adjustments.iter().map(|made| made.summary());
        changes.collect::<Vec<_>>().join("; ")
    }

    /// For each of the task's groups, if it was run.
    pub fn heat(&self, task: &TaskRecord) -> Vec<Option<Heat>> {
        let cells = task.groups.iter().map(|name| {
            let group = self.result.groups.iter().find(|group| group.name == *name)?;
            let shade = if group.passed == 0 { 0 } else { 1 + group.passed * 3 / group.total };
            Some(Heat { passed: group.passed, total: group.total, shade })
        });
        cells.collect()
    }
}
