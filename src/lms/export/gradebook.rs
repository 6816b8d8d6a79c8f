//! Fills in the sheet that an LMS gave out.

use super::column::{self, Column};
use super::{Listed, gate};
use crate::lms::sheet::{Changes, Owner, Row, Sheet, SheetKind, StudentRow, matching};
use crate::results::marks::exact;
use crate::results::{Layout, Marks, Results, Scorecard, Student, Team};
use crate::util::problem::refuse;
use crate::util::text::{counted, one_line};
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::path::Path;

const EXCUSED: &str = "Excused, so left as EX";
const NOT_ASSIGNED: &str = "Not assigned, or still anonymous in Canvas, so left as N/A";
const LOCKED: &str = "Moodle says that the grade cannot be changed, so left out";
const NOT_GRADED: &str =
    "In the sheet but not in the results, so left out (grade with --roster to give 0)";
const NOT_IN_SHEET: &str = "In the results but on no single row of the sheet";
const HAS_MARK: &str =
    "Missing here, but the sheet has a mark, which is kept (`score = 0` replaces it)";
const MAY_HAVE_WORK: &str =
    "Missing, but work under another name may be theirs, so left out (--zero-missing gives 0)";
const OTHER_SECTION: &str =
    "Missing, as is their whole section, so left out (--zero-missing gives 0)";
const UNEVEN_TEAM: &str = "Left out, since the marks in their team differ and Canvas gives a group its last \
                           one; have it grade each student individually, and type these in";
const PUBLISHED_AT_ONCE: &str = "Brightspace shows marks to students as soon as they are uploaded.";
/// What a cell holds that has no mark.
const UNMARKED: [&str; 4] = ["", "-", "Needs Grading", "In Progress"];
const RAISED: &str = "Raised from what the sheet held";
const LOWERED: &str = "Lowered from what the sheet held";
const ZERO_IN_MOODLE: &str =
    "Given 0, which Moodle 5.2 drops from an upload; if it does, type these into its grading table";
const LATE_TWICE: &str = "Already penalised for lateness; turn off the LMS's own late policy for \
                          this assignment, or it deducts again";

/// What to put where.
pub struct ExportRequest<'a> {
    pub kind: SheetKind,
    /// Several are added up. With none, it is the only assignment.
    pub tasks: &'a [String],
    /// Words of the column's heading.
    pub column: Option<&'a str>,
    /// Whether students who handed in nothing get 0 even where their work may be elsewhere.
    pub zeroes_missing: bool,
}

/// The copy of a sheet.
pub struct Filled {
    pub bytes: Vec<u8>,
    /// What was done, then everyone to look at and why.
    pub remarks: Vec<String>,
}

/// A copy in the making.
struct Filler<'a> {
    sheet: &'a Sheet,
    request: &'a ExportRequest<'a>,
    column: Column<'a>,
    /// Whether some work is on no row, or under a name that is not its row's.
    has_stray_work: bool,
    sections_with_work: HashSet<&'a str>,
    /// Those that handed in as a group in Canvas, and whose members have different marks.
    uneven_teams: HashSet<Team>,
    section: Option<usize>,
    changeable: Option<usize>,
    listed: Listed,
}

/// Writes no cell that it is unsure of, and lists each that it leaves. Each assignment fills one column.
pub fn fill(sheet: &Sheet, assignments: &[(&Results, ExportRequest)]) -> Result<Filled> {
    let mut changes = HashMap::<usize, Changes>::new();
    let (mut columns, mut remarks, mut students) = (Vec::new(), Vec::new(), HashSet::new());
    for (results, request) in assignments {
        check(sheet, results, request)?;
        let mut filler = Filler::new(sheet, request, Column::choose(sheet, request.column)?);
        let (index, values) = (filler.column.index, filler.values(results)?);
        let title = one_line(sheet.header.cell(index));
        if columns.contains(&index) {
            refuse!(
                "{}: two assignments would fill `{title}`; rename one of their folders",
                sheet.path.display()
            );
        }
        columns.push(index);
        students.extend(values.iter().map(|(row, _)| row.line));
        let filled =
            Vec::from_iter(values.into_iter().filter_map(|(row, value)| Some((row.line, value?))));
        remarks.push(format!("Filled in {} under `{title}`.", counted(filled.len(), "score")));
        remarks.extend(filler.listed.paragraphs());
        filled
            .into_iter()
            .for_each(|(line, value)| _ = changes.entry(line).or_default().insert(index, value));
    }
    // Moodle passes over a cell that is as it was. The others post it, a blank too.
    let rows = sheet.rows.iter().filter_map(|row| {
        let is_kept = sheet.kind == SheetKind::Moodle || !students.contains(&row.line);
        Some((row, changes.remove(&row.line).or(is_kept.then(Changes::new))?))
    });
    let bytes = sheet.copy(&column::with_identities(sheet, &columns), &Vec::from_iter(rows));
    remarks.extend((sheet.kind == SheetKind::Brightspace).then(|| PUBLISHED_AT_ONCE.into()));
    Ok(Filled { bytes, remarks })
}

fn check(sheet: &Sheet, results: &Results, request: &ExportRequest) -> Result<()> {
    let ExportRequest { kind, tasks, .. } = *request;
    if sheet.kind != kind {
        let shape = match kind {
            SheetKind::Canvas => "the columns Student, ID and Section",
            SheetKind::Blackboard => {
                "Username, and headings such as `Lab 1 [Total Pts: 10 Score] |123`"
            }
            SheetKind::Brightspace => "End-of-Line Indicator as its last heading",
            _ => "`Participant <number>` under Identifier",
        };
        refuse!(
            "{}: it is not a sheet from {kind:?}, which has {shape}; use the file as it was downloaded",
            sheet.path.display()
        );
    }
    let graded: Vec<&str> = results.tasks.iter().map(|record| record.task.as_str()).collect();
    let is_unclear = tasks.is_empty() && results.assignments().count() > 1;
    if is_unclear || tasks.iter().any(|task| !graded.contains(&task.as_str())) {
        refuse!("the results are for {}; choose with --task", graded.join(" and "));
    }
    Ok(())
}

impl Filled {
    /// Refuses to write over anything but an earlier copy of the `sheet`.
    pub fn check_destination(&self, out: &Path, sheet: &Sheet) -> Result<()> {
        let Ok(existing) = out.canonicalize() else { return Ok(()) };
        let out = out.display();
        if sheet.path.canonicalize().is_ok_and(|downloaded| downloaded == existing) {
            refuse!(
                "{out}: that is the downloaded sheet, which is kept as it is; choose another --out"
            );
        }
        let is_copy = |old: Sheet| old.kind == sheet.kind && old.has_only_columns_of(sheet);
        if !Sheet::read(&existing).is_ok_and(is_copy) {
            refuse!(
                "{out}: it is not an earlier copy of this sheet, so it is kept; choose another --out"
            );
        }
        Ok(())
    }
}

impl<'a> Filler<'a> {
    fn new(sheet: &'a Sheet, request: &'a ExportRequest, column: Column<'a>) -> Filler<'a> {
        Filler {
            sheet,
            request,
            column,
            has_stray_work: false,
            sections_with_work: HashSet::new(),
            uneven_teams: HashSet::new(),
            section: sheet.column(&["section"]),
            changeable: sheet.column(&["gradecanbechanged"]),
            listed: Listed::default(),
        }
    }

    /// For each student's row. `None` where it is left out.
    fn values(&mut self, results: &Results) -> Result<Vec<(&'a Row, Option<String>)>> {
        let students: Vec<&Student> = results.students.iter().map(|card| &card.student).collect();
        let listings = self.sheet.listings(&students);
        let owners = matching::by_id_or_name(self.sheet, &listings, &students, results.layout);
        if owners.iter().all(Option::is_none) {
            refuse!(
                "{}: none of its students is in the results; use the sheet of the same course and assignment",
                self.sheet.path.display()
            );
        }
        self.survey(results, &listings, &owners);
        let each = listings.iter().zip(owners).map(|(listing, owner)| {
            let card = owner.map(|owner| &results.students[owner.submitter]);
            let own = card.filter(|_| owner.is_some_and(|owner| !owner.is_team));
            let who = own.map_or(&listing.student, |card| &card.student).label();
            Ok((listing.row, self.value(listing.row, card, &who)?))
        });
        each.collect()
    }

    /// Finds out where the work of a missing student could be.
    fn survey(&mut self, results: &Results, listings: &[StudentRow<'a>], owners: &[Option<Owner>]) {
        let mut matched = HashSet::new();
        for (listing, owner) in listings.iter().zip(owners) {
            let Some(Owner { submitter, .. }) = *owner else { continue };
            let card = &results.students[submitter];
            matched.insert(submitter);
            self.sections_with_work
                .extend(card.shows_work().then(|| listing.row.cell_if(self.section)));
            let in_download = card.canvas_file.as_ref().and_then(|file| file.owner.as_ref());
            let names =
                in_download.zip(listing.student.name.as_ref()).filter(|_| card.team.is_none());
            self.has_stray_work |=
                names.is_some_and(|(one, other)| matching::are_unlike(one, other));
        }
        for (_, card) in results.students.iter().enumerate().filter(|(at, _)| !matched.contains(at))
        {
            self.has_stray_work |= card.shows_work();
            self.listed.add(NOT_IN_SHEET, card.label());
        }
        let mut scores = HashMap::new();
        for card in results.students.iter().filter(|_| results.layout == Layout::Canvas) {
            let Some(team) = &card.team else { continue };
            let score = gate::pass(card, self.tasks()).ok().map(|mark| mark.score);
            if *scores.entry(team).or_insert(score) != score {
                self.uneven_teams.insert(team.clone());
            }
        }
        self.has_stray_work |= !results.unclaimed_files.is_empty();
        results.unclaimed_files.iter().for_each(|path| self.listed.add(NOT_IN_SHEET, path));
    }

    /// `None` for a row that is left out.
    fn value(&mut self, row: &Row, card: Option<&Scorecard>, who: &str) -> Result<Option<String>> {
        let old = row.cell(self.column.index);
        let mark = match self.mark_for(row, card) {
            Ok(mark) => mark,
            Err(reason) => {
                let kept = column::number(old).map(|_| format!(", whose cell holds {old}"));
                self.listed.add(reason, format!("{who}{}", kept.unwrap_or_default()));
                return Ok(None);
            }
        };
        let scale = self.column.scale(row)?;
        let maximum = Marks::rounded(&exact(scale.maximum));
        let share = mark.score.exact() / mark.max_score.max(0.01.into()).exact();
        let new = Marks::earned(&(share * maximum.exact()), maximum);
        if card
            .and_then(|card| card.team.as_ref())
            .is_some_and(|team| self.uneven_teams.contains(team))
        {
            self.listed.add(UNEVEN_TEAM, format!("{who}: {new}"));
            return Ok(None);
        }
        let before = column::number(old);
        if !UNMARKED.contains(&old) && before != Some(new.into()) {
            let is_raised = before.is_some_and(|before| before < new.into());
            self.listed
                .add(if is_raised { RAISED } else { LOWERED }, format!("{who}: {old} -> {new}"));
        }
        if new == Marks::ZERO && self.sheet.kind == SheetKind::Moodle {
            self.listed.add(ZERO_IN_MOODLE, who);
        }
        if mark.has_late_penalty {
            self.listed.add(LATE_TWICE, who);
        }
        Ok(Some(new.to_string().replace('.', if scale.has_decimal_comma { "," } else { "." })))
    }

    fn tasks(&self) -> Option<&'a [String]> {
        Some(self.request.tasks).filter(|tasks| !tasks.is_empty())
    }

    /// The `Err` says why there is none to write.
    fn mark_for(&self, row: &Row, card: Option<&Scorecard>) -> Result<gate::Final, String> {
        let old = row.cell(self.column.index);
        let is_unsure = !self.request.zeroes_missing;
        let is_elsewhere = !self.sections_with_work.contains(row.cell_if(self.section));
        Err(match gate::pass(card.ok_or(NOT_GRADED)?, self.tasks()) {
            _ if old.eq_ignore_ascii_case("EX") || old.eq_ignore_ascii_case("Exempt") => {
                EXCUSED.into()
            }
            _ if old.eq_ignore_ascii_case("N/A") => NOT_ASSIGNED.into(),
            _ if row.cell_if(self.changeable).eq_ignore_ascii_case("no") => LOCKED.into(),
            Err(held) => held.to_string(),
            Ok(mark) if !mark.is_missing => return Ok(mark),
            Ok(_) if !matches!(old, "" | "-") && column::number(old) != Some(0.0) => {
                HAS_MARK.into()
            }
            Ok(_) if is_unsure && self.has_stray_work => MAY_HAVE_WORK.into(),
            Ok(_) if is_unsure && is_elsewhere => OTHER_SECTION.into(),
            Ok(mark) => return Ok(mark),
        })
    }
}
