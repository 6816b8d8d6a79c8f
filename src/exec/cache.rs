//! Builds and runs, stored under a hash of everything that could change them.
//!
//! The cache only saves time. An entry that is damaged is a miss, and one that cannot be written
//! is dropped.

use crate::util::files;
use crate::util::shutdown::lock;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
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
    pub fn new(folder: PathBuf, is_read: bool) -> Cache {
        Cache { folder: Some(folder), is_read, used: Mutex::default() }
    }

    /// Whether it holds anything at all.
    pub fn is_stored(&self) -> bool {
        self.folder.is_some()
    }

    pub fn get<T: DeserializeOwned>(&self, key: blake3::Hash) -> Option<T> {
        let bytes = fs::read(self.path(key).filter(|_| self.is_read)?).ok()?;
        let (checksum, value) = bytes.split_first_chunk()?;
        let is_whole = blake3::keyed_hash(key.as_bytes(), value) == *checksum;
        is_whole.then(|| postcard::from_bytes(value).ok())?
    }

    pub fn put(&self, key: blake3::Hash, value: &impl Serialize) {
        if let Some(path) = self.path(key)
            && let Ok(value) = postcard::to_stdvec(value)
        {
            let checksum = blake3::keyed_hash(key.as_bytes(), &value);
            let _ = files::replace(&path, &[checksum.as_bytes(), &value[..]].concat());
        }
    }

    /// Removes old entries that this run did not use, and what a killed run left half written.
    pub fn prune(&self) {
        let used = lock(&self.used);
        for entry in self.folder.iter().filter_map(|f| fs::read_dir(f).ok()).flatten().flatten() {
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            let is_partial = entry.file_name().as_encoded_bytes().starts_with(b".");
            if is_partial || (!used.contains(&entry.path()) && age() > Some(UNUSED_ENTRY_LIFE)) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    fn path(&self, key: blake3::Hash) -> Option<PathBuf> {
        let path = self.folder.as_ref()?.join(&key.to_hex()[..32]);
        lock(&self.used).insert(path.clone());
        Some(path)
    }
}
