//! A class's students by their mistakes, each of which is put into words.

use crate::report::overview::{Overview, grouped};
use crate::results::{Scorecard, Status, TaskResult};
use std::cmp::Reverse;

/// Stands for the mistake of a program that fails with no known cause.
pub const UNNAMED: &str = "unnamed";

/// These say where and not why, and most failing programs have one.
const ONLY_PLACES: [&str; 2] = ["first-wrong-output", "likely-line"];

/// For those whose diagnoses speak of one student's own lines, and so explain nobody else's.
const MEANINGS: [(&str, &str); 8] = [
    (UNNAMED, "Some cases fail, and no cause was found."),
    (
        "memory-error",
        "It uses memory that is not its own, or does something else that C leaves undefined.",
    ),
    ("memory-leak", "It does not free memory that it allocated."),
    ("unset-variable", "It uses a variable before giving it a value."),
    ("endless-loop", "One of its loops does not end."),
    ("failed-assertion", "One of its own assertions fails."),
    ("refused-call", "It makes a system call that the sandbox refuses."),
    ("small-edit", "A small change to one line makes it pass."),
];

pub struct SharedMistake<'a> {
    pub name: &'a str,
    pub meaning: String,
    pub students: Vec<&'a Scorecard>,
}

/// Each once, the most useful first.
pub fn names(result: &TaskResult) -> Vec<&str> {
    let mut names = Vec::new();
    for said in &result.diagnoses {
        if !ONLY_PLACES.contains(&said.group()) && !names.contains(&said.group()) {
            names.push(said.group());
        }
    }
    if names.is_empty() && result.status == Status::Graded && result.passed < result.total {
        names.push(UNNAMED);
    }
    names
}

/// The commonest first.
pub fn in_task<'a>(task: &Overview<'a>) -> Vec<SharedMistake<'a>> {
    let each = task
        .rows
        .iter()
        .flat_map(|&(student, result)| names(result).into_iter().map(move |name| (name, student)));
    let mut mistakes: Vec<SharedMistake> = grouped(each)
        .into_iter()
        .map(|(name, students)| SharedMistake { name, meaning: meaning(name, task), students })
        .collect();
    mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
    mistakes
}

/// As a rule, what most of those students are told.
fn meaning(name: &str, task: &Overview) -> String {
    if let Some((_, meaning)) = MEANINGS.iter().find(|(known, _)| *known == name) {
        return (*meaning).into();
    }
    let all = task.rows.iter().flat_map(|(_, result)| &result.diagnoses);
    if all.clone().any(|said| said.kind.as_deref() == Some(name)) {
        return "A small change of this kind makes it pass.".into();
    }
    let texts = grouped(all.filter(|said| said.mistake == name).map(|said| (&said.text, ())));
    let commonest = texts.iter().max_by_key(|(_, times)| times.len());
    let opening = if texts.len() > 1 { "They are told, for example" } else { "They are told" };
    commonest.map(|(text, _)| format!("{opening}: “{text}”")).unwrap_or_default()
}
