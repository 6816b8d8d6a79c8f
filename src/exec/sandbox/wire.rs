//! Messages between the harness and a launcher: a length, then that many bytes.

use super::User;
use super::job::{Job, Limits, Mode, Role, Run};
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::io::{Read, Write};
use std::path::PathBuf;

/// What a program may reserve and never use, as with an array that is far larger than it needs.
pub const UNTOUCHED_BYTES: u64 = 32 << 30;

/// What a launcher fixes for good when it starts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub role: Role,
    pub address_space: Option<u64>,
    pub user: Option<User>,
    pub fixed_paths: bool,
    /// Whether the launcher follows each process of a run, and rules on what a filter alone cannot.
    pub is_traced: bool,
    pub runs_commands: bool,
}

impl Profile {
    pub fn new(role: Role, memory: u64, user: Option<User>, fixed_paths: bool) -> Profile {
        // Memory is limited by what a program touches. This only bounds its tables of pages.
        let address_space = match role {
            Role::Student => Some(memory * 4 + UNTOUCHED_BYTES),
            Role::Tool => Some(memory * 2),
            Role::Sanitized => None,
        };
        // Another user would not be known inside the namespace.
        let fixed_paths = fixed_paths && role != Role::Tool && user.is_none();
        Profile { role, address_space, user, fixed_paths, is_traced: false, runs_commands: false }
    }

    /// The same, with no more than this job needs.
    pub fn for_job(self, job: &Job, limits: Limits) -> Profile {
        let runs_commands = limits.processes > 1 || job.command.is_some();
        let is_traced =
            runs_commands || limits.threads > 1 || job.partner.is_some() || job.needs_new_folder();
        Profile { is_traced, runs_commands, ..self }
    }
}

/// One job. Generic so that the sender can borrow what the receiver owns.
#[derive(Serialize, Deserialize)]
pub struct Request<P, J> {
    /// Absent when the launcher already holds the program.
    pub load: Option<P>,
    /// A shared library to load into it, which comes with the program.
    pub preload: Option<ByteBuf>,
    /// What the system's commands need to read, which comes with it too.
    pub commands: Vec<PathBuf>,
    pub job: J,
    pub has_terminal: bool,
    pub limits: Limits,
    pub mode: Mode,
}

/// How far a run has come.
#[derive(Serialize, Deserialize)]
pub enum Step {
    /// It waits for input at its terminal, having printed this since the last step.
    Waiting(ByteBuf),
    Ended(Run),
}

/// What a program that waits is told.
#[derive(Serialize, Deserialize)]
pub enum Answer {
    Input(ByteBuf),
    EndOfInput,
    Stop,
}

pub fn send(channel: &mut impl Write, message: &impl Serialize) -> Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4])?;
    let length = u32::try_from(frame.len() - 4)?;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    Ok(channel.write_all(&frame)?)
}

pub fn receive<T: DeserializeOwned>(channel: &mut impl Read) -> Result<T> {
    let mut length = [0; 4];
    channel.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    channel.read_exact(&mut bytes)?;
    Ok(postcard::from_bytes(&bytes)?)
}
