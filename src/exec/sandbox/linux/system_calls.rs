//! Seccomp: the list of system calls that a program may make. Every other one fails with EPERM.
//!
//! Left out on purpose, though the tracer of a run that may start others allows some within bounds:
//!
//! | Calls | Reason |
//! |---|---|
//! | `socket`, `io_uring_setup` | the network, and local services |
//! | `fork`, `clone`, `setsid` | processes or threads that multiply or stay behind |
//! | `ptrace`, `process_vm_*`, `pidfd_*`, `setpriority` | other processes |
//! | `chmod`, `chown`, `utimensat`, `setxattr`, most of `ioctl` | changes that Landlock does not cover |
//! | `truncate`, `fallocate`, `link`, `symlink`, `mknod` | the same on older kernels; disk use |
//! | `shmget`, `mq_open`, `add_key`, `memfd_create` | stores that outlive a run or escape limits |
//! | `unshare`, `mount`, `bpf` and all the rest | no program here needs them |

use super::files::are_signals_scoped;
use crate::exec::sandbox::job::Role;
use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{self, Eq, Le, MaskedEq, Ne};
use seccompiler::{SeccompCondition, SeccompRule};
use std::collections::BTreeMap;

/// Questions about a descriptor, and whether it closes at `execve`. Interpreters need these.
const HARMLESS_IOCTLS: [c_int; 6] = [
    TCGETS as c_int,
    TCGETS2 as c_int,
    TIOCGWINSZ as c_int,
    FIONREAD as c_int,
    FIOCLEX as c_int,
    FIONCLEX as c_int,
];

#[rustfmt::skip]
const ALWAYS: &[c_long] = &[
    // Open files. Landlock decides which those can be.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_fstat, SYS_dup, SYS_dup3, SYS_ftruncate, SYS_getdents64, SYS_ppoll, SYS_pselect6,
    SYS_fsync, SYS_fdatasync, SYS_preadv, SYS_pwritev, SYS_fchdir, SYS_fstatfs, SYS_sendfile,
    SYS_copy_file_range,
    // Paths, likewise.
    SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd,
    SYS_chdir, SYS_unlinkat, SYS_renameat2, SYS_mkdirat, SYS_umask, SYS_execve,
    // Its own memory, clock and signal handlers.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_futex, SYS_clock_gettime,
    SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep, SYS_times,
    SYS_getrusage, SYS_setitimer, SYS_sched_yield, SYS_rt_sigaction, SYS_rt_sigprocmask,
    SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_sigaltstack, SYS_restart_syscall, SYS_getitimer,
    SYS_rt_sigpending, SYS_rt_sigtimedwait, SYS_msync,
    // Questions about itself.
    SYS_getpgid, SYS_getsid, SYS_getpriority, SYS_getgroups, SYS_getresuid, SYS_getresgid,
    // `qsort` chooses its method, and so the order of equal items, by the size of memory.
    SYS_sysinfo,
    // The C library's start and end.
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_getrandom, SYS_uname, SYS_getpid,
    SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_exit,
    SYS_exit_group,
    // The launcher's. A program has no child to wait for, and can only confine itself further.
    SYS_wait4, SYS_waitid, SYS_landlock_create_ruleset, SYS_landlock_add_rule,
    SYS_landlock_restrict_self, SYS_statfs,
];

#[rustfmt::skip]
const FOR_TOOLS: &[c_long] = &[
    SYS_clone, SYS_clone3, SYS_pipe2, SYS_setpgid, SYS_kill, SYS_tgkill, SYS_mmap,
    SYS_fallocate, SYS_sched_getaffinity, SYS_close_range,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
];

/// For a run that is traced. Its groups and sessions are its own, and it has no other user to become.
#[rustfmt::skip]
const FOR_TREES: &[c_long] = &[
    SYS_pipe2, SYS_setpgid, SYS_setsid, SYS_close_range, SYS_eventfd2, SYS_signalfd4,
    SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_sendto, SYS_recvfrom, SYS_shutdown,
    SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid,
];

/// Older forms of the calls above, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod older {
    use libc::*;
    pub const ALWAYS: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_unlink, SYS_rename, SYS_renameat,
        SYS_mkdir, SYS_rmdir, SYS_creat, SYS_dup2, SYS_poll, SYS_select, SYS_time, SYS_alarm,
        SYS_pause, SYS_arch_prctl, SYS_getrlimit, SYS_setrlimit, SYS_getpgrp, SYS_fadvise64,
    ];
    pub const FOR_TOOLS: &[c_long] = &[SYS_fork, SYS_vfork, SYS_pipe, SYS_epoll_wait];
    pub const FOR_TREES: &[c_long] = &[SYS_pipe, SYS_epoll_wait];
    pub const OPEN: Option<c_long> = Some(SYS_open);
}

#[cfg(not(target_arch = "x86_64"))]
mod older {
    /// On Arm, `rename` is `renameat`, whose number the `libc` crate does not give everywhere.
    pub const ALWAYS: &[libc::c_long] = if cfg!(target_arch = "aarch64") { &[38] } else { &[] };
    pub const FOR_TOOLS: &[libc::c_long] = &[];
    pub const FOR_TREES: &[libc::c_long] = &[];
    pub const OPEN: Option<libc::c_long> = None;
}

/// For each call, the rules of which one must hold. A call with none always matches.
pub type CallRules = BTreeMap<c_long, Vec<SeccompRule>>;

/// All that a launcher for this role may do, and so all that its programs may.
pub fn allowed(role: Role, spawn_key: u64) -> Result<CallRules> {
    let commands = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    let mut rules = CallRules::from([
        (SYS_clone, vec![wide(2, Eq, spawn_key)?]),
        (SYS_socketpair, vec![wide(4, Eq, spawn_key)?]),
        (SYS_ioctl, one_of(1, &HARMLESS_IOCTLS)?),
        (SYS_openat, safe_opens(2)?),
        // Shared pages could be dropped from the resident count and still be kept.
        (SYS_mmap, vec![all(&[(3, MaskedEq(MAP_SHARED as u64), 0)])?]),
        // Not F_SETOWN, which sends signals, nor locks, which other runs could see.
        (SYS_fcntl, one_of(1, &commands)?),
        (SYS_prlimit64, vec![all(&[(0, Eq, 0)])?]),
        // A program must not be able to undo its death with the launcher.
        (
            SYS_prctl,
            vec![
                all(&[(0, Eq, PR_SET_PDEATHSIG), (1, Eq, SIGKILL)])?,
                all(&[(0, Eq, PR_SET_NO_NEW_PRIVS)])?,
            ],
        ),
    ]);
    if let Some(open) = older::OPEN {
        rules.insert(open, safe_opens(1)?);
    }
    // `abort` signals the program itself. Landlock keeps it to that, or else a filter for each run.
    let one_process = all(&[(0, Ne, 0), (0, Le, c_int::MAX)])?;
    rules.extend([(SYS_tgkill, vec![]), (SYS_tkill, vec![]), (SYS_kill, vec![one_process])]);
    if needs_signal_filter(role) {
        rules.insert(SYS_seccomp, vec![]);
    }
    let for_tools = FOR_TOOLS.iter().chain(older::FOR_TOOLS).filter(|_| role == Role::Tool);
    rules.extend(ALWAYS.iter().chain(older::ALWAYS).chain(for_tools).map(|&call| (call, vec![])));
    Ok(rules)
}

/// What a traced run may do without asking. The tracer rules on those calls that are `watched`, and
/// on a read of stdin if there is a terminal.
pub fn allowed_in_tree(watched: &[c_long], has_terminal: bool) -> Result<CallRules> {
    let mut rules = allowed(Role::Student, 0)?;
    rules.extend(FOR_TREES.iter().chain(older::FOR_TREES).map(|&call| (call, vec![])));
    // A pair of this kind can reach nothing but itself.
    rules.insert(SYS_socketpair, vec![all(&[(0, Eq, AF_UNIX), (1, MaskedEq(0xf), SOCK_STREAM)])?]);
    rules.retain(|call, _| !watched.contains(call) && *call != SYS_seccomp);
    for call in [SYS_read, SYS_readv].into_iter().filter(|_| has_terminal) {
        rules.insert(call, vec![all(&[(0, Ne, 0)])?]);
    }
    Ok(rules)
}

/// Whether each run must be given a filter that keeps its signals to itself.
pub fn needs_signal_filter(role: Role) -> bool {
    role != Role::Tool && !are_signals_scoped()
}

/// Before Linux 6.2, Landlock lets `O_TRUNC` empty a file that is not opened for writing.
fn safe_opens(flags: u8) -> Result<Vec<SeccompRule>> {
    let safe = [(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)];
    safe.into_iter().map(|(mask, value)| all(&[(flags, MaskedEq(mask as u64), value)])).collect()
}

fn one_of(argument: u8, values: &[c_int]) -> Result<Vec<SeccompRule>> {
    values.iter().map(|&value| all(&[(argument, Eq, value)])).collect()
}

/// A rule on `int` arguments, each given by its position.
fn all(conditions: &[(u8, SeccompCmpOp, c_int)]) -> Result<SeccompRule> {
    let conditions = conditions.iter().cloned();
    let made = conditions.map(|(at, op, value)| SeccompCondition::new(at, Dword, op, value as u64));
    Ok(SeccompRule::new(made.collect::<Result<_, _>>()?)?)
}

fn wide(argument: u8, op: SeccompCmpOp, value: u64) -> Result<SeccompRule> {
    Ok(SeccompRule::new(vec![SeccompCondition::new(argument, Qword, op, value)?])?)
}
