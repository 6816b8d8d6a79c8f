//! One file that was handed in, wherever its bytes are.

use super::archive::{self, Spool};
use crate::util::problem::refuse;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;
use unicode_normalization::UnicodeNormalization;

const SOURCE_ENDINGS: [&str; 6] = [".c", ".c.txt", ".cpp", ".cc", ".cxx", ".py"];

/// A file or a folder among the submissions.
#[derive(Clone)]
pub struct File {
    /// From the top of the student's submission, once it is somebody's, with `/` between folders.
    pub path: String,
    /// Its path in the download, which tells it from a file of the same name in another attempt.
    pub full_path: String,
    /// What the student may have called it. Empty where any name is right, as for `<student>.c`.
    pub names: Vec<String>,
    pub(super) content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    Folder,
    OnDisk(PathBuf),
    Spooled {
        spool: Arc<Spool>,
        start: u64,
        length: usize,
    },
    /// Not a kind of file that is ever read.
    Unread,
    /// With the reason, which staff should see.
    Refused(String),
}

impl File {
    pub(super) fn new(path: String, content: Content) -> File {
        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
        File { names: vec![name], full_path: path.clone(), path, content }
    }

    /// The same file, by its path inside one student's submission.
    pub(super) fn at(&self, path: &str) -> File {
        let mut inner = File::new(path.into(), self.content.clone());
        inner.full_path = self.full_path.clone();
        if self.fits_any_name() {
            inner.names.clear();
        }
        inner
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match &self.content {
            Content::OnDisk(path) => crate::util::files::read(path),
            Content::Spooled { spool, start, length } => Ok(spool.read(*start, *length)?),
            Content::Refused(reason) => refuse!("{}: {reason}", self.path),
            Content::Folder | Content::Unread => refuse!("{}: it is not a source file", self.path),
        }
    }

    /// For a file that can be done without.
    pub fn read_if_possible(&self) -> Option<Vec<u8>> {
        self.read()
            .inspect_err(|error| tracing::debug!("{} is not read: {error:#}", self.path))
            .ok()
    }

    /// BLAKE3, if it can be read.
    pub fn hash(&self) -> Option<String> {
        Some(blake3::hash(&self.read_if_possible()?).to_string())
    }

    /// Why it is not read, if staff should know.
    pub fn refusal(&self) -> Option<&str> {
        if let Content::Refused(reason) = &self.content { Some(reason) } else { None }
    }

    /// Whether the student gave it this name, whatever the LMS made of that.
    pub fn is_called(&self, name: &str) -> bool {
        self.names.iter().any(|own| own.nfc().eq(name.nfc()))
    }

    /// Whether this is its path, under any name that the student may have given it.
    pub fn may_be_at(&self, path: &str) -> bool {
        self.path == path
            || path.strip_prefix(self.folder()).is_some_and(|name| self.is_called(name))
    }

    /// Empty, or ending in `/`.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.rfind('/').map_or(0, |at| at + 1)]
    }

    /// The path of a file of this name in the same folder.
    pub fn beside(&self, name: &str) -> String {
        format!("{}{name}", self.folder())
    }

    pub fn fits_any_name(&self) -> bool {
        self.names.is_empty()
    }

    pub(super) fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// By its name alone.
    pub fn is_source(&self) -> bool {
        let mut names = self.names.iter().chain([&self.path]).map(|name| name.to_lowercase());
        !self.is_folder()
            && names.any(|name| SOURCE_ENDINGS.iter().any(|ending| name.ends_with(ending)))
    }

    /// Whether it is, or could hold, somebody's program.
    pub(super) fn may_be_work(&self) -> bool {
        self.is_source() || !self.is_folder() && archive::stem(&self.path).is_some()
    }
}
