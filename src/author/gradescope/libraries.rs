//! The shared libraries that this executable runs with.

use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::process::Command;

/// A file for the autograder's `bin/`.
pub struct Library {
    /// What the loader looks for, such as `libc.so.6`. Before glibc 2.34 the file behind that has
    /// another name. The loader itself is `loader`.
    pub name: String,
    pub path: PathBuf,
}

/// Asks the loader, as `ldd` does. A static executable has none, and only prints its version.
pub fn in_use() -> Result<Vec<Library>> {
    let mut command = Command::new("/proc/self/exe");
    command.arg("--version").env("LD_TRACE_LOADED_OBJECTS", "1").env_remove("LD_PRELOAD");
    let listing = command.output().context("cannot list the libraries in use")?;
    ensure!(listing.status.success(), "cannot list the libraries in use: {}", listing.status);
    Ok(String::from_utf8_lossy(&listing.stdout).lines().filter_map(parse).collect())
}

/// Reads `libc.so.6 => /lib/libc.so.6 (0x7f00)`, or the same without a name.
fn parse(line: &str) -> Option<Library> {
    let (entry, _address) = line.trim().rsplit_once(" (0x")?;
    let (asked_for, path) = entry.split_once(" => ").unwrap_or((entry, entry));
    let name = asked_for.rsplit('/').next()?;
    let name = if name.starts_with("ld-") { "loader" } else { name };
    path.contains('/').then(|| Library { name: name.into(), path: path.into() })
}
