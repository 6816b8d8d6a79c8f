//! The files of a reports folder, and what goes into each.

use crate::report::staff::{self, cases, pairs};
use crate::report::{csv, html, text};
use crate::results::{CLASS_FILES, Results, Scorecard, student_page};
use anyhow::Result;
use askama::Template;
use rayon::prelude::*;
use serde::Serialize;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// One file, by its path from the reports folder.
pub struct Report {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// `report.json`.
#[derive(Serialize)]
struct StudentFile<'a> {
    format: u32,
    c4grade: &'a str,
    #[serde(flatten)]
    student: &'a Scorecard,
}

/// Those of one student.
pub fn paths_for(id: &str) -> [PathBuf; 4] {
    let page = student_page(id);
    let for_staff = Path::new("staff").join(format!("{id}.html"));
    [page.with_extension("txt"), page.with_extension("json"), page, for_staff]
}

pub fn for_student(results: &Results, student: &Scorecard) -> Result<Vec<Report>> {
    let own = student.own_view(results.run.reveal);
    let file = StudentFile { format: results.format, c4grade: &results.c4grade, student: &own };
    let contents = [
        text::report(&own).into(),
        serde_json::to_vec_pretty(&file)?,
        html::student(&own)?.into(),
        html::staff(student, pairs::of_student(results, student))?.into(),
    ];
    Ok(reports(paths_for(&student.id), contents))
}

/// But for `results.json`, which is too large to hold in memory.
pub fn for_class(results: &Results) -> Result<Vec<Report>> {
    let [page, sheet, _] = CLASS_FILES.map(PathBuf::from);
    Ok(reports([page, sheet], [staff::class::page(results)?.into(), csv::grades(results)?]))
}

/// The pages on failed cases and on similar programs. Each is made only when it is taken.
pub fn for_staff(results: &Results) -> impl ParallelIterator<Item = Result<Report>> {
    let cases = cases::pages(results).into_par_iter().map(|page| rendered(page.address(), &page));
    let pairs = pairs::pages(results).into_par_iter().map(|page| rendered(page.address(), &page));
    cases.chain(pairs)
}

/// Whether it is where one of those pages would be.
pub fn is_for_staff(path: &Path) -> bool {
    staff::FOLDERS.iter().any(|folder| path.parent() == Some(Path::new(folder)))
}

fn rendered(address: String, page: &impl Template) -> Result<Report> {
    Ok(Report { path: address.into(), bytes: page.render()?.into() })
}

fn reports<const N: usize>(paths: [PathBuf; N], contents: [Vec<u8>; N]) -> Vec<Report> {
    paths.into_iter().zip(contents).map(|(path, bytes)| Report { path, bytes }).collect()
}

/// Whether a file starts as those that c4grade writes do.
pub fn is_signed(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(200).read_to_end(&mut start)).is_ok();
    let start = String::from_utf8_lossy(&start);
    let signatures = [html::SIGNATURE, csv::HEADER, text::OPENING, "\"c4grade\":"];
    is_read && signatures.iter().any(|signature| start.contains(signature))
}
