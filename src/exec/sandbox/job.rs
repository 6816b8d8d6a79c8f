//! What the sandbox is asked to do, and what it answers.

use super::User;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// One process, trusted with nothing.
    Student,
    /// The same, with the vast address space and the view of itself that a sanitizer needs.
    Sanitized,
    /// A compiler, reference or validator: confined too, but free to start other processes.
    Tool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Executable {
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    Installed(PathBuf),
}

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
    pub fn new(
        role: Role,
        executable: Executable,
        reach: Vec<PathBuf>,
        environment: Vec<String>,
    ) -> Program {
        let id = crate::util::hash::of(&(role, &executable, &reach, &environment)).into();
        Program { id, role, executable, reach, environment }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Job {
    /// What the program finds in `argv[0]`, after `./`. A compiler gets its own path.
    pub name: String,
    pub arguments: Vec<String>,
    pub stdin: Vec<u8>,
    /// Put into the working directory, by relative path.
    pub files: Vec<(String, Vec<u8>)>,
    /// Read back from the working directory afterwards.
    pub collect: Vec<String>,
}

impl Job {
    /// The input goes into the file if one is named, and otherwise on stdin.
    pub fn with_input(input: &str, file: Option<&str>) -> Job {
        match file {
            Some(name) => Job { files: vec![(name.into(), input.into())], ..Job::default() },
            None => Job { stdin: input.into(), ..Job::default() },
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Time spent asleep. Waiting for a free core does not count, except for a tool.
    pub wait: Duration,
    /// Bytes of resident memory.
    pub memory: u64,
    /// Bytes in each of stdout, stderr and any file.
    pub output: u64,
}

impl Limits {
    /// What a task gets if it sets none.
    pub const USUAL: Limits = Limits {
        cpu: Duration::from_secs(1),
        wait: Duration::from_millis(1200),
        memory: 256 << 20,
        output: 256 << 10,
    };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    StillComputing,
    StillWaiting,
    TooMuchMemory,
    TooMuchOutput,
}

impl End {
    pub fn is_out_of_time(self) -> bool {
        matches!(self, End::StillComputing | End::StillWaiting)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    pub end: End,
    /// Whole if the program exited; otherwise its start.
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    /// Its start.
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    pub waited: Duration,
    /// One entry for each of [`Job::collect`]; absent where there is no such file.
    pub collected: Vec<Option<serde_bytes::ByteBuf>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protections {
    /// Landlock keeps programs to their own directory.
    pub files: bool,
    /// Seccomp keeps them from the network and from other processes.
    pub system_calls: bool,
    pub fixed_paths: bool,
    pub fixed_addresses: bool,
}

impl Protections {
    /// The ones without which a stranger's code should not be run.
    pub fn missing(&self) -> Vec<&'static str> {
        let needed = [
            (self.files, "Landlock (keeps programs from your files)"),
            (self.system_calls, "seccomp (keeps programs from the network and other processes)"),
        ];
        needed.into_iter().filter(|(is_present, _)| !is_present).map(|(_, name)| name).collect()
    }
}

/// What a launcher fixes for good when it starts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Profile {
    pub role: Role,
    pub address_space: Option<u64>,
    pub user: Option<User>,
    pub fixed_paths: bool,
}

impl Profile {
    pub fn new(role: Role, memory: u64, user: Option<User>, fixed_paths: bool) -> Profile {
        // Only a backstop, well above the limit: a program that meets it sees `malloc` fail, and
        // the crash that follows would hide the cause.
        let address_space = match role {
            Role::Student => Some(memory * 4 + (64 << 20)),
            Role::Tool => Some(memory * 2),
            Role::Sanitized => None,
        };
        // Another user would not be known inside the namespace.
        let fixed_paths = fixed_paths && role != Role::Tool && user.is_none();
        Profile { role, address_space, user, fixed_paths }
    }
}

/// Generic so that the sender can borrow what the receiver owns.
#[derive(Serialize, Deserialize)]
pub(super) struct Request<P, J> {
    /// Absent when the launcher already holds the program.
    pub load: Option<P>,
    pub job: J,
    pub limits: Limits,
}
