//! A lab's total, as the reports show it.

use super::score::{self, PROVISIONAL};
use crate::results::{Adjusted, Mark, Marks, Results, Scorecard};
use crate::util::text::capitalised;

/// One row of the table that leads to a student's total.
pub struct TotalRow {
    pub name: String,
    /// Empty unless there is something to say.
    pub remark: String,
    pub marks: String,
    pub has_lost: bool,
}

/// A row for each exercise, in order, and then one for each other part of the total.
pub fn rows(student: &Scorecard, total: &Mark) -> Vec<TotalRow> {
    let mut rows = Vec::new();
    for result in &student.tasks {
        let (remark, marks) = (score::grounds(result), result.mark.in_words());
        let has_lost = result.mark.score.is_some_and(|score| score < result.mark.max_score);
        rows.push(TotalRow { name: result.task.clone(), remark, marks, has_lost });
    }
    let parts = total.parts.unwrap_or_default();
    for (name, marks) in
        parts.named().into_iter().skip(1).filter(|&(_, marks)| marks != Marks::ZERO)
    {
        rows.push(TotalRow {
            name: name.into(),
            remark: String::new(),
            marks: format!("{marks:+}"),
            has_lost: marks < Marks::ZERO,
        });
    }
    rows
}

/// What staff decided about the lab as a whole, a sentence or two each.
pub fn notes(total: &Mark) -> Vec<String> {
    let mut notes = Vec::from_iter(total.adjustments.iter().flat_map(Adjusted::in_words));
    notes.extend(total.is_provisional().then(|| format!("{}.", capitalised(PROVISIONAL))));
    notes
}

/// The top of a student's text report. Empty outside a lab.
pub fn in_text(student: &Scorecard) -> String {
    let Some(total) = &student.total else { return String::new() };
    let rows = rows(student, total);
    let names = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
    let marks = rows.iter().map(|row| row.marks.len()).max().unwrap_or(0);
    let mut text = format!("\nTotal: {}\n", total.in_words());
    for row in &rows {
        let sign = if row.has_lost { "✗" } else { " " };
        text +=
            format!("{sign} {:names$}  {:>marks$}  {}", row.name, row.marks, row.remark).trim_end();
        text.push('\n');
    }
    text += &super::rubric::in_text(&total.rubric);
    text.extend(notes(total).iter().map(|note| format!("{note}\n")));
    text
}

/// "median 24.0, mean 21.5 of 30", if any student has a total.
pub fn totals_in_words(results: &Results) -> Option<String> {
    let totals: Vec<&Mark> =
        results.students.iter().filter_map(|student| student.total.as_ref()).collect();
    let scores = totals.iter().filter_map(|total| total.score).map(f64::from).collect();
    let averages = super::overview::averages(scores, totals.first()?.max_score);
    let open = super::rubric::still_open(totals.iter().copied());
    open.or(averages)
}
