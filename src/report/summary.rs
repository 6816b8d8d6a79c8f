//! What `grade` prints when it is done.

use super::overview;
use super::style::{STRONG, WARNING, paint};
use crate::results::Results;
use std::collections::BTreeMap;

const MOST_FLAGGED: usize = 40;

pub fn closing(results: &Results, earlier: Option<&Results>) -> String {
    let mut text = String::new();
    for task in overview::of(results) {
        text += &format!("{}: {}\n", paint(STRONG, &task.record.task), task.in_words());
    }
    let flagged = results.rows().filter(|(_, result)| !result.flags.is_empty());
    let line = |(student, result): (&crate::results::Student, &crate::results::TaskResult)| {
        let flags = crate::text::shortened(&result.flags.join("; ").replace('\n', " "), 240);
        format!("  {}, {} ({}): {flags}\n", student.label(), result.task, result.status)
    };
    let mut lines: Vec<String> = flagged.map(line).collect();
    if !lines.is_empty() {
        text += &format!("\n{}\n", paint(STRONG, format!("Need a human look ({}):", lines.len())));
        if lines.len() > MOST_FLAGGED {
            lines.splice(MOST_FLAGGED.., ["  … the rest are in index.html\n".to_owned()]);
        }
        text.extend(lines);
    }
    if let Some(earlier) = earlier {
        text += &match changes(earlier, results) {
            changes if changes.is_empty() => "\nNo score changed since the last run.\n".into(),
            changes => format!(
                "\n{}\n{}",
                paint(STRONG, format!("Changed since the last run ({}):", changes.len())),
                changes.concat()
            ),
        };
    }
    text.extend(
        results
            .warnings
            .iter()
            .map(|warning| format!("\n{} {warning}\n", paint(WARNING.bold(), "Warning:"))),
    );
    text
}

fn changes(earlier: &Results, now: &Results) -> Vec<String> {
    let mut all = BTreeMap::new();
    for (side, results) in [earlier, now].into_iter().enumerate() {
        for (student, result) in results.rows() {
            let entry = all
                .entry((&student.id, &result.task))
                .or_insert((student.label(), ["not listed".to_owned(), "not listed".to_owned()]));
            entry.1[side] = result.shown_score();
        }
    }
    let changed = all.into_iter().filter(|(_, (_, [before, after]))| before != after);
    changed
        .map(|((_, task), (label, [before, after]))| {
            format!("  {label}, {task}: {before} -> {after}\n")
        })
        .collect()
}
