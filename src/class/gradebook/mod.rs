//! Fills in one column of the sheet that Canvas or Moodle gave out.

pub mod checks;
mod column;

use crate::class::sheet::{CellChange, Row, Sheet, StudentRow, matching};
use crate::results::marks::exact;
use crate::results::{Identity, Marks, Results, Status, Student, TaskResult};
use crate::util::problem::refuse;
use crate::util::text::{counted, one_line};
use anyhow::Result;
use column::Column;
use std::collections::{BTreeMap, HashSet};
use std::fmt;

/// What to put where.
pub struct ExportRequest<'a> {
    /// Several are added up.
    pub tasks: &'a [String],
    /// Words of the column's heading.
    pub column: Option<&'a str>,
    /// Whether students who handed in nothing get 0 even while some work matches nobody.
    pub zeroes_missing: bool,
}

/// The copy of a sheet.
pub struct Filled {
    pub bytes: Vec<u8>,
    /// What was done, then everyone to look at and why.
    pub remarks: Vec<String>,
}

/// Why a student is listed, in the order of the lists.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Remark {
    Excused,
    NotAssigned,
    Locked,
    Undecided,
    Unmarked,
    NotGraded,
    NotInSheet,
    PerhapsNotMissing,
    Raised,
    Lowered,
    Flagged,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Remark::Excused => "Excused, so left as EX",
            Remark::NotAssigned => "Not assigned, or still anonymous in Canvas, so left as N/A",
            Remark::Locked => "Moodle says that the grade cannot be changed, so left as it was",
            Remark::Undecided => "No score yet (error or ambiguous), so left as it was",
            Remark::Unmarked => "No score until `c4grade mark` has given the rubric's marks, so left as it was",
            Remark::NotGraded => {
                "In the sheet but not in the results, so left as it was (grade with --roster to give 0)"
            }
            Remark::NotInSheet => "In the results but on no single row of the sheet",
            Remark::PerhapsNotMissing => {
                "Missing, but the work that matches no row may be theirs, so left as it was (--zero-missing gives 0)"
            }
            Remark::Raised => "Raised from what the sheet held",
            Remark::Lowered => "Lowered from what the sheet held",
            Remark::Flagged => "Filled in, but still listed as needing a human look",
        })
    }
}

/// A copy in the making.
struct Filler<'a> {
    request: &'a ExportRequest<'a>,
    column: Column<'a>,
    /// Moodle's `Grade can be changed`.
    changeable: Option<usize>,
    holds_back_zeroes: bool,
    changes: Vec<CellChange<'a>>,
    remarks: BTreeMap<Remark, Vec<String>>,
}

/// Changes no cell that it is unsure of, and lists each that it leaves.
pub fn fill(sheet: &Sheet, results: &Results, request: &ExportRequest) -> Result<Filled> {
    let column = Column::choose(sheet, request.column)?;
    let students: Vec<Identity> = results.students.iter().map(Student::identity).collect();
    let listings = sheet.listings(&students);
    let owners = matching::by_id(sheet, &listings, &students, results.layout);
    let matched: HashSet<usize> = owners.iter().flatten().map(|owner| owner.submitter).collect();
    if matched.is_empty() {
        refuse!(
            "{}: none of its students is in the results; use the sheet of the same course and assignment",
            sheet.path.display()
        );
    }
    let unmatched = (0..students.len()).filter(|at| !matched.contains(at));
    let unmatched: Vec<&Student> = unmatched.map(|at| &results.students[at]).collect();
    let has_stray_work = !results.unclaimed_files.is_empty()
        || unmatched.iter().flat_map(|student| &student.tasks).any(shows_work);
    let mut filler = Filler {
        request,
        column,
        changeable: sheet.column(&["gradecanbechanged"]),
        holds_back_zeroes: has_stray_work && !request.zeroes_missing,
        changes: Vec::new(),
        remarks: BTreeMap::new(),
    };
    unmatched.iter().for_each(|student| filler.list(Remark::NotInSheet, student.label()));
    results.unclaimed_files.iter().for_each(|path| filler.list(Remark::NotInSheet, path));
    for (listing, owner) in listings.iter().zip(owners) {
        match owner {
            Some(owner) => {
                let student = &results.students[owner.submitter];
                let who = if owner.is_team { label(listing) } else { student.label() };
                filler.fill_row(listing.row, student, &who)?;
            }
            None => filler.list(Remark::NotGraded, label(listing)),
        }
    }
    Ok(filler.finish(sheet))
}

/// A file that could not be read leaves only a flag.
fn shows_work(result: &TaskResult) -> bool {
    result.status != Status::Missing || !result.flags.is_empty()
}

fn label(listing: &StudentRow) -> String {
    let Identity { ids, name, .. } = &listing.identity;
    name.as_ref().map_or_else(|| ids[0].clone(), |name| format!("{name} ({})", ids[0]))
}

impl<'a> Filler<'a> {
    fn list(&mut self, remark: Remark, who: impl AsRef<[u8]>) {
        self.remarks.entry(remark).or_default().push(one_line(who));
    }

    fn fill_row(&mut self, row: &'a Row, student: &Student, who: &str) -> Result<()> {
        let own: Vec<&TaskResult> = student
            .tasks
            .iter()
            .filter(|result| self.request.tasks.contains(&result.task))
            .collect();
        let old = row.cell(self.column.index);
        let score = student.score_in(self.request.tasks);
        let is_missing = own.iter().all(|result| result.status == Status::Missing);
        let waiting = if student.awaits_marks() { Remark::Unmarked } else { Remark::Undecided };
        match score {
            _ if old.eq_ignore_ascii_case("EX") => self.list(Remark::Excused, who),
            _ if old.eq_ignore_ascii_case("N/A") => self.list(Remark::NotAssigned, who),
            _ if row.cell_if(self.changeable).eq_ignore_ascii_case("no") => {
                self.list(Remark::Locked, who)
            }
            None if old.is_empty() => self.list(waiting, who),
            None => self.list(waiting, format!("{who}, whose cell still holds {old}")),
            Some(Marks::ZERO) if is_missing && self.holds_back_zeroes => {
                self.list(Remark::PerhapsNotMissing, who)
            }
            Some(score) => {
                let out_of = student.max_score_in(self.request.tasks);
                let new = self.enter(row, score, out_of, who)?;
                if own.iter().any(|result| !result.flags.is_empty()) {
                    self.list(Remark::Flagged, format!("{who}: {new}"));
                }
            }
        }
        Ok(())
    }

    /// Gives the score on the sheet's scale.
    fn enter(&mut self, row: &'a Row, score: Marks, out_of: Marks, who: &str) -> Result<Marks> {
        let scale = self.column.scale(row)?;
        let maximum = Marks::rounded(&exact(scale.maximum));
        let share = score.exact() / out_of.max(0.01.into()).exact();
        let new = Marks::earned(&(share * maximum.exact()), maximum);
        let old = row.cell(self.column.index);
        let before = column::number(old);
        if !old.is_empty() && before != Some(new.into()) {
            let is_raised = before.is_some_and(|before| before < new.into());
            let remark = if is_raised { Remark::Raised } else { Remark::Lowered };
            self.list(remark, format!("{who}: {old} -> {new}"));
        }
        let value = new.to_string().replace('.', if scale.has_decimal_comma { "," } else { "." });
        self.changes.push(CellChange { row, value });
        Ok(new)
    }

    fn finish(self, sheet: &Sheet) -> Filled {
        let scores = counted(self.changes.len(), "score");
        let title = one_line(sheet.header.cell(self.column.index));
        let mut remarks = vec![format!("Filled in {scores} under `{title}`.")];
        for (remark, students) in &self.remarks {
            remarks.push(format!("{remark}:\n  {}", students.join("\n  ")));
        }
        Filled { bytes: sheet.with_cells(self.column.index, &self.changes), remarks }
    }
}
