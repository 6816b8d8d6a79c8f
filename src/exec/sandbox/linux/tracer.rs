//! A thread of a launcher: it refuses calls on the filter's behalf, and notes their names.

use super::refusals::{self, MOST_NAMES};
use crate::exec::sandbox::child::check;
use crate::util::shutdown::lock;
use libc::*;
use rustix::process::Pid;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};

/// The launcher needs these, so the filter allows them. The tracer notes them and lets them go on.
pub const LEFT_TO_LANDLOCK: &[c_long] = &[
    SYS_mkdirat,
    #[cfg(target_arch = "x86_64")]
    SYS_mkdir,
];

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
        && let Some(name) = refusals::name(call.data.nr.into(), &call.data.args)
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
