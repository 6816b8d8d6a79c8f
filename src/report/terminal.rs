//! What `check` prints: one problem, on one screen.

use super::board::{boards, side_by_side};
use super::style::{BAD, GOOD, STRONG, WARNING, indented, paint};
use super::text;
use crate::results::{Failure, Status, TaskResult, Verdict};
use crate::util::text::{counted, listed};
use std::collections::BTreeMap;

/// What a program was run on.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    PublicCases,
    AllCases,
    OneCase,
    OneInput,
}

impl Extent {
    fn noun(self) -> &'static str {
        match self {
            Extent::PublicCases => "public case",
            Extent::AllCases | Extent::OneCase => "case",
            Extent::OneInput => "input",
        }
    }

    /// One run is shown whole.
    fn is_one_run(self) -> bool {
        matches!(self, Extent::OneCase | Extent::OneInput)
    }
}

pub fn check(result: &TaskResult, extent: Extent) -> String {
    let mut screen = outcome(result, extent.noun());
    if result.status == Status::Error {
        screen.extend(result.flags.iter().map(|flag| format!("{flag}\n")));
    }
    screen.extend(
        text::notes(result).iter().map(|note| format!("{} {note}\n", paint(WARNING, "Note:"))),
    );
    if result.status == Status::CompileError {
        return screen + &indented(&result.compiler_messages, 16);
    }
    if result.looks_like.is_some() {
        return screen;
    }
    screen += &text::advice(result);
    match (&result.smallest_failure, result.failures.first()) {
        (_, Some(failure)) if extent.is_one_run() => screen += &text::failure(failure),
        (Some(smallest), _) => screen += &briefly("The smallest failing input", smallest),
        (None, Some(failure)) => screen += &briefly(&listed(&failure.cases, 1), failure),
        (None, None) => {}
    }
    screen + &text::smaller_faults(result) + &compiler_warnings(result, extent)
}

fn compiler_warnings(result: &TaskResult, extent: Extent) -> String {
    let warnings: Vec<&str> =
        result.compiler_messages.lines().filter(|line| line.contains("warning:")).collect();
    let Some(first) = warnings.first() else { return String::new() };
    if extent.is_one_run() {
        return text::section("Compiler messages", &result.compiler_messages, usize::MAX);
    }
    let title = format!("{}, the first:", counted(warnings.len(), "compiler warning"));
    format!("{} {first}\n", paint(WARNING, title))
}

fn outcome(result: &TaskResult, noun: &str) -> String {
    if result.status == Status::CompileError {
        return paint(BAD, "It does not compile.") + "\n";
    }
    let mut counts = BTreeMap::<Verdict, usize>::new();
    result
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Pass)
        .for_each(|case| *counts.entry(case.verdict).or_default() += 1);
    let passes = format!("Passed {} of {}", result.passed, counted(result.total, noun));
    if result.passed == result.total {
        let but =
            if result.smallest_failure.is_some() { ", but a generated input fails." } else { "." };
        return format!("{}{but}\n", paint(GOOD, passes));
    }
    let verdicts =
        listed(counts.iter().map(|(verdict, count)| format!("{count} {verdict}")), usize::MAX);
    let failing = result.groups.iter().filter(|group| group.passed < group.total);
    match listed(
        failing.map(|group| format!("{} ({} of {} pass)", group.name, group.passed, group.total)),
        3,
    ) {
        groups if groups.is_empty() || result.total == 1 => {
            format!("{}: {verdicts}.\n", paint(BAD, passes))
        }
        groups => {
            format!("{}: {verdicts}.\nFailing groups: {groups}\n", paint(BAD, passes))
        }
    }
}

fn briefly(title: &str, failure: &Failure) -> String {
    let mut screen = String::from("\n");
    if let Some(detail) = &failure.detail {
        screen += &text::input(&paint(STRONG, title), detail, 4);
        let pictures = detail.expected_board.as_ref().zip(detail.actual_board.as_ref());
        screen += &match (failure.verdict, pictures) {
            (Verdict::Wrong, Some((a, b))) if (&a.rows, &a.line) != (&b.rows, &b.line) => {
                side_by_side(&boards(detail))
            }
            // The reason for the answer says more than the same board twice.
            (Verdict::Wrong, Some((a, b))) if a != b => beside(
                &side_by_side(&boards(detail)[..1]),
                &format!("Why:\n{}", detail.explanation),
            ),
            (Verdict::Wrong | Verdict::Format, _) => text::diff(detail, 7),
            _ => text::section("Your program's error output", &detail.stderr, 4),
        };
    }
    screen + &format!("{}\nRun it again: {}\n", failure.summary, failure.reproduce)
}

fn beside(board: &str, words: &str) -> String {
    let mut words = words.lines();
    let line = |line: &str| {
        let padding = " ".repeat(28usize.saturating_sub(super::style::plain(line).chars().count()));
        format!("{line}{padding}{}", words.next().unwrap_or("")).trim_end().to_owned() + "\n"
    };
    board.lines().map(line).collect::<String>()
        + if words.next().is_some() { "  …\n" } else { "" }
}
