//! A score in words, and the table that shows what it is made of.

use crate::results::marks::count;
use crate::results::{GroupResult, Marks, Status, TaskResult};
use crate::util::text::counted;

pub const PROVISIONAL: &str = "the score is not final until staff have looked at it";

/// A row that follows the groups in a table of scores.
pub struct PartRow {
    pub name: &'static str,
    pub marks: String,
}

/// What the score rests on, so that it does not seem at odds with the count of passes.
pub fn grounds(result: &TaskResult) -> String {
    let doubt =
        if result.mark.is_provisional() { format!("; {PROVISIONAL}") } else { String::new() };
    if result.groups.is_empty() {
        return format!("{}{doubt}", status_in_words(result.status));
    }
    let mut words = format!("{} of {} pass", result.passed, counted(result.total, "case"));
    let format = format_only(result);
    if format > 0 {
        let verb = if format == 1 { "has" } else { "have" };
        words += &format!("; {format} {verb} the right answer in the wrong format");
        if result.groups.iter().any(has_marks_for_format) {
            words += ", which earns part of the marks";
        }
    }
    let partial: usize = result.groups.iter().map(|group| group.partial.len()).sum();
    if partial > 0 {
        words +=
            &format!("; {partial} earn{} part of the marks", if partial == 1 { "s" } else { "" });
    }
    for part in other_parts(result) {
        words += &format!("; {} {}", part.name.to_lowercase(), part.marks);
    }
    words + &doubt
}

fn status_in_words(status: Status) -> &'static str {
    match status {
        Status::Graded => "graded",
        Status::CompileError => "it does not compile",
        Status::Missing => "no program was found",
        Status::WrongName => "the file has the wrong name",
        Status::Ambiguous => "staff must choose a file",
        Status::Late => "it was handed in too late",
        Status::Error => "the grader failed",
    }
}

/// How many cases are right but for their format.
pub fn format_only(result: &TaskResult) -> usize {
    result.groups.iter().map(|group| group.format).sum()
}

fn has_marks_for_format(group: &GroupResult) -> bool {
    let for_passes = group.marks.exact() * count(group.passed) / count(group.total.max(1));
    // A group's score may have been rounded up by a hundredth.
    let most_for_passes = Marks::rounded(&for_passes) + Marks::from(0.01);
    group.format > 0 && group.score > Some(most_for_passes)
}

/// What leads from the groups' scores to the total, and the total.
pub fn parts(result: &TaskResult) -> Vec<PartRow> {
    let mut rows = other_parts(result);
    if result.mark.score.is_some() {
        rows.push(PartRow { name: "Total", marks: result.mark.in_words() });
    }
    rows
}

fn other_parts(result: &TaskResult) -> Vec<PartRow> {
    let Some(parts) = result.mark.parts else { return Vec::new() };
    let others = parts.named().into_iter().skip(1).filter(|&(_, marks)| marks != Marks::ZERO);
    others.map(|(name, marks)| PartRow { name, marks: format!("{marks:+}") }).collect()
}

/// "4.2 of 6".
pub fn of_group(group: &GroupResult) -> String {
    format!("{} of {}", group.score.map_or("-".into(), |score| score.to_string()), group.marks)
}

/// As text. Empty if no case was run.
pub fn table(result: &TaskResult) -> String {
    if result.groups.is_empty() {
        return String::new();
    }
    let mut rows = vec![["Group", "Passed", "Wrong format", "Score"].map(String::from)];
    for group in &result.groups {
        let passed = format!("{}/{}", group.passed, group.total);
        rows.push([group.name.clone(), passed, group.format.to_string(), of_group(group)]);
    }
    for part in parts(result) {
        rows.push([part.name.into(), String::new(), String::new(), part.marks]);
    }
    let width = rows.iter().map(|[name, ..]| name.chars().count()).max().unwrap_or(0);
    let has_format = format_only(result) > 0;
    let mut text = String::new();
    for [name, passed, format, score] in rows {
        let format = if has_format { format!("  {format:>12}") } else { String::new() };
        text += &format!("{name:width$}  {passed:>8}{format}  {score:>14}\n");
    }
    text
}
