//! `marks/<marker>.toml`: one marker's work. Nobody writes another's file, so files merge by copying.

use crate::score::rubric::{Markers, MarksFile};
use crate::util::problem::{bad_input, refuse};
use crate::util::{files, text, toml_file};
use anyhow::Result;
use std::io;
use std::path::{Path, PathBuf};

const LONGEST_NAME: usize = 60;
const HEADING: &str = "# One marker's work. `c4grade mark` writes this file anew at each change.\n";

/// Refuses a name that is not simply a file's.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.@ ".contains(c));
    if !is_plain || name.chars().count() > LONGEST_NAME {
        refuse!(
            "`{}` cannot be a marker's name, which names a file; give --marker up to {LONGEST_NAME} \
             letters, digits, `-` and `_`",
            text::one_line(name)
        );
    }
    Ok(())
}

/// In order. None if there is no such folder.
pub fn marks_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let name = entry?.file_name();
        let spelt = name.to_string_lossy().to_lowercase();
        if spelt.ends_with(".toml") && !files::is_clutter(&spelt) {
            paths.push(folder.join(name));
        }
    }
    paths.sort();
    Ok(paths)
}

/// Refuses a file with any fault, since leaving it out would change scores.
pub(super) fn read(folder: &Path) -> Result<Markers> {
    let paths = marks_files(folder).map_err(|error| {
        bad_input!("{}: cannot read it: {error}; check its permissions", folder.display())
    })?;
    let mut markers = Markers::default();
    for path in paths {
        let text = toml_file::read(&path)?;
        let mut file: MarksFile = toml_file::parse_whole(&path, &text)?;
        for marking in &mut file.markings {
            marking.items.sort();
            marking.items.dedup();
        }
        let name = text::one_line(&*path.file_stem().unwrap_or_default().to_string_lossy());
        if markers.0.insert(name, file).is_some() {
            refuse!("{}: another file there is for the same marker; rename one", path.display());
        }
    }
    Ok(markers)
}

/// Writes one marker's file whole, in an order that keeps a change to a few lines.
pub(super) fn save(folder: &Path, marker: &str, mut file: MarksFile) -> Result<()> {
    file.format = toml_file::FORMAT;
    file.markings.sort_by(|a, b| (&a.task, &a.student).cmp(&(&b.task, &b.student)));
    file.comments.sort();
    let path = folder.join(format!("{marker}.toml"));
    let text = format!("{HEADING}{}", toml::to_string(&file)?);
    if text.len() as u64 > toml_file::MOST_BYTES {
        refuse!("{}: it is full; go on under another --marker", path.display());
    }
    files::save(&path, text.as_bytes())
}
