//! All of a course's tasks, and what it takes to load one.

use super::settings::Settings;
use super::task::Definition;
use super::{Origin, Suite};
use crate::exec::Executor;
use anyhow::Result;
use std::sync::Arc;

#[derive(Clone)]
pub struct Course {
    pub origin: Origin,
    /// Builds and runs staff's own programs.
    pub executor: Arc<dyn Executor>,
    /// Gives the built-in task that some settings name. Any other task is made of programs.
    pub built_in: fn(&Settings) -> Option<Definition>,
}

impl Course {
    /// The task named, or else the one that is meant when none is.
    pub fn suite(&self, named: Option<&str>) -> Result<Suite> {
        Suite::load(self, &self.origin.task(named)?)
    }

    /// What one assignment is made of: the task named, or else the whole lab or the usual task.
    pub fn assignment_suites(&self, named: Option<&str>) -> Result<Vec<Suite>> {
        if self.origin.is_lab() { self.suites(named) } else { Ok(vec![self.suite(named)?]) }
    }

    /// The task named, or else all of them.
    pub fn suites(&self, named: Option<&str>) -> Result<Vec<Suite>> {
        self.origin.tasks_or(named)?.iter().map(|task| Suite::load(self, task)).collect()
    }
}
