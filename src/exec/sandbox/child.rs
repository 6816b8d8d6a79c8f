//! Starting and reaping one process, with raw system calls.

use super::job::{End, Executable, Job, Limits, Program, Role};
use super::platform::{self, CallFilter, FileRules};
use super::streams::Streams;
use super::wire::Profile;
use super::{User, limits};
use anyhow::{Context, Result};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use std::ffi::{CString, c_char, c_int};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

/// Nothing of the user's, and the same everywhere, so that it cannot move the stack.
const ENVIRONMENT: [&str; 5] = ["PATH=/usr/bin:/bin", "HOME=.", "TMPDIR=.", "LC_ALL=C", "TZ=UTC"];

/// What binds a process before it becomes the program.
pub struct Confinement<'a> {
    pub profile: Profile,
    pub limits: Limits,
    pub rules: Option<&'a FileRules>,
    pub filter: &'a CallFilter,
}

/// All that the child needs, made beforehand because it must not allocate.
pub struct Launch<'a> {
    path: CString,
    arguments: Vec<CString>,
    environment: Vec<CString>,
    work: CString,
    streams: &'a Streams,
}

impl<'a> Launch<'a> {
    /// `path` is where the program's bytes are, and `settings` are further entries for its environment.
    pub fn new(
        program: &Program,
        path: &str,
        job: &Job,
        settings: &[String],
        work: &Path,
        streams: &'a Streams,
    ) -> Result<Launch<'a>> {
        let own_name = format!("./{}", job.name);
        let installed = match &program.executable {
            Executable::Bytes(_) => None,
            Executable::Installed(path) => Some(path.as_os_str().as_bytes()),
        };
        let name = installed.unwrap_or(own_name.as_bytes());
        let arguments = [name].into_iter().chain(job.arguments.iter().map(String::as_bytes));
        // Of two entries with one name the first counts.
        let environment =
            program.environment.iter().chain(settings).map(String::as_str).chain(ENVIRONMENT);
        Ok(Launch {
            path: CString::new(installed.unwrap_or(path.as_bytes()))?,
            arguments: arguments.map(CString::new).collect::<Result<_, _>>()?,
            environment: environment.map(CString::new).collect::<Result<_, _>>()?,
            work: CString::new(work.as_os_str().as_bytes())?,
            streams,
        })
    }

    /// Returns once the child has become the program. It calls `prepare` on the way.
    pub fn start(
        &self,
        confinement: &Confinement,
        prepare: &dyn Fn() -> io::Result<()>,
    ) -> Result<Pid> {
        let Confinement { profile, limits, rules, filter } = *confinement;
        let arguments = pointers(&self.arguments);
        let environment = pointers(&self.environment);
        let started = platform::spawn(filter, &|| {
            self.move_in(profile.role)?;
            prepare()?;
            if let Some(rules) = rules {
                rules.enter()?;
            }
            limits::enter(profile, limits)?;
            // SAFETY: the strings and their null-terminated lists outlive the calls.
            check(unsafe {
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                libc::execve(self.path.as_ptr(), arguments.as_ptr(), environment.as_ptr())
            })
        });
        started.context("cannot start the program")
    }

    /// Gives the calling process its streams, its directory and, for a tool, its own group.
    fn move_in(&self, role: Role) -> io::Result<()> {
        let Streams { stdin, stdout, stderr, .. } = self.streams;
        for (target, stream) in (0..).zip([stdin, stdout, stderr]) {
            // SAFETY: both are descriptors of this process.
            check(unsafe { libc::dup2(stream.as_raw_fd(), target) })?;
        }
        process::chdir(&self.work)?;
        if role == Role::Tool {
            process::setpgid(None, None)?;
        }
        Ok(())
    }
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}

/// The error behind a negative status from the C library.
pub fn check(status: c_int) -> io::Result<()> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Leaves the process unreaped, so that its id cannot be reused while the watchdog knows it.
pub fn wait_until_ended(pid: Pid) -> io::Result<()> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    rustix::io::retry_on_intr(|| process::waitid(WaitId::Pid(pid), options))?;
    Ok(())
}

/// How a process ended, and what it used.
pub struct Reaped {
    pub end: End,
    pub cpu: Duration,
    pub peak_memory: u64,
}

/// Collects a process that has ended, and ends whatever a tool has left running.
pub fn reap(pid: Pid, role: Role) -> io::Result<Reaped> {
    if role == Role::Tool {
        match process::kill_process_group(pid, Signal::KILL) {
            // Either can mean that no member is left alive.
            Ok(()) | Err(Errno::SRCH | Errno::PERM) => {}
            Err(cause) => return Err(cause.into()),
        }
    }
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    check(unsafe { libc::wait4(pid.as_raw_nonzero().get(), &mut status, 0, &mut usage) })?;
    while role == Role::Tool && process::waitpgid(pid, WaitOptions::empty()).is_ok() {}
    Ok(Reaped {
        end: match libc::WIFSIGNALED(status) {
            true => End::Signalled(libc::WTERMSIG(status)),
            false => End::Exited(libc::WEXITSTATUS(status)),
        },
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * platform::BYTES_PER_RSS_UNIT,
    })
}

fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

/// Drops what the user's shell may have passed down: open files, ignored signals and the umask.
pub fn shed_inheritance() {
    let names = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<c_int> = names.filter_map(|e| e.file_name().to_str()?.parse().ok()).collect();
    // SAFETY: this runs first in the process, so nothing owns those descriptors or handlers.
    unsafe {
        for descriptor in open.into_iter().chain(3..10).filter(|&descriptor| descriptor > 2) {
            libc::close(descriptor);
        }
        for signal in (1..32).filter(|&signal| signal != libc::SIGPIPE) {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut no_signals = std::mem::zeroed();
        libc::sigemptyset(&mut no_signals);
        libc::sigprocmask(libc::SIG_SETMASK, &no_signals, std::ptr::null_mut());
        libc::umask(0o077);
    }
}

/// Gives up root for good.
pub fn become_user(User { uid, gid }: User) -> io::Result<()> {
    // SAFETY: an empty list of groups needs no pointer; the rest take plain numbers.
    unsafe {
        check(libc::setgroups(0, std::ptr::null()))?;
        check(libc::setgid(gid))?;
        check(libc::setuid(uid))
    }
}
