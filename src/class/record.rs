//! What is recorded beside the students' results: what they were graded with, and what to beware of.

use super::batch::Batch;
use crate::class::intake::Class;
use crate::exec::machine::Machine;
use crate::exec::sandbox;
use crate::results::{FORMAT, Protections, Results, Student, TaskRecord, TaskResult};
use crate::suite::Suite;
use crate::util::text::{counted, one_line};
use std::path::Path;

pub fn results(
    batch: &Batch,
    class: Class,
    students: Vec<Student>,
    roster: Option<&Path>,
    adjustments: Option<&Path>,
) -> Results {
    let compiler = batch.machine.compiler().ok();
    let own_flags = compiler.map(|compiler| compiler.own_flags()).unwrap_or_default();
    let task = |suite: &Suite| TaskRecord {
        task: suite.name.clone(),
        suite: one_line(suite.origin.to_string()),
        suite_hash: suite.hash(),
        compiler_flags: [&own_flags[..], &suite.settings.compile.flags].concat(),
        max_score: suite.max_score(),
        groups: suite.settings.groups.iter().map(|group| group.name.clone()).collect(),
    };
    let absolute = |path: &Path| {
        Some(path.canonicalize().ok().filter(|path| path.is_file())?.to_str()?.to_owned())
    };
    let of_tasks = batch.suites.iter().flat_map(|suite| warnings(suite, &class, &students));
    Results {
        format: FORMAT,
        c4grade: env!("CARGO_PKG_VERSION").into(),
        layout: class.layout,
        compiler: compiler.map(|compiler| compiler.version.clone()),
        protections: protections(batch.machine),
        roster_file: roster.and_then(absolute),
        adjustments_file: adjustments.and_then(absolute),
        adjustments_hash: batch.adjustments.hash.clone(),
        warnings: class.warnings.iter().cloned().chain(of_tasks).collect(),
        tasks: batch.suites.iter().map(task).collect(),
        students,
    }
}

fn protections(machine: &Machine) -> Protections {
    let sandbox::Protections { files, system_calls, fixed_paths, fixed_addresses } =
        machine.protections();
    Protections { files, system_calls, fixed_paths, fixed_addresses }
}

fn warnings(suite: &Suite, class: &Class, students: &[Student]) -> Vec<String> {
    let task = &suite.name;
    let mut warnings = Vec::new();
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
    if suite.settings.deadline.is_some()
        && untimed > 0
        && class.layout != crate::results::Layout::Canvas
    {
        warnings.push(format!(
            "{task} has a deadline, but there is no time for {}, so they count as on time. Pass a \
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
    let (count, all) = (others.len(), programs.len());
    let (task, other) = (&programs.first()?.task, others.first()?);
    (count * 2 > all).then(|| format!(
        "WRONG TASK? {count} of {all} programs graded as `{task}` look like programs for `{other}`. \
         Do not use these scores: grade again, adding `--task {other} --replace`."
    ))
}
