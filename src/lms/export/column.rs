//! Which column of a sheet takes the grades, and what they are out of.

use crate::lms::sheet::{Row, Sheet, SheetKind, heading};
use crate::results::folded;
use crate::util::problem::{at_line, bad_input, refuse, suggestion};
use crate::util::text::listed;
use crate::util::{pattern, text};
use anyhow::Result;
use regex_lite::Regex;
use std::sync::LazyLock;

/// For how a sheet writes its numbers.
const MOST_ROWS_READ: usize = 200;
/// How Blackboard ends the heading of a column that is shown as something other than points.
const NOT_POINTS: [&str; 4] = ["Percentage]", "Letter]", "Text]", "Incomplete]"];

/// The column to fill.
pub struct Column<'a> {
    sheet: &'a Sheet,
    pub index: usize,
    /// The row with Canvas's maximum. Moodle has one in each row.
    points: Option<&'a Row>,
    maximum_index: usize,
}

/// What a cell is out of, and how its numbers are written.
pub struct Scale {
    pub maximum: f64,
    pub has_decimal_comma: bool,
}

/// With a decimal point or comma, and perhaps groups of thousands. `1,000` could be either, so it
/// is no number.
pub fn number(cell: &str) -> Option<f64> {
    static NUMBER: LazyLock<Regex> = pattern!(r"^\d+(?:\.\d+|,\d\d?|,\d{4,}|[.,]\d+e\+0\d)?$");
    static GROUPED: LazyLock<Regex> = pattern!(
        r"^(\d{1,3}(?:,\d{3})+)(\.\d+)$|^(\d{1,3}(?:\.\d{3})+)(,\d+)$|^(\d{1,3}(?:[ '’]\d{3})+)([.,]\d+|)$"
    );
    let cell = folded(cell);
    let plain = match GROUPED.captures(&cell).map(|parts| parts.extract()) {
        Some((_, [whole, decimals])) => whole.replace(|c: char| !c.is_ascii_digit(), "") + decimals,
        None => NUMBER.find(&cell)?.as_str().into(),
    };
    plain.replace(',', ".").parse().ok()
}

impl<'a> Column<'a> {
    /// The only column for grades, or the only one whose heading has the `wanted` words.
    pub fn choose(sheet: &'a Sheet, wanted: Option<&str>) -> Result<Column<'a>> {
        let index = choose_index(sheet, wanted)?;
        let title = sheet.header.cell(index);
        if sheet.kind == SheetKind::Blackboard && NOT_POINTS.iter().any(|own| title.contains(own)) {
            refuse!(
                "{}: `{}` does not hold points; set its primary display to Score, and download it again",
                sheet.path.display(),
                text::one_line(title)
            );
        }
        if sheet.kind != SheetKind::Canvas {
            let maximum_index = sheet.column(&["maximumgrade"]).unwrap_or(index + 1);
            return Ok(Column { sheet, index, points: None, maximum_index });
        }
        Ok(Column { sheet, index, points: Some(points_row(sheet, index)?), maximum_index: index })
    }

    pub fn scale(&self, row: &Row) -> Result<Scale> {
        let (header, kind) = (&self.sheet.header, self.sheet.kind);
        let in_heading = kind.item(header.cell(self.index)).and_then(|(_, maximum)| maximum);
        let row = if in_heading.is_some() { header } else { self.points.unwrap_or(row) };
        let cell = in_heading.unwrap_or(row.cell(self.maximum_index));
        let Some(maximum) = number(cell).filter(|&maximum| maximum > 0.0) else {
            let cause = format!(
                "the maximum `{}` is not a clear number above 0; give the assignment points, written as 20 or 20.5",
                text::shortened(cell, 30)
            );
            refuse!("{}", at_line(&self.sheet.path, row.line, cause));
        };
        // Canvas separates with semicolons in just those languages that write a decimal comma.
        let marks = self.sheet.rows.iter().take(MOST_ROWS_READ).map(|own| own.cell(self.index));
        let mut written = [cell]
            .into_iter()
            .chain(marks.filter(|own| in_heading.is_some() && number(own).is_some()));
        let last = written.find_map(|own| own.rmatches(['.', ',']).next());
        let has_decimal_comma = last.map_or(self.sheet.delimiter == b';', |last| last == ",");
        Ok(Scale { maximum, has_decimal_comma })
    }
}

/// The columns to upload, with those that are `filled`. An LMS would put back whatever has changed in
/// another assignment's since the download, and all of a Moodle worksheet is about one assignment.
pub fn with_identities(sheet: &Sheet, filled: &[usize]) -> Vec<usize> {
    let items = candidates(sheet);
    let identities = sheet.identity_columns();
    let last = sheet.column(&["endoflineindicator"]);
    let end = sheet.column(&["section"]).map_or(items[0], |last| last + 1);
    let is_kept = |at: &usize| match sheet.kind {
        _ if filled.contains(at) => true,
        SheetKind::Moodle => true,
        SheetKind::Canvas => *at < end && !items.contains(at),
        _ => identities.contains(at) || Some(*at) == last,
    };
    (0..sheet.header.length()).filter(is_kept).collect()
}

/// `Points Possible`, or in another language the first row with a number that is nobody's.
fn points_row(sheet: &Sheet, column: usize) -> Result<&Row> {
    let mut rows = sheet.rows.iter();
    let named =
        rows.clone().find(|row| (0..column).any(|at| heading(row.cell(at)) == "pointspossible"));
    let found = named.or_else(|| {
        rows.find(|row| sheet.student(row).is_none() && number(row.cell(column)).is_some())
    });
    found.ok_or_else(|| {
        bad_input!(
            "{}: it has no `Points Possible` row; export the gradebook from Canvas again",
            sheet.path.display()
        )
    })
}

fn candidates(sheet: &Sheet) -> Vec<usize> {
    let all = 0..sheet.header.width();
    if sheet.kind != SheetKind::Moodle {
        return all
            .filter(|&column| sheet.kind.item(sheet.header.cell(column)).is_some())
            .collect();
    }
    match sheet.column(&["grade"]) {
        Some(column) => vec![column],
        // In any language the grade comes just before its maximum.
        None => all
            .skip(2)
            .filter(|&column| is_one_number(sheet, column + 1) && !is_one_number(sheet, column + 2))
            .collect(),
    }
}

fn is_one_number(sheet: &Sheet, column: usize) -> bool {
    let first = sheet.rows.first().map_or("", |row| row.cell(column));
    number(first).is_some() && sheet.rows.iter().all(|row| row.cell(column) == first)
}

fn choose_index(sheet: &Sheet, wanted: Option<&str>) -> Result<usize> {
    let path = sheet.path.display();
    let candidates = candidates(sheet);
    let chosen = match wanted {
        Some(wanted) => called(sheet, &candidates, wanted),
        None => candidates.clone(),
    };
    match (&chosen[..], wanted) {
        ([column], _) => Ok(*column),
        _ if candidates.is_empty() => refuse!(
            "{path}: it has no column for grades; create the assignment, then download the sheet again"
        ),
        ([], Some(wanted)) => {
            let close = suggestion(wanted, candidates.iter().map(|&at| sheet.header.cell(at)));
            let all = headings(sheet, &candidates);
            refuse!("{path}: no column for grades is called `{wanted}`, only {all}{close}")
        }
        _ => refuse!(
            "{path}: several columns could be meant; choose one with --column: {}",
            headings(sheet, &chosen)
        ),
    }
}

/// Those whose heading is just these words, or else those whose heading has them.
fn called(sheet: &Sheet, columns: &[usize], wanted: &str) -> Vec<usize> {
    let title =
        |at| sheet.kind.item(sheet.header.cell(at)).map_or(sheet.header.cell(at), |(own, _)| own);
    let in_title = Vec::from_iter(columns.iter().filter(|&&at| holds_words(title(at), wanted)));
    let in_heading = columns.iter().filter(|&&at| holds_words(sheet.header.cell(at), wanted));
    let having = if in_title.is_empty() { in_heading.collect() } else { in_title };
    let (whole, partial): (Vec<usize>, Vec<usize>) =
        having.into_iter().partition(|&&at| holds_words(wanted, title(at)));
    if whole.is_empty() { partial } else { whole }
}

fn headings(sheet: &Sheet, columns: &[usize]) -> String {
    listed(columns.iter().map(|&column| format!("`{}`", sheet.header.cell(column))), 40)
}

/// By whole words, so that `Lab 1` is not in `Lab 10`.
fn holds_words(title: &str, wanted: &str) -> bool {
    spaced_words(title).contains(&spaced_words(wanted))
}

fn spaced_words(text: &str) -> String {
    static WORD: LazyLock<Regex> = pattern!(r"\d+(?:\.\d+)*|[^\d\s[:punct:]]+");
    WORD.find_iter(text).map(|word| format!(" {} ", word.as_str().to_lowercase())).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn thousands_are_read_wherever_the_decimals_leave_no_doubt() {
        for cell in ["1,200.00", "1.200,00", "1\u{a0}200,00", "1'200.00", "1 200", "1200,0"] {
            assert_eq!(super::number(cell), Some(1200.0), "{cell}");
        }
        for cell in ["1,200", "1,20.00", "1.200.00", "1,200,00", ""] {
            assert_eq!(super::number(cell), None, "{cell}");
        }
    }
}
