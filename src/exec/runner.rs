//! A real program in the sandbox. It remembers its runs, and stores them when it is dropped.

use super::compile::executable::{self, Format};
use super::machine::Shared;
use super::sandbox::reach::{COMMANDS, LIBRARIES};
use super::sandbox::{End, Executable, Job, Limits, Mode, Program, Role, Run};
use super::variants::Variants;
use super::{ACCEPTED, Partner, Pause, REJECTED, Runner, Session, commands};
use crate::c::Sources;
use crate::util::hash;
use crate::util::shutdown::lock;
use anyhow::Result;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

/// A run that wrote more is not remembered, so that memory stays flat.
const MOST_REMEMBERED_BYTES: usize = 32 << 10;

/// LeakSanitizer needs `ptrace`. The preloaded library comes before AddressSanitizer's.
const SANITIZER_OPTIONS: &str =
    "detect_leaks=0:allocator_may_return_null=1:color=never:verify_asan_link_order=0";
/// Where a task's own flags ask for it, a finding is a crash, and freed memory is soon reused.
const TASK_SANITIZER_OPTIONS: &str = ":abort_on_error=1:quarantine_size_mb=16";
/// What a sanitizer holds for itself, besides its marks around each block.
const SANITIZER_BYTES: u64 = 64 << 20;

/// The signals with which `loops.c` ends a watched run.
const UNPROVED: End = End::Signalled(63);
const PROVED_ENDLESS: End = End::Signalled(64);

/// What a program is run as.
#[derive(Clone, Copy, PartialEq)]
pub enum RunKind {
    /// What the caller asked for.
    Asked(Role),
    /// A student's program, which the task's flags gave a sanitizer. It is not charged for that.
    SanitizedByTask,
}

pub struct CachedRunner {
    machine: Arc<Shared>,
    program: Program,
    kind: RunKind,
    is_steadied: bool,
    /// Absent for a ready executable.
    pub(super) variants: Option<Variants>,
    /// What it needs beside it, as an interpreter does its source. Its bytes differ if these do.
    pub(super) files: Vec<(String, Vec<u8>)>,
    key: blake3::Hash,
    known: Mutex<HashMap<[u8; 32], Run>>,
    has_news: AtomicBool,
}

impl CachedRunner {
    /// The `Err` says why these bytes cannot be run.
    pub fn load(machine: &Arc<Shared>, bytes: Vec<u8>, kind: RunKind) -> Result<Self, String> {
        let format = executable::format(&bytes)?;
        let program = program(machine, bytes, format, kind);
        let key = hash::digest(&(machine.system, program.id));
        Ok(CachedRunner {
            machine: machine.clone(),
            kind,
            is_steadied: format == Format::Native && program.role != Role::Tool,
            program,
            variants: None,
            files: Vec::new(),
            key,
            known: Mutex::new(machine.cache.get(key).unwrap_or_default()),
            has_news: AtomicBool::new(false),
        })
    }

    fn observe(&self, job: &Job, limits: Limits, mode: Mode) -> Result<Run> {
        let job = &*self.with_own_files(job);
        let id =
            hash::digest(&(job, job.partner.as_ref().map(Partner::id).transpose()?, limits, mode))
                .into();
        if let Some(run) = lock(&self.known).get(&id) {
            return Ok(run.clone());
        }
        let run = self.observe_afresh(job, limits, mode)?;
        if self.is_worth_keeping(&run) {
            lock(&self.known).insert(id, run.clone());
            self.has_news.store(true, Relaxed);
        }
        Ok(run)
    }

    fn observe_afresh(&self, job: &Job, mut limits: Limits, mode: Mode) -> Result<Run> {
        self.machine.runs_made.fetch_add(1, Relaxed);
        if self.kind == RunKind::SanitizedByTask {
            limits.memory = limits.memory * 3 + SANITIZER_BYTES;
        }
        let preload = if self.is_steadied { self.machine.steady_library()? } else { None };
        let sandbox = self.machine.sandbox_for(job, limits);
        let mut run = sandbox.observe(&self.program, preload, job, limits, mode)?;
        // This is what a machine that is short of memory does to a program, so it gets another go.
        if run.end == End::Signalled(libc::SIGKILL) {
            run = sandbox.observe(&self.program, preload, job, limits, mode)?;
        }
        if let Some(command) = &job.command {
            commands::check_tools(command, &run)?;
        }
        Ok(run)
    }

    fn with_own_files<'j>(&self, job: &'j Job) -> Cow<'j, Job> {
        let named = job.command.as_ref().zip(self.sources());
        let mut files =
            named.map(|(command, own)| commands::files_named(command, own)).unwrap_or_default();
        files.extend_from_slice(&self.files);
        if files.is_empty() {
            return Cow::Borrowed(job);
        }
        // A case's own files are written last, and so stand.
        files.extend_from_slice(&job.files);
        Cow::Owned(Job { files, ..job.clone() })
    }

    fn is_worth_keeping(&self, run: &Run) -> bool {
        // A tool's waiting is measured by the clock, and so depends on how busy the machine is.
        // A tool can also fail for want of a process or of memory that the machine lacks just now.
        let is_tool_trouble = self.program.role == Role::Tool
            && (run.end == End::StillWaiting || run.end != End::Exited(0) && is_starved(run));
        let may_be_chance = run.end == End::Signalled(libc::SIGKILL) || is_tool_trouble;
        let file_bytes: usize = run.collected.iter().flatten().map(|bytes| bytes.len()).sum();
        // The referee's trouble may be the machine's.
        let referee = run.conversation.as_ref().and_then(|talk| talk.referee.as_ref());
        let has_ruling =
            referee.is_none_or(|own| matches!(own.end, End::Exited(ACCEPTED | REJECTED)));
        !may_be_chance
            && has_ruling
            && run.stdout.len() + run.stderr.len() + file_bytes <= MOST_REMEMBERED_BYTES
    }
}

fn is_starved(run: &Run) -> bool {
    let stderr = String::from_utf8_lossy(&run.stderr).to_lowercase();
    let signs = ["cannot fork", "resource temporarily unavailable", "cannot allocate memory"];
    signs.iter().any(|sign| stderr.contains(sign))
}

fn program(machine: &Shared, bytes: Vec<u8>, format: Format, kind: RunKind) -> Program {
    let role = if let RunKind::Asked(role) = kind { role } else { Role::Sanitized };
    let mut reach = match &machine.compiler {
        Ok(compiler) => compiler.runtime_folders.clone(),
        Err(_) => machine.secrets.cut_out_of(LIBRARIES),
    };
    if format == Format::Script || role == Role::Tool {
        reach.extend(machine.secrets.cut_out_of(COMMANDS));
    }
    let mut environment = Vec::new();
    if role == Role::Sanitized {
        let more = if kind == RunKind::SanitizedByTask { TASK_SANITIZER_OPTIONS } else { "" };
        environment.push(format!("ASAN_OPTIONS={SANITIZER_OPTIONS}{more}"));
        environment.push("LSAN_OPTIONS=detect_leaks=0".into());
    }
    Program::new(role, Executable::Bytes(bytes), reach, environment)
}

impl Runner for CachedRunner {
    fn run(&self, job: &Job, limits: Limits) -> Result<Run> {
        self.observe(job, limits, Mode::Ordinary)
    }

    fn run_perturbed(&self, job: &Job, limits: Limits) -> Result<Run> {
        let [a, b, c, d, ..] = *hash::digest(job).as_bytes();
        let seed = u32::from_le_bytes([a, b, c, d]).max(1);
        self.observe(job, limits, Mode::Perturbed(seed))
    }

    fn run_in_full(&self, job: &Job, limits: Limits) -> Result<Run> {
        let is_watched = self.is_steadied && self.kind == RunKind::Asked(Role::Student);
        let first =
            self.observe(job, limits, if is_watched { Mode::Watched } else { Mode::Ordinary })?;
        let run = match first.end {
            PROVED_ENDLESS if is_watched => return Ok(Run { end: End::StillComputing, ..first }),
            UNPROVED => self.run(job, limits)?,
            _ => first,
        };
        let is_at_limit = |run: &Run| matches!(run.end, End::StillComputing | End::TooMuchMemory);
        let Some(variants) = self.variants.as_ref().filter(|_| is_at_limit(&run)) else {
            return Ok(run);
        };
        let unzeroed = variants.unzeroed(&self.machine)?.map(|other| other.run(job, limits));
        Ok(unzeroed.transpose()?.filter(|other| !is_at_limit(other)).unwrap_or(run))
    }

    fn pauses(&self, job: &Job, limits: Limits, stdout: &[u8]) -> Result<Vec<Pause>> {
        let Some(variants) = &self.variants else { return Ok(Vec::new()) };
        variants.pauses(&self.machine, job, limits, stdout)
    }

    fn start(&self, job: &Job, limits: Limits) -> Result<Session<'_>> {
        let sandbox = self.machine.sandbox_for(job, limits);
        sandbox.start(&self.program, None, &self.with_own_files(job), limits, Mode::Ordinary)
    }

    fn sources(&self) -> Option<&Sources> {
        self.variants.as_ref().map(|variants| &variants.sources)
    }

    fn id(&self) -> [u8; 32] {
        self.program.id
    }
}

impl Drop for CachedRunner {
    fn drop(&mut self) {
        if self.has_news.load(Relaxed) {
            let mut known = lock(&self.known);
            // Another runner may have had the same executable.
            let stored: Option<HashMap<_, _>> = self.machine.cache.get(self.key);
            known.extend(stored.unwrap_or_default());
            self.machine.cache.put(self.key, &*known);
        }
    }
}
