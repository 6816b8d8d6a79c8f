//! A shell tells of a signal that ended its command by an exit status, which a program may give too.

use crate::exec::sandbox::job::End;
use libc::{c_int, pid_t};
use std::collections::BTreeSet;

/// What became of the commands that a run's first process started, if that is a shell.
#[derive(Default)]
pub struct Shells {
    has_started: bool,
    /// It and its copies, until they become other programs.
    shells: BTreeSet<pid_t>,
    commands: BTreeSet<pid_t>,
    fatal_signals: BTreeSet<c_int>,
}

impl Shells {
    pub fn on_exec(&mut self, process: pid_t) {
        if std::mem::replace(&mut self.has_started, true) {
            self.shells.remove(&process);
        } else {
            self.shells.insert(process);
        }
    }

    pub fn on_fork(&mut self, parent: pid_t, child: pid_t) {
        if self.shells.contains(&parent) {
            self.shells.insert(child);
            self.commands.insert(child);
        }
    }

    pub fn on_end(&mut self, process: pid_t, end: End) {
        self.shells.remove(&process);
        if let (true, End::Signalled(signal)) = (self.commands.remove(&process), end) {
            self.fatal_signals.insert(signal);
        }
    }

    /// How the last command ended, where the shell ended so.
    pub fn end_behind(&self, end: End) -> End {
        match end {
            End::Exited(status) if self.fatal_signals.contains(&(status - 128)) => {
                End::Signalled(status - 128)
            }
            end => end,
        }
    }
}
