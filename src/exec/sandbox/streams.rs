//! A program's stdin, stdout and stderr. They are files, not pipes, so that a program never blocks
//! on them, however slowly the launcher is scheduled.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

/// The launcher reads and writes at stated positions, so these stay at their start until a program
/// that was given them moves them.
pub struct Streams {
    pub stdin: File,
    pub stdout: File,
    pub stderr: File,
    stdin_writer: File,
}

/// How many bytes a run has written to each.
#[derive(Clone, Copy)]
pub struct Lengths {
    pub stdout: u64,
    pub stderr: u64,
}

impl Lengths {
    pub fn longest(self) -> u64 {
        self.stdout.max(self.stderr)
    }
}

impl Streams {
    pub fn open([stdin, stdout, stderr]: [PathBuf; 3]) -> io::Result<Streams> {
        let mut writing = File::options();
        writing.read(true).write(true).create(true).truncate(true);
        Ok(Streams {
            stdin_writer: writing.open(&stdin)?,
            stdin: File::open(stdin)?,
            stdout: writing.open(stdout)?,
            stderr: writing.open(stderr)?,
        })
    }

    pub fn set_stdin(&self, bytes: &[u8]) -> io::Result<()> {
        self.stdin_writer.write_all_at(bytes, 0)?;
        self.stdin_writer.set_len(bytes.len() as u64)
    }

    pub fn lengths(&self) -> io::Result<Lengths> {
        Ok(Lengths { stdout: self.stdout.metadata()?.len(), stderr: self.stderr.metadata()?.len() })
    }

    pub fn empty_outputs(&self, lengths: Lengths) -> io::Result<()> {
        if lengths.stderr > 0 {
            self.stderr.set_len(0)?;
        }
        self.stdout.set_len(0)
    }
}

/// The first bytes of a file that has at least so many.
pub fn read_start(file: &File, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length as usize];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(bytes)
}
