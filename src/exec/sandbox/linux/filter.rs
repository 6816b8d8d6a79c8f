//! Puts the list of system calls into force.

use super::system_calls::{self, CallRules};
use super::tracer::{self, Tracer};
use crate::exec::sandbox::child::check;
use crate::exec::sandbox::job::Role;
use crate::exec::sandbox::wire::Profile;
use anyhow::Result;
use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_long, c_ulong};
use rustix::process::Pid;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, sock_filter};
use std::io;
use std::mem::offset_of;
use std::os::fd::{FromRawFd, OwnedFd};

const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;

/// A launcher's filter, which its programs inherit.
pub struct CallFilter {
    /// A random number that `clone` must be shown.
    ///
    /// Installing the filter takes longer than running a case, so the launcher does it once. The
    /// launcher must start processes and its children must not. It knows the key; they lose it
    /// with the rest of its memory at `execve`. A fork server is told it, and its children erase it.
    pub(super) spawn_key: u64,
    is_in_force: bool,
    needs_signal_filter: bool,
    tracer: Option<Tracer>,
}

impl CallFilter {
    /// Binds the calling thread and all that it starts, if the system allows that.
    pub fn install(profile: Profile) -> Result<CallFilter> {
        let spawn_key = getrandom::u64().map_err(|cause| anyhow::anyhow!("no key: {cause}"))?;
        if profile.is_traced {
            // Each run has a filter of its own. A thread that ends shows whether it can.
            let trial = std::thread::spawn(|| apply(&[answer(libc::SECCOMP_RET_ALLOW)], 0).is_ok());
            let is_in_force = trial.join().unwrap_or(false);
            return Ok(CallFilter {
                spawn_key,
                is_in_force,
                needs_signal_filter: false,
                tracer: None,
            });
        }
        let needs_signal_filter = system_calls::needs_signal_filter(profile.role);
        let tracer = (profile.role != Role::Tool).then(Tracer::start).transpose()?;
        let installed = install_all(profile, spawn_key, tracer.as_ref());
        if let Err(cause) = &installed {
            tracing::debug!("cannot filter system calls: {cause:#}");
        }
        Ok(CallFilter { spawn_key, is_in_force: installed.is_ok(), needs_signal_filter, tracer })
    }

    pub fn is_in_force(&self) -> bool {
        self.is_in_force
    }

    /// The calls that were refused since it was last asked. A tool's are not noted.
    pub fn take_refused_calls(&self, pid: Pid) -> Vec<String> {
        self.tracer.as_ref().map(|tracer| tracer.take(pid)).unwrap_or_default()
    }

    /// Whether each run needs a [`SignalFilter`], since Landlock cannot do that job.
    pub(super) fn needs_signal_filter(&self) -> bool {
        self.is_in_force && self.needs_signal_filter
    }

    /// Lets the calling process signal only itself. It does not allocate.
    pub fn keep_signals_inside(&self) -> io::Result<()> {
        if !self.needs_signal_filter() {
            return Ok(());
        }
        let own_id = rustix::process::getpid().as_raw_nonzero().get();
        apply(&SignalFilter::new(own_id).steps, 0).map(drop)
    }
}

/// The filter of one run whose processes are traced. Any call that it does not allow goes to the tracer.
pub struct TreeFilter(BpfProgram);

impl TreeFilter {
    pub(super) fn new(rules: CallRules) -> Result<TreeFilter> {
        let processor = std::env::consts::ARCH.try_into()?;
        let filter =
            SeccompFilter::new(rules, SeccompAction::Trace(0), SeccompAction::Allow, processor)?;
        Ok(TreeFilter(filter.try_into()?))
    }

    /// Binds the calling process. It does not allocate.
    pub fn enter(&self) -> io::Result<()> {
        apply(&self.0, 0).map(drop)
    }
}

/// Refuses a signal to any process but one. Only a run knows its id, so each installs its own.
pub(super) struct SignalFilter {
    pub steps: [sock_filter; 9],
}

impl SignalFilter {
    /// The step whose value is the id.
    pub const OWN_ID_STEP: usize = 6;

    pub fn new(own_id: i32) -> SignalFilter {
        let low_half = if cfg!(target_endian = "big") { 4 } else { 0 };
        let steps = [
            load(offset_of!(libc::seccomp_data, nr)),
            skip_if(libc::SYS_seccomp, 6, 0),
            skip_if(libc::SYS_kill, 2, 0),
            skip_if(libc::SYS_tkill, 1, 0),
            skip_if(libc::SYS_tgkill, 0, 2),
            load(offset_of!(libc::seccomp_data, args) + low_half),
            skip_if(own_id.into(), 0, 1),
            answer(libc::SECCOMP_RET_ALLOW),
            answer(REFUSE),
        ];
        SignalFilter { steps }
    }
}

fn install_all(profile: Profile, spawn_key: u64, tracer: Option<&Tracer>) -> Result<()> {
    let allowed = system_calls::allowed(profile.role, spawn_key)?;
    if let Some(tracer) = tracer {
        match install_traced(allowed.clone(), tracer) {
            Ok(()) => return Ok(()),
            // Only one filter of a process can have a listener, and some containers have taken it.
            Err(cause) => tracing::debug!("cannot trace refused calls: {cause:#}"),
        }
    }
    apply(&allow_only(allowed)?, 0)?;
    Ok(())
}

/// The same filter, but with the tracer to refuse each call in place of the kernel.
fn install_traced(mut allowed: CallRules, tracer: &Tracer) -> Result<()> {
    allowed.retain(|call, _| !tracer::LEFT_TO_LANDLOCK.contains(call));
    let mut steps = allow_only(allowed)?;
    for step in steps.iter_mut().filter(|step| **step == answer(REFUSE)) {
        *step = answer(libc::SECCOMP_RET_USER_NOTIF);
    }
    let listener = apply(&steps, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
    // SAFETY: with that flag the call gives a new descriptor, which nothing else owns.
    tracer.listen_to(unsafe { OwnedFd::from_raw_fd(listener) });
    Ok(())
}

fn allow_only(rules: CallRules) -> Result<BpfProgram> {
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let processor = std::env::consts::ARCH.try_into()?;
    Ok(SeccompFilter::new(rules, refuse, SeccompAction::Allow, processor)?.try_into()?)
}

fn apply(steps: &[sock_filter], flags: c_ulong) -> io::Result<i32> {
    let filter = steps.as_ptr().cast_mut().cast();
    let program = libc::sock_fprog { len: steps.len() as u16, filter };
    // SAFETY: the steps have the kernel's layout, and it copies them before the call returns.
    let status = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    } as i32;
    check(status).map(|()| status)
}

fn load(offset: usize) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset as u32 }
}

/// Skips so many steps if the loaded word is `value`, and so many if it is not.
fn skip_if(value: c_long, if_equal: u8, otherwise: u8) -> sock_filter {
    sock_filter { code: (BPF_JMP | BPF_JEQ) as u16, jt: if_equal, jf: otherwise, k: value as u32 }
}

fn answer(action: u32) -> sock_filter {
    sock_filter { code: BPF_RET as u16, jt: 0, jf: 0, k: action }
}
