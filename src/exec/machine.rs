//! The real [`Executor`]: this computer's compiler and sandbox, with each build done only once.

use super::cache::Cache;
use super::compile::{Build, Compiler};
use super::objects::SharedObjects;
use super::runner::{CachedRunner, RunKind};
use super::sandbox::reach::{COMMANDS, LIBRARIES, Secrets};
use super::sandbox::{End, Granted, Job, Limits, Role, Sandbox, User};
use super::variants::Variants;
use super::{Built, Executor, Make, Runner, steady};
use crate::c::{Language, Sources};
use crate::util::problem::{bad_input, refuse};
use crate::util::shutdown::lock;
use crate::util::{hash, text};
use anyhow::{Context, Result, anyhow};
use serde_bytes::ByteBuf;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

/// Raised whenever what the cache holds, or what it means, changes within a version.
const CACHE_FORMAT: u32 = 7;

/// Not optimised, as someone is waiting for such a build, and its runs are short.
const OBJECT_FLAGS: [&str; 6] =
    ["-std=gnu17", "-O0", "-w", "-fno-builtin", "-fno-sanitize=all", "-c"];

/// Changes whenever a shared library is installed, the C library included.
const LIBRARY_INDEX: &str = "/etc/ld.so.cache";

/// Builds and runs programs on this computer.
#[derive(Clone)]
pub struct Machine {
    pub(super) shared: Arc<Shared>,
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
    pub builds_made: AtomicUsize,
    pub shared_objects: SharedObjects,
    /// Those of c4grade's own that have been built, by name.
    objects: Mutex<HashMap<&'static str, ByteBuf>>,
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
            builds_made: AtomicUsize::new(0),
            shared_objects: SharedObjects::default(),
            objects: Mutex::default(),
            steady_library: OnceLock::new(),
            building_library: Mutex::new(()),
        };
        Ok(Machine { shared: Arc::new(shared) })
    }

    /// Which of the sandbox's features this system grants.
    pub fn protections(&self) -> Granted {
        self.shared.sandbox.protections
    }

    /// What could make marks here differ from those on another machine, as whole sentences.
    pub fn warnings(&self) -> Vec<String> {
        self.shared.compiler.iter().filter_map(Compiler::warning).collect()
    }

    /// Refuses a machine that lacks a protection, unless that is allowed.
    pub fn admit(&self, allows_unconfined: bool) -> Result<()> {
        let missing = self.protections().missing().join(" and ");
        if !missing.is_empty() && !allows_unconfined {
            refuse!(
                "this system lacks {missing}, so students' programs could do harm here. Use Linux \
                 5.13 or later with Landlock on, or pass --allow-unconfined to go on without"
            );
        }
        Ok(())
    }

    /// The warnings, after one on any protection that programs ran without.
    pub fn caveats(&self) -> Vec<String> {
        let missing = self.protections().missing().join(" and ");
        let unconfined = (!missing.is_empty()).then(|| format!("Programs ran without {missing}."));
        unconfined.into_iter().chain(self.warnings()).collect()
    }

    /// How many builds were not found in the cache.
    pub fn builds_made(&self) -> usize {
        self.shared.builds_made.load(Relaxed)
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
        self.shared.compiler()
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

    /// An object file of c4grade's own, which is built once for each `name`.
    pub fn own_object(&self, name: &'static str, sources: &Sources) -> Result<ByteBuf> {
        self.shared.own_object(name, sources)
    }

    /// What the preprocessor makes of each unit.
    pub fn preprocess(&self, sources: &Sources, flags: &[String]) -> Result<Vec<ByteBuf>> {
        let compiler = self.compiler()?;
        let key = hash::digest(&(self.shared.build_key(compiler, sources, flags).as_bytes(), "-E"));
        if let Some(outputs) = self.shared.cache.get(key) {
            return Ok(outputs);
        }
        let outputs = compiler.preprocess(&self.shared.sandbox, sources, flags)?;
        self.shared.cache.put(key, &outputs);
        Ok(outputs)
    }
}

impl Shared {
    pub fn compiler(&self) -> Result<&Compiler> {
        self.compiler.as_ref().map_err(|cause| bad_input!("{cause}"))
    }

    /// What the system's commands may read. That takes a while to list, so it waits until it is needed.
    pub fn commands(&self) -> &[PathBuf] {
        self.sandbox.commands.get_or_init(|| {
            let tools = self.compiler.iter().flat_map(Compiler::reach).cloned();
            self.secrets
                .cut_out_of(tools.chain(COMMANDS.into_iter().chain(LIBRARIES).map(PathBuf::from)))
        })
    }

    pub fn sandbox_for(&self, job: &Job, limits: Limits) -> &Sandbox {
        if limits.processes > 1 || job.command.is_some() {
            self.commands();
        }
        &self.sandbox
    }

    /// `None` if it does not compile.
    pub fn runner(
        self: &Arc<Self>,
        sources: &Sources,
        flags: &[String],
        role: Role,
    ) -> Result<Option<CachedRunner>> {
        let executable = self.compile_program(sources, flags, role)?.executable;
        executable.map(|bytes| self.load_built(bytes, flags, role)).transpose()
    }

    /// With a runner, if the build has an executable.
    pub fn loaded(
        self: &Arc<Self>,
        mut build: Build,
        sources: &Sources,
        flags: &[String],
        role: Role,
    ) -> Result<Built> {
        let Some(executable) = build.executable.take() else { return Ok(build.into()) };
        let mut runner = self.load_built(executable, flags, role)?;
        runner.variants = Some(Variants::new(sources, flags, role));
        Ok(Built { runner: Some(Box::new(runner)), ..build.into() })
    }

    pub fn load_built(
        self: &Arc<Self>,
        bytes: ByteBuf,
        flags: &[String],
        role: Role,
    ) -> Result<CachedRunner> {
        let kind = match role {
            Role::Student if self.compiler.as_ref().is_ok_and(|own| own.sanitizes(flags)) => {
                RunKind::SanitizedByTask
            }
            _ => RunKind::Asked(role),
        };
        CachedRunner::load(self, bytes.into_vec(), kind)
            .map_err(|cause| anyhow!("the compiler's output cannot be run: {cause}"))
    }

    /// An object file of c4grade's own, which is built once for each `name`.
    pub fn own_object(&self, name: &'static str, sources: &Sources) -> Result<ByteBuf> {
        let mut objects = lock(&self.objects);
        if let Some(object) = objects.get(name) {
            return Ok(object.clone());
        }
        let built =
            self.build_own(self.compiler()?, sources, &OBJECT_FLAGS.map(String::from), name)?;
        Ok(objects.entry(name).or_insert(built).clone())
    }

    pub fn compile(&self, sources: &Sources, flags: &[String]) -> Result<Build> {
        let compiler = self.compiler()?;
        let key = self.build_key(compiler, sources, flags);
        if let Some(build) = self.cache.get(key) {
            return Ok(build);
        }
        self.builds_made.fetch_add(1, Relaxed);
        let build =
            compiler.build(&self.sandbox, &self.with_staffs_objects(sources, flags)?, flags)?;
        if !build.may_be_chance {
            self.cache.put(key, &build);
        }
        Ok(build)
    }

    fn compile_program(&self, sources: &Sources, flags: &[String], role: Role) -> Result<Build> {
        std::thread::scope(|scope| {
            // The first run will need it, and someone may be waiting for that run.
            if role != Role::Tool && self.steady_library.get().is_none() {
                let started =
                    std::thread::Builder::new().spawn_scoped(scope, || self.prepare_library());
                if let Err(cause) = started {
                    tracing::debug!("cannot build the steadying library early: {cause}");
                }
            }
            self.compile(sources, flags)
        })
    }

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

    pub fn prepare_library(&self) {
        if let Err(cause) = self.steady_library() {
            tracing::debug!("the first run must build the steadying library: {cause:#}");
        }
    }

    pub fn build_key(
        &self,
        compiler: &Compiler,
        sources: &Sources,
        flags: &[String],
    ) -> blake3::Hash {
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
        if sources.language() == Language::Python {
            return self.shared.interpret(sources, role);
        }
        self.shared.loaded(self.shared.compile_program(sources, flags, role)?, sources, flags, role)
    }

    fn make(&self, sources: &Sources, make: Make) -> Result<Built> {
        self.shared.make(sources, make)
    }

    fn load(&self, bytes: Vec<u8>, role: Role) -> Result<Box<dyn Runner>, String> {
        Ok(Box::new(CachedRunner::load(&self.shared, bytes, RunKind::Asked(role))?))
    }

    fn toolchain(&self) -> Result<&Machine> {
        Ok(self)
    }
}
