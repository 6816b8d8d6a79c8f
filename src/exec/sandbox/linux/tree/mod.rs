//! A run that may start processes and threads, or has a terminal. The launcher traces every thread
//! of it, and so can count them, rule on their calls, and tell just when one waits for input.
//!
//! A listener on the filter would be lighter, but a signal can interrupt a call that waits for one,
//! and a shell's `fork` would then fail by chance.

mod attributes;
mod calls;
mod members;
mod ptrace;
mod readers;
mod shells;

pub use members::Members;

use super::filter::TreeFilter;
use super::{cpu_time, system_calls};
use crate::exec::sandbox::child::{Reaped, check, end_of};
use crate::exec::sandbox::job::{End, Limits};
use crate::exec::sandbox::scratch::Scratch;
use crate::util::shutdown::lock;
use anyhow::{Context, Result, bail};
use calls::{Rules, Ruling};
use libc::{c_int, pid_t};
use members::{Birth, Thread};
use readers::Reader;
use rustix::process::{self, DumpableBehavior, Signal};
use shells::Shells;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Between looks at whether the rest of a run has come to rest, while one thread waits for input.
const PAUSE: Duration = Duration::from_micros(200);
const NO_TRACING: &str = "this task needs programs to be traced, and the system does not allow it; \
    set kernel.yama.ptrace_scope to 1 or 0, and do not run c4grade under a debugger";

pub struct Tree {
    root: pid_t,
    pub members: Arc<Mutex<Members>>,
    rules: Rules,
    readers: Vec<Reader>,
    has_started: bool,
    root_end: Option<End>,
    /// Whether the first process ended before anything was killed.
    pub has_root_ended_itself: bool,
    shells: Shells,
    peak_memory: u64,
}

impl Tree {
    pub fn filter(has_terminal: bool) -> Result<TreeFilter> {
        let watched = calls::watched(has_terminal);
        TreeFilter::new(system_calls::allowed_in_tree(&watched, has_terminal)?)
    }

    /// # Safety
    /// The child is a copy of one thread among several, so `become_program` must make only system calls.
    pub unsafe fn start(
        limits: Limits,
        scratch: &Scratch,
        become_program: &dyn Fn() -> io::Result<()>,
    ) -> Result<Tree> {
        let (go, signal_to_go) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
        // Only so can the child be traced. No program of this launcher's is running meanwhile.
        process::set_dumpable_behavior(DumpableBehavior::Dumpable)?;
        // SAFETY: the child makes only system calls, and never returns from here.
        let root = unsafe { libc::fork() };
        if root == 0 {
            drop(signal_to_go);
            let is_traced = process::set_parent_process_death_signal(Some(Signal::KILL)).is_ok()
                && rustix::io::read(&go, &mut [0]) == Ok(1);
            let failure = is_traced.then(become_program).and_then(Result::err);
            // SAFETY: this takes a plain number.
            unsafe {
                libc::_exit(failure.and_then(|error| error.raw_os_error()).unwrap_or(libc::EPERM))
            }
        }
        let forked = check(root);
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        forked.context("cannot start the program")?;
        let mut members = Members::default();
        members.threads.insert(root, Thread { process: root, ..Thread::default() });
        let tree = Tree {
            root,
            members: Arc::new(members.into()),
            rules: Rules::new(limits, scratch.work()),
            readers: Vec::new(),
            has_started: false,
            root_end: None,
            has_root_ended_itself: false,
            shells: Shells::default(),
            peak_memory: 0,
        };
        ptrace::seize(root).context(NO_TRACING)?;
        rustix::io::write(signal_to_go, &[1])?;
        Ok(tree)
    }

    /// Goes on until nothing is left of the run, or it has nothing to do but wait for input, which
    /// gives `true`.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            let members = lock(&self.members);
            if members.threads.is_empty() && members.unannounced.is_empty() {
                return Ok(false);
            }
            let is_reader = |id: &pid_t| self.readers.iter().any(|reader| reader.thread == *id);
            let is_waiting = !self.readers.is_empty() && !members.is_closing;
            if is_waiting
                && members.threads.keys().all(|id| is_reader(id) || members.is_asleep(*id))
            {
                let has_company = members.threads.len() > 1;
                let stirred =
                    self.readers.iter().position(|own| has_company && own.has_other_news());
                let Some(at) = stirred else { return Ok(true) };
                resume(self.readers.remove(at).thread, 0);
            }
            if members.threads.is_empty() {
                members.unannounced.iter().for_each(|&stray| members::kill(stray));
            }
            drop(members);
            match next_to_report(is_waiting)? {
                Some(thread) => self.attend(thread)?,
                None => std::thread::sleep(PAUSE),
            }
        }
    }

    /// Lets one that waits for input read it. Another must then wait for more.
    pub fn resume_reader(&mut self) {
        if !self.readers.is_empty() {
            resume(self.readers.remove(0).thread, 0);
        }
    }

    pub fn end_input(&mut self) {
        for reader in self.readers.drain(..) {
            answer(reader.thread, reader.at_end);
        }
    }

    /// Interrupts those that wait with a signal that ends a program, and lets the monitor say where.
    pub fn interrupt_readers(&mut self) {
        for Reader { thread: reader, .. } in self.readers.drain(..) {
            // SAFETY: this takes plain numbers.
            unsafe { libc::syscall(libc::SYS_tkill, reader, libc::SIGPROF) };
            answer(reader, -i64::from(libc::EINTR));
        }
    }

    /// With the calls that were refused.
    pub fn finish(mut self, is_shell: bool) -> Result<(Reaped, Vec<String>)> {
        let cpu = lock(&self.members).spent_cpu;
        let end = match self.root_end.context("the program has not ended")? {
            End::Exited(error) if !self.has_started => {
                bail!("cannot start the program: {}", io::Error::from_raw_os_error(error))
            }
            end if is_shell => self.shells.end_behind(end),
            end => end,
        };
        Ok((
            Reaped { end, cpu, peak_memory: self.peak_memory },
            std::mem::take(&mut self.rules.refused),
        ))
    }

    fn attend(&mut self, thread: pid_t) -> Result<()> {
        let members = self.members.clone();
        let mut members = lock(&members);
        let is_process = members.threads.get(&thread).is_some_and(|own| own.process == thread);
        // Its clock goes when it is waited for.
        let cpu = is_process.then(|| cpu_time(thread)).flatten();
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        let reported =
            unsafe { libc::wait4(thread, &mut status, libc::__WALL | libc::WNOHANG, &mut usage) };
        if reported != thread {
            return Ok(());
        }
        self.readers.retain(|reader| reader.thread != thread);
        if libc::WIFSTOPPED(status) {
            self.on_stop(&mut members, thread, status);
            return Ok(());
        }
        members.unannounced.remove(&thread);
        members.threads.remove(&thread);
        if is_process {
            members.spent_cpu += cpu.unwrap_or_default();
            self.peak_memory =
                self.peak_memory.max(usage.ru_maxrss as u64 * super::BYTES_PER_RSS_UNIT);
            self.rules.ended.insert(thread);
            self.shells.on_end(thread, end_of(status));
            if thread == self.root && self.root_end.is_none() {
                (self.root_end, self.has_root_ended_itself) =
                    (Some(end_of(status)), !members.is_closing);
            }
        }
        Ok(())
    }

    fn on_stop(&mut self, members: &mut Members, thread: pid_t, status: c_int) {
        let (event, signal) = (status >> 16, libc::WSTOPSIG(status));
        let is_closing = members.is_closing;
        let Some(own) = members.threads.get_mut(&thread) else {
            members.unannounced.insert(thread);
            if is_closing || event == libc::PTRACE_EVENT_EXIT {
                members::kill(thread);
                resume(thread, 0);
            }
            return;
        };
        let (process, birth) = (own.process, own.starting.take());
        own.is_stopped = event == ptrace::EVENT_STOP && signal != libc::SIGTRAP;
        match event {
            0 => return resume(thread, signal),
            _ if own.is_stopped => return drop(ptrace::leave_stopped(thread)),
            libc::PTRACE_EVENT_SECCOMP => return self.on_call(members, thread),
            libc::PTRACE_EVENT_EXIT => own.is_ending = true,
            libc::PTRACE_EVENT_EXEC => {
                self.has_started = true;
                self.shells.on_exec(process);
                *own = Thread { process, ..Thread::default() };
                // Any thread that does this takes the first one's id.
                if let Some(former) = ptrace::other_id(thread).ok().filter(|&id| id != thread) {
                    members.threads.remove(&former);
                }
            }
            libc::PTRACE_EVENT_FORK | libc::PTRACE_EVENT_VFORK | libc::PTRACE_EVENT_CLONE => {
                if let Ok(child) = ptrace::other_id(thread) {
                    self.shells.on_fork(process, child);
                    let process = if birth == Some(Birth::Thread) { process } else { child };
                    let lender = (event == libc::PTRACE_EVENT_VFORK).then_some(thread);
                    announce(members, child, Thread { process, lender, ..Thread::default() });
                }
            }
            _ => {}
        }
        resume(thread, 0);
    }

    fn on_call(&mut self, members: &mut Members, thread: pid_t) {
        let Ok(call) = ptrace::call(thread) else { return members::kill(thread) };
        match self.rules.rule(members, thread, &call) {
            Ruling::Allow => resume(thread, 0),
            Ruling::Answer(result) => answer(thread, result),
            Ruling::AwaitInput(reader) => self.readers.push(reader),
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        lock(&self.members).kill_all();
        // With no child left, the kernel has none to report.
        while let Ok(Some(thread)) = next_to_report(false) {
            if self.attend(thread).is_err() {
                break;
            }
        }
    }
}

fn announce(members: &mut Members, child: pid_t, thread: Thread) {
    let was_waiting = members.unannounced.remove(&child);
    // One that was killed at birth may have been reported, and be gone.
    if !was_waiting && !is_unreported(child) {
        return;
    }
    members.threads.insert(child, thread);
    if members.is_closing {
        members::kill(child);
    }
    if was_waiting {
        resume(child, 0);
    }
}

fn peek(kind: libc::idtype_t, id: pid_t, options: c_int) -> io::Result<Option<pid_t>> {
    let options = options | libc::WEXITED | libc::WNOWAIT | libc::__WALL;
    // SAFETY: `siginfo_t` is plain integers, the pointer is to a live local, and a child's has an id.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        check(libc::waitid(kind, id as libc::id_t, &mut info, options))?;
        Ok(Some(info.si_pid()).filter(|&thread| thread != 0))
    }
}

fn is_unreported(thread: pid_t) -> bool {
    peek(libc::P_PID, thread, libc::WNOHANG).is_ok()
}

/// A thread that has stopped or ended, which is left to be waited for.
fn next_to_report(must_not_block: bool) -> io::Result<Option<pid_t>> {
    peek(libc::P_ALL, 0, if must_not_block { libc::WNOHANG } else { 0 })
}

fn resume(thread: pid_t, signal: c_int) {
    if let Err(cause) = ptrace::resume(thread, signal) {
        tracing::debug!("a thread has been killed meanwhile: {cause}");
    }
}

/// A call that cannot be skipped must not be made either.
fn answer(thread: pid_t, result: i64) {
    match ptrace::skip_call(thread, result) {
        Ok(()) => resume(thread, 0),
        Err(_) => members::kill(thread),
    }
}
