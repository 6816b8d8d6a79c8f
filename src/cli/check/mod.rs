//! `c4grade check`.

mod find;
mod lab;
mod program;
mod screen;
mod watch;

use super::input::{self, Exactness};
use super::options::Common;
use super::{Exit, output};
use crate::exec::machine::Machine;
use crate::feedback::{Effort, Search, reproduce};
use crate::grade::Scope;
use crate::report::style::{WARNING, paint};
use crate::suite::{Deliverable, Origin, Suite, Test};
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use clap::Args;
use program::CheckTarget;
use std::path::{Path, PathBuf};

/// Check your program, or all of a lab, on the public cases
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade check
  c4grade check --task score --watch
  c4grade check --search")]
pub struct Check {
    /// A C file, an executable, or the folder that holds the program [default: ./connect.c, or what the task or lab asks for]
    file: Option<PathBuf>,
    /// The task [default: the one that the program's folder or name shows, else replay]
    #[arg(long, value_name = "T")]
    task: Option<String>,
    /// Run just this case, and show any failure in full
    #[arg(long, value_name = "NAME", conflicts_with_all = ["all", "search"])]
    case: Option<String>,
    /// Run just this input (- for stdin), with the arguments and files of any --case
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "search"])]
    input: Option<PathBuf>,
    /// The right output for --input, as printf would take it, if the suite cannot work it out
    #[arg(long, value_name = "TEXT", requires = "input")]
    answer: Option<String>,
    #[command(flatten)]
    exactness: Exactness,
    /// Run the hidden cases too, if the suite has them
    #[arg(long)]
    all: bool,
    /// If the cases pass, try this many random inputs too
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "2000", value_parser = count_of_inputs)]
    search: Option<u32>,
    /// Picks the inputs of --search
    #[arg(long, default_value_t = 1, requires = "search")]
    seed: u64,
    /// Give the verdicts, with no search for causes
    #[arg(long, conflicts_with = "search")]
    quick: bool,
    /// Check again whenever the file is saved
    #[arg(long)]
    watch: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let common = common.for_student()?;
        let machine = common.plain_machine()?;
        let course = common.course(&machine)?;
        let task = self.task(&course.origin);
        let is_for_one_task = self.file.is_some() || self.case.is_some() || self.input.is_some();
        let suites = if is_for_one_task {
            vec![course.suite(task.as_deref())?]
        } else {
            course.assignment_suites(task.as_deref())?
        };
        let typed = self.typed_test(&suites[0])?;
        let mut programs = Vec::new();
        for suite in &suites {
            // In a lab, a search is for those exercises that can make inputs.
            let can_search = suites.len() == 1 || self.search.is_some() && suite.can_make_inputs();
            programs.push(CheckTarget {
                machine: &machine,
                suite,
                named: self.file.as_deref(),
                scope: self.scope(suite, typed.as_ref())?,
                effort: if can_search { self.effort(suite)? } else { self.effort_without_search() },
                prints_json: self.json,
            });
        }
        warn_of_machine(&machine);
        if self.watch { watch::forever(&programs) } else { check_once(&programs) }
    }

    /// As `grade` does, goes by the name of the program's folder, and then by that of its file.
    fn task(&self, origin: &Origin) -> Option<String> {
        let path = self.file.as_deref().unwrap_or(Path::new("."));
        // A folder that is not there is reported when the file is read.
        let folder = if path.is_dir() { path } else { files::folder_of(path) }
            .canonicalize()
            .unwrap_or_default();
        let by_folder = origin.tasks().into_iter().find(|task| folder.ends_with(task));
        let is_whole_lab =
            origin.is_lab() && self.file.is_none() && self.case.is_none() && self.input.is_none();
        let deliverables = origin.deliverables();
        let by_name = Deliverable::task_asking_for(&deliverables, |name| match &self.file {
            Some(file) => file.ends_with(name),
            None => !is_whole_lab && Path::new(name).is_file(),
        });
        self.task.clone().or(by_folder).or(by_name.map(String::from))
    }

    fn typed_test(&self, suite: &Suite) -> Result<Option<Test>> {
        let Some(path) = &self.input else { return Ok(None) };
        let like = self.case.as_deref().map(|name| suite.case(name)).transpose()?;
        let mut test = input::test_for(suite, self.exactness.read(suite, path)?, like);
        if !suite.can_answer(&test) {
            test.stated.stdout = self.answer.as_deref().map(reproduce::printed_by);
        }
        Ok(Some(test))
    }

    fn scope<'a>(&self, suite: &'a Suite, typed: Option<&'a Test>) -> Result<Scope<'a>> {
        if let Some(test) = typed {
            return Ok(Scope::Input(test));
        }
        if let Some(name) = &self.case {
            return Ok(Scope::Case(suite.case(name)?));
        }
        if suite.cases.is_empty() || !self.all && suite.public_cases().is_empty() {
            refuse!(
                "{}: there are no public cases to check with; add some with `c4grade case add`",
                suite.folder().display()
            );
        }
        Ok(if self.all { Scope::All } else { Scope::Public })
    }

    fn effort_without_search(&self) -> Effort {
        if self.quick { Effort::Quick } else { Effort::Usual }
    }

    fn effort(&self, suite: &Suite) -> Result<Effort> {
        let Some(inputs) = self.search else {
            return Ok(self.effort_without_search());
        };
        match suite.probes() {
            Err(cause) => refuse!("the generator of `{}` fails: {cause}", suite.name),
            Ok(_) if !suite.can_make_inputs() => refuse!(
                "the task `{}` cannot make random inputs here; leave out --search",
                suite.name
            ),
            Ok(_) => Ok(Effort::Search(Search { inputs: inputs as usize, seed: self.seed })),
        }
    }
}

fn check_once(programs: &[CheckTarget]) -> Result<Exit> {
    match programs {
        [program] => program.check(),
        exercises => lab::check(exercises),
    }
}

fn warn_of_machine(machine: &Machine) {
    let missing = machine.protections().missing();
    let unconfined =
        (!missing.is_empty()).then(|| format!("running without {}.", missing.join(" and ")));
    for warning in unconfined.into_iter().chain(machine.warnings()) {
        output::remark(format!("{} {warning}", paint(WARNING, "Note:")));
    }
}

fn count_of_inputs(word: &str) -> Result<u32, &'static str> {
    let count = word.parse().ok().filter(|count| (1..=1_000_000).contains(count));
    count.ok_or("write a number from 1 to 1000000, and name any file before --search")
}
