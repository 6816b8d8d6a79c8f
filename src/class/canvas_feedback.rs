//! The zip that Canvas's "Re-Upload Submissions" takes.
//!
//! Canvas finds a submission by the first two numbers between underscores in a file's name: the
//! user's, and that of a file which they handed in. It posts the file to that user's whole group,
//! under the name of the file that was handed in.

use super::moodle_feedback::FeedbackFiles;
use crate::results::{CanvasFile, Layout, Results, Student, student_page};
use crate::util::bundle::Bundle;
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

/// One file for each submission, however many students share it.
pub fn collect(results: &Results, reports: &Path) -> Result<FeedbackFiles> {
    check(results, reports)?;
    let mut feedback = FeedbackFiles::default();
    let mut by_attachment = BTreeMap::<&str, Vec<(&Student, &CanvasFile)>>::new();
    for student in &results.students {
        match &student.canvas_file {
            Some(file) => by_attachment.entry(&file.attachment).or_default().push((student, file)),
            None => feedback.leave_out(student, "having handed in no file"),
        }
    }
    for sharers in by_attachment.into_values() {
        let mut is_sent = false;
        for &(student, file) in &sharers {
            let is_shared = sharers.len() > 1 || student.team.is_some();
            if student.awaits_marks() || student.tasks.iter().any(|result| result.score.is_none()) {
                feedback.leave_out(student, "having no score yet");
            } else if is_shared && student.tasks.iter().any(|r| !r.adjustments.is_empty()) {
                feedback.leave_out(student, "since the whole group would see their adjustments");
            } else if !is_sent {
                add_report(&mut feedback.bundle, student, file, reports)?;
                is_sent = true;
            }
        }
    }
    Ok(feedback)
}

fn check(results: &Results, reports: &Path) -> Result<()> {
    let reports = reports.display();
    if results.layout != Layout::Canvas {
        refuse!(
            "{reports}: these results are not from a Canvas download; grade that, so that files have Canvas's numbers"
        );
    }
    if results.students.iter().all(|student| student.canvas_file.is_none()) {
        refuse!(
            "{reports}: these results lack Canvas's numbers for the files. If an earlier c4grade wrote them, \
             grade the download again. If the download is from a quiz, Canvas takes no files back for it"
        );
    }
    Ok(())
}

/// As text, which opens under a name such as `connect.c`, or else as the zip that the name promises.
fn add_report(
    bundle: &mut Bundle,
    student: &Student,
    file: &CanvasFile,
    reports: &Path,
) -> Result<()> {
    let page = reports.join(student_page(&student.id));
    let text = files::read(&page.with_extension("txt"))?;
    let stem = format!("{}_{}_{}_report", owner(student, file), file.user, file.attachment);
    if file.name.to_lowercase().ends_with(".zip") {
        let mut both = Bundle::default();
        both.add("report.html", files::read(&page)?);
        both.add("report.txt", text);
        bundle.add(format!("{stem}.zip"), both.zipped()?);
    } else {
        bundle.add(format!("{stem}.txt"), text);
    }
    Ok(())
}

/// Letters alone, since Canvas would take a number in a name for the user's.
fn owner(student: &Student, file: &CanvasFile) -> String {
    let name = student.name.as_deref().unwrap_or_default().to_lowercase();
    let letters: String = name.chars().filter(|c| c.is_alphabetic()).take(40).collect();
    match letters.as_str() {
        _ if file.is_anonymous => "anon".into(),
        "" | "anon" => "student".into(),
        _ => letters,
    }
}
