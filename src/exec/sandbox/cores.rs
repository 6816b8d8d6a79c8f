//! Keeps a worker, and all that it starts, on one core.
//!
//! A run passes from a worker to its launcher, to the program and back, and only one of them is
//! busy at a time. Left to the scheduler, each step wakes another core while this one falls idle.

use std::cell::Cell;

thread_local! {
    static KEPT_TO: Cell<Option<usize>> = const { Cell::new(None) };
}

/// The core that this thread is kept to, if any.
pub(super) fn kept_to() -> Option<usize> {
    KEPT_TO.get()
}

/// Does nothing unless there is just one worker for each core, as otherwise some would have to
/// share while other cores were free.
#[cfg(target_os = "linux")]
pub fn keep_to_own_core(worker: usize, workers: usize) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
    let Ok(allowed) = sched_getaffinity(None) else { return };
    let cores: Vec<usize> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
    if cores.len() != workers {
        return;
    }
    let mut own = CpuSet::new();
    own.set(cores[worker]);
    match sched_setaffinity(None, &own) {
        Ok(()) => KEPT_TO.set(Some(cores[worker])),
        Err(cause) => tracing::debug!("cannot keep a worker to one core: {cause}"),
    }
}

#[cfg(not(target_os = "linux"))]
pub fn keep_to_own_core(_: usize, _: usize) {}
