//! A program that the user named by its path.

use super::{MOST_SPARE_FILES, Sources};
use crate::c::includes::{self, NamedBytes};
use crate::c::is_header;
use crate::util::files;
use anyhow::Result;
use std::path::Path;

impl Sources {
    /// A file that the user named, compiled under `name`. Its headers are in or under its folder.
    pub fn on_disk(name: &str, path: &Path, bytes: &[u8]) -> Sources {
        Sources::new(name, bytes, &|neighbour| files::read_beside(path, neighbour))
    }

    /// As [`Sources::on_disk`], reading the file too.
    pub fn read(name: &str, path: &Path) -> Result<Sources> {
        Ok(Sources::on_disk(name, path, &files::read(path)?))
    }

    /// A student's work before it is handed in. As in a submission, letter case does not matter,
    /// and a header may be above the file's folder, though here only one step above.
    pub fn work_in_progress(name: &str, path: &Path, bytes: &[u8]) -> Result<Sources> {
        let folder = files::folder_of(path).canonicalize()?;
        let (Some(root), Some(own)) =
            (folder.parent(), folder.file_name().and_then(|n| n.to_str()))
        else {
            return Ok(Sources::on_disk(name, path, bytes));
        };
        let own = format!("{own}/");
        let mut sources = Sources::default();
        let unit = (format!("{own}{name}"), bytes.into());
        let loaded = sources.load(std::iter::once(unit), &|wanted| {
            find(root, wanted).filter(|(path, _)| path.starts_with(&own) || path.ends_with(".h"))
        });
        let beside = folder.read_dir().into_iter().flatten().flatten();
        let mut headers = Vec::from_iter(
            beside.map(|entry| format!("{own}{}", entry.file_name().to_string_lossy())),
        );
        headers.retain(|path| is_header(path) && sources.text_of(path).is_none());
        headers.sort();
        sources.spare =
            headers.iter().take(MOST_SPARE_FILES).filter_map(|path| find(root, path)).collect();
        let common = includes::common_folder(&sources.files, &sources.parts.aliases);
        sources.strip_folder(&common);
        sources.unfit = loaded.err().map(|cause| cause.replacen(&common, "", 1));
        Ok(sources)
    }
}

/// The file under `root` that Windows would open for this path.
fn find(root: &Path, wanted: &str) -> Option<NamedBytes> {
    let mut path = String::new();
    for part in includes::as_windows_reads(wanted)?.split('/') {
        let entries = root.join(&path).read_dir().into_iter().flatten().flatten();
        let names: Vec<String> =
            entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
        let name = names.iter().find(|name| *name == part).or_else(|| {
            names.iter().filter(|name| name.to_lowercase() == part.to_lowercase()).min()
        })?;
        path = format!("{path}{name}/");
    }
    path.pop();
    let bytes = files::read_beside(&root.join(&path), includes::file_name(&path))?;
    Some((path, bytes))
}
