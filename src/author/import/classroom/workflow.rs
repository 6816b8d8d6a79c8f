//! GitHub Classroom's `classroom.yml`, whose graders are steps of a workflow.

use super::listing::Fields;
use crate::author::import::yaml::{documents, scalar};
use anyhow::Result;
use std::path::Path;
use yaml_rust2::Yaml;

/// Each with its name in `autograding.json`.
const KEYS: [(&str, &str); 6] = [
    ("test-name", "name"),
    ("setup-command", "setup"),
    ("command", "run"),
    ("expected-output", "output"),
    ("comparison-method", "comparison"),
    ("max-score", "points"),
];

/// A command in any other step is part of the set-up of the next test.
pub fn tests(path: &Path, text: &str) -> Result<Vec<Fields>> {
    let documents = documents(path, text)?;
    let jobs = documents.iter().filter_map(|document| document["jobs"].as_hash());
    let steps = jobs.flat_map(|jobs| jobs.values()).filter_map(|job| job["steps"].as_vec());
    let mut tests = Vec::new();
    let mut commands = Vec::new();
    for step in steps.flatten() {
        commands.extend(scalar(&step["run"]));
        let action = step["uses"].as_str().and_then(|uses| uses.split_once("/autograding-"));
        let Some((grader, _)) = action.and_then(|(_, name)| name.split_once("-grader")) else {
            continue;
        };
        let mut test = fields(&step["with"]);
        commands.extend(test.get("setup").and_then(|setup| setup.as_str()).map(String::from));
        test.insert("setup".into(), std::mem::take(&mut commands).join("\n").into());
        let has_expression = test.values().any(|value| value.to_string().contains("${{"));
        let kind = match grader {
            _ if has_expression => "one with a ${{ }} expression",
            "command" => "run",
            other => other,
        };
        test.insert("type".into(), kind.into());
        tests.push(test);
    }
    Ok(tests)
}

/// The graders trim every value.
fn fields(with: &Yaml) -> Fields {
    let pairs = with.as_hash().into_iter().flatten().filter_map(|(key, value)| {
        let key = scalar(key)?.to_lowercase();
        let key = KEYS
            .iter()
            .find(|(own, _)| *own == key)
            .map_or(key.clone(), |(_, usual)| (*usual).into());
        Some((key, scalar(value)?.trim().into()))
    });
    pairs.collect()
}
