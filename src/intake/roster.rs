//! Adds a roster to a class: names, times, and the students who handed in nothing.

use super::{Class, Layout, Person};
use crate::problem::{at_line, bad_input, refuse};
use crate::sheet::{self, Kind, Sheet};
use crate::time::Time;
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

/// Whether the download and the sheet come from one system, and so use the same ids.
pub fn shares_ids(layout: &str, kind: Kind) -> bool {
    [(Layout::Canvas, Kind::Canvas), (Layout::Moodle, Kind::Moodle)]
        .iter()
        .any(|(l, k)| l.name() == layout && *k == kind)
}

/// Times are read only if `needs_times`, since a sheet in another language may have unreadable ones.
pub fn apply(class: &mut Class, sheet: &Sheet, needs_times: bool) -> Result<()> {
    let listed = listed(sheet, needs_times)?;
    let ids: Vec<Vec<String>> = listed.iter().map(|entry| entry.ids.clone()).collect();
    let own_only = shares_ids(&class.layout.name(), sheet.kind);
    let mut rows: Vec<Option<usize>> =
        class.people.iter().map(|p| sheet::find(&ids, &p.ids(), own_only)).collect();
    if !own_only && rows.iter().all(Option::is_none) {
        let names: Vec<Vec<String>> =
            listed.iter().map(|entry| entry.name.iter().cloned().collect()).collect();
        rows = class
            .people
            .iter()
            .map(|person| sheet::find(&names, &[person.name.as_deref()?], true))
            .collect();
        let how = if rows.iter().any(Option::is_some) {
            "students were matched by full name"
        } else {
            "is it the right roster?"
        };
        class
            .warnings
            .push(format!("No id in {} matches a submission; {how}", sheet.path.display()));
    }
    let mut claims = vec![0; listed.len()];
    rows.iter().flatten().for_each(|&row| claims[row] += 1);

    for (person, row) in class.people.iter_mut().zip(rows) {
        let Some(entry) = row.filter(|&row| claims[row] == 1).map(|row| &listed[row]) else {
            person.flags.push("matches no single row of the roster".into());
            continue;
        };
        person.name = entry.name.clone().or(person.name.take());
        let new_ids: Vec<String> =
            entry.ids.iter().filter(|id| !person.ids().contains(&id.as_str())).cloned().collect();
        person.other_ids.extend(new_ids);
        if let Some(last) = person.attempts.last_mut() {
            last.time = last.time.or(entry.time);
        }
    }
    for (Entry { mut ids, name, .. }, _) in
        listed.into_iter().zip(claims).filter(|(_, claims)| *claims != 1)
    {
        let id = ids.remove(0);
        let lms_id = (sheet.kind != Kind::Other).then(|| id.clone());
        class.people.push(Person { id, name, lms_id, other_ids: ids, ..Person::default() });
    }
    class.settle_ids();
    Ok(())
}

struct Entry {
    ids: Vec<String>,
    name: Option<String>,
    time: Option<Time>,
}

fn listed(sheet: &Sheet, needs_times: bool) -> Result<Vec<Entry>> {
    let time_column = sheet.column(&TIME_HEADINGS).filter(|_| needs_times);
    let (mut entries, mut lines) = (Vec::new(), std::collections::HashMap::new());
    for row in &sheet.rows {
        let fault = |cause: String| bad_input!("{}", at_line(&sheet.path, row.line, cause));
        let ids = sheet.ids(row);
        let Some(id) = ids.first() else {
            // Canvas puts the maximum and the posting policy in rows of their own.
            if sheet.kind == Kind::Canvas {
                continue;
            }
            return Err(fault("this row has no id; add one, or remove the row".into()));
        };
        if let Some(earlier) = lines.insert(id.to_lowercase(), row.line) {
            return Err(fault(format!(
                "`{id}` is on line {earlier} too; keep one row for each student"
            )));
        }
        let time =
            time_column.map(|column| row.cell(column)).filter(|cell| !matches!(*cell, "" | "-"));
        entries.push(Entry {
            name: sheet.name(row),
            time: time.map(Time::parse).transpose().map_err(fault)?,
            ids,
        });
    }
    if entries.is_empty() {
        refuse!("{}: it lists no students; check that it is the right file", sheet.path.display());
    }
    Ok(entries)
}
