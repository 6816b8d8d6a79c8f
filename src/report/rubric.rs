//! Marks and comments given by hand, as a student's report shows them.

use super::listing::{LineNote, Listing};
use crate::results::{Comment, Mark, RubricResult, TaskResult};

/// Who speaks in a comment. Students are not told which marker it was.
pub const SPEAKER: &str = "Marker";
pub const AWAITED: &str = "Part of the score is given by hand, and that is not done yet.";

/// Each criterion with its items. Empty if there is nothing to say.
pub fn in_text(rubric: &Option<RubricResult>) -> String {
    let Some(rubric) = rubric else { return String::new() };
    if rubric.state.is_open() {
        return format!("{AWAITED}\n");
    }
    let mut text = String::new();
    for criterion in &rubric.criteria {
        text += &format!("{}: {} of {}\n", criterion.name, criterion.score, criterion.marks);
        text.extend(
            criterion.items.iter().map(|item| format!("  {:+} {}\n", item.marks, item.name)),
        );
    }
    text
}

/// The comment's line with the comment under it, if it is on a line that the results hold.
pub fn quoted(result: &TaskResult, comment: &Comment) -> Option<Listing> {
    let line = comment.line?;
    let mut listing = Listing::around(result.source.as_ref()?, comment.file.as_ref()?, line, 0)?;
    listing.annotate(line, note(comment));
    Some(listing)
}

pub fn note(comment: &Comment) -> LineNote {
    LineNote { label: SPEAKER.into(), text: comment.text.clone() }
}

pub fn comments_in_text(result: &TaskResult) -> String {
    let each = result.comments.iter().map(|comment| match quoted(result, comment) {
        Some(listing) => listing.in_text(),
        None => format!("{SPEAKER}: {}\n", comment.text),
    });
    each.collect()
}

/// "3 still to mark by hand", unless there are none.
pub fn still_open<'a>(all: impl Iterator<Item = &'a Mark>) -> Option<String> {
    let count = all.filter(|mark| mark.awaits_marker()).count();
    (count > 0).then(|| format!("{count} still to mark by hand"))
}
