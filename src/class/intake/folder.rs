//! Lists a folder of submissions, following no link.

use super::archive::{LARGEST_FILE, TOO_LARGE};
use super::{Content, File, is_clutter};
use crate::util::problem::refuse;
use crate::util::text;
use anyhow::Result;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub const LINK: &str = "it is a link, and links are not followed";

pub fn list(root: &Path, skipped: &[&Path]) -> Result<Vec<File>> {
    let root = root.canonicalize()?;
    let skipped: Vec<PathBuf> =
        skipped.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_wanted = |entry: &DirEntry| {
        !is_clutter(&entry.file_name().to_string_lossy())
            && !skipped.iter().any(|path| path == entry.path())
    };
    let mut files = Vec::new();
    for entry in
        WalkDir::new(&root).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        let (path, content) = match entry {
            Ok(entry) => (entry.path().to_owned(), content_of(&entry)),
            Err(error) => match error.path().filter(|&path| path != root) {
                Some(path) => (path.join("*"), Content::OnDisk(path.into())),
                None => {
                    refuse!("{}: cannot list it: {error}; check its permissions", root.display())
                }
            },
        };
        let relative = path.strip_prefix(&root)?.as_os_str().as_bytes();
        let name = str::from_utf8(relative).map_or_else(|_| text::one_line(relative), String::from);
        let file = File::new(name, content);
        // A folder that cannot be listed may hold the program, so it stands in for one.
        files.push(if file.path.ends_with("/*") && !path.exists() {
            File { name: None, ..file }
        } else {
            file
        });
    }
    Ok(files)
}

fn content_of(entry: &DirEntry) -> Content {
    match entry.file_type() {
        kind if kind.is_dir() => Content::Folder,
        kind if kind.is_symlink() => Content::Refused(LINK.into()),
        kind if !kind.is_file() => Content::Refused("it is not an ordinary file".into()),
        _ if entry.metadata().is_ok_and(|file| file.len() > LARGEST_FILE) => {
            Content::Refused(TOO_LARGE.into())
        }
        _ => Content::OnDisk(entry.path().into()),
    }
}
