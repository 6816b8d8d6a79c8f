//! The services that any stage may call: building a program, and running it, each done only once.

use super::{Built, Executor, Runner};
use crate::c::Sources;
use crate::exec::cache::Cache;
use crate::exec::compile::{Build, Compiler, executable};
use crate::exec::sandbox::reach::Secrets;
use crate::exec::sandbox::{End, Job, Limits, Program, Protections, Role, Run, Sandbox, User};
use crate::util::hash;
use crate::util::problem::{bad_input, refuse};
use crate::util::shutdown::lock;
use anyhow::{Result, anyhow};
use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Changes whenever a shared library is installed, the C library included.
const LIBRARY_INDEX: &str = "/etc/ld.so.cache";
/// A run that printed more is not remembered, so that memory stays flat.
const MOST_REMEMBERED_BYTES: usize = 32 << 10;

pub struct Machine {
    shared: Arc<Shared>,
    secrets: Secrets,
    /// All that a build or a run depends on, apart from the compiler and what it is given.
    system: [u8; 32],
    compiler: Result<Compiler, String>,
}

/// What a machine's runners need of it.
struct Shared {
    sandbox: Sandbox,
    cache: Cache,
    builds_made: AtomicUsize,
    runs_made: AtomicUsize,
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
        let memory = Limits::USUAL.memory;
        let (sandbox, compiler) =
            rayon::join(|| Sandbox::new(user, memory), || Compiler::find(cc, &secrets));
        let (builds_made, runs_made) = Default::default();
        let (sandbox, libraries) =
            (sandbox?, Path::new(LIBRARY_INDEX).metadata().and_then(|file| file.modified()));
        let system = hash::of(&(VERSION, sandbox.protections, user, libraries.ok())).into();
        let shared = Arc::new(Shared { sandbox, cache, builds_made, runs_made });
        Ok(Machine { shared, secrets, system, compiler })
    }

    pub fn protections(&self) -> Protections {
        self.shared.sandbox.protections
    }

    /// How many builds were not found in the cache.
    pub fn builds_made(&self) -> usize {
        self.shared.builds_made.load(Relaxed)
    }

    /// How many runs were not found in the cache.
    pub fn runs_made(&self) -> usize {
        self.shared.runs_made.load(Relaxed)
    }

    /// What could make marks here differ from those on another machine, as whole sentences.
    pub fn warnings(&self) -> Vec<String> {
        self.compiler.iter().filter_map(Compiler::warning).collect()
    }

    pub fn prune_cache(&self) {
        self.shared.cache.prune();
    }

    pub fn compiler(&self) -> Result<&Compiler> {
        self.compiler.as_ref().map_err(|cause| bad_input!("{cause}"))
    }

    fn compile(&self, source: &Sources, flags: &[String]) -> Result<Build> {
        let compiler = self.compiler()?;
        let installed =
            self.shared.cache.is_stored().then(|| *compiler.installed_files(flags).as_bytes());
        let key = hash::of(&(
            self.system,
            &compiler.identity,
            installed,
            compiler.own_flags(),
            flags,
            source,
        ));
        if let Some(build) = self.shared.cache.get(key) {
            return Ok(build);
        }
        self.shared.builds_made.fetch_add(1, Relaxed);
        let build = compiler.build(&self.shared.sandbox, source, flags)?;
        if !build.may_be_chance {
            self.shared.cache.put(key, &build);
        }
        Ok(build)
    }

    /// Tells a broken compiler or a bad flag from a student's mistake.
    pub fn prove_compiler(&self, flags: &[String]) -> Result<()> {
        let build = self.compile(&Sources::trial(), flags)?;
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
}

impl Executor for Machine {
    fn build(&self, sources: &Sources, flags: &[String], role: Role) -> Result<Built> {
        let Build { executable, messages, hints, first_error, .. } =
            self.compile(sources, flags)?;
        let Some(executable) = executable else {
            return Ok(Built { runner: None, messages, hints, first_error });
        };
        let runner = self
            .load(executable.into_vec(), role)
            .map_err(|cause| anyhow!("the compiler's output cannot be run: {cause}"))?;
        Ok(Built { runner: Some(runner), messages, hints, first_error: None })
    }

    fn load(&self, bytes: Vec<u8>, role: Role) -> Result<Box<dyn Runner>, String> {
        let static_memory = executable::static_memory(&bytes);
        let program = executable::program(role, bytes, &self.secrets)?;
        let key = hash::of(&(self.system, program.id));
        let known = Mutex::new(self.shared.cache.get(key).unwrap_or_default());
        let has_news = AtomicBool::new(false);
        Ok(Box::new(CachedRunner {
            machine: self.shared.clone(),
            program,
            static_memory,
            key,
            known,
            has_news,
        }))
    }
}

/// A program that remembers its runs, and stores them in the cache when it is dropped.
struct CachedRunner {
    machine: Arc<Shared>,
    program: Program,
    static_memory: u64,
    key: blake3::Hash,
    known: Mutex<HashMap<[u8; 32], Run>>,
    has_news: AtomicBool,
}

impl Runner for CachedRunner {
    fn run(&self, job: &Job, limits: Limits) -> Result<Run> {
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

    fn id(&self) -> [u8; 32] {
        self.program.id
    }
}

impl Drop for CachedRunner {
    fn drop(&mut self) {
        if self.has_news.load(Relaxed) {
            self.machine.cache.put(self.key, &*lock(&self.known));
        }
    }
}
