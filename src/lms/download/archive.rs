//! Opens a download, and the archives that students put in theirs. Nothing is unpacked under a name
//! from an archive: contents go into one nameless temporary file.

use super::file::Content;
use super::unpack::{NoRoom, UnpackLimits, Unpacker};
use super::{File, Person};
use crate::util::problem::bad_input;
use crate::util::shutdown::lock;
use anyhow::{Result, ensure};
use std::io::{self, BufReader, Cursor, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Mutex};

const DOWNLOAD: UnpackLimits = UnpackLimits { entries: 200_000, bytes: 4 << 30 };
/// For all of one student's own archives together.
const STUDENT: UnpackLimits = UnpackLimits { entries: 10_000, bytes: 128 << 20 };
const DEEPEST_NESTING: usize = 3;

/// Includes kinds that cannot be opened, so that staff hear of them. The longest come first.
const ENDINGS: [&str; 17] = [
    ".tar.gz", ".tar.xz", ".tar.bz2", ".tar.zst", ".tar.lz", ".tar", ".tgz", ".txz", ".tbz2",
    ".zip", ".zipx", ".rar", ".7z", ".gz", ".xz", ".bz2", ".zst",
];

/// The file that holds what was unpacked.
#[derive(Default)]
pub struct Spool(Mutex<Option<std::fs::File>>);

impl Spool {
    /// Gives the place where these bytes start.
    pub fn append(&self, bytes: &[u8]) -> io::Result<u64> {
        let mut held = lock(&self.0);
        let file = match &mut *held {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let start = file.stream_position()?;
        file.write_all(bytes).map(|()| start)
    }

    pub fn read(&self, start: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        if let Some(file) = &*lock(&self.0) {
            file.read_exact_at(&mut bytes, start)?;
        }
        Ok(bytes)
    }
}

/// The name without its ending, if it is an archive's.
pub fn stem(name: &str) -> Option<&str> {
    let lower_case = name.to_ascii_lowercase();
    let ending = ENDINGS.iter().find(|&ending| lower_case.ends_with(ending))?;
    Some(&name[..name.len() - ending.len()])
}

/// Refuses one that cannot be read, or that is past the limits.
pub fn open_download(path: &Path, spool: &Arc<Spool>) -> Result<Vec<File>> {
    let opened = std::fs::File::open(path).map_err(anyhow::Error::from);
    match opened.and_then(|file| Unpacker::new(spool, DOWNLOAD).unpack(BufReader::new(file))) {
        Err(cause) if !cause.is::<NoRoom>() => Err(bad_input!(
            "{}: {cause:#}; download it again, or unpack it and name the folder",
            path.display()
        )),
        files => files,
    }
}

/// Puts what a student's own archives hold in their place. A bad one is only marked, so an `Err` is
/// the machine's fault.
pub fn open_nested(person: &mut Person, spool: &Arc<Spool>) -> Result<()> {
    let mut unpacker = Unpacker::new(spool, STUDENT);
    for attempt in person.attempts.iter_mut().rev() {
        for file in std::mem::take(&mut attempt.files) {
            expand(file, 0, &mut unpacker, &mut attempt.files)?;
        }
    }
    Ok(())
}

fn expand(file: File, depth: usize, unpacker: &mut Unpacker, into: &mut Vec<File>) -> Result<()> {
    if stem(&file.path).is_none() || file.refusal().is_some() {
        into.push(file);
        return Ok(());
    }
    match contents(&file, depth, unpacker) {
        Ok(contents) => {
            for mut inner in contents {
                inner.full_path = format!("{}/{}", file.full_path, inner.path);
                inner.path = format!("{}/{}", file.path, inner.path);
                expand(inner, depth + 1, unpacker, into)?;
            }
        }
        Err(cause) if cause.is::<NoRoom>() => return Err(cause),
        Err(cause) => into.push(File { content: Content::Refused(format!("{cause:#}")), ..file }),
    }
    Ok(())
}

fn contents(archive: &File, depth: usize, unpacker: &mut Unpacker) -> Result<Vec<File>> {
    ensure!(depth < DEEPEST_NESTING, "archives are nested more than {DEEPEST_NESTING} deep");
    let mut files = unpacker.unpack(Cursor::new(archive.read()?))?;
    files.retain(|file| !file.is_folder());
    ensure!(!files.is_empty(), "it is an empty archive");
    Ok(files)
}
