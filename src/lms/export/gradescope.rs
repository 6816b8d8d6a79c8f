//! One student's result as Gradescope's `results.json`.

use super::gate;
use crate::report::terminal::{self, Extent};
use crate::report::{style, text};
use crate::results::{Marks, Outcome, Results, TaskResult, Verdict};
use crate::util::problem::refuse;
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

const HELD: &str = "Staff must look at this submission, so the score is not final.";

/// One of Gradescope's `tests`.
#[derive(Serialize)]
struct Row<'a> {
    name: String,
    score: Marks,
    max_score: Marks,
    status: &'static str,
    output: String,
    /// The default would render a student's output as HTML.
    output_format: &'static str,
    visibility: &'a str,
}

/// Feedback on the public cases shows at once. Marks, which depend on hidden ones, follow `visibility`.
pub fn results(results: &Results, visibility: &str) -> Result<Value> {
    let ([card], 1) = (&results.students[..], results.assignments().count()) else {
        refuse!("Gradescope's results are for one student and one task or lab; grade just that")
    };
    let view = card.own_view(false);
    let mut tests = Vec::new();
    let mut output = String::new();
    let mut so_far = Marks::ZERO;
    for (whole, result) in card.tasks.iter().zip(&view.tasks) {
        let is_alone = card.tasks.len() == 1;
        let prefix = if is_alone { String::new() } else { format!("{}: ", result.task) };
        let mut own = rows(result, visibility);
        // Gradescope needs a number, so a held mark is 0 there until staff give one.
        match gate::pass(card, Some(std::slice::from_ref(&result.task))) {
            Ok(mark) => so_far = so_far + mark.score,
            Err(_) => hold(&mut own, whole),
        }
        tests.extend(
            own.into_iter().map(|row| Row { name: format!("{prefix}{}", row.name), ..row }),
        );
        output += &match is_alone {
            true => feedback(result),
            false => format!("--- {}\n{}\n\n", result.task, feedback(result).trim_end()),
        };
    }
    // One exercise that waits for staff must not hide the marks of the others.
    let score = gate::pass(card, None).map_or(so_far, |mark| mark.score);
    Ok(json!({"score": score, "output": output, "output_format": "text", "tests": tests}))
}

/// One for each group, or else one that says why nothing was run.
fn rows<'a>(result: &TaskResult, visibility: &'a str) -> Vec<Row<'a>> {
    if result.groups.is_empty() {
        let output = style::plain(&text::task(result));
        return vec![Row::failed("Submission", result.mark.max_score, output, "visible")];
    }
    let rows = result.groups.iter().map(|group| {
        let output = format!("{} of {} cases pass.", group.passed, group.total);
        Row {
            score: group.score.unwrap_or_default(),
            status: if group.passed == group.total { "passed" } else { "failed" },
            ..Row::failed(&group.name, group.marks, output, visibility)
        }
    });
    rows.collect()
}

/// Takes the marks out of a task's rows, and adds one that only staff see.
fn hold(rows: &mut Vec<Row>, result: &TaskResult) {
    for row in rows.iter_mut() {
        (row.score, row.status) = (Marks::ZERO, "failed");
        row.output = format!("{HELD}\n{}", row.output);
    }
    let flags = Vec::from_iter(result.flags.iter().map(|flag| flag.text.as_str())).join("; ");
    let output = format!("As it stands: {}. {flags}", result.mark.in_words());
    rows.push(Row::failed("Held for staff", Marks::ZERO, output, "hidden"));
}

impl<'a> Row<'a> {
    fn failed(name: &str, max_score: Marks, output: String, visibility: &'a str) -> Row<'a> {
        let (name, score, status, output_format) = (name.into(), Marks::ZERO, "failed", "text");
        Row { name, score, max_score, status, output, output_format, visibility }
    }
}

/// What `check` would print, which tells nothing of the hidden cases.
fn feedback(result: &TaskResult) -> String {
    if result.mark.score.is_none() {
        return HELD.into();
    }
    if result.cases.is_empty() {
        return format!("Not graded: {}.", result.status);
    }
    let public = Outcome {
        groups: Vec::new(),
        total: result.cases.len(),
        passed: result.cases.iter().filter(|case| case.verdict == Verdict::Pass).count(),
        ..Outcome::clone(&result.outcome)
    };
    let mut public =
        TaskResult { notes: result.notes.clone(), ..TaskResult::unscored(public.into()) };
    public.notes.retain(|note| !result.hidden_notes.contains(note));
    style::plain(&terminal::check(&public, Extent::PublicCases))
}
