//! A launcher confines itself, and then takes each job from its input to a judged run.

use super::child::{self, COMMAND_PATH, Confinement, Launch, Reaped};
use super::job::{End, Executable, Granted, Job, Limits, Mode, Program, Role, Run};
use super::limits;
use super::platform::{self, Accounts, CallFilter, FileRules, ForkServer, Tree};
use super::scratch::{DORMANT_FROM_WORK, PRELOAD_FROM_WORK, PROGRAM_FROM_WORK, Scratch};
use super::streams::{Lengths, Streams, read_start};
use super::terminal::Terminal;
use super::watchdog::{Target, Watch, Watchdog};
use super::wire::{Answer, Profile, Request};
use crate::util::shutdown::lock;
use anyhow::{Context, Result};
use rustix::process::Pid;
use serde_bytes::ByteBuf;
use std::io;

/// What makes the preloaded library a fork server.
const SERVER_SETTINGS: &str = "s0000000000";

/// What a case's command may start besides what the task allows its program: the shell, and its pipeline.
const COMMAND_PROCESSES: u32 = 8;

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

/// Gives the harness what a program has printed, and gets what it is to be told.
type Ask<'a> = &'a mut dyn FnMut(Vec<u8>) -> Result<Answer>;

/// A run of which nothing is left running.
struct Finished {
    exit: Reaped,
    watched: Watch,
    refused_calls: Vec<String>,
    /// In place of stdout, if it had a terminal.
    printed: Option<Vec<u8>>,
    is_forked: bool,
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
        let watchdog = Watchdog::start(profile, scratch.work())?;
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
            && !self.profile.is_traced
            && self.protections.missing().is_empty();
        let (forks, dormant) = may_fork.then(|| ForkServer::new(&bytes)).flatten().unzip();
        self.loaded = None;
        let code = [&bytes[..], &preload.unwrap_or_default(), &dormant.unwrap_or_default()];
        let installed = self.scratch.install(code);
        installed.with_context(|| self.scratch.advice("cannot store the program"))?;
        let rules = self
            .protections
            .files
            .then(|| FileRules::new(&program, &self.scratch, self.profile.is_traced));
        self.loaded = Some(Loaded { program, rules: rules.transpose()?, has_preload, forks });
        Ok(())
    }

    pub fn run(&mut self, request: Request<Program, Job>, ask: Ask) -> Result<Run> {
        let Request { load, preload, commands, mut job, has_terminal, limits, mode } = request;
        if self.granted != Some(limits) {
            limits::check_granted(self.profile, limits)?;
            self.granted = Some(limits);
        }
        if let Some(mut program) = load {
            program.reach.extend(commands);
            self.load(program, preload)?;
        }
        self.scratch.prepare(&job, &self.streams)?;
        // A child's peak memory starts at ours, which must owe nothing to this job or earlier ones.
        job.stdin = Vec::new();
        job.files = Vec::new();
        let written_before =
            self.scratch.is_on_shared_disk().then(|| self.accounts.bytes_written()).transpose()?;

        let Finished { exit, watched, refused_calls, printed, is_forked } =
            match self.profile.is_traced {
                true => self.run_tree(&job, limits, mode, Some(ask).filter(|_| has_terminal))?,
                false => self.run_single(&job, limits, mode)?,
            };
        let lengths = self.streams.lengths()?;
        let is_flooded = lengths.longest().max(printed.as_ref().map_or(0, Vec::len) as u64)
            > limits.output
            || self.profile.role != Role::Tool && self.scratch.is_flooded(self.profile)?;
        let end = self.judge(&exit, watched.stopped, is_flooded, limits);
        let run = Run {
            end,
            stdout: printed.map_or_else(|| self.kept_stdout(end, lengths), Ok)?,
            stderr: self.kept_stderr(&job, lengths)?,
            cpu: exit.cpu,
            waited: watched.waited,
            collected: job
                .collect
                .iter()
                .map(|name| self.scratch.read(name))
                .collect::<Result<_>>()?,
            refused_calls,
            conversation: None,
        };
        if let Some(before) = written_before.filter(|_| end != End::TooMuchOutput) {
            let written = self.accounts.bytes_written()? - before;
            self.scratch.check_room_after(&self.streams, lengths, written)?;
        }
        self.scratch.clear().context("cannot empty the program's directory")?;
        match is_forked {
            // It opened its own.
            true => self.streams.empty_outputs(lengths)?,
            false => self.streams = self.scratch.open_streams()?,
        }
        Ok(run)
    }

    fn run_single(&mut self, job: &Job, limits: Limits, mode: Mode) -> Result<Finished> {
        let forked = self.fork(job, limits, mode)?;
        let pid = forked.map_or_else(|| self.exec(job, limits, mode), Ok)?;
        self.watchdog.watch(Target::Process(pid), limits);
        child::wait_until_ended(pid)?;
        let watched = self.watchdog.release();
        let mut exit = child::reap(pid, self.profile.role)?;
        if forked.is_none() {
            self.disown_peak(&mut exit, limits);
        }
        let refused_calls = self.filter.take_refused_calls(pid);
        Ok(Finished {
            exit,
            watched: watched?,
            refused_calls,
            printed: None,
            is_forked: forked.is_some(),
        })
    }

    /// After `execve` a peak that is no higher than ours may be ours, and not the program's.
    fn disown_peak(&self, exit: &mut Reaped, limits: Limits) {
        if exit.peak_memory > limits.memory
            && exit.peak_memory <= self.accounts.peak_memory() + PEAK_INEXACTNESS
        {
            exit.peak_memory = 0;
        }
    }

    /// With someone to `ask`, the program has a terminal.
    fn run_tree(
        &self,
        job: &Job,
        mut limits: Limits,
        mode: Mode,
        ask: Option<Ask>,
    ) -> Result<Finished> {
        let terminal = ask.is_some().then(|| Terminal::open(limits.output)).transpose();
        let mut terminal = terminal.context("cannot open a terminal for the program")?;
        limits.processes += if job.command.is_some() { COMMAND_PROCESSES } else { 0 };
        // Nothing in a traced run is proved endless.
        let mode = if mode == Mode::Watched { Mode::Ordinary } else { mode };
        let (mut launch, confinement) = self.launch(job, limits, mode)?;
        if let Some(terminal) = &terminal {
            launch.streams[..2].fill(&terminal.device);
        }
        let mut tree = launch.start_tree(&confinement, &self.scratch, terminal.is_some())?;
        let screen = terminal.as_ref().map(|terminal| terminal.screen.clone());
        self.watchdog.watch(Target::Tree(tree.members.clone(), screen), limits);
        let is_stalled = match terminal.as_mut().zip(ask) {
            Some((terminal, ask)) => converse(&mut tree, terminal, ask),
            None => tree.advance(),
        };
        let mut watched = self.watchdog.release()?;
        // What only sleeps on after the program's end is no fault of the run's.
        watched.stopped.take_if(|end| *end == End::StillWaiting && tree.has_root_ended_itself);
        if is_stalled? {
            watched.stopped = Some(End::Stalled);
        }
        let (mut exit, refused_calls) = tree.finish(job.command.is_some())?;
        self.disown_peak(&mut exit, limits);
        let printed = terminal.map(Terminal::all_printed);
        Ok(Finished { exit, watched, refused_calls, printed, is_forked: false })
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
            let settings = preload_environment(PRELOAD_FROM_WORK, SERVER_SETTINGS);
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
        let (launch, confinement) = self.launch(job, limits, mode)?;
        launch.start(&confinement, &|| self.filter.keep_signals_inside())
    }

    fn launch(
        &self,
        job: &Job,
        limits: Limits,
        mode: Mode,
    ) -> Result<(Launch<'_>, Confinement<'_>)> {
        let Loaded { program, rules, has_preload, .. } =
            self.loaded.as_ref().context("no program is loaded")?;
        let mut settings = Vec::new();
        if *has_preload && limits.is_single() {
            settings = preload_environment(PRELOAD_FROM_WORK, &preload_settings(mode));
        } else if *has_preload {
            // Its children may start in any folder.
            let [_, path, _] = self.scratch.code_paths();
            let letters = preload_settings(mode).replacen('-', "t", 1);
            settings = preload_environment(&path.to_string_lossy(), &letters);
        }
        settings.extend(self.profile.runs_commands.then(|| format!("PATH={COMMAND_PATH}")));
        let work = self.scratch.work();
        let launch = Launch::new(program, PROGRAM_FROM_WORK, job, &settings, &work, &self.streams)?;
        self.accounts.reset_peak_memory()?;
        Ok((
            launch,
            Confinement {
                profile: self.profile,
                limits,
                rules: rules.as_ref(),
                filter: &self.filter,
            },
        ))
    }

    fn kept_stdout(&self, end: End, lengths: Lengths) -> io::Result<Vec<u8>> {
        let most = if matches!(end, End::Exited(_)) { lengths.stdout } else { KEPT_BYTES };
        read_start(&self.streams.stdout, lengths.stdout.min(most))
    }

    fn kept_stderr(&self, job: &Job, lengths: Lengths) -> io::Result<Vec<u8>> {
        let most = match self.loaded.as_ref().map(|loaded| &loaded.program.executable) {
            _ if job.keeps_stderr => lengths.stderr,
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

/// Takes a run to its end, and says whether it was stopped while it waited for input.
fn converse(tree: &mut Tree, terminal: &mut Terminal, ask: Ask) -> Result<bool> {
    let (mut has_input_ended, mut is_stalled) = (false, false);
    while tree.advance()? {
        if is_stalled {
            lock(&tree.members).kill_all();
        } else if terminal.has_input()? {
            tree.resume_reader();
        } else if has_input_ended {
            tree.end_input();
        } else if !terminal.may_have_been_full() {
            match ask(terminal.news())? {
                Answer::Input(bytes) => {
                    terminal.type_in(&bytes)?;
                    tree.resume_reader();
                }
                Answer::EndOfInput => has_input_ended = true,
                Answer::Stop => {
                    is_stalled = true;
                    tree.interrupt_readers();
                }
            }
        }
    }
    Ok(is_stalled)
}

/// As `steady.c` reads them. They have one length in every mode, so that they do not move the stack.
fn preload_settings(mode: Mode) -> String {
    let seed = if let Mode::Perturbed(seed) = mode { seed } else { 0 };
    format!("{}{seed:010}", if mode == Mode::Watched { 'w' } else { '-' })
}

fn preload_environment(path: &str, settings: &str) -> Vec<String> {
    vec![
        format!("LD_PRELOAD={path}"),
        format!("C4GRADE_RUN={settings}"),
        // A fork server then looks up each of the program's imports once, for all its runs.
        "LD_BIND_NOW=1".into(),
    ]
}
