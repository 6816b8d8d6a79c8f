//! Adds a roster to a class: names, times, teams, and the students who handed in nothing.

mod teams;
mod timing;

use super::download::{Class, Person};
use super::sheet::{Owner, Sheet, StudentRow, matching};
use crate::results::{Reason, Student, folded};
use crate::util::problem::{at_line, refuse};
use crate::util::text::{self, counted};
use anyhow::Result;
use std::collections::{HashMap, HashSet};

/// What the suite's settings make of a roster.
#[derive(Clone, Copy)]
pub struct Policy {
    /// Times are read only then, since a sheet in another language may have unreadable ones.
    pub has_deadline: bool,
    pub is_lab: bool,
    pub are_groups_teams: bool,
}

pub fn apply(class: &mut Class, sheet: &Sheet, policy: Policy) -> Result<()> {
    let submitters: Vec<Student> = class.people.iter().map(|own| own.student.clone()).collect();
    let submitters = Vec::from_iter(&submitters);
    let listings = sheet.listings(&submitters);
    check(sheet, &listings)?;
    let timings = timing::read(sheet, &listings, policy.has_deadline)?;
    let mut owners = owners(class, sheet, &listings, &submitters);
    for (owner, timing) in owners.iter().zip(&timings) {
        if let Some(owner) = owner
            && let Some(last) = class.people[owner.submitter].attempts.last_mut()
        {
            last.time = last.time.or(timing.time);
        }
    }
    let matched: HashSet<usize> = owners.iter().flatten().map(|owner| owner.submitter).collect();
    let undecided = teams::share(class, sheet, policy, &listings, &mut owners);

    let mut with_own_work = Vec::new();
    let mut others = Vec::new();
    for (at, listing) in listings.iter().enumerate() {
        let mut person = match owners[at] {
            Some(Owner { submitter, is_team: false }) => {
                recognised(&class.people[submitter], listing, sheet.goes_with(class.layout))
            }
            Some(Owner { submitter, is_team: true }) => {
                teams::member(listing, &class.people[submitter], class.layout)
            }
            None => Person::new(listing.student.clone()),
        };
        person.extension = timings[at].extension;
        if timings[at].is_draft && person.files().next().is_some() {
            person
                .flags
                .push(Reason::Draft.flag("Moodle has this as a draft that was never submitted"));
        }
        person.flags.extend(undecided.get(&at).cloned());
        match owners[at] {
            Some(Owner { is_team: false, .. }) => with_own_work.push(person),
            _ => others.push(person),
        }
    }
    let unmatched = take_unmatched(class, &matched, &listings);
    let has_absent = others.iter().any(|person| person.attempts.is_empty());
    let count = unmatched.len() + class.unclaimed_files.len();
    if has_absent && count > 0 {
        class.warnings.push(format!(
            "The roster has no student for {}, which may be from students who are listed as \
             missing. An export gives those students no 0 until that is settled.",
            counted(count, "submission")
        ));
    }
    // Where two ids clash, the earlier keeps its own.
    class.people = [with_own_work, unmatched, others].concat();
    class.settle_ids();
    Ok(())
}

/// Every row of a plain list must be one student's, and no student may have two.
fn check(sheet: &Sheet, listings: &[StudentRow]) -> Result<()> {
    if !sheet.kind.has_own_ids()
        && let Some(row) = sheet.rows.iter().find(|row| sheet.student(row).is_none())
    {
        let cause = "this row has no id; add one, or remove the row";
        refuse!("{}", at_line(&sheet.path, row.line, cause));
    }
    let mut lines = HashMap::new();
    for StudentRow { row, student, .. } in listings {
        let id = &student.id;
        if let Some(earlier) = lines.insert(folded(id), row.line) {
            let cause = format!("`{id}` is on line {earlier} too; keep one row for each student");
            refuse!("{}", at_line(&sheet.path, row.line, cause));
        }
    }
    if listings.is_empty() {
        refuse!("{}: it lists no students; check that it is the right file", sheet.path.display());
    }
    Ok(())
}

/// By id or, only if that finds nobody, by name.
fn owners(
    class: &mut Class,
    sheet: &Sheet,
    listings: &[StudentRow],
    submitters: &[&Student],
) -> Vec<Option<Owner>> {
    let by_id = matching::by_id(sheet, listings, submitters, class.layout);
    if sheet.goes_with(class.layout) || by_id.iter().any(Option::is_some) {
        return matching::by_id_or_name(sheet, listings, submitters, class.layout);
    }
    let by_name = matching::by_name(listings, submitters);
    let outcome = if by_name.iter().any(Option::is_some) {
        "students were matched by full name"
    } else {
        "is it the right roster?"
    };
    let path = text::one_line(sheet.path.display().to_string());
    class.warnings.push(format!("No id in {path} matches a submission; {outcome}"));
    by_name
}

/// A student who handed in work, with what the roster adds.
fn recognised(submitter: &Person, listing: &StudentRow, is_same_lms: bool) -> Person {
    let mut person = submitter.clone();
    let (student, listed) = (&mut person.student, &listing.student);
    if is_same_lms {
        // A quiz's file name runs the id together with any digits in the student's name.
        student.id = listed.id.clone();
        student.lms_id = listed.lms_id.clone();
    }
    for id in listed.ids() {
        if !student.ids().any(|known| known == id) {
            student.other_ids.push(id.clone());
        }
    }
    student.name = listed.name.clone().or(student.name.take());
    person
}

fn take_unmatched(
    class: &mut Class,
    matched: &HashSet<usize>,
    listings: &[StudentRow],
) -> Vec<Person> {
    let mut unmatched = Vec::new();
    for (at, mut person) in std::mem::take(&mut class.people).into_iter().enumerate() {
        if !matched.contains(&at) {
            let own = &person.student;
            let mut rows = listings.iter().map(|listing| &listing.student);
            let row = rows.find(|row| row.ids().any(|id| id == own.best_id()));
            let names = row.and_then(|row| row.name.as_ref()).zip(own.name.as_ref());
            let cause = names.filter(|(listed, name)| matching::are_unlike(listed, name)).map(
                |(listed, _)| {
                    format!(
                        ", since the row with its id is {}'s; correct that name, or leave it out",
                        text::one_line(listed)
                    )
                },
            );
            let words = format!("matches no single row of the roster{}", cause.unwrap_or_default());
            person.flags.push(Reason::Notice.flag(words));
            unmatched.push(person);
        }
    }
    unmatched
}
