//! `c4grade check`.

mod program;
mod screen;
mod watch;

use super::input::{self, Exactness};
use super::options::Common;
use super::{Exit, output};
use crate::exec::machine::Machine;
use crate::grade::{Effort, Scope, Search};
use crate::report::style::{WARNING, paint};
use crate::suite::{Assignment, Origin, Suite, Test};
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use clap::Args;
use program::Program;
use std::path::{Path, PathBuf};

/// Check one program on the public cases
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade check
  c4grade check --task score --watch
  c4grade check --search")]
pub struct Check {
    /// A C file or an executable [default: ./connect.c]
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
        let machine = common.plain_machine()?;
        let course = common.course(&machine)?;
        let suite = Suite::load(&course, &self.task(&course.origin)?)?;
        let typed = self.typed_test(&suite)?;
        let program = Program {
            machine: &machine,
            suite: &suite,
            named: self.file.as_deref(),
            scope: self.scope(&suite, typed.as_ref())?,
            effort: self.effort(&suite)?,
            prints_json: self.json,
        };
        warn_of_machine(&machine);
        if self.watch { watch::forever(&program) } else { program.check() }
    }

    /// As `grade` does, goes by the name of the program's folder, and then by that of its file.
    fn task(&self, origin: &Origin) -> Result<String> {
        // A folder that is not there is reported when the file is read.
        let folder = files::folder_of(self.file.as_deref().unwrap_or(Path::new("")))
            .canonicalize()
            .unwrap_or_default();
        let by_folder = origin.tasks().into_iter().find(|task| folder.ends_with(task));
        let assignments = origin.assignments();
        let by_name = Assignment::task_asking_for(&assignments, |name| match &self.file {
            Some(file) => file.ends_with(name),
            None => Path::new(name).is_file(),
        });
        origin.task(self.task.as_deref().or(by_folder.as_deref()).or(by_name))
    }

    fn typed_test(&self, suite: &Suite) -> Result<Option<Test>> {
        let Some(path) = &self.input else { return Ok(None) };
        let like = self.case.as_deref().map(|name| suite.case(name)).transpose()?;
        Ok(Some(input::test_for(suite, self.exactness.read(suite, path)?, like)))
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

    fn effort(&self, suite: &Suite) -> Result<Effort> {
        let Some(inputs) = self.search else {
            return Ok(if self.quick { Effort::Quick } else { Effort::Usual });
        };
        match suite.probes() {
            Err(cause) => refuse!("the generator of `{}` fails: {cause}", suite.name),
            Ok([]) => refuse!(
                "the task `{}` cannot make random inputs here; leave out --search",
                suite.name
            ),
            Ok(_) => Ok(Effort::Search(Search { inputs: inputs as usize, seed: self.seed })),
        }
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
