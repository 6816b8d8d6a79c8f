//! A real program in the sandbox. It remembers its runs, and stores them when it is dropped.

use super::Runner;
use super::compile::executable::{self, Format};
use super::machine::Shared;
use super::sandbox::reach::{COMMANDS, LIBRARIES};
use super::sandbox::{End, Executable, Job, Limits, Mode, Observed, Program, Role, Run};
use crate::util::hash;
use crate::util::shutdown::lock;
use anyhow::Result;
use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A run that wrote more is not remembered, so that memory stays flat.
const MOST_REMEMBERED_BYTES: usize = 32 << 10;

/// LeakSanitizer needs `ptrace`. The preloaded library comes before AddressSanitizer's.
const SANITIZER_OPTIONS: &str =
    "detect_leaks=0:allocator_may_return_null=1:color=never:verify_asan_link_order=0";
/// Where a task's own flags ask for it, a finding is a crash, and freed memory is soon reused.
const TASK_SANITIZER_OPTIONS: &str = ":abort_on_error=1:quarantine_size_mb=16";
/// What a sanitizer holds for itself, besides its marks around each block.
const SANITIZER_BYTES: u64 = 64 << 20;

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
    static_memory: u64,
    key: blake3::Hash,
    known: Mutex<HashMap<[u8; 32], Observed>>,
    has_news: AtomicBool,
}

impl CachedRunner {
    /// The `Err` says why these bytes cannot be run.
    pub fn load(machine: &Arc<Shared>, bytes: Vec<u8>, kind: RunKind) -> Result<Self, String> {
        let format = executable::format(&bytes)?;
        let static_memory = executable::static_memory(&bytes);
        let program = program(machine, bytes, format, kind);
        let key = hash::digest(&(machine.system, program.id));
        Ok(CachedRunner {
            machine: machine.clone(),
            kind,
            is_steadied: format == Format::Native && program.role != Role::Tool,
            program,
            static_memory,
            key,
            known: Mutex::new(machine.cache.get(key).unwrap_or_default()),
            has_news: AtomicBool::new(false),
        })
    }

    fn observe(&self, job: &Job, limits: Limits, mode: Mode) -> Result<Observed> {
        let id = hash::digest(&(job, limits, mode)).into();
        if let Some(observed) = lock(&self.known).get(&id) {
            return Ok(observed.clone());
        }
        let observed = self.observe_afresh(job, limits, mode)?;
        if self.is_worth_keeping(&observed.run) {
            lock(&self.known).insert(id, observed.clone());
            self.has_news.store(true, Relaxed);
        }
        Ok(observed)
    }

    fn observe_afresh(&self, job: &Job, mut limits: Limits, mode: Mode) -> Result<Observed> {
        self.machine.runs_made.fetch_add(1, Relaxed);
        if self.kind == RunKind::SanitizedByTask {
            limits.memory = limits.memory * 3 + SANITIZER_BYTES;
        }
        let preload = if self.is_steadied { self.machine.steady_library()? } else { None };
        let sandbox = &self.machine.sandbox;
        let mut observed = sandbox.observe(&self.program, preload, job, limits, mode)?;
        // This is what a machine that is short of memory does to a program, so it gets another go.
        if observed.run.end == End::Signalled(libc::SIGKILL) {
            observed = sandbox.observe(&self.program, preload, job, limits, mode)?;
        }
        // The kernel kills a program whose arrays do not fit before it starts, as if it had crashed.
        let run = &mut observed.run;
        let never_started =
            matches!(run.end, End::Signalled(_)) && run.cpu < Duration::from_millis(50);
        if never_started && self.static_memory > limits.memory * 4 {
            run.end = End::TooMuchMemory;
        }
        Ok(observed)
    }

    fn is_worth_keeping(&self, run: &Run) -> bool {
        // A tool's waiting is measured by the clock, and so depends on how busy the machine is.
        // A tool can also fail for want of a process or of memory that the machine lacks just now.
        let is_tool_trouble = self.program.role == Role::Tool
            && (run.end == End::StillWaiting || run.end != End::Exited(0) && is_starved(run));
        let may_be_chance = run.end == End::Signalled(libc::SIGKILL) || is_tool_trouble;
        let file_bytes: usize = run.collected.iter().flatten().map(|bytes| bytes.len()).sum();
        !may_be_chance && run.stdout.len() + file_bytes <= MOST_REMEMBERED_BYTES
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
        Ok(self.observe(job, limits, Mode::Ordinary)?.run)
    }

    fn run_perturbed(&self, job: &Job, limits: Limits) -> Result<Run> {
        let [a, b, c, d, ..] = *hash::digest(job).as_bytes();
        let seed = u32::from_le_bytes([a, b, c, d]).max(1);
        Ok(self.observe(job, limits, Mode::Perturbed(seed))?.run)
    }

    fn refused_calls(&self, job: &Job, limits: Limits) -> Result<Vec<String>> {
        Ok(self.observe(job, limits, Mode::Traced)?.refused_calls)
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
