//! A student's whole report as text.

use super::outline::{Cause, Outline};
use super::style::{GOOD, STRONG, indented, paint, plain};
use super::{failure, lab, rubric, score};
use crate::results::{Failure, StudentView, TaskResult};
use crate::util::text::listed;

pub const OPENING: &str = "c4grade report for ";
const MOST_CASES_NAMED: usize = 3;
const CONTEXT_LINES: usize = 2;

pub fn report(student: &StudentView) -> String {
    let tasks: String = student.tasks.iter().map(|result| format!("\n{}", task(result))).collect();
    let slip_days = student.slip_days.map(|days| format!("{days}\n")).unwrap_or_default();
    plain(&format!("{OPENING}{}\n{slip_days}{}{tasks}", student.label(), lab::in_text(student)))
}

pub fn task(result: &TaskResult) -> String {
    let outline = Outline::new(result, CONTEXT_LINES);
    let mut paragraphs = vec![heading(result), lines(outline.leading_notes())];
    paragraphs.extend(outline.first.iter().map(|first| cause(outline.first_title(), first)));
    if outline.is_refused_by_compiler() {
        paragraphs.push(compiler_messages(result));
    }
    if let Some(example) = outline.example {
        let summary = outline.example_summary();
        let title = match outline.example_cases() {
            [] => outline.example_title().into(),
            cases => format!("{}: {}", outline.example_title(), listed(cases, MOST_CASES_NAMED)),
        };
        paragraphs.push(titled_failure(&title, summary, example));
    }
    paragraphs.extend(outline.later.iter().map(|later| cause("Also", later)));
    paragraphs.push(hints(&outline));
    paragraphs.push(score::table(result));
    paragraphs.push(rubric::in_text(&result.mark.rubric));
    paragraphs.push(rubric::comments_in_text(result));
    paragraphs.push(lines(&outline.closing_notes()));
    for other in &outline.other_failures {
        let title = listed(&other.cases, usize::MAX);
        paragraphs.push(titled_failure(&title, Some(&other.summary), other));
    }
    if !outline.is_refused_by_compiler() {
        paragraphs.push(compiler_messages(result));
    }
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    paragraphs.join("\n")
}

fn heading(result: &TaskResult) -> String {
    let headline = format!("{}: {}", result.task, result.mark.in_words());
    let rule = "=".repeat(headline.chars().count());
    let grounds = crate::util::text::capitalised(&score::grounds(result));
    let mut text = format!("{headline}\n{rule}\n{grounds}.\n");
    if let Some(source) = &result.source {
        let when = result.submitted.as_ref().map(|time| format!(", handed in {time}"));
        text += &format!("File: {}{}\n", source.file, when.unwrap_or_default());
    }
    text
}

fn lines(sentences: &[String]) -> String {
    sentences.iter().map(|sentence| format!("{sentence}\n")).collect()
}

fn titled_failure(title: &str, summary: Option<&str>, shown: &Failure) -> String {
    let summary = summary.map(|summary| format!("{summary}\n")).unwrap_or_default();
    format!("--- {title} ({})\n{summary}{}", shown.verdict, failure::in_full(shown))
}

fn compiler_messages(result: &TaskResult) -> String {
    match result.compiler_messages.as_str() {
        "" => String::new(),
        messages => format!("--- Compiler messages\n{}", indented(messages, usize::MAX)),
    }
}

/// The words, the line that they are about, and the edit.
pub(super) fn cause(title: &str, cause: &Cause) -> String {
    let happened = cause.happened.as_ref().map(|words| format!("{words}\n")).unwrap_or_default();
    let mut text = format!("{} {happened}{}\n", paint(STRONG, format!("{title}:")), cause.text);
    text.extend(cause.quote.iter().map(|quote| quote.in_text()));
    if let Some(edit) = &cause.edit {
        text += &format!("{} {edit}\n", paint(GOOD.bold(), "A change that works:"));
    }
    text
}

pub(super) fn hints(outline: &Outline) -> String {
    let mut text = String::new();
    for hint in outline.hints() {
        text += &format!("{} {}\n", paint(STRONG, format!("Hint for {}:", hint.group)), hint.text);
    }
    text
}

/// Nothing if the body is empty.
pub fn section(title: &str, body: &str, most_lines: usize) -> String {
    if body.is_empty() {
        String::new()
    } else {
        format!("{title}:\n{}", indented(body, most_lines))
    }
}
