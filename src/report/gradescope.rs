//! One student's result as Gradescope's `results.json`.

use super::terminal::{self, Extent};
use super::{style, text};
use crate::results::{Marks, Results, TaskResult, Verdict};
use crate::util::problem::refuse;
use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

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
    let student = match &results.students[..] {
        [student] if student.tasks.len() == 1 || student.total.is_some() => student.own_view(false),
        _ => {
            refuse!("Gradescope's results are for one student and one task or lab; grade just that")
        }
    };
    let mut tests = Vec::new();
    let mut output = String::new();
    for result in &student.tasks {
        if student.tasks.len() == 1 {
            tests.extend(rows(result, "", visibility));
            output = feedback(result);
        } else {
            tests.extend(rows(result, &format!("{}: ", result.task), visibility));
            output += &format!("--- {}\n{}\n\n", result.task, feedback(result).trim_end());
        }
    }
    // One exercise that waits for staff must not hide the marks of the others.
    let so_far = student.tasks.iter().filter_map(|result| result.score).sum();
    let score: Marks = student.total.as_ref().and_then(|total| total.score).unwrap_or(so_far);
    Ok(json!({"score": score, "output": output, "output_format": "text", "tests": tests}))
}

/// One for each group, or else one that says why nothing was run.
fn rows<'a>(result: &TaskResult, prefix: &str, visibility: &'a str) -> Vec<Row<'a>> {
    if result.groups.is_empty() {
        return vec![Row {
            name: format!("{prefix}Submission"),
            score: Marks::ZERO,
            max_score: result.max_score,
            status: "failed",
            output: style::plain(&text::task(result)),
            output_format: "text",
            visibility: "visible",
        }];
    }
    let rows = result.groups.iter().map(|group| Row {
        name: format!("{prefix}{}", group.name),
        score: group.score.unwrap_or_default(),
        max_score: group.marks,
        status: if group.passed == group.total { "passed" } else { "failed" },
        output: format!("{} of {} cases pass.", group.passed, group.total),
        output_format: "text",
        visibility,
    });
    rows.collect()
}

/// What `check` would print, which tells nothing of the hidden cases' marks.
fn feedback(result: &TaskResult) -> String {
    if result.score.is_none() {
        return "Staff must look at this submission, so the score is not final.".into();
    }
    if result.cases.is_empty() {
        return format!("Not graded: {}.", result.status);
    }
    let public = TaskResult {
        groups: Vec::new(),
        total: result.cases.len(),
        passed: result.cases.iter().filter(|case| case.verdict == Verdict::Pass).count(),
        ..result.clone()
    };
    style::plain(&terminal::check(&public, Extent::PublicCases))
}
