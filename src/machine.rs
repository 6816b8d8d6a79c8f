//! The services that any stage may call: building a program, and running it, each done only once.

use crate::cache::Cache;
use crate::compile::{Build, Compiler, Source, executable};
use crate::hash;
use crate::problem::{bad_input, refuse};
use crate::sandbox::reach::Secrets;
use crate::sandbox::{End, Job, Limits, Program, Role, Run, Sandbox, User};
use crate::shutdown::lock;
use anyhow::Result;
use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Changes whenever a shared library is installed, the C library included.
const LIBRARY_INDEX: &str = "/etc/ld.so.cache";
/// A run that printed more is not remembered, so that memory stays flat.
const MOST_REMEMBERED_BYTES: usize = 32 << 10;

pub struct Machine {
    pub sandbox: Sandbox,
    pub cache: Cache,
    /// How many builds and runs were not found in the cache.
    pub builds_made: AtomicUsize,
    pub runs_made: AtomicUsize,
    secrets: Secrets,
    /// All that a build or a run depends on, apart from the compiler and what it is given.
    system: [u8; 32],
    compiler: Result<Compiler, String>,
}

impl Machine {
    /// No program that this machine runs can read what is under the `private` paths.
    pub fn new(
        cc: Option<&str>,
        private: &[&Path],
        user: Option<User>,
        cache: Cache,
    ) -> Result<Self> {
        let secrets = Secrets::new(private);
        let memory = crate::settings::Limits::default().for_sandbox().memory;
        let (sandbox, compiler) =
            rayon::join(|| Sandbox::new(user, memory), || Compiler::find(cc, &secrets));
        let (builds_made, runs_made) = Default::default();
        let (sandbox, libraries) =
            (sandbox?, Path::new(LIBRARY_INDEX).metadata().and_then(|file| file.modified()));
        let system = hash::of(&(VERSION, sandbox.protections, user, libraries.ok())).into();
        Ok(Machine { sandbox, cache, builds_made, runs_made, secrets, system, compiler })
    }

    pub fn compiler(&self) -> Result<&Compiler> {
        self.compiler.as_ref().map_err(|cause| bad_input!("{cause}"))
    }

    pub fn build(&self, source: &Source, flags: &[String]) -> Result<Build> {
        let compiler = self.compiler()?;
        let key = hash::of(&(self.system, &compiler.identity, compiler.own_flags(), source, flags));
        if let Some(build) = self.cache.get(key) {
            return Ok(build);
        }
        self.builds_made.fetch_add(1, Relaxed);
        let build = compiler.build(&self.sandbox, source, flags)?;
        self.cache.put(key, &build);
        Ok(build)
    }

    /// Tells a broken compiler or a bad flag from a student's mistake.
    pub fn prove_compiler(&self, flags: &[String]) -> Result<()> {
        let build = self.build(&Source::trial(), flags)?;
        if build.executable.is_none() {
            refuse!(
                "{} cannot build a small valid program with the flags `{}`:\n{}\n\
                 Check [compile] flags in task.toml, and that the C library's headers are \
                 installed (Debian, Ubuntu: `apt install build-essential`)",
                self.compiler()?.version,
                flags.join(" "),
                build.messages.trim()
            );
        }
        Ok(())
    }

    /// The `Err` says why these bytes cannot be run.
    pub fn load(self: &Arc<Self>, role: Role, bytes: Vec<u8>) -> Result<Runner, String> {
        let static_memory = executable::static_memory(&bytes);
        let program = executable::program(role, bytes, &self.secrets)?;
        let key = hash::of(&(self.system, program.id));
        let known = Mutex::new(self.cache.get(key).unwrap_or_default());
        let has_news = AtomicBool::new(false);
        Ok(Runner { machine: self.clone(), program, static_memory, key, known, has_news })
    }
}

/// A program that remembers its runs, and stores them in the cache when it is dropped.
pub struct Runner {
    machine: Arc<Machine>,
    program: Program,
    static_memory: u64,
    key: blake3::Hash,
    known: Mutex<HashMap<[u8; 32], Run>>,
    has_news: AtomicBool,
}

impl Runner {
    pub fn run(&self, job: &Job, limits: Limits) -> Result<Run> {
        let id = hash::of(&(job, limits)).into();
        if let Some(run) = lock(&self.known).get(&id) {
            return Ok(run.clone());
        }
        self.machine.runs_made.fetch_add(1, Relaxed);
        let mut run = self.machine.sandbox.run(&self.program, job, limits)?;
        // This is what a machine that is short of memory does to a program, so it gets another go.
        if run.end == End::Signalled(libc::SIGKILL) {
            run = self.machine.sandbox.run(&self.program, job, limits)?;
        }
        // The kernel kills a program whose arrays do not fit before it starts, as if it had crashed.
        let never_started =
            matches!(run.end, End::Signalled(_)) && run.cpu < Duration::from_millis(50);
        if never_started && self.static_memory > limits.memory * 4 {
            run.end = End::TooMuchMemory;
        }
        // A tool's waiting is measured by the clock, and so depends on how busy the machine is.
        let may_be_chance = run.end == End::Signalled(libc::SIGKILL)
            || run.end == End::StillWaiting && self.program.role == Role::Tool;
        if !may_be_chance && run.stdout.len() <= MOST_REMEMBERED_BYTES {
            lock(&self.known).insert(id, run.clone());
            self.has_news.store(true, Relaxed);
        }
        Ok(run)
    }

    /// Equal for two builds that came to the same executable.
    pub fn id(&self) -> [u8; 32] {
        self.program.id
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if self.has_news.load(Relaxed) {
            self.machine.cache.put(self.key, &*lock(&self.known));
        }
    }
}
