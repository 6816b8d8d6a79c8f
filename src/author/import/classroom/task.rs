//! The tests of one program become a task: its groups, its build and its time limit.

use super::listing::Dialect;
use super::{Accepted, label};
use crate::author::import::plan::{ImportedCase, ImportedTask, ROOMY_COUNT};
use crate::suite::settings::BuildSettings;
use anyhow::Result;

/// A test's limit covers the set-up too. A loop would use all of it.
const MOST_SECONDS: f64 = 10.0;

/// `file` is handed in, unless a compiler command says otherwise.
pub(super) fn build(
    name: String,
    file: Option<String>,
    tests: Vec<Accepted>,
) -> Result<ImportedTask> {
    let dialect = tests[0].entry.dialect;
    let mut task = ImportedTask {
        name,
        kind: match dialect {
            Dialect::Json => "GitHub Classroom's autograding.json",
            Dialect::Workflow => "GitHub Classroom's classroom.yml",
            Dialect::Fifty => "Classroom 50's tests",
        },
        has_own_rule: true,
        handed_in: Vec::from_iter(file),
        requires_exit_zero: dialect != Dialect::Fifty,
        ..Default::default()
    };
    set_build(&mut task, &tests);
    set_time(&mut task, &tests);
    let has_points = tests.iter().any(|test| test.entry.points > Some(0.0));
    for (index, Accepted { entry, test, .. }) in tests.into_iter().enumerate() {
        // Two tests may have one name, and each keeps its own points.
        let group = task.group(&if has_points { index.to_string() } else { String::new() })?;
        task.groups[group].marks = entry.points.unwrap_or(0.0);
        task.cases.push(ImportedCase { name: entry.name, group, is_hidden: entry.is_hidden, test });
    }
    if has_points {
        for (group, case) in task.groups.iter_mut().zip(&task.cases) {
            group.name = case.name.clone();
        }
    } else {
        task.weigh_cases_equally();
    }
    Ok(task)
}

fn set_build(task: &mut ImportedTask, tests: &[Accepted]) {
    let has_commands = tests.iter().any(|own| !own.test.input.way.is_program());
    task.limits.processes = has_commands.then_some(ROOMY_COUNT);
    let program = tests.iter().map(|test| &test.executable).find(|name| !name.is_empty()).cloned();
    if let Some(command) = tests.iter().find_map(|test| test.make.clone()) {
        task.handed_in.clear();
        task.build =
            Some(BuildSettings { program: program.filter(|_| command != "true"), command });
        return;
    }
    let Some(compile) = tests.iter().find_map(|test| test.compile.as_ref()) else {
        let note =
            "No plain compiler command names its source, so check [submission] and the flags.";
        return task.notes.push(note.into());
    };
    task.handed_in = compile.sources.clone();
    // A command calls it by the name that the source gave it.
    let is_renamed =
        !matches!(&compile.sources[..], [one] if *one == format!("{}.c", compile.executable));
    if has_commands && is_renamed {
        let words = ["cc", "-o", &compile.executable]
            .map(String::from)
            .into_iter()
            .chain(compile.sources.clone())
            .chain(compile.flags.clone());
        task.build = Some(BuildSettings {
            command: Vec::from_iter(words).join(" "),
            program: Some(compile.executable.clone()),
        });
    }
    task.flags = Some(compile.flags.clone());
    for flag in &compile.other_flags {
        task.omissions.add(flag, "a compiler flag that is not copied; add it if it is needed");
    }
    for test in tests {
        if test.compile.as_ref().is_some_and(|own| own.flags != compile.flags) {
            let name = format!("the flags of {}", label(&test.entry));
            task.omissions.add(name, "a task is built once, with the flags of its first test");
        }
    }
}

fn set_time(task: &mut ImportedTask, tests: &[Accepted]) {
    let stated = tests.iter().map(|test| test.entry.seconds);
    let seconds = stated.clone().fold(0.0, f64::max).min(MOST_SECONDS);
    task.limits.cpu_seconds = Some(seconds);
    for other in stated.filter(|&other| other != seconds) {
        task.omissions.add(
            if other < 60.0 {
                format!("timeout: {other} s")
            } else {
                format!("timeout: {} min", other / 60.0)
            },
            format!(
                "every case gets {seconds} s, so that loops do not hold up a class; see [limits]"
            ),
        );
    }
}
