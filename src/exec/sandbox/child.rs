//! Starting and reaping one process, with raw system calls.

use super::User;
use super::job::{End, Executable, Job, Limits, Profile, Program, Role};
use super::platform::{self, FileRules, SpawnKey};
use super::scratch::{PROGRAM_FROM_WORK, Streams};
use anyhow::{Context, Result};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};
use std::ffi::{CString, c_char, c_int};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

/// Nothing of the user's, and the same everywhere, so that it cannot move the stack.
const ENVIRONMENT: [&str; 5] = ["PATH=/usr/bin:/bin", "HOME=.", "TMPDIR=.", "LC_ALL=C", "TZ=UTC"];
const STACK_BYTES: u64 = 8 << 20;
const OPEN_FILES: u64 = 128;

/// All that the child needs, made beforehand because it must not allocate.
pub struct Plan<'a> {
    path: CString,
    arguments: Vec<CString>,
    environment: Vec<CString>,
    work: CString,
    streams: &'a Streams,
    rules: Option<&'a FileRules>,
}

impl<'a> Plan<'a> {
    pub fn new(
        program: &Program,
        job: &Job,
        work: &Path,
        streams: &'a Streams,
        rules: Option<&'a FileRules>,
    ) -> Result<Plan<'a>> {
        let own_name = format!("./{}", job.name);
        let (path, name) = match &program.executable {
            Executable::Bytes(_) => (PROGRAM_FROM_WORK.as_bytes(), own_name.as_bytes()),
            Executable::Installed(path) => {
                (path.as_os_str().as_bytes(), path.as_os_str().as_bytes())
            }
        };
        let arguments = [name].into_iter().chain(job.arguments.iter().map(String::as_bytes));
        // Of two entries with one name the first counts.
        let environment = program.environment.iter().map(String::as_str).chain(ENVIRONMENT);
        Ok(Plan {
            path: CString::new(path)?,
            arguments: arguments.map(CString::new).collect::<Result<_, _>>()?,
            environment: environment.map(CString::new).collect::<Result<_, _>>()?,
            work: CString::new(work.as_os_str().as_bytes())?,
            streams,
            rules,
        })
    }

    pub fn start(&self, profile: Profile, limits: Limits, key: SpawnKey) -> Result<Pid> {
        let (arguments, environment) = (pointers(&self.arguments), pointers(&self.environment));
        let become_program = || -> io::Result<()> {
            for (target, stream) in (0..).zip(&self.streams.0) {
                // SAFETY: both are descriptors of this process.
                check(unsafe { libc::dup2(stream.as_raw_fd(), target) })?;
            }
            process::chdir(&self.work)?;
            if profile.role == Role::Tool {
                process::setpgid(None, None)?;
            }
            if let Some(rules) = self.rules {
                rules.enter()?;
            }
            set_limits(profile, limits);
            // SAFETY: the strings and their null-terminated lists outlive the calls.
            check(unsafe {
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                libc::execve(self.path.as_ptr(), arguments.as_ptr(), environment.as_ptr())
            })
        };
        platform::spawn(&become_program, key).context("cannot start the program")
    }
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}

pub fn check(status: c_int) -> io::Result<()> {
    if status < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn set_limits(profile: Profile, limits: Limits) {
    for (resource, most) in [
        // Backstops: the watchdog stops a student's program well before these.
        (Resource::Cpu, Some(limits.cpu.as_secs() + 2)),
        (Resource::As, profile.address_space),
        // One byte more, to tell output that fits exactly from output that was cut off.
        (Resource::Fsize, Some(limits.output + 1)),
        (Resource::Stack, Some(STACK_BYTES)),
        (Resource::Nofile, Some(OPEN_FILES)),
        // Linux ignores 0 when it pipes core dumps to a crash reporter, but not 1.
        (Resource::Core, Some(1)),
    ] {
        // This fails only where the user's own hard limit is lower, which then holds instead.
        if most.is_some() {
            let _ = process::setrlimit(resource, Rlimit { current: most, maximum: most });
        }
    }
}

/// Leaves the process unreaped, so that its id cannot be reused while the watchdog knows it.
pub fn wait_until_ended(pid: Pid) -> io::Result<()> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    rustix::io::retry_on_intr(|| process::waitid(WaitId::Pid(pid), options))?;
    Ok(())
}

pub struct Exit {
    pub end: End,
    pub cpu: Duration,
    pub peak_memory: u64,
}

pub fn reap(pid: Pid, role: Role) -> io::Result<Exit> {
    if role == Role::Tool {
        let _ = process::kill_process_group(pid, Signal::KILL);
    }
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are to live locals.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    check(unsafe { libc::wait4(pid.as_raw_nonzero().get(), &mut status, 0, &mut usage) })?;
    while role == Role::Tool && process::waitpgid(pid, WaitOptions::empty()).is_ok() {}
    let duration = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    Ok(Exit {
        end: match libc::WIFSIGNALED(status) {
            true => End::Signalled(libc::WTERMSIG(status)),
            false => End::Exited(libc::WEXITSTATUS(status)),
        },
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * platform::BYTES_PER_RSS_UNIT,
    })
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

pub fn become_user(User { uid, gid }: User) -> io::Result<()> {
    // SAFETY: an empty list of groups needs no pointer; the rest take plain numbers.
    unsafe {
        check(libc::setgroups(0, std::ptr::null()))?;
        check(libc::setgid(gid))?;
        check(libc::setuid(uid))
    }
}
