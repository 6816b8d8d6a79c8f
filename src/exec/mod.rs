//! Building and running programs. Other modules do that through [`Executor`] and [`Runner`], so
//! that their tests can put a scripted program in place of a real one.

pub mod cache;
mod commands;
pub mod compile;
pub mod doctor;
#[cfg(test)]
pub mod fake;
pub mod machine;
mod make;
pub mod monitor;
mod objects;
mod python;
mod runner;
pub mod sandbox;
mod steady;
#[cfg(all(test, target_os = "linux"))]
pub mod tests;
mod variants;

pub use sandbox::conversation::{ACCEPTED, Conversation, Partner, Pause, REJECTED, Referee};
pub use sandbox::{End, Job, Limits, Role, Run, Session};

pub use make::Make;

use crate::c::Sources;
use anyhow::Result;
use std::collections::BTreeSet;

/// Makes programs ready to run. An `Err` is the machine's fault, and never the program's.
pub trait Executor: Send + Sync {
    /// Compiles the sources, and loads the result.
    fn build(&self, sources: &Sources, flags: &[String], role: Role) -> Result<Built>;

    /// The same, by a command that is run on a copy of the files.
    fn make(&self, _sources: &Sources, _make: Make) -> Result<Built> {
        anyhow::bail!("this executor runs no commands")
    }

    /// Loads a ready executable or a script. The `Err` says why these bytes cannot be run.
    fn load(&self, executable: Vec<u8>, role: Role) -> Result<Box<dyn Runner>, String>;

    /// The compiler's other uses, for feedback. A scripted executor has none.
    fn toolchain(&self) -> Result<&machine::Machine> {
        anyhow::bail!("this executor has no compiler")
    }
}

/// One program, ready to run any number of jobs.
pub trait Runner: Send + Sync {
    /// An `Err` is the machine's fault. Whatever the program does is in the [`Run`].
    fn run(&self, job: &Job, limits: Limits) -> Result<Run>;

    /// The same job under another clock, process id, address layout and fill of fresh memory.
    /// A sound program does what it does in [`Runner::run`]. For one job the changes are always
    /// the same; they differ from job to job, so several jobs find more than one does.
    fn run_perturbed(&self, job: &Job, limits: Limits) -> Result<Run> {
        self.run(job, limits)
    }

    /// For a verdict. A program runs out of time or memory here only if it would with nothing of
    /// c4grade's in it, and one that is proved endless is not waited for.
    fn run_in_full(&self, job: &Job, limits: Limits) -> Result<Run> {
        self.run(job, limits)
    }

    /// The points at which it turns from printing this `stdout` to reading stdin. It takes another
    /// build, so there are none without the source.
    fn pauses(&self, _job: &Job, _limits: Limits, _stdout: &[u8]) -> Result<Vec<Pause>> {
        Ok(Vec::new())
    }

    /// Begins a run in which the caller is the job's partner.
    fn start(&self, _job: &Job, _limits: Limits) -> Result<Session<'_>> {
        anyhow::bail!("this program cannot be talked to")
    }

    fn sources(&self) -> Option<&Sources> {
        None
    }

    /// How the program for this job was compiled, if that is one of its own.
    fn recipe_for(&self, _job: &Job) -> Option<&Recipe> {
        None
    }

    /// Equal for two builds that came to the same executable.
    fn id(&self) -> [u8; 32];
}

/// One call of the compiler, which can be made again with changes.
#[derive(Clone)]
pub struct Recipe {
    pub sources: Sources,
    pub flags: Vec<String>,
}

/// For loading a suite only to look at it.
pub struct Inert;

impl Executor for Inert {
    fn build(&self, _: &Sources, _: &[String], _: Role) -> Result<Built> {
        anyhow::bail!("nothing is built here")
    }

    fn load(&self, _: Vec<u8>, _: Role) -> Result<Box<dyn Runner>, String> {
        Err("nothing is run here".into())
    }
}

/// What came of compiling a program.
#[derive(Default)]
pub struct Built {
    /// Absent if it does not compile.
    pub runner: Option<Box<dyn Runner>>,
    /// The compiler's own text.
    pub messages: String,
    /// The compiler's first errors, if it does not compile.
    pub errors: Vec<compile::Diagnostic>,
    /// Those that any error names.
    pub files_at_fault: BTreeSet<String>,
    /// Why it is refused, where the compiler's own words do not say.
    pub refusal: Option<String>,
    /// How a command's calls of the compiler would be made as one, if they were seen.
    pub seen: Option<Recipe>,
    /// Why what is tested may not be the program that the student's own build makes.
    pub doubt: Option<String>,
}

impl From<compile::Build> for Built {
    fn from(build: compile::Build) -> Built {
        let compile::Build { messages, errors, files_at_fault, refusal, .. } = build;
        Built { messages, errors, files_at_fault, refusal, ..Built::default() }
    }
}

impl Built {
    /// All that is known of why it does not compile.
    pub fn account(&self) -> String {
        format!("{}{}", self.messages, self.refusal.as_deref().unwrap_or_default())
    }

    /// In one line, if it does not compile.
    pub fn first_error(&self) -> Option<String> {
        self.errors.first().map(compile::Diagnostic::in_one_line).or(self.refusal.clone())
    }
}
