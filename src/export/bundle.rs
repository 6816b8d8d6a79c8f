//! A set of files, written as a folder or as a zip.

use crate::compile::executable::is_executable;
use crate::files;
use crate::problem::refuse;
use anyhow::Result;
use std::io::{Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;

#[derive(Default)]
pub struct Bundle(Vec<(String, Vec<u8>)>);

impl Bundle {
    pub fn add(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.0.push((path.into(), contents.into()));
    }

    /// As a zip if the path ends in `.zip`, and otherwise into a new or empty folder.
    pub fn write(&self, path: &Path) -> Result<()> {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip")) {
            return self.write_zip(path);
        }
        if path.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            refuse!(
                "{}: it is not empty, and old files would mix with new; remove it, or choose another",
                path.display()
            );
        }
        self.0.iter().try_for_each(|(name, bytes)| files::create(&path.join(name), bytes))
    }

    pub fn write_zip(&self, path: &Path) -> Result<()> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.0 {
            let mode = if is_executable(bytes) { 0o755 } else { 0o644 };
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(bytes)?;
        }
        files::create(path, &zip.finish()?.into_inner())
    }
}
