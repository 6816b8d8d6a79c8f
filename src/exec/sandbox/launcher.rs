//! A launcher confines itself, and then takes each job from its input to a judged run.

use super::child::{self, Confinement, Launch, Reaped};
use super::job::{End, Executable, Granted, Job, Limits, Mode, Program, Role, Run};
use super::limits;
use super::platform::{self, Accounts, CallFilter, FileRules, ForkServer};
use super::scratch::{DORMANT_FROM_WORK, PRELOAD_FROM_WORK, PROGRAM_FROM_WORK, Scratch};
use super::streams::{Lengths, Streams, read_start};
use super::watchdog::Watchdog;
use super::wire::{Profile, Request};
use anyhow::{Context, Result};
use rustix::process::Pid;
use serde_bytes::ByteBuf;
use std::io;

/// What makes the preloaded library a fork server.
const SERVER_SETTINGS: &str = "s0000000000";

/// The kernel counts resident pages in batches.
const PEAK_INEXACTNESS: u64 = 1 << 20;

/// How much is kept of output that will only be shown, not compared.
const KEPT_BYTES: u64 = 16 << 10;
/// A compiler's first error can come after thousands of warnings.
const KEPT_MESSAGE_BYTES: u64 = 8 << 20;

pub struct Launcher {
    profile: Profile,
    pub protections: Granted,
    scratch: Scratch,
    streams: Streams,
    watchdog: Watchdog,
    filter: CallFilter,
    accounts: Accounts,
    loaded: Option<Loaded>,
    /// The last limits that the user's own were found to allow.
    granted: Option<Limits>,
}

/// A program that is in the scratch directory.
struct Loaded {
    program: Program,
    rules: Option<FileRules>,
    has_preload: bool,
    /// Absent if every run must start by `execve`.
    forks: Option<ForkServer>,
}

impl Launcher {
    pub fn new(profile: Profile) -> Result<Launcher> {
        limits::lift_own()?;
        let accounts = Accounts::open();
        let private = profile.fixed_paths.then(platform::private_directory).transpose()?;
        if let Some(user) = profile.user {
            child::become_user(user).context("cannot run programs as another user; be root")?;
        }
        platform::drop_privileges()?;
        let scratch = Scratch::new(private)?;
        let streams = scratch.open_streams()?;
        let fixed_addresses = platform::fix_addresses();
        // Started first, because the filter below binds only this thread and what it starts.
        let watchdog = Watchdog::start(profile.role, scratch.work())?;
        let filter = CallFilter::install(profile)?;
        let protections = Granted {
            files: FileRules::are_available(),
            system_calls: filter.is_in_force(),
            fixed_paths: profile.fixed_paths,
            fixed_addresses,
        };
        Ok(Launcher {
            profile,
            protections,
            scratch,
            streams,
            watchdog,
            filter,
            accounts,
            loaded: None,
            granted: None,
        })
    }

    fn load(&mut self, mut program: Program, preload: Option<ByteBuf>) -> Result<()> {
        let bytes = match &mut program.executable {
            Executable::Bytes(bytes) => std::mem::take(bytes),
            Executable::Installed(_) => Vec::new(),
        };
        let has_preload = preload.is_some();
        let may_fork = has_preload
            && self.profile.role == Role::Student
            && self.protections.missing().is_empty();
        let (forks, dormant) = may_fork.then(|| ForkServer::new(&bytes)).flatten().unzip();
        self.loaded = None;
        let code = [&bytes[..], &preload.unwrap_or_default(), &dormant.unwrap_or_default()];
        let installed = self.scratch.install(code);
        installed.with_context(|| self.scratch.advice("cannot store the program"))?;
        let rules = self.protections.files.then(|| FileRules::new(&program, &self.scratch));
        self.loaded = Some(Loaded { program, rules: rules.transpose()?, has_preload, forks });
        Ok(())
    }

    pub fn run(&mut self, request: Request<Program, Job>) -> Result<Run> {
        let Request { load, preload, mut job, limits, mode } = request;
        if self.granted != Some(limits) {
            limits::check_granted(self.profile, limits)?;
            self.granted = Some(limits);
        }
        if let Some(program) = load {
            self.load(program, preload)?;
        }
        self.scratch.prepare(&job, &self.streams)?;
        // A child's peak memory starts at ours, which must owe nothing to this job or earlier ones.
        job.stdin = Vec::new();
        job.files = Vec::new();
        let written_before =
            self.scratch.is_on_shared_disk().then(|| self.accounts.bytes_written()).transpose()?;

        let forked = self.fork(&job, limits, mode)?;
        let pid = forked.map_or_else(|| self.exec(&job, limits, mode), Ok)?;
        self.watchdog.watch(pid, limits);
        child::wait_until_ended(pid)?;
        let watched = self.watchdog.release();
        let mut exit = child::reap(pid, self.profile.role)?;
        // After `execve` a peak that is no higher than ours may be ours, and not the program's.
        if forked.is_none()
            && exit.peak_memory > limits.memory
            && exit.peak_memory <= self.accounts.peak_memory() + PEAK_INEXACTNESS
        {
            exit.peak_memory = 0;
        }
        let watched = watched?;

        let lengths = self.streams.lengths()?;
        let left = self.scratch.list()?;
        let is_flooded = lengths.longest() > limits.output
            || self.profile.role != Role::Tool && self.scratch.is_flooded(&left)?;
        let end = self.judge(&exit, watched.stopped, is_flooded, limits);
        let run = Run {
            end,
            stdout: self.kept_stdout(end, lengths)?,
            stderr: self.kept_stderr(lengths)?,
            cpu: exit.cpu,
            waited: watched.waited,
            collected: job
                .collect
                .iter()
                .map(|name| self.scratch.read(name))
                .collect::<Result<_>>()?,
            refused_calls: self.filter.take_refused_calls(pid),
        };
        if let Some(before) = written_before.filter(|_| end != End::TooMuchOutput) {
            let written = self.accounts.bytes_written()? - before;
            self.scratch.check_room_after(&self.streams, lengths, written)?;
        }
        self.scratch.clear(left).context("cannot empty the program's directory")?;
        match forked {
            // It opened its own.
            Some(_) => self.streams.empty_outputs(lengths)?,
            None => self.streams = self.scratch.open_streams()?,
        }
        Ok(run)
    }

    /// `None` if this run must start by `execve`: for its program or job, or if a server failed.
    fn fork(&mut self, job: &Job, limits: Limits, mode: Mode) -> Result<Option<Pid>> {
        let Some(Loaded { program, rules, forks, .. }) = &mut self.loaded else { return Ok(None) };
        // Arguments are fixed when a server starts, and differ from case to case.
        let Some(server) = forks.as_mut().filter(|_| job.arguments.is_empty()) else {
            return Ok(None);
        };
        let confinement = Confinement {
            profile: self.profile,
            limits,
            rules: rules.as_ref(),
            filter: &self.filter,
        };
        let pid = server.fork(job, &preload_settings(mode), &confinement, || {
            let settings = preload_environment(SERVER_SETTINGS);
            Launch::new(
                program,
                DORMANT_FROM_WORK,
                job,
                &settings,
                &self.scratch.work(),
                &self.streams,
            )
        })?;
        if pid.is_none() {
            *forks = None;
        }
        Ok(pid)
    }

    fn exec(&self, job: &Job, limits: Limits, mode: Mode) -> Result<Pid> {
        let Loaded { program, rules, has_preload, .. } =
            self.loaded.as_ref().context("no program is loaded")?;
        let settings =
            if *has_preload { preload_environment(&preload_settings(mode)) } else { Vec::new() };
        let work = self.scratch.work();
        let launch = Launch::new(program, PROGRAM_FROM_WORK, job, &settings, &work, &self.streams)?;
        let confinement = Confinement {
            profile: self.profile,
            limits,
            rules: rules.as_ref(),
            filter: &self.filter,
        };
        self.accounts.reset_peak_memory()?;
        launch.start(&confinement, &|| self.filter.keep_signals_inside())
    }

    fn kept_stdout(&self, end: End, lengths: Lengths) -> io::Result<Vec<u8>> {
        let most = if matches!(end, End::Exited(_)) { lengths.stdout } else { KEPT_BYTES };
        read_start(&self.streams.stdout, lengths.stdout.min(most))
    }

    fn kept_stderr(&self, lengths: Lengths) -> io::Result<Vec<u8>> {
        let most = match self.loaded.as_ref().map(|loaded| &loaded.program.executable) {
            Some(Executable::Installed(_)) => KEPT_MESSAGE_BYTES,
            _ => KEPT_BYTES,
        };
        read_start(&self.streams.stderr, lengths.stderr.min(most))
    }

    /// Judges by the totals, so that it does not matter whether the watchdog looked in time.
    fn judge(&self, exit: &Reaped, stopped: Option<End>, is_flooded: bool, limits: Limits) -> End {
        if is_flooded || exit.end == End::Signalled(libc::SIGXFSZ) {
            End::TooMuchOutput
        } else if exit.peak_memory > limits.memory {
            End::TooMuchMemory
        } else if exit.cpu > limits.cpu || exit.end == End::Signalled(libc::SIGXCPU) {
            End::StillComputing
        } else {
            stopped.unwrap_or(exit.end)
        }
    }
}

/// As `steady.c` reads them. They have one length in every mode, so that they do not move the stack.
fn preload_settings(mode: Mode) -> String {
    let seed = if let Mode::Perturbed(seed) = mode { seed } else { 0 };
    format!("{}{seed:010}", if mode == Mode::Watched { 'w' } else { '-' })
}

fn preload_environment(settings: &str) -> Vec<String> {
    vec![
        format!("LD_PRELOAD={PRELOAD_FROM_WORK}"),
        format!("C4GRADE_RUN={settings}"),
        // A fork server then looks up each of the program's imports once, for all its runs.
        "LD_BIND_NOW=1".into(),
    ]
}
