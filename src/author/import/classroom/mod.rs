//! The tests of GitHub Classroom and of Classroom 50. Each program that they run becomes a task.

mod listing;
mod repository;
mod task;
mod workflow;

pub use repository::{listing_in, repository_holding};

use super::plan::{self, Omissions, Plan};
use super::shell::{self, CompilerCall, Step};
use super::{names, survey};
use crate::suite::Test;
use crate::suite::settings::is_plain_name;
use crate::util::problem::refuse;
use crate::util::text;
use anyhow::Result;
use listing::ListedTest;
use repository::Repository;
use std::collections::BTreeMap;
use std::path::Path;

const NEVER_RUN: &str = "a command that only installs or tidies; check that no test needs it";

/// What the tests so far have built.
#[derive(Default)]
struct Builds {
    /// By the executable that each makes.
    calls: BTreeMap<String, CompilerCall>,
    make: Option<String>,
}

/// A test that can be carried over.
struct Accepted {
    entry: ListedTest,
    /// Empty for a command that names none.
    executable: String,
    /// Absent where `make` or the like builds it.
    compile: Option<CompilerCall>,
    make: Option<String>,
    test: Test,
}

impl Accepted {
    fn runs_same_program(&self, other: &Accepted) -> bool {
        match (&self.compile, &other.compile) {
            (Some(one), Some(other)) => one.sources == other.sources,
            _ => {
                self.executable == other.executable
                    || self.executable.is_empty()
                    || other.executable.is_empty()
            }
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
    let mut built = Builds::default();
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
    built: &mut Builds,
    repository: &mut Repository,
    omissions: &mut Omissions,
) -> Result<Accepted, String> {
    let (setup, run) =
        (shell::after_builds(&entry.setup, false), shell::after_builds(&entry.run, true));
    let builds = [(&entry.setup, setup), (&entry.run, run)]
        .map(|(all, rest)| all.trim().strip_suffix(rest).unwrap_or_default());
    for step in builds.into_iter().flat_map(shell::steps) {
        match step {
            Step::Compile(compile) => drop(built.calls.insert(compile.executable.clone(), compile)),
            Step::Make(command) if command.contains("clean") => {}
            Step::Make(command) => built.make = Some(command),
            Step::Other(command)
                if command.starts_with("cmake")
                    || command.contains("gcc")
                    || command.starts_with("cc ")
                    || command.starts_with("clang") =>
            {
                built.make = Some(
                    built.make.iter().chain([&command]).cloned().collect::<Vec<_>>().join(" && "),
                );
            }
            Step::Other(command) => {
                omissions.add(format!("`{command}` in {}", label(&entry)), NEVER_RUN)
            }
            Step::Run(_) => {}
        }
    }
    let command = if setup.is_empty() {
        run.to_owned()
    } else {
        format!("{{ {setup}\n}} >/dev/null 2>&1 </dev/null\n{run}")
    };
    if run.is_empty() {
        return Err("it has no `run`".into());
    }
    if !entry.output_file.is_empty() {
        entry.output = text::decode(&repository.read(&entry.output_file)?);
    }
    let answer = entry.answer()?;
    let typed = match entry.input_file.as_str() {
        "" => entry.input.clone().into(),
        name => repository.read(name)?,
    };
    let is_program = |name: &str| built.calls.contains_key(name) || !is_script(name, repository);
    let called = shell::words(&command).filter_map(|word| word.strip_prefix("./"));
    let mut executable = called.filter(|name| is_program(name)).map(String::from).next();
    let input = match &shell::steps(&command)[..] {
        [Step::Run(call)] if is_program(&call.executable) => {
            executable = Some(call.executable.clone());
            repository.input(call, typed)?
        }
        _ => repository.input_of_command(&command, typed)?,
    };
    // A script calls whatever was built for it.
    let executable = executable.or(built.calls.keys().next().cloned()).unwrap_or_default();
    let compile = built.calls.get(&executable).cloned();
    let calls_make = shell::words(&command).any(|word| word == "make");
    let make =
        built.make.clone().or(calls_make.then(|| "true".into())).filter(|_| compile.is_none());
    let mut test = plan::test(input, Some(answer.text.into()), Some(answer.compare));
    test.stated.status = answer.status;
    Ok(Accepted { entry, executable, compile, make, test })
}

fn is_script(name: &str, repository: &Repository) -> bool {
    ["sh", "bash", "py", "pl", "rb", "js"].contains(&names::ending(name))
        || repository.has_script(name)
}

/// `./sum` comes from `sum.c`, unless the user names the task and no such file is in sight.
fn likely_source(test: &Accepted, repository: &Repository, wanted: Option<&str>) -> Option<String> {
    let path = format!("{}.c", test.executable);
    let name = names::base(&path);
    let is_likely = repository.has(&path) || wanted.is_none() && name != "a.out.c" && name != ".c";
    (is_likely && is_plain_name(name)).then(|| name.into())
}
