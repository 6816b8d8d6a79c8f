//! The few requests that are made of a traced thread. Each fails if it has just been killed, which
//! `wait` then reports.

use crate::exec::sandbox::child::check;
use libc::{c_int, c_long, pid_t};
use std::io;

const SEIZE: c_long = 0x4206;
const LISTEN: c_long = 0x4208;
const GET_SYSCALL_INFO: c_long = 0x420e;
pub const EVENT_STOP: c_int = 128;

/// A system call that a thread is about to make.
pub struct Call {
    pub number: c_long,
    pub args: [u64; 6],
}

/// # Safety
/// `address` and `data` must be what this `kind` of request takes.
unsafe fn request(kind: c_long, thread: pid_t, address: usize, data: usize) -> io::Result<()> {
    // SAFETY: the caller vouches for them.
    check(unsafe { libc::syscall(libc::SYS_ptrace, kind, thread, address, data) }.min(0) as c_int)
}

/// Follows a process and all that it starts, and has the kernel kill them if this thread ends.
pub fn seize(process: pid_t) -> io::Result<()> {
    use libc::*;
    let births = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
    let others =
        PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT | PTRACE_O_TRACESECCOMP | PTRACE_O_EXITKILL;
    // SAFETY: this takes plain numbers.
    unsafe { request(SEIZE, process, 0, (births | others) as usize) }
}

/// A `signal` of 0 is none.
pub fn resume(thread: pid_t, signal: c_int) -> io::Result<()> {
    // SAFETY: this takes plain numbers.
    unsafe { request(libc::PTRACE_CONT as c_long, thread, 0, signal as usize) }
}

/// Leaves it stopped, until a signal continues it.
pub fn leave_stopped(thread: pid_t) -> io::Result<()> {
    // SAFETY: this takes plain numbers.
    unsafe { request(LISTEN, thread, 0, 0) }
}

/// The id of the thread that it has started, or that it had before `execve`.
pub fn other_id(thread: pid_t) -> io::Result<pid_t> {
    let mut message: libc::c_ulong = 0;
    // SAFETY: the kernel writes one such number there.
    unsafe { request(libc::PTRACE_GETEVENTMSG as c_long, thread, 0, &raw mut message as usize) }?;
    Ok(message as pid_t)
}

pub fn call(thread: pid_t) -> io::Result<Call> {
    // As `struct ptrace_syscall_info`, in which the call follows three words.
    let mut info = [0u64; 11];
    // SAFETY: the kernel writes no more than the size that it is told.
    unsafe { request(GET_SYSCALL_INFO, thread, size_of_val(&info), info.as_mut_ptr() as usize) }?;
    let [_, _, _, number, args @ .., _] = info;
    Ok(Call { number: number as c_long, args })
}

pub fn word_at(thread: pid_t, address: u64) -> io::Result<[u8; 8]> {
    let mut word = [0; 8];
    // SAFETY: the kernel writes one word there.
    unsafe {
        request(
            libc::PTRACE_PEEKDATA as c_long,
            thread,
            address as usize,
            word.as_mut_ptr() as usize,
        )
    }?;
    Ok(word)
}

/// The call is not made, and gives this result.
#[cfg(target_arch = "x86_64")]
pub fn skip_call(thread: pid_t, result: i64) -> io::Result<()> {
    use std::mem::offset_of;
    let poke = libc::PTRACE_POKEUSER as c_long;
    // SAFETY: these take plain numbers.
    unsafe {
        request(poke, thread, offset_of!(libc::user_regs_struct, orig_rax), usize::MAX)?;
        request(poke, thread, offset_of!(libc::user_regs_struct, rax), result as usize)
    }
}

#[cfg(target_arch = "aarch64")]
pub fn skip_call(thread: pid_t, mut result: i64) -> io::Result<()> {
    const NUMBER_SET: usize = 0x404;
    let set = libc::PTRACE_SETREGSET as c_long;
    let mut none: c_int = -1;
    let number = libc::iovec { iov_base: (&raw mut none).cast(), iov_len: size_of::<c_int>() };
    // The first register alone.
    let first = libc::iovec { iov_base: (&raw mut result).cast(), iov_len: size_of::<i64>() };
    // SAFETY: each describes a live local.
    unsafe {
        request(set, thread, NUMBER_SET, &raw const number as usize)?;
        request(set, thread, libc::NT_PRSTATUS as usize, &raw const first as usize)
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn skip_call(_: pid_t, _: i64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
