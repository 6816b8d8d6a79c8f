//! A lab's total, as the reports show it.

use crate::results::{LabTotal, Marks, Results, Status, Student};

/// One row of the table that leads to a student's total.
pub struct TotalRow {
    pub name: String,
    /// Empty unless there is something to say.
    pub remark: String,
    pub marks: String,
}

/// "25 of 30".
pub fn in_words(total: &LabTotal) -> String {
    out_of(total.score, total.max_score)
}

fn out_of(score: Option<Marks>, max_score: Marks) -> String {
    score.map_or("no score yet".into(), |score| format!("{score} of {max_score}"))
}

/// A row for each exercise, in order, and then one for each other part of the total.
pub fn rows(student: &Student, total: &LabTotal) -> Vec<TotalRow> {
    let mut rows = Vec::new();
    for result in &student.tasks {
        let remark = match result.status {
            Status::Graded => format!("{} of {} cases pass", result.passed, result.total),
            other => other.to_string(),
        };
        rows.push(TotalRow {
            name: result.task.clone(),
            remark,
            marks: out_of(result.score, result.max_score),
        });
    }
    let parts = total.parts.unwrap_or_default();
    for (name, marks) in
        parts.named().into_iter().skip(1).filter(|&(_, marks)| marks != Marks::ZERO)
    {
        rows.push(TotalRow {
            name: name.into(),
            remark: String::new(),
            marks: format!("{marks:+}"),
        });
    }
    rows
}

/// What staff decided about the lab as a whole, a sentence or two each.
pub fn notes(total: &LabTotal) -> Vec<String> {
    let each = total.adjustments.iter();
    each.map(|made| {
        if made.reason.is_empty() {
            made.change.clone()
        } else {
            format!("{}. Reason: {}", made.change, made.reason)
        }
    })
    .collect()
}

/// The top of a student's text report. Empty outside a lab.
pub fn in_text(student: &Student) -> String {
    let Some(total) = &student.total else { return String::new() };
    let rows = rows(student, total);
    let names = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
    let marks = rows.iter().map(|row| row.marks.len()).max().unwrap_or(0);
    let mut text = format!("\nTotal: {}\n", in_words(total));
    for row in &rows {
        text += format!("  {:names$}  {:>marks$}  {}", row.name, row.marks, row.remark).trim_end();
        text.push('\n');
    }
    text += &super::rubric::in_text(&total.rubric);
    text.extend(notes(total).iter().map(|note| format!("{note}\n")));
    text
}

/// "median 24.0, mean 21.5 of 30", if any student has a total.
pub fn totals_in_words(results: &Results) -> Option<String> {
    let totals: Vec<&LabTotal> =
        results.students.iter().filter_map(|student| student.total.as_ref()).collect();
    let scores = totals.iter().filter_map(|total| total.score).map(f64::from).collect();
    let averages = super::overview::averages(scores, totals.first()?.max_score);
    let open = super::rubric::still_open(totals.iter().map(|total| &total.rubric));
    open.or(averages)
}
