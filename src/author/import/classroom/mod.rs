//! The tests of GitHub Classroom and of Classroom 50. Each program that they run becomes a task.

mod listing;
mod repository;
mod shell;
mod task;
mod workflow;

pub use repository::{listing_in, repository_holding};

use super::plan::{self, Omissions, Plan};
use super::{names, survey};
use crate::suite::Test;
use crate::suite::settings::is_plain_name;
use crate::util::problem::refuse;
use crate::util::text;
use anyhow::Result;
use listing::ListedTest;
use repository::Repository;
use shell::{CompilerCall, Invocation, Step};
use std::collections::HashMap;
use std::path::Path;

const NEVER_RUN: &str = "a command, and none is run; check that no test needs it";

/// A test that can be carried over.
struct Accepted {
    entry: ListedTest,
    executable: String,
    /// Absent where `make` or the like builds it.
    compile: Option<CompilerCall>,
    test: Test,
}

impl Accepted {
    fn runs_same_program(&self, other: &Accepted) -> bool {
        match (&self.compile, &other.compile) {
            (Some(one), Some(other)) => one.sources == other.sources,
            _ => self.executable == other.executable,
        }
    }

    fn program_name(&self) -> &str {
        match self.compile.as_ref().map(|compile| &compile.sources[..]) {
            Some([source]) if !source.contains('*') => source.trim_end_matches(".c"),
            _ => names::base(&self.executable),
        }
    }
}

/// Of several programs, `wanted` chooses one.
pub fn read(listing: &Path, root: &Path, wanted: Option<&str>) -> Result<Plan> {
    let mut repository = Repository::new(root)?;
    let mut plan = Plan::default();
    let mut programs = read_tests(listing, wanted, &mut repository, &mut plan.omissions)?;
    if programs.is_empty() {
        let why = plan.omissions.explanation();
        refuse!("{}: none of its tests can be carried over{why}", listing.display());
    }
    if let Some(wanted) = wanted.filter(|_| programs.len() > 1) {
        let Some(index) = programs.iter().position(|tests| tests[0].program_name() == wanted)
        else {
            refuse!(
                "{}: its tests run several programs ({}); give one to --task, or leave that out \
                 to make a lab",
                listing.display(),
                text::listed(programs.iter().map(|tests| tests[0].program_name()), 10)
            );
        };
        let chosen = programs.remove(index);
        for other in std::mem::replace(&mut programs, vec![chosen]).iter().flatten() {
            plan.omissions.add(label(&other.entry), "it runs another program than --task names");
        }
    }
    plan.is_lab = programs.len() > 1;
    let has_points = programs.iter().flatten().any(|test| test.entry.points > Some(0.0));
    for tests in programs {
        let name = if plan.is_lab {
            tests[0].program_name().into()
        } else {
            survey::folder_name(repository.root())?
        };
        if has_points && !tests.iter().any(|test| test.entry.points > Some(0.0)) {
            for test in &tests {
                plan.omissions.add(label(&test.entry), "no test of its program has any points");
            }
            continue;
        }
        let file = likely_source(&tests[0], &repository, wanted);
        plan.tasks.push(task::build(name, file, tests)?);
    }
    Ok(plan)
}

/// The tests of each program.
fn read_tests(
    listing: &Path,
    wanted: Option<&str>,
    repository: &mut Repository,
    omissions: &mut Omissions,
) -> Result<Vec<Vec<Accepted>>> {
    // The tests share one folder, so what one builds is there for the next.
    let mut built = HashMap::new();
    let mut programs: Vec<Vec<Accepted>> = Vec::new();
    for entry in listing::read(listing, wanted)? {
        let name = label(&entry);
        match accept(entry, &mut built, repository, omissions) {
            Ok(test) => match programs.iter_mut().find(|tests| tests[0].runs_same_program(&test)) {
                Some(tests) => tests.push(test),
                None => programs.push(vec![test]),
            },
            Err(reason) => omissions.add(name, reason),
        }
    }
    Ok(programs)
}

fn label(entry: &ListedTest) -> String {
    let points = entry.points.map(|points| format!(" (points: {points})"));
    format!("test \"{}\"{}", entry.name, points.unwrap_or_default())
}

/// The `Err` says why the test is left out.
fn accept(
    mut entry: ListedTest,
    built: &mut HashMap<String, CompilerCall>,
    repository: &mut Repository,
    omissions: &mut Omissions,
) -> Result<Accepted, String> {
    let mut run = shell::steps(&entry.run);
    let last = run.pop_if(|step| matches!(step, Step::Run(_)));
    let only_builds = run.iter().all(|step| matches!(step, Step::Compile(_) | Step::Make(_)));
    let (mut commands, mut unknown) = (Vec::new(), None);
    for step in shell::steps(&entry.setup).into_iter().chain(run) {
        match step {
            Step::Compile(compile) => drop(built.insert(compile.executable.clone(), compile)),
            Step::Make(command) => commands.push(command),
            Step::Other(command) if shell::only_prepares(&command) => commands.push(command),
            Step::Other(command) => unknown = Some(command),
            Step::Run(other) => unknown = Some(format!("./{}", other.executable)),
        }
    }
    let command = text::shortened(&entry.run, 100);
    let (Some(Step::Run(invocation)), true) = (last, only_builds) else {
        return Err(format!("its `run` is not one plain call of a program (`{command}`)"));
    };
    let compile = built.get(&invocation.executable).cloned();
    if compile.is_none() && is_script(&invocation, repository) {
        return Err(format!("its `run` is a script, and none is run (`{command}`)"));
    }
    if let Some(command) = unknown {
        let command = text::shortened(&command, 100);
        return Err(format!("its `setup` may change what it means, and none is run (`{command}`)"));
    }
    if !entry.output_file.is_empty() {
        entry.output = text::decode(&repository.read(&entry.output_file)?);
    }
    let answer = entry.answer()?;
    let typed = match entry.input_file.as_str() {
        "" => entry.input.clone().into(),
        name => repository.read(name)?,
    };
    let input = repository.input(&invocation, typed)?;
    for command in commands {
        omissions.add(format!("`{command}` in {}", label(&entry)), NEVER_RUN);
    }
    let mut test = plan::test(input, Some(answer.text.into()), Some(answer.compare));
    test.stated.status = answer.status;
    Ok(Accepted { entry, executable: invocation.executable, compile, test })
}

fn is_script(invocation: &Invocation, repository: &Repository) -> bool {
    ["sh", "bash", "py", "pl", "rb", "js"].contains(&names::ending(&invocation.executable))
        || repository.has_script(&invocation.executable)
}

/// `./sum` comes from `sum.c`, unless the user names the task and no such file is in sight.
fn likely_source(test: &Accepted, repository: &Repository, wanted: Option<&str>) -> Option<String> {
    let path = format!("{}.c", test.executable);
    let name = names::base(&path);
    let is_likely = repository.has(&path) || wanted.is_none() && name != "a.out.c";
    (is_likely && is_plain_name(name)).then(|| name.into())
}
