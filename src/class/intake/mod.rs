//! From a folder or a download to who handed in what.

mod archive;
mod blackboard;
pub mod candidates;
mod canvas;
mod claim;
mod file;
pub mod file_sets;
mod folder;
mod gradescope;
mod layout;
mod lms;
mod own_files;
pub mod roster;
mod tasks;
mod teams;
mod timing;
mod unpack;

pub use file::File;
pub use own_files::OwnFolders;
pub use tasks::Tasks;

use crate::class::remarks::Flag;
use crate::results::{CanvasFile, Identity, Layout, Team};
use crate::suite::Assignment;
use crate::util::problem::refuse;
use crate::util::text;
use crate::util::time::Time;
use anyhow::Result;
use archive::Spool;
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

/// Leaves room within a file name's 255 bytes.
const LONGEST_ID: usize = 200;

/// Everyone, with all that they handed in.
pub struct Class {
    pub layout: Layout,
    /// In the order of their ids.
    pub people: Vec<Person>,
    /// The programs and archives whose names fit no student.
    pub unclaimed_files: Vec<String>,
    pub warnings: Vec<String>,
}

/// A student before grading.
#[derive(Clone, Default)]
pub struct Person {
    /// Unique in the class, printable, and fit to name a folder.
    pub id: String,
    pub name: Option<String>,
    pub lms_id: Option<String>,
    pub other_ids: Vec<String>,
    pub team: Option<Team>,
    /// The earliest first.
    pub attempts: Vec<Attempt>,
    /// A deadline of their own, which the LMS gave them.
    pub extension: Option<Time>,
    pub flags: Vec<Flag>,
}

/// The files of one upload.
#[derive(Clone, Default)]
pub struct Attempt {
    pub time: Option<Time>,
    /// Canvas says this much, and gives no time.
    pub is_marked_late: bool,
    pub canvas_file: Option<CanvasFile>,
    pub files: Vec<File>,
}

impl Person {
    /// All that a sheet may know this student by.
    pub fn identity(&self) -> Identity {
        Identity::new(&self.id, self.lms_id.as_deref(), &self.other_ids, self.name.as_deref())
    }

    /// Of all their attempts.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.attempts.iter().flat_map(|attempt| &attempt.files)
    }
}

/// Reads a folder or a download, in the layout that is stated or else recognised.
pub fn read(
    path: &Path,
    own: &OwnFolders,
    asked: &[Assignment],
    layout: Option<Layout>,
) -> Result<Class> {
    let shown = path.display();
    let advice = "name the folder or the download that holds the submissions";
    let spool = Arc::new(Spool::default());
    let files = match path.metadata() {
        Err(error) => refuse!("{shown}: {error}; {advice}"),
        Ok(found) if found.is_dir() => own.list_others(path)?,
        Ok(_) if path.extension().is_some_and(|ending| ending == "c") => {
            refuse!("{shown}: it is one program; use `c4grade check`, or {advice}")
        }
        Ok(_) => archive::open_download(path, &spool)?,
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
    class.people.par_iter_mut().try_for_each(|person| archive::open_nested(person, &spool))?;
    class.settle_ids();
    Ok(class)
}

/// A student's own name may start with a dot, and some systems put that first.
fn is_clutter(name: &str) -> bool {
    if !crate::util::files::is_clutter(name) {
        return false;
    }
    let is_from_lms = name.contains("_assignsubmission_") || blackboard::is_attempt(name);
    let is_clutter = name.starts_with("._") || !is_from_lms;
    if is_clutter {
        tracing::debug!("{name:?} is passed over as clutter");
    }
    is_clutter
}

impl Class {
    /// Two students are never one, even where their ids come to the same text.
    fn settle_ids(&mut self) {
        let mut taken = HashSet::new();
        for person in &mut self.people {
            let id = as_folder_name(&person.id);
            person.id = id.clone();
            for copy in 2.. {
                if taken.insert(person.id.clone()) {
                    break;
                }
                person.id = format!("{id}~{copy}");
            }
            if person.id != id {
                person.flags.push(Flag::SameId(id));
            }
            person.name = person.name.as_ref().map(text::one_line);
        }
        self.people.sort_by(|a, b| a.id.cmp(&b.id));
    }
}

fn as_folder_name(id: &str) -> String {
    let mut name = text::one_line(id).replace('/', "_");
    name.truncate(name.floor_char_boundary(LONGEST_ID));
    if name.chars().all(|c| c == '.') {
        name.insert(0, '_');
    }
    name
}
