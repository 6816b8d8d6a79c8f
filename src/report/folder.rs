//! The reports folder: claimed before the long run, and then changed in one short step.
//!
//! A file counts as the harness's own by what it starts with, so that losing the cache does not
//! lose track of it. No other file is ever replaced or removed.

use super::{csv, html, text};
use crate::results;
use crate::results::{Results, Student, student_page};
use crate::util::files::unwritable;
use crate::util::problem::refuse;
use crate::util::shutdown;
use crate::util::shutdown::Cleanup;
use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const PRIVATE: &str = ".c4grade";
const CLASS_FILES: [&str; 3] = ["index.html", "grades.csv", results::FILE_NAME];

pub struct Folder {
    root: PathBuf,
    /// The results that are there now.
    pub earlier: Option<Results>,
    _lock: File,
}

/// `report.json`.
#[derive(Serialize)]
struct StudentFile<'a> {
    format: u32,
    c4grade: &'a str,
    #[serde(flatten)]
    student: &'a Student,
}

fn files_of(id: &str) -> [PathBuf; 4] {
    let page = student_page(id);
    [
        page.with_extension("txt"),
        page.with_extension("json"),
        page,
        Path::new("staff").join(format!("{id}.html")),
    ]
}

pub fn cache_folder(root: &Path) -> PathBuf {
    root.join(PRIVATE).join("cache")
}

impl Folder {
    /// Proves that reports can be written there, and keeps other runs out. Only with `replace` may
    /// it hold results that cannot be read.
    pub fn claim(root: &Path, replace: bool) -> Result<Folder> {
        let private = root.join(PRIVATE);
        let open = || {
            fs::create_dir_all(&private)
                .and_then(|()| tempfile::tempfile_in(root))
                .and_then(|_| File::create(private.join("lock")))
        };
        let lock = open().map_err(|error| unwritable(root, error))?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            refuse!(
                "{}: another c4grade is writing there; wait for it, or choose another --out",
                root.display()
            );
        }
        let mut folder = Folder { root: root.into(), earlier: None, _lock: lock };
        folder.check_free(CLASS_FILES.map(PathBuf::from))?;
        folder.earlier = match Results::read(root) {
            Err(error) if root.join(results::FILE_NAME).exists() && !replace => {
                refuse!("{error}\nTo grade all the same, choose another --out, or pass --replace")
            }
            read => read.ok(),
        };
        Ok(folder)
    }

    pub fn check_free_for<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Result<()> {
        self.check_free(ids.flat_map(files_of))
    }

    fn check_free(&self, paths: impl IntoIterator<Item = PathBuf>) -> Result<()> {
        for path in paths.into_iter().map(|path| self.root.join(path)) {
            match path.symlink_metadata() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(unwritable(&path, error)),
                Ok(_) if is_ours(&path) => {}
                Ok(_) => refuse!(
                    "{}: c4grade did not write this file, and will not replace it; move it, or choose another --out",
                    path.display()
                ),
            }
        }
        Ok(())
    }

    /// Writes everything aside first, so that a full disk or a signal leaves the old reports whole.
    pub fn publish(&self, results: &Results, reveal_hidden: bool) -> Result<()> {
        let staging = self.root.join(PRIVATE).join("staging");
        let _ = fs::remove_dir_all(&staging);
        let to_remove = staging.clone();
        let _cleanup = Cleanup::new(move || drop(fs::remove_dir_all(to_remove)));
        let stage =
            |number: usize, files: Vec<(PathBuf, Vec<u8>)>| -> Result<Vec<(PathBuf, PathBuf)>> {
                let changed = files.into_iter().enumerate().filter(|(_, (path, bytes))| {
                    fs::read(self.root.join(path)).ok().as_ref() != Some(bytes)
                });
                let write = |(index, (path, bytes)): (usize, (PathBuf, Vec<u8>))| {
                    let staged = staging.join(format!("{number}-{index}"));
                    shutdown::uninterrupted(|| {
                        fs::create_dir_all(&staging).and_then(|()| fs::write(&staged, bytes))
                    })?;
                    Ok((staged, self.root.join(path)))
                };
                changed.map(write).collect()
            };
        let of_student = |(number, student): (usize, &Student)| {
            let own = student.own_view(reveal_hidden);
            let json = serde_json::to_vec_pretty(&StudentFile {
                format: results.format,
                c4grade: &results.c4grade,
                student: &own,
            })?;
            let contents = [
                text::report(&own).into(),
                json,
                html::student(&own)?.into(),
                html::staff(student)?.into(),
            ];
            stage(number + 1, files_of(&student.id).into_iter().zip(contents).collect())
        };
        let stage_all = || -> Result<_> {
            let mut moves = results
                .students
                .par_iter()
                .enumerate()
                .map(of_student)
                .collect::<Result<Vec<_>>>()?
                .concat();
            let contents =
                [html::class(results)?.into(), csv::grades(results)?, serde_json::to_vec(results)?];
            moves.extend(stage(
                0,
                CLASS_FILES.map(PathBuf::from).into_iter().zip(contents).collect(),
            )?);
            Ok(moves)
        };
        let trouble = || {
            format!(
                "{}: cannot write the reports; make room there and run this again",
                self.root.display()
            )
        };
        let moves = stage_all().with_context(trouble)?;
        let stale = self.stale_files(results);
        shutdown::uninterrupted(|| swap_in(&moves, &stale)).with_context(trouble)
    }

    /// Reports on students who are no longer in the class, but not copies under other names.
    fn stale_files(&self, results: &Results) -> Vec<PathBuf> {
        let folders = fs::read_dir(self.root.join("students")).into_iter().flatten().flatten();
        let current: HashSet<&str> = results.students.iter().map(|s| s.id.as_str()).collect();
        let has_left = |id: &String| !current.contains(id.as_str());
        let has_own_report = |id: &String| {
            let report = fs::read(self.root.join(student_page(id).with_extension("json")));
            serde_json::from_slice(&report.unwrap_or_default()).is_ok_and(|s: Student| s.id == *id)
        };
        let found = folders.filter_map(|folder| folder.file_name().into_string().ok());
        let earlier = self.earlier.iter().flat_map(|earlier| &earlier.students);
        let left: HashSet<String> = (found.filter(has_left).filter(has_own_report))
            .chain(earlier.map(|student| student.id.clone()).filter(has_left))
            .collect();
        let files = left.iter().flat_map(|id| files_of(id)).map(|path| self.root.join(path));
        files.filter(|path| is_ours(path)).collect()
    }
}

fn swap_in(moves: &[(PathBuf, PathBuf)], stale: &[PathBuf]) -> io::Result<()> {
    // Folders first: they are the one step here that can need room.
    moves.iter().filter_map(|(_, target)| target.parent()).try_for_each(fs::create_dir_all)?;
    stale.iter().try_for_each(fs::remove_file)?;
    moves.iter().try_for_each(|(staged, target)| fs::rename(staged, target))?;
    // This fails, as it should, while a folder holds anything else.
    stale.iter().filter_map(|path| path.parent()).for_each(|folder| drop(fs::remove_dir(folder)));
    Ok(())
}

fn is_ours(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(200).read_to_end(&mut start)).is_ok();
    let start = String::from_utf8_lossy(&start);
    is_read
        && [html::SIGNATURE, csv::HEADER, text::OPENING, "\"c4grade\":"]
            .iter()
            .any(|mark| start.contains(mark))
}
