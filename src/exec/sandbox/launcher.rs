//! The launcher process: confines itself, then runs one job after another until the harness goes.

use super::child::{self, Launch, Reaped};
use super::job::{End, Executable, Granted, Job, Limits, Mode, Observed, Program, Role, Run};
use super::limits;
use super::platform::{self, Accounts, CallFilter, FileRules};
use super::scratch::{PRELOAD_FROM_WORK, Scratch, Streams};
use super::watchdog::Watchdog;
use super::wire::{self, Profile, Request};
use anyhow::{Context, Result};
use serde_bytes::ByteBuf;
use std::fs::File;
use std::io::{self, BufReader};
use std::os::fd::AsFd;

/// The first argument that makes this executable a launcher.
pub const ARGUMENT: &str = "--launcher";

/// How much is kept of output that will only be shown, not compared.
const KEPT_BYTES: u64 = 16 << 10;
/// A compiler's first error can come after thousands of warnings.
const KEPT_MESSAGE_BYTES: u64 = 8 << 20;

/// Does not return if this process was started as a launcher.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != ARGUMENT) {
        return;
    }
    match serve() {
        Err(cause) if !is_hang_up(&cause) => {
            anstream::eprintln!("the sandbox failed: {cause:#}");
            std::process::exit(3)
        }
        _ => std::process::exit(0),
    }
}

#[cfg(all(test, target_os = "linux"))]
#[used]
#[unsafe(link_section = ".init_array")]
/// The executable of the unit tests has another `main`, and must be its own launcher too.
static SERVE_BEFORE_TESTS: extern "C" fn() = {
    extern "C" fn start() {
        serve_if_asked();
    }
    start
};

fn is_hang_up(cause: &anyhow::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    let kind = cause.downcast_ref().map(io::Error::kind);
    matches!(kind, Some(UnexpectedEof | BrokenPipe | ConnectionReset))
}

fn serve() -> Result<()> {
    child::shed_inheritance();
    let mut channel = BufReader::new(File::from(io::stdin().as_fd().try_clone_to_owned()?));
    let mut launcher = match Launcher::new(wire::receive(&mut channel)?) {
        Ok(launcher) => launcher,
        Err(cause) => return wire::send(channel.get_mut(), &Err::<(), _>(format!("{cause:#}"))),
    };
    wire::send(channel.get_mut(), &Ok::<_, String>(launcher.protections))?;
    loop {
        let reply = launcher.run(wire::receive(&mut channel)?);
        wire::send(channel.get_mut(), &reply.map_err(|cause| format!("{cause:#}")))?;
    }
}

struct Launcher {
    profile: Profile,
    protections: Granted,
    scratch: Scratch,
    watchdog: Watchdog,
    filter: CallFilter,
    accounts: Accounts,
    loaded: Option<Loaded>,
}

/// A program that is in the scratch directory.
struct Loaded {
    program: Program,
    rules: Option<FileRules>,
    has_preload: bool,
}

impl Launcher {
    fn new(profile: Profile) -> Result<Launcher> {
        limits::lift_own()?;
        let accounts = Accounts::open();
        let private = profile.fixed_paths.then(platform::private_directory).transpose()?;
        if let Some(user) = profile.user {
            child::become_user(user).context("cannot run programs as another user; be root")?;
        }
        platform::drop_privileges()?;
        let scratch = Scratch::new(private)?;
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
        Ok(Launcher { profile, protections, scratch, watchdog, filter, accounts, loaded: None })
    }

    fn load(&mut self, mut program: Program, preload: Option<ByteBuf>) -> Result<()> {
        let bytes = match &mut program.executable {
            Executable::Bytes(bytes) => std::mem::take(bytes),
            Executable::Installed(_) => Vec::new(),
        };
        let has_preload = preload.is_some();
        let installed = self.scratch.install(&bytes, &preload.unwrap_or_default());
        installed.with_context(|| self.scratch.advice("cannot store the program"))?;
        let rules = self.protections.files.then(|| FileRules::new(&program, &self.scratch));
        self.loaded = Some(Loaded { program, rules: rules.transpose()?, has_preload });
        Ok(())
    }

    fn run(&mut self, request: Request<Program, Job>) -> Result<Observed> {
        let Request { load, preload, mut job, limits, mode } = request;
        limits::check_granted(self.profile, limits)?;
        if let Some(program) = load {
            self.load(program, preload)?;
        }
        let loaded = self.loaded.as_ref().context("no program is loaded")?;
        let streams = self.scratch.prepare(&job)?;
        // A child's peak memory starts at ours, which must owe nothing to this job or earlier ones.
        job.stdin = Vec::new();
        job.files = Vec::new();
        self.accounts.reset_peak_memory()?;
        let written_before = self.accounts.bytes_written()?;

        let settings = if loaded.has_preload { preload_settings(mode) } else { Vec::new() };
        let work = self.scratch.work();
        let plan = Launch::new(&loaded.program, &job, &settings, &work, &streams)?;
        let pid = plan.start(self.profile, limits, loaded.rules.as_ref(), &self.filter)?;
        self.watchdog.watch(pid, limits);
        child::wait_until_ended(pid)?;
        let watched = self.watchdog.release();
        let exit = child::reap(pid, self.profile.role)?;
        let watched = watched?;

        let end = self.judge(&exit, watched.stopped, &streams, limits)?;
        let is_compiler = matches!(loaded.program.executable, Executable::Installed(_));
        let stdout_bytes = if matches!(end, End::Exited(_)) { limits.output } else { KEPT_BYTES };
        let collected = job.collect.iter().map(|name| self.scratch.read(name));
        let run = Run {
            end,
            stdout: streams.read_stdout(stdout_bytes)?,
            stderr: streams.read_stderr(if is_compiler {
                KEPT_MESSAGE_BYTES
            } else {
                KEPT_BYTES
            })?,
            cpu: exit.cpu,
            waited: watched.waited,
            collected: collected.collect::<Result<_>>()?,
        };
        if end != End::TooMuchOutput {
            let written = self.accounts.bytes_written()? - written_before;
            self.scratch.check_room_after(&streams, written)?;
        }
        self.scratch.clear(&streams).context("cannot empty the program's directory")?;
        Ok(Observed { run, refused_calls: self.filter.take_refused_calls() })
    }

    /// Judges by the totals, so that it does not matter whether the watchdog looked in time.
    fn judge(
        &self,
        exit: &Reaped,
        stopped: Option<End>,
        streams: &Streams,
        limits: Limits,
    ) -> Result<End> {
        let role = self.profile.role;
        let is_flooded = streams.longest()? > limits.output
            || exit.end == End::Signalled(libc::SIGXFSZ)
            || role != Role::Tool && self.scratch.is_flooded()?;
        // The filter answers an outsize allocation with SIGSYS.
        let asked_too_much = role == Role::Student && exit.end == End::Signalled(libc::SIGSYS);
        Ok(if is_flooded {
            End::TooMuchOutput
        } else if exit.peak_memory > limits.memory || asked_too_much {
            End::TooMuchMemory
        } else if exit.cpu > limits.cpu || exit.end == End::Signalled(libc::SIGXCPU) {
            End::StillComputing
        } else {
            stopped.unwrap_or(exit.end)
        })
    }
}

/// Of one length in every mode, so that they do not move the stack.
fn preload_settings(mode: Mode) -> Vec<String> {
    let seed = if let Mode::Perturbed(seed) = mode { seed } else { 0 };
    let mark = if mode == Mode::Traced { 't' } else { '-' };
    vec![format!("LD_PRELOAD={PRELOAD_FROM_WORK}"), format!("C4GRADE_RUN={mark}{seed:010}")]
}
