//! A launcher's second thread: stops a program that passes a limit or outlives the harness.

use super::job::{End, Limits, Role};
use super::platform;
use super::scratch::{MOST_FILES, has_too_many_files};
use crate::util::shutdown::lock;
use anyhow::{Result, bail};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(4);

/// A program that gets no CPU for this long per second of its limit is the machine's failure.
const STARVED_AFTER: u32 = 300;

/// What a running process has used so far.
pub struct Usage {
    pub cpu: Duration,
    pub is_asleep: bool,
    pub memory: u64,
    /// All bytes written, including those in files that have been deleted since.
    pub written: u64,
}

/// What the watchdog saw of one run.
#[derive(Default)]
pub struct Watch {
    /// The limit that the process was stopped for.
    pub stopped: Option<End>,
    /// How long it slept.
    pub waited: Duration,
}

struct Watched {
    pid: Pid,
    limits: Limits,
    started: Instant,
    last_look: Instant,
    seen: Watch,
    is_starved: bool,
}

/// What the launcher's two threads share.
#[derive(Default)]
struct Post {
    current: Mutex<Option<Watched>>,
    has_started: Condvar,
}

/// The launcher's handle on the thread.
pub struct Watchdog {
    post: Arc<Post>,
}

impl Watchdog {
    pub fn start(role: Role, work: PathBuf) -> std::io::Result<Watchdog> {
        let post = Arc::new(Post::default());
        let watchdog = Watchdog { post: post.clone() };
        std::thread::Builder::new().spawn(move || post.keep_watch(role, &work))?;
        Ok(watchdog)
    }

    /// Watches this process until [`Watchdog::release`].
    pub fn watch(&self, pid: Pid, limits: Limits) {
        let now = Instant::now();
        let seen = Watch::default();
        *lock(&self.post.current) =
            Some(Watched { pid, limits, started: now, last_look: now, seen, is_starved: false });
        self.post.has_started.notify_one();
    }

    /// Stops watching, after which the process may be reaped.
    pub fn release(&self) -> Result<Watch> {
        match lock(&self.post.current).take() {
            Some(watched) if !watched.is_starved => Ok(watched.seen),
            _ => bail!("the machine is too busy to run the program; try again with fewer --jobs"),
        }
    }
}

impl Post {
    fn keep_watch(&self, role: Role, work: &Path) {
        let kill = if role == Role::Tool { kill_process_group } else { kill_process };
        loop {
            drop(self.has_started.wait_while(lock(&self.current), |current| current.is_none()));
            std::thread::sleep(TICK);
            if let Some(watched) = lock(&self.current).as_mut()
                && watched.started.elapsed() > TICK
                && (watched.must_stop(role, work) || is_harness_gone())
                && let Err(cause) = kill(watched.pid, Signal::KILL)
            {
                tracing::debug!("cannot stop the program, so trying again: {cause}");
            }
        }
    }
}

impl Watched {
    fn must_stop(&mut self, role: Role, work: &Path) -> bool {
        self.seen.stopped = self.seen.stopped.or_else(|| self.limit_passed(role, work));
        let backstop = (self.limits.cpu + self.limits.wait).max(Duration::from_secs(1));
        self.is_starved = self.started.elapsed() > backstop * STARVED_AFTER;
        self.seen.stopped.is_some() || self.is_starved
    }

    fn limit_passed(&mut self, role: Role, work: &Path) -> Option<End> {
        let limits = self.limits;
        let age = self.started.elapsed();
        if role == Role::Tool {
            return (age > limits.wait).then_some(End::StillWaiting);
        }
        let Some(usage) = platform::usage(self.pid) else {
            // With no view of the process only the clock is left, and it gets a wide margin.
            let allowed = limits.cpu * 2 + limits.wait + Duration::from_secs(1);
            return (age > allowed).then_some(End::StillWaiting);
        };
        let since = std::mem::replace(&mut self.last_look, Instant::now()).elapsed();
        if usage.is_asleep {
            // A long gap means that this thread was starved, which says nothing of the program.
            self.seen.waited += since.min(TICK * 4);
        }
        if usage.written > limits.output * MOST_FILES as u64 || has_too_many_files(work) {
            Some(End::TooMuchOutput)
        } else if usage.memory > limits.memory {
            Some(End::TooMuchMemory)
        } else if usage.cpu > limits.cpu {
            Some(End::StillComputing)
        } else {
            (self.seen.waited > limits.wait).then_some(End::StillWaiting)
        }
    }
}

/// The harness sends nothing during a run, so anything to read is the end of the channel.
fn is_harness_gone() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let channel = std::io::stdin();
    poll(&mut [PollFd::new(&channel, PollFlags::IN)], Some(&Timespec::default())) == Ok(1)
}
