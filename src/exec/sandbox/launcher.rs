//! The launcher process: confines itself, then runs one job after another until the harness goes.

use super::child::{self, Exit, Plan};
use super::job::{End, Executable, Job, Limits, Profile, Program, Protections, Request, Role, Run};
use super::platform::{self, FileRules, SpawnKey};
use super::scratch::Scratch;
use super::watchdog::Watchdog;
use super::wire;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::BufReader;
use std::os::fd::AsFd;

/// The first argument that makes this executable a launcher.
pub const ARGUMENT: &str = "--launcher";

/// How much is kept of output that will only be shown, not compared.
const KEPT_BYTES: u64 = 16 << 10;

pub fn serve() -> Result<()> {
    child::shed_inheritance();
    let mut channel = BufReader::new(File::from(std::io::stdin().as_fd().try_clone_to_owned()?));
    let as_text = |error: anyhow::Error| format!("{error:#}");
    let mut launcher = match Launcher::new(wire::receive(&mut channel)?) {
        Ok(launcher) => launcher,
        Err(error) => return wire::send(channel.get_mut(), &Err::<(), _>(as_text(error))),
    };
    wire::send(channel.get_mut(), &Ok::<_, String>(launcher.protections))?;
    loop {
        let request = wire::receive(&mut channel)?;
        wire::send(channel.get_mut(), &launcher.run(request).map_err(as_text))?;
    }
}

struct Launcher {
    profile: Profile,
    protections: Protections,
    scratch: Scratch,
    watchdog: Watchdog,
    key: SpawnKey,
    loaded: Option<(Program, Option<FileRules>)>,
}

impl Launcher {
    fn new(profile: Profile) -> Result<Launcher> {
        let private = profile.fixed_paths.then(platform::private_directory).transpose()?;
        if let Some(user) = profile.user {
            child::become_user(user).context("cannot run programs as another user; be root")?;
        }
        platform::drop_privileges()?;
        let scratch = Scratch::new(private)?;
        let fixed_addresses = platform::fix_addresses();
        // Started first, because the filter below binds only this thread and what it starts.
        let watchdog = Watchdog::start(profile.role, scratch.work())?;
        let key = SpawnKey::new()?;
        let protections = Protections {
            files: FileRules::are_available(),
            system_calls: platform::filter_system_calls(profile, key),
            fixed_paths: profile.fixed_paths,
            fixed_addresses,
        };
        Ok(Launcher { profile, protections, scratch, watchdog, key, loaded: None })
    }

    fn load(&mut self, mut program: Program) -> Result<()> {
        // Taking the bytes out keeps this process small; a child's peak memory starts at ours.
        let bytes = match &mut program.executable {
            Executable::Bytes(bytes) => std::mem::take(bytes),
            Executable::Installed(_) => Vec::new(),
        };
        self.scratch.install(&bytes).context("cannot store the program")?;
        let rules = self.protections.files.then(|| FileRules::new(&program, &self.scratch));
        self.loaded = Some((program, rules.transpose()?));
        Ok(())
    }

    fn run(&mut self, Request { load, job, limits }: Request<Program, Job>) -> Result<Run> {
        if let Some(program) = load {
            self.load(program)?;
        }
        let (program, rules) = self.loaded.as_ref().context("no program is loaded")?;
        let streams = self.scratch.prepare(&job).context("cannot write the program's input")?;
        let work = self.scratch.work();
        let plan = Plan::new(program, &job, &work, &streams, rules.as_ref())?;
        let pid = plan.start(self.profile, limits, self.key)?;

        self.watchdog.watch(pid, limits);
        child::wait_until_ended(pid)?;
        let watched = self.watchdog.release();
        let exit = child::reap(pid, program.role)?;
        let (stopped, waited) = watched?;

        let flooded = self.scratch.is_flooded(&streams, limits.output)?;
        let end = end_of(&exit, stopped, flooded, limits, program.role);
        let stdout_bytes = if matches!(end, End::Exited(_)) { limits.output } else { KEPT_BYTES };
        let run = Run {
            end,
            stdout: streams.stdout(stdout_bytes)?,
            stderr: streams.stderr(KEPT_BYTES)?,
            cpu: exit.cpu,
            waited,
            collected: job
                .collect
                .iter()
                .map(|name| self.scratch.read(name).map(Into::into))
                .collect(),
        };
        self.scratch.clear().context("cannot empty the program's directory")?;
        Ok(run)
    }
}

/// Judges by the totals, so that it does not matter whether the watchdog looked in time.
fn end_of(exit: &Exit, stopped: Option<End>, flooded: bool, limits: Limits, role: Role) -> End {
    let died_of = |signal| exit.end == End::Signalled(signal);
    // The filter answers an outsize allocation with SIGSYS.
    let asked_too_much = role == Role::Student && died_of(libc::SIGSYS);
    if flooded || died_of(libc::SIGXFSZ) {
        End::TooMuchOutput
    } else if exit.peak_memory > limits.memory || asked_too_much {
        End::TooMuchMemory
    } else if exit.cpu > limits.cpu || died_of(libc::SIGXCPU) {
        End::StillComputing
    } else {
        stopped.unwrap_or(exit.end)
    }
}
