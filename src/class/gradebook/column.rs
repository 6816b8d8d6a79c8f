//! Which column of a sheet takes the grades, and what they are out of.

use crate::class::sheet::{Kind, Row, Sheet, heading};
use crate::util::problem::{at_line, bad_input, refuse, suggestion};
use crate::util::text::listed;
use crate::util::{pattern, text};
use anyhow::Result;
use regex_lite::Regex;
use std::sync::LazyLock;

/// With whether it is written with a decimal comma. `1,000` could be either, so it is neither.
pub fn number(cell: &str) -> Option<(f64, bool)> {
    static NUMBER: LazyLock<Regex> = pattern!(r"^\d+(?:\.\d+|,\d\d?|,\d{4,})?$");
    NUMBER
        .is_match(cell)
        .then(|| Some((cell.replace(',', ".").parse().ok()?, cell.contains(','))))?
}

/// With whether grades are to be written with a decimal comma.
pub fn maximum(sheet: &Sheet, row: &Row, column: usize) -> Result<(f64, bool)> {
    let (row, cell) = match sheet.kind {
        Kind::Canvas => {
            let is_points =
                |row: &&Row| (0..column).any(|cell| heading(row.cell(cell)) == "pointspossible");
            let translated = || {
                sheet
                    .rows
                    .iter()
                    .find(|row| sheet.student(row).is_none() && number(row.cell(column)).is_some())
            };
            let row = sheet.rows.iter().find(is_points).or_else(translated);
            let row = row.ok_or_else(|| {
                bad_input!(
                    "{}: it has no `Points Possible` row; export the gradebook from Canvas again",
                    sheet.path.display()
                )
            })?;
            (row, row.cell(column))
        }
        _ => (row, row.cell(sheet.column(&["maximumgrade"]).unwrap_or(column + 1))),
    };
    let cause = || {
        format!(
            "the maximum `{}` is not a clear number above 0; give the assignment points, written as 20 or 20.5",
            text::shortened(cell, 30)
        )
    };
    let (maximum, has_comma) = number(cell)
        .filter(|(maximum, _)| *maximum > 0.0)
        .ok_or_else(|| bad_input!("{}", at_line(&sheet.path, row.line, cause())))?;
    // Canvas separates with semicolons in just those languages that write a decimal comma.
    Ok((maximum, has_comma || sheet.delimiter == b';' && !cell.contains('.')))
}

pub fn choose(sheet: &Sheet, wanted: Option<&str>) -> Result<usize> {
    static ASSIGNMENT: LazyLock<Regex> = pattern!(r"\(\d+\)$");
    let (all, title) = (0..sheet.header.width(), |column: usize| sheet.header.cell(column));
    let is_maximum = |column: usize| {
        sheet.rows.iter().all(|row| {
            number(row.cell(column)).is_some() && row.cell(column) == sheet.rows[0].cell(column)
        })
    };
    let candidates: Vec<usize> = match sheet.column(&["grade"]) {
        _ if sheet.kind == Kind::Canvas => {
            all.filter(|&column| ASSIGNMENT.is_match(title(column))).collect()
        }
        Some(column) => vec![column],
        // In any language the grade comes just before its maximum.
        None => all
            .skip(2)
            .filter(|&column| is_maximum(column + 1) && !is_maximum(column + 2))
            .collect(),
    };
    let fitting = |fits: &dyn Fn(&str) -> bool| {
        candidates.iter().copied().filter(|&column| fits(title(column))).collect::<Vec<_>>()
    };
    let mut chosen = fitting(&|title| wanted.is_none_or(|wanted| holds_words(title, wanted)));
    let whole = fitting(&|title| {
        wanted.is_some_and(|wanted| {
            holds_words(title, wanted) && holds_words(wanted, &ASSIGNMENT.replace(title, ""))
        })
    });
    if !whole.is_empty() {
        chosen = whole;
    }
    let (path, names) = (sheet.path.display(), |columns: &[usize]| {
        listed(columns.iter().map(|&c| format!("`{}`", title(c))), 40)
    });
    match (&chosen[..], wanted) {
        ([column], _) => Ok(*column),
        _ if candidates.is_empty() => refuse!(
            "{path}: it has no column for grades; create the assignment, then download the sheet again"
        ),
        ([], Some(wanted)) => {
            let close = suggestion(wanted, candidates.iter().map(|&column| title(column)));
            refuse!(
                "{path}: no column for grades is called `{wanted}`, only {}{close}",
                names(&candidates)
            )
        }
        _ => refuse!(
            "{path}: several columns could be meant; choose one with --column: {}",
            names(&chosen)
        ),
    }
}

/// By whole words, so that `Lab 1` is not in `Lab 10`.
fn holds_words(title: &str, wanted: &str) -> bool {
    static WORD: LazyLock<Regex> = pattern!(r"\d+(?:\.\d+)*|[^\d\s[:punct:]]+");
    let words = |text: &str| -> String {
        WORD.find_iter(text).map(|word| format!(" {} ", word.as_str().to_lowercase())).collect()
    };
    words(title).contains(&words(wanted))
}
