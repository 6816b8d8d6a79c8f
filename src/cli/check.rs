//! `c4grade check`.

use super::options::Common;
use super::{Outcome, complain, output};
use crate::c::Sources;
use crate::exec::machine::Machine;
use crate::grade;
use crate::grade::feedback::Search;
use crate::grade::{Scope, Work};
use crate::report::style::{FAINT, WARNING, paint};
use crate::report::terminal;
use crate::results::Status;
use crate::suite::{Assignment, Origin, Question, Suite};
use crate::util::problem::{at_line, bad_input, refuse};
use crate::util::{files, text};
use anyhow::Result;
use clap::Args;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

const WATCH_INTERVAL: Duration = Duration::from_millis(150);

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
    #[arg(long, value_name = "NAME", conflicts_with_all = ["input", "all", "search"])]
    case: Option<String>,
    /// Run just this input (- for stdin), and show any failure in full
    #[arg(long, value_name = "FILE", conflicts_with_all = ["all", "search"])]
    input: Option<PathBuf>,
    /// Run the hidden cases too, if the suite has them
    #[arg(long)]
    all: bool,
    /// If the cases pass, try this many random inputs too
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "2000", value_parser = count_of_inputs)]
    search: Option<u32>,
    /// Picks the inputs of --search
    #[arg(long, default_value_t = 1, requires = "search")]
    seed: u64,
    /// Check again whenever the file is saved
    #[arg(long)]
    watch: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let (origin, machine) = (common.origin()?, common.plain_machine()?);
        let suite = Suite::load(&common.course(&machine)?, &self.task(&origin)?)?;
        let path = self.file.clone().unwrap_or_else(|| (&suite.settings.submission.file).into());
        let question = self.input.as_deref().map(|input| question(&suite, input)).transpose()?;
        let scope = match (&self.case, &question) {
            (Some(name), _) => Scope::Case(suite.case(name)?),
            (_, Some(question)) => Scope::Input(question),
            _ if !suite.cases.iter().any(|case| self.all || !case.is_hidden()) => {
                refuse!(
                    "{}: there are no public cases to check with; add some with `c4grade case add`",
                    suite.folder().display()
                )
            }
            _ => {
                if self.all {
                    Scope::All
                } else {
                    Scope::Public
                }
            }
        };
        if self.search.is_some() && suite.probes().is_empty() {
            refuse!("the task `{}` cannot make random inputs here; leave out --search", suite.name);
        }
        let missing = machine.protections().missing();
        if !missing.is_empty() {
            output::remark(format!(
                "{} running without {}.",
                paint(WARNING, "Note:"),
                missing.join(" and ")
            ));
        }
        if !self.watch {
            return self.once(&machine, &suite, &path, scope);
        }
        // Some editors save by replacing the file, so its contents are watched and not its inode.
        let state = || {
            files::read(&path)
                .ok()
                .map(|bytes| crate::util::hash::of(&(Sources::on_disk("", &path, &bytes), bytes)))
        };
        loop {
            let checked = state();
            if std::io::stdout().is_terminal() && !self.json {
                output::bytes(b"\x1b[2J\x1b[H")?;
            }
            self.once(&machine, &suite, &path, scope).unwrap_or_else(|error| complain(&error));
            output::remark(paint(FAINT, "Watching for changes; Ctrl-C stops."));
            while state() == checked {
                std::thread::sleep(WATCH_INTERVAL);
            }
            // A save may take more than one write.
            std::thread::sleep(WATCH_INTERVAL / 3);
        }
    }

    /// As `grade` does, goes by the name of the program's folder, and then by that of its file.
    fn task(&self, origin: &Origin) -> Result<String> {
        let folder =
            files::folder_of(self.file.as_deref().unwrap_or(Path::new(""))).canonicalize().ok();
        let by_folder = origin
            .tasks()
            .into_iter()
            .find(|task| folder.as_ref().is_some_and(|f| f.ends_with(task)));
        let is_there = |name: &str| {
            self.file.as_ref().map_or(Path::new(name).is_file(), |file| file.ends_with(name))
        };
        let asked = origin.assignments();
        let by_name = Assignment::task_asking_for(&asked, is_there);
        origin.task(self.task.as_deref().or(by_folder.as_deref()).or(by_name))
    }

    fn once(&self, machine: &Machine, suite: &Suite, path: &Path, scope: Scope) -> Result<Outcome> {
        let wanted = &suite.settings.submission.file;
        if self.file.is_none() && !path.exists() {
            refuse!(
                "there is no {wanted} in this folder; go to the folder that holds it, or name your file: c4grade check FILE"
            );
        }
        let shown = path.display().to_string();
        if !path.is_file() && suite.origin.tasks().contains(&shown) {
            refuse!("{shown}: that is a task, not a file; write `c4grade check --task {shown}`");
        }
        if suite.task.input_file().is_some_and(|input| path.ends_with(input)) {
            refuse!("{shown}: that is an input, not a program; name it after --input");
        }
        let bytes = files::read(path)?;
        let is_ready =
            files::is_executable(&bytes) && path.extension().is_none_or(|ending| ending != "c");
        let source = (!is_ready).then(|| Sources::on_disk(wanted, path, &bytes));
        if !is_ready {
            machine.compiler()?;
        }
        let work = Work { file: shown, bytes, source };
        let search = self.search.map(|inputs| Search { inputs: inputs as usize, seed: self.seed });
        let mut result = grade::assess(machine, suite, &work, scope, search);
        if result.status == Status::CompileError && !is_ready {
            machine.prove_compiler(&suite.settings.compile.flags)?;
        }
        if result.status == Status::CompileError {
            // The compiler's messages say it in full.
            result.flags.clear();
        }
        if !is_ready && !path.ends_with(wanted) && !suite.settings.submission.accept_wrong_name {
            result
                .notes
                .push(format!("Hand it in as {wanted}: a file with any other name is not marked."));
        }

        let heading = format!(
            "Checking {} as `{}`, with {}",
            text::one_line(&work.file),
            suite.name,
            suite.origin
        );
        if self.json {
            output::remark(heading);
            output::bytes(format!("{}\n", serde_json::to_string_pretty(&result)?).as_bytes())?;
        } else {
            let (noun, in_full) = match scope {
                Scope::Public => ("public case", false),
                Scope::All => ("case", false),
                Scope::Case(_) => ("case", true),
                Scope::Input(_) => ("input", true),
            };
            output::say(format!(
                "{}\n{}",
                paint(FAINT, heading),
                terminal::check(&result, noun, in_full)
            ));
            match search.filter(|_| result.is_flawless()) {
                Some(Search { seed, .. }) => {
                    output::say(format!("No random input failed (seed {seed})."))
                }
                None if result.is_flawless()
                    && matches!(scope, Scope::Public)
                    && suite.task.has_reference() =>
                {
                    output::say(paint(
                        FAINT,
                        "Grading uses more cases than these. --search tries random inputs too.",
                    ));
                }
                None => {}
            }
        }
        Ok(if result.status == Status::Error {
            Outcome::HarnessFailed
        } else {
            Outcome::failed_if(!result.is_flawless())
        })
    }
}

fn count_of_inputs(word: &str) -> Result<u32, &'static str> {
    let count = word.parse().ok().filter(|count| (1..=1_000_000).contains(count));
    count.ok_or("write a number from 1 to 1000000, and name any file before --search")
}

/// Reads and validates an input that the user names.
pub fn question(suite: &Suite, path: &Path) -> Result<Question> {
    let shown = if path == Path::new("-") { Path::new("stdin") } else { path };
    let input = suite.task.clean(&files::read_text(path)?);
    let input = input.map_err(|error| bad_input!("{}", at_line(shown, error.line, error.cause)))?;
    let known = suite.with_input(&input);
    if known.is_none() && !suite.task.has_reference() {
        refuse!("{}: this suite has answers for its own cases only; use --case", shown.display());
    }
    Ok(known.map_or_else(|| Question::new(input), |case| case.question.clone()))
}
