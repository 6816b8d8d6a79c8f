//! Systems other than Linux: limits, and no confinement. `linux/` says what each item is for.

use super::child::{Confinement, Launch, Reaped};
use super::job::{Job, Limits, Program};
use super::scratch::Scratch;
use super::watchdog::Usage;
use super::wire::Profile;
use anyhow::{Result, bail};
use rustix::process::Pid;
use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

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

pub fn usage(_: Pid) -> Option<Usage> {
    None
}

pub enum FileRules {}

impl FileRules {
    pub fn are_available() -> bool {
        false
    }

    pub fn new(_: &Program, scratch: &Scratch, _: bool) -> Result<FileRules> {
        bail!("only Linux can keep a program inside {}", scratch.work().display())
    }

    pub fn enter(&self) -> io::Result<()> {
        match *self {}
    }
}

pub struct CallFilter;

impl CallFilter {
    pub fn install(_: Profile) -> Result<CallFilter> {
        Ok(CallFilter)
    }

    pub fn is_in_force(&self) -> bool {
        false
    }

    pub fn keep_signals_inside(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn take_refused_calls(&self, _: Pid) -> Vec<String> {
        Vec::new()
    }
}

pub struct ForkServer;

impl ForkServer {
    pub fn new(_: &[u8]) -> Option<(ForkServer, Vec<u8>)> {
        None
    }

    pub fn fork<'a>(
        &mut self,
        _: &Job,
        _: &str,
        _: &Confinement,
        _: impl FnOnce() -> Result<Launch<'a>>,
    ) -> Result<Option<Pid>> {
        Ok(None)
    }
}

pub enum Members {}

impl Members {
    pub fn kill_all(&mut self) {
        match *self {}
    }

    pub fn usage(&self, _: Limits) -> Option<Usage> {
        match *self {}
    }
}

pub struct Tree {
    pub members: Arc<Mutex<Members>>,
    pub has_root_ended_itself: bool,
}

const NO_TREES: &str = "a task with a Makefile, commands, processes, threads or a dialogue needs Linux; use a container, a virtual machine or the course's server";

impl Tree {
    pub fn filter(_: bool) -> Result<FileRules> {
        bail!(NO_TREES)
    }

    /// # Safety
    /// As on Linux.
    pub unsafe fn start(_: Limits, _: &Scratch, _: &dyn Fn() -> io::Result<()>) -> Result<Tree> {
        bail!(NO_TREES)
    }

    pub fn advance(&mut self) -> Result<bool> {
        bail!(NO_TREES)
    }

    pub fn resume_reader(&mut self) {}

    pub fn end_input(&mut self) {}

    pub fn interrupt_readers(&mut self) {}

    pub fn finish(self, _: bool) -> Result<(Reaped, Vec<String>)> {
        bail!(NO_TREES)
    }
}

pub struct Accounts;

impl Accounts {
    pub fn open() -> Accounts {
        Accounts
    }

    /// A child of `fork` starts a record of its own.
    pub fn reset_peak_memory(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn peak_memory(&self) -> u64 {
        0
    }

    pub fn bytes_written(&self) -> io::Result<u64> {
        Ok(0)
    }
}

/// # Safety
/// As on Linux.
pub unsafe fn spawn(
    _: &CallFilter,
    become_program: &dyn Fn() -> io::Result<()>,
) -> io::Result<Pid> {
    // SAFETY: the child makes only system calls, and never returns from here.
    match unsafe { libc::fork() } {
        0 => {
            let status = if become_program().is_err() { 127 } else { 0 };
            // SAFETY: this takes a plain number.
            unsafe { libc::_exit(status) }
        }
        pid => Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error),
    }
}
