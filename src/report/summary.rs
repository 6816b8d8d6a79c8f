//! What `grade` prints when it is done.

use super::style::{STRONG, paint, warning};
use super::{lab, overview};
use crate::results::{Results, Scorecard, Status, TaskResult};
use crate::util::text::{counted, listed, shortened};
use std::collections::BTreeMap;

const MOST_LINES: usize = 40;
const LONGEST_LINE: usize = 320;
/// Stands for a lab where a task's name would.
const TOTAL: &str = "the lab";

/// With what has changed, if there are `earlier` results.
pub fn closing(results: &Results, earlier: Option<&Results>) -> String {
    let mut text = String::new();
    for task in overview::by_task(results) {
        text += &format!("{}: {}\n", paint(STRONG, &task.record.task), task.in_words());
        text.extend(task.remarks().iter().map(|remark| format!("  {remark}\n")));
        let missing = task.rows.iter().filter(|(_, result)| result.status == Status::Missing);
        let missing = listed(missing.map(|(student, _)| student.label()), 10);
        if !missing.is_empty() {
            text += &format!("  Missing: {missing}\n");
        }
    }
    if let Some(totals) = lab::totals_in_words(results) {
        text += &format!("{}: {totals}\n", paint(STRONG, "The lab"));
    }
    text += &section("Need a human look", flagged(results), MOST_LINES);
    let held = results.students.iter().filter(|student| !student.held().is_empty()).count();
    if held > 0 {
        let students = counted(held, "student");
        text += &format!(
            "\nNo export takes a held mark. `c4grade mark` settles those of {students}.\n"
        );
    }
    text += &section("Adjusted", adjusted(results), MOST_LINES);
    if !results.similar.is_empty() {
        let pairs = counted(results.similar.len(), "pair");
        text += &format!("\nThe class page shows {pairs} of similar programs.\n");
    }
    text += &match earlier.map(|earlier| changes(earlier, results)) {
        None => String::new(),
        Some(changes) if changes.is_empty() => "\nNo score changed since the last run.\n".into(),
        Some(changes) => section("Changed since the last run", changes, usize::MAX),
    };
    text.extend(results.warnings.iter().map(|words| format!("\n{}\n", warning(words))));
    text
}

/// Those without a score first, and those who were graded last.
fn flagged(results: &Results) -> Vec<String> {
    let mut rows: Vec<_> = results.rows().filter(|(_, result)| !result.flags.is_empty()).collect();
    rows.sort_by_key(|(_, result)| std::cmp::Reverse(result.status));
    rows.into_iter()
        .map(|(student, result)| line(student, result, &result.flags_in_words().join("; ")))
        .collect()
}

fn adjusted(results: &Results) -> Vec<String> {
    let mut lines = Vec::new();
    for student in &results.students {
        for made in student.total.iter().flat_map(|total| &total.adjustments) {
            lines.push(format!(
                "  {}, {TOTAL}: {}\n",
                student.label(),
                shortened(&made.summary().replace('\n', " "), LONGEST_LINE)
            ));
        }
    }
    for (student, result) in results.rows() {
        lines.extend(
            result.mark.adjustments.iter().map(|made| line(student, result, &made.summary())),
        );
    }
    lines
}

fn line(student: &Scorecard, result: &TaskResult, words: &str) -> String {
    let words = shortened(&words.replace('\n', " "), LONGEST_LINE);
    format!("  {}, {} ({}): {words}\n", student.label(), result.task, result.status)
}

fn section(title: &str, lines: Vec<String>, most: usize) -> String {
    let title = paint(STRONG, format!("{title} ({}):", lines.len()));
    match lines.len() {
        0 => String::new(),
        count if count <= most => format!("\n{title}\n{}", lines.concat()),
        _ => format!("\n{title}\n{}  … the rest are in the reports\n", lines[..most].concat()),
    }
}

/// One student's score in one task, in two runs.
struct Scores {
    student: String,
    before: Option<String>,
    after: Option<String>,
}

fn changes(earlier: &Results, now: &Results) -> Vec<String> {
    let mut all = BTreeMap::new();
    for student in &earlier.students {
        for (task, score) in scores(student) {
            all.insert(
                (&student.id, task),
                Scores { student: student.label(), before: Some(score), after: None },
            );
        }
    }
    for student in &now.students {
        for (task, score) in scores(student) {
            let new = Scores { student: student.label(), before: None, after: None };
            all.entry((&student.id, task)).or_insert(new).after = Some(score);
        }
    }
    let mut lines = Vec::new();
    for ((_, task), Scores { student, before, after }) in all {
        if before != after {
            let before = before.as_deref().unwrap_or("not listed");
            let after = after.as_deref().unwrap_or("not listed");
            lines.push(format!("  {student}, {task}: {before} -> {after}\n"));
        }
    }
    lines
}

/// As they are shown, by task, with any total.
fn scores(student: &Scorecard) -> BTreeMap<&str, String> {
    let tasks = student.tasks.iter().map(|result| (result.task.as_str(), result.mark.shown()));
    tasks.chain(student.total.iter().map(|total| (TOTAL, total.shown()))).collect()
}
