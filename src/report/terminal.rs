//! What `check` prints: the verdicts, and then one problem, on one screen.

use super::board::{boards, side_by_side};
use super::failure::{self, Reader};
use super::outline::Outline;
use super::style::{BAD, GOOD, STRONG, WARNING, paint, plain};
use super::text;
use crate::results::{Failure, Outcome, Status, TaskResult, Verdict};
use crate::util::text::{counted, listed};
use std::collections::BTreeMap;

const CONTEXT_LINES: usize = 1;
const MOST_COMPILER_LINES: usize = 12;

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

/// The whole screen.
pub fn check(result: &TaskResult, extent: Extent) -> String {
    verdicts(result, extent) + &findings(result, extent)
}

/// The top of the screen, which needs no search for causes.
pub fn verdicts(result: &Outcome, extent: Extent) -> String {
    if result.status == Status::CompileError {
        return paint(BAD, "It does not compile.") + "\n";
    }
    let passes = format!("Passed {} of {}", result.passed, counted(result.total, extent.noun()));
    if result.passed == result.total {
        return format!("{}.\n", paint(GOOD, passes));
    }
    let mut counts = BTreeMap::<Verdict, usize>::new();
    for case in result.cases.iter().filter(|case| case.verdict != Verdict::Pass) {
        *counts.entry(case.verdict).or_default() += 1;
    }
    let counts = counts.iter().map(|(verdict, count)| format!("{count} {verdict}"));
    let screen = format!("{}: {}.\n", paint(BAD, passes), listed(counts, usize::MAX));
    let failing = result.groups.iter().filter(|group| group.passed < group.total);
    let failing =
        failing.map(|group| format!("{} ({} of {} pass)", group.name, group.passed, group.total));
    match listed(failing, 3) {
        groups if groups.is_empty() || result.groups.len() == 1 => screen,
        groups => format!("{screen}Failing groups: {groups}\n"),
    }
}

/// The rest of the screen: the cause, the smallest failing input, and whatever else there is.
pub fn findings(result: &TaskResult, extent: Extent) -> String {
    let outline = Outline::new(result, CONTEXT_LINES);
    let mut screen = String::new();
    if result.passed == result.total && result.smallest_failure.is_some() {
        screen += &format!("{}\n", paint(BAD, "But a generated input fails."));
    }
    if result.status == Status::Error {
        screen.extend(result.flags.iter().map(|flag| format!("{}\n", flag.text)));
    }
    screen += &notes(outline.leading_notes());
    let mut paragraphs =
        Vec::from_iter(outline.first.iter().map(|first| text::cause(outline.first_title(), first)));
    let mut closing = text::hints(&outline) + &notes(&outline.closing_notes());
    if outline.is_refused_by_compiler() {
        paragraphs.extend(outline.later.iter().map(|later| text::cause("Also", later)));
        let messages = &result.compiler_messages;
        paragraphs.push(text::section("The compiler says", messages, MOST_COMPILER_LINES));
    } else if result.looks_like.is_none() {
        paragraphs.extend(outline.example.map(|shown| example(&outline, shown, extent)));
        paragraphs.push(outline.later.iter().map(|later| text::cause("Also", later)).collect());
        closing += &compiler_warnings(result, extent);
    }
    paragraphs.push(closing);
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    screen.extend(paragraphs.iter().map(|paragraph| format!("\n{paragraph}")));
    screen
}

fn notes(notes: &[String]) -> String {
    notes.iter().map(|note| format!("{} {note}\n", paint(WARNING, "Note:"))).collect()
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

fn example(outline: &Outline, shown: &Failure, extent: Extent) -> String {
    let summary = outline.example_summary().map(|words| format!("{words}\n")).unwrap_or_default();
    if extent.is_one_run() {
        return summary + &failure::in_full(shown);
    }
    let mut screen = String::new();
    if let Some(detail) = &shown.detail {
        screen += &failure::input(&paint(STRONG, outline.example_title()), detail, 4);
        let boards = boards(shown, Reader::Student);
        screen += &match (shown.verdict, boards.len()) {
            (Verdict::Wrong, 2) => side_by_side(&boards),
            // The reason for the answer says more than the same board twice.
            (Verdict::Wrong, 1) if detail.actual_board.is_some() => {
                beside(&side_by_side(&boards), &format!("Why:\n{}", detail.explanation))
            }
            (Verdict::Wrong | Verdict::Format, _) => failure::diff(detail, 7),
            _ => text::section("Your program's error output", &detail.stderr, 4),
        };
        screen += &text::section(failure::JUDGE_TITLE, &detail.judges_message, 12);
    }
    screen + &summary + &failure::run_again(shown)
}

fn beside(board: &str, words: &str) -> String {
    const BOARD_WIDTH: usize = 28;
    let mut words = words.lines();
    let mut screen = String::new();
    for line in board.lines() {
        let room = BOARD_WIDTH.checked_sub(plain(line).chars().count());
        let beside = room.and_then(|room| Some(" ".repeat(room) + words.next()?));
        screen += &format!("{line}{}\n", beside.unwrap_or_default());
    }
    screen + if words.next().is_some() { "  …\n" } else { "" }
}
