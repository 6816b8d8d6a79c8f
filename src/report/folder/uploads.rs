//! Sheets that are written for upload. One that a person has changed since is kept, as a report is.

use super::swap::{KeptAside, next_aside};
use crate::results::PRIVATE_FOLDER;
use crate::util::files;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// In place of any earlier one at `out`.
pub fn write_upload(reports: &Path, out: &Path, bytes: &[u8]) -> Result<Option<KeptAside>> {
    let old = out.exists().then(|| files::read(out)).transpose()?;
    let mut kept = None;
    if let Some(old) = old.filter(|old| old != bytes && !receipt(reports, old).exists()) {
        let (folder, name) =
            (next_aside(reports), PathBuf::from(out.file_name().unwrap_or_default()));
        files::create(&folder.join(&name), &old)?;
        kept = Some(KeptAside { folder, paths: vec![name] });
    }
    if let Err(error) = files::replace(&receipt(reports, bytes), b"") {
        tracing::debug!("the next export will take this sheet for an edited one: {error}");
    }
    files::replace(out, bytes).map_err(|error| files::unwritable(out, error))?;
    Ok(kept)
}

/// An empty file that shows that c4grade wrote these bytes.
fn receipt(reports: &Path, bytes: &[u8]) -> PathBuf {
    reports.join(PRIVATE_FOLDER).join("uploads").join(blake3::hash(bytes).to_string())
}
