//! Two boards slot by slot, for a page or side by side in a terminal.

use super::style::{BAD, FAINT, STRONG, WARNING, paint};
use crate::results::{Detail, Picture};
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

/// The expected board, and the program's if it printed one.
pub fn boards(detail: &Detail) -> Vec<Board<'_>> {
    let (expected, actual) = (detail.expected_board.as_ref(), detail.actual_board.as_ref());
    let sides = [
        ("Expected", expected, actual),
        ("Yours", actual.filter(|_| expected.is_some()), expected),
    ];
    sides.into_iter().filter_map(|(title, own, other)| Some(board(title, own?, other))).collect()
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
    (0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
}
