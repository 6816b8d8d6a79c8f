//! The rules that hold for any class, tried on scripted programs. No compiler runs.

mod files;
mod lateness;
mod marking;

use super::batch::Batch;
use super::intake::{self, OwnFolders, Tasks};
use super::record::{self, Environment};
use super::side_files::SideFiles;
use crate::c::Sources;
use crate::exec::fake::{Fake, printing};
use crate::exec::{Built, Executor, Role, Runner};
use crate::results::{Results, Student};
use crate::suite::{Course, Origin};
use anyhow::Result;
use proptest::prelude::ProptestConfig;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const CASES: usize = 3;

/// Builds `passes N` into a program that is right on the first N cases.
struct Scripted;

impl Executor for Scripted {
    fn build(&self, sources: &Sources, flags: &[String], role: Role) -> Result<Built> {
        let text = sources.text();
        let Some(last) = text.trim().strip_prefix("passes ").map(String::from) else {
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

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, ..crate::util::seeded() }
}

/// A course's folder, with the tasks `one` and `two`, each worth 10 and handed in as `<task>.c`.
struct Term(tempfile::TempDir);

impl Term {
    fn new(settings: &str) -> Term {
        let term = Term(tempfile::tempdir().unwrap());
        for task in ["one", "two"] {
            term.write(
                &format!("cases/{task}/task.toml"),
                format!(
                    "format = 1\nrules = \"custom\"\n[custom]\n[submission]\nfile = \"{task}.c\"\n\
                     [[group]]\nname = \"all\"\nmarks = 10\n{settings}\n"
                ),
            );
            for case in 1..=CASES {
                term.write(&format!("cases/{task}/public/all/{case}.in"), format!("{case}\n"));
                term.write(&format!("cases/{task}/public/all/{case}.out"), "right\n");
            }
        }
        term
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Grades the folder `class`, with `roster.csv` and `adjustments.toml` if they are there.
    fn grade(&self) -> Results {
        let origin = Origin::Folder(self.path("cases"));
        let own = OwnFolders { out: None, others: Vec::new() };
        let class = intake::read(&self.path("class"), &own, &origin.assignments(), None).unwrap();
        let tasks = Tasks::choose(&class, &origin, None).unwrap();
        let course = Course { origin, executor: Arc::new(Scripted), built_in: |_| None };
        let suites = tasks.graded.iter().map(|task| course.suite(Some(task)).unwrap()).collect();
        let [roster, adjustments] = ["roster.csv", "adjustments.toml"]
            .map(|name| Some(self.path(name)).filter(|path| path.exists()));
        let side_files = SideFiles { roster, adjustments };
        let batch = Batch::new(class, tasks, suites, side_files, false).unwrap();
        let students = batch.grade(&Scripted, &|| ());
        record::results(batch, students, Environment::default(), self.0.path())
    }
}

fn student<'a>(results: &'a Results, id: &str) -> &'a Student {
    results.students.iter().find(|student| student.id == id).unwrap()
}
