//! `index.html`.

use super::attention::{self, Concern};
use super::rows::TableRow;
use super::{cases, mistakes, pairs, student_address};
use crate::report::html::prose;
use crate::report::lab;
use crate::report::overview::{self, Overview};
use crate::results::{Results, Scorecard, Status};
use crate::util::text;
use anyhow::Result;
use askama::Template;
use std::collections::BTreeSet;

/// A longer list of students is folded away.
const MOST_NAMES_OPEN: usize = 4;
/// So are further lines of a list of pairs or cases.
const MOST_LINES_OPEN: usize = 5;

#[derive(Template)]
#[template(path = "class.html", config = "src/report/pages/askama.toml")]
struct ClassPage<'a> {
    results: &'a Results,
    concerns: Vec<Concern<'a>>,
    tasks: Vec<Overview<'a>>,
}

pub fn page(results: &Results) -> Result<String> {
    let concerns = attention::concerns(results);
    Ok(ClassPage { results, concerns, tasks: overview::by_task(results) }.render()?)
}

impl ClassPage<'_> {
    fn flagged(&self) -> usize {
        self.concerns.iter().map(|concern| concern.flagged.len()).sum()
    }

    fn is_any_held(&self) -> bool {
        self.results.students.iter().any(|student| !student.held().is_empty())
    }

    /// Those that any row has.
    fn tags(&self) -> BTreeSet<String> {
        self.results
            .rows()
            .flat_map(|(student, result)| TableRow { student, result }.tags())
            .collect()
    }
}

fn rows<'a>(task: &Overview<'a>) -> Vec<TableRow<'a>> {
    task.rows.iter().map(|&(student, result)| TableRow { student, result }).collect()
}

fn known_as(student: &Scorecard) -> String {
    student.tasks.first().map(|result| TableRow { student, result }.known_as()).unwrap_or_default()
}

/// Those of every exercise.
fn all_tags(student: &Scorecard) -> String {
    let tags: BTreeSet<String> =
        student.tasks.iter().flat_map(|result| TableRow { student, result }.tags()).collect();
    Vec::from_iter(tags).join(" ")
}
