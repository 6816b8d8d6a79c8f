//! Linux: the launcher's own confinement, and starting and observing a child.

mod accounts;
mod files;
mod filter;
mod fork_server;
mod refusals;
mod system_calls;
mod tracer;
mod tree;

pub use accounts::Accounts;
pub use files::FileRules;
pub use filter::CallFilter;
pub use fork_server::ForkServer;
pub use tree::{Members, Tree};

use super::child::check;
use super::watchdog::Usage;
use anyhow::Result;
use rustix::fs::{Access, StatVfsMountFlags};
use rustix::mount::{MountFlags, MountPropagationFlags};
use rustix::process::{self, DumpableBehavior, Pid, Signal, WaitOptions};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

/// `wait4` counts memory in kilobytes here.
pub const BYTES_PER_RSS_UNIT: u64 = 1024;

/// Still this very executable after an upgrade has replaced the file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Memory is much quicker than a disk, but containers often forbid running files from it.
pub fn memory_directory() -> Option<PathBuf> {
    let memory = "/dev/shm";
    let is_usable = rustix::fs::access(memory, Access::WRITE_OK).is_ok()
        && rustix::fs::statvfs(memory).is_ok_and(|fs| {
            !fs.f_flag.contains(StatVfsMountFlags::NOEXEC) && fs.f_bavail * fs.f_frsize > 256 << 20
        });
    is_usable.then(|| memory.into())
}

/// A small file system that only this launcher sees, at the same path on every machine.
pub fn private_directory() -> Result<PathBuf> {
    // It hides what is there, and nothing that a program needs is installed here.
    let place = "/dev/shm";
    let uid = process::geteuid().as_raw();
    let gid = process::getegid().as_raw();
    // SAFETY: this takes flags only, and the process has one thread.
    check(unsafe { libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS) })?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{uid} {uid} 1"))?;
    fs::write("/proc/self/gid_map", format!("{gid} {gid} 1"))?;
    rustix::mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    rustix::mount::mount("tmpfs", place, "tmpfs", flags, c"size=256m,nr_inodes=4096,mode=700")?;
    Ok(place.into())
}

/// Leaves even root with no more rights than any owner of files, for good.
pub fn drop_privileges() -> Result<()> {
    // Without this, root would be offered its rights again at every `execve`. They would be
    // refused, but the offer alone switches address randomisation back on.
    if let Err(cause) = thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT) {
        tracing::debug!("cannot set the secure bits, as only root can: {cause}");
    }
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    thread::set_capabilities(None, sets)?;
    thread::set_no_new_privs(true)?;
    // Keeps a program of the same user out of the launcher's memory, with or without Landlock.
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    // A killed compiler's own children then fall to the launcher, which waits for them.
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

/// A stray pointer then leads to the same place every time.
pub fn fix_addresses() -> bool {
    let bits = thread::capabilities_secure_bits();
    let survives_exec = !process::geteuid().is_root()
        || bits.is_ok_and(|bits| bits.contains(CapabilitiesSecureBits::NO_ROOT));
    // SAFETY: this takes flags only.
    survives_exec && unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as _) >= 0 }
}

/// Like `vfork`, which copies no memory, but showing the key that the filter asks for.
///
/// # Safety
/// The child shares this memory, so `become_program` must make only system calls, and not allocate.
pub unsafe fn spawn(
    filter: &CallFilter,
    become_program: &dyn Fn() -> io::Result<()>,
) -> io::Result<Pid> {
    struct Start<'a> {
        become_program: &'a dyn Fn() -> io::Result<()>,
        failure: Cell<Option<io::Error>>,
    }

    extern "C" fn child(start: *mut c_void) -> c_int {
        // SAFETY: the parent is suspended until this child execs or exits, so `start` is alive.
        let start = unsafe { &*start.cast::<Start>() };
        let outcome = process::set_parent_process_death_signal(Some(Signal::KILL))
            .map_err(io::Error::from)
            .and_then(|()| (start.become_program)());
        start.failure.set(outcome.err());
        127
    }

    let start = Start { become_program, failure: Cell::new(None) };
    let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
    let top = stack.as_mut_ptr_range().end.cast();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child runs on `stack`, and makes only system calls. The key goes where the
    // kernel would take a pointer that these flags tell it to ignore.
    let pid = unsafe {
        libc::clone(child, top, flags, (&raw const start).cast_mut().cast(), filter.spawn_key)
    };
    let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
    match start.failure.take() {
        None => Ok(pid),
        Some(failure) => {
            process::waitpid(Some(pid), WaitOptions::empty())?;
            Err(failure)
        }
    }
}

/// `None` where `/proc` does not show the process.
pub fn usage(pid: Pid) -> Option<Usage> {
    let pid = pid.as_raw_nonzero().get();
    let (state, memory) = state_and_memory(pid, pid)?;
    let io = fs::read_to_string(format!("/proc/{pid}/io")).unwrap_or_default();
    Some(Usage {
        cpu: cpu_time(pid)?,
        is_asleep: matches!(state, 'S' | 'T'),
        memory,
        written: accounts::parse_bytes_written(&io),
    })
}

/// The letter for what one thread is doing, and the resident bytes of its process.
fn state_and_memory(process: libc::pid_t, thread: libc::pid_t) -> Option<(char, u64)> {
    let stat = fs::read(format!("/proc/{process}/task/{thread}/stat")).ok()?;
    // The fields after the program's name, which may itself hold anything.
    let stat = String::from_utf8_lossy(&stat);
    let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
    let resident_pages: u64 = fields.get(21)?.parse().ok()?;
    Some((fields[0].chars().next()?, resident_pages * rustix::param::page_size() as u64))
}

/// Finer than the hundredths of a second in `/proc`.
fn cpu_time(pid: libc::pid_t) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both pointers are to live locals.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
