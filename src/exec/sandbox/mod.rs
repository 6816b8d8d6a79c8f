//! Runs a program on one input, confined and under limits. The only unsafe code is here.
//!
//! Programs are started by *launchers*: small, long-lived copies of this executable. A launcher
//! pays for its system call filter once, reports memory truthfully because it is small, and cleans
//! up after itself even if the harness is killed. A program and its input go to it as bytes; the
//! only paths that it gets are the compiler's and those that a program may read.
#![allow(unsafe_code)]

mod child;
pub mod conversation;
mod cores;
mod job;
mod launcher;
mod limits;
pub mod reach;
mod scratch;
mod serve;
mod streams;
mod terminal;
mod user;
mod watchdog;
mod wire;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;

pub use child::COMMAND_PATH;
pub use cores::keep_to_own_core;
pub use job::{End, Executable, Granted, Job, Limits, Mode, Program, Role, Run};
pub use scratch::MOST_FILES;
pub use serve::serve_if_asked;
pub use user::User;

use crate::util::shutdown;
use crate::util::shutdown::{Cleanup, lock};
use anyhow::{Context, Result, anyhow, ensure};
use serde_bytes::ByteBuf;
use std::io::BufReader;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock};
use wire::{Answer, Profile, Request, Step};

/// Names the command that starts this executable, where it cannot be started directly.
const SELF_VARIABLE: &str = "C4GRADE_SELF";

/// A pool of launchers.
pub struct Sandbox {
    pub protections: Granted,
    pub user: Option<User>,
    /// What a run that may start other programs can read besides.
    pub commands: OnceLock<Vec<PathBuf>>,
    idle: Mutex<Vec<Connection>>,
}

/// A run that is under way. To drop it ends the run.
pub struct Session<'s> {
    sandbox: &'s Sandbox,
    /// Absent once the run has ended.
    launcher: Option<Connection>,
}

impl Session<'_> {
    fn step(&mut self) -> Result<Step> {
        let step = Connection::reply(&mut self.launcher.as_mut().context("it has ended")?.channel)?;
        if let Step::Ended(_) = step {
            lock(&self.sandbox.idle).extend(self.launcher.take());
        }
        Ok(step)
    }

    fn answer(&mut self, answer: Answer) -> Result<()> {
        self.launcher.as_mut().context("it has ended")?.send(&answer)
    }
}

impl Sandbox {
    /// Finds out which protections this system has by starting a launcher for this memory limit.
    pub fn new(user: Option<User>, memory: u64) -> Result<Sandbox> {
        let profile = Profile::new(Role::Student, memory, user, true);
        // A half-made namespace cannot be left again, so the second try needs a new process.
        let launcher = Connection::start(profile).or_else(|cause| {
            tracing::debug!("programs get no private directory: {cause:#}");
            Connection::start(Profile { fixed_paths: false, ..profile })
        })?;
        let (protections, commands) = (launcher.protections, OnceLock::new());
        Ok(Sandbox { protections, user, commands, idle: Mutex::new(vec![launcher]) })
    }

    /// An `Err` is the sandbox's own failure. Whatever the program does is in the [`Run`].
    pub fn run(&self, program: &Program, job: &Job, limits: Limits) -> Result<Run> {
        self.observe(program, None, job, limits, Mode::Ordinary)
    }

    /// As [`Sandbox::run`], with a library loaded into the program. It must be the same one
    /// each time for a program.
    pub fn observe(
        &self,
        program: &Program,
        preload: Option<&[u8]>,
        job: &Job,
        limits: Limits,
        mode: Mode,
    ) -> Result<Run> {
        let mut session = self.start(program, preload, job, limits, mode)?;
        if let Some(partner) = &job.partner {
            return conversation::hold(session, partner, &job.stdin);
        }
        match session.step()? {
            Step::Ended(run) => Ok(run),
            Step::Waiting(_) => Err(anyhow!("a program with no terminal waits at one")),
        }
    }

    /// Begins a run. If its job has a partner, the caller is that.
    pub fn start(
        &self,
        program: &Program,
        preload: Option<&[u8]>,
        job: &Job,
        limits: Limits,
        mode: Mode,
    ) -> Result<Session<'_>> {
        let profile =
            Profile::new(program.role, limits.memory, self.user, self.protections.fixed_paths);
        let profile = profile.for_job(job, limits);
        let mut launcher = match self.take_idle(profile, program) {
            Some(launcher) => launcher,
            None => Connection::start(profile)?,
        };
        ensure!(
            launcher.protections.missing() == self.protections.missing(),
            "the system stopped granting the sandbox's protections; run `c4grade doctor`"
        );
        let is_new = launcher.loaded.replace(program.id) != Some(program.id);
        let load = is_new.then_some(program);
        let preload = preload.filter(|_| is_new).map(ByteBuf::from);
        let commands = self.commands.get().filter(|_| is_new && profile.runs_commands);
        let (commands, has_terminal) =
            (commands.cloned().unwrap_or_default(), job.partner.is_some());
        launcher.send(&Request { load, preload, commands, job, has_terminal, limits, mode })?;
        Ok(Session { sandbox: self, launcher: Some(launcher) })
    }

    fn take_idle(&self, profile: Profile, program: &Program) -> Option<Connection> {
        let mut idle = lock(&self.idle);
        let suitable = idle.iter().enumerate().filter(|(_, launcher)| {
            launcher.profile == profile && launcher.core == cores::kept_to()
        });
        let (index, _) =
            suitable.max_by_key(|(_, launcher)| launcher.loaded == Some(program.id))?;
        Some(idle.remove(index))
    }
}

/// The harness's end of a launcher.
struct Connection {
    channel: BufReader<UnixStream>,
    profile: Profile,
    /// It is on the core of the thread that started it.
    core: Option<usize>,
    protections: Granted,
    loaded: Option<[u8; 32]>,
    _stop: Cleanup,
}

impl Connection {
    fn start(profile: Profile) -> Result<Connection> {
        let (channel, stop) =
            shutdown::uninterrupted(Self::spawn).context("cannot start the sandbox")?;
        let mut channel = BufReader::new(channel);
        wire::send(channel.get_mut(), &profile)?;
        let protections = Self::reply(&mut channel)?;
        Ok(Connection {
            channel,
            profile,
            core: cores::kept_to(),
            protections,
            loaded: None,
            _stop: stop,
        })
    }

    fn spawn() -> std::io::Result<(UnixStream, Cleanup)> {
        let (ours, theirs) = UnixStream::pair()?;
        let lifeline = ours.try_clone()?;
        let own_path = match std::env::var_os(SELF_VARIABLE) {
            Some(path) => path.into(),
            None => platform::own_executable()?,
        };
        let mut process = Command::new(own_path)
            .arg0("c4grade")
            .arg(serve::ARGUMENT)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            // In a group of its own it outlives a signal to ours, and so can clean up.
            .process_group(0)
            .spawn()?;
        let stop = Cleanup::new(move || {
            if let Err(cause) = lifeline.shutdown(std::net::Shutdown::Both).and(process.wait()) {
                tracing::debug!("cannot stop a launcher: {cause}");
            }
        });
        Ok((ours, stop))
    }

    fn send(&mut self, message: &impl serde::Serialize) -> Result<()> {
        wire::send(self.channel.get_mut(), message).context("the sandbox stopped")
    }

    fn reply<T: serde::de::DeserializeOwned>(channel: &mut BufReader<UnixStream>) -> Result<T> {
        let reply: Result<T, String> = wire::receive(channel).context("the sandbox stopped")?;
        reply.map_err(|cause| anyhow!(cause))
    }
}
