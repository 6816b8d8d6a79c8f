//! Class lists in CSV, from an LMS or a spreadsheet: reading them, and changing single cells.

use crate::problem::{at_line, refuse};
use crate::text::Saved;
use crate::{files, pattern};
use anyhow::Result;
use regex_lite::Regex;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Headings of columns that identify a student, the best first, as [`heading`] spells them.
const ID_HEADINGS: [&str; 17] = [
    "identifier",
    "id",
    "studentid",
    "userid",
    "username",
    "sid",
    "idnumber",
    "studentnumber",
    "orgdefinedid",
    "sisuserid",
    "sisloginid",
    "login",
    "loginid",
    "student",
    "email",
    "emailaddress",
    "githubusername",
];

/// How far down a header is looked for, under any title.
const MOST_TITLE_ROWS: usize = 20;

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

#[derive(Clone)]
pub struct Row {
    pub line: usize,
    cells: Vec<String>,
    span: Range<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.cells.iter().position(|cell| heading(cell) == name)
    }
}

/// Without case, spaces or punctuation.
pub fn heading(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The number in Moodle's `Participant 42`, in any language. Some have no space before it.
fn participant(cell: &str) -> Option<&str> {
    static PARTICIPANT: LazyLock<Regex> =
        pattern!(r"^(?:[A-Z][^\d@]{4,}|[^\d@]*[^\x00-\x7f][^\d@]*|[^\d@]+ )([1-9]\d*)$");
    Some(PARTICIPANT.captures(cell)?.get(1)?.as_str())
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Sheet> {
        Sheet::parse(path, &files::read(path)?)
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Sheet> {
        let shown = path.display();
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            refuse!("{shown}: it is a spreadsheet, not CSV; save it as CSV");
        }
        let saved = Saved::detect(bytes);
        let text = saved.decode(bytes);
        let readings = b"|\t;,".iter().filter_map(|&delimiter| {
            let rows = split(&text, delimiter);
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
        if let Some(row) = rows.iter().find(|row| row.width() > header.cells.len()) {
            let cause = "this row has more cells than the header; put quotes around a cell that holds the separator";
            refuse!("{}", at_line(path, row.line, cause));
        }
        if let Some(row) = rows.iter().find(|row| {
            text[row.span.clone()].matches('"').count() % 2 == 1
                && row.cells.iter().any(|c| c.contains('\n'))
        }) {
            refuse!(
                "{}",
                at_line(path, row.line, "a quote opens here and never closes; add or remove one")
            );
        }
        let has = |name| header.column(name).is_some();
        let kind = match () {
            _ if has("student") && has("id") && (has("section") || has("sisloginid")) => {
                Kind::Canvas
            }
            _ if !rows.is_empty()
                && rows.iter().all(|row| {
                    participant(row.cell(header.column("identifier").unwrap_or(0))).is_some()
                })
                && (has("identifier") || header.width() >= 5) =>
            {
                Kind::Moodle
            }
            _ => Kind::Other,
        };
        Ok(Sheet { path: path.into(), kind, header, rows, delimiter, text, saved })
    }

    /// The first of these headings that the sheet has.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.header.column(name))
    }

    /// All that identifies the student in a row, the LMS's own id first. None in any other row.
    pub fn ids(&self, row: &Row) -> Vec<String> {
        let is_name = |name: &&str| *name == "student" && self.column(&ID_HEADINGS[..13]).is_some();
        let mut columns: Vec<usize> = ID_HEADINGS
            .into_iter()
            .filter(|n| !is_name(n))
            .filter_map(|n| self.header.column(n))
            .collect();
        if self.kind == Kind::Moodle && self.column(&["identifier"]).is_none() {
            columns.insert(0, 0);
            columns.extend((1..row.width()).filter(|&column| row.cell(column).contains('@')));
        }
        if self.kind == Kind::Canvas && row.cell(columns[0]).is_empty() {
            return Vec::new();
        }
        let mut ids: Vec<&str> = columns.into_iter().map(|column| row.cell(column)).collect();
        if self.kind == Kind::Moodle {
            ids.insert(0, participant(ids[0]).unwrap_or_default());
        }
        ids.into_iter().filter(|id| !id.is_empty()).map(as_typed).collect()
    }

    pub fn name(&self, row: &Row) -> Option<String> {
        let cell = |names: &[&str]| self.column(names).map(|column| row.cell(column).to_owned());
        let parts =
            cell(&["firstname", "givenname"]).zip(cell(&["lastname", "surname", "familyname"]));
        let translated = (self.kind == Kind::Moodle).then(|| row.cell(1).to_owned());
        let student = cell(&["student"]).filter(|name| self.ids(row).first() != Some(name));
        let name = cell(&["fullname", "name", "studentname"])
            .or(parts.map(|(first, last)| format!("{first} {last}")));
        name.or(student).or(translated).filter(|name| !name.trim().is_empty())
    }

    /// The file's own bytes but for these cells, which come in the order of their rows.
    pub fn with_cells(&self, column: usize, changes: &[(&Row, String)]) -> Vec<u8> {
        let delimiter = char::from(self.delimiter);
        let mut text = self.text.clone();
        for (row, value) in changes.iter().rev() {
            let record = self.text[row.span.clone()].trim_end_matches(['\r', '\n']);
            let ends = cell_ends(record, self.delimiter);
            let value =
                if value.contains(delimiter) { format!("\"{value}\"") } else { value.clone() };
            let (start, end, padding) = match ends.get(column) {
                Some(&end) => (column.checked_sub(1).map_or(0, |before| ends[before] + 1), end, 0),
                None => (record.len(), record.len(), column + 1 - ends.len()),
            };
            let cell = delimiter.to_string().repeat(padding) + &value;
            text.replace_range(row.span.start + start..row.span.start + end, &cell);
        }
        self.saved.encode(&text)
    }
}

/// Undoes what spreadsheets do to ids: `="007"`, `'007`, `#007` and `4821.0`.
fn as_typed(id: &str) -> String {
    static WRAPPED: LazyLock<Regex> = pattern!(r#"^(?:="(.+)"|['#](.+)|(\d+)[.,]0+)$"#);
    WRAPPED.replace(id, "$1$2$3").into_owned()
}

fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    let (mut end, mut line) = (0, 1);
    while reader.read_record(&mut record).unwrap_or(false) {
        let Some(raw) = text.get(end..reader.position().byte() as usize) else { break };
        let blank = raw.len() - raw.trim_start_matches(['\r', '\n']).len();
        let breaks = |part: &str| part.matches('\n').count();
        let cells = record.iter().map(String::from).collect();
        rows.push(Row {
            line: line + breaks(&raw[..blank]),
            cells,
            span: end + blank..end + raw.len(),
        });
        (end, line) = (end + raw.len(), line + breaks(raw));
    }
    rows.retain(|row| row.width() > 0);
    rows
}

/// The first row that names a column of ids, or else the row above Moodle's participants.
fn header_among(rows: &[Row]) -> Option<usize> {
    let top = || 0..rows.len().min(MOST_TITLE_ROWS);
    let named = top().filter(|&at| ID_HEADINGS.iter().any(|name| rows[at].column(name).is_some()));
    let is_participant =
        |at: usize| rows.get(at).is_some_and(|row| participant(row.cell(0)).is_some());
    let translated =
        || top().find(|&at| rows[at].width() >= 5 && !is_participant(at) && is_participant(at + 1));
    // A row of one cell may be a title.
    named.min_by_key(|&at| rows[at].width() == 1).or_else(translated)
}

/// Where each cell of one record ends. As in the `csv` crate, a quote counts only if it opens a cell.
fn cell_ends(record: &str, delimiter: u8) -> Vec<usize> {
    let mut ends = Vec::new();
    let (mut is_quoted, mut may_open) = (false, true);
    for (at, byte) in record.bytes().enumerate() {
        if byte == b'"' && (is_quoted || may_open) {
            (is_quoted, may_open) = (!is_quoted, true);
        } else if !is_quoted {
            may_open = byte == delimiter;
            ends.extend(may_open.then_some(at));
        }
    }
    ends.push(record.len());
    ends
}

/// The one entry whose ids include one of `wanted`. With `own_only`, only first ids are compared.
pub fn find(entries: &[Vec<String>], wanted: &[&str], own_only: bool) -> Option<usize> {
    let count = if own_only { 1 } else { usize::MAX };
    let is_wanted =
        |id: &String| wanted.iter().take(count).any(|other| other.eq_ignore_ascii_case(id));
    let mut found = (0..entries.len()).filter(|&at| entries[at].iter().take(count).any(is_wanted));
    found.next().filter(|_| found.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn changing_one_cell_changes_no_other(body in "[a1é,;\"\r\n ]{0,40}") {
            let Ok(sheet) = Sheet::parse(Path::new("s.csv"), format!("id,mark,note\n{body}").as_bytes()) else { return Ok(()) };
            let rows: Vec<_> = sheet.rows.iter().filter(|row| sheet.text[row.span.clone()].matches('"').count() % 2 == 0).collect();
            let changes: Vec<_> = rows.iter().map(|&row| (row, "7,5".to_owned())).collect();
            let after = split(&String::from_utf8(sheet.with_cells(1, &changes)).unwrap(), b',');
            for (old, new) in sheet.rows.iter().zip(&after[1..]) {
                prop_assert_eq!((old.cell(0), old.cell(2)), (new.cell(0), new.cell(2)));
            }
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_bytes_are_refused_or_copied_unchanged(start in "(Identifier|Student,ID,Section|id;name|a,b,c,d,e\nP 1)?", rest: Vec<u8>) {
            let bytes = [start.as_bytes(), &rest].concat();
            if let Ok(sheet) = Sheet::parse(Path::new("s.csv"), &bytes) {
                sheet.rows.iter().for_each(|row| drop((sheet.ids(row), sheet.name(row))));
                assert_eq!(sheet.with_cells(0, &[]), bytes);
            }
        }
    }
}
