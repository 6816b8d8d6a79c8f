//! A program that a test scripts, so that no compiler or sandbox is needed.

use super::{Built, End, Executor, Job, Limits, Role, Run, Runner};
use crate::c::Sources;
use anyhow::Result;
use std::sync::Arc;
use std::time::Duration;

type Script = dyn Fn(&Job) -> Result<Run> + Send + Sync;

/// Every source builds into this one program.
#[derive(Clone)]
pub struct Fake(Arc<Script>);

impl Fake {
    /// The script says what a job would come to with no limit of time.
    pub fn new(script: impl Fn(&Job) -> Result<Run> + Send + Sync + 'static) -> Fake {
        Fake(Arc::new(script))
    }
}

/// A run that prints this and exits with status 0, after this much CPU time.
pub fn printing(stdout: impl Into<Vec<u8>>, cpu: Duration) -> Run {
    Run { cpu, ..Run::printing(stdout.into(), 0) }
}

impl Executor for Fake {
    fn build(&self, _: &Sources, _: &[String], _: Role) -> Result<Built> {
        Ok(Built { runner: Some(Box::new(self.clone())), ..Built::default() })
    }

    fn load(&self, _: Vec<u8>, _: Role) -> Result<Box<dyn Runner>, String> {
        Ok(Box::new(self.clone()))
    }
}

impl Runner for Fake {
    fn run(&self, job: &Job, limits: Limits) -> Result<Run> {
        let run = (self.0)(job)?;
        if run.cpu > limits.cpu {
            return Ok(Run { end: End::StillComputing, ..printing("", limits.cpu) });
        }
        Ok(run)
    }

    fn id(&self) -> [u8; 32] {
        [0; 32]
    }
}
