//! The flags that several commands share.

use crate::exec::cache::Cache;
use crate::exec::machine::Machine;
use crate::exec::sandbox::{User, keep_to_own_core};
use crate::games;
use crate::suite::{Course, Origin};
use anyhow::Result;
use clap::Args;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Args, Clone)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// The suite's folder [default: ./cases if it holds a suite, else the built-in suite]
    #[arg(long, global = true, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// The C compiler, gcc or clang [default: the task's, else $CC, else cc]
    #[arg(long, global = true, value_name = "COMMAND")]
    cc: Option<String>,
    /// How many programs run at once [default: the number of cores]
    #[arg(long, short, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=512))]
    jobs: Option<u16>,
    /// Say on stderr why each thing was done, or not done
    #[arg(long, short, global = true)]
    verbose: bool,
}

impl Common {
    pub fn start_log(&self) {
        if self.verbose {
            let log = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG);
            log.with_writer(std::io::stderr)
                .without_time()
                .with_level(false)
                .with_target(false)
                .init();
        }
    }

    /// Only a batch keeps them to their cores: a server's many checks would all start on the first.
    pub fn start_workers(&self, is_batch: bool) -> Result<()> {
        let threads = self.jobs.map_or(0, usize::from);
        // Workers that wait for one student's cases take up other students meanwhile.
        Ok(rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(32 << 20)
            .start_handler(move |worker| {
                if is_batch {
                    keep_to_own_core(worker, rayon::current_num_threads());
                }
            })
            .build_global()?)
    }

    /// What `--cases` says, whether or not a suite is there.
    pub fn named_cases(&self) -> Option<&Path> {
        self.cases.as_deref()
    }

    /// What `--cc` says, or else the suite, or else `CC`.
    pub fn named_compiler(&self) -> Result<Option<String>> {
        if self.cc.is_some() {
            return Ok(self.cc.clone());
        }
        Ok(self.origin()?.compiler()?.map(|stated| stated.command).or_else(compiler_variable))
    }

    /// A student may be in any folder of a kit, and may lack the course's compiler.
    pub fn for_student(&self) -> Result<Common> {
        let mut common = self.clone();
        if self.cases.is_none() {
            let depth = std::env::current_dir()?.components().count();
            let mut above = (0..depth).map(|steps| PathBuf::from("../".repeat(steps)));
            let origin = above.find_map(|folder| Origin::holding_suite(folder.join("cases")));
            common.cases = origin.and_then(|origin| origin.folder().map(PathBuf::from));
        }
        if self.cc.is_none() && common.origin()?.compiler()?.is_some_and(|own| !own.is_installed())
        {
            common.cc = Some(compiler_variable().unwrap_or_default());
        }
        Ok(common)
    }

    pub fn origin(&self) -> Result<Origin> {
        Origin::choose(Path::new(""), self.cases.as_deref())
    }

    /// The suite and the `private` paths are kept from programs, wherever they are.
    pub fn machine(
        &self,
        private: &[&Path],
        user: Option<User>,
        cache: Cache,
    ) -> Result<Arc<Machine>> {
        let origin = self.origin()?;
        let private: Vec<&Path> = private.iter().copied().chain(origin.folder()).collect();
        Ok(Arc::new(Machine::new(self.named_compiler()?.as_deref(), &private, user, cache)?))
    }

    /// For a command that keeps nothing between runs.
    pub fn plain_machine(&self) -> Result<Arc<Machine>> {
        self.machine(&[], None, Cache::default())
    }

    pub fn course(&self, machine: &Arc<Machine>) -> Result<Course> {
        Ok(Course {
            origin: self.origin()?,
            executor: machine.clone(),
            built_in: games::definition,
        })
    }

    /// For a command that runs only staff's programs.
    pub fn plain_course(&self) -> Result<Course> {
        self.course(&self.plain_machine()?)
    }
}

fn compiler_variable() -> Option<String> {
    std::env::var("CC").ok()
}

/// For commands that run other people's programs.
#[derive(Args)]
pub struct Trust {
    /// Run a ready executable named `connect` where a student has no source
    #[arg(long)]
    pub allow_executables: bool,
    /// Go on where this system lacks a protection; the results record that
    #[arg(long)]
    pub allow_unconfined: bool,
    /// As root, run the compiler and the programs as this user
    #[arg(long, value_name = "USER")]
    pub run_as: Option<String>,
}

impl Trust {
    pub fn user(&self) -> Result<Option<User>> {
        self.run_as.as_deref().map(User::named).transpose()
    }
}
