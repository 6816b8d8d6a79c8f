//! Edits of types and sizes. Each takes a build, so they are chosen by what the monitor has seen.

use crate::feedback::edits::{Edit, EditKind, ParsedProgram};
use crate::results::Diagnosis;

/// Those that the diagnoses call for, and then the others: at most so many of each, as sets of one.
pub fn choose(
    program: &ParsedProgram,
    edits: Vec<Edit>,
    seen: &[Diagnosis],
    most: usize,
) -> (Vec<Vec<Edit>>, Vec<Vec<Edit>>) {
    let said = |words: &str| seen.iter().any(|said| said.text.contains(words));
    let (has_overflow, has_overrun) =
        (said("too large for its type"), said("outside") || said(" index "));
    let (mut called_for, mut others) = (Vec::new(), Vec::new());
    for edit in edits {
        let before = &program.files[edit.file].text[..edit.changes[0].span.start];
        let array =
            before.split('[').rev().skip(1).find(|part| !part.ends_with(']')).unwrap_or_default();
        let array =
            array.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        match edit.kind {
            EditKind::Size
                if has_overrun && (edit.changes.len() > 1 || said(&format!("`{array}"))) =>
            {
                called_for.push(vec![edit])
            }
            EditKind::Type | EditKind::Width if has_overflow => called_for.push(vec![edit]),
            EditKind::Spelling | EditKind::Type | EditKind::Constant => others.push(vec![edit]),
            EditKind::Size if has_overrun => others.insert(0, vec![edit]),
            EditKind::Width => others.insert(0, vec![edit]),
            _ => {}
        }
    }
    // The one that changes every type is the likeliest to work, and the last to be tried.
    called_for.sort_by_key(|set| set[0].kind != EditKind::Width);
    called_for.truncate(most);
    called_for.sort_by_key(|set| set[0].kind == EditKind::Width);
    others.truncate(most);
    (called_for, others)
}
