//! A launcher's second thread: stops a program that passes a limit or outlives the harness.

use super::job::{End, Limits, Role};
use super::platform::{self, Members};
use super::scratch::{MOST_FILES, has_too_many_files};
use super::terminal::Screen;
use super::wire::Profile;
use crate::util::shutdown::lock;
use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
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

/// What a run is made of.
pub enum Target {
    /// For a tool, with its whole group.
    Process(Pid),
    Tree(Arc<Mutex<Members>>, Option<Arc<Screen>>),
}

struct Watched {
    target: Target,
    /// Whether it was in the middle of printing to its terminal at the last look.
    is_printing: bool,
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
    pub fn start(profile: Profile, work: PathBuf) -> std::io::Result<Watchdog> {
        let post = Arc::new(Post::default());
        let watchdog = Watchdog { post: post.clone() };
        std::thread::Builder::new().spawn(move || post.keep_watch(profile, &work))?;
        Ok(watchdog)
    }

    /// Watches this run until [`Watchdog::release`].
    pub fn watch(&self, target: Target, limits: Limits) {
        let now = Instant::now();
        let seen = Watch::default();
        *lock(&self.post.current) = Some(Watched {
            target,
            is_printing: false,
            limits,
            started: now,
            last_look: now,
            seen,
            is_starved: false,
        });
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
    fn keep_watch(&self, profile: Profile, work: &Path) {
        let mut is_printing = false;
        loop {
            drop(self.has_started.wait_while(lock(&self.current), |current| current.is_none()));
            std::thread::sleep(if is_printing { TICK / 100 } else { TICK });
            let mut current = lock(&self.current);
            let Some(watched) = current.as_mut().filter(|own| own.started.elapsed() > TICK) else {
                continue;
            };
            if (watched.must_stop(profile, work) || is_harness_gone())
                && let Err(cause) = watched.kill(profile.role)
            {
                tracing::debug!("cannot stop the program, so trying again: {cause}");
            }
            is_printing = watched.is_printing;
        }
    }
}

impl Watched {
    fn kill(&self, role: Role) -> rustix::io::Result<()> {
        match &self.target {
            Target::Process(pid) if role == Role::Tool => kill_process_group(*pid, Signal::KILL)?,
            Target::Process(pid) => kill_process(*pid, Signal::KILL)?,
            Target::Tree(members, _) => lock(members).kill_all(),
        }
        Ok(())
    }

    fn must_stop(&mut self, profile: Profile, work: &Path) -> bool {
        self.seen.stopped = self.seen.stopped.or_else(|| self.limit_passed(profile, work));
        let backstop = (self.limits.cpu + self.limits.wait).max(Duration::from_secs(1));
        self.is_starved = self.started.elapsed() > backstop * STARVED_AFTER;
        self.seen.stopped.is_some() || self.is_starved
    }

    fn limit_passed(&mut self, profile: Profile, work: &Path) -> Option<End> {
        let limits = self.limits;
        let age = self.started.elapsed();
        let usage = match &self.target {
            Target::Process(_) if profile.role == Role::Tool => {
                return (age > limits.wait).then_some(End::StillWaiting);
            }
            Target::Process(pid) => platform::usage(*pid),
            Target::Tree(_, Some(screen)) if screen.is_flooded() => {
                return Some(End::TooMuchOutput);
            }
            Target::Tree(members, screen) => {
                let usage = lock(members).usage(limits);
                // A program that fills its terminal sleeps until that is read, which is not its doing.
                self.is_printing = screen.as_ref().is_some_and(|screen| screen.read() > 1000);
                usage
            }
        };
        let Some(usage) = usage else {
            // With no view of the process only the clock is left, and it gets a wide margin.
            let allowed = limits.cpu * 2 + limits.wait + Duration::from_secs(1);
            return (age > allowed).then_some(End::StillWaiting);
        };
        let since = std::mem::replace(&mut self.last_look, Instant::now()).elapsed();
        if usage.is_asleep && !self.is_printing {
            // A long gap means that this thread was starved, which says nothing of the program.
            self.seen.waited += since.min(TICK * 4);
        }
        if usage.written > limits.output * MOST_FILES as u64 || has_too_many_files(work, profile) {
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

fn is_harness_gone() -> bool {
    let channel = std::io::stdin();
    let mut polled = [PollFd::new(&channel, PollFlags::IN)];
    poll(&mut polled, Some(&Timespec::default())) == Ok(1)
        && polled[0].revents().contains(PollFlags::HUP)
}
