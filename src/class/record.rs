//! What is recorded beside the students' results: what they were graded with, and what to beware of.

use super::batch::Batch;
use super::intake::Class;
use super::similar;
use crate::exec::machine::Machine;
use crate::exec::sandbox;
use crate::feedback::appeals;
use crate::results::{
    FORMAT, Layout, Protections, Results, Student, TaskRecord, TaskResult, rubric_marks,
};
use crate::suite::Suite;
use crate::util::text::{counted, one_line};
use std::collections::HashSet;
use std::path::Path;

/// What the programs were built and run with.
#[derive(Default)]
pub struct Environment {
    compiler: Option<String>,
    /// Those that come before a task's own.
    compiler_flags: Vec<String>,
    protections: Protections,
}

impl Environment {
    pub fn new(machine: &Machine) -> Environment {
        // Ready executables need no compiler.
        let compiler = machine.compiler().ok();
        Environment {
            compiler: compiler.map(|compiler| compiler.version.clone()),
            compiler_flags: compiler.map(|compiler| compiler.own_flags()).unwrap_or_default(),
            protections: protections(machine),
        }
    }
}

/// The whole of `results.json`, as it is to be written into `out`.
pub fn results(
    batch: Batch,
    students: Vec<Student>,
    environment: Environment,
    out: &Path,
) -> Results {
    let Batch { class, suites, side_files, adjustments, .. } = batch;
    let about_tasks = suites.iter().flat_map(|suite| warnings(suite, &class, &students));
    let mut warnings: Vec<String> = class.warnings.iter().cloned().chain(about_tasks).collect();
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    Results {
        format: FORMAT,
        c4grade: env!("CARGO_PKG_VERSION").into(),
        layout: class.layout,
        tasks: suites.iter().map(|suite| task_record(suite, &students, &environment)).collect(),
        compiler: environment.compiler,
        protections: environment.protections,
        // It serves only to find the other two.
        reports_folder: (side_files.roster.is_some() || side_files.adjustments.is_some())
            .then(|| absolute(out))
            .flatten(),
        roster_file: side_files.roster.as_deref().and_then(absolute),
        adjustments_file: side_files.adjustments.as_deref().and_then(absolute),
        adjustments_hash: adjustments.hash,
        marks_hash: None,
        run: None,
        lab_rubric: (suites.first())
            .filter(|_| students.iter().any(|student| student.total.is_some()))
            .map(|suite| suite.settings.lab_rubric.clone())
            .unwrap_or_default(),
        warnings,
        unclaimed_files: class.unclaimed_files,
        similar: similar::pairs(&students, &suites),
        students,
    }
}

fn task_record(suite: &Suite, students: &[Student], environment: &Environment) -> TaskRecord {
    let results = students.iter().flat_map(|student| &student.tasks);
    TaskRecord {
        task: suite.name.clone(),
        suite: one_line(suite.origin.to_string()),
        suite_hash: suite.hash(),
        compiler_flags: [&environment.compiler_flags[..], &suite.settings.compile.flags].concat(),
        max_score: suite.max_score() + rubric_marks(&suite.settings.rubric),
        rubric: suite.settings.rubric.clone(),
        groups: suite.settings.groups.iter().map(|group| group.name.clone()).collect(),
        failed_cases: appeals::failed_cases(suite, results.filter(|r| r.task == suite.name)),
    }
}

/// `None` for what cannot be read again, such as a pipe.
fn absolute(path: &Path) -> Option<String> {
    let found = path
        .canonicalize()
        .inspect_err(|error| tracing::debug!("{} is not remembered: {error}", path.display()));
    found.ok().filter(|path| path.is_file() || path.is_dir())?.to_str().map(String::from)
}

fn protections(machine: &Machine) -> Protections {
    let sandbox::Granted { files, system_calls, fixed_paths, fixed_addresses } =
        machine.protections();
    Protections { files, system_calls, fixed_paths, fixed_addresses }
}

fn warnings(suite: &Suite, class: &Class, students: &[Student]) -> Vec<String> {
    let task = &suite.name;
    let mut warnings = suite.warnings();
    let published = suite.published_hidden().len();
    if published > 0 {
        warnings.push(format!(
            "{task} uses {} that anyone can read in c4grade's repository. For a private set, run \
             `c4grade init .` and then `c4grade case generate --replace-hidden`.",
            counted(published, "hidden case")
        ));
    }
    let attempts = class.people.iter().filter_map(|person| person.attempts.last());
    let untimed =
        attempts.filter(|attempt| attempt.time.is_none() && !attempt.files.is_empty()).count();
    // A lab has one deadline.
    let owner = if suite.origin.is_lab() { "The lab" } else { task };
    if suite.settings.deadline.is_some() && untimed > 0 && class.layout != Layout::Canvas {
        warnings.push(format!(
            "{owner} has a deadline, but there is no time for {}, so they count as on time. Pass a \
             --roster with a `submitted` column.",
            counted(untimed, "submission")
        ));
    }
    let own = students.iter().flat_map(|student| &student.tasks).filter(|r| r.task == *task);
    warnings.extend(wrong_task(own));
    warnings
}

/// A warning, if most of one task's programs seem to be written for another.
pub fn wrong_task<'a>(results: impl Iterator<Item = &'a TaskResult>) -> Option<String> {
    let programs: Vec<_> = results.filter(|result| result.source.is_some()).collect();
    let others: Vec<&String> = programs.iter().filter_map(|r| r.looks_like.as_ref()).collect();
    let count = others.len();
    let all = programs.len();
    let task = &programs.first()?.task;
    let other = others.first()?;
    (count * 2 > all).then(|| format!(
        "WRONG TASK? {count} of {all} programs graded as `{task}` look like programs for `{other}`. \
         Do not use these scores: grade again, adding `--task {other} --replace`."
    ))
}
