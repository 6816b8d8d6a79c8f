//! Systems other than Linux: limits, and no confinement.

use super::job::{Profile, Program};
use super::scratch::Scratch;
use super::watchdog::Usage;
use anyhow::{Result, bail};
use rustix::process::Pid;
use std::io;
use std::path::PathBuf;

pub const BYTES_PER_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn memory_directory() -> Option<PathBuf> {
    None
}

pub fn private_directory() -> Result<PathBuf> {
    bail!("only Linux has mount namespaces")
}

pub fn drop_privileges() -> Result<()> {
    Ok(())
}

pub fn fix_addresses() -> bool {
    false
}

pub fn filter_system_calls(_: Profile, _: SpawnKey) -> bool {
    false
}

pub fn usage(_: Pid) -> Option<Usage> {
    None
}

pub enum FileRules {}

impl FileRules {
    pub fn are_available() -> bool {
        false
    }

    pub fn new(_: &Program, scratch: &Scratch) -> Result<FileRules> {
        bail!("only Linux can keep a program inside {}", scratch.work().display())
    }

    pub fn enter(&self) -> io::Result<()> {
        match *self {}
    }
}

#[derive(Clone, Copy)]
pub struct SpawnKey;

impl SpawnKey {
    pub fn new() -> io::Result<SpawnKey> {
        Ok(SpawnKey)
    }
}

pub fn spawn(become_program: &dyn Fn() -> io::Result<()>, _: SpawnKey) -> io::Result<Pid> {
    // SAFETY: the child makes only system calls, and never returns from here.
    match unsafe { libc::fork() } {
        0 => {
            let _ = become_program();
            unsafe { libc::_exit(127) }
        }
        pid => Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error),
    }
}
