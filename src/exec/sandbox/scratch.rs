//! A launcher's directory: the program, its three streams, and a working directory that is
//! emptied after every run.

use super::job::Job;
use super::platform;
use super::streams::{Lengths, Streams};
use super::wire::Profile;
use crate::util::files;
use anyhow::{Context, Result, ensure};
use rustix::fs::{AtFlags, CWD, Dir, Mode, OFlags};
use serde_bytes::ByteBuf;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Component, Path, PathBuf};
use tempfile::TempDir;
use walkdir::WalkDir;

/// The most files that a program may have in its directory.
pub const MOST_FILES: usize = 100;
/// The same where it runs commands, as a build does.
const MOST_FILES_OF_COMMANDS: usize = 2000;

/// The program as seen from its working directory, so the same wherever the scratch is.
pub const PROGRAM_FROM_WORK: &str = "../program";
/// Likewise the copy that a fork server starts from. The path is on the stack, so it is as long.
pub const DORMANT_FROM_WORK: &str = "../dormant";
/// Likewise the library that is loaded into it.
pub const PRELOAD_FROM_WORK: &str = "../preload.so";

/// With less than this free, a write of the program's may have failed.
const LEAST_FREE_BYTES: u64 = 512 << 10;
const LEAST_FREE_FILES: u64 = 8;

pub struct Scratch {
    root: PathBuf,
    /// Absent where the launcher has a file system to itself.
    temporary: Option<TempDir>,
}

impl Scratch {
    /// Uses `private` if there is one, and otherwise a new temporary directory.
    pub fn new(private: Option<PathBuf>) -> Result<Scratch> {
        let scratch = match private {
            Some(root) => Scratch { root, temporary: None },
            None => {
                let parent = temporary_parent();
                let advice = "set TMPDIR to a folder with free space, where you can run files";
                let made = tempfile::Builder::new().prefix("c4grade-").tempdir_in(&parent);
                let made = made.with_context(|| format!("{}: {advice}", parent.display()))?;
                Scratch { root: made.path().canonicalize()?, temporary: Some(made) }
            }
        };
        fs::create_dir(scratch.work()).context(scratch.advice("cannot make files"))?;
        Ok(scratch)
    }

    /// Empty, and shared with no earlier run.
    pub fn open_streams(&self) -> Result<Streams> {
        Streams::open(self.stream_paths()).with_context(|| self.advice("cannot make files"))
    }

    /// Whether other processes can fill the disk that it is on.
    pub fn is_on_shared_disk(&self) -> bool {
        self.temporary.is_some()
    }

    /// The program's working directory.
    pub fn work(&self) -> PathBuf {
        self.root.join("work")
    }

    /// The program, the library that is loaded into it, and its dormant copy.
    pub fn code_paths(&self) -> [PathBuf; 3] {
        ["program", "preload.so", "dormant"].map(|name| self.root.join(name))
    }

    pub fn stream_paths(&self) -> [PathBuf; 3] {
        ["stdin", "stdout", "stderr"].map(|name| self.root.join(name))
    }

    /// A message on trouble with this directory.
    pub fn advice(&self, trouble: &str) -> String {
        match self.temporary.as_ref().and(self.root.parent()) {
            Some(parent) => {
                format!("{}: {trouble}; free some space there, or set TMPDIR", parent.display())
            }
            None => format!("{trouble} in the sandbox's 256 MB of memory"),
        }
    }

    /// Replaces what is at each of [`Scratch::code_paths`].
    pub fn install(&self, code: [&[u8]; 3]) -> io::Result<()> {
        for (path, bytes) in self.code_paths().into_iter().zip(code) {
            if path.exists() {
                fs::remove_file(&path)?;
            }
            File::options()
                .write(true)
                .create_new(true)
                .mode(0o500)
                .open(path)?
                .write_all(bytes)?;
        }
        Ok(())
    }

    /// Puts a job's input in place.
    pub fn prepare(&self, job: &Job, streams: &Streams) -> Result<()> {
        for name in job.files.iter().map(|(name, _)| name).chain(&job.collect) {
            let mut parts = Path::new(name).components();
            let is_inside = parts.all(|p| matches!(p, Component::Normal(_) | Component::CurDir));
            ensure!(is_inside, "`{name}` is not inside the program's directory");
        }
        let written = self.write_files(job).and_then(|()| streams.set_stdin(&job.stdin));
        written.with_context(|| self.advice("cannot write the program's input"))?;
        if self.is_on_shared_disk() {
            ensure!(self.has_room(LEAST_FREE_BYTES)?, self.advice("the disk is full"));
        }
        Ok(())
    }

    fn write_files(&self, job: &Job) -> io::Result<()> {
        for (name, bytes) in &job.files {
            if let Some((folder, _)) = name.rsplit_once('/') {
                fs::create_dir_all(self.work().join(folder))?;
            }
            let mode = if files::is_executable(bytes) { 0o700 } else { 0o600 };
            let mut writing = File::options();
            writing.write(true).create(true).truncate(true).mode(mode);
            writing.open(self.work().join(name))?.write_all(bytes)?;
        }
        if job.command.is_some() && !job.name.is_empty() {
            let [program, ..] = self.code_paths();
            let copy = self.work().join(&job.name);
            copy.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::copy(program, copy)?;
        }
        Ok(())
    }

    /// Whether the program made too many files, or filled a file system that it has to itself.
    pub fn is_flooded(&self, profile: Profile) -> io::Result<bool> {
        let is_filled = !self.is_on_shared_disk() && !self.has_room(LEAST_FREE_BYTES)?;
        Ok(is_filled || has_too_many_files(&self.work(), profile))
    }

    /// A full disk cuts output short in silence, a compiler's complaint included, and may have room
    /// again once temporary files are gone. So a run counts only if all that it wrote would fit again.
    pub fn check_room_after(
        &self,
        streams: &Streams,
        lengths: Lengths,
        written: u64,
    ) -> Result<()> {
        let written = written.max(lengths.longest());
        // Only a write shows whether the user's quota is used up.
        let end = lengths.stdout.next_multiple_of(4096);
        let probed = streams.stdout.write_all_at(b"\n", end);
        probed.with_context(|| self.advice("the disk is full"))?;
        ensure!(self.has_room(LEAST_FREE_BYTES + written)?, self.advice("the disk is full"));
        Ok(())
    }

    fn has_room(&self, bytes: u64) -> io::Result<bool> {
        let disk = rustix::fs::statvfs(&self.root)?;
        // A file system with no fixed size, or no fixed number of files, gives 0 for the total.
        let has_bytes = disk.f_blocks == 0 || disk.f_bavail.saturating_mul(disk.f_frsize) >= bytes;
        Ok(has_bytes && (disk.f_files == 0 || disk.f_favail >= LEAST_FREE_FILES))
    }

    /// An ordinary file that the program left in its directory, unless it made it unreadable. A link
    /// may lead anywhere, and nothing is running that could change one.
    pub fn read(&self, name: &str) -> Result<Option<ByteBuf>> {
        let real = self.work().join(name).canonicalize().ok();
        let Some(path) = real.filter(|path| path.starts_with(self.work()) && path.is_file()) else {
            return Ok(None);
        };
        match fs::read(path) {
            Ok(bytes) => Ok(Some(bytes.into())),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => Ok(None),
            Err(cause) => Err(cause).with_context(|| format!("cannot read back `{name}`")),
        }
    }

    /// Leaves nothing of a run, neither for the next to see nor to take up room.
    pub fn clear(&self) -> io::Result<()> {
        empty(CWD, self.work())
    }
}

/// By descriptors, since a program may have made paths too long to name, and folders that it cannot open.
fn empty(outer: BorrowedFd, name: impl rustix::path::Arg) -> io::Result<()> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let mut listing = Dir::new(rustix::fs::openat(outer, name, flags, Mode::empty())?)?;
    let entries = listing.by_ref().collect::<Result<Vec<_>, _>>()?;
    let folder = listing.fd()?;
    for entry in entries.iter().filter(|entry| ![c".", c".."].contains(&entry.file_name())) {
        let name = entry.file_name();
        if rustix::fs::unlinkat(folder, name, AtFlags::empty()).is_err() {
            if rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode & 0o700 != 0o700
            {
                rustix::fs::chmodat(folder, name, Mode::RWXU, AtFlags::empty())?;
            }
            empty(folder.as_fd(), name)?;
            rustix::fs::unlinkat(folder, name, AtFlags::REMOVEDIR)?;
        }
    }
    Ok(())
}

/// A folder that cannot be listed could hide any number.
pub fn has_too_many_files(work: &Path, profile: Profile) -> bool {
    let most = if profile.runs_commands { MOST_FILES_OF_COMMANDS } else { MOST_FILES };
    let mut entries = WalkDir::new(work).min_depth(1).into_iter().enumerate();
    entries.any(|(count, entry)| {
        let error = entry.err().and_then(|error| Some(error.io_error()?.kind()));
        count >= most
            || matches!(error, Some(ErrorKind::PermissionDenied | ErrorKind::InvalidFilename))
    })
}

fn temporary_parent() -> PathBuf {
    let is_chosen = std::env::var_os("TMPDIR").is_some();
    platform::memory_directory().filter(|_| !is_chosen).unwrap_or_else(std::env::temp_dir)
}
