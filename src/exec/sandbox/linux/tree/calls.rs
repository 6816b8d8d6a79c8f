//! The tracer's ruling on each call that the filter leaves to it. Whatever is not here is refused.
//!
//! A call that is let through is judged by its registers alone, since other threads can change memory.

use super::attributes;
use super::members::{Birth, Members};
use super::ptrace::Call;
use super::readers::{POLLS, Reader};
use crate::exec::sandbox::job::Limits;
use crate::exec::sandbox::platform::refusals::{self, MOST_NAMES};
use libc::*;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// Folders, links and pipes that one run may make, whether or not it removes them again.
const MOST_ENTRIES: usize = 500;

const SIGNALS: [c_long; 5] =
    [SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
const ENTRIES: [c_long; 4] = [SYS_mkdirat, SYS_linkat, SYS_symlinkat, SYS_mknodat];
/// `ls -l` and `cp` ask for these, and complain of any other answer than that there are none.
const EXTRAS: [c_long; 6] =
    [SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr];

#[cfg(target_arch = "x86_64")]
mod older {
    use libc::*;
    pub const FORKS: &[c_long] = &[SYS_fork, SYS_vfork];
    pub const ENTRIES: &[c_long] = &[SYS_mkdir, SYS_link, SYS_symlink, SYS_mknod];
}

#[cfg(not(target_arch = "x86_64"))]
mod older {
    pub const FORKS: &[libc::c_long] = &[];
    pub const ENTRIES: &[libc::c_long] = &[];
}

/// No namespace, and nothing that would hide a child from the tracer.
const HARMLESS_FLAGS: c_int = CSIGNAL
    | CLONE_VM
    | CLONE_FS
    | CLONE_FILES
    | CLONE_SIGHAND
    | CLONE_VFORK
    | CLONE_THREAD
    | CLONE_SYSVSEM
    | CLONE_SETTLS
    | CLONE_PARENT_SETTID
    | CLONE_CHILD_CLEARTID
    | CLONE_CHILD_SETTID
    | CLONE_DETACHED;

/// Those that an untraced run may make, and a traced one must ask for.
pub fn watched(has_terminal: bool) -> Vec<c_long> {
    let polls = POLLS.iter().filter(|_| has_terminal);
    [SYS_clone]
        .iter()
        .chain(&SIGNALS)
        .chain(&ENTRIES)
        .chain(older::ENTRIES)
        .chain(polls)
        .copied()
        .collect()
}

pub enum Ruling {
    Allow,
    /// The call is not made, and gives this.
    Answer(i64),
    AwaitInput(Reader),
}

/// What is known of one run's calls so far.
pub struct Rules {
    limits: Limits,
    work: PathBuf,
    /// Processes that have ended, and that their parents may not have waited for.
    pub ended: BTreeSet<pid_t>,
    entries: usize,
    shared_bytes: u64,
    pub refused: Vec<String>,
}

impl Rules {
    pub fn new(limits: Limits, work: PathBuf) -> Rules {
        Rules {
            limits,
            work,
            ended: BTreeSet::new(),
            entries: 0,
            shared_bytes: 0,
            refused: Vec::new(),
        }
    }

    pub fn rule(&mut self, members: &mut Members, thread: pid_t, call: &Call) -> Ruling {
        let (number, args) = (call.number, call.args);
        let is_among = |lists: [&[c_long]; 2]| lists.iter().any(|list| list.contains(&number));
        if is_among([&[SYS_read, SYS_readv], POLLS]) {
            return Reader::of(thread, call).map_or(Ruling::Allow, Ruling::AwaitInput);
        }
        let ruling = if number == SYS_clone {
            self.birth(members, thread, args[0])
        } else if older::FORKS.contains(&number) {
            self.birth(members, thread, 0)
        } else if SIGNALS.contains(&number) {
            self.signal(members, number, args[0] as pid_t)
        } else if is_among([&ENTRIES, older::ENTRIES]) {
            self.entries += 1;
            Some(Ruling::Allow).filter(|_| self.entries <= MOST_ENTRIES)
        } else if number == SYS_mmap {
            // Shared pages can drop out of every resident count and still be kept.
            let total = self.shared_bytes.saturating_add(args[1]);
            (total <= self.limits.memory).then(|| {
                self.shared_bytes = total;
                Ruling::Allow
            })
        } else if attributes::CALLS.contains(&number) {
            match attributes::change(thread, call, &self.work).map_err(|error| error.raw_os_error())
            {
                Ok(()) => Some(Ruling::Answer(0)),
                Err(Some(EPERM) | None) => None,
                Err(Some(error)) => Some(failure(error)),
            }
        } else if number == SYS_clone3 {
            // The library then tries `clone`, whose flags are in a register.
            Some(failure(ENOSYS))
        } else {
            EXTRAS.contains(&number).then(|| failure(ENOTSUP))
        };
        ruling.unwrap_or_else(|| {
            // The system's commands try much that they do without.
            if let Some(name) = refusals::name(number, &args).filter(|_| self.is_students(thread)) {
                self.note(name);
            }
            failure(EPERM)
        })
    }

    fn birth(&mut self, members: &mut Members, thread: pid_t, flags: u64) -> Option<Ruling> {
        if flags & !(HARMLESS_FLAGS as u64) != 0 {
            return None;
        }
        // SAFETY: this takes plain numbers, and sends no signal.
        self.ended.retain(|&process| unsafe { kill(process, 0) } == 0);
        let (kind, count, most, name) = match flags & CLONE_THREAD as u64 {
            0 => (Birth::Process, self.ended.len(), self.limits.processes, "fork"),
            _ => (Birth::Thread, 1, self.limits.threads, "pthread_create"),
        };
        if members.count(kind) + count >= most as usize {
            let noun = if kind == Birth::Process { "processes" } else { "threads" };
            self.note(if most == 1 { name.into() } else { format!("{name}, past {most} {noun}") });
            return Some(failure(EAGAIN));
        }
        members.threads.get_mut(&thread)?.starting = Some(kind);
        Some(Ruling::Allow)
    }

    /// The run has a session of its own, so a group with one of its processes has no stranger.
    fn signal(&self, members: &Members, number: c_long, target: pid_t) -> Option<Ruling> {
        // SAFETY: these take plain numbers, and send no signal.
        let (has_group, exists) = unsafe {
            let has_group = |group: pid_t| members.threads.keys().any(|&own| getpgid(own) == group);
            (target < -1 && has_group(target.wrapping_neg()), kill(target, 0) == 0)
        };
        if members.threads.contains_key(&target) || number == SYS_kill && (target == 0 || has_group)
        {
            return Some(Ruling::Allow);
        }
        match self.ended.contains(&target.wrapping_abs()) {
            true if exists => Some(Ruling::Answer(0)),
            _ if target == -1 => None,
            // Whether a stranger exists is none of its business.
            _ => Some(failure(ESRCH)),
        }
    }

    /// Whether it runs a program that was handed in or built, and none of the system's.
    fn is_students(&self, thread: pid_t) -> bool {
        let program = std::fs::read_link(format!("/proc/{thread}/exe"));
        program
            .is_ok_and(|path| self.work.parent().is_some_and(|scratch| path.starts_with(scratch)))
    }

    fn note(&mut self, name: String) {
        if self.refused.len() < MOST_NAMES && !self.refused.contains(&name) {
            self.refused.push(name);
        }
    }
}

fn failure(error: c_int) -> Ruling {
    Ruling::Answer(-i64::from(error))
}
