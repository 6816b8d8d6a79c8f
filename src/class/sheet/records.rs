//! CSV text as rows that know where they stand, so that one cell can change and no other byte.

use std::ops::Range;

#[derive(Clone)]
pub struct Row {
    pub line: usize,
    pub(super) cells: Vec<String>,
    span: Range<usize>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }

    /// Such a quote swallows the rows below it.
    pub(super) fn has_open_quote(&self, text: &str) -> bool {
        text[self.span.clone()].matches('"').count() % 2 == 1
            && self.cells.iter().any(|cell| cell.contains('\n'))
    }

    /// Leaves the earlier rows where they stand in the text, so go from the last to the first.
    pub(super) fn set_cell(&self, text: &mut String, delimiter: u8, column: usize, value: &str) {
        let record = text[self.span.clone()].trim_end_matches(['\r', '\n']);
        let ends = cell_ends(record, delimiter);
        let (start, end, padding) = match ends.get(column) {
            Some(&end) => (column.checked_sub(1).map_or(0, |before| ends[before] + 1), end, 0),
            None => (record.len(), record.len(), column + 1 - ends.len()),
        };
        let delimiter = char::from(delimiter);
        let quote = if value.contains(delimiter) { "\"" } else { "" };
        let cell = format!("{}{quote}{value}{quote}", delimiter.to_string().repeat(padding));
        text.replace_range(self.span.start + start..self.span.start + end, &cell);
    }
}

/// Without blank rows, or the fence that text copied from a chat or a wiki comes in.
pub fn split(text: &str, delimiter: u8) -> Vec<Row> {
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
    rows.retain(|row| row.width() > 0 && !row.cell(0).starts_with("```"));
    rows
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

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::util::seeded())]

        #[test]
        fn changing_one_cell_changes_no_other(text in "[a1é,;\"\r\n ]{0,40}") {
            let (rows, mut changed) = (split(&text, b','), text.clone());
            for row in rows.iter().rev().filter(|row| text[row.span.clone()].matches('"').count() % 2 == 0) {
                row.set_cell(&mut changed, b',', 1, "7,5");
            }
            for (old, new) in rows.iter().zip(split(&changed, b',')) {
                prop_assert_eq!((old.cell(0), old.cell(2)), (new.cell(0), new.cell(2)));
            }
        }
    }
}
