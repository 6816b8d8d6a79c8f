//! The pages. Their templates escape everything that is put into them.

use super::failure::{self, Reader};
use super::listing::{LineNote, Listing};
use super::outline::{Cause, Outline};
use super::staff::cases;
use super::staff::pairs::PairPage;
use super::{board, lab, rubric, score};
use crate::results::{Detail, Scorecard, StudentView, TaskResult};
use crate::util::text;
use anyhow::Result;
use askama::Template;
use askama::filters::{Html, Safe, escape};

/// In the head of every page, from `pages/base.html`.
pub const SIGNATURE: &str = r#"<meta name="generator" content="c4grade">"#;

/// How many lines are quoted on each side of the one that a cause is about.
const CONTEXT_LINES: usize = 2;
/// The class page has them all.
const MOST_PAIRS: usize = 4;
/// Outputs of more lines than this are folded away, where a diff shows what matters in them.
const MOST_OPEN_LINES: usize = 6;

#[derive(Template)]
#[template(path = "student.html", config = "src/report/pages/askama.toml")]
struct StudentPage<'a> {
    student: &'a Scorecard,
    reader: Reader,
    /// For staff.
    similar: Vec<PairPage<'a>>,
}

/// A student's own page.
pub fn student(view: &StudentView) -> Result<String> {
    Ok(StudentPage { student: view, reader: Reader::Student, similar: Vec::new() }.render()?)
}

/// The same for staff, with hidden cases, flags and edits.
pub fn staff<'a>(student: &'a Scorecard, mut similar: Vec<PairPage<'a>>) -> Result<String> {
    similar.truncate(MOST_PAIRS);
    Ok(StudentPage { student, reader: Reader::Staff, similar }.render()?)
}

impl StudentPage<'_> {
    fn is_for_staff(&self) -> bool {
        self.reader == Reader::Staff
    }

    fn title(&self) -> String {
        let tasks = text::listed(self.student.tasks.iter().map(|result| &result.task), 3);
        let kind = if self.is_for_staff() { "Staff's copy of the feedback" } else { "Feedback" };
        format!("{kind} on {tasks} for {}", self.student.label())
    }
}

/// The program's files, with each diagnosis under its line. `task` counts the page's tasks from 1.
fn annotated_source(result: &TaskResult, task: &usize) -> Vec<Listing> {
    let Some(source) = &result.source else {
        let ungraded = result.ungraded_files.iter();
        return ungraded.map(|file| Listing::whole(&file.name, &file.text)).collect();
    };
    let mut listings = Listing::of_each_file(source);
    for (listing, number) in listings.iter_mut().zip(1..) {
        listing.anchor = Some(format!("source-{task}-{number}"));
        for said in result.diagnoses.iter().chain(&result.smaller_faults) {
            let is_here = *said.file.as_ref().unwrap_or(&source.name) == listing.file;
            if let Some(line) = said.line.filter(|_| is_here) {
                let text = Cause::new(result, said, 0).text;
                listing.annotate(line, LineNote { label: "c4grade".into(), text });
            }
        }
        for comment in &result.comments {
            if let Some(line) =
                comment.line.filter(|_| comment.file.as_ref() == Some(&listing.file))
            {
                listing.annotate(line, rubric::note(comment));
            }
        }
    }
    listings
}

/// A compiler's sentence may wrap. The code that it quotes, with carets under it, may not.
fn is_sentence(line: &str) -> bool {
    !line.starts_with(' ') && ["error: ", "warning: ", "note: "].iter().any(|w| line.contains(w))
}

fn are_outputs_folded(detail: &Detail) -> bool {
    let longest = detail.expected.lines().count().max(detail.actual.lines().count());
    !detail.diff.is_empty() && !detail.actual.is_empty() && longest > MOST_OPEN_LINES
}

/// Text for a page, with what stands between backticks as code.
pub fn prose(text: impl AsRef<str>) -> Safe<String> {
    let mut page = String::new();
    let mut rest = text.as_ref();
    while let Some(span) = text::first_code_span(rest) {
        page += &format!("{}<code>{}</code>", escaped(span.before), escaped(span.code));
        rest = span.after;
    }
    Safe(page + &escaped(rest))
}

fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(text, Html);
    escaped.to_string()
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
        format!(
            "{} board, from the top: {}",
            self.title,
            self.rows
                .iter()
                .map(|row: &Vec<board::Slot>| row
                    .iter()
                    .map(|slot| slot.letter)
                    .collect::<String>())
                .collect::<Vec<_>>()
                .join(", ")
        )
    }
}
