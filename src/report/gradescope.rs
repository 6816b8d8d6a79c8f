//! One student's result as Gradescope's `results.json`.

use super::{style, terminal, text};
use crate::results::{Marks, Results, Verdict};
use crate::util::problem::refuse;
use anyhow::Result;
use serde_json::{Value, json};

/// Feedback on the public cases shows at once. Marks, which depend on hidden ones, follow `visibility`.
pub fn results(results: &Results, visibility: &str) -> Result<Value> {
    let [(student, _)] = results.rows().collect::<Vec<_>>()[..] else {
        refuse!("Gradescope's results are for one student and one task; grade just that");
    };
    let mut result = student.own_view(false).tasks[0].clone();
    let test = |name: &str,
                score: Marks,
                max_score: Marks,
                has_passed: bool,
                output: String,
                visibility: &str| {
        let status = if has_passed { "passed" } else { "failed" };
        json!({"name": name, "score": score, "max_score": max_score, "status": status, "output": output, "output_format": "text", "visibility": visibility})
    };
    let of_group = |group: &crate::results::GroupResult| {
        let output = format!("{} of {} cases pass.", group.passed, group.total);
        test(
            &group.name,
            group.score.unwrap_or_default(),
            group.marks,
            group.passed == group.total,
            output,
            visibility,
        )
    };
    let mut tests: Vec<Value> = result.groups.iter().map(of_group).collect();
    let (score, report) = (result.score, text::task(&result));
    if tests.is_empty() {
        tests.push(test(
            "Submission",
            Marks::ZERO,
            result.max_score,
            false,
            style::plain(&report),
            "visible",
        ));
    }
    result.groups.clear();
    result.total = result.cases.len();
    result.passed = result.cases.iter().filter(|case| case.verdict == Verdict::Pass).count();
    let output = match score {
        None => "Staff must look at this submission, so the score is not final.".into(),
        Some(_) if result.cases.is_empty() => format!("Not graded: {}.", result.status),
        Some(_) => style::plain(&terminal::check(&result, terminal::Extent::PublicCases)),
    };
    Ok(
        json!({"score": score.unwrap_or_default(), "output": output, "output_format": "text", "tests": tests}),
    )
}
