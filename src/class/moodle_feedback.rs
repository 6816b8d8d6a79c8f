//! The zip that Moodle's "Upload multiple feedback files in a zip" takes.

use crate::results::{Layout, Results, Student, student_page};
use crate::util::bundle::Bundle;
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

/// The zip's files, and whom they leave out.
#[derive(Default)]
pub struct FeedbackFiles {
    pub bundle: Bundle,
    /// A line for each student.
    pub left_out: Vec<String>,
}

/// Where teams hand in, Moodle takes every number for a team's, and shows that file to all in it.
pub fn collect(results: &Results, reports: &Path) -> Result<FeedbackFiles> {
    if results.layout != Layout::Moodle {
        refuse!(
            "{}: these results are not from a Moodle download; grade that, so that students have Moodle's numbers",
            reports.display()
        );
    }
    let is_by_team = results.students.iter().any(|student| team_number(student).is_some());
    let mut feedback = FeedbackFiles::default();
    let mut numbers = HashSet::new();
    for student in &results.students {
        let (name, number) = match &student.team {
            Some(team) if is_by_team => (Some(&team.name), team.lms_id.as_ref()),
            _ => (student.name.as_ref(), student.lms_id.as_ref().filter(|_| !is_by_team)),
        };
        let Some(number) = number else {
            let kind = if is_by_team { "group" } else { "participant" };
            feedback.leave_out(student, &format!("having no {kind} number"));
            continue;
        };
        if student.awaits_marks() {
            feedback.leave_out(student, "having no score yet");
        } else if is_by_team && student.is_adjusted() {
            feedback.leave_out(student, "since the whole group would see their adjustments");
        } else if numbers.insert(number) {
            // Moodle splits the name at underscores, and reads the second part as the number.
            let name =
                name.map_or("Participant", |name| name).replace(['_', '/', '\\', '.', '~'], " ");
            let page = files::read(&reports.join(student_page(&student.id)))?;
            let path = format!("{}_{number}_assignsubmission_file_report.html", name.trim());
            feedback.bundle.add(path, page);
        } else if !is_by_team {
            feedback.leave_out(student, "since another student has the same number");
        }
    }
    Ok(feedback)
}

fn team_number(student: &Student) -> Option<&String> {
    student.team.as_ref()?.lms_id.as_ref()
}

impl FeedbackFiles {
    pub(super) fn leave_out(&mut self, student: &Student, reason: &str) {
        self.left_out.push(format!("Left out, {reason}: {}", student.label()));
    }
}
