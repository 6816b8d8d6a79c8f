//! Starts runs by forking a process that has the program loaded, for a third of the cost of `execve`.
//!
//! That process, the *server*, outlives each run and holds the key to `clone`, so nothing of the
//! student's may ever run in it. It stays inside the preloaded library's constructor, in
//! `steady/server.c`, and two things keep the program from getting in before that:
//!
//! - The server is started from a [`Dormant`] copy, whose code the processor refuses to run.
//! - A copy is made only of a program that asks nothing unusual of the dynamic loader.
//!
//! Any other program is started by `execve`.

mod dormant;
mod linking;
#[cfg(test)]
mod tests;

use super::filter::SignalFilter;
use super::{CallFilter, FileRules};
use crate::exec::sandbox::child::{Confinement, Launch, check};
use crate::exec::sandbox::job::{Job, Limits};
use anyhow::{Context, Result};
use dormant::Dormant;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, wait, waitpid};
use std::ffi::c_int;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};

/// Where the server finds its end of the channel.
const CHANNEL: c_int = 3;
/// Only a child that is killed before it can answer takes this long.
const PATIENCE: Timespec = Timespec { tv_sec: 120, tv_nsec: 0 };

/// The means to fork one program.
pub struct ForkServer {
    code: Range<u64>,
    server: Option<Server>,
}

impl ForkServer {
    /// With the dormant copy that it starts from. `None` if the executable is not fit to be served.
    pub fn new(executable: &[u8]) -> Option<(ForkServer, Vec<u8>)> {
        let Dormant { bytes, code } = Dormant::new(executable).ok()?;
        Some((ForkServer { code, server: None }, bytes))
    }

    /// Starts a run of a job with no arguments, as the launcher's own child, with these settings
    /// for the preloaded library. `None` if no server can be started from `dormant`; nothing has run then.
    pub fn fork<'a>(
        &mut self,
        job: &Job,
        settings: &str,
        confinement: &Confinement,
        dormant: impl FnOnce() -> Result<Launch<'a>>,
    ) -> Result<Option<Pid>> {
        self.server
            .take_if(|server| server.name != job.name || server.limits != confinement.limits);
        // A server ends when it has used up the CPU time of one run.
        if let Some(server) = &mut self.server
            && let Some(pid) = server.fork(settings)?
        {
            return Ok(Some(pid));
        }
        self.server = None;
        let server = Server::start(&dormant()?, job, confinement, &self.code)?;
        self.server.insert(server).fork(settings)
    }
}

struct Server {
    pid: Pid,
    channel: File,
    /// These two are fixed when it starts.
    name: String,
    limits: Limits,
}

impl Server {
    fn start(
        dormant: &Launch,
        job: &Job,
        confinement: &Confinement,
        code: &Range<u64>,
    ) -> Result<Server> {
        let rules = confinement.rules.context("a fork server needs Landlock")?;
        let [mut channel, theirs] = socket_pair(confinement.filter)?;
        channel.write_all(&orders(confinement.filter, rules, code))?;
        // SAFETY: these take plain numbers, and change only the child's own table of descriptors.
        let pid = dormant.start(confinement, &|| unsafe {
            for stream in 0..CHANNEL {
                libc::close(stream);
            }
            check(libc::fcntl(rules.as_raw_fd(), libc::F_SETFD, 0))?;
            check(libc::dup2(theirs.as_raw_fd(), CHANNEL))
        })?;
        Ok(Server { pid, channel, name: job.name.clone(), limits: confinement.limits })
    }

    /// `None` if the server has ended, or the system refused it something.
    fn fork(&mut self, settings: &str) -> Result<Option<Pid>> {
        use ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
        let answer = match self.ask(settings) {
            Err(e) if matches!(e.kind(), BrokenPipe | ConnectionReset | UnexpectedEof) => {
                return Ok(None);
            }
            answer => answer.context("the fork server does not answer")?,
        };
        if answer <= 0 {
            tracing::debug!("cannot fork a run: {}", io::Error::from_raw_os_error(-answer));
        }
        Ok(Pid::from_raw(answer.max(0)))
    }

    /// The id of a child that is confined and about to run, or an error's number, negated.
    fn ask(&mut self, settings: &str) -> io::Result<i32> {
        self.channel.write_all(settings.as_bytes())?;
        let mut waiting = [PollFd::new(&self.channel, PollFlags::IN)];
        if rustix::io::retry_on_intr(|| poll(&mut waiting, Some(&PATIENCE)))? == 0 {
            return Err(ErrorKind::TimedOut.into());
        }
        let mut answer = [0; 4];
        self.channel.read_exact(&mut answer)?;
        Ok(i32::from_ne_bytes(answer))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let killed = kill_process(self.pid, Signal::KILL);
        if let Err(cause) = killed.and_then(|()| waitpid(Some(self.pid), WaitOptions::empty())) {
            tracing::debug!("cannot stop a fork server: {cause}");
        }
        // No run is going on, so any other child is one that could not become a run.
        while wait(WaitOptions::empty()).is_ok() {}
    }
}

/// The bytes of `struct orders` in `server.c`.
fn orders(filter: &CallFilter, rules: &FileRules, code: &Range<u64>) -> Vec<u8> {
    let signals = SignalFilter::new(0);
    let step_count = if filter.needs_signal_filter() { signals.steps.len() } else { 0 };
    let words = [
        filter.spawn_key,
        rules.as_raw_fd() as u64,
        code.start,
        code.end - code.start,
        step_count as u64,
        SignalFilter::OWN_ID_STEP as u64,
    ];
    let mut bytes = words.map(u64::to_ne_bytes).concat();
    for step in signals.steps {
        bytes.extend(step.code.to_ne_bytes());
        bytes.extend([step.jt, step.jf]);
        bytes.extend(step.k.to_ne_bytes());
    }
    bytes
}

fn socket_pair(filter: &CallFilter) -> io::Result<[File; 2]> {
    let mut ends: [c_int; 2] = [0; 2];
    let kind = libc::SOCK_STREAM | libc::SOCK_CLOEXEC;
    // SAFETY: `ends` has room for both. The key goes in a fifth argument, which the call ignores.
    check(unsafe {
        libc::syscall(libc::SYS_socketpair, libc::AF_UNIX, kind, 0, &raw mut ends, filter.spawn_key)
    } as _)?;
    // SAFETY: they are new, so nothing else owns them.
    Ok(ends.map(|end| unsafe { File::from_raw_fd(end) }))
}
