//! A student's whole report as text.

use super::board::{boards, side_by_side};
use super::style::{BAD, GOOD, STRONG, indented, paint, plain};
use crate::results::{Detail, Failure, Marks, StudentView, TaskResult, Verdict};
use crate::util::text::{counted, listed};

pub const OPENING: &str = "c4grade report for ";

pub fn report(student: &StudentView) -> String {
    let tasks: String = student.tasks.iter().map(|result| format!("\n{}", task(result))).collect();
    plain(&format!("{OPENING}{}\n{tasks}", student.label()))
}

pub fn headline(result: &TaskResult) -> String {
    let score = result
        .score
        .map_or("no score yet".into(), |score| format!("{score} of {}", result.max_score));
    match result.groups.is_empty() {
        true => format!("{}: {score} ({})", result.task, result.status),
        false => format!(
            "{}: {score} ({} of {} pass)",
            result.task,
            result.passed,
            counted(result.total, "case")
        ),
    }
}

pub fn task(result: &TaskResult) -> String {
    let headline = headline(result);
    let mut text = format!("{headline}\n{}\n", "=".repeat(headline.chars().count()));
    if let Some(source) = &result.source {
        let when =
            result.submitted.as_ref().map(|time| format!(", handed in {time}")).unwrap_or_default();
        text += &format!("File: {}{when}\n", source.file);
    }
    text.extend(notes(result).iter().map(|note| format!("{note}\n")));
    text += &score_table(result);
    text += &advice(result);
    if let Some(smallest) = &result.smallest_failure {
        text += &format!(
            "\n--- The smallest failing input ({})\n{}",
            smallest.verdict,
            failure(smallest)
        );
    }
    text += &smaller_faults(result);
    for shown in &result.failures {
        text += &format!(
            "\n--- {} ({})\n{}",
            listed(&shown.cases, usize::MAX),
            shown.verdict,
            failure(shown)
        );
    }
    if !result.compiler_messages.is_empty() {
        text += &format!(
            "\n--- Compiler messages\n{}",
            indented(&result.compiler_messages, usize::MAX)
        );
    }
    text
}

fn score_table(result: &TaskResult) -> String {
    if result.groups.is_empty() {
        return String::new();
    }
    let mut rows = vec![["Group", "Passed", "Score"].map(String::from)];
    for group in &result.groups {
        let score = group.score.map_or("-".into(), |score| score.to_string());
        rows.push([
            group.name.clone(),
            format!("{}/{}", group.passed, group.total),
            format!("{score} of {}", group.marks),
        ]);
    }
    rows.extend(
        parts(result).into_iter().map(|part| [part.name.into(), String::new(), part.marks]),
    );
    let width = rows.iter().map(|[name, ..]| name.chars().count()).max().unwrap_or(0);
    let lines = rows
        .iter()
        .map(|[name, passed, score]| format!("{name:width$}  {passed:>8}  {score:>14}\n"));
    format!("\n{}", lines.collect::<String>())
}

/// A row that follows the groups in a table of scores.
pub struct PartRow {
    pub name: &'static str,
    pub marks: String,
}

/// What leads from the groups' scores to the total. Empty if nothing else counts.
pub fn parts(result: &TaskResult) -> Vec<PartRow> {
    let Some(parts) = result.parts else { return Vec::new() };
    let others = parts.named().into_iter().skip(1).filter(|&(_, marks)| marks != Marks::ZERO);
    let mut rows: Vec<PartRow> =
        others.map(|(name, marks)| PartRow { name, marks: format!("{marks:+}") }).collect();
    if !rows.is_empty() {
        rows.push(PartRow {
            name: "Total",
            marks: format!("{} of {}", parts.total(), result.max_score),
        });
    }
    rows
}

pub fn smaller_faults(result: &TaskResult) -> String {
    result
        .smaller_faults
        .iter()
        .map(|fault| format!("{} {}\n", paint(STRONG, "Also:"), fault.text))
        .collect()
}

/// Notes and adjustments, a sentence or two each.
pub fn notes(result: &TaskResult) -> Vec<String> {
    let other_task = result.looks_like.iter().map(|other| {
        format!("This looks like a program for the task `{other}`, not `{}`. Try `c4grade check --task {other}`.", result.task)
    });
    let adjustments = result.adjustments.iter().map(|adjusted| match adjusted.reason.as_str() {
        "" => adjusted.change.clone(),
        reason => format!("{}. Reason: {reason}", adjusted.change),
    });
    other_task.chain(result.notes.iter().cloned()).chain(adjustments).collect()
}

/// The diagnoses, and the hints for groups where no failing input can be shown.
pub fn advice(result: &TaskResult) -> String {
    let mistakes = result
        .diagnoses
        .iter()
        .map(|said| format!("{} {}\n", paint(STRONG, "What went wrong:"), said.in_full()));
    let hint = |group: &crate::results::GroupResult| {
        Some(format!(
            "{} {}\n",
            paint(STRONG, format!("Hint for {}:", group.name)),
            group.hint.as_ref()?
        ))
    };
    let lines: String = mistakes.chain(result.groups.iter().filter_map(hint)).collect();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}

pub fn failure(failure: &Failure) -> String {
    let mut text = format!("{}\n", failure.summary);
    if let Some(detail) = &failure.detail {
        text += &input("The input", detail, usize::MAX);
        if failure.verdict == Verdict::Wrong && detail.actual_board.is_some() {
            text += &side_by_side(&boards(detail));
        }
        text += &section(&expected_title(detail), &detail.expected, usize::MAX);
        text += &section(
            &actual_title(detail),
            if detail.actual.is_empty() { "(nothing)" } else { &detail.actual },
            usize::MAX,
        );
        text += &diff(detail, usize::MAX);
        text += &section("Why that is the answer", &detail.explanation, usize::MAX);
        text += &section("Your program's error output", &detail.stderr, usize::MAX);
    }
    text + &format!("Run it again: {}\n", failure.reproduce)
}

pub fn expected_title(detail: &Detail) -> String {
    detail
        .compared_file
        .as_ref()
        .map_or("Expected output".into(), |name| format!("Expected in {name}"))
}

pub fn actual_title(detail: &Detail) -> String {
    detail.compared_file.as_ref().map_or("Your output".into(), |name| format!("Your {name}"))
}

/// Nothing if the body is empty.
pub fn section(title: &str, body: &str, most_lines: usize) -> String {
    if body.is_empty() {
        String::new()
    } else {
        format!("{title}:\n{}", indented(body, most_lines))
    }
}

/// An input of many very short lines, on one line.
pub fn joined_input(detail: &Detail) -> Option<String> {
    let is_word = |line: &str| (1..=3).contains(&line.len()) && !line.contains(' ');
    let lines: Vec<&str> = detail.input.lines().collect();
    (lines.len() > 1 && lines.iter().all(|line| is_word(line))).then(|| lines.join(" "))
}

/// All that the program was given.
pub fn input(title: &str, detail: &Detail, most_lines: usize) -> String {
    let mut text = match joined_input(detail) {
        Some(words) => format!("{title}, one on each line: {words}\n"),
        None if detail.input.is_empty() && detail.command.is_none() && detail.given.is_empty() => {
            format!("{title} is empty.\n")
        }
        None if detail.input.is_empty() => format!("{title} has nothing on stdin.\n"),
        None => section(title, &detail.input, most_lines),
    };
    text.extend(detail.command.iter().map(|command| format!("Run as: {command}\n")));
    for file in &detail.given {
        let contents = if file.text.is_empty() { "(empty)" } else { &file.text };
        text += &section(&format!("Given the file {}", file.name), contents, most_lines);
    }
    text
}

pub fn diff(detail: &Detail, most_lines: usize) -> String {
    let coloured = |line: &String| match line.chars().next() {
        Some('-') => paint(GOOD, line),
        Some('+') => paint(BAD, line),
        _ => line.clone(),
    };
    let lines: Vec<String> = detail.diff.iter().map(coloured).collect();
    section("Difference (- expected, + yours)", &lines.join("\n"), most_lines)
}
