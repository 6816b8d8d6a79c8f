//! Suites that tests make in memory.

use super::settings::{SettingsFile, SettingsFiles};
use super::{Case, Course, Input, Origin, Stated, Suite, Test};
use crate::exec::fake::Fake;
use std::sync::Arc;

/// A custom task with no cases, whose `task.toml` ends in these settings and groups of these marks.
/// The groups are called `g0`, `g1` and so on.
pub fn suite(settings: &str, marks: &[f64]) -> Suite {
    let mut text = format!("format = 1\nrules = \"custom\"\n{settings}\n");
    for (index, marks) in marks.iter().enumerate() {
        text += &format!("[[group]]\nname = \"g{index}\"\nmarks = {marks:?}\n");
    }
    let files = SettingsFiles {
        task_name: "sample".into(),
        task: SettingsFile { path: "task.toml".into(), text },
        lab: None,
    };
    let executor = Arc::new(Fake::new(|_| anyhow::bail!("this task has no programs")));
    let course = Course { origin: Origin::BuiltIn, executor, built_in: |_| None };
    Suite::without_cases(&course, "sample", files.parse().unwrap(), files)
}

/// A test with a stored answer.
pub fn test(stdin: &str, answer: &str) -> Test {
    let input = Input { stdin: stdin.into(), ..Input::default() };
    Test::new(input, Stated { stdout: Some(answer.into()), ..Stated::default() })
}

/// `side` is `public` or `hidden`. Cases are numbered in the order in which they are added.
pub fn add(suite: &mut Suite, side: &str, group: usize, test: Test) {
    let name = format!("{side}/g{group}/{:03}", suite.cases.len());
    suite.add_cases([Case { path: name.clone().into(), name, group, test }]);
}
