//! The rules that hold for any class, tried on scripted programs. No compiler runs.

mod assignments;
mod files;
mod holds;
mod lateness;
mod marks;
mod sequences;

use super::grade::Run;
use super::{GradedClass, Inputs, SideFiles};
use crate::c::Sources;
use crate::exec::fake::{Fake, printing};
use crate::exec::{Built, Executor, Role, Runner};
use crate::lms::export::gradebook::{self, ExportRequest};
use crate::lms::sheet::{Sheet, SheetKind};
use crate::results::{GradeRun, Results, Scorecard};
use anyhow::Result;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

const CASES: usize = 3;

/// Builds a first line `passes N` into a program that is right on the first N cases.
struct Scripted;

impl Executor for Scripted {
    fn build(&self, sources: &Sources, flags: &[String], role: Role) -> Result<Built> {
        let text = sources.text();
        let Some(last) =
            text.lines().next().and_then(|line| line.strip_prefix("passes ")).map(String::from)
        else {
            return Ok(Built::default());
        };
        let program = Fake::new(move |job| {
            let is_right = job.stdin.trim_ascii() <= last.as_bytes();
            Ok(printing(if is_right { "right\n" } else { "no\n" }, Duration::ZERO))
        });
        program.build(sources, flags, role)
    }

    fn load(&self, _: Vec<u8>, _: Role) -> Result<Box<dyn Runner>, String> {
        Err("it is no executable".into())
    }
}

pub fn scripted(_: &Inputs) -> Result<Arc<dyn Executor>> {
    Ok(Arc::new(Scripted))
}

/// A course's folder, with the tasks `one` and `two`, each worth 10 and handed in as `<task>.c`.
pub struct Term(tempfile::TempDir);

impl Term {
    pub fn new(settings: &str) -> Term {
        let term = Term(tempfile::tempdir().unwrap());
        ["one", "two"].iter().for_each(|task| term.add_task(&format!("cases/{task}"), settings));
        term
    }

    pub fn add_task(&self, folder: &str, settings: &str) {
        let task = folder.rsplit('/').next().unwrap();
        self.write(
            &format!("{folder}/task.toml"),
            format!(
                "format = 1\nrules = \"custom\"\n[custom]\n[submission]\nfile = \"{task}.c\"\n\
                 [[group]]\nname = \"all\"\nmarks = 10\n{settings}\n"
            ),
        );
        for case in 1..=CASES {
            self.write(&format!("{folder}/public/all/{case}.in"), format!("{case}\n"));
            self.write(&format!("{folder}/public/all/{case}.out"), "right\n");
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Adds an adjustment for this student.
    pub fn adjust(&self, student: &str, lines: &str) {
        let old = Some(self.read("adjustments.toml")).filter(|text| !text.is_empty());
        let old = old.unwrap_or("format = 1\n".into());
        self.write(
            "adjustments.toml",
            format!("{old}[[adjustment]]\nstudent = \"{student}\"\n{lines}\n"),
        );
    }

    /// Grades the folder `class`, with `roster.csv` and `adjustments.toml` if they are there.
    pub fn grade(&self) -> Results {
        self.grade_into("reports", "cases").unwrap()
    }

    pub fn grade_into(&self, reports: &str, cases: &str) -> Result<Results> {
        let run = GradeRun {
            submissions: "class".into(),
            cases: Some(cases.into()),
            quick: true,
            ..GradeRun::default()
        };
        let roster = Some(self.path("roster.csv")).filter(|path| path.exists());
        let inputs = Inputs {
            run,
            course: self.0.path().into(),
            reports: self.path(reports),
            side_files: SideFiles { roster, adjustments: None },
            slip_days: Arc::default(),
            uses_cache: false,
            launch: scripted,
        };
        Ok(Run::prepare(inputs, false)?.grade(&|| ())?.results)
    }

    /// As an export finds them.
    pub fn current(&self) -> Result<Results> {
        Ok(GradedClass::current(&self.path("reports"), scripted)?.results)
    }
}

pub fn student<'a>(results: &'a Results, id: &str) -> &'a Scorecard {
    results.students.iter().find(|student| student.id == id).unwrap()
}

/// The rows that are uploaded, of a Canvas sheet out of 10 that has these `name,id,section,mark`.
fn exported(results: &Results, rows: &str) -> String {
    let start = "Student,ID,Section,Lab (1)\nPoints Possible,,,10\n";
    let sheet = Sheet::parse(Path::new("sheet.csv"), format!("{start}{rows}").as_bytes()).unwrap();
    let request =
        ExportRequest { kind: SheetKind::Canvas, tasks: &[], column: None, zeroes_missing: false };
    let copy =
        String::from_utf8(gradebook::fill(&sheet, &[(results, request)]).unwrap().bytes).unwrap();
    copy.strip_prefix(start).unwrap().into()
}
