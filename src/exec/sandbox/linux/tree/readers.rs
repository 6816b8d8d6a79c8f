//! Threads that the tracer holds at a call, because they want input from the terminal.

use super::ptrace::{self, Call};
use libc::{c_int, c_long, pid_t};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use std::fs;

#[cfg(target_arch = "x86_64")]
pub const POLLS: &[c_long] =
    &[libc::SYS_ppoll, libc::SYS_pselect6, libc::SYS_poll, libc::SYS_select];
#[cfg(not(target_arch = "x86_64"))]
pub const POLLS: &[c_long] = &[libc::SYS_ppoll, libc::SYS_pselect6];

#[cfg(target_arch = "x86_64")]
const SELECTS: &[c_long] = &[libc::SYS_pselect6, libc::SYS_select];
#[cfg(not(target_arch = "x86_64"))]
const SELECTS: &[c_long] = &[libc::SYS_pselect6];

/// Of the descriptors that one call waits on, so many are looked at.
const MOST_POLLED: u64 = 64;

pub struct Reader {
    pub thread: pid_t,
    /// What its call gives at the end of the input.
    pub at_end: i64,
    /// What else it waits on, such as a pipe.
    others: Vec<c_int>,
}

impl Reader {
    /// `None` if this read or poll is not of the terminal.
    pub fn of(thread: pid_t, call: &Call) -> Option<Reader> {
        let is_poll = POLLS.contains(&call.number);
        let mut others = if is_poll { polled(thread, call)? } else { vec![0] };
        let has_stdin = others.contains(&0) && (is_poll || call.args[2] > 0);
        others.retain(|&descriptor| descriptor != 0);
        let stdin = fs::read_link(format!("/proc/{thread}/fd/0")).ok()?;
        (has_stdin && stdin.starts_with("/dev/pts")).then_some(Reader {
            thread,
            at_end: is_poll.into(),
            others,
        })
    }

    /// Whether its call would return with no input, for a signal or another descriptor.
    pub fn has_other_news(&self) -> bool {
        self.has_signal() || self.others.iter().any(|&descriptor| self.is_readable(descriptor))
    }

    fn has_signal(&self) -> bool {
        let status =
            fs::read_to_string(format!("/proc/{}/status", self.thread)).unwrap_or_default();
        let set = |name: &str| {
            let digits = status.lines().find_map(|line| line.strip_prefix(name));
            digits.and_then(|digits| u64::from_str_radix(digits.trim(), 16).ok()).unwrap_or(0)
        };
        // A traced thread is sent even those that do nothing.
        let idle = set("SigIgn:") | 1 << (libc::SIGCHLD - 1) & !set("SigCgt:");
        (set("SigPnd:") | set("ShdPnd:")) & !set("SigBlk:") & !idle != 0
    }

    fn is_readable(&self, descriptor: c_int) -> bool {
        let path = format!("/proc/{}/fd/{descriptor}", self.thread);
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        rustix::fs::open(path, flags, Mode::empty()).is_ok_and(|file| {
            poll(&mut [PollFd::new(&file, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
        })
    }
}

/// The descriptors that it waits to read. `None` if it would also write, and so will hardly wait.
fn polled(thread: pid_t, call: &Call) -> Option<Vec<c_int>> {
    let word = |address| ptrace::word_at(thread, address).ok();
    if SELECTS.contains(&call.number) {
        let [count, reads, writes, ..] = call.args;
        let is_set = |set: [u8; 8], bit: u64| u64::from_ne_bytes(set) >> bit & 1 == 1;
        let reads = word(reads).filter(|_| word(writes).is_none_or(|set| set == [0; 8]))?;
        return Some(
            (0..count.min(MOST_POLLED))
                .filter(|&bit| is_set(reads, bit))
                .map(|bit| bit as c_int)
                .collect(),
        );
    }
    let [list, count, ..] = call.args;
    let each = (0..count.min(MOST_POLLED)).map(|at| {
        let [descriptor @ .., low, high, _, _] = word(list.wrapping_add(8 * at))?;
        (i16::from_ne_bytes([low, high]) & libc::POLLOUT == 0)
            .then(|| c_int::from_ne_bytes(descriptor))
    });
    each.collect()
}
