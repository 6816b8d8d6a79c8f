//! Two boards slot by slot, for a page or side by side in a terminal.

use super::failure::Reader;
use super::style::{BAD, FAINT, STRONG, WARNING, paint};
use crate::results::{Failure, Picture, Verdict};
use anstyle::AnsiColor;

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
    let slot = |row: usize, column: usize, letter: char| {
        let theirs =
            other.map(|other| other.rows.get(row).and_then(|letters| letters.chars().nth(column)));
        Slot {
            letter,
            is_in_line: own.line.contains(&(row, column)),
            differs: theirs.is_some_and(|t| t != Some(letter)),
        }
    };
    let row = |(row, letters): (usize, &String)| {
        letters.chars().enumerate().map(|(c, l)| slot(row, c, l)).collect()
    };
    Board { title, caption: &own.caption, rows: own.rows.iter().enumerate().map(row).collect() }
}

/// Brackets mark the winning line and `!` a slot that differs, so nothing rests on colour.
pub fn side_by_side(boards: &[Board]) -> String {
    const WIDTH: usize = 34;
    let slot = |slot: &Slot| {
        let style = match slot.letter {
            'W' => STRONG,
            'B' => AnsiColor::BrightBlue.on_default(),
            'R' => BAD,
            'Y' => WARNING,
            _ => FAINT,
        };
        let letter = paint(if slot.differs { style.invert() } else { style }, slot.letter);
        let (before, after) = if slot.is_in_line { ('[', ']') } else { (' ', ' ') };
        format!("{before}{letter}{}", if slot.differs { '!' } else { after })
    };
    let column = |board: &Board| {
        let rows =
            board.rows.iter().map(|row| (row.iter().map(slot).collect::<String>(), row.len() * 3));
        let caption = Some(board.caption).filter(|_| {
            boards.iter().all(|b| boards.len() > 1 && b.caption.chars().count() < WIDTH)
        });
        let words = |text: &str| (format!(" {text}"), text.chars().count() + 1);
        [words(board.title)].into_iter().chain(rows).chain(caption.map(words)).collect::<Vec<_>>()
    };
    let columns: Vec<_> = boards.iter().map(column).collect();
    let line = |index: usize| {
        let cells = columns.iter().filter_map(|column| column.get(index));
        let padded = cells
            .map(|(text, width)| format!("{text}{}", " ".repeat(WIDTH.saturating_sub(*width))));
        format!(" {}", padded.collect::<String>()).trim_end().to_owned() + "\n"
    };
    let drawn: String = (0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect();
    let key = key(boards, "[ ]", "!").map(|key| paint(FAINT, format!("  ({key})")) + "\n");
    drawn + &key.unwrap_or_default()
}
