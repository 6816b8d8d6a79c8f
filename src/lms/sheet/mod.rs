//! Class lists in CSV, from an LMS or a spreadsheet: finds the header, and tells whose sheet it is.

mod classroom;
mod kind;
pub mod matching;
mod records;
mod students;

pub use kind::SheetKind;
pub use matching::Owner;
pub use records::{Changes, Row};
pub use students::{StudentRow, team_key};

use crate::results::folded;
use crate::util::files;
use crate::util::problem::{at_line, refuse};
use crate::util::text::Saved;
use anyhow::Result;
use kind::FEWEST_MOODLE_COLUMNS;
use std::path::{Path, PathBuf};
use students::{Columns, participant};

/// Several times the gradebook of a class of thousands.
const MOST_MEGABYTES: u64 = 16;
const MOST_ROWS: usize = 50_000;
/// How far down a header is looked for, under any title.
const MOST_TITLE_ROWS: usize = 20;
/// What a spreadsheet's last row starts with, if it sums up the others.
const TOTALS: [&str; 4] = ["total", "totals", "grandtotal", "average"];

/// A roster or a gradebook.
pub struct Sheet {
    pub path: PathBuf,
    pub kind: SheetKind,
    pub header: Row,
    /// Those below the header that are not blank.
    pub rows: Vec<Row>,
    pub delimiter: u8,
    columns: Columns,
    text: String,
    saved: Saved,
}

/// Without case, spaces or punctuation.
pub fn heading(text: &str) -> String {
    folded(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The first of these headings that a row has.
fn column_in(header: &Row, names: &[&str]) -> Option<usize> {
    let headings: Vec<String> = header.cells.iter().map(heading).collect();
    names.iter().find_map(|name| headings.iter().position(|heading| heading == name))
}

impl Sheet {
    pub fn has_only_columns_of(&self, other: &Sheet) -> bool {
        self.header.cells.iter().all(|title| other.column(&[&heading(title)]).is_some())
    }

    /// Refuses one past the limits before any of it is parsed.
    pub fn read(path: &Path) -> Result<Sheet> {
        // A file that cannot be measured cannot be read either, and that error says more.
        check_size(path, path.metadata().map_or(0, |file| file.len()))?;
        let bytes = files::read(path)?;
        check_size(path, bytes.len() as u64)?;
        Sheet::parse(path, &bytes)
    }

    /// `path` is for messages.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Sheet> {
        let shown = path.display();
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            refuse!("{shown}: it is a spreadsheet, not CSV; save it as CSV");
        }
        let saved = Saved::detect(bytes);
        let text = saved.decode(bytes);
        let headers = b"|\t;,".iter().filter_map(|&delimiter| header_with(&text, delimiter));
        let Some(Header { row: header, index, delimiter }) =
            headers.max_by_key(|header| header.row.width())
        else {
            refuse!(
                "{shown}: no header row names a column of ids; head one `id`, `student`, `username` or `email`"
            );
        };
        let below = records::split(&text, delimiter).skip(index + 1);
        let mut rows: Vec<Row> = below.take(MOST_ROWS + 1).collect();
        if rows.len() > MOST_ROWS {
            refuse!(
                "{shown}: it has over {MOST_ROWS} rows, which is the limit; keep only this class's"
            );
        }
        rows.retain(|row| row.cells != header.cells);
        rows.pop_if(|last| TOTALS.contains(&heading(last.cell(0)).as_str()));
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
        let kind = kind::recognise(&header, &rows);
        let columns = Columns::new(&header, kind);
        Ok(Sheet { path: path.into(), kind, header, rows, delimiter, columns, text, saved })
    }

    /// The first of these headings that the sheet has, spelt as by [`heading`].
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        column_in(&self.header, names)
    }

    /// These `columns` of the header and of these `rows`, each with its new values, saved as the file was.
    pub fn copy(&self, columns: &[usize], rows: &[(&Row, Changes)]) -> Vec<u8> {
        let mut copy = self.header.copy(&self.text, self.delimiter, columns, &Changes::new());
        for (row, changes) in rows {
            copy += &row.copy(&self.text, self.delimiter, columns, changes);
        }
        self.saved.encode(&copy)
    }
}

fn check_size(path: &Path, bytes: u64) -> Result<()> {
    if bytes > MOST_MEGABYTES << 20 {
        refuse!(
            "{}: it is over {MOST_MEGABYTES} MB, which is the limit for a sheet; check that it is the right file",
            path.display()
        );
    }
    Ok(())
}

/// A header, as one delimiter reads the text.
struct Header {
    row: Row,
    /// How many rows are above it.
    index: usize,
    delimiter: u8,
}

/// The first row that names a column of ids, or else the row above Moodle's participants.
fn header_with(text: &str, delimiter: u8) -> Option<Header> {
    let rows: Vec<Row> = records::split(text, delimiter).take(MOST_TITLE_ROWS).collect();
    let named = (0..rows.len()).filter(|&at| students::names_ids(&rows[at]));
    // A row of one cell may be a title.
    let index = named.min_by_key(|&at| rows[at].width() == 1).or_else(|| {
        rows.windows(2).position(|pair| {
            pair[0].width() >= FEWEST_MOODLE_COLUMNS
                && participant(pair[0].cell(0)).is_none()
                && participant(pair[1].cell(0)).is_some()
        })
    })?;
    Some(Header { row: rows[index].clone(), index, delimiter })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::util::seeded(2000))]

        #[test]
        fn any_bytes_are_refused_or_read(start in "(Identifier|Student,ID,Section|id;name|a,b,c,d,e\nP 1)?", rest: Vec<u8>) {
            let bytes = [start.as_bytes(), &rest].concat();
            if let Ok(sheet) = Sheet::parse(Path::new("s.csv"), &bytes) {
                prop_assert!(sheet.rows.iter().filter_map(|row| sheet.student(row)).all(|student| !student.id.is_empty()));
                let rows = Vec::from_iter(sheet.rows.iter().map(|row| (row, [(3, "1".into())].into())));
                prop_assert!(!sheet.copy(&[0, 3], &rows).is_empty());
            }
        }
    }
}
