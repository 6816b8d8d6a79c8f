//! The changes that bring a reports folder up to date. They are prepared aside and made in one short
//! step, so that a full disk or a signal leaves the old reports whole.

use super::contents::Report;
use super::ledger::{Ledger, Written};
use crate::results::EDITED_FOLDER;
use crate::util::shutdown;
use crate::util::text::{counted, listed, one_line};
use serde::Serialize;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fmt, fs, io};

/// Where new files wait.
pub struct Stage<'a> {
    pub root: &'a Path,
    pub folder: &'a Path,
    pub ledger: &'a Ledger,
    pub count: AtomicUsize,
}

/// Paths are from the reports folder, but for where a new file waits.
#[derive(Default)]
pub struct Changes {
    /// All the reports of this run, changed or not.
    pub written: Vec<Written>,
    replacements: Vec<Replacement>,
    stale: Vec<PathBuf>,
    edited: Vec<PathBuf>,
}

struct Replacement {
    staged: PathBuf,
    path: PathBuf,
}

/// Files that somebody had changed, and the folder that now holds them.
pub struct KeptAside {
    pub(super) folder: PathBuf,
    pub(super) paths: Vec<PathBuf>,
}

impl Stage<'_> {
    /// Writes aside those that differ from what is there.
    pub fn prepare(&self, reports: Vec<Report>) -> io::Result<Changes> {
        let mut changes = Changes::default();
        for report in reports {
            if self.differs(&mut changes, &report.path, blake3::hash(&report.bytes))? {
                self.replace(&mut changes, report)?;
            }
        }
        Ok(changes)
    }

    /// The same for a report in JSON, which is written as it is made.
    pub fn prepare_json(
        &self,
        changes: &mut Changes,
        path: &Path,
        value: &impl Serialize,
    ) -> io::Result<()> {
        let new = self.stage_json(path, value)?;
        let hash = blake3::Hasher::new().update_reader(fs::File::open(&new.staged)?)?.finalize();
        if self.differs(changes, path, hash)? {
            changes.replacements.push(new);
        }
        Ok(())
    }

    /// Records a report, and whether the one that is there has been edited.
    fn differs(&self, changes: &mut Changes, path: &Path, hash: blake3::Hash) -> io::Result<bool> {
        changes.written.push(Written::with_hash(path, hash));
        let present = self.present(path)?;
        if present != Some(hash) && self.is_edited(path, present) {
            changes.edited.push(path.into());
        }
        Ok(present != Some(hash))
    }

    fn replace(&self, changes: &mut Changes, report: Report) -> io::Result<()> {
        let (new, mut file) = self.create(&report.path)?;
        file.write_all(&report.bytes)?;
        changes.replacements.push(new);
        Ok(())
    }

    /// Whatever is there now.
    pub fn replace_json(
        &self,
        changes: &mut Changes,
        path: &Path,
        value: &impl Serialize,
    ) -> io::Result<()> {
        changes.replacements.push(self.stage_json(path, value)?);
        Ok(())
    }

    fn stage_json(&self, path: &Path, value: &impl Serialize) -> io::Result<Replacement> {
        let (new, file) = self.create(path)?;
        let mut file = io::BufWriter::with_capacity(1 << 16, file);
        serde_json::to_writer(&mut file, value)?;
        file.flush().map(|()| new)
    }

    fn create(&self, path: &Path) -> io::Result<(Replacement, fs::File)> {
        let staged = self.folder.join(self.count.fetch_add(1, Ordering::Relaxed).to_string());
        let file = shutdown::uninterrupted(|| {
            fs::create_dir_all(self.folder).and_then(|()| fs::File::create(&staged))
        })?;
        Ok((Replacement { staged, path: path.into() }, file))
    }

    /// A report on a student who has left the class.
    pub fn remove(&self, changes: &mut Changes, path: PathBuf) -> io::Result<()> {
        if self.is_edited(&path, self.present(&path)?) {
            changes.edited.push(path);
        } else {
            changes.stale.push(path);
        }
        Ok(())
    }

    /// The hash of the file, unless it is empty or not there. It may be too large to hold twice.
    fn present(&self, path: &Path) -> io::Result<Option<blake3::Hash>> {
        let mut hasher = blake3::Hasher::new();
        match fs::File::open(self.root.join(path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => hasher.update_reader(opened?)?,
        };
        Ok((hasher.count() > 0).then(|| hasher.finalize()))
    }

    fn is_edited(&self, path: &Path, present: Option<blake3::Hash>) -> bool {
        present.is_some_and(|hash| !self.ledger.is_untouched(path, hash))
    }
}

impl Changes {
    pub fn append(&mut self, other: Changes) {
        self.written.extend(other.written);
        self.replacements.extend(other.replacements);
        self.stale.extend(other.stale);
        self.edited.extend(other.edited);
    }

    /// Each run that finds edited files keeps them in a new, numbered folder.
    pub fn make(self, root: &Path) -> io::Result<Option<KeptAside>> {
        let aside = next_aside(root);
        let kept = self.edited.iter().map(|path| (root.join(path), aside.join(path)));
        let new = self.replacements.iter().map(|new| (new.staged.clone(), root.join(&new.path)));
        let moves: Vec<(PathBuf, PathBuf)> = kept.chain(new).collect();
        // Folders first: they are the one step here that can need room.
        moves.iter().filter_map(|(_, to)| to.parent()).try_for_each(fs::create_dir_all)?;
        self.stale.iter().try_for_each(|path| fs::remove_file(root.join(path)))?;
        moves.iter().try_for_each(|(from, to)| fs::rename(from, to))?;
        for folder in self.stale.iter().chain(&self.edited).filter_map(|path| path.parent()) {
            // This fails, as it should, while a folder holds anything else.
            if let Err(error) = fs::remove_dir(root.join(folder)) {
                tracing::debug!("{} stays: {error}", folder.display());
            }
        }
        Ok((!self.edited.is_empty()).then_some(KeptAside { folder: aside, paths: self.edited }))
    }
}

pub fn next_aside(root: &Path) -> PathBuf {
    let mut numbered = (1..).map(|number: u64| root.join(EDITED_FOLDER).join(number.to_string()));
    numbered.find(|folder| !folder.exists()).unwrap_or_default()
}

impl fmt::Display for KeptAside {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} may have been edited since the last run, and {} kept in {}: {}. A score or a comment \
             that should last belongs in adjustments.toml.",
            counted(self.paths.len(), "file"),
            if self.paths.len() == 1 { "is" } else { "are" },
            one_line(self.folder.display().to_string()),
            listed(self.paths.iter().map(|path| one_line(path.display().to_string())), 10)
        )
    }
}
