//! Turns what the literals would have to be into edits of the statements that print.

use super::literals::{self, Rewrite};
use super::trace::Trace;
use crate::c::edits::switchboard::{PlacedPrint, Switchboard};
use crate::c::edits::{Change, Edit, Kind};
use std::collections::BTreeMap;

/// The edits that led to a trace, and the rewrites as further edits. `None` if they clash.
pub fn with_rewrites(
    board: &Switchboard,
    mut edits: Vec<Edit>,
    trace: &Trace,
    rewrites: &[Rewrite],
) -> Option<Vec<Edit>> {
    let mut by_edit: BTreeMap<_, Vec<Change>> = BTreeMap::new();
    for (number, (edit, format)) in literals::formats(trace, rewrites) {
        let own = &board.prints[number];
        // A statement that no test reached has the same fault, if it has the same format.
        let twins = board.prints.iter().enumerate().filter(|&(other, twin)| {
            head(board, twin) == head(board, own)
                && trace.literals.iter().all(|literal| literal.print != other)
        });
        let untouched = twins
            .map(|(_, twin)| twin)
            .filter(|twin| !edits.iter().any(|edit| touches(edit, twin)));
        for PlacedPrint { file, print } in untouched.chain([own]) {
            by_edit.entry((edit, *file)).or_default().push(print.with_format(&format));
        }
    }
    for ((_, file), changes) in by_edit {
        // The new format has any new conversions in it already.
        for edit in
            edits.iter_mut().filter(|edit| edit.file == file && edit.kind == Kind::Conversion)
        {
            edit.changes.retain(|old| !changes.iter().any(|new| new.overlaps(old)));
        }
        edits.retain(|edit| !edit.changes.is_empty());
        let mut earlier =
            edits.iter().filter(|edit| edit.file == file).flat_map(|edit| &edit.changes);
        if earlier.any(|old| changes.iter().any(|new| new.overlaps(old))) {
            return None;
        }
        let is_removal = changes.iter().all(|change| !change.text.contains('('));
        edits.push(Edit {
            kind: if is_removal { Kind::ExtraOutput } else { Kind::Text },
            file,
            changes,
        });
    }
    Some(edits)
}

fn head<'a>(board: &'a Switchboard, placed: &PlacedPrint) -> &'a str {
    &board.program.files[placed.file].text[placed.print.head.clone()]
}

fn touches(edit: &Edit, placed: &PlacedPrint) -> bool {
    let whole = Change { span: placed.print.span.clone(), text: String::new() };
    edit.file == placed.file && edit.changes.iter().any(|change| change.overlaps(&whole))
}
