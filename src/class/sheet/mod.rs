//! Class lists in CSV, from an LMS or a spreadsheet: finds the header, and tells whose sheet it is.

mod records;
mod students;

pub use records::Row;
pub use students::find_by_name;

use crate::util::files;
use crate::util::problem::{at_line, refuse};
use crate::util::text::Saved;
use anyhow::Result;
use std::path::{Path, PathBuf};
use students::participant;

/// How far down a header is looked for, under any title.
const MOST_TITLE_ROWS: usize = 20;
/// Tells a translated Moodle worksheet from a plain list.
const FEWEST_MOODLE_COLUMNS: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Canvas,
    Moodle,
    Other,
}

pub struct Sheet {
    pub path: PathBuf,
    pub kind: Kind,
    pub header: Row,
    /// Those below the header that are not blank.
    pub rows: Vec<Row>,
    pub delimiter: u8,
    text: String,
    saved: Saved,
}

/// Without case, spaces or punctuation.
pub fn heading(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn column_in(header: &Row, name: &str) -> Option<usize> {
    header.cells.iter().position(|cell| heading(cell) == name)
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Sheet> {
        Sheet::parse(path, &files::read(path)?)
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Sheet> {
        let shown = path.display();
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            refuse!("{shown}: it is a spreadsheet, not CSV; save it as CSV");
        }
        let saved = Saved::detect(bytes);
        let text = saved.decode(bytes);
        let readings = b"|\t;,".iter().filter_map(|&delimiter| {
            let rows = records::split(&text, delimiter);
            Some((header_among(&rows)?, rows, delimiter))
        });
        let Some((at, mut rows, delimiter)) =
            readings.max_by_key(|(at, rows, _)| rows[*at].width())
        else {
            refuse!(
                "{shown}: no header row names a column of ids; head one `id`, `student`, `username` or `email`"
            );
        };
        let header = rows.drain(..=at).next_back().expect("the header is one of the rows");
        rows.retain(|row| row.cells != header.cells);
        for row in &rows {
            let cause = if row.width() > header.cells.len() {
                "this row has more cells than the header; put quotes around a cell that holds the separator"
            } else if row.has_open_quote(&text) {
                "a quote opens here and never closes; add or remove one"
            } else {
                continue;
            };
            refuse!("{}", at_line(path, row.line, cause));
        }
        let kind = kind_of(&header, &rows);
        Ok(Sheet { path: path.into(), kind, header, rows, delimiter, text, saved })
    }

    /// The first of these headings that the sheet has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| column_in(&self.header, name))
    }

    pub fn has_columns_of(&self, other: &Sheet) -> bool {
        heading(&self.header.cells.concat()) == heading(&other.header.cells.concat())
    }

    /// The file's own bytes but for these cells, which come in the order of their rows.
    pub fn with_cells(&self, column: usize, changes: &[(&Row, String)]) -> Vec<u8> {
        let mut text = self.text.clone();
        for (row, value) in changes.iter().rev() {
            row.set_cell(&mut text, self.delimiter, column, value);
        }
        self.saved.encode(&text)
    }
}

/// The first row that names a column of ids, or else the row above Moodle's participants.
fn header_among(rows: &[Row]) -> Option<usize> {
    let top = || 0..rows.len().min(MOST_TITLE_ROWS);
    let named = top().filter(|&at| students::names_ids(&rows[at]));
    let is_participant =
        |at: usize| rows.get(at).is_some_and(|row| participant(row.cell(0)).is_some());
    let is_translated = |&at: &usize| {
        rows[at].width() >= FEWEST_MOODLE_COLUMNS && !is_participant(at) && is_participant(at + 1)
    };
    // A row of one cell may be a title.
    named.min_by_key(|&at| rows[at].width() == 1).or_else(|| top().find(is_translated))
}

fn kind_of(header: &Row, rows: &[Row]) -> Kind {
    let has = |name| column_in(header, name).is_some();
    let identifier = column_in(header, "identifier");
    let is_participant = |row: &&Row| participant(row.cell(identifier.unwrap_or(0))).is_some();
    let participants = rows.iter().filter(is_participant).count();
    if has("student") && has("id") && (has("section") || has("sisloginid")) {
        Kind::Canvas
    } else if participants == 0 {
        Kind::Other
    } else if identifier.is_some() && has("maximumgrade")
        || participants == rows.len()
            && (identifier.is_some() || header.width() >= FEWEST_MOODLE_COLUMNS)
    {
        Kind::Moodle
    } else {
        Kind::Other
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::util::seeded())]

        #[test]
        fn any_bytes_are_refused_or_copied_unchanged(start in "(Identifier|Student,ID,Section|id;name|a,b,c,d,e\nP 1)?", rest: Vec<u8>) {
            let bytes = [start.as_bytes(), &rest].concat();
            if let Ok(sheet) = Sheet::parse(Path::new("s.csv"), &bytes) {
                prop_assert!(sheet.rows.iter().filter_map(|row| sheet.student(row)).all(|student| !student.ids.is_empty()));
                prop_assert_eq!(sheet.with_cells(0, &[]), bytes);
            }
        }
    }
}
