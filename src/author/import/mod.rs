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
use crate::suite::settings::is_plain_name;
use crate::util::problem::refuse;
use anyhow::Result;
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

fn check_names(request: &ImportRequest) -> Result<()> {
    if let Some(task) = request.task.filter(|task| !is_plain_name(task)) {
        refuse!("--task: `{task}` cannot name a folder; use letters, digits, `-`, `_` and `.`");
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
