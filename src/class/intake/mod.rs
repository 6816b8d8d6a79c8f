//! From a folder or a download to who handed in what.

mod archive;
pub mod candidates;
mod folder;
mod gradescope;
mod layout;
mod lms;
pub mod roster;
mod tasks;

pub use tasks::Tasks;

use crate::results::{Identity, Layout};
use crate::suite::Assignment;
use crate::util::problem::{bad_input, refuse};
use crate::util::text;
use crate::util::time::Time;
use anyhow::Result;
use archive::Spool;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Class {
    pub layout: Layout,
    /// In the order of their ids.
    pub people: Vec<Person>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Person {
    /// Unique in the class, printable, and fit to name a folder.
    pub id: String,
    pub name: Option<String>,
    pub lms_id: Option<String>,
    pub other_ids: Vec<String>,
    /// The earliest first.
    pub attempts: Vec<Attempt>,
    /// For staff.
    pub flags: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Attempt {
    pub time: Option<Time>,
    /// Canvas says this much, and gives no time.
    pub is_marked_late: bool,
    pub files: Vec<File>,
}

#[derive(Clone)]
pub struct File {
    /// With `/` between folders.
    pub path: String,
    /// What the student called it. `None` where any name is right, as for `<student>.c`.
    name: Option<String>,
    content: Content,
}

#[derive(Clone)]
enum Content {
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

impl Person {
    pub fn identity(&self) -> Identity {
        Identity::new(&self.id, &self.lms_id, &self.other_ids, &self.name)
    }
}

impl File {
    fn new(path: String, content: Content) -> File {
        File { name: path.rsplit('/').next().map(String::from), path, content }
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        match &self.content {
            Content::OnDisk(path) => crate::util::files::read(path),
            Content::Spooled { spool, start, length } => Ok(spool.read(*start, *length)?),
            Content::Refused(reason) => refuse!("{}: {reason}", self.path),
            Content::Folder | Content::Unread => refuse!("{}: it is not a C file", self.path),
        }
    }

    pub fn refusal(&self) -> Option<&str> {
        if let Content::Refused(reason) = &self.content { Some(reason) } else { None }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name)
    }

    fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }
}

/// What is under the `skipped` paths is the grader's own, and belongs to no student.
pub fn read(
    path: &Path,
    skipped: &[&Path],
    asked: &[Assignment],
    layout: Option<Layout>,
) -> Result<Class> {
    let shown = path.display();
    let advice = "name the folder or the download that holds the submissions";
    let spool = Arc::new(Spool::default());
    let files = match path.metadata() {
        Err(error) => refuse!("{shown}: {error}; {advice}"),
        Ok(found) if found.is_dir() => folder::list(path, skipped)?,
        Ok(_) if path.extension().is_some_and(|ending| ending == "c") => {
            refuse!("{shown}: it is one program; use `c4grade check`, or {advice}")
        }
        Ok(_) => {
            archive::open_download(path, &spool).map_err(|cause| bad_input!("{shown}: {cause}"))?
        }
    };
    let mut class = layout::sort_out(files, !path.is_dir(), asked, layout);
    if let Some(layout) = layout.filter(|_| class.people.is_empty()) {
        refuse!("{shown}: nothing in it fits --layout {layout}; leave that out, or {advice}");
    }
    if class.people.is_empty() {
        refuse!(
            "{shown}: there are no submissions in it; {advice}, as <student>/connect.c. For a single program use `c4grade check`"
        );
    }
    class.people.par_iter_mut().for_each(|person| archive::open_nested(person, &spool));
    class.settle_ids();
    Ok(class)
}

/// A student's own name may start with a dot, and some systems put that first.
fn is_clutter(name: &str) -> bool {
    let is_from_lms = ["_assignsubmission_", "_attempt_"].iter().any(|mark| name.contains(mark));
    crate::util::files::is_clutter(name) && (name.starts_with("._") || !is_from_lms)
}

impl Class {
    /// Two students are never one, even where their ids come to the same text.
    fn settle_ids(&mut self) {
        let mut taken = std::collections::HashSet::new();
        for person in &mut self.people {
            let mut id = text::one_line(&person.id).replace('/', "_");
            id.truncate(id.floor_char_boundary(200));
            if id.chars().all(|c| c == '.') {
                id.insert(0, '_');
            }
            person.id = id.clone();
            for copy in 2.. {
                if taken.insert(person.id.clone()) {
                    break;
                }
                person.id = format!("{id}~{copy}");
            }
            if person.id != id {
                person.flags.push(format!(
                    "another submission also has the id `{id}`; they are graded apart"
                ));
            }
            person.name = person.name.as_ref().map(text::one_line);
        }
        self.people.sort_by(|a, b| a.id.cmp(&b.id));
    }
}
