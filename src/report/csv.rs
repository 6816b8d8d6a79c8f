//! `grades.csv`: a row for each student and task.

use crate::results::Results;
use anyhow::Result;

pub const HEADER: &str = "student,task,status,score,max_score,passed,total,name,lms_id,submitted";

pub fn grades(results: &Results) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER.split(','))?;
    for (student, result) in results.rows() {
        let optional = |text: &Option<String>| as_text(text.as_deref().unwrap_or_default());
        writer.write_record([
            as_text(&student.id),
            as_text(&result.task),
            result.status.to_string(),
            result.score.map(|score| score.to_string()).unwrap_or_default(),
            result.max_score.to_string(),
            result.passed.to_string(),
            result.total.to_string(),
            optional(&student.name),
            optional(&student.lms_id),
            optional(&result.submitted),
        ])?;
    }
    Ok(writer.into_inner()?)
}

/// A spreadsheet shows a cell that starts with `'` as text, and never as a formula. In some
/// countries it starts a new cell at each `;` as well.
fn as_text(cell: &str) -> String {
    let guarded =
        |part: &str| match part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']) {
            true => format!("'{part}"),
            false => part.to_owned(),
        };
    crate::util::text::one_line(cell).split(';').map(guarded).collect::<Vec<_>>().join(";")
}
