//! Reads zip and tar archives within limits. Nothing is unpacked under a name from the archive:
//! contents go into one nameless temporary file.

use super::folder::LINK;
use super::{Content, File, Person, is_clutter};
use crate::util::shutdown::lock;
use anyhow::{Context, Result, bail, ensure};
use std::io::{self, BufReader, Cursor, Read, Seek, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Mutex};

pub const LARGEST_FILE: u64 = 32 << 20;
pub const TOO_LARGE: &str = "it is over 32 MB, so it was not read";

const DOWNLOAD: Allowance = Allowance { entries: 200_000, bytes: 4 << 30 };
/// For all of one student's own archives together.
const STUDENT: Allowance = Allowance { entries: 10_000, bytes: 128 << 20 };
const DEEPEST_NESTING: usize = 3;
const LONGEST_PATH: usize = 1000;

const ARCHIVE_ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];
const READ_ENDINGS: [&str; 7] = [".c", ".h", ".inc", ".cpp", ".cc", ".txt", ".yml"];

#[derive(Clone, Copy)]
struct Allowance {
    entries: u64,
    bytes: u64,
}

#[derive(Default)]
pub struct Spool(Mutex<Option<std::fs::File>>);

impl Spool {
    fn append(&self, bytes: &[u8]) -> io::Result<u64> {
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
        lock(&self.0).as_ref().map(|file| file.read_exact_at(&mut bytes, start)).transpose()?;
        Ok(bytes)
    }
}

/// The name without its ending, if it is an archive's.
pub fn stem(name: &str) -> Option<&str> {
    let ending =
        ARCHIVE_ENDINGS.iter().find(|&ending| name.to_ascii_lowercase().ends_with(ending))?;
    Some(&name[..name.len() - ending.len()])
}

pub fn open_download(path: &Path, spool: &Arc<Spool>) -> Result<Vec<File>, String> {
    let open = || Unpacker::new(spool, DOWNLOAD).unpack(BufReader::new(std::fs::File::open(path)?));
    open()
        .map_err(|cause| format!("{cause:#}; download it again, or unpack it and name the folder"))
}

/// Puts what a student's own archives hold in their place. A bad one is only marked.
pub fn open_nested(person: &mut Person, spool: &Arc<Spool>) {
    let mut unpacker = Unpacker::new(spool, STUDENT);
    for attempt in person.attempts.iter_mut().rev() {
        for depth in 0..=DEEPEST_NESTING {
            let mut open = |file: File| {
                if stem(&file.path).is_none() || file.refusal().is_some() {
                    return vec![file];
                }
                let mut unpack = || {
                    ensure!(
                        depth < DEEPEST_NESTING,
                        "archives are nested more than {DEEPEST_NESTING} deep"
                    );
                    unpacker.unpack(Cursor::new(file.read()?))
                };
                let within =
                    |inner: File| File { path: format!("{}/{}", file.path, inner.path), ..inner };
                match unpack() {
                    Ok(inner) => inner.into_iter().filter(|f| !f.is_folder()).map(within).collect(),
                    Err(cause) => {
                        vec![File { content: Content::Refused(format!("{cause:#}")), ..file }]
                    }
                }
            };
            attempt.files =
                std::mem::take(&mut attempt.files).into_iter().flat_map(&mut open).collect();
        }
    }
}

struct Unpacker<'a> {
    spool: &'a Arc<Spool>,
    limit: Allowance,
    used: Allowance,
}

impl<'a> Unpacker<'a> {
    fn new(spool: &'a Arc<Spool>, limit: Allowance) -> Self {
        Unpacker { spool, limit, used: Allowance { entries: 0, bytes: 0 } }
    }

    fn unpack(&mut self, mut reader: impl Read + Seek) -> Result<Vec<File>> {
        let mut start = Vec::new();
        reader.by_ref().take(512).read_to_end(&mut start)?;
        reader.rewind()?;
        match &start[..] {
            [b'P', b'K', ..] => self.zip(reader),
            [0x1f, 0x8b, ..] => self.tar(flate2::read::MultiGzDecoder::new(reader)),
            _ if start.get(257..262) == Some(b"ustar") => self.tar(reader),
            _ => bail!("it is not a zip or tar.gz archive"),
        }
    }

    fn spend(&mut self, entries: u64, bytes: u64) -> Result<()> {
        self.used.entries += entries;
        self.used.bytes = self.used.bytes.saturating_add(bytes);
        let Allowance { entries, bytes } = self.limit;
        ensure!(self.used.entries <= entries, "it holds more than the limit of {entries} files");
        ensure!(
            self.used.bytes <= bytes,
            "it unpacks to more than the limit of {} MB",
            bytes >> 20
        );
        Ok(())
    }

    fn zip(&mut self, reader: impl Read + Seek) -> Result<Vec<File>> {
        let mut zip = zip::ZipArchive::new(reader).context("it is a damaged zip")?;
        ensure!(!zip.has_duplicate_names(), "it holds two files with the same path");
        self.spend(zip.len() as u64, 0)?;
        // The directory states the sizes, so an archive past the limit is refused unread.
        let mut listed = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name()?.into_owned(),
            };
            let file = describe(&name, entry.is_dir(), entry.is_symlink(), entry.size());
            if matches!(file, Some((_, None))) {
                self.spend(0, entry.size())?;
            }
            listed.extend(file.map(|file| (index, entry.size(), file)));
        }
        let fill = |(index, size, (path, content)): (usize, u64, (String, Option<Content>))| {
            let content = match (content, zip.by_index(index)) {
                (Some(content), _) => content,
                (None, Ok(entry)) => self.store(entry, size)?,
                (None, Err(error)) => Content::Refused(format!("it cannot be unpacked: {error}")),
            };
            Ok(File::new(path, content))
        };
        listed.into_iter().map(fill).collect()
    }

    fn tar(&mut self, reader: impl Read) -> Result<Vec<File>> {
        let mut tar = tar::Archive::new(reader.take(self.limit.bytes * 2));
        let mut files = Vec::new();
        for entry in tar.entries()? {
            let entry = entry.context("it is a damaged tar archive")?;
            let (kind, size) = (entry.header().entry_type(), entry.size());
            // Even what is not kept must be unpacked to get past it.
            self.spend(1, size)?;
            let name = crate::util::text::decode(&entry.path_bytes());
            let is_link = kind.is_symlink() || kind.is_hard_link();
            if let Some((path, content)) = describe(&name, kind.is_dir(), is_link, size)
                .filter(|_| !kind.is_pax_global_extensions())
            {
                files.push(File::new(path, content.map_or_else(|| self.store(entry, size), Ok)?));
            }
        }
        Ok(files)
    }

    fn store(&self, entry: impl Read, size: u64) -> Result<Content> {
        let mut bytes = Vec::new();
        let read = entry.take(size + 1).read_to_end(&mut bytes);
        if read.is_err() || bytes.len() as u64 != size {
            return Ok(Content::Refused("it is damaged inside its archive".into()));
        }
        let start = self.spool.append(&bytes).context("there is no room for it under TMPDIR")?;
        Ok(Content::Spooled { spool: self.spool.clone(), start, length: bytes.len() })
    }
}

/// An entry's path, and its content unless that is to be read. `None` for clutter.
fn describe(
    name: &str,
    is_folder: bool,
    is_link: bool,
    size: u64,
) -> Option<(String, Option<Content>)> {
    if name.len() > LONGEST_PATH {
        let cause = format!("its path is over {LONGEST_PATH} bytes, so it was not read");
        return Some((crate::util::text::shortened(name, 200), Some(Content::Refused(cause))));
    }
    let parts: Vec<&str> =
        name.split(['/', '\\']).filter(|&part| !part.is_empty() && part != ".").collect();
    let last =
        parts.last().filter(|_| !parts.iter().any(|part| is_clutter(part)))?.to_ascii_lowercase();
    let is_read = READ_ENDINGS.iter().any(|e| last.ends_with(e))
        || stem(&last).is_some()
        || !last.contains('.');
    let content = match () {
        _ if parts.contains(&"..") => {
            Some(Content::Refused("its path leads out of its folder, so it was not read".into()))
        }
        _ if is_folder => Some(Content::Folder),
        _ if is_link => Some(Content::Refused(LINK.into())),
        _ if !is_read => Some(Content::Unread),
        _ => (size > LARGEST_FILE).then(|| Content::Refused(TOO_LARGE.into())),
    };
    Some((parts.join("/"), content))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::util::seeded())]

        #[test]
        fn a_damaged_zip_gives_its_file_whole_or_not_at_all(damage: Vec<(prop::sample::Index, u8)>) {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            zip.start_file("a/connect.c", zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(b"int main(void) {}").unwrap();
            let mut bytes = zip.finish().unwrap().into_inner();
            for (index, byte) in damage.into_iter().take(3) {
                *index.get_mut(&mut bytes) = byte;
            }
            let files = Unpacker::new(&Arc::default(), STUDENT).unpack(Cursor::new(bytes));
            for read in files.unwrap_or_default().iter().filter_map(|file| file.read().ok()) {
                prop_assert_eq!(read, b"int main(void) {}");
            }
        }
    }
}
