//! Builds and runs, stored under a hash of everything that could change them.
//!
//! The cache only saves time. An entry that is damaged is a miss, and one that cannot be written
//! is dropped.

use crate::util::files;
use crate::util::shutdown::lock;
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

const UNUSED_ENTRY_LIFE: Duration = Duration::from_secs(14 * 24 * 60 * 60);

/// The default cache holds nothing.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// `--no-cache` still writes, so that it also mends the cache.
    is_read: bool,
    used: Mutex<HashSet<PathBuf>>,
}

impl Cache {
    /// A cache in this folder, which is made when it is first needed.
    pub fn new(folder: PathBuf, is_read: bool) -> Cache {
        Cache { folder: Some(folder), is_read, used: Mutex::default() }
    }

    /// The user's own cache, for what is the same in every course.
    pub fn of_user(is_read: bool) -> Cache {
        let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let usual = std::env::home_dir().map(|home| home.join(".cache"));
        let caches = chosen.into_iter().chain(usual).find(|caches| caches.is_absolute());
        // Under `sudo` it can be another user's, who must not choose the code that root runs.
        let folder = caches.map(|caches| caches.join("c4grade")).filter(|folder| is_own(folder));
        Cache { folder, is_read, used: Mutex::default() }
    }

    /// Whether it was told to ignore what it holds.
    pub fn is_distrusted(&self) -> bool {
        self.is_stored() && !self.is_read
    }

    /// Whether it holds anything at all.
    pub fn is_stored(&self) -> bool {
        self.folder.is_some()
    }

    /// What was put under this key, if it is still whole.
    pub fn get<T: DeserializeOwned>(&self, key: blake3::Hash) -> Option<T> {
        let path = self.path(key).filter(|path| self.is_read && path.exists())?;
        let entry = read_entry(&path, key);
        entry.inspect_err(|cause| tracing::debug!("{}: not used: {cause}", path.display())).ok()
    }

    /// Stores a value, if there is room.
    pub fn put(&self, key: blake3::Hash, value: &impl Serialize) {
        if let Some(path) = self.path(key)
            && let Err(cause) = write_entry(&path, key, value)
        {
            tracing::debug!("{}: not stored: {cause}", path.display());
        }
    }

    /// Removes old entries that this run did not use, and what a killed run left half written.
    pub fn prune(&self) {
        if let Some(folder) = self.folder.as_ref().filter(|folder| folder.exists())
            && let Err(cause) = remove_unused(folder, &lock(&self.used))
        {
            tracing::debug!("{}: not pruned: {cause}", folder.display());
        }
    }

    fn path(&self, key: blake3::Hash) -> Option<PathBuf> {
        let path = self.folder.as_ref()?.join(&key.to_hex()[..32]);
        lock(&self.used).insert(path.clone());
        Some(path)
    }
}

/// Whether the folder is this user's, or would be made in one that is.
fn is_own(folder: &Path) -> bool {
    let nearest = folder.ancestors().find_map(|path| path.metadata().ok());
    nearest.is_some_and(|found| found.uid() == rustix::process::geteuid().as_raw())
}

fn read_entry<T: DeserializeOwned>(path: &Path, key: blake3::Hash) -> Result<T> {
    let bytes = fs::read(path)?;
    let (checksum, value) = bytes.split_first_chunk().context("it is cut short")?;
    ensure!(blake3::keyed_hash(key.as_bytes(), value) == *checksum, "it is damaged");
    Ok(postcard::from_bytes(value)?)
}

fn write_entry(path: &Path, key: blake3::Hash, value: &impl Serialize) -> Result<()> {
    let value = postcard::to_stdvec(value)?;
    let checksum = blake3::keyed_hash(key.as_bytes(), &value);
    Ok(files::replace(path, &[checksum.as_bytes(), &value[..]].concat())?)
}

fn remove_unused(folder: &Path, used: &HashSet<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let is_partial = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_old =
            entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > UNUSED_ENTRY_LIFE);
        if is_partial || (is_old && !used.contains(&entry.path())) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
