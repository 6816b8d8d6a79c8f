//! CSV text as rows that know where they stand, so that one cell can change and no other byte.

use std::ops::Range;

/// One record of a sheet.
#[derive(Clone)]
pub struct Row {
    pub line: usize,
    pub(super) cells: csv::StringRecord,
    span: Range<usize>,
}

/// Text to put in place of some of a file's.
pub(super) struct Splice {
    span: Range<usize>,
    text: String,
}

impl Row {
    /// Without the space around it, and empty if the row ends before it.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", str::trim)
    }

    /// For a column that the sheet may not have.
    pub fn cell_if(&self, column: Option<usize>) -> &str {
        column.map_or("", |column| self.cell(column))
    }

    /// Up to its last cell that is not empty.
    pub fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&at| !self.cell(at).is_empty()).map_or(0, |last| last + 1)
    }

    /// Such a quote swallows the rows below it.
    pub(super) fn has_open_quote(&self, text: &str) -> bool {
        text[self.span.clone()].matches('"').count() % 2 == 1
            && self.cells.as_slice().contains('\n')
    }

    /// What puts `value` into one cell of this row of `text`.
    pub(super) fn edit(&self, text: &str, delimiter: u8, column: usize, value: &str) -> Splice {
        let record = text[self.span.clone()].trim_end_matches(['\r', '\n']);
        let ends = cell_ends(record, delimiter);
        let cell = match ends.get(column) {
            Some(&end) => column.checked_sub(1).map_or(0, |before| ends[before] + 1)..end,
            None => record.len()..record.len(),
        };
        let delimiter = char::from(delimiter);
        let padding = delimiter.to_string().repeat((column + 1).saturating_sub(ends.len()));
        let quote = if value.contains(delimiter) { "\"" } else { "" };
        Splice {
            span: self.span.start + cell.start..self.span.start + cell.end,
            text: format!("{padding}{quote}{value}{quote}"),
        }
    }
}

/// The edits come in the order of their rows.
pub(super) fn edited(text: &str, edits: impl Iterator<Item = Splice>) -> String {
    let mut copy = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        copy += &text[copied..edit.span.start];
        copy += &edit.text;
        copied = edit.span.end;
    }
    copy + &text[copied..]
}

/// Without blank rows, or the fence that text copied from a chat or a wiki comes in.
pub fn split(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut end = 0;
    let mut line = 1;
    let rows = std::iter::from_fn(move || {
        let mut cells = csv::StringRecord::new();
        // Text in memory, with rows of any length, gives the reader nothing to fail on.
        reader.read_record(&mut cells).unwrap_or(false).then_some(())?;
        let raw = text.get(end..reader.position().byte() as usize)?;
        let blank = raw.len() - raw.trim_start_matches(['\r', '\n']).len();
        let row = Row {
            line: line + raw[..blank].matches('\n').count(),
            cells,
            span: end + blank..end + raw.len(),
        };
        end += raw.len();
        line += raw.matches('\n').count();
        Some(row)
    });
    rows.filter(|row| row.width() > 0 && !row.cell(0).starts_with("```"))
}

/// Where each cell of one record ends. As in the `csv` crate, a quote counts only if it opens a cell.
fn cell_ends(record: &str, delimiter: u8) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut is_quoted = false;
    let mut may_open = true;
    for (at, byte) in record.bytes().enumerate() {
        if byte == b'"' && (is_quoted || may_open) {
            is_quoted = !is_quoted;
            may_open = true;
        } else if !is_quoted {
            may_open = byte == delimiter;
            ends.extend(may_open.then_some(at));
        }
    }
    ends.push(record.len());
    ends
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Plain, with a quote inside, or quoted around anything.
    const CELL: &str = "([a1é ][a1é\" ]{0,3})?|\"([a,;\r\n]|\"\"){0,4}\"";

    fn saved(rows: &[Vec<String>], line_end: &str) -> String {
        rows.iter().map(|cells| cells.join(",") + line_end).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, ..crate::util::seeded() })]

        #[test]
        fn changing_one_cell_changes_it_and_no_other_byte(
            mut rows in prop::collection::vec(prop::collection::vec(CELL, 0..4), 1..5),
            line_end in "\n|\r\n|\r|\n\n",
            column in 1..5usize,
        ) {
            rows.iter_mut().for_each(|cells| cells.insert(0, "id".into()));
            let text = saved(&rows, &line_end);
            let edits = split(&text, b',').map(|row| row.edit(&text, b',', column, "7,5"));
            for cells in &mut rows {
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = "\"7,5\"".into();
            }
            prop_assert_eq!(edited(&text, edits), saved(&rows, &line_end));
        }
    }
}
