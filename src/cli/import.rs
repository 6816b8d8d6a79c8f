//! `c4grade import`.

use super::options::Common;
use super::{Exit, output};
use crate::author::import::{self, ImportRequest, ImportedTask, Omissions, Plan};
use crate::util::text;
use anyhow::Result;
use clap::Args;
use std::path::{Path, PathBuf};

const USUAL_FOLDER: &str = "cases";

/// Turn a course's existing tests into a suite, in ./cases or --cases
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade import tests/sum                       Paired files, such as 1.in and 1.out
  c4grade import lab2 --reference solutions      A folder of such folders, as a lab
  c4grade import problems/echo                   A problem package
  c4grade import exercises/bob                   Unity's tests; or OSTEP's, UNSW's or VPL's
  c4grade import tests.json --task hello         Classroom 50's tests, or GitHub Classroom's")]
pub struct Import {
    /// A folder of tests, a problem package, Classroom's list of tests or its repository, or a folder of those
    path: PathBuf,
    /// Make one task of this name [default: the folder's name]
    #[arg(long, value_name = "NAME")]
    task: Option<String>,
    /// The file that students hand in [default: the one that the source compiles, else <task>.c]
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
    /// A solution, which answers inputs that have no output; for a lab, a folder of <task>.c
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
}

impl Import {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let destination = common.named_cases().unwrap_or(Path::new(USUAL_FOLDER));
        let plan = import::import(&ImportRequest {
            source: &self.path,
            destination,
            task: self.task.as_deref(),
            file: self.file.as_deref(),
            reference: self.reference.as_deref(),
        })?;
        output::say(text::printable(account(&plan, destination).join("\n")));
        Ok(Exit::Done)
    }
}

fn account(plan: &Plan, destination: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    if plan.is_lab {
        let tasks = text::counted(plan.tasks.len(), "task");
        lines.push(format!("Wrote a lab of {tasks} to {}.", destination.display()));
    }
    for task in &plan.tasks {
        lines.push(summary(task, destination));
        lines.extend(remarks(&task.notes, &task.omissions, "  "));
    }
    lines.extend(remarks(&plan.notes, &plan.omissions, ""));
    let mut flags = String::new();
    if !plan.is_lab {
        flags += &format!(" --task {}", text::shell_word(&plan.tasks[0].name));
    }
    if destination != Path::new(USUAL_FOLDER) {
        flags += &format!(" --cases {}", text::shell_word(&destination.to_string_lossy()));
    }
    lines
        .push(format!("\nNext:\n  c4grade case verify{flags}\n  c4grade grade SUBMISSIONS{flags}"));
    lines
}

fn summary(task: &ImportedTask, destination: &Path) -> String {
    let hidden = task.cases.iter().filter(|case| case.is_hidden).count();
    let mut line = format!(
        "{}: {} ({} public, {hidden} hidden) from {}, worth {}. Students hand in {}.",
        destination.join(&task.name).display(),
        text::counted(task.cases.len(), "case"),
        task.cases.len() - hidden,
        task.kind,
        (task.marks() * 100.0).round() / 100.0,
        if task.handed_in.is_empty() {
            "a folder with its Makefile".into()
        } else {
            task.handed_in.join(", ")
        }
    );
    let own = task.custom.values().chain(&task.model).chain(&task.provided);
    let own = text::listed(own, usize::MAX);
    if !own.is_empty() {
        line += &format!("\n  With {own}.");
    }
    line
}

fn remarks(notes: &[String], omissions: &Omissions, indent: &str) -> Vec<String> {
    let mut lines: Vec<String> = notes.iter().map(|note| format!("{indent}{note}")).collect();
    if !omissions.is_empty() {
        lines.push(format!("{indent}Not carried over:"));
        lines.extend(omissions.lines(usize::MAX).iter().map(|line| format!("{indent}  {line}")));
    }
    lines
}
