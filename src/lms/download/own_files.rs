//! Keeps c4grade's own files apart from students', where they share a folder. A reports folder is
//! never a student, and never hides one.

use super::{File, folder};
use crate::results::{CLASS_FILES, OUTCOMES_FILE, PRIVATE_FOLDER, REPORT_FOLDERS};
use crate::suite::SETTINGS_FILE;
use crate::util::problem::bad_input;
use anyhow::Result;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// The folders that a run reads or writes, apart from the submissions.
pub struct OwnFolders<'a> {
    /// Where the reports go, if there will be any.
    pub out: Option<&'a Path>,
    /// The suite, and where the sources go.
    pub others: Vec<&'a Path>,
}

impl OwnFolders<'_> {
    /// The files in a folder of submissions that are not c4grade's, from this run or another.
    pub(super) fn list_others(&self, submissions: &Path) -> Result<Vec<File>> {
        let root = submissions.canonicalize()?;
        if let Some(out) = self.out
            && REPORT_FOLDERS.iter().any(|name| path_from(&out.join(name), &root).is_some())
        {
            return Err(mixed_up(out));
        }
        let skipped: Vec<PathBuf> =
            self.others.iter().filter_map(|path| path_from(&root, path)).collect();
        let mut files = folder::list(&root, &skipped)?;
        let mut reports: BTreeSet<PathBuf> = (files.iter().filter(|file| file.is_folder()))
            .map(|file| PathBuf::from(&file.path))
            .chain([PathBuf::new()])
            .filter(|path| is_reports_folder(&root.join(path)))
            .collect();
        if let Some(out) = self.out
            && let Some(within) = path_from(&root, out)
        {
            if would_hide_work(&files, &within, reports.contains(&within)) {
                return Err(mixed_up(out));
            }
            reports.insert(within);
        }
        for path in &reports {
            drop_reports(&mut files, &root, path);
        }
        for path in reports.iter().chain(&skipped) {
            drop_emptied_folders(&mut files, path);
        }
        Ok(files)
    }
}

/// A student may hand in the whole kit. As for `check`, its tasks' folders are no part of the program.
pub(super) fn drop_kits_suite(files: &mut Vec<File>) {
    let settings = files.iter().map(|file| Path::new(&file.path));
    let tasks = settings.filter(|path| path.ends_with(SETTINGS_FILE)).filter_map(Path::parent);
    let tasks = tasks.filter(|task| task.parent().is_some_and(|suite| suite.ends_with("cases")));
    let tasks = HashSet::<PathBuf>::from_iter(tasks.map(PathBuf::from));
    let is_kits = |file: &File| Path::new(&file.path).ancestors().any(|path| tasks.contains(path));
    if files.iter().any(|file| file.is_source() && !is_kits(file)) {
        files.retain(|file| !is_kits(file));
    }
}

fn mixed_up(out: &Path) -> anyhow::Error {
    let out = out.display();
    bad_input!("{out}: reports there would be mixed with students' work; choose another --out")
}

/// The path from a folder to what is at or under it. A path that does not exist is in no folder.
fn path_from(folder: &Path, inner: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    Some(inner.canonicalize().ok()?.strip_prefix(folder).ok()?.into())
}

/// By the folder that `grade` makes first, or by its files if that was deleted or not copied.
fn is_reports_folder(path: &Path) -> bool {
    path.join(PRIVATE_FOLDER).is_dir() || has_class_files(path)
}

fn has_class_files(path: &Path) -> bool {
    CLASS_FILES.iter().all(|name| path.join(name).is_file())
}

fn is_under(file: &File, folder: &Path) -> bool {
    Path::new(&file.path).starts_with(folder)
}

/// Work in a folder that reports go into; or, before the first reports, any file in their way.
fn would_hide_work(files: &[File], out: &Path, holds_reports: bool) -> bool {
    let taken: Vec<PathBuf> = match (out.as_os_str().is_empty(), holds_reports) {
        (true, _) => REPORT_FOLDERS.iter().map(PathBuf::from).collect(),
        (false, false) => vec![out.into()],
        (false, true) => Vec::new(),
    };
    let mut inside = files.iter().filter(|file| taken.iter().any(|path| is_under(file, path)));
    inside.any(|file| if holds_reports { file.may_be_work() } else { !file.is_folder() })
}

/// Drops the whole folder, unless students' work is there too, and then only what `grade` writes.
fn drop_reports(files: &mut Vec<File>, root: &Path, reports: &Path) {
    // Beside finished reports, an archive is what was exported from them.
    let is_work =
        if has_class_files(&root.join(reports)) { File::is_source } else { File::may_be_work };
    let is_shared = reports.as_os_str().is_empty()
        || files.iter().any(|file| is_under(file, reports) && is_work(file));
    let written = CLASS_FILES
        .iter()
        .chain(&[OUTCOMES_FILE])
        .chain(&REPORT_FOLDERS)
        .map(|name| reports.join(name));
    let dropped: Vec<PathBuf> = if is_shared {
        let unused = written
            .filter(|path| !files.iter().any(|file| is_under(file, path) && file.may_be_work()));
        unused.collect()
    } else {
        vec![reports.into()]
    };
    tracing::debug!("{dropped:?} are passed over as reports");
    files.retain(|file| !dropped.iter().any(|path| is_under(file, path)));
}

/// The folders that were there only to hold `path`.
fn drop_emptied_folders(files: &mut Vec<File>, path: &Path) {
    for folder in path.ancestors().skip(1) {
        if files.iter().filter(|file| is_under(file, folder)).count() == 1 {
            files.retain(|file| Path::new(&file.path) != folder);
        }
    }
}
