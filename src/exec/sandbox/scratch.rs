//! A launcher's directory: the program, its three streams, and a working directory that is
//! emptied after every run.

use super::job::Job;
use super::platform;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// The most files that a program may have in its directory.
pub const MOST_FILES: usize = 100;

/// The program as seen from its working directory, so the same wherever the scratch is.
pub const PROGRAM_FROM_WORK: &str = "../program";

pub struct Scratch {
    root: PathBuf,
    _temporary: Option<TempDir>,
}

/// Files, not pipes: a program never blocks on them, however slowly the launcher is scheduled.
pub struct Streams(pub [File; 3]);

impl Streams {
    pub fn stdout(&self, most: u64) -> io::Result<Vec<u8>> {
        start_of(&self.0[1], most)
    }

    pub fn stderr(&self, most: u64) -> io::Result<Vec<u8>> {
        start_of(&self.0[2], most)
    }
}

fn start_of(file: &File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len().min(most) as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(bytes)
}

impl Scratch {
    /// Uses `private` if there is one, and otherwise a new temporary directory.
    pub fn new(private: Option<PathBuf>) -> Result<Scratch> {
        let scratch = match private {
            Some(root) => Scratch { root, _temporary: None },
            None => {
                let parent = temporary_parent();
                let advice = "set TMPDIR to a folder where you can write and run files";
                let made = tempfile::Builder::new().prefix("c4grade-").tempdir_in(&parent);
                let made = made.with_context(|| format!("{}: {advice}", parent.display()))?;
                Scratch { root: made.path().canonicalize()?, _temporary: Some(made) }
            }
        };
        fs::create_dir(scratch.work())?;
        for path in scratch.stream_paths() {
            File::create(path)?;
        }
        Ok(scratch)
    }

    pub fn work(&self) -> PathBuf {
        self.root.join("work")
    }

    pub fn program(&self) -> PathBuf {
        self.root.join("program")
    }

    pub fn stream_paths(&self) -> [PathBuf; 3] {
        ["stdin", "stdout", "stderr"].map(|name| self.root.join(name))
    }

    pub fn install(&self, executable: &[u8]) -> io::Result<()> {
        let _ = fs::remove_file(self.program());
        let mut options = File::options();
        options.write(true).create_new(true).mode(0o500).open(self.program())?.write_all(executable)
    }

    pub fn prepare(&self, job: &Job) -> io::Result<Streams> {
        for (name, bytes) in &job.files {
            if let Some((folder, _)) = name.rsplit_once('/') {
                fs::create_dir_all(self.work().join(folder))?;
            }
            fs::write(self.work().join(name), bytes)?;
        }
        let [stdin, stdout, stderr] = self.stream_paths();
        fs::write(&stdin, &job.stdin)?;
        let emptied = |path| File::options().read(true).write(true).truncate(true).open(path);
        Ok(Streams([File::open(stdin)?, emptied(stdout)?, emptied(stderr)?]))
    }

    pub fn is_flooded(&self, streams: &Streams, limit: u64) -> io::Result<bool> {
        let longest = streams.0[1].metadata()?.len().max(streams.0[2].metadata()?.len());
        Ok(longest > limit || has_too_many_files(&self.work()))
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.work().join(name)).ok()
    }

    pub fn clear(&self) -> io::Result<()> {
        for entry in fs::read_dir(self.work())? {
            let path = entry?.path();
            fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path))?;
        }
        Ok(())
    }
}

pub fn has_too_many_files(work: &Path) -> bool {
    fs::read_dir(work).is_ok_and(|mut entries| entries.nth(MOST_FILES).is_some())
}

fn temporary_parent() -> PathBuf {
    let is_chosen = std::env::var_os("TMPDIR").is_some();
    platform::memory_directory().filter(|_| !is_chosen).unwrap_or_else(std::env::temp_dir)
}
