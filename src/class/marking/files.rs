//! `marks/<marker>.toml`: one marker's work. Nobody writes another's file, so files merge by copying.

use super::work::{MarkedWork, task_name};
use crate::class::adjustments::text_or_number;
use crate::class::side_files::SideFiles;
use crate::results::{Marks, Results};
use crate::util::problem::{bad_input, refuse};
use crate::util::{files, hash, text, toml_file};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};

/// Beside the adjustments file.
pub const FOLDER: &str = "marks";
const LONGEST_NAME: usize = 60;
const HEADING: &str = "# One marker's work. `c4grade mark` writes this file anew at each change.\n";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarksFile {
    format: i64,
    #[serde(default, rename = "item", skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<ItemEdit>,
    #[serde(default, rename = "marking", skip_serializing_if = "Vec::is_empty")]
    pub markings: Vec<Marking>,
    #[serde(default, rename = "comment", skip_serializing_if = "Vec::is_empty")]
    pub comments: Vec<StoredComment>,
}

/// An item that a marker has added or changed, for the whole class.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemEdit {
    pub task: String,
    pub criterion: String,
    pub id: String,
    pub name: String,
    pub marks: Marks,
    /// What the settings gave it then. The edit lapses when they give it something else.
    pub was: Option<Marks>,
    /// One more than the highest that the marker could see.
    pub revision: u32,
}

/// The items that one marker gave one student's files.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marking {
    #[serde(deserialize_with = "text_or_number")]
    pub student: String,
    pub task: String,
    /// A hash of the files that were marked.
    pub files: String,
    #[serde(default)]
    pub items: Vec<String>,
    /// Until then it counts for nothing.
    pub done: bool,
    pub overrules: Option<Overruling>,
}

/// The other markings that a marker saw, and chose their own over.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Overruling {
    /// One more than the highest among them, so that the last word counts.
    pub revision: u32,
    /// The items of each.
    pub items: Vec<Vec<String>>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredComment {
    #[serde(deserialize_with = "text_or_number")]
    pub student: String,
    pub task: String,
    pub files: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub text: String,
}

/// Every marker's file, by the marker's name.
#[derive(Default)]
pub struct Markers(pub BTreeMap<String, MarksFile>);

/// The marks folder of these results. It need not exist.
pub fn folder(results: &Results, reports: &Path) -> Result<PathBuf> {
    Ok(SideFiles::adjustments_place(results, reports)?.with_file_name(FOLDER))
}

/// Refuses a name that is not simply a file's.
pub fn check_name(name: &str) -> Result<()> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.@ ".contains(c));
    if !is_plain || name.chars().count() > LONGEST_NAME {
        refuse!(
            "`{}` cannot be a marker's name, which names a file; give --marker up to {LONGEST_NAME} \
             letters, digits, `-` and `_`",
            text::one_line(name)
        );
    }
    Ok(())
}

/// In order. None if there is no such folder.
pub fn marks_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let name = entry?.file_name();
        let spelt = name.to_string_lossy().to_lowercase();
        if spelt.ends_with(".toml") && !files::is_clutter(&spelt) {
            paths.push(folder.join(name));
        }
    }
    paths.sort();
    Ok(paths)
}

impl Markers {
    /// Refuses a file with any fault, since leaving it out would change scores.
    pub fn read(folder: &Path) -> Result<Markers> {
        let paths = marks_files(folder).map_err(|error| {
            bad_input!("{}: cannot read it: {error}; check its permissions", folder.display())
        })?;
        let mut markers = Markers::default();
        for path in paths {
            let text = toml_file::read(&path)?;
            let mut file: MarksFile = toml_file::parse(&path, &text)
                .map_err(|faults| bad_input!("{}", faults.join("\n")))?;
            for marking in &mut file.markings {
                marking.items.sort();
                marking.items.dedup();
            }
            let name = text::one_line(&*path.file_stem().unwrap_or_default().to_string_lossy());
            if markers.0.insert(name, file).is_some() {
                refuse!(
                    "{}: another file there is for the same marker; rename one",
                    path.display()
                );
            }
        }
        Ok(markers)
    }

    /// Of what the files say, however they are saved. `None` if there are none.
    pub fn hash(&self) -> Option<String> {
        (!self.0.is_empty()).then(|| hash::digest(&self.0).to_string())
    }

    /// A warning, if any of these tasks was marked for an id that the class lacks.
    pub fn strangers(&self, results: &Results) -> Option<String> {
        let mut tasks: Vec<String> = results.tasks.iter().map(|own| own.task.clone()).collect();
        tasks.push(task_name(results, None));
        let known: HashSet<&String> = results.students.iter().map(|student| &student.id).collect();
        let markings = self.0.values().flat_map(|file| &file.markings);
        let ids = markings.filter(|own| tasks.contains(&own.task)).map(|own| &own.student);
        let strangers: BTreeSet<String> =
            ids.filter(|id| !known.contains(id)).map(text::one_line).collect();
        (!strangers.is_empty()).then(|| {
            format!(
                "The marks files name students who are not in this class, so those marks count for \
             nobody: {}. Their ids must be as in grades.csv.",
                text::listed(&strangers, 10)
            )
        })
    }

    /// A warning, if a student's very files were marked, but only under a task that is not here.
    pub fn misfiled(&self, results: &Results) -> Option<String> {
        let mut by_work = BTreeMap::<(&str, &str), BTreeSet<&str>>::new();
        for marking in self.0.values().flat_map(|file| &file.markings) {
            by_work.entry((&marking.student, &marking.files)).or_default().insert(&marking.task);
        }
        let tasks = results.tasks.iter().map(|own| Some(own.task.as_str())).chain([None]);
        let known: Vec<String> = tasks.clone().map(|task| task_name(results, task)).collect();
        let mut unknown = BTreeSet::new();
        for student in &results.students {
            for files in
                tasks.clone().filter_map(|task| MarkedWork::new(results, student, task).files)
            {
                let Some(named) = by_work.get(&(&student.id, &files)) else { continue };
                if !known.iter().any(|task| named.contains(task.as_str())) {
                    unknown.extend(named.iter().map(|task| format!("`{}`", text::one_line(task))));
                }
            }
        }
        (!unknown.is_empty()).then(|| {
            format!(
                "The marks files have this class's work under a task that is not graded here, so those \
                 marks do not count: {}. If that is a slip, correct its name.",
                text::listed(&unknown, 10)
            )
        })
    }

    /// Writes one marker's file whole, in an order that keeps a change to a few lines.
    pub fn save(&mut self, folder: &Path, marker: &str, mut file: MarksFile) -> Result<()> {
        file.format = toml_file::FORMAT;
        file.markings.sort_by(|a, b| (&a.task, &a.student).cmp(&(&b.task, &b.student)));
        file.comments.sort();
        let path = folder.join(format!("{marker}.toml"));
        let text = format!("{HEADING}{}", toml::to_string(&file)?);
        if text.len() as u64 > toml_file::MOST_BYTES {
            refuse!("{}: it is full; go on under another --marker", path.display());
        }
        files::replace(&path, text.as_bytes()).map_err(|error| files::unwritable(&path, error))?;
        self.0.insert(marker.into(), file);
        Ok(())
    }
}
