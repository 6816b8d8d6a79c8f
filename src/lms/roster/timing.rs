//! What a roster says of when each student handed in, and of when they had to.

use crate::lms::sheet::{Sheet, SheetKind, StudentRow};
use crate::util::problem::{at_line, bad_input};
use crate::util::time::Time;
use anyhow::Result;

const TIME_HEADINGS: [&str; 10] = [
    "submitted",
    "submittedat",
    "submittedon",
    "submissiontime",
    "submissiontimestamp",
    "submissiondate",
    "lastmodifiedsubmission",
    "timestamp",
    "datetime",
    "time",
];

/// How Moodle's `Status` ends for a student with an extension, before the time.
const EXTENSION_GRANTED: &str = "extension granted until";

/// What a row says about the student's work.
#[derive(Default)]
pub struct Timing {
    pub time: Option<Time>,
    pub extension: Option<Time>,
    pub is_draft: bool,
}

/// One for each of the `listings`.
pub fn read(sheet: &Sheet, listings: &[StudentRow], needs_times: bool) -> Result<Vec<Timing>> {
    let is_moodle = sheet.kind == SheetKind::Moodle;
    let time_column = sheet.column(&TIME_HEADINGS);
    let status_column = sheet.column(&["status"]).filter(|_| is_moodle);
    // Moodle adds this column where some students' dates are overridden.
    let due_column = sheet.column(&["duedate"]).filter(|_| is_moodle);
    let mut timings = Vec::new();
    for StudentRow { row, .. } in listings {
        let status = row.cell_if(status_column).to_lowercase();
        let mut timing = Timing { is_draft: status.starts_with("draft"), ..Timing::default() };
        if needs_times {
            let granted = status.split_once(EXTENSION_GRANTED).unwrap_or_default().1;
            let granted = granted.trim_start_matches([':', ' ']).split(" - ").next();
            timing.time = time_in(row.cell_if(time_column), sheet, row.line)?;
            timing.extension = time_in(granted.unwrap_or_default(), sheet, row.line)?.or(time_in(
                row.cell_if(due_column),
                sheet,
                row.line,
            )?);
        }
        timings.push(timing);
    }
    Ok(timings)
}

fn time_in(cell: &str, sheet: &Sheet, line: usize) -> Result<Option<Time>> {
    if matches!(cell, "" | "-") {
        return Ok(None);
    }
    Time::parse(cell).map(Some).map_err(|cause| bad_input!("{}", at_line(&sheet.path, line, cause)))
}
