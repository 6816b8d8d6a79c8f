//! Fills in one column of the sheet that Canvas or Moodle gave out.

mod column;

use crate::class::sheet::{Row, Sheet};
use crate::results::marks::exact;
use crate::results::{Identity, Marks, Results, Student};
use crate::util::problem::refuse;
use crate::util::text::{counted, one_line};
use anyhow::Result;
use std::collections::BTreeMap;

pub struct Filled {
    pub bytes: Vec<u8>,
    /// What was done, then everyone to look at and why.
    pub remarks: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Excused,
    Undecided,
    NotGraded,
    NotInSheet,
    Raised,
    Lowered,
    Flagged,
}

impl Remark {
    fn heading(&self) -> &str {
        match self {
            Remark::Excused => "Excused, so left as EX",
            Remark::Undecided => "No score yet (error or ambiguous), so left as it was",
            Remark::NotGraded => {
                "In the sheet but not in the results, so left as it was (grade with --roster to give 0)"
            }
            Remark::NotInSheet => "In the results but on no single row of the sheet",
            Remark::Raised => "Raised from what the sheet held",
            Remark::Lowered => "Lowered from what the sheet held",
            Remark::Flagged => "Filled in, but still listed as needing a human look",
        }
    }
}

/// Several `tasks` are added up.
pub fn fill(
    sheet: &Sheet,
    results: &Results,
    tasks: &[String],
    wanted_column: Option<&str>,
) -> Result<Filled> {
    let column = column::choose(sheet, wanted_column)?;
    let (rows, listed): (Vec<&Row>, Vec<Identity>) =
        sheet.rows.iter().filter_map(|row| Some((row, sheet.student(row)?))).unzip();
    let mut remarks = BTreeMap::<Remark, Vec<String>>::new();
    let mut note = |remark, who: String| remarks.entry(remark).or_default().push(one_line(who));
    let mut claims: Vec<Vec<&Student>> = vec![Vec::new(); rows.len()];
    for student in &results.students {
        match sheet.find(&listed, &student.identity(), results.layout) {
            Some(row) => claims[row].push(student),
            None => note(Remark::NotInSheet, student.label()),
        }
    }
    if claims.iter().all(Vec::is_empty) {
        refuse!(
            "{}: none of its students is in the results; use the sheet of the same course and assignment",
            sheet.path.display()
        );
    }

    let mut changes = Vec::new();
    for ((row, Identity { ids, name }), students) in rows.into_iter().zip(listed).zip(claims) {
        let [student] = students[..] else {
            students.iter().for_each(|student| note(Remark::NotInSheet, student.label()));
            note(Remark::NotGraded, format!("{} ({})", name.unwrap_or_default(), ids[0]));
            continue;
        };
        let own = || student.tasks.iter().filter(|result| tasks.contains(&result.task));
        let who = student.label();
        match (row.cell(column), own().map(|result| result.score).sum::<Option<Marks>>()) {
            (old, _) if old.eq_ignore_ascii_case("EX") => note(Remark::Excused, who),
            ("", None) => note(Remark::Undecided, who),
            (old, None) => note(Remark::Undecided, format!("{who}, whose cell still holds {old}")),
            (old, Some(score)) => {
                let (maximum, has_comma) = column::maximum(sheet, row, column)?;
                let out_of: Marks = own().map(|result| result.max_score).sum();
                let share = score.exact() / out_of.max(0.01.into()).exact();
                let maximum = Marks::rounded(&exact(maximum));
                let new = f64::from(Marks::earned(&(share * maximum.exact()), maximum));
                let before = column::number(old).map(|(number, _)| number);
                if !old.is_empty() && before != Some(new) {
                    let is_raised = before.is_some_and(|before| before < new);
                    let remark = if is_raised { Remark::Raised } else { Remark::Lowered };
                    note(remark, format!("{who}: {old} -> {new}"));
                }
                if own().any(|result| !result.flags.is_empty()) {
                    note(Remark::Flagged, format!("{who}: {new}"));
                }
                changes
                    .push((row, new.to_string().replace('.', if has_comma { "," } else { "." })));
            }
        }
    }
    let (scores, title) = (counted(changes.len(), "score"), one_line(sheet.header.cell(column)));
    let lists = remarks
        .iter()
        .map(|(remark, who)| format!("{}:\n  {}", remark.heading(), who.join("\n  ")));
    let remarks =
        [format!("Filled in {scores} under `{title}`.")].into_iter().chain(lists).collect();
    Ok(Filled { bytes: sheet.with_cells(column, &changes), remarks })
}
