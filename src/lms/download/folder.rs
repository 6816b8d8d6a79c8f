//! Lists a folder of submissions, following no link.

use super::file::Content;
use super::unpack::{TOO_LARGE, is_too_large};
use super::{File, is_clutter};
use crate::util::problem::refuse;
use crate::util::text;
use anyhow::Result;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

pub const LINK: &str = "it is a link, and links are not followed";

/// Everything under `root` but for clutter and the `skipped` paths, which are given from there.
pub fn list(root: &Path, skipped: &[PathBuf]) -> Result<Vec<File>> {
    let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    let wanted = walk.filter_entry(|entry| {
        !is_clutter(&entry.file_name().to_string_lossy())
            && !skipped.iter().any(|path| root.join(path) == entry.path())
    });
    let mut files = Vec::new();
    for entry in wanted {
        files.push(match entry {
            Ok(entry) => File::new(as_text(entry.path().strip_prefix(root)?), content_of(&entry)),
            Err(error) => match error.path().filter(|&path| path != root) {
                Some(folder) => unlisted(root, folder)?,
                None => {
                    refuse!("{}: cannot list it: {error}; check its permissions", root.display())
                }
            },
        });
    }
    Ok(files)
}

/// A folder that cannot be listed may hold the program, so it stands in for one.
fn unlisted(root: &Path, folder: &Path) -> Result<File> {
    let path = as_text(&folder.strip_prefix(root)?.join("*"));
    Ok(File { names: Vec::new(), ..File::new(path, Content::OnDisk(folder.into())) })
}

/// A path as a [`File`] holds it.
pub fn as_text(path: &Path) -> String {
    let bytes = path.as_os_str().as_bytes();
    str::from_utf8(bytes).map_or_else(|_| text::one_line(bytes), String::from)
}

fn content_of(entry: &DirEntry) -> Content {
    match entry.file_type() {
        kind if kind.is_dir() => Content::Folder,
        kind if kind.is_symlink() => Content::Refused(LINK.into()),
        kind if !kind.is_file() => Content::Refused("it is not an ordinary file".into()),
        _ if entry
            .metadata()
            .is_ok_and(|file| is_too_large(&entry.file_name().to_string_lossy(), file.len())) =>
        {
            Content::Refused(TOO_LARGE.into())
        }
        _ => Content::OnDisk(entry.path().into()),
    }
}
