//! Marks and comments that are given by hand, and what all the markers' files together come to.

mod file;
mod items;
mod register;
mod work;

pub use file::{CasesSeen, ItemEdit, Markers, Marking, MarksFile, Overruling, StoredComment};
pub use items::{Rubric, lapsed_edits, stated_marks};
pub use register::Register;
pub use work::{MarkedWork, Subject, Teams, name_entries};

use crate::results::{Flag, Mark, MarkingState, Reason, RubricResult};

/// Why a score waits for a marker, if it does.
pub(super) fn hold(state: MarkingState) -> Option<Reason> {
    match state {
        MarkingState::Unmarked => Some(Reason::Unmarked),
        MarkingState::Stale => Some(Reason::Stale),
        MarkingState::Disputed => Some(Reason::Disputed),
        MarkingState::Marked | MarkingState::NotNeeded => None,
    }
}

pub(super) fn flag(mark: &Mark) -> Option<Flag> {
    let rubric = mark.rubric.as_ref()?;
    Some(hold(rubric.state)?.flag(rubric.flag.clone()?))
}

/// Where staff have set the score, no marking could change it.
pub(super) fn waive(rubric: &mut Option<RubricResult>) {
    if let Some(rubric) = rubric.as_mut().filter(|rubric| rubric.state.is_open()) {
        rubric.state = MarkingState::NotNeeded;
        rubric.flag = None;
    }
}
