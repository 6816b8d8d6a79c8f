//! Reading the files that a user names, and writing files whole or not at all.

use crate::util::problem::{bad_input, refuse};
use crate::util::{shutdown, text};
use anyhow::Result;
use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Far above any real input, and a stop to a file that never ends.
const MOST_BYTES: u64 = 1 << 30;

/// The path `-` is standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = match path.to_str() {
        Some("-") => io::stdin().take(MOST_BYTES).read_to_end(&mut bytes),
        _ => File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes)),
    };
    match read {
        Err(error) => refuse!("{}: cannot read it: {error}; check the path", path.display()),
        Ok(length) if length as u64 == MOST_BYTES => {
            refuse!("{}: it is 1 GB or more; check that it is the right file", path.display())
        }
        Ok(_) => Ok(bytes),
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(text::decode(&read(path)?))
}

/// An ordinary file, by its path from another's folder.
pub fn read_beside(other: &Path, name: &str) -> Option<Vec<u8>> {
    let path = other.with_file_name(name);
    path.symlink_metadata().ok()?.is_file().then(|| read(&path).ok())?
}

/// Replaces the file in one step, making its folder if need be.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    shutdown::uninterrupted(|| Ok(beside(path, bytes)?.persist(path).map(drop)?))
}

/// As [`replace`], for what people decided: it is on the disk before anybody is told so.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let saved = shutdown::uninterrupted(|| -> io::Result<()> {
        // A link to a file that several folders share stays a link.
        let path = path.canonicalize().unwrap_or(path.into());
        let file = beside(&path, bytes)?;
        file.as_file().sync_all()?;
        Ok(file.persist(path).map(drop)?)
    });
    saved.map_err(|error| unwritable(path, error))
}

/// Writes a file for the user, and never over another.
pub fn create(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = shutdown::uninterrupted(|| -> io::Result<_> {
        Ok(beside(path, bytes)?.persist_noclobber(path)?)
    });
    written.map(drop).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists if path.exists() => {
            bad_input!("{}: it exists already; choose another name, or remove it", path.display())
        }
        _ => unwritable(path, error),
    })
}

pub fn unwritable(path: &Path, error: io::Error) -> anyhow::Error {
    bad_input!("{}: cannot write there: {error}; choose another place", path.display())
}

/// The folder that holds a file, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn beside(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    fs::create_dir_all(folder_of(path))?;
    let mut builder = tempfile::Builder::new();
    let mut file =
        builder.permissions(Permissions::from_mode(0o666)).tempfile_in(folder_of(path))?;
    file.as_file_mut().write_all(bytes)?;
    Ok(file)
}

/// A warning, if the folder lacks this file but has it in other letter case, or as Notepad names it.
pub fn misnamed(folder: &Path, name: &str) -> Option<String> {
    let entries = folder.read_dir().ok().filter(|_| !folder.join(name).exists())?;
    let found = entries.flatten().find(|entry| {
        let own = entry.file_name().to_string_lossy().to_lowercase();
        own.strip_suffix(".txt").unwrap_or(&own) == name
    })?;
    let path = text::one_line(found.path().display().to_string());
    Some(format!("{path} is not read; if it should be, rename it to {name}."))
}

/// What editors, file managers, version control and CMake leave beside people's files.
pub fn is_clutter(name: &str) -> bool {
    let is_hidden = name.starts_with('.') && name != "." && name != "..";
    let known = ["__MACOSX", "Thumbs.db", "desktop.ini", "CMakeFiles"];
    is_hidden || name.ends_with('~') || known.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether these are the bytes of a Linux or macOS executable, or of a script.
pub fn is_executable(bytes: &[u8]) -> bool {
    [&b"\x7fELF"[..], b"\xcf\xfa\xed\xfe", b"#!"].iter().any(|start| bytes.starts_with(start))
}
