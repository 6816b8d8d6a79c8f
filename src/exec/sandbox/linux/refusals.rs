//! The names that a student would know refused calls by.

use libc::*;

/// A program could otherwise fill a report with them.
pub const MOST_NAMES: usize = 8;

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

/// `None` for one that no program misses.
pub fn name(number: c_long, args: &[u64; 6]) -> Option<String> {
    // The library maps its tables of character sets like this, and reads them if it cannot.
    let is_table = number == SYS_mmap && args[2] == PROT_READ as u64;
    if is_table || HARMLESS.contains(&number) {
        return None;
    }
    if number == SYS_clone {
        return Some(name_for_clone(args[0] as c_int).into());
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
