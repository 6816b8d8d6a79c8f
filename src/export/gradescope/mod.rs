//! Gradescope: the autograder zip, and the `results.json` that it writes there.

use super::bundle::Bundle;
use super::kit::{self, Reader};
use crate::files;
use crate::problem::refuse;
use crate::report::{style, terminal, text};
use crate::results::{Results, Verdict};
use crate::suite::Suite;
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

pub fn autograder(suite: &Suite, visibility: &str) -> Result<Bundle> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        refuse!(
            "the autograder holds this executable, and Gradescope runs x86-64 Linux; export it on such a machine"
        );
    }
    let mut bundle = Bundle::default();
    bundle.add("setup.sh", include_str!("setup.sh"));
    bundle.add(
        "run_autograder",
        include_str!("run_autograder.sh").replace("@VISIBILITY@", visibility),
    );
    bundle.add("bin/c4grade", include_str!("c4grade.sh"));
    bundle.add("bin/program", files::read(Path::new("/proc/self/exe"))?);
    let maps =
        std::fs::read_to_string("/proc/self/maps").context("cannot list the libraries in use")?;
    let mapped: BTreeSet<&str> =
        maps.lines().filter_map(|line| Some(&line[line.find('/')?..])).collect();
    for path in mapped {
        let name = path.rsplit('/').next().unwrap_or_default();
        let Some((stem, version)) = name.split_once(".so") else { continue };
        let major: String = version.split_inclusive('.').take(2).collect();
        let name = if stem.starts_with("ld-") {
            "loader".into()
        } else {
            format!("{stem}.so{}", major.trim_end_matches('.'))
        };
        bundle.add(format!("bin/{name}"), files::read(Path::new(path))?);
    }
    kit::pack(&mut bundle, suite, Reader::Grader)?;
    Ok(bundle)
}

/// Feedback on the public cases shows at once. Marks, which depend on hidden ones, follow `visibility`.
pub fn results(results: &Results, visibility: &str) -> Result<Value> {
    let [(student, _)] = results.rows().collect::<Vec<_>>()[..] else {
        refuse!("Gradescope's results are for one student and one task; grade just that");
    };
    let mut result = student.own_view(false).tasks.remove(0);
    let test = |name: &str,
                score: f64,
                max_score: f64,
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
            group.score.unwrap_or(0.0),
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
            0.0,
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
        Some(_) => style::plain(&terminal::check(&result, "public case", false)),
    };
    Ok(
        json!({"score": score.unwrap_or(0.0), "output": output, "output_format": "text", "tests": tests}),
    )
}
