//! Two boards slot by slot, for a page or side by side in a terminal.

use super::failure::Reader;
use super::style::{BAD, FAINT, STRONG, WARNING, paint, plain};
use crate::results::{Failure, Picture, Verdict};
use anstyle::AnsiColor;

/// Of one board in a terminal, with the gap after it.
const COLUMN_WIDTH: usize = 34;

pub struct Board<'a> {
    pub title: &'static str,
    pub caption: &'a str,
    pub rows: Vec<Vec<Slot>>,
}

pub struct Slot {
    pub letter: char,
    pub is_in_line: bool,
    pub differs: bool,
}

/// The expected board, and the program's if it printed another. None unless the answer is wrong.
pub fn boards(failure: &Failure, reader: Reader) -> Vec<Board<'_>> {
    let detail = failure.detail.as_ref().filter(|_| failure.verdict == Verdict::Wrong);
    let Some(detail) = detail else { return Vec::new() };
    match (&detail.expected_board, &detail.actual_board) {
        (None, _) => Vec::new(),
        (Some(expected), Some(actual))
            if expected.rows != actual.rows || expected.line != actual.line =>
        {
            vec![
                board("Expected", expected, Some(actual)),
                board(reader.side(), actual, Some(expected)),
            ]
        }
        (Some(expected), _) => vec![board("Expected", expected, None)],
    }
}

/// What the marks on these boards mean, if they have any. The arguments name the marks.
pub fn key(boards: &[Board], in_line: &str, differs: &str) -> Option<String> {
    let slots: Vec<&Slot> = boards.iter().flat_map(|board| board.rows.iter().flatten()).collect();
    let mut meanings = Vec::new();
    if slots.iter().any(|slot| slot.is_in_line) {
        meanings.push(format!("{in_line} marks the winning line"));
    }
    if slots.iter().any(|slot| slot.differs) {
        meanings.push(format!("{differs} marks a slot that differs"));
    }
    (!meanings.is_empty()).then(|| meanings.join("; "))
}

fn board<'a>(title: &'static str, own: &'a Picture, other: Option<&Picture>) -> Board<'a> {
    let mut rows = Vec::new();
    for (row, letters) in own.rows.iter().enumerate() {
        let slots = letters.chars().enumerate().map(|(column, letter)| Slot {
            letter,
            is_in_line: own.line.contains(&(row, column)),
            differs: other.is_some_and(|other| letter_at(other, row, column) != Some(letter)),
        });
        rows.push(slots.collect());
    }
    Board { title, caption: &own.caption, rows }
}

fn letter_at(picture: &Picture, row: usize, column: usize) -> Option<char> {
    picture.rows.get(row)?.chars().nth(column)
}

/// Brackets mark the winning line and `!` a slot that differs, so nothing rests on colour.
pub fn side_by_side(boards: &[Board]) -> String {
    let shows_captions =
        boards.len() > 1 && boards.iter().all(|board| board.caption.chars().count() < COLUMN_WIDTH);
    let mut columns = Vec::new();
    for board in boards {
        let mut lines = vec![format!(" {}", board.title)];
        lines.extend(board.rows.iter().map(|row| row.iter().map(drawn).collect::<String>()));
        lines.extend(shows_captions.then(|| format!(" {}", board.caption)));
        columns.push(lines);
    }
    let mut screen = String::new();
    for index in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        let cells = columns.iter().filter_map(|column| column.get(index));
        screen += format!(" {}", cells.map(|cell| padded(cell)).collect::<String>()).trim_end();
        screen.push('\n');
    }
    let key = key(boards, "[ ]", "!").map(|key| paint(FAINT, format!("  ({key})")) + "\n");
    screen + &key.unwrap_or_default()
}

fn padded(cell: &str) -> String {
    format!("{cell}{}", " ".repeat(COLUMN_WIDTH.saturating_sub(plain(cell).chars().count())))
}

fn drawn(slot: &Slot) -> String {
    let style = match slot.letter {
        'W' => STRONG,
        'B' => AnsiColor::BrightBlue.on_default(),
        'R' => BAD,
        'Y' => WARNING,
        _ => FAINT,
    };
    let letter = paint(if slot.differs { style.invert() } else { style }, slot.letter);
    let [before, after] = if slot.is_in_line { ['[', ']'] } else { [' ', ' '] };
    format!("{before}{letter}{}", if slot.differs { '!' } else { after })
}
