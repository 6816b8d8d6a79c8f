//! The threads of one run, and what they have used between them.

use crate::exec::sandbox::job::Limits;
use crate::exec::sandbox::platform::{accounts, cpu_time, state_and_memory};
use crate::exec::sandbox::scratch::MOST_FILES;
use crate::exec::sandbox::watchdog::Usage;
use libc::pid_t;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

/// What a `clone` makes.
#[derive(Clone, Copy, PartialEq)]
pub enum Birth {
    Process,
    Thread,
}

#[derive(Default)]
pub struct Thread {
    pub process: pid_t,
    /// What it has been allowed to start, and has not been seen to.
    pub starting: Option<Birth>,
    /// The thread whose memory it has until `execve`, as after `vfork`.
    pub lender: Option<pid_t>,
    /// By a signal such as SIGSTOP.
    pub is_stopped: bool,
    pub is_ending: bool,
}

/// The tracer changes it, and the watchdog reads it. No id in it can have passed to another process.
#[derive(Default)]
pub struct Members {
    pub(super) threads: BTreeMap<pid_t, Thread>,
    /// Those that were seen before their parent told of them. They wait for that.
    pub(super) unannounced: BTreeSet<pid_t>,
    /// Of the processes that have ended.
    pub(super) spent_cpu: Duration,
    /// Once this is set, whatever turns up is killed.
    pub(super) is_closing: bool,
}

impl Members {
    pub fn kill_all(&mut self) {
        self.is_closing = true;
        for &thread in self.threads.keys().chain(&self.unannounced) {
            kill(thread);
        }
    }

    /// Those that are alive or about to be. A process's first thread is counted as the process.
    pub(super) fn count(&self, kind: Birth) -> usize {
        let is_kind = |&(&id, own): &(&pid_t, &Thread)| match kind {
            Birth::Process => id == own.process,
            Birth::Thread => id != own.process && !own.is_ending,
        };
        let starting = self.threads.values().filter(|own| own.starting == Some(kind)).count();
        let all_starting = self.threads.values().filter(|own| own.starting.is_some()).count();
        // The parent of one of these may have been killed.
        let strays = self.unannounced.len().saturating_sub(all_starting);
        self.threads.iter().filter(is_kind).count() + starting + strays
    }

    /// Whether it does nothing until something else happens.
    pub(super) fn is_asleep(&self, id: pid_t) -> bool {
        let Some(own) = self.threads.get(&id) else { return true };
        own.is_stopped
            || self.threads.values().any(|other| other.lender == Some(id))
            || state_and_memory(own.process, id)
                .is_some_and(|(state, _)| matches!(state, 'S' | 'Z'))
    }

    /// Pages that processes share are shared out only if the plain sum is over the limit.
    pub fn usage(&self, limits: Limits) -> Option<Usage> {
        let is_asleep = self.threads.keys().all(|&id| self.is_asleep(id));
        let mut usage = Usage { cpu: self.spent_cpu, is_asleep, memory: 0, written: 0 };
        // By process: a thread that still has its memory, and how much that is.
        let mut resident = BTreeMap::new();
        for (&id, own) in &self.threads {
            let is_borrowed = own.lender.is_some_and(|lender| {
                self.threads.get(&lender).is_some_and(|lender| !lender.is_ending)
            });
            if !is_borrowed && let Some((_, bytes @ 1..)) = state_and_memory(own.process, id) {
                resident.insert(own.process, (id, bytes));
            }
            if id == own.process {
                usage.cpu += cpu_time(id).unwrap_or_default();
                let io = fs::read_to_string(format!("/proc/{id}/io")).unwrap_or_default();
                usage.written += accounts::parse_bytes_written(&io);
            }
        }
        usage.memory = resident.values().map(|(_, bytes)| bytes).sum();
        if usage.memory > limits.memory && resident.len() > 1 {
            usage.memory = resident.values().map(|&(id, bytes)| share_of(id, bytes)).sum();
        }
        // That counts pipes too, so it only says when to look for what the folder does not show.
        if usage.written > limits.output * MOST_FILES as u64 {
            let held = BTreeSet::from_iter(self.threads.keys().flat_map(|&id| deleted_files(id)));
            usage.written = limits.output * held.len() as u64;
        }
        Some(usage)
    }
}

/// The inodes of those that a thread keeps open or mapped.
fn deleted_files(thread: pid_t) -> Vec<u64> {
    let descriptors = fs::read_dir(format!("/proc/{thread}/fd")).into_iter().flatten().flatten();
    let open = descriptors
        .flat_map(|own| fs::metadata(own.path()))
        .filter(|file| file.is_file() && file.nlink() == 0);
    let maps = fs::read(format!("/proc/{thread}/maps")).unwrap_or_default();
    let maps = String::from_utf8_lossy(&maps);
    let mapped =
        maps.lines().filter(|line| line.ends_with(" (deleted)") && !line.contains(" /dev/zero "));
    let mapped = mapped.filter_map(|line| line.split(' ').nth(4)?.parse().ok());
    open.map(|file| file.ino()).chain(mapped).collect()
}

/// Any thread's id will do for its whole process.
pub(super) fn kill(thread: pid_t) {
    // SAFETY: this takes plain numbers.
    unsafe { libc::kill(thread, libc::SIGKILL) };
}

/// The bytes that are a thread's own, with its share of those that other processes have too.
fn share_of(thread: pid_t, resident: u64) -> u64 {
    match fs::read_to_string(format!("/proc/{thread}/smaps_rollup")) {
        Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => resident,
        // It has just ended, and holds nothing.
        Err(_) if state_and_memory(thread, thread).is_none_or(|(_, bytes)| bytes == 0) => 0,
        text => {
            let text = text.unwrap_or_default();
            let line = text.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"));
            line.and_then(|line| line.trim().parse().ok()).map_or(resident, |kb: u64| kb * 1024)
        }
    }
}
