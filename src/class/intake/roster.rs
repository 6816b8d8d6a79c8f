//! Adds a roster to a class: names, times, and the students who handed in nothing.

use super::{Class, Person};
use crate::class::sheet;
use crate::class::sheet::{Kind, Sheet};
use crate::results::Identity;
use crate::util::problem::{at_line, bad_input, refuse};
use crate::util::time::Time;
use anyhow::Result;

const TIME_HEADINGS: [&str; 7] = [
    "submitted",
    "submittedat",
    "submissiontime",
    "submissiondate",
    "lastmodifiedsubmission",
    "timestamp",
    "time",
];

/// Times are read only if `needs_times`, since a sheet in another language may have unreadable ones.
pub fn apply(class: &mut Class, sheet: &Sheet, needs_times: bool) -> Result<()> {
    let (listed, times) = listed(sheet, needs_times)?;
    let by_id = |person: &Person| sheet.find(&listed, &person.identity(), class.layout);
    let mut rows: Vec<Option<usize>> = class.people.iter().map(by_id).collect();
    if !sheet.goes_with(class.layout) && rows.iter().all(Option::is_none) {
        let by_name = |person: &Person| sheet::find_by_name(&listed, person.name.as_ref()?);
        rows = class.people.iter().map(by_name).collect();
        let how = match rows.iter().any(Option::is_some) {
            true => "students were matched by full name",
            false => "is it the right roster?",
        };
        let path = sheet.path.display();
        class.warnings.push(format!("No id in {path} matches a submission; {how}"));
    }
    let mut claims = vec![0; listed.len()];
    rows.iter().flatten().for_each(|&row| claims[row] += 1);

    for (person, row) in class.people.iter_mut().zip(rows) {
        let Some(row) = row.filter(|&row| claims[row] == 1) else {
            person.flags.push("matches no single row of the roster".into());
            continue;
        };
        let (known, Identity { ids, name }) = (person.identity().ids, &listed[row]);
        person.name = name.clone().or(person.name.take());
        person.other_ids.extend(ids.iter().filter(|id| !known.contains(id)).cloned());
        if let Some(last) = person.attempts.last_mut() {
            last.time = last.time.or(times[row]);
        }
    }
    let absent = listed.into_iter().zip(claims).filter(|(_, claims)| *claims != 1);
    for (Identity { mut ids, name }, _) in absent {
        let id = ids.remove(0);
        let lms_id = (sheet.kind != Kind::Other).then(|| id.clone());
        class.people.push(Person { id, name, lms_id, other_ids: ids, ..Person::default() });
    }
    class.settle_ids();
    Ok(())
}

/// The students, and when each handed in.
fn listed(sheet: &Sheet, needs_times: bool) -> Result<(Vec<Identity>, Vec<Option<Time>>)> {
    let time_column = sheet.column(&TIME_HEADINGS).filter(|_| needs_times);
    let (mut entries, mut lines) = (Vec::new(), std::collections::HashMap::new());
    for row in &sheet.rows {
        let fault = |cause: String| bad_input!("{}", at_line(&sheet.path, row.line, cause));
        let student = match sheet.student(row) {
            Some(student) => student,
            None if sheet.kind != Kind::Other => continue,
            None => return Err(fault("this row has no id; add one, or remove the row".into())),
        };
        let id = &student.ids[0];
        if let Some(earlier) = lines.insert(id.to_lowercase(), row.line) {
            return Err(fault(format!(
                "`{id}` is on line {earlier} too; keep one row for each student"
            )));
        }
        let time =
            time_column.map(|column| row.cell(column)).filter(|cell| !matches!(*cell, "" | "-"));
        entries.push((student, time.map(Time::parse).transpose().map_err(fault)?));
    }
    if entries.is_empty() {
        refuse!("{}: it lists no students; check that it is the right file", sheet.path.display());
    }
    Ok(entries.into_iter().unzip())
}
