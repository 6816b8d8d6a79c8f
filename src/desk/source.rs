//! A student's files in colour, with the suspected lines and the markers' comments.

use super::mask::Mask;
use crate::c::highlight::{Highlight, highlights};
use crate::results::{Outcome, SourceText, Status};

pub struct ShownComment {
    pub marker: String,
    pub is_own: bool,
    /// It is on files that have since been replaced, so the student does not see it.
    pub is_stale: bool,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub text: String,
    /// How many students it was written for together, or 0.
    pub copies: usize,
}

/// One file.
pub struct SourcePane {
    pub(super) name: String,
    pub(super) is_graded: bool,
    /// Whether staff must choose between it and others.
    pub(super) is_one_of_several: bool,
    /// How many students have this in its task, this one included.
    pub(super) same_program: usize,
    pub(super) same_mistake: usize,
    /// Those that have no line here.
    pub(super) comments: Vec<ShownComment>,
    pub(super) lines: Vec<HighlightedLine>,
}

#[derive(Default)]
pub(super) struct HighlightedLine {
    pub pieces: Vec<StyledText>,
    /// What c4grade suspects of it.
    pub suspicions: Vec<String>,
    pub comments: Vec<ShownComment>,
}

pub(super) struct StyledText {
    /// Empty for plain text.
    pub kind: &'static str,
    pub text: String,
}

impl SourcePane {
    /// Graded or not, in the order of [`Outcome::source_texts`].
    pub fn for_each_file(
        result: &Outcome,
        comments: Vec<ShownComment>,
        mask: &Mask,
    ) -> Vec<SourcePane> {
        let sources = result.source_texts();
        let mut panes = Vec::new();
        for SourceText { name, text } in &sources {
            panes.push(SourcePane {
                name: mask.apply(name),
                is_graded: result.source.is_some(),
                is_one_of_several: result.status == Status::Ambiguous,
                same_program: 0,
                same_mistake: 0,
                comments: Vec::new(),
                lines: lines(text, mask),
            });
        }
        for said in result.diagnoses.iter().chain(&result.smaller_faults) {
            if let Some(line) = line_in(&mut panes, &sources, said.file.as_deref(), said.line) {
                line.suspicions.push(mask.apply(&said.text));
            }
        }
        for comment in comments {
            let number = comment.line.filter(|_| !comment.is_stale);
            if let Some(line) = line_in(&mut panes, &sources, comment.file.as_deref(), number) {
                line.comments.push(comment);
            } else if let Some(first) = panes.first_mut() {
                first.comments.push(comment);
            }
        }
        panes
    }
}

/// With no `file`, in the main one.
fn line_in<'a>(
    panes: &'a mut [SourcePane],
    sources: &[SourceText],
    file: Option<&str>,
    line: Option<usize>,
) -> Option<&'a mut HighlightedLine> {
    let at = sources.iter().position(|source| file.is_none_or(|file| source.name == file))?;
    panes[at].lines.get_mut(line?.checked_sub(1)?)
}

fn lines(source: &str, mask: &Mask) -> Vec<HighlightedLine> {
    let mut lines = vec![HighlightedLine::default()];
    let mut done = 0;
    for Highlight { bytes, kind } in highlights(source) {
        let (Some(before), Some(text)) = (source.get(done..bytes.start), source.get(bytes.clone()))
        else {
            continue;
        };
        append(&mut lines, "", &mask.apply(before));
        append(&mut lines, kind, &mask.apply(text));
        done = bytes.end;
    }
    append(&mut lines, "", &mask.apply(&source[done..]));
    lines.truncate(source.lines().count());
    lines
}

fn append(lines: &mut Vec<HighlightedLine>, kind: &'static str, text: &str) {
    for (index, part) in text.split('\n').enumerate() {
        if index > 0 {
            lines.push(HighlightedLine::default());
        }
        if let Some(line) = lines.last_mut().filter(|_| !part.is_empty()) {
            line.pieces.push(StyledText { kind, text: part.into() });
        }
    }
}
