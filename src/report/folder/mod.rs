//! The reports folder: claimed before the long run, and then changed in one short step.
//!
//! No file is replaced or removed unless c4grade wrote it, and one that a person has changed since
//! is kept aside.

mod contents;
mod ledger;
mod swap;
#[cfg(test)]
mod tests;
mod uploads;

pub use swap::KeptAside;
pub use uploads::write_upload;

use crate::results::{
    self, CLASS_FILES, OUTCOMES_FILE, Outcomes, PRIVATE_FOLDER, Results, student_page,
};
use crate::util::files::unwritable;
use crate::util::problem::refuse;
use crate::util::shutdown::{self, Cleanup};
use anyhow::{Context, Result};
use contents::{is_signed, paths_for};
use ledger::Ledger;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use swap::{Changes, Stage};

/// A reports folder that no other run can write to.
pub struct ReportsFolder {
    root: PathBuf,
    /// The results that are there now, without their cases, failures and sources.
    pub earlier: Option<Results>,
    ledger: Ledger,
    _lock: File,
    /// While this is held, other runs wait where they would otherwise give up.
    turn: Option<File>,
}

/// Where builds and runs are remembered.
pub fn cache_folder(root: &Path) -> PathBuf {
    root.join(PRIVATE_FOLDER).join("cache")
}

impl ReportsFolder {
    /// Proves that reports can be written there, and keeps other runs out. Only with `replace` may
    /// it hold results that cannot be read.
    pub fn claim(root: &Path, replace: bool) -> Result<ReportsFolder> {
        let mut folder = ReportsFolder::claim_briefly(root, replace)?;
        folder.turn = None;
        Ok(folder)
    }

    /// As [`ReportsFolder::claim`], only to write reports with nothing graded. Other runs wait for that.
    pub fn claim_briefly(root: &Path, replace: bool) -> Result<ReportsFolder> {
        let turn = awaited(root, "turn")?;
        let lock = open_lock(root, "lock").map_err(|error| unwritable(root, error))?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            refuse!(
                "{}: another c4grade is writing there; wait for it, or choose another --out",
                root.display()
            );
        }
        let (earlier, fault) = match Results::read_briefly(root) {
            Ok(results) => (Some(results), None),
            Err(fault) => (None, Some(fault)),
        };
        let ledger = Ledger::read(&root.join(ledger_path()), earlier.is_some().then_some(root))?;
        let folder =
            ReportsFolder { root: root.into(), earlier, ledger, _lock: lock, turn: Some(turn) };
        folder.check_free(CLASS_FILES.iter().chain(&[OUTCOMES_FILE]).map(PathBuf::from))?;
        if let Some(fault) = fault.filter(|_| root.join(results::FILE_NAME).exists() && !replace) {
            refuse!("{fault}\nTo grade all the same, choose another --out, or pass --replace");
        }
        Ok(folder)
    }

    /// As [`ReportsFolder::claim_briefly`], once any run of `grade` is done.
    pub fn claim_when_free(root: &Path) -> Result<ReportsFolder> {
        drop(awaited(root, "lock")?);
        ReportsFolder::claim_briefly(root, false)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Refuses if somebody else's file is where a report on one of these students would go.
    pub fn check_free_for<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Result<()> {
        self.check_free(ids.flat_map(paths_for))
    }

    fn check_free(&self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        for path in paths {
            let full = self.root.join(&path);
            match full.symlink_metadata() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(unwritable(&full, error)),
                Ok(_) if self.is_ours(&path) => {}
                Ok(_) => refuse!(
                    "{}: c4grade did not write this file, and will not replace it; move it, or choose another --out",
                    full.display()
                ),
            }
        }
        Ok(())
    }

    /// Whether c4grade wrote a file, whatever has been done to it since. An empty one is no loss.
    fn is_ours(&self, path: &Path) -> bool {
        let full = self.root.join(path);
        let Ok(found) = full.metadata() else { return false };
        let is_among_ours = [results::FILE_NAME, OUTCOMES_FILE].map(Path::new).contains(&path)
            && CLASS_FILES.iter().any(|name| is_signed(&self.root.join(name)));
        found.is_file()
            && (found.len() == 0 || self.ledger.lists(path) || is_among_ours || is_signed(&full))
    }

    /// Puts the reports on these results in place of the last run's, with any new `outcomes`.
    pub fn publish(
        &self,
        results: &Results,
        outcomes: Option<&Outcomes>,
    ) -> Result<Option<KeptAside>> {
        let staging = self.root.join(PRIVATE_FOLDER).join("staging");
        clear(&staging);
        let to_clear = staging.clone();
        let _cleanup = Cleanup::new(move || clear(&to_clear));
        let stage =
            Stage { root: &self.root, folder: &staging, ledger: &self.ledger, count: 0.into() };
        let made = self
            .prepare(&stage, results, outcomes)
            .and_then(|changes| Ok(shutdown::uninterrupted(|| changes.make(&self.root))?));
        made.with_context(|| {
            let root = self.root.display();
            format!("{root}: cannot write the reports; make room there and run this again")
        })
    }

    fn prepare(
        &self,
        stage: &Stage,
        results: &Results,
        outcomes: Option<&Outcomes>,
    ) -> Result<Changes> {
        let each = results
            .students
            .par_iter()
            .map(|student| Ok(stage.prepare(contents::for_student(results, student)?)?));
        let for_staff = contents::for_staff(results).map(|page| Ok(stage.prepare(vec![page?])?));
        let each = each.chain(for_staff);
        let mut changes = Changes::default();
        each.collect::<Result<Vec<_>>>()?.into_iter().for_each(|own| changes.append(own));
        if let Some(outcomes) = outcomes {
            stage.replace_json(&mut changes, OUTCOMES_FILE.as_ref(), outcomes)?;
        }
        changes.append(stage.prepare(contents::for_class(results)?)?);
        stage.prepare_json(&mut changes, results::FILE_NAME.as_ref(), results)?;
        for path in self.stale_files(results).into_iter().chain(self.stale_pages(&changes)) {
            stage.remove(&mut changes, path)?;
        }
        // A run that is killed half way leaves old and new files, and neither has been edited.
        let ledger = Ledger::new(std::mem::take(&mut changes.written));
        let mut all = Changes::default();
        stage.replace_json(&mut all, &ledger_path(), &self.ledger.with(&ledger))?;
        all.append(changes);
        stage.replace_json(&mut all, &ledger_path(), &ledger)?;
        Ok(all)
    }

    /// Reports on students who are no longer in the class, but not copies under other names.
    fn stale_files(&self, results: &Results) -> BTreeSet<PathBuf> {
        let current: HashSet<&str> = results.students.iter().map(|s| s.id.as_str()).collect();
        // A folder that cannot be listed has nothing that could be removed.
        let folders = fs::read_dir(self.root.join("students")).into_iter().flatten().flatten();
        let found = folders.filter_map(|folder| folder.file_name().to_str().map(String::from));
        let written = self.ledger.paths().filter_map(|path| {
            path.strip_prefix("students").ok()?.parent()?.to_str().map(String::from)
        });
        let found = found.filter(|id| !current.contains(id.as_str()) && self.has_own_report(id));
        let left = found.chain(written.filter(|id| !current.contains(id.as_str())));
        left.flat_map(|id| paths_for(&id)).filter(|path| self.is_ours(path)).collect()
    }

    /// On cases that nobody fails any longer, and on pairs that are no longer alike.
    fn stale_pages(&self, changes: &Changes) -> Vec<PathBuf> {
        let current: HashSet<&PathBuf> = changes.written.iter().map(|file| &file.path).collect();
        let pages = self.ledger.paths().filter(|path| contents::is_for_staff(path));
        pages.filter(|path| !current.contains(path) && self.is_ours(path)).cloned().collect()
    }

    fn has_own_report(&self, id: &str) -> bool {
        let report = fs::read(self.root.join(student_page(id).with_extension("json")));
        let report = serde_json::from_slice::<serde_json::Value>(&report.unwrap_or_default());
        report.is_ok_and(|report| report["id"] == id)
    }
}

fn ledger_path() -> PathBuf {
    Path::new(PRIVATE_FOLDER).join(ledger::FILE_NAME)
}

fn awaited(root: &Path, name: &str) -> Result<File> {
    let file = open_lock(root, name).map_err(|error| unwritable(root, error))?;
    if let Err(error) = file.lock() {
        tracing::debug!("{} is not waited for: {error}", root.display());
    }
    Ok(file)
}

fn open_lock(root: &Path, name: &str) -> io::Result<File> {
    let private = root.join(PRIVATE_FOLDER);
    fs::create_dir_all(&private)?;
    tempfile::tempfile_in(root)?;
    File::create(private.join(name))
}

fn clear(staging: &Path) {
    if let Err(error) = fs::remove_dir_all(staging) {
        tracing::debug!("{} is not removed: {error}", staging.display());
    }
}
