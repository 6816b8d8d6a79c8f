//! Runs a program on one input, confined and under limits. The only unsafe code is here.
//!
//! Programs are started by *launchers*: small, long-lived copies of this executable. A launcher
//! pays for its system call filter once, reports memory truthfully because it is small, and cleans
//! up after itself even if the harness is killed. Only bytes pass between the two, never paths.
#![allow(unsafe_code)]

mod child;
mod job;
mod launcher;
pub mod reach;
mod scratch;
mod watchdog;
mod wire;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "portable.rs")]
mod platform;

pub use job::{End, Executable, Job, Limits, Program, Protections, Role, Run};
pub use launcher::{ARGUMENT as LAUNCHER_ARGUMENT, serve};
pub use scratch::MOST_FILES;

use crate::util::shutdown;
use crate::util::shutdown::{Cleanup, lock};
use anyhow::{Context, Result, anyhow, ensure};
use job::{Profile, Request};
use std::io::BufReader;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::Mutex;

/// Names the command that starts this executable, where it cannot be started directly.
const SELF_VARIABLE: &str = "C4GRADE_SELF";

/// An account that programs run under instead of root.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct User {
    pub uid: u32,
    pub gid: u32,
}

pub struct Sandbox {
    pub protections: Protections,
    pub user: Option<User>,
    idle: Mutex<Vec<Launcher>>,
}

impl Sandbox {
    /// Finds out which protections this system has by starting a launcher for this memory limit.
    pub fn new(user: Option<User>, memory: u64) -> Result<Sandbox> {
        let profile = |fixed_paths| Profile::new(Role::Student, memory, user, fixed_paths);
        // A half-made namespace cannot be left again, so the second try needs a new process.
        let launcher =
            Launcher::start(profile(true)).or_else(|_| Launcher::start(profile(false)))?;
        Ok(Sandbox { protections: launcher.protections, user, idle: Mutex::new(vec![launcher]) })
    }

    /// An `Err` is the sandbox's own failure. Whatever the program does is in the [`Run`].
    pub fn run(&self, program: &Program, job: &Job, limits: Limits) -> Result<Run> {
        let fixed_paths = self.protections.fixed_paths;
        let profile = Profile::new(program.role, limits.memory, self.user, fixed_paths);
        let mut launcher = match self.take_idle(profile, program) {
            Some(launcher) => launcher,
            None => Launcher::start(profile)?,
        };
        let (has, needs) = (launcher.protections, self.protections);
        ensure!(
            (has.files, has.system_calls) == (needs.files, needs.system_calls),
            "the system stopped granting the sandbox's protections; run `c4grade doctor`"
        );
        let run = launcher.run(program, job, limits)?;
        lock(&self.idle).push(launcher);
        Ok(run)
    }

    fn take_idle(&self, profile: Profile, program: &Program) -> Option<Launcher> {
        let mut idle = lock(&self.idle);
        let suitable = idle.iter().enumerate().filter(|(_, launcher)| launcher.profile == profile);
        let (index, _) =
            suitable.max_by_key(|(_, launcher)| launcher.loaded == Some(program.id))?;
        Some(idle.remove(index))
    }
}

struct Launcher {
    channel: BufReader<UnixStream>,
    profile: Profile,
    protections: Protections,
    loaded: Option<[u8; 32]>,
    _stop: Cleanup,
}

impl Launcher {
    fn start(profile: Profile) -> Result<Launcher> {
        let (channel, stop) =
            shutdown::uninterrupted(Self::spawn).context("cannot start the sandbox")?;
        let mut channel = BufReader::new(channel);
        wire::send(channel.get_mut(), &profile)?;
        let protections = Self::reply(&mut channel)?;
        Ok(Launcher { channel, profile, protections, loaded: None, _stop: stop })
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
            .arg(LAUNCHER_ARGUMENT)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            // In a group of its own it outlives a signal to ours, and so can clean up.
            .process_group(0)
            .spawn()?;
        let stop = Cleanup::new(move || {
            let _ = lifeline.shutdown(std::net::Shutdown::Both);
            let _ = process.wait();
        });
        Ok((ours, stop))
    }

    fn run(&mut self, program: &Program, job: &Job, limits: Limits) -> Result<Run> {
        let is_new = self.loaded.replace(program.id) != Some(program.id);
        let request = Request { load: is_new.then_some(program), job, limits };
        wire::send(self.channel.get_mut(), &request).context("the sandbox stopped")?;
        Self::reply(&mut self.channel)
    }

    fn reply<T: serde::de::DeserializeOwned>(channel: &mut BufReader<UnixStream>) -> Result<T> {
        let reply: Result<T, String> = wire::receive(channel).context("the sandbox stopped")?;
        reply.map_err(|cause| anyhow!(cause))
    }
}
