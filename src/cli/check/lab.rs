//! Checks every exercise of a lab.

use super::find;
use super::program::CheckTarget;
use crate::cli::{Exit, complain, output};
use crate::grade;
use crate::report::style::{BAD, FAINT, GOOD, STRONG, paint};
use crate::results::{Status, TaskResult};
use crate::util::problem::refuse;
use crate::util::text;
use anyhow::Result;

/// One that is not there counts as a failure, since it would earn nothing.
pub fn check(exercises: &[CheckTarget]) -> Result<Exit> {
    if exercises.iter().all(|exercise| find::usual_place(exercise.suite).is_none()) {
        let wanted = text::listed(
            exercises.iter().map(|exercise| exercise.suite.deliverable().in_words()),
            3,
        );
        refuse!(
            "none of the lab's files ({wanted}) is in this folder; go to the folder that holds them, or name a file: c4grade check FILE"
        );
    }
    let mut exit = Exit::Done;
    let mut results = Vec::new();
    for exercise in exercises {
        let unrun = |status| TaskResult::unscored(grade::blank(exercise.suite, status).into());
        let result = match find::usual_place(exercise.suite).map(|_| exercise.result()) {
            Some(Ok(result)) => result,
            Some(Err(error)) => {
                exit = exit.max(complain(&error));
                unrun(Status::WrongName)
            }
            None => unrun(Status::Missing),
        };
        if !exercise.prints_json && result.status != Status::Missing {
            output::say("");
        }
        exit = exit.max(Exit::for_result(&result));
        results.push(result);
    }
    if exercises[0].prints_json {
        output::bytes(format!("{:#}\n", serde_json::json!({ "tasks": results })).as_bytes())?;
    } else {
        output::say(overview(exercises, &results));
    }
    Ok(exit)
}

fn overview(exercises: &[CheckTarget], results: &[TaskResult]) -> String {
    let passing = results.iter().filter(|result| result.is_flawless()).count();
    let mut screen = paint(
        STRONG,
        format!("The lab: {passing} of {} pass", text::counted(results.len(), "exercise")),
    ) + "\n";
    let width = results.iter().map(|result| result.task.chars().count()).max().unwrap_or(0);
    for (exercise, result) in exercises.iter().zip(results) {
        let cases = format!("{} of {} pass", result.passed, text::counted(result.total, "case"));
        let outcome = match result.status {
            Status::Missing => paint(FAINT, format!("missing: {}", absence(exercise))),
            Status::Graded => paint(if result.is_flawless() { GOOD } else { BAD }, cases),
            other => paint(BAD, other),
        };
        screen += &format!("  {:width$}  {outcome}\n", result.task);
    }
    screen
}

fn absence(exercise: &CheckTarget) -> String {
    let deliverable = exercise.suite.deliverable();
    let wanted = deliverable.in_words();
    match find::misnamed(exercise.suite) {
        Some(found) => format!("there is no {wanted} here; rename {}", text::one_line(found)),
        None if deliverable.names().is_empty() => {
            format!("there is no {wanted} here that is not another exercise's")
        }
        None => format!("there is no {wanted} here"),
    }
}
