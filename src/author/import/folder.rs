//! The source's files. Each is taken out as it is used, so that what remains can be listed.

use super::plan::Omissions;
use crate::suite::LARGEST_CASE_FILE;
use crate::util::problem::{bad_input, refuse};
use crate::util::{files, text};
use anyhow::Result;
use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const MOST_ENTRIES: usize = 50_000;
const MOST_BYTES: u64 = 1 << 30;

/// A part of the source.
pub struct Folder {
    /// As the user would type it.
    pub path: PathBuf,
    /// By printable path from here.
    files: BTreeMap<String, SourceFile>,
}

struct SourceFile {
    path: PathBuf,
    size: u64,
}

impl Folder {
    /// Lists all but the `destination`. A link is followed only while it stays inside.
    pub fn scan(path: &Path, destination: &Path, omissions: &mut Omissions) -> Result<Folder> {
        let root = path.canonicalize()?;
        let mut folder = Folder { path: path.into(), files: BTreeMap::new() };
        let walk = WalkDir::new(path).min_depth(1).follow_links(true).sort_by_file_name();
        let mut entries = walk.into_iter();
        let mut count = 0;
        while let Some(entry) = entries.next() {
            count += 1;
            if count > MOST_ENTRIES {
                refuse!(
                    "{}: it holds more than the limit of {MOST_ENTRIES} files; name the folder of \
                     one task or one lab",
                    path.display()
                );
            }
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => match error.path().filter(|link| link.is_symlink()) {
                    Some(link) => {
                        omissions.add(folder.name_for(link), "a link that is broken or circular");
                        continue;
                    }
                    None => refuse!("{error}; make it readable, or move it out"),
                },
            };
            let name = folder.name_for(entry.path());
            let is_folder = entry.file_type().is_dir();
            let is_outside = entry.path_is_symlink() && !is_inside(entry.path(), &root);
            if is_outside {
                omissions.add(&name, "a link that leads out of the source; copy its target in");
            }
            if is_outside || is_litter(&entry) || is_folder && is_same(entry.path(), destination) {
                if is_folder {
                    entries.skip_current_dir();
                }
            } else if entry.file_type().is_file() {
                let size = entry.metadata()?.len();
                folder.files.insert(name, SourceFile { path: entry.into_path(), size });
            } else if !is_folder {
                omissions.add(name, "not an ordinary file");
            }
        }
        Ok(folder)
    }

    fn name_for(&self, path: &Path) -> String {
        text::one_line(path.strip_prefix(&self.path).unwrap_or(path).as_os_str().as_bytes())
    }

    /// Of the files not yet taken, in order.
    pub fn names(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    /// Those in or under one folder.
    pub fn names_under(&self, folder: &str) -> Vec<String> {
        let start = format!("{folder}/");
        let later = self.files.range(start.clone()..).map(|(name, _)| name);
        later.take_while(|name| name.starts_with(&start)).cloned().collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    /// Takes out a whole folder.
    pub fn split_off(&mut self, folder: &str) -> Folder {
        let mut files = BTreeMap::new();
        for name in self.names_under(folder) {
            let inner = name[folder.len() + 1..].to_owned();
            files.extend(self.files.remove(&name).map(|file| (inner, file)));
        }
        Folder { path: self.path.join(folder), files }
    }

    /// Refuses too much before any of it is read.
    pub fn check_sizes<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let mut total = 0;
        for file in names.into_iter().filter_map(|name| self.files.get(name)) {
            check_size(&file.path, file.size, LARGEST_CASE_FILE)?;
            total += file.size;
        }
        check_size(&self.path, total, MOST_BYTES)
    }

    /// Reads a file, which then counts as carried over.
    pub fn take(&mut self, name: &str) -> Result<Vec<u8>> {
        let file = self.files.remove(name).ok_or_else(|| {
            bad_input!("{}: there is no such file", self.path.join(name).display())
        })?;
        check_size(&file.path, file.size, LARGEST_CASE_FILE)?;
        files::read(&file.path)
    }

    /// Takes a file out unread, and says why.
    pub fn omit(&mut self, name: &str, reason: &str, omissions: &mut Omissions) {
        self.files.remove(name);
        omissions.add(name, reason);
    }
}

/// `most` is a whole number of megabytes.
pub fn check_size(path: &Path, size: u64, most: u64) -> Result<()> {
    if size > most {
        refuse!("{}: it is over the limit of {} MB; make it smaller", path.display(), most >> 20);
    }
    Ok(())
}

/// Whether the path exists and, with its links followed, is under this canonical folder.
pub fn is_inside(path: &Path, root: &Path) -> bool {
    path.canonicalize().is_ok_and(|target| target.starts_with(root))
}

fn is_same(one: &Path, other: &Path) -> bool {
    other.canonicalize().is_ok_and(|other| one.canonicalize().is_ok_and(|one| one == other))
}

/// Other names that start with a dot may be tests, so they are used or listed.
fn is_litter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_known = [".git", ".DS_Store", "._", ".svn"].iter().any(|start| name.starts_with(start));
    files::is_clutter(&name) && name != ".github" && (is_known || !name.starts_with('.'))
}
