//! The command line. Each command reads its flags, calls the stages and prints.

mod case;
mod check;
mod doctor;
mod export;
mod grade;
mod import;
mod init;
mod input;
mod mark;
mod new;
mod options;
mod output;
mod reference;
#[cfg(test)]
mod screens;

use crate::report::style::{BAD, paint};
use crate::results::{Outcome, Status};
use crate::util::problem::BadInput;
use crate::util::{shutdown, text};
use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

/// Grades C assignments safely, with feedback that points to the line
#[derive(Parser)]
#[command(
    name = "c4grade",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  c4grade check                 Check ./connect.c (students)
  c4grade grade download.zip    Grade a class into reports/ (TAs)
  c4grade new sum --from sum.c  Make a task from a solution (instructors)
  c4grade import old-tests      Or from your course's tests
  c4grade init my-course        Or start from the built-in Connect Four suite

Exit status: 0 done; 1 check, verify or audit found a failure; 2 bad usage or input;
3 c4grade itself failed, or a case ended in `error`."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: options::Common,
}

#[derive(Subcommand)]
enum Command {
    Grade(grade::Grade),
    Mark(mark::Mark),
    Check(check::Check),
    Reference(reference::Reference),
    Doctor(doctor::Doctor),
    New(new::New),
    Init(init::Init),
    Import(import::Import),
    #[command(subcommand)]
    Case(case::CaseCommand),
    #[command(subcommand)]
    Export(export::Export),
    /// Print a script that makes a shell complete c4grade's commands
    #[command(after_help = "Example:\n  c4grade completions bash >> ~/.bash_completion")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// The exit statuses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Done = 0,
    FoundFailure = 1,
    BadInput = 2,
    HarnessFailed = 3,
}

impl Exit {
    fn for_result(result: &Outcome) -> Exit {
        if result.status == Status::Error {
            Exit::HarnessFailed
        } else {
            Exit::failed_if(!result.is_flawless())
        }
    }

    fn failed_if(has_failed: bool) -> Exit {
        if has_failed { Exit::FoundFailure } else { Exit::Done }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> ExitCode {
        ExitCode::from(exit as u8)
    }
}

pub fn run() -> Exit {
    dispatch(Cli::parse()).unwrap_or_else(|error| complain(&error))
}

fn complain(error: &anyhow::Error) -> Exit {
    // After a signal, an error is only its echo; this waits for the clean-up to end the process.
    shutdown::uninterrupted(|| ());
    output::remark(format!(
        "{} {}",
        paint(BAD.bold(), "error:"),
        text::printable(format!("{error:#}"))
    ));
    if error.is::<BadInput>() { Exit::BadInput } else { Exit::HarnessFailed }
}

fn dispatch(Cli { command, common }: Cli) -> Result<Exit> {
    shutdown::listen()?;
    common.start_log();
    common.start_workers(matches!(command, Command::Grade(_)))?;
    match command {
        Command::Grade(grade) => grade.run(&common),
        Command::Mark(mark) => mark.run(),
        Command::Check(check) => check.run(&common),
        Command::Reference(reference) => reference.run(&common),
        Command::Doctor(doctor) => doctor.run(&common),
        Command::New(new) => new.run(&common),
        Command::Init(init) => init.run(),
        Command::Import(import) => import.run(&common),
        Command::Case(case) => case.run(&common),
        Command::Export(export) => export.run(&common),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "c4grade", &mut script);
            output::bytes(&script).map(|()| Exit::Done)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_examples_parse(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let examples: Vec<&str> =
            help.lines().filter(|line| line.starts_with("  c4grade")).collect();
        assert!(!examples.is_empty(), "`{}` has no example", command.get_name());
        for example in examples {
            let typed =
                example.trim().split("  ").next().unwrap().split(['<', '>']).next().unwrap();
            let pieces = typed.split('"').enumerate();
            let words =
                pieces.flat_map(|(at, piece)| piece.split(if at % 2 == 0 { ' ' } else { '"' }));
            assert!(
                Cli::try_parse_from(words.filter(|word| !word.is_empty())).is_ok(),
                "{example}"
            );
        }
        command.get_subcommands().for_each(assert_examples_parse);
    }

    #[test]
    fn every_help_has_examples_that_parse() {
        assert_examples_parse(&Cli::command());
    }
}
