//! Starting and reaping one process, with raw system calls.

use super::job::{End, Executable, Job, Limits, Program, Role};
use super::platform::{self, CallFilter, FileRules, Tree};
use super::scratch::Scratch;
use super::streams::Streams;
use super::wire::Profile;
use super::{User, limits};
use anyhow::{Context, Result};
use rustix::io::Errno;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use std::collections::HashSet;
use std::ffi::{CString, c_char, c_int};
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

/// Nothing of the user's, and the same everywhere, so that it cannot move the stack.
const ENVIRONMENT: [&str; 5] = ["PATH=/usr/bin:/bin", "HOME=.", "TMPDIR=.", "LC_ALL=C", "TZ=UTC"];

/// For a run that may start the system's commands.
pub const COMMAND_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const SHELL: &str = "/bin/sh";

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
    pub streams: [&'a File; 3],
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
        let own_arguments = job.arguments.iter().map(String::as_bytes);
        let (path, arguments) = match (&job.command, &program.executable) {
            (Some(command), _) => (SHELL.as_bytes(), vec![&b"sh"[..], b"-c", command.as_bytes()]),
            (None, Executable::Bytes(_)) => {
                (path.as_bytes(), [own_name.as_bytes()].into_iter().chain(own_arguments).collect())
            }
            (None, Executable::Installed(path)) => {
                let path = path.as_os_str().as_bytes();
                (path, [path].into_iter().chain(own_arguments).collect())
            }
        };
        let mut names = HashSet::new();
        // Of two entries with one name the first counts.
        let environment = (program.environment.iter().chain(settings).map(String::as_str))
            .chain(ENVIRONMENT)
            .filter(|entry| names.insert(entry.split('=').next()));
        Ok(Launch {
            path: CString::new(path)?,
            arguments: arguments.into_iter().map(CString::new).collect::<Result<_, _>>()?,
            environment: environment.map(CString::new).collect::<Result<_, _>>()?,
            work: CString::new(work.as_os_str().as_bytes())?,
            streams: [&streams.stdin, &streams.stdout, &streams.stderr],
        })
    }

    /// Returns once the child has become the program. It calls `prepare` on the way.
    pub fn start(
        &self,
        confinement: &Confinement,
        prepare: &dyn Fn() -> io::Result<()>,
    ) -> Result<Pid> {
        let become_program = self.in_child(confinement, prepare, &|| Ok(()));
        // SAFETY: all of that is system calls, on what was made beforehand.
        let started = unsafe { platform::spawn(confinement.filter, &become_program) };
        started.context("cannot start the program")
    }

    /// The same for a run whose every process is followed.
    pub fn start_tree(
        &self,
        confinement: &Confinement,
        scratch: &Scratch,
        has_terminal: bool,
    ) -> Result<Tree> {
        let filter = Tree::filter(has_terminal)?;
        let own_session = || Ok(process::setsid().map(drop)?);
        let enter_filter = || filter.enter();
        let become_program = self.in_child(confinement, &own_session, &enter_filter);
        // SAFETY: all of that is system calls, on what was made beforehand.
        unsafe { Tree::start(confinement.limits, scratch, &become_program) }
    }

    /// What turns the calling process into the program. It does not allocate.
    fn in_child<'c>(
        &'c self,
        confinement: &'c Confinement,
        first: &'c dyn Fn() -> io::Result<()>,
        last: &'c dyn Fn() -> io::Result<()>,
    ) -> impl Fn() -> io::Result<()> {
        let Confinement { profile, limits, rules, .. } = *confinement;
        let arguments = pointers(&self.arguments);
        let environment = pointers(&self.environment);
        move || {
            self.move_in(profile.role == Role::Tool && !profile.is_traced)?;
            first()?;
            if let Some(rules) = rules {
                rules.enter()?;
            }
            limits::enter(profile, limits)?;
            last()?;
            // SAFETY: the strings and their null-terminated lists outlive the calls.
            check(unsafe {
                libc::signal(libc::SIGPIPE, libc::SIG_DFL);
                libc::execve(self.path.as_ptr(), arguments.as_ptr(), environment.as_ptr())
            })
        }
    }

    /// Gives the calling process its streams and its directory.
    fn move_in(&self, leads_group: bool) -> io::Result<()> {
        for (target, stream) in (0..).zip(self.streams) {
            // SAFETY: both are descriptors of this process.
            check(unsafe { libc::dup2(stream.as_raw_fd(), target) })?;
        }
        process::chdir(&self.work)?;
        if leads_group {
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
        end: end_of(status),
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * platform::BYTES_PER_RSS_UNIT,
    })
}

/// From the status that `wait` gives.
pub fn end_of(status: c_int) -> End {
    match libc::WIFSIGNALED(status) {
        true => End::Signalled(libc::WTERMSIG(status)),
        false => End::Exited(libc::WEXITSTATUS(status)),
    }
}

fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

/// Drops what the user's shell may have passed down: open files, ignored signals and the umask.
///
/// # Safety
/// It must run first in the process, while nothing owns a descriptor or a handler.
pub unsafe fn shed_inheritance() {
    let names = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<c_int> = names.filter_map(|e| e.file_name().to_str()?.parse().ok()).collect();
    // SAFETY: the caller vouches for the descriptors and handlers; the rest are plain numbers.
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
