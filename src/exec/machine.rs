//! The real [`Executor`]: this computer's compiler and sandbox, with each build done only once.

use super::cache::Cache;
use super::compile::{Build, Compiler};
use super::monitor::{self, Monitor};
use super::runner::{CachedRunner, Standing};
use super::sandbox::reach::Secrets;
use super::sandbox::{End, Granted, Job, Limits, Role, Sandbox, User};
use super::{Built, Executor, Runner, steady};
use crate::c::Sources;
use crate::c::instrument::{Instrumented, instrument};
use crate::util::problem::{bad_input, refuse};
use crate::util::shutdown::lock;
use crate::util::{hash, text};
use anyhow::{Context, Result, anyhow};
use serde_bytes::ByteBuf;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

/// Raised whenever what the cache holds, or what it means, changes within a version.
const CACHE_FORMAT: u32 = 3;

/// Changes whenever a shared library is installed, the C library included.
const LIBRARY_INDEX: &str = "/etc/ld.so.cache";

/// Builds and runs programs on this computer.
pub struct Machine {
    shared: Arc<Shared>,
    builds_made: AtomicUsize,
    /// The monitor's library, once it has been built.
    monitor_object: Mutex<Option<ByteBuf>>,
}

/// What a machine's runners need of it.
pub(super) struct Shared {
    pub sandbox: Sandbox,
    pub cache: Cache,
    /// Holds c4grade's own two libraries, which take longer to build than a student's program.
    libraries: Cache,
    pub secrets: Secrets,
    pub compiler: Result<Compiler, String>,
    /// All that a build or a run depends on, apart from what it is given.
    pub system: [u8; 32],
    pub runs_made: AtomicUsize,
    steady_library: OnceLock<Vec<u8>>,
    /// Held while that is built.
    building_library: Mutex<()>,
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
        let sandbox = sandbox?;
        // Only glibc keeps this index.
        let libraries = Path::new(LIBRARY_INDEX).metadata().and_then(|file| file.modified()).ok();
        let own_code = (env!("CARGO_PKG_VERSION"), CACHE_FORMAT, steady::SOURCE);
        let system =
            hash::digest(&(own_code, sandbox.protections, user, libraries, compiler.is_ok()));
        let shared = Shared {
            sandbox,
            libraries: Cache::of_user(!cache.is_distrusted()),
            cache,
            secrets,
            compiler,
            system: system.into(),
            runs_made: AtomicUsize::new(0),
            steady_library: OnceLock::new(),
            building_library: Mutex::new(()),
        };
        Ok(Machine {
            shared: Arc::new(shared),
            builds_made: AtomicUsize::new(0),
            monitor_object: Mutex::default(),
        })
    }

    /// Which of the sandbox's features this system grants.
    pub fn protections(&self) -> Granted {
        self.shared.sandbox.protections
    }

    /// What could make marks here differ from those on another machine, as whole sentences.
    pub fn warnings(&self) -> Vec<String> {
        self.shared.compiler.iter().filter_map(Compiler::warning).collect()
    }

    /// How many builds were not found in the cache.
    pub fn builds_made(&self) -> usize {
        self.builds_made.load(Relaxed)
    }

    /// How many runs were not found in the cache.
    pub fn runs_made(&self) -> usize {
        self.shared.runs_made.load(Relaxed)
    }

    /// Removes what the cache has long held unused.
    pub fn prune_cache(&self) {
        self.shared.cache.prune();
    }

    /// The `Err` tells the user how to get one.
    pub fn compiler(&self) -> Result<&Compiler> {
        self.shared.compiler.as_ref().map_err(|cause| bad_input!("{cause}"))
    }

    /// Tells a broken compiler or a bad flag from a student's mistake.
    pub fn prove_compiler(&self, flags: &[String]) -> Result<()> {
        let version = &self.compiler()?.version;
        let built = self.build(&Sources::trial(), flags, Role::Student)?;
        let Some(runner) = built.runner else {
            refuse!(
                "{version} cannot build a small valid program with the flags `{}`:\n{}\n\
                 Check [compile] flags in task.toml, and that the C library's headers are \
                 installed (Debian, Ubuntu: `apt install build-essential`)",
                flags.join(" "),
                built.messages.trim()
            );
        };
        if self.compiler()?.sanitizes(flags) {
            let run = runner.run(&Job::default(), Limits::USUAL)?;
            if run.end != End::Exited(0) {
                refuse!(
                    "a small valid program does not run when {version} builds it with the flags \
                     `{}`:\n{}\nTake -fsanitize out of [compile] flags in task.toml",
                    flags.join(" "),
                    text::excerpt(run.stderr, 300).trim()
                );
            }
        }
        Ok(())
    }

    fn monitor_object(&self) -> Result<ByteBuf> {
        let mut object = lock(&self.monitor_object);
        if let Some(object) = &*object {
            return Ok(object.clone());
        }
        let compiler = self.compiler()?;
        let flags = monitor::OBJECT_FLAGS.map(String::from);
        let built = self.shared.build_own(compiler, &monitor::sources(), &flags, "the monitor")?;
        Ok(object.insert(built).clone())
    }

    fn instrumented(&self, sources: &Sources, flags: &[String]) -> Result<Instrumented> {
        let compiler = self.compiler()?;
        let key = hash::digest(&(self.shared.build_key(compiler, sources, flags).as_bytes(), "-E"));
        let outputs = match self.shared.cache.get(key) {
            Some(outputs) => outputs,
            None => {
                let outputs = compiler.preprocess(&self.shared.sandbox, sources, flags)?;
                self.shared.cache.put(key, &outputs);
                outputs
            }
        };
        instrument(sources, &outputs, &monitor::RESERVED)
    }

    fn compile(&self, sources: &Sources, flags: &[String], role: Role) -> Result<Build> {
        let compiler = self.compiler()?;
        let key = self.shared.build_key(compiler, sources, flags);
        if let Some(build) = self.shared.cache.get(key) {
            return Ok(build);
        }
        self.builds_made.fetch_add(1, Relaxed);
        std::thread::scope(|scope| {
            // The first run will need it, and someone may be waiting for that run.
            if role != Role::Tool && self.shared.steady_library.get().is_none() {
                let started = std::thread::Builder::new()
                    .spawn_scoped(scope, || self.shared.prepare_library());
                if let Err(cause) = started {
                    tracing::debug!("cannot build the steadying library early: {cause}");
                }
            }
            let build = compiler.build(&self.shared.sandbox, sources, flags)?;
            if !build.may_be_chance {
                self.shared.cache.put(key, &build);
            }
            Ok(build)
        })
    }
}

impl Shared {
    /// `None` where it cannot be loaded, or there is no compiler to build it.
    pub fn steady_library(&self) -> Result<Option<&[u8]>> {
        let (Ok(compiler), true) = (&self.compiler, steady::IS_SUPPORTED) else { return Ok(None) };
        let _building = lock(&self.building_library);
        if let Some(library) = self.steady_library.get() {
            return Ok(Some(library));
        }
        let flags = steady::FLAGS.map(String::from);
        let library = self.build_own(compiler, &steady::sources(), &flags, "a shared library")?;
        Ok(Some(self.steady_library.get_or_init(|| library.into_vec())))
    }

    /// A library of c4grade's own, which `what` names for a message.
    fn build_own(
        &self,
        compiler: &Compiler,
        sources: &Sources,
        flags: &[String],
        what: &str,
    ) -> Result<ByteBuf> {
        let key =
            hash::digest(&(self.system, &compiler.identity, compiler.own_flags(), flags, sources));
        if let Some(library) = self.libraries.get(key) {
            return Ok(library);
        }
        let Build { executable, messages, .. } = compiler.build(&self.sandbox, sources, flags)?;
        let library = executable.with_context(|| {
            format!("{} cannot build {what}: {}", compiler.version, messages.trim())
        })?;
        self.libraries.put(key, &library);
        self.libraries.prune();
        Ok(library)
    }

    fn prepare_library(&self) {
        if let Err(cause) = self.steady_library() {
            tracing::debug!("the first run must build the steadying library: {cause:#}");
        }
    }

    fn build_key(&self, compiler: &Compiler, sources: &Sources, flags: &[String]) -> blake3::Hash {
        let installed = self.cache.is_stored().then(|| *compiler.installed_files(flags).as_bytes());
        hash::digest(&(
            self.system,
            &compiler.identity,
            installed,
            compiler.own_flags(),
            flags,
            sources,
        ))
    }
}

impl Executor for Machine {
    fn build(&self, sources: &Sources, flags: &[String], role: Role) -> Result<Built> {
        let Build { executable, messages, hints, place, first_error, .. } =
            self.compile(sources, flags, role)?;
        let Some(executable) = executable else {
            return Ok(Built { runner: None, messages, hints, place, first_error });
        };
        let standing = match role {
            Role::Student if self.compiler()?.sanitizes(flags) => Standing::SanitizedByTask,
            _ => Standing::Asked(role),
        };
        let runner = CachedRunner::load(&self.shared, executable.into_vec(), standing)
            .map_err(|cause| anyhow!("the compiler's output cannot be run: {cause}"))?;
        Ok(Built { runner: Some(Box::new(runner)), messages, ..Built::default() })
    }

    fn load(&self, bytes: Vec<u8>, role: Role) -> Result<Box<dyn Runner>, String> {
        Ok(Box::new(CachedRunner::load(&self.shared, bytes, Standing::Asked(role))?))
    }

    fn monitor(&self, sources: &Sources, flags: &[String]) -> Result<Monitor> {
        let Instrumented { sources, sites, outside_names } = self.instrumented(sources, flags)?;
        let sources = sources.with_file(monitor::OBJECT_FILE, &self.monitor_object()?);
        let mut all_flags = vec![monitor::OBJECT_FILE.to_owned()];
        all_flags.extend(monitor::lasting_flags(flags));
        if all_flags
            .iter()
            .chain(&self.compiler()?.own_flags())
            .any(|f| f.starts_with("-fsanitize"))
        {
            all_flags.push("-fno-sanitize=all".into());
        }
        all_flags.extend(self.compiler()?.monitor_flags());
        let built = self.build(&sources, &all_flags, Role::Sanitized)?;
        let cause = built.first_error.unwrap_or_default();
        let runner =
            built.runner.with_context(|| format!("it does not build with probes: {cause}"))?;
        Ok(Monitor { sites, outside_names, runner })
    }
}
