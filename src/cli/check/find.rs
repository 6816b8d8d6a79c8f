//! Finds a student's work on their own disk.

use crate::c::{Language, Sources};
use crate::grade::Work;
use crate::suite::{Deliverable, Suite};
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// A program's folder is small, and this may have been run in one that is not.
const MOST_DEPTH: usize = 5;
const MOST_ENTRIES: usize = 5000;

/// Where the task's program is, if it is here or in a folder of the task's name or at the top of
/// the kit: its file, or its folder if it has several.
pub fn usual_place(suite: &Suite) -> Option<PathBuf> {
    let deliverable = suite.deliverable();
    let own_folder =
        Some(PathBuf::from(&suite.name)).filter(|folder| !is_part_of_suite(folder, suite));
    let kit = suite.origin.folder().and_then(Path::parent).filter(|kit| kit.ends_with(".."));
    if !deliverable.has_several_files() {
        let inside = own_folder.map(|folder| folder.join(&deliverable.file));
        // In a lab the exercise's own folder comes first, as it does for `grade`.
        let first = inside.clone().filter(|_| suite.origin.is_lab());
        return first
            .into_iter()
            .chain([PathBuf::from(&deliverable.file)])
            .chain(inside)
            .chain(kit.map(|kit| kit.join(&deliverable.file)))
            .find(|path| path.exists());
    }
    let mut folders = own_folder.into_iter().chain([".".into()]).chain(kit.map(PathBuf::from));
    folders.find(|folder| {
        paths_in(folder, suite)
            .iter()
            .any(|path| Language::is_source(path) && deliverable.takes(path))
    })
}

/// A file here whose name is a slip for the one that the task asks for.
pub fn misnamed(suite: &Suite) -> Option<String> {
    let deliverable = suite.deliverable();
    let entries = std::fs::read_dir(".").ok()?.flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    names
        .filter(|name| {
            (name.to_lowercase().contains(".c") || Language::is_source(name))
                && deliverable.nearly_asks_for(name)
        })
        .min()
}

/// The program at this place.
pub fn read(suite: &Suite, path: &Path) -> Result<Work> {
    let deliverable = suite.deliverable();
    if deliverable.has_several_files() && path.is_dir() {
        return read_folder(suite, &deliverable, path);
    }
    let path = &if path.is_dir() { path.join(&deliverable.file) } else { path.into() };
    let file = path.display().to_string();
    let bytes = files::read(path)?;
    if files::is_executable(&bytes) && !Language::is_source(&file) {
        return Ok(Work { file, bytes, source: None });
    }
    if deliverable.has_several_files() {
        return read_folder(suite, &deliverable, files::folder_of(path));
    }
    let source = Some(Sources::work_in_progress(&deliverable.file, path, &bytes)?);
    Ok(Work { file, bytes, source })
}

fn read_folder(suite: &Suite, deliverable: &Deliverable, folder: &Path) -> Result<Work> {
    let paths = paths_in(folder, suite);
    let Some(units) = deliverable.units_in("", &paths) else {
        refuse!(
            "{}: `{}` asks for {}, and that is not all there; check the names of your files",
            folder.display(),
            suite.name,
            deliverable.in_words()
        );
    };
    let units: Vec<String> = units.into_iter().cloned().collect();
    let first = folder.join(&units[0]);
    let source = deliverable.sources(&units, &paths, &|path| {
        let path = folder.join(path);
        files::read(&path).inspect_err(|error| tracing::debug!("{error:#}")).ok()
    });
    let file = first.strip_prefix(".").unwrap_or(&first).display().to_string();
    Ok(Work { file, bytes: files::read(&first)?, source: Some(source) })
}

/// The files under a folder, less the suite's own and what is meant for a lab's other exercises.
fn paths_in(folder: &Path, suite: &Suite) -> Vec<String> {
    let mut others = if suite.origin.is_lab() { suite.origin.deliverables() } else { Vec::new() };
    others.retain(|other| other.task != suite.name);
    let deliverable = suite.deliverable();
    let is_own_folder = folder.canonicalize().is_ok_and(|folder| folder.ends_with(&suite.name));
    let entries = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(MOST_DEPTH)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            let is_anothers = others.iter().any(|other| {
                let is_its_source =
                    Language::is_source(&name.to_lowercase()) && other.nearly_asks_for(&name);
                other.task == name || other.names().contains(&&*name) || is_its_source
            });
            let is_foreign =
                is_anothers && !is_own_folder && !deliverable.names().contains(&&*name);
            !files::is_clutter(&name) && !is_foreign && !is_part_of_suite(entry.path(), suite)
        });
    // What cannot be listed is reported as a file that is not there.
    let files = entries.take(MOST_ENTRIES).flatten().filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_str()?.into()))
        .collect()
}

fn is_part_of_suite(path: &Path, suite: &Suite) -> bool {
    let Some(Ok(cases)) = suite.origin.folder().map(Path::canonicalize) else { return false };
    path.is_dir()
        && path.canonicalize().is_ok_and(|path| path == cases || path.parent() == Some(&cases))
}
