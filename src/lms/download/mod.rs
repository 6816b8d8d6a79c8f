//! From a folder or a download to who handed in what.

mod archive;
mod blackboard;
mod by_name;
mod canvas;
mod claim;
mod file;
mod folder;
mod gradescope;
mod layout;
mod own_files;
mod unpack;

pub use file::File;
pub use own_files::OwnFolders;

use crate::results::{Layout, Reason, Submission};
use crate::suite::Deliverable;
use crate::util::problem::refuse;
use crate::util::{hash, text};
use anyhow::Result;
use archive::Spool;
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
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

/// A student before grading, whose files can be read.
pub type Person = Submission<File>;

/// Reads a folder or a download, in the layout that is stated or else recognised.
pub fn read(
    path: &Path,
    own: &OwnFolders,
    asked: &[Deliverable],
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
    let is_from_gradescope = layout.is_none() && gradescope::is_export(&files);
    let mut class = layout::sort_out(files, !path.is_dir(), asked, layout);
    if is_from_gradescope && class.layout != Layout::Gradescope {
        refuse!(
            "{shown}: its {} is damaged or over the limit of {} MB; export the submissions again, or \
             pass --layout folders to do without names and times",
            gradescope::METADATA,
            unpack::LARGEST_METADATA >> 20
        );
    }
    if let Some(layout) = layout.filter(|_| class.people.is_empty()) {
        refuse!("{shown}: nothing in it fits --layout {layout}; leave that out, or {advice}");
    }
    if class.people.is_empty() {
        refuse!(
            "{shown}: there are no submissions in it; {advice}, as <student>/connect.c. For a single program use `c4grade check`"
        );
    }
    class.people.par_iter_mut().try_for_each(|person| archive::open_nested(person, &spool))?;
    let attempts = class.people.iter_mut().flat_map(|person| &mut person.attempts);
    attempts.for_each(|attempt| own_files::drop_kits_suite(&mut attempt.files));
    class.flag_shared_ids();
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
    /// Of who handed in which files and when, and of all that the files hold.
    pub fn hash(&self) -> String {
        let each = self.people.par_iter().map(|person| {
            let attempts = person.attempts.iter().map(|attempt| {
                let files = attempt.files.iter().map(|file| (&file.full_path, file.hash()));
                (attempt.time, Vec::from_iter(files))
            });
            *hash::digest(&(&person.student, Vec::from_iter(attempts))).as_bytes()
        });
        hash::digest(&(each.collect::<Vec<_>>(), &self.unclaimed_files)).to_string()
    }

    /// Nothing says which of two such submissions is that student's.
    fn flag_shared_ids(&mut self) {
        let mut counts = HashMap::<String, usize>::new();
        for person in &self.people {
            *counts.entry(as_folder_name(&person.student.id)).or_default() += 1;
        }
        for Person { student, flags, .. } in &mut self.people {
            let id = as_folder_name(&student.id);
            let flag = format!("another submission also has the id `{id}`; they are graded apart");
            flags.extend((counts[&id] > 1).then(|| Reason::SameId.flag(flag)));
        }
    }

    /// Two students are never one, even where their ids come to the same text.
    pub(super) fn settle_ids(&mut self) {
        let mut taken = HashSet::new();
        for Person { student, .. } in &mut self.people {
            let id = as_folder_name(&student.id);
            student.id = id.clone();
            for copy in 2.. {
                if taken.insert(student.id.clone()) {
                    break;
                }
                student.id = format!("{id}~{copy}");
            }
            student.name = student.name.as_ref().map(text::one_line);
        }
        self.people.sort_by(|a, b| a.student.id.cmp(&b.student.id));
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
