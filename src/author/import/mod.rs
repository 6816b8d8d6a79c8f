//! Turns the tests that a course already has into a suite. Nothing from the source is ever run.

mod classroom;
mod folder;
mod kinds;
mod names;
mod ostep;
mod package;
mod paired;
mod place;
mod plan;
mod reference;
mod settings_text;
mod shell;
mod survey;
mod unity;
mod unsw;
mod vpl;
mod yaml;

pub use plan::{ImportedTask, Omissions, Plan};

use crate::c::Language;
use crate::suite::Test;
use crate::suite::settings::is_plain_name;
use crate::util::problem::refuse;
use anyhow::Result;
use plan::ImportedCase;
use std::path::Path;

/// What to import, and where to.
pub struct ImportRequest<'a> {
    pub source: &'a Path,
    /// The suite's folder, which need not exist.
    pub destination: &'a Path,
    pub task: Option<&'a str>,
    /// The file that students hand in.
    pub file: Option<&'a str>,
    /// A solution, or a folder of `<task>.c`.
    pub reference: Option<&'a Path>,
}

/// Writes the whole suite or nothing, and returns what it wrote.
pub fn import(request: &ImportRequest) -> Result<Plan> {
    check_names(request)?;
    let mut plan = survey::plan(request)?;
    if let Some(file) = request.file {
        if plan.is_lab {
            refuse!(
                "--file names one task's file, and {} is a lab, whose files are <task>.c; leave it \
                 out, or make one task with --task",
                request.source.display()
            );
        }
        plan.tasks[0].handed_in = vec![file.into()];
    }
    if let Some(path) = request.reference {
        reference::attach(&mut plan, path)?;
    }
    for task in &mut plan.tasks {
        task.finish()?;
    }
    place::write(&mut plan, request.destination)?;
    Ok(plan)
}

/// Writes a task that has a reference and these cases, which are all it takes to grade.
pub fn start(request: &ImportRequest, public: &[Test], hidden: &[Test]) -> Result<()> {
    check_names(request)?;
    let name = request.task.unwrap_or_default();
    let language = Language::of(&request.source.to_string_lossy());
    let ending = request.source.extension().filter(|_| language.is_some());
    let file =
        format!("{name}.{}", ending.map_or("c".into(), |own| own.to_string_lossy().to_lowercase()));
    let mut task = ImportedTask {
        name: name.into(),
        kind: "a solution",
        handed_in: vec![file],
        ..Default::default()
    };
    let group = task.group("tests")?;
    for (stem, tests) in [("sample", public), ("grown", hidden)] {
        task.cases.extend(tests.iter().zip(1..).map(|(test, number)| ImportedCase {
            name: format!("{stem}-{number}"),
            group,
            is_hidden: stem == "grown",
            test: test.clone(),
        }));
    }
    task.weigh_cases_equally();
    let mut plan = Plan { tasks: vec![task], ..Plan::default() };
    reference::attach_file(&mut plan.tasks[0], request.source)?;
    plan.tasks[0].finish()?;
    place::write(&mut plan, request.destination)
}

fn check_names(request: &ImportRequest) -> Result<()> {
    if let Some(task) = request.task.filter(|task| !is_plain_name(task)) {
        refuse!("`{task}` cannot name a task's folder; use letters, digits, `-`, `_` and `.`");
    }
    if let Some(file) =
        request.file.filter(|file| !is_plain_name(file) || !Language::is_source(file))
    {
        refuse!(
            "--file: `{file}` is not a source file's name with no folder; write one such as sum.c"
        );
    }
    Ok(())
}
