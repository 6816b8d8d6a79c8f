//! CSV text as rows that know where they stand, so that a copy keeps its cells as they were written.

use std::collections::BTreeMap;
use std::ops::Range;

/// New values for a row, by column.
pub type Changes = BTreeMap<usize, String>;

/// One record of a sheet.
#[derive(Clone)]
pub struct Row {
    pub line: usize,
    pub(super) cells: csv::StringRecord,
    span: Range<usize>,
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

    /// With any empty cells at its end.
    pub fn length(&self) -> usize {
        self.cells.len()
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

    /// These `columns` of this row of `text`, as they are written but for any `changes`.
    pub(super) fn copy(
        &self,
        text: &str,
        delimiter: u8,
        columns: &[usize],
        changes: &Changes,
    ) -> String {
        let record = text[self.span.clone()].trim_end_matches(['\r', '\n']);
        let ends = cell_ends(record, delimiter);
        let delimiter = char::from(delimiter);
        let cells = columns.iter().map(|&column| match (changes.get(&column), ends.get(column)) {
            (Some(new), _) if new.contains(delimiter) => format!("\"{new}\""),
            (Some(new), _) => new.clone(),
            (_, Some(&end)) => {
                record[column.checked_sub(1).map_or(0, |at| ends[at] + 1)..end].into()
            }
            (_, None) => String::new(),
        });
        let line_end =
            if text[self.span.start + record.len()..].starts_with('\r') { "\r\n" } else { "\n" };
        Vec::from_iter(cells).join(&delimiter.to_string()) + line_end
    }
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
        #![proptest_config(crate::util::seeded(500))]

        #[test]
        fn a_copy_changes_one_cell_and_no_other_byte_of_the_columns_that_it_keeps(
            mut rows in prop::collection::vec(prop::collection::vec(CELL, 0..4), 1..5),
            line_end in "\n|\r\n|\r|\n\n",
            column in 2..5usize,
        ) {
            rows.iter_mut().for_each(|cells| cells.insert(0, "id".into()));
            let text = saved(&rows, &line_end);
            let change = &[(column, "7,5".into())].into();
            let copy = split(&text, b',').map(|row| row.copy(&text, b',', &[0, 1, column], change));
            for cells in &mut rows {
                cells.resize(2, String::new());
                cells.push("\"7,5\"".into());
            }
            let line_end = if line_end.starts_with('\r') { "\r\n" } else { "\n" };
            prop_assert_eq!(copy.collect::<String>(), saved(&rows, line_end));
        }
    }
}
