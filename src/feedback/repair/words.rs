//! A repair as diagnoses: where to look, and for staff what to change.

use super::proof::Repair;
use crate::feedback::edits::{self, Change, Edit, EditableFile, ParsedProgram};
use crate::results::Diagnosis;
use crate::util::text::{self, counted, listed};
use similar::{DiffTag, TextDiff};

const MISTAKE: &str = "small-edit";

/// One for each edit, in the order of their lines.
pub fn diagnoses(program: &ParsedProgram, repair: Repair) -> Vec<Diagnosis> {
    let Repair { mut edits, generated_inputs, .. } = repair;
    for edit in &mut edits {
        // A move is told from where the statement is.
        edit.changes.sort_by_key(|change| (change.span.is_empty(), change.span.start));
    }
    edits.sort_by_key(|edit| (edit.file, line(&program.files[edit.file], &edit.changes[0])));
    let passed = match generated_inputs {
        0 => "every public case".into(),
        count => format!("every public case and {}", counted(count, "generated input")),
    };
    let count = edits.len();
    let all = edits.iter().enumerate().map(|(index, edit)| {
        let outcome = match index {
            0 if count == 1 => format!("One small change makes your program pass {passed}."),
            0 => format!("Together, {count} small changes make your program pass {passed}. This is the first."),
            _ => format!("This is change {} of the {count} that work together.", index + 1),
        };
        diagnosis(&program.files[edit.file], edit, &outcome)
    });
    all.collect()
}

fn diagnosis(file: &EditableFile, edit: &Edit, outcome: &str) -> Diagnosis {
    let first = line(file, &edit.changes[0]);
    let mut others: Vec<usize> = edit
        .changes
        .iter()
        .filter(|change| !change.span.is_empty())
        .map(|change| line(file, change))
        .collect();
    others.retain(|&other| other != first);
    others.dedup();
    let elsewhere = match others.len() {
        0 => String::new(),
        1 => format!(", and likewise line {}", others[0]),
        _ => format!(", and likewise lines {}", listed(others.iter().map(usize::to_string), 6)),
    };
    let mut later = file.text.lines().skip(first - 1).map(str::trim).enumerate();
    let (blank_lines, code) = later.find(|(_, code)| !code.is_empty()).unwrap_or_default();
    let joint = if blank_lines == 0 { ":" } else { ", before" };
    let text = format!(
        "{outcome} {}. See line {first} of {}{elsewhere}{joint} `{}`",
        edit.kind.advice(),
        text::one_line(&file.name),
        text::shortened(&text::one_line(code), 100)
    );
    Diagnosis {
        file: Some(file.name.clone()),
        line: Some(first),
        edit: Some(in_words(file, edit)),
        kind: Some(edit.kind.name().into()),
        ..Diagnosis::new(MISTAKE, text)
    }
}

/// The line on which the text first differs. A new statement belongs just after the one before it.
pub(super) fn line(file: &EditableFile, change: &Change) -> usize {
    let start = change.span.start;
    if is_new_statement(change) {
        return file.line_at(start).min(file.line_at(file.text[..start].trim_end().len()) + 1);
    }
    let old = &file.text[change.span.clone()];
    let same = old.bytes().zip(change.text.bytes()).take_while(|(a, b)| a == b).count();
    file.line_at(start + same)
}

fn is_new_statement(change: &Change) -> bool {
    change.span.is_empty() && change.text.contains('\n')
}

/// Line by line, from the very text that was built.
fn in_words(file: &EditableFile, edit: &Edit) -> String {
    let edited = edits::changed(&file.text, 0..file.text.len(), edit.changes.iter().collect());
    let [old, new] = [&file.text, &edited].map(|text| Vec::from_iter(text.lines().map(str::trim)));
    let quoted = |line: &str| text::code(&text::one_line(line.replace('\t', " ")));
    let mut steps = Vec::new();
    for change in
        TextDiff::from_slices(&old, &new).ops().iter().filter(|op| op.tag() != DiffTag::Equal)
    {
        let (_, places, lines) = change.as_tag_tuple();
        let mut added = new[lines].iter().filter(|line| !line.is_empty());
        let mut last = places.start;
        for at in places.filter(|&at| !old[at].is_empty()) {
            last = at + 1;
            steps.push(match added.next() {
                Some(line) => {
                    format!("On line {last}, change {} to {}.", quoted(old[at]), quoted(line))
                }
                None => format!("Remove line {last}, {}.", quoted(old[at])),
            });
        }
        let added = Vec::from_iter(added.map(|line| quoted(line))).join(" and then the line ");
        steps.extend(
            (!added.is_empty()).then(|| format!("After line {last}, add the line {added}.")),
        );
    }
    steps.join(" ")
}
