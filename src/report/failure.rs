//! One failure as text, and the titles and keys that the page shares with it.

use super::board::{self, side_by_side};
use super::style::{BAD, FAINT, GOOD, STRONG, paint};
use super::text::section;
use crate::results::{Detail, Failure, Speaker, TranscriptLine};

/// Said in place of a command, for a revealed case that no command in a kit can repeat.
pub const NOT_IN_KIT: &str =
    "This case is hidden, so `c4grade check` does not have it. Run the program on it by hand.";

/// Whom a report speaks to.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Student,
    Staff,
}

impl Reader {
    /// What the program's side of a comparison is called.
    pub fn side(self) -> &'static str {
        match self {
            Reader::Student => "Yours",
            Reader::Staff => "Printed",
        }
    }

    /// "Your output", or "The student's output".
    pub fn owns(self, noun: &str) -> String {
        match self {
            Reader::Student => format!("Your {noun}"),
            Reader::Staff => format!("The student's {noun}"),
        }
    }
}

/// All but its summary.
pub fn in_full(failure: &Failure) -> String {
    let Some(detail) = &failure.detail else { return run_again(failure) };
    let mut text = input("The input", detail, usize::MAX);
    let boards = board::boards(failure, Reader::Student);
    if !boards.is_empty() {
        text += &side_by_side(&boards);
    }
    if has_expected(detail) {
        text += &section(&expected_title(detail), or_nothing(&detail.expected), usize::MAX);
        text += &section(
            &actual_title(detail, Reader::Student),
            or_nothing(&detail.actual),
            usize::MAX,
        );
    } else {
        text += &section(&actual_title(detail, Reader::Student), &detail.actual, usize::MAX);
    }
    if diff_adds_something(detail) {
        text += &diff(detail, usize::MAX);
    }
    text += &section(JUDGE_TITLE, &detail.judges_message, usize::MAX);
    text += &section("Why that is the answer", &detail.explanation, usize::MAX);
    text += &section("Your program's error output", &detail.stderr, usize::MAX);
    text + &run_again(failure)
}

pub fn run_again(failure: &Failure) -> String {
    match failure.reproduce.as_str() {
        "" => format!("{NOT_IN_KIT}\n"),
        command => format!("Run it again: {command}\n"),
    }
}

pub fn or_nothing(output: &str) -> &str {
    match output {
        "" => "(nothing)",
        blank if blank.trim().is_empty() => "(only white space)",
        output => output,
    }
}

pub fn expected_title(detail: &Detail) -> String {
    let file = detail.compared_file.as_ref();
    file.map_or("Expected output".into(), |name| format!("Expected in {name}"))
}

pub fn actual_title(detail: &Detail, reader: Reader) -> String {
    reader.owns(detail.compared_file.as_deref().unwrap_or("output"))
}

/// A game's moves, which would take a line each, on one line.
pub fn joined_moves(detail: &Detail) -> Option<String> {
    let lines: Vec<&str> = detail.input.lines().collect();
    let are_moves = detail.expected_board.is_some() && lines.iter().all(|line| line.len() == 1);
    (are_moves && lines.len() > 1).then(|| lines.join(" "))
}

/// All that the program was given.
pub fn input(title: &str, detail: &Detail, most_lines: usize) -> String {
    let mut text = match joined_moves(detail) {
        _ if !detail.code.is_empty() => {
            section("The test", &detail.code, most_lines.saturating_mul(3))
        }
        _ if !detail.transcript.is_empty() => {
            transcript(&detail.transcript, most_lines.saturating_mul(3))
        }
        Some(moves) => format!("{title} (one move on each line): {moves}\n"),
        None if detail.input.is_empty() && detail.command.is_none() && detail.given.is_empty() => {
            format!("{title} is empty.\n")
        }
        None if detail.input.is_empty() => format!("{title} has nothing on stdin.\n"),
        None => section(title, or_nothing(&detail.input), most_lines),
    };
    text.extend(detail.command.iter().map(|command| format!("Run as: {command}\n")));
    for file in &detail.given {
        let contents = if file.text.is_empty() { "(empty)" } else { &file.text };
        text += &section(&format!("Given the file {}", file.name), contents, most_lines);
    }
    text
}

/// A unit test or a referee has no output to compare with.
pub fn has_expected(detail: &Detail) -> bool {
    detail.code.is_empty()
        && (detail.transcript.is_empty() || !detail.expected.is_empty() || !detail.diff.is_empty())
}

pub const JUDGE_TITLE: &str = "The task's judge adds";
pub const TRANSCRIPT_TITLE: &str = "The run (< printed, > typed, ✗ the first wrong turn)";

/// What stands before a line of a transcript.
pub fn margin(line: &TranscriptLine) -> String {
    let side = match line.speaker {
        Speaker::Program => '<',
        Speaker::Input => '>',
        Speaker::Grader => ' ',
    };
    format!("{} {side} ", if line.is_wrong { '✗' } else { ' ' })
}

/// Of a long one, the lines that lead up to the first wrong turn.
fn transcript(lines: &[TranscriptLine], most_lines: usize) -> String {
    let wrong = lines.iter().position(|line| line.is_wrong).unwrap_or(lines.len());
    let skipped = (wrong + 2).min(lines.len()).saturating_sub(most_lines);
    let shown = lines[skipped..].iter().map(|line| {
        let words = format!("{}{}", margin(line), line.text);
        match line.speaker {
            _ if line.is_wrong => paint(BAD, words),
            Speaker::Input => paint(STRONG, words),
            Speaker::Grader => paint(FAINT, words),
            Speaker::Program => words,
        }
    });
    let all = Vec::from_iter((skipped > 0).then(|| "    …".into()).into_iter().chain(shown));
    section(TRANSCRIPT_TITLE, &all.join("\n"), most_lines.saturating_add(1))
}

/// Beside the two outputs, a diff of single lines that differ plainly would only repeat them.
pub fn diff_adds_something(detail: &Detail) -> bool {
    let is_plain = [&detail.expected, &detail.actual]
        .iter()
        .all(|text| text.lines().count() <= 1 && text.len() < 60);
    !detail.diff.is_empty() && (!is_plain || diff_key(&detail.diff).is_some())
}

/// Nothing if there is no diff.
pub fn diff(detail: &Detail, most_lines: usize) -> String {
    let coloured = detail.diff.iter().map(|line| match line.chars().next() {
        Some('-') => paint(GOOD, line),
        Some('+') => paint(BAD, line),
        _ => line.clone(),
    });
    let lines = coloured.collect::<Vec<_>>().join("\n");
    let shown = &detail.diff[..detail.diff.len().min(most_lines)];
    let key = diff_key(shown).map(|key| paint(FAINT, format!("  ({key})")) + "\n");
    section("Difference (- expected, + yours)", &lines, most_lines) + &key.unwrap_or_default()
}

/// What the symbols in these lines of a diff mean, if they have any.
pub fn diff_key(diff: &[String]) -> Option<String> {
    let symbols = [('·', "a space"), ('→', "a tab"), ('↵', "a newline")];
    let used = symbols.into_iter().filter(|(symbol, _)| {
        diff.iter().any(|line| line.starts_with(['-', '+']) && line.contains(*symbol))
    });
    let meanings: Vec<String> = used.map(|(symbol, name)| format!("{symbol} is {name}")).collect();
    (!meanings.is_empty()).then(|| meanings.join(", "))
}
