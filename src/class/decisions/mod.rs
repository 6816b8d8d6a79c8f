//! The files that hold what staff decided. Each is read again and written whole under one lock, so
//! that no process can save over what another has just saved.

mod adjustments;
mod marks;
mod neighbours;
mod unused;

pub use marks::{check_name, marks_files};
pub(super) use unused::unused;

use crate::results::{Grading, Outcomes};
use crate::score::adjustments::Adjustment;
use crate::score::rubric::{self, Markers, MarksFile, Subject};
use crate::score::slip_days::Balances;
use crate::score::{self, Decisions};
use crate::util::problem::refuse;
use crate::util::{files, toml_file};
use anyhow::Result;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

pub const ADJUSTMENTS_FILE: &str = "adjustments.toml";
/// Beside the adjustments file.
pub const MARKS_FOLDER: &str = "marks";
/// The marker in whose file `grade` records the edits that have lapsed.
const OWN_MARKER: &str = "c4grade";

pub struct DecisionFiles {
    /// It need not exist.
    pub adjustments: PathBuf,
    pub reports: PathBuf,
    /// What other assignments' decisions come to.
    pub slip_days: Arc<Balances>,
}

/// A change to the adjustments file.
#[derive(Default)]
pub struct Revision {
    pub added: Vec<Adjustment>,
    /// Places in the file.
    pub removed: Vec<usize>,
    /// Of the file that they were read from.
    pub seen_hash: Option<String>,
}

/// While this is held, no other c4grade reads or writes the files.
pub struct Locked<'a> {
    files: &'a DecisionFiles,
    _lock: Option<File>,
}

/// Decisions that have been checked, and the text that the adjustments file must have for them.
pub struct Draft<'a> {
    pub decisions: Decisions,
    files: &'a DecisionFiles,
    new_text: Option<String>,
}

impl DecisionFiles {
    pub fn marks_folder(&self) -> PathBuf {
        self.adjustments.with_file_name(MARKS_FOLDER)
    }

    /// Waits for its turn. A file system without locks is no reason to refuse.
    pub fn lock(&self) -> Locked<'_> {
        let folder = File::open(files::folder_of(&self.adjustments));
        let lock = folder.and_then(|folder| folder.lock().map(|()| folder));
        Locked {
            files: self,
            _lock: lock.inspect_err(|error| tracing::debug!("no lock: {error}")).ok(),
        }
    }

    pub fn markers(&self) -> Result<Markers> {
        marks::read(&self.marks_folder())
    }

    /// Of its text, so that saving it another way is no change.
    pub(super) fn adjustments_hash(&self) -> Result<Option<String>> {
        let text = self.adjustments.exists().then(|| files::read_text(&self.adjustments));
        Ok(text.transpose()?.map(|text| blake3::hash(text.as_bytes()).to_string()))
    }

    /// Differs once any of the files does. It is far quicker than reading them.
    pub fn fingerprint(&self) -> blake3::Hash {
        let mut paths = marks_files(&self.marks_folder()).unwrap_or_default();
        paths.push(self.adjustments.clone());
        let each = paths.iter().map(|path| {
            (path.to_string_lossy(), std::fs::read(path).ok().map(serde_bytes::ByteBuf::from))
        });
        crate::util::hash::digest(&Vec::from_iter(each))
    }

    fn text(&self) -> Result<Option<String>> {
        self.adjustments.exists().then(|| toml_file::read(&self.adjustments)).transpose()
    }
}

impl<'a> Locked<'a> {
    /// Refuses a file with any fault, since leaving it out would change scores.
    pub fn read(&self, outcomes: &Outcomes) -> Result<Decisions> {
        self.revised(outcomes, &Revision::default())?.save()
    }

    /// The decisions that there would be after this.
    pub fn revised(&self, outcomes: &Outcomes, revision: &Revision) -> Result<Draft<'a>> {
        let (files, path) = (self.files, &self.files.adjustments);
        let mut decisions = Decisions { markers: files.markers()?, ..Decisions::default() };
        let Revision { added: new, removed, seen_hash } = revision;
        if !removed.is_empty() && files.adjustments_hash()? != *seen_hash {
            refuse!("The adjustments have changed since the page showed them. Look at them again.");
        }
        let old = files.text()?;
        let mut new_text = None;
        if old.is_some() || !new.is_empty() {
            let mut text =
                old.clone().unwrap_or_else(|| format!("format = {}\n", toml_file::FORMAT));
            if !removed.is_empty() {
                text = adjustments::without(&text, removed)?;
            }
            if !new.is_empty() {
                text = adjustments::appended(path, &text, new)?;
            }
            (decisions.adjustments, text) = adjustments::sort(files, &text, outcomes)?;
            new_text = Some(text)
                .filter(|text| Some(text.trim_end()) != old.as_deref().map(str::trim_end));
        }
        decisions.adjustments.slip_days = files.slip_days.clone();
        Ok(Draft { decisions, files, new_text })
    }

    /// Refuses decisions on another assignment that had the same default name as one of these.
    pub(super) fn check_names(&self, outcomes: &Outcomes) -> Result<()> {
        let grading = &outcomes.grading;
        let mut seen =
            Vec::from_iter(self.files.markers()?.0.into_values().map(|file| file.graded));
        if let Some(text) = self.files.text()? {
            let stored: adjustments::Stored =
                toml_file::parse_whole(&self.files.adjustments, &text)?;
            if stored.adjustment.iter().any(|made| made.get_ref().assignment.is_none()) {
                seen.push(self.files.neighbours(outcomes));
            }
            seen.push(stored.graded);
        }
        let mut assignments = grading.assignments();
        if let Some(own) = assignments.find(|&own| seen.iter().any(|seen| seen.was_another(own))) {
            let (name, file) = (own.name, if grading.is_lab { "lab.toml" } else { "task.toml" });
            refuse!(
                "{}: the marks and adjustments here are for an assignment `{name}` that had other \
                 cases. If this is the same one, write `name = \"{name}\"` at the top of its {file}; \
                 if not, give it another name there",
                files::folder_of(&self.files.adjustments).display()
            );
        }
        // Nobody can write an adjustment in a folder that this cannot be written in.
        if let Err(cause) = self.files.record_reports() {
            tracing::debug!("the reports folder is not recorded: {cause:#}");
        }
        Ok(())
    }

    /// Gives hand marks from before assignments had names the name of the one whose work they fit.
    pub(super) fn name_old_marks(&self, outcomes: &Outcomes) -> Result<()> {
        let mut decisions = self.read(outcomes)?;
        let markings = decisions.markers.0.values().flat_map(|file| &file.markings);
        if markings.into_iter().all(|marking| marking.assignment.is_some()) {
            return Ok(());
        }
        let results = score::results(outcomes, &decisions);
        for marker in rubric::name_entries(&results, &mut decisions.markers) {
            self.save_marks(&marker, decisions.markers.0[&marker].clone())?;
        }
        Ok(())
    }

    /// So that an edit which the settings have overtaken does not come back with them.
    pub(super) fn record_lapses(&self, grading: &Grading) -> Result<()> {
        let mut markers = self.files.markers()?;
        let subjects = Subject::all(grading).into_iter();
        let lapsed =
            Vec::from_iter(subjects.flat_map(|subject| rubric::lapsed_edits(subject, &markers)));
        if lapsed.is_empty() {
            return Ok(());
        }
        let mut file = markers.0.remove(OWN_MARKER).unwrap_or_default();
        file.lapsed.extend(lapsed);
        self.save_marks(OWN_MARKER, file)
    }

    pub fn save_marks(&self, marker: &str, file: MarksFile) -> Result<()> {
        marks::save(&self.files.marks_folder(), marker, file)
    }
}

impl Draft<'_> {
    pub fn save(mut self) -> Result<Decisions> {
        let path = &self.files.adjustments;
        if let Some(Err(error)) = self.new_text.map(|text| files::save(path, text.as_bytes())) {
            refuse!("{error}. c4grade records there which assignment each adjustment is for");
        }
        self.decisions.adjustments.hash = self.files.adjustments_hash()?;
        Ok(self.decisions)
    }
}
