//! A thread of a launcher: it refuses calls on the filter's behalf, and notes their names.

use crate::exec::sandbox::child::check;
use crate::util::shutdown::lock;
use libc::*;
use rustix::process::Pid;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};

/// A program could otherwise fill a report with them.
const MOST_NAMES: usize = 8;

/// The launcher needs these, so the filter allows them. The tracer notes them and lets them go on.
pub const LEFT_TO_LANDLOCK: &[c_long] = &[
    SYS_mkdirat,
    #[cfg(target_arch = "x86_64")]
    SYS_mkdir,
];

/// What the C library or a sanitizer tries by itself, and does without.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    SYS_clone3, SYS_sched_getaffinity, SYS_prctl, SYS_membarrier, SYS_get_mempolicy,
    SYS_personality, SYS_getcpu,
];

/// The functions that a student would have called.
#[rustfmt::skip]
const NAMES: &[(c_long, &str)] = &[
    // The preloaded library makes this call when Landlock has refused it a file.
    (SYS_open_by_handle_at, "fopen or open, of a file outside its own folder"),
    (SYS_socket, "socket"), (SYS_socketpair, "socketpair"), (SYS_pipe2, "pipe or popen"),
    (SYS_mkdirat, "mkdir"), (SYS_mknodat, "mkfifo"), (SYS_linkat, "link"),
    (SYS_symlinkat, "symlink"), (SYS_fchmod, "fchmod"), (SYS_fchmodat, "chmod"),
    (SYS_fchown, "fchown"), (SYS_fchownat, "chown"), (SYS_utimensat, "utime"),
    (SYS_truncate, "truncate"), (SYS_fallocate, "posix_fallocate"), (SYS_flock, "flock"),
    (SYS_fcntl, "fcntl or lockf"), (SYS_ioctl, "ioctl or tcsetattr"), (SYS_openat, "open"),
    (SYS_mmap, "mmap, to write a file"), (SYS_shmget, "shmget"), (SYS_semget, "semget"),
    (SYS_msgget, "msgget"), (SYS_mq_open, "mq_open"), (SYS_memfd_create, "memfd_create"),
    (SYS_kill, "kill"), (SYS_setsid, "setsid"), (SYS_setpgid, "setpgid"), (SYS_ptrace, "ptrace"),
    (SYS_setpriority, "nice"), (SYS_timer_create, "timer_create"),
    (SYS_epoll_create1, "epoll_create"), (SYS_eventfd2, "eventfd"), (SYS_setuid, "setuid"),
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER_NAMES: &[(c_long, &str)] = &[
    (SYS_fork, "fork"), (SYS_vfork, "vfork"), (SYS_pipe, "pipe or popen"), (SYS_mkdir, "mkdir"),
    (SYS_mknod, "mkfifo"), (SYS_link, "link"), (SYS_symlink, "symlink"), (SYS_chmod, "chmod"),
    (SYS_chown, "chown"), (SYS_utime, "utime"), (SYS_open, "open"),
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER_NAMES: &[(c_long, &str)] = &[];

/// The launcher's handle on the thread.
pub struct Tracer {
    listeners: Sender<OwnedFd>,
    names: Arc<Mutex<Vec<(u32, String)>>>,
}

impl Tracer {
    /// Must come before the filter, which would otherwise bind this thread too.
    pub fn start() -> io::Result<Tracer> {
        let (listeners, incoming) = channel::<OwnedFd>();
        let names = Arc::default();
        let tracer = Tracer { listeners, names: Arc::clone(&names) };
        std::thread::Builder::new().spawn(move || {
            let Ok(listener) = incoming.recv() else { return };
            loop {
                match answer_next(&listener, &names) {
                    // The caller was killed or interrupted while it waited.
                    Err(cause) if matches!(cause.raw_os_error(), Some(ENOENT | EINTR)) => {}
                    // With the listener closed, the kernel fails these calls by itself.
                    Err(cause) => return tracing::debug!("cannot trace any longer: {cause}"),
                    Ok(()) => {}
                }
            }
        })?;
        Ok(tracer)
    }

    pub fn listen_to(&self, listener: OwnedFd) {
        if self.listeners.send(listener).is_err() {
            tracing::debug!("the tracer has stopped");
        }
    }

    /// The names noted of this process, each once, in the order of the calls. One that was killed in a
    /// call may be noted only during the next run.
    pub fn take(&self, pid: Pid) -> Vec<String> {
        let names = std::mem::take(&mut *lock(&self.names)).into_iter();
        names
            .filter(|(caller, _)| *caller as i32 == pid.as_raw_pid())
            .map(|(_, name)| name)
            .collect()
    }
}

fn answer_next(listener: &OwnedFd, names: &Mutex<Vec<(u32, String)>>) -> io::Result<()> {
    // SAFETY: it is plain integers, and the kernel wants it zeroed.
    let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: the request takes a pointer to this type.
    check(unsafe { ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) })?;
    if call.pid != std::process::id()
        && let Some(name) = name(&call.data)
    {
        let mut names = lock(names);
        let noted = (call.pid, name);
        if names.len() < MOST_NAMES && !names.contains(&noted) {
            names.push(noted);
        }
    }
    let number = c_long::from(call.data.nr);
    let mut reply = seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
    match number {
        // The library then tries `clone`, whose flags say what it was for.
        _ if number == SYS_clone3 => reply.error = -ENOSYS,
        _ if LEFT_TO_LANDLOCK.contains(&number) => {
            reply.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32
        }
        _ => reply.error = -EPERM,
    }
    // SAFETY: the request takes a pointer to this type.
    check(unsafe { ioctl(listener.as_raw_fd(), SECCOMP_IOCTL_NOTIF_SEND, &raw mut reply) })
}

fn name(call: &seccomp_data) -> Option<String> {
    let number = c_long::from(call.nr);
    // The library maps its tables of character sets like this, and reads them if it cannot.
    let is_table = number == SYS_mmap && call.args[2] == PROT_READ as u64;
    if is_table || HARMLESS.contains(&number) {
        return None;
    }
    if number == SYS_clone {
        return Some(name_for_clone(call.args[0] as c_int).into());
    }
    let known = NAMES.iter().chain(OLDER_NAMES).find(|(known, _)| *known == number);
    Some(known.map_or_else(|| format!("system call {number}"), |(_, name)| (*name).into()))
}

fn name_for_clone(flags: c_int) -> &'static str {
    if flags & CLONE_THREAD != 0 {
        "pthread_create"
    } else if flags & CLONE_VFORK != 0 {
        "system"
    } else {
        "fork"
    }
}
