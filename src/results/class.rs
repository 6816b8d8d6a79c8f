//! The two files that hold a whole class: what was measured, and what is derived from it.

use super::{Archived, GradeRun, Grading, Scorecard, Submission, TaskResult, migrate};
use crate::util::problem::refuse;
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::BufReader;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The version of both files that this release writes.
pub const FORMAT: u32 = 1;
pub const FILE_NAME: &str = "results.json";
pub const OUTCOMES_FILE: &str = "outcomes.json";

/// The reports at the top of a reports folder, in the order that they are put in place.
pub const CLASS_FILES: [&str; 3] = ["index.html", "grades.csv", FILE_NAME];
/// In a reports folder: the cache, the lock and the record of what was written.
pub const PRIVATE_FOLDER: &str = ".c4grade";
/// In a reports folder: files that somebody changed, and that a regrade would have replaced.
pub const EDITED_FOLDER: &str = "edited";
/// The other folders that `grade` makes in a reports folder.
pub const REPORT_FOLDERS: [&str; 3] = ["students", "staff", EDITED_FOLDER];

/// All that was measured of a class. Nothing in it depends on what staff have decided, but for
/// which attempts have been run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Outcomes {
    #[serde(flatten)]
    pub grading: Arc<Grading>,
    /// Of every file that was handed in.
    pub download_hash: String,
    /// Of the students, teams and times that the roster made of the download.
    pub class_hash: String,
    /// Of the programs that the similar pairs were found among.
    pub compared_hash: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub archive: Vec<Archived>,
    /// In the order of their ids.
    pub submissions: Vec<Submission>,
}

/// Every score of a class, as `score::results` derives it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Results<Card = Scorecard> {
    #[serde(flatten)]
    pub grading: Arc<Grading>,
    /// BLAKE3, if there was such a file.
    pub adjustments_hash: Option<String>,
    /// Of what the marks files held, if there were any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks_hash: Option<String>,
    /// Of all that it was derived from. Absent before release 0.3, which kept no outcomes.
    pub inputs_hash: Option<String>,
    pub students: Vec<Card>,
}

/// From the reports folder.
pub fn student_page(id: &str) -> PathBuf {
    Path::new("students").join(id).join("report.html")
}

impl Outcomes {
    /// From a reports folder.
    pub fn read(folder: &Path) -> Result<Outcomes> {
        read(&folder.join(OUTCOMES_FILE), |outcomes: &Outcomes| outcomes.grading.format)
    }
}

impl Deref for Results {
    type Target = Grading;

    fn deref(&self) -> &Grading {
        &self.grading
    }
}

impl GradeRun {
    /// That of the results in this folder, if there are any that can be read.
    pub fn last_in(folder: &Path) -> Option<GradeRun> {
        #[derive(Deserialize)]
        struct Start {
            run: GradeRun,
        }
        let file = BufReader::new(File::open(folder.join(FILE_NAME)).ok()?);
        serde_json::from_reader(file).ok().map(|start: Start| start.run)
    }
}

impl Results {
    /// From a reports folder.
    pub fn read(folder: &Path) -> Result<Results> {
        Results::read_as::<Scorecard>(folder, |card| card)
    }

    /// With each result's status and mark alone, so that a class is never held twice.
    pub fn read_briefly(folder: &Path) -> Result<Results> {
        #[derive(Deserialize)]
        #[serde(from = "Scorecard")]
        struct Brief(Scorecard);
        impl From<Scorecard> for Brief {
            fn from(mut card: Scorecard) -> Brief {
                card.tasks.iter_mut().for_each(TaskResult::drop_details);
                Brief(card)
            }
        }
        Results::read_as(folder, |Brief(card)| card)
    }

    fn read_as<C: DeserializeOwned>(folder: &Path, card: fn(C) -> Scorecard) -> Result<Results> {
        let Results { grading, adjustments_hash, marks_hash, inputs_hash, students } =
            read(&folder.join(FILE_NAME), |stored: &Results<C>| stored.grading.format)?;
        let students = students.into_iter().map(card).collect();
        let results = Results { grading, adjustments_hash, marks_hash, inputs_hash, students };
        Ok(migrate::results(results, folder))
    }

    /// Keeps each result's status and mark alone.
    pub fn drop_details(&mut self) {
        self.students
            .iter_mut()
            .flat_map(|card| &mut card.tasks)
            .for_each(TaskResult::drop_details);
    }

    /// Every student's result in every task.
    pub fn rows(&self) -> impl Iterator<Item = (&Scorecard, &TaskResult)> {
        self.students.iter().flat_map(|student| student.tasks.iter().map(move |t| (student, t)))
    }
}

fn read<T: DeserializeOwned>(path: &Path, format: fn(&T) -> u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    fn parse<T: DeserializeOwned>(path: &Path) -> Result<T> {
        Ok(serde_json::from_reader(BufReader::new(File::open(path)?))?)
    }
    let shown = path.display();
    let again = "run `c4grade grade` to write it";
    if !path.is_file() {
        refuse!("{shown}: there is no such file; {again}, or name its folder with --results");
    }
    let cause = match parse(path) {
        Ok(stored) if format(&stored) == FORMAT => return Ok(stored),
        Ok(stored) => format!("format {}", format(&stored)),
        Err(error) => error.to_string(),
    };
    if let Ok(Version { format }) = parse(path)
        && format > FORMAT
    {
        refuse!("{shown}: it is in format {format}, from a later c4grade; upgrade");
    }
    refuse!("{shown}: not c4grade's results ({cause}); {again}")
}
