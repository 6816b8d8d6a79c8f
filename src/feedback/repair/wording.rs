//! Turns what the literals would have to be into edits of the statements that print.

use super::literals::{self, Rewrite};
use super::trace::Trace;
use crate::feedback::edits::switchboard::{PlacedPrint, Switchboard};
use crate::feedback::edits::{Change, Edit, EditKind};
use std::collections::{BTreeMap, BTreeSet};

/// The edits that led to a trace, and the rewrites as further edits. `None` if they clash.
pub fn with_rewrites(
    board: &Switchboard,
    mut edits: Vec<Edit>,
    trace: &Trace,
    rewrites: &[Rewrite],
) -> Option<Vec<Edit>> {
    let mut by_edit: BTreeMap<_, Vec<Change>> = BTreeMap::new();
    let formats = literals::formats(trace, rewrites);
    let reached: BTreeSet<usize> = trace.literals.iter().map(|literal| literal.print).collect();
    for (number, placed) in board.prints.iter().enumerate() {
        let mut mend = formats.get(&number);
        // A statement that no test reached is taken to have the fault that all of its like have.
        if !reached.contains(&number) && !edits.iter().any(|edit| touches(edit, placed)) {
            let alike = reached
                .iter()
                .filter(|&&other| head(board, &board.prints[other]) == head(board, placed));
            let mends: Vec<_> = alike.map(|other| formats.get(other)).collect();
            mend = mends
                .first()
                .copied()
                .flatten()
                .filter(|&first| mends.iter().all(|&other| other == Some(first)));
        }
        if let Some((edit, format)) = mend {
            by_edit.entry((*edit, placed.file)).or_default().push(placed.print.with_format(format));
        }
    }
    for ((_, file), changes) in by_edit {
        // The new format has any new conversions in it already.
        for edit in
            edits.iter_mut().filter(|edit| edit.file == file && edit.kind == EditKind::Conversion)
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
            kind: if is_removal { EditKind::ExtraOutput } else { EditKind::Text },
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
