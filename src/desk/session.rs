//! The class and its scores in memory, kept the same as on the disk.

use crate::class::{GradedClass, Launch};
use crate::results::{OUTCOMES_FILE, Results};
use crate::score::{self, Decisions};
use anyhow::Result;
use serde::Serialize;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

pub struct Session {
    pub class: GradedClass,
    pub marker: String,
    pub decisions: Decisions,
    pub results: Results,
    pub progress: Progress,
    /// Of `outcomes.json` and of staff's files, as they were read.
    versions: (Option<(u64, SystemTime)>, blake3::Hash),
}

/// What the page asks for every few seconds.
#[derive(Clone, Default, Serialize)]
pub struct Progress {
    /// Goes up at every change, so that the page can tell when it is behind.
    pub revision: u64,
    /// Whether the reports show this revision.
    pub is_published: bool,
    /// Why they cannot be brought up to date.
    pub trouble: Option<String>,
}

impl Session {
    pub fn open(reports: &Path, marker: String, launch: Launch) -> Result<Session> {
        let version = outcomes_version(reports);
        let class = GradedClass::open(reports, launch)?;
        let files = class.decision_files();
        let locked = files.lock();
        let versions = (version, files.fingerprint());
        let decisions = locked.read(&class.outcomes)?;
        let results = score::results(&class.outcomes, &decisions);
        Ok(Session { class, marker, decisions, results, progress: Progress::default(), versions })
    }

    /// Takes in a run of `grade`, and any change to staff's files, whoever made it.
    pub fn reload(&mut self) -> Result<()> {
        let revision = self.progress.revision + 1;
        let files = self.class.decision_files();
        let now = (outcomes_version(&self.class.inputs.reports), files.fingerprint());
        if now == self.versions {
            return Ok(());
        }
        if now.0 == self.versions.0 {
            self.decisions = files.lock().read(&self.class.outcomes)?;
            self.results = score::results(&self.class.outcomes, &self.decisions);
            self.versions = now;
        } else {
            let inputs = &self.class.inputs;
            *self = Session::open(&inputs.reports, self.marker.clone(), inputs.launch)?;
        }
        self.progress = Progress { revision, ..Progress::default() };
        Ok(())
    }
}

/// It is replaced whole, so it differs once it has been written. Reading it says why there is none.
fn outcomes_version(reports: &Path) -> Option<(u64, SystemTime)> {
    let file = reports.join(OUTCOMES_FILE).metadata().ok()?;
    Some((file.ino(), file.modified().ok()?))
}
