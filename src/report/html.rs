//! The pages. Their templates escape everything that is put into them.

use super::overview::{self, Overview};
use super::{board, text};
use crate::results::{Results, Student, StudentView, TaskResult};
use anyhow::Result;
use askama::Template;
use askama::filters::{Html, Safe, escape};
use regex_lite::Regex;
use std::sync::LazyLock;

/// In the head of every page, from `pages/base.html`.
pub const SIGNATURE: &str = r#"<meta name="generator" content="c4grade">"#;

#[derive(Template)]
#[template(path = "student.html", config = "src/report/pages/askama.toml")]
struct StudentPage<'a> {
    student: &'a Student,
    is_for_staff: bool,
}

#[derive(Template)]
#[template(path = "class.html", config = "src/report/pages/askama.toml")]
struct ClassPage<'a> {
    results: &'a Results,
    flagged: Vec<(&'a Student, &'a TaskResult)>,
    tasks: Vec<Overview<'a>>,
}

/// A student's own page.
pub fn student(view: &StudentView) -> Result<String> {
    Ok(StudentPage { student: view, is_for_staff: false }.render()?)
}

/// The same for staff, with hidden cases and the source.
pub fn staff(student: &Student) -> Result<String> {
    Ok(StudentPage { student, is_for_staff: true }.render()?)
}

pub fn class(results: &Results) -> Result<String> {
    let flagged = results.rows().filter(|(_, result)| !result.flags.is_empty()).collect();
    Ok(ClassPage { results, flagged, tasks: overview::by_task(results) }.render()?)
}

/// For each of the task's groups: how many passed of how many, and a shade from 0 (none) to 4 (all).
fn heat(task: &Overview, result: &TaskResult) -> Vec<Option<(usize, usize, usize)>> {
    let cell = |name: &String| {
        let group = result.groups.iter().find(|group| group.name == *name)?;
        let shade = if group.passed == 0 { 0 } else { 1 + group.passed * 3 / group.total };
        Some((group.passed, group.total, shade))
    };
    task.record.groups.iter().map(cell).collect()
}

/// Text for a page, with what stands between backticks as code.
fn prose(text: impl AsRef<str>) -> Safe<String> {
    let escaped = escape(text.as_ref(), Html).map(|text| text.to_string()).unwrap_or_default();
    static QUOTED: LazyLock<Regex> = crate::util::pattern!("`([^`]+)`");
    Safe(QUOTED.replace_all(&escaped, "<code>$1</code>").into_owned())
}

fn diff_class(line: &str) -> &'static str {
    match line.chars().next() {
        Some('-') => "wanted",
        Some('+') => "got",
        _ => "same",
    }
}

impl board::Board<'_> {
    fn spoken(&self) -> String {
        let row = |row: &Vec<board::Slot>| row.iter().map(|slot| slot.letter).collect::<String>();
        format!(
            "{} board, from the top: {}",
            self.title,
            self.rows.iter().map(row).collect::<Vec<_>>().join(", ")
        )
    }
}
