//! A set of files, written as a folder or as a zip.

use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

#[derive(Default)]
pub struct Bundle(BTreeMap<String, Vec<u8>>);

impl Bundle {
    /// In place of any file that has this path.
    pub fn add(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), contents.into());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As a zip if the path ends in `.zip`, and otherwise into a folder that holds nothing else.
    pub fn write(&self, path: &Path) -> Result<()> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
            return self.write_zip(path);
        }
        let wanted: HashMap<PathBuf, &Vec<u8>> =
            self.0.iter().map(|(name, bytes)| (path.join(name), bytes)).collect();
        let mut present = WalkDir::new(path).min_depth(1).into_iter().flatten();
        if present.any(|entry| {
            !entry.file_type().is_dir()
                && !wanted.get(entry.path()).is_some_and(|bytes| holds(entry.path(), bytes))
        }) {
            refuse!(
                "{}: it is not empty, and old files would mix with new; remove it, or choose another",
                path.display()
            );
        }
        let mut absent = wanted.iter().filter(|(file, _)| !file.exists());
        absent.try_for_each(|(file, bytes)| files::create(file, bytes))
    }

    pub fn write_zip(&self, path: &Path) -> Result<()> {
        files::create(path, &self.zipped()?)
    }

    pub fn zipped(&self) -> Result<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.0 {
            // To pack an executable harder takes seconds, and saves little.
            let (mode, level) =
                if files::is_executable(bytes) { (0o755, Some(1)) } else { (0o644, None) };
            zip.start_file(
                name,
                SimpleFileOptions::default().unix_permissions(mode).compression_level(level),
            )?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

fn holds(file: &Path, bytes: &[u8]) -> bool {
    std::fs::read(file).is_ok_and(|present| present == bytes)
}
