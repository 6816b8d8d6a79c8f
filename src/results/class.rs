//! A graded class: what it was graded with, and its students.

use super::{
    CanvasFile, CaseRecord, Criterion, GradeRun, Identity, LabTotal, Layout, Marks, SimilarPair,
    TaskResult, Team,
};
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// The version of `results.json` that this release writes.
pub const FORMAT: u32 = 1;
pub const FILE_NAME: &str = "results.json";

/// The files at the top of a reports folder, in the order that they are put in place.
pub const CLASS_FILES: [&str; 3] = ["index.html", "grades.csv", FILE_NAME];
/// In a reports folder: the cache, the lock and the record of what was written.
pub const PRIVATE_FOLDER: &str = ".c4grade";
/// In a reports folder: files that somebody changed, and that a regrade would have replaced.
pub const EDITED_FOLDER: &str = "edited";
/// The other folders that `grade` makes in a reports folder.
pub const REPORT_FOLDERS: [&str; 3] = ["students", "staff", EDITED_FOLDER];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    /// The release of c4grade that wrote this.
    pub c4grade: String,
    /// The kind of folder or download that was graded.
    pub layout: Layout,
    pub compiler: Option<String>,
    pub protections: Protections,
    /// Where this was written, so that a move of the course's folder can be followed.
    #[serde(default)]
    pub reports_folder: Option<String>,
    pub roster_file: Option<String>,
    pub adjustments_file: Option<String>,
    /// BLAKE3, so that a later edit of the file shows.
    pub adjustments_hash: Option<String>,
    /// Of what the marks files held, if there were any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marks_hash: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<GradeRun>,
    pub warnings: Vec<String>,
    /// Programs and archives among the submissions whose names fit no student.
    #[serde(default)]
    pub unclaimed_files: Vec<String>,
    pub tasks: Vec<TaskRecord>,
    /// For the lab as a whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lab_rubric: Vec<Criterion>,
    pub students: Vec<Student>,
    /// The closest first.
    #[serde(default)]
    pub similar: Vec<SimilarPair>,
}

/// Which of the sandbox's protections were in force.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Protections {
    pub files: bool,
    pub system_calls: bool,
    pub fixed_paths: bool,
    pub fixed_addresses: bool,
}

/// What a task was graded with.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TaskRecord {
    pub task: String,
    pub suite: String,
    pub suite_hash: String,
    pub compiler_flags: Vec<String>,
    pub max_score: Marks,
    pub groups: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<Criterion>,
    #[serde(default)]
    pub failed_cases: Vec<CaseRecord>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: Option<String>,
    pub lms_id: Option<String>,
    /// Logins, numbers and addresses from the download or the roster.
    pub other_ids: Vec<String>,
    #[serde(default)]
    pub team: Option<Team>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub canvas_file: Option<CanvasFile>,
    pub tasks: Vec<TaskResult>,
    /// Present where the tasks are all the exercises of a lab.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<LabTotal>,
}

/// From the reports folder.
pub fn student_page(id: &str) -> PathBuf {
    Path::new("students").join(id).join("report.html")
}

impl Results {
    /// From a reports folder.
    pub fn read(folder: &Path) -> Result<Results> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = folder.join(FILE_NAME);
        let shown = path.display();
        let again = "run `c4grade grade` to write it";
        if !path.is_file() {
            refuse!("{shown}: there is no such file; {again}, or name its folder with --results");
        }
        let bytes = files::read(&path)?;
        let cause = match serde_json::from_slice::<Results>(&bytes) {
            Ok(results) if results.format == FORMAT => return Ok(results),
            Ok(results) => format!("format {}", results.format),
            Err(error) => error.to_string(),
        };
        if let Ok(Version { format }) = serde_json::from_slice(&bytes)
            && format > FORMAT
        {
            refuse!("{shown}: it is in format {format}, from a later c4grade; upgrade");
        }
        refuse!("{shown}: not c4grade's results ({cause}); {again}")
    }

    /// Whether the tasks are the exercises of one lab, so that each student has a total.
    pub fn is_lab(&self) -> bool {
        self.students.iter().any(|student| student.total.is_some())
    }

    /// Every student's result in every task.
    pub fn rows(&self) -> impl Iterator<Item = (&Student, &TaskResult)> {
        self.students.iter().flat_map(|student| student.tasks.iter().map(move |t| (student, t)))
    }
}

impl Student {
    /// The id, with the name if there is one.
    pub fn label(&self) -> String {
        self.name.as_ref().map_or_else(|| self.id.clone(), |name| format!("{name} ({})", self.id))
    }

    /// All that a sheet may know this student by.
    pub fn identity(&self) -> Identity {
        Identity::new(&self.id, self.lms_id.as_deref(), &self.other_ids, self.name.as_deref())
    }
}
