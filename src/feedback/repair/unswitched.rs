//! Edits of types and sizes. Each takes a build, so they are chosen by what the monitor has seen.

use crate::feedback::edits::{Edit, EditKind, ParsedProgram};
use crate::feedback::observe::clues::Clues;

/// Those that the clues call for, and then the others: at most so many of each, as sets of one.
pub fn choose(
    program: &ParsedProgram,
    edits: Vec<Edit>,
    clues: &Clues,
    most: usize,
) -> (Vec<Vec<Edit>>, Vec<Vec<Edit>>) {
    let (mut called_for, mut others) = (Vec::new(), Vec::new());
    for edit in edits {
        let before = &program.files[edit.file].text[..edit.changes[0].span.start];
        let array =
            before.split('[').rev().skip(1).find(|part| !part.ends_with(']')).unwrap_or_default();
        let array =
            array.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        match edit.kind {
            EditKind::Size
                if clues
                    .overrun
                    .as_ref()
                    .is_some_and(|name| edit.changes.len() > 1 || name.starts_with(array)) =>
            {
                called_for.push(vec![edit])
            }
            EditKind::Type | EditKind::Width if clues.has_overflow => called_for.push(vec![edit]),
            EditKind::Spelling | EditKind::Type | EditKind::Constant => others.push(vec![edit]),
            EditKind::Size if clues.overrun.is_some() => others.insert(0, vec![edit]),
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
