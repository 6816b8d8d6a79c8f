//! Reads one zip or tar archive, within limits.

use super::archive::{self, Spool};
use super::file::Content;
use super::folder::LINK;
use super::gradescope::METADATA;
use super::{File, is_clutter};
use crate::c::{LARGEST_OTHER_FILE, Language, is_header};
use crate::util::text;
use anyhow::{Context, Result, bail, ensure};
use std::fmt;
use std::io::{Read, Seek};
use std::sync::Arc;
use zip::CompressionMethod;

const LARGEST_FILE: u64 = 32 << 20;
pub const TOO_LARGE: &str = "it is over 32 MB, so it was not read";

/// Gradescope repeats the whole results of every attempt in it.
pub const LARGEST_METADATA: u64 = 256 << 20;

const LONGEST_PATH: usize = 1000;
const READ_ENDINGS: [&str; 3] = [".txt", ".yml", ".mk"];
/// A build may need any small file, but none of these, of which a careless archive has thousands.
const UNREAD_ENDINGS: [&str; 8] = [".o", ".d", ".obj", ".png", ".jpg", ".pdf", ".class", ".pyc"];

/// By a file's name, without its folder.
pub fn is_too_large(name: &str, size: u64) -> bool {
    size > if name == METADATA { LARGEST_METADATA } else { LARGEST_FILE }
}

/// How much may be unpacked.
#[derive(Clone, Copy)]
pub struct UnpackLimits {
    pub entries: u64,
    pub bytes: u64,
}

/// The one failure to unpack that is the machine's fault, and not the archive's.
#[derive(Debug)]
pub struct NoRoom;

impl fmt::Display for NoRoom {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("cannot unpack the submissions; make room under TMPDIR and run this again")
    }
}

/// Counts all the archives that it reads against one allowance.
pub struct Unpacker<'a> {
    spool: &'a Arc<Spool>,
    limit: UnpackLimits,
    used: UnpackLimits,
}

/// What an archive's directory says of one of its members.
struct Member {
    name: String,
    is_folder: bool,
    is_link: bool,
    size: u64,
}

impl<'a> Unpacker<'a> {
    pub fn new(spool: &'a Arc<Spool>, limit: UnpackLimits) -> Self {
        Unpacker { spool, limit, used: UnpackLimits { entries: 0, bytes: 0 } }
    }

    /// The kind of archive is told from its first bytes, whatever its name.
    pub fn unpack(&mut self, mut reader: impl Read + Seek) -> Result<Vec<File>> {
        let mut start = Vec::new();
        reader.by_ref().take(512).read_to_end(&mut start)?;
        reader.rewind()?;
        match &start[..] {
            [b'P', b'K', ..] => self.zip(reader),
            [0x1f, 0x8b, ..] => self.tar(flate2::read::MultiGzDecoder::new(reader)),
            _ if start.get(257..262) == Some(b"ustar") => self.tar(reader),
            _ => bail!("it is not a zip, tar or tar.gz archive, and other kinds are not supported"),
        }
    }

    fn spend(&mut self, entries: u64, bytes: u64) -> Result<()> {
        self.used.entries += entries;
        self.used.bytes = self.used.bytes.saturating_add(bytes);
        let UnpackLimits { entries, bytes } = self.limit;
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
        let mut members = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            let name = match str::from_utf8(entry.name_raw()) {
                Ok(name) => name.to_owned(),
                Err(_) => entry.name()?.into_owned(),
            };
            let member = Member {
                name,
                is_folder: entry.is_dir(),
                is_link: entry.is_symlink(),
                size: entry.size(),
            };
            let Some(path) = member.path() else { continue };
            if member.left_packed(&path).is_none() {
                ensure!(!entry.encrypted(), "it needs a password");
                ensure!(
                    [CompressionMethod::STORE, CompressionMethod::DEFLATE]
                        .contains(&entry.compression()),
                    "it is a zip with an unsupported kind of compression, where only the usual Deflate is read"
                );
                self.spend(0, member.size)?;
            }
            members.push((index, path, member));
        }
        let mut files = Vec::new();
        for (index, path, member) in members {
            let content = match member.left_packed(&path) {
                Some(content) => content,
                None => match zip.by_index(index) {
                    Ok(entry) => self.store(entry, member.size)?,
                    Err(error) => Content::Refused(format!("it cannot be unpacked: {error}")),
                },
            };
            files.push(File::new(path, content));
        }
        Ok(files)
    }

    fn tar(&mut self, reader: impl Read) -> Result<Vec<File>> {
        let mut tar = tar::Archive::new(reader.take(self.limit.bytes * 2));
        let mut files = Vec::new();
        for entry in tar.entries()? {
            let entry = entry.context("it is not a tar archive, or is a damaged one")?;
            let kind = entry.header().entry_type();
            let member = Member {
                name: text::decode(&entry.path_bytes()),
                is_folder: kind.is_dir(),
                is_link: kind.is_symlink() || kind.is_hard_link(),
                size: entry.size(),
            };
            // Even what is not kept must be unpacked to get past it.
            self.spend(1, member.size)?;
            if let Some(path) = member.path().filter(|_| !kind.is_pax_global_extensions()) {
                let content = match member.left_packed(&path) {
                    Some(content) => content,
                    None => self.store(entry, member.size)?,
                };
                files.push(File::new(path, content));
            }
        }
        Ok(files)
    }

    fn store(&self, entry: impl Read, size: u64) -> Result<Content> {
        let mut bytes = Vec::new();
        let read = entry.take(size + 1).read_to_end(&mut bytes);
        if read.is_err() || bytes.len() as u64 != size {
            tracing::debug!("an entry of {size} bytes gave {read:?}");
            return Ok(Content::Refused("it is damaged inside its archive".into()));
        }
        let start = self.spool.append(&bytes).context(NoRoom)?;
        Ok(Content::Spooled { spool: self.spool.clone(), start, length: bytes.len() })
    }
}

impl Member {
    /// With `/` between folders. `None` for clutter.
    fn path(&self) -> Option<String> {
        if self.name.len() > LONGEST_PATH {
            return Some(text::shortened(&self.name, 200));
        }
        let parts = self.name.split(['/', '\\']).filter(|&part| !part.is_empty() && part != ".");
        let parts: Vec<&str> = parts.collect();
        (!parts.is_empty() && !parts.iter().any(|part| is_clutter(part))).then(|| parts.join("/"))
    }

    /// What stands in for its bytes, unless they are to be read.
    fn left_packed(&self, path: &str) -> Option<Content> {
        let name = path.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        let is_read = READ_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || Language::is_source(&name)
            || is_header(&name)
            || self.size <= LARGEST_OTHER_FILE as u64
                && !UNREAD_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || archive::stem(&name).is_some()
            || !name.contains('.');
        if self.name.len() > LONGEST_PATH {
            let cause = format!("its path is over {LONGEST_PATH} bytes, so it was not read");
            Some(Content::Refused(cause))
        } else if path.split('/').any(|part| part == "..") {
            Some(Content::Refused("its path leads out of its folder, so it was not read".into()))
        } else if self.is_folder {
            Some(Content::Folder)
        } else if self.is_link {
            Some(Content::Refused(LINK.into()))
        } else if !is_read {
            Some(Content::Unread)
        } else {
            is_too_large(&name, self.size).then(|| Content::Refused(TOO_LARGE.into()))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::io::{Cursor, Write};

    fn unpacked(bytes: &[u8]) -> Vec<File> {
        let allowance = UnpackLimits { entries: 10, bytes: 1000 };
        Unpacker::new(&Arc::default(), allowance).unpack(Cursor::new(bytes)).unwrap_or_default()
    }

    proptest! {
        #![proptest_config(crate::util::seeded(500))]

        #[test]
        fn a_zip_gives_its_file_whole_or_if_damaged_not_at_all(
            contents: Vec<u8>,
            damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
        ) {
            let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
            zip.start_file("a/connect.c", zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(&contents).unwrap();
            let mut bytes = zip.finish().unwrap().into_inner();
            let sound = unpacked(&bytes);
            prop_assert_eq!(sound.len(), 1);
            prop_assert_eq!(&sound[0].path, "a/connect.c");
            prop_assert_eq!(&sound[0].read().unwrap(), &contents);

            for (index, byte) in damage {
                *index.get_mut(&mut bytes) = byte;
            }
            for read in unpacked(&bytes).iter().filter_map(File::read_if_possible) {
                prop_assert_eq!(&read, &contents);
            }
        }
    }
}
