//! What `grade` prints when it is done.

use super::overview;
use super::style::{STRONG, paint, warning};
use crate::results::{Results, Status, Student, TaskResult};
use crate::util::text::{listed, shortened};
use std::collections::BTreeMap;

const MOST_LINES: usize = 40;

pub fn closing(results: &Results, earlier: Option<&Results>) -> String {
    let mut text = String::new();
    for task in overview::of(results) {
        text += &format!("{}: {}\n", paint(STRONG, &task.record.task), task.in_words());
        let missing = task.rows.iter().filter(|(_, result)| result.status == Status::Missing);
        let missing = listed(missing.map(|(student, _)| student.label()), 10);
        text.extend((!missing.is_empty()).then(|| format!("  Missing: {missing}\n")));
    }
    let line = |student: &Student, result: &TaskResult, words: String| {
        let words = shortened(&words.replace('\n', " "), 240);
        format!("  {}, {} ({}): {words}\n", student.label(), result.task, result.status)
    };
    let mut flagged: Vec<_> = results.rows().filter(|(_, r)| !r.flags.is_empty()).collect();
    flagged.sort_by_key(|(_, result)| std::cmp::Reverse(result.status));
    let flagged = flagged.into_iter().map(|(student, r)| line(student, r, r.flags.join("; ")));
    text += &section("Need a human look", flagged.collect(), MOST_LINES);
    let adjusted = results.rows().flat_map(|(student, result)| {
        result.adjustments.iter().map(move |made| line(student, result, made.change.clone()))
    });
    text += &section("Adjusted", adjusted.collect(), MOST_LINES);
    text += &match earlier.map(|earlier| changes(earlier, results)) {
        None => String::new(),
        Some(changes) if changes.is_empty() => "\nNo score changed since the last run.\n".into(),
        Some(changes) => section("Changed since the last run", changes, usize::MAX),
    };
    text.extend(results.warnings.iter().map(|words| format!("\n{}\n", warning(words))));
    text
}

fn section(title: &str, lines: Vec<String>, most: usize) -> String {
    let title = paint(STRONG, format!("{title} ({}):", lines.len()));
    match lines.len() {
        0 => String::new(),
        count if count <= most => format!("\n{title}\n{}", lines.concat()),
        _ => format!("\n{title}\n{}  … the rest are in the reports\n", lines[..most].concat()),
    }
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
