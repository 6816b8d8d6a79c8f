//! Fills in one column of the sheet that Canvas or Moodle gave out.

use crate::intake::roster::shares_ids;
use crate::judge::marks;
use crate::problem::{at_line, bad_input, refuse, suggestion};
use crate::results::{Results, Student};
use crate::sheet::{self, Kind, Row, Sheet, heading};
use crate::text::{counted, listed, one_line};
use crate::{pattern, text};
use anyhow::Result;
use regex_lite::Regex;
use std::sync::LazyLock;

pub struct Filled {
    pub bytes: Vec<u8>,
    /// What was done, then everyone who was passed over and why.
    pub remarks: Vec<String>,
}

/// Several `tasks` are added up.
pub fn fill(
    sheet: &Sheet,
    results: &Results,
    tasks: &[String],
    wanted_column: Option<&str>,
) -> Result<Filled> {
    let column = choose_column(sheet, wanted_column)?;
    let rows: Vec<&Row> = sheet.rows.iter().filter(|row| !sheet.ids(row).is_empty()).collect();
    let ids: Vec<Vec<String>> = rows.iter().map(|row| sheet.ids(row)).collect();
    let own_only = shares_ids(&results.layout, sheet.kind);
    let mut claims: Vec<Vec<&Student>> = vec![Vec::new(); rows.len()];
    let mut not_in_sheet = Vec::new();
    for student in &results.students {
        let own = student.lms_id.iter().chain([&student.id]).chain(&student.other_ids);
        match sheet::find(&ids, &own.map(String::as_str).collect::<Vec<_>>(), own_only) {
            Some(row) => claims[row].push(student),
            None => not_in_sheet.push(student.label()),
        }
    }

    let (mut changes, mut not_graded, mut excused, mut undecided) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for ((row, ids), students) in rows.into_iter().zip(&ids).zip(claims) {
        let [student] = students[..] else {
            not_in_sheet.extend(students.iter().map(|student| student.label()));
            not_graded.push(one_line(format!(
                "{} ({})",
                sheet.name(row).unwrap_or_default(),
                ids[0]
            )));
            continue;
        };
        let own = || student.tasks.iter().filter(|result| tasks.contains(&result.task));
        match (row.cell(column), own().map(|result| result.score).sum::<Option<f64>>()) {
            (old, _) if old.eq_ignore_ascii_case("EX") => excused.push(student.label()),
            ("", None) => undecided.push(student.label()),
            (old, None) => undecided.push(format!(
                "{}, whose cell still holds {}",
                student.label(),
                one_line(old)
            )),
            (_, Some(score)) => {
                let (maximum, has_comma) = maximum(sheet, row, column)?;
                let scaled = marks::rounded(
                    score / own().map(|result| result.max_score).sum::<f64>() * maximum,
                    maximum,
                );
                changes.push((
                    row,
                    scaled.to_string().replace('.', if has_comma { "," } else { "." }),
                ));
            }
        }
    }
    if changes.is_empty() && excused.is_empty() && undecided.is_empty() {
        refuse!(
            "{}: none of its students is in the results; use the sheet of the same course and assignment",
            sheet.path.display()
        );
    }
    let mut remarks = vec![format!(
        "Filled in {} under `{}`.",
        counted(changes.len(), "score"),
        one_line(sheet.header.cell(column))
    )];
    for (what, who) in [
        ("Excused, so left as EX", excused),
        ("No score yet (error or ambiguous), so left as it was", undecided),
        (
            "In the sheet but not in the results, so left as it was (grade with --roster to give 0)",
            not_graded,
        ),
        ("In the results but on no single row of the sheet", not_in_sheet),
    ] {
        remarks.extend((!who.is_empty()).then(|| format!("{what}:\n  {}", who.join("\n  "))));
    }
    Ok(Filled { bytes: sheet.with_cells(column, &changes), remarks })
}

/// With whether it is written with a decimal comma. `1,000` could be either, so it is neither.
fn number(cell: &str) -> Option<(f64, bool)> {
    static NUMBER: LazyLock<Regex> = pattern!(r"^\d+(?:\.\d+|,\d\d?|,\d{4,})?$");
    NUMBER
        .is_match(cell)
        .then(|| Some((cell.replace(',', ".").parse().ok()?, cell.contains(','))))?
}

fn maximum(sheet: &Sheet, row: &Row, column: usize) -> Result<(f64, bool)> {
    let (row, cell) = match sheet.kind {
        Kind::Canvas => {
            let is_points =
                |row: &&Row| (0..column).any(|cell| heading(row.cell(cell)) == "pointspossible");
            let translated = || {
                sheet
                    .rows
                    .iter()
                    .find(|row| sheet.ids(row).is_empty() && number(row.cell(column)).is_some())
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

fn choose_column(sheet: &Sheet, wanted: Option<&str>) -> Result<usize> {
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
        candidates.iter().copied().filter(|&c| fits(&heading(title(c)))).collect::<Vec<_>>()
    };
    let chosen = match wanted.map(heading) {
        None => candidates.clone(),
        Some(wanted) => {
            let exact: Vec<usize> = candidates
                .iter()
                .copied()
                .filter(|&c| {
                    heading(title(c)) == wanted
                        || heading(&ASSIGNMENT.replace(title(c), "")) == wanted
                })
                .collect();
            if exact.is_empty() { fitting(&|title| title.contains(&wanted)) } else { exact }
        }
    };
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
