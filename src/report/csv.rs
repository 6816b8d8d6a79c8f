//! `grades.csv`: a row for each student and task.

use crate::results::{Reason, Results};
use anyhow::Result;
use std::collections::BTreeSet;

/// Later releases may add columns at the end.
pub const HEADER: &str = "student,task,status,score,max_score,passed,total,name,lms_id,submitted";

/// In a lab, each of a student's rows ends in their total.
const LAB_COLUMNS: [&str; 2] = ["lab_score", "lab_max_score"];

/// The whole file.
pub fn grades(results: &Results) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let for_lab = if results.has_total() { &LAB_COLUMNS[..] } else { &[] };
    writer.write_record(HEADER.split(',').chain(for_lab.iter().copied()).chain(["held"]))?;
    for (student, result) in results.rows() {
        let mut row = vec![
            as_text(&student.id),
            as_text(&result.task),
            result.status.to_string(),
            result.mark.score.map(|score| score.to_string()).unwrap_or_default(),
            result.mark.max_score.to_string(),
            result.passed.to_string(),
            result.total.to_string(),
            as_text(student.name.as_deref().unwrap_or_default()),
            as_text(student.lms_id.as_deref().unwrap_or_default()),
            as_text(result.submitted.as_deref().unwrap_or_default()),
        ];
        if let Some(total) = &student.total {
            row.push(total.score.map(|score| score.to_string()).unwrap_or_default());
            row.push(total.max_score.to_string());
        }
        // In a lab, a script may take either the exercise's score or the total from this row.
        let marks = [&result.mark].into_iter().chain(&student.total);
        let held: BTreeSet<&Reason> = marks.flat_map(|mark| &mark.held).collect();
        row.push(Vec::from_iter(held.iter().map(ToString::to_string)).join(" "));
        writer.write_record(row)?;
    }
    Ok(writer.into_inner()?)
}

/// A spreadsheet shows a cell that starts with `'` as text, and never as a formula. In some
/// countries it starts a new cell at each `;` as well.
fn as_text(cell: &str) -> String {
    let cell = crate::util::text::one_line(cell);
    cell.split(';').map(guarded).collect::<Vec<_>>().join(";")
}

fn guarded(cell: &str) -> String {
    let may_be_formula = cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
    if may_be_formula { format!("'{cell}") } else { cell.to_owned() }
}
