//! What the sandbox is asked to do, and what it answers.

use super::conversation::{Conversation, Partner};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

/// How far a program is trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Trusted with nothing.
    Student,
    /// The same, with the vast address space and the view of itself that a sanitizer needs.
    Sanitized,
    /// A compiler, reference or validator: confined too, but free to start other processes.
    Tool,
}

/// A program's code: sent along, or a compiler that is on this machine.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Executable {
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Installed(PathBuf),
}

/// What to run, whatever the input.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Program {
    /// A hash of the other fields.
    pub id: [u8; 32],
    pub role: Role,
    pub executable: Executable,
    /// All that it may read or run outside its own directory.
    pub reach: Vec<PathBuf>,
    /// `NAME=value` entries, on top of a fixed few.
    pub environment: Vec<String>,
}

impl Program {
    /// Works out the id.
    pub fn new(
        role: Role,
        executable: Executable,
        reach: Vec<PathBuf>,
        environment: Vec<String>,
    ) -> Program {
        let id = crate::util::hash::digest(&(role, &executable, &reach, &environment)).into();
        Program { id, role, executable, reach, environment }
    }
}

/// What one run is given, and what is wanted back.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Job {
    /// What the program finds in `argv[0]`, after `./`. A compiler gets its own path.
    pub name: String,
    pub arguments: Vec<String>,
    #[serde(with = "serde_bytes")]
    pub stdin: Vec<u8>,
    /// Put into the working directory, by relative path.
    #[serde(with = "crate::util::named_bytes")]
    pub files: Vec<(String, Vec<u8>)>,
    /// Read back from the working directory afterwards.
    pub collect: Vec<String>,
    /// A shell command to run in place of the program, which is in the working directory as `name`.
    pub command: Option<String>,
    /// Whether all of stderr is wanted, and not just its start.
    pub keeps_stderr: bool,
    /// With one, the program has a terminal, and is given each input only when it waits for it.
    #[serde(skip)]
    pub partner: Option<Partner>,
}

impl Job {
    /// Whether a file is wanted in a folder that the program must make.
    pub(super) fn needs_new_folder(&self) -> bool {
        let mut folders = self.collect.iter().filter_map(|name| Some(&name[..=name.rfind('/')?]));
        folders.any(|folder| !self.files.iter().any(|(name, _)| name.starts_with(folder)))
    }
}

/// What one run may use.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Time spent asleep. Waiting for a free core does not count, except for a tool.
    pub wait: Duration,
    /// Bytes of resident memory. This and the CPU time are of all its processes together.
    pub memory: u64,
    /// Bytes in each of stdout, stderr and any file.
    pub output: u64,
    /// How many there may be at one time. With more than one it may run the system's commands.
    pub processes: u32,
    /// The first, and those that any of its processes starts.
    pub threads: u32,
}

impl Limits {
    /// What a task gets if it sets none.
    pub const USUAL: Limits = Limits {
        cpu: Duration::from_secs(1),
        wait: Duration::from_millis(1200),
        memory: 256 << 20,
        output: 256 << 10,
        processes: 1,
        threads: 1,
    };

    /// Whether it is one process with one thread.
    pub fn is_single(&self) -> bool {
        self.processes == 1 && self.threads == 1
    }
}

/// How a run ended: by itself, or at a limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    StillComputing,
    StillWaiting,
    /// It waits for input, and its partner has none to give.
    Stalled,
    /// Its case needs a program that could not be built. Its stderr says why.
    Unbuilt,
    TooMuchMemory,
    TooMuchOutput,
}

impl End {
    /// Whether it was stopped at either limit of time.
    pub fn is_out_of_time(self) -> bool {
        matches!(self, End::StillComputing | End::StillWaiting)
    }
}

/// What a program did with one job.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    pub end: End,
    /// Whole if the program exited or had a partner; otherwise its start.
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    /// Its start, unless the job keeps it.
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    pub waited: Duration,
    /// One entry for each of [`Job::collect`]; absent where there is no such file.
    pub collected: Vec<Option<serde_bytes::ByteBuf>>,
    /// The calls that the sandbox refused, as a student would name them, such as `fork`.
    pub refused_calls: Vec<String>,
    /// Present if the job had a partner.
    pub conversation: Option<Box<Conversation>>,
}

impl Run {
    /// That of a program which prints this, and ends at once.
    pub fn printing(stdout: Vec<u8>, status: i32) -> Run {
        Run {
            end: End::Exited(status),
            stdout,
            stderr: Vec::new(),
            cpu: Duration::ZERO,
            waited: Duration::ZERO,
            collected: Vec::new(),
            refused_calls: Vec::new(),
            conversation: None,
        }
    }
}

/// Which of the sandbox's features this system grants.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Granted {
    /// Landlock keeps programs to their own directory.
    pub files: bool,
    /// Seccomp keeps them from the network and from other processes.
    pub system_calls: bool,
    /// The working directory has the same path in every run.
    pub fixed_paths: bool,
    /// Addresses are not randomised.
    pub fixed_addresses: bool,
}

impl Granted {
    /// The ones without which a stranger's code should not be run.
    pub fn missing(&self) -> Vec<&'static str> {
        let needed = [
            (self.files, "Landlock (keeps programs from your files)"),
            (self.system_calls, "seccomp (keeps programs from the network and other processes)"),
        ];
        needed.into_iter().filter(|(is_present, _)| !is_present).map(|(_, name)| name).collect()
    }
}

/// Which kind of run is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    Ordinary,
    /// With the clock, the process id and fresh memory changed by this seed, which is not 0.
    Perturbed(u32),
    /// As an ordinary run, but one that goes on for long is ended by an attempt to prove it endless.
    Watched,
}
