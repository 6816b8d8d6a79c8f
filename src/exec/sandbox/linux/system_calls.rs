//! Seccomp: the list of system calls that a program may make. Every other one fails with EPERM.
//!
//! Left out on purpose:
//!
//! | Calls | Reason |
//! |---|---|
//! | `socket`, `io_uring_setup` | the network, and local services |
//! | `fork`, `clone`, `setsid` | processes or threads that multiply or stay behind |
//! | `ptrace`, `process_vm_*`, `pidfd_*`, `setpriority` | other processes |
//! | `chmod`, `chown`, `utimensat`, `setxattr`, `ioctl` | changes that Landlock does not cover |
//! | `truncate`, `fallocate`, `link`, `symlink`, `mknod` | the same on older kernels; disk use |
//! | `shmget`, `mq_open`, `add_key`, `memfd_create` | stores that outlive a run or escape limits |
//! | `unshare`, `mount`, `bpf` and all the rest | no program here needs them |

use super::files::are_signals_scoped;
use crate::exec::sandbox::job::{Profile, Role};
use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{self, Eq, Gt, Le, MaskedEq, Ne};
use seccompiler::{BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};
use std::collections::BTreeMap;
use std::io::Read;

/// A random number that `clone` must be shown.
///
/// Installing a filter takes longer than running a case, so the launcher installs one for good
/// and its children inherit it. The launcher must start processes and they must not. It knows the
/// key; they lose it with the rest of its memory at `execve`.
#[derive(Clone, Copy)]
pub struct SpawnKey(pub(super) u64);

impl SpawnKey {
    pub fn new() -> std::io::Result<SpawnKey> {
        let mut bytes = [0; 8];
        std::fs::File::open("/dev/urandom")?.read_exact(&mut bytes)?;
        Ok(SpawnKey(u64::from_ne_bytes(bytes)))
    }
}

#[rustfmt::skip]
const ALWAYS: &[c_long] = &[
    // Open files. Landlock decides which those can be.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_fstat, SYS_dup, SYS_dup3, SYS_ftruncate, SYS_getdents64, SYS_ppoll, SYS_pselect6,
    // Paths, likewise.
    SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getcwd,
    SYS_chdir, SYS_unlinkat, SYS_renameat2, SYS_mkdirat, SYS_umask, SYS_execve,
    // Its own memory, clock and signal handlers.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_futex, SYS_clock_gettime,
    SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep, SYS_times,
    SYS_getrusage, SYS_setitimer, SYS_sched_yield, SYS_rt_sigaction, SYS_rt_sigprocmask,
    SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_sigaltstack, SYS_restart_syscall,
    // The C library's start and end.
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_getrandom, SYS_uname, SYS_getpid,
    SYS_gettid, SYS_getppid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_exit,
    SYS_exit_group,
    // The launcher's. A program has no child to wait for, and can only confine itself further.
    SYS_wait4, SYS_waitid, SYS_landlock_create_ruleset, SYS_landlock_add_rule,
    SYS_landlock_restrict_self,
];

#[rustfmt::skip]
const FOR_TOOLS: &[c_long] = &[
    SYS_clone, SYS_clone3, SYS_pipe2, SYS_setpgid, SYS_getpgid, SYS_kill, SYS_tgkill, SYS_mmap,
    SYS_fallocate, SYS_sysinfo, SYS_fstatfs, SYS_statfs, SYS_sched_getaffinity,
];

/// Older forms of the calls above, which newer architectures never had.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod older {
    use libc::*;
    pub const ALWAYS: &[c_long] = &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_unlink, SYS_rename, SYS_renameat,
        SYS_mkdir, SYS_rmdir, SYS_creat, SYS_dup2, SYS_poll, SYS_select, SYS_time, SYS_alarm,
        SYS_pause, SYS_arch_prctl, SYS_getrlimit, SYS_setrlimit,
    ];
    pub const FOR_TOOLS: &[c_long] = &[SYS_fork, SYS_vfork, SYS_pipe, SYS_getpgrp];
    pub const OPEN: Option<c_long> = Some(SYS_open);
}

#[cfg(not(target_arch = "x86_64"))]
mod older {
    pub const ALWAYS: &[libc::c_long] = &[];
    pub const FOR_TOOLS: &[libc::c_long] = &[];
    pub const OPEN: Option<libc::c_long> = None;
}

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Binds the calling thread and all that it starts. Says whether the system allowed that.
pub fn filter_system_calls(profile: Profile, key: SpawnKey) -> bool {
    let install_both = || -> Result<()> {
        if let (Role::Student, Some(most)) = (profile.role, profile.address_space) {
            install(outsize_allocations(most)?, SeccompAction::KillProcess, SeccompAction::Allow)?;
        }
        let refuse = SeccompAction::Errno(EPERM as u32);
        install(allowed(profile.role, key)?, SeccompAction::Allow, refuse)
    };
    install_both().is_ok()
}

fn install(rules: Rules, on_match: SeccompAction, otherwise: SeccompAction) -> Result<()> {
    let filter =
        SeccompFilter::new(rules, otherwise, on_match, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// These would fail anyway. Ending the program there tells the cause from an ordinary crash.
fn outsize_allocations(most: u64) -> Result<Rules> {
    let above = |argument| wide(argument, Gt, most);
    Ok(Rules::from([(SYS_mmap, vec![above(1)?]), (SYS_mremap, vec![above(2)?])]))
}

fn allowed(role: Role, key: SpawnKey) -> Result<Rules> {
    let commands = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    let mut rules = Rules::from([
        (SYS_clone, vec![wide(2, Eq, key.0)?]),
        (SYS_openat, safe_opens(2)?),
        // Shared pages could be dropped from the resident count and still be kept.
        (SYS_mmap, vec![all(&[(3, MaskedEq(MAP_SHARED as u64), 0)])?]),
        // Not F_SETOWN, which sends signals, nor locks, which other runs could see.
        (SYS_fcntl, commands.iter().map(|&c| all(&[(1, Eq, c)])).collect::<Result<_>>()?),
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
    // `abort` signals the program itself. Where that is refused it still ends in a crash.
    if are_signals_scoped() {
        let one_process = all(&[(0, Ne, 0), (0, Le, c_int::MAX)])?;
        rules.extend([(SYS_tgkill, vec![]), (SYS_tkill, vec![]), (SYS_kill, vec![one_process])]);
    }
    let for_tools = FOR_TOOLS.iter().chain(older::FOR_TOOLS).filter(|_| role == Role::Tool);
    rules.extend(ALWAYS.iter().chain(older::ALWAYS).chain(for_tools).map(|&call| (call, vec![])));
    Ok(rules)
}

/// Before Linux 6.2, Landlock lets `O_TRUNC` empty a file that is not opened for writing.
fn safe_opens(flags: u8) -> Result<Vec<SeccompRule>> {
    let masked = |mask: c_int, value| all(&[(flags, MaskedEq(mask as u64), value)]);
    Ok(vec![masked(O_TRUNC, 0)?, masked(O_ACCMODE, O_WRONLY)?, masked(O_ACCMODE, O_RDWR)?])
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
