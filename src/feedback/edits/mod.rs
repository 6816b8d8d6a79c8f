//! Small edits to a C program, and one text that holds many of them behind switches.

mod calls;
mod conditions;
mod declarations;
mod editor;
mod formats;
mod guards;
mod insertions;
mod kind;
mod links;
mod logging;
mod names;
mod nodes;
mod omissions;
mod operands;
mod operators;
mod places;
pub mod prints;
mod scopes;
mod separators;
mod sites;
pub mod slice;
mod statements;
mod strings;
pub mod switchboard;
#[cfg(test)]
mod tests;
mod values;

pub use formats::NumberStyles;
pub use kind::EditKind;
pub use logging::LOGGED;
pub use strings::Vocabulary;

use crate::c::{Sources, is_header, syntax};
use crate::util::text::Saved;
use editor::Editor;
use names::Names;
use nodes::{Binary, ancestors, is_loop, parts, unbracketed};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use tree_sitter::{Node, Tree};

/// Far above any first-year program. A larger file is left as it is.
const MOST_BYTES: usize = 150_000;
/// Syntax that is nested deeper is left as it is, since each step up a tree costs its depth.
const MOST_DEPTH: usize = 100;
/// Some two thousand lines' worth. What comes after is left as it is.
const MOST_EDITS: usize = 100_000;

/// New text for a part of a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Change {
    pub span: Range<usize>,
    pub text: String,
}

/// One mistake mended, or made. It takes several changes where, say, a statement is moved.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub kind: EditKind,
    /// An index into [`Program::files`].
    pub file: usize,
    pub changes: Vec<Change>,
}

/// A file that may be edited.
pub struct EditableFile {
    pub name: String,
    pub text: String,
    /// Its strings print the same bytes only if it is saved so again.
    saved: Saved,
    tree: Tree,
    line_starts: Vec<usize>,
}

/// A program whose own files are parsed. Those that staff provide are never edited.
pub struct ParsedProgram<'a> {
    pub sources: &'a Sources,
    pub files: Vec<EditableFile>,
}

impl Change {
    /// Whether the two cannot both be made.
    pub fn overlaps(&self, other: &Change) -> bool {
        self.span.start < other.span.end && other.span.start < self.span.end
    }
}

impl EditableFile {
    /// The line, counted from 1, that holds this byte.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The function, or other part of the file, that holds this byte.
    pub fn part_at(&self, offset: usize) -> Range<usize> {
        let inner = self.tree.root_node().descendant_for_byte_range(offset, offset);
        let around = Vec::from_iter(std::iter::successors(inner, Node::parent));
        let function = around.iter().find(|node| node.kind() == "function_definition");
        function.or(around.iter().nth_back(1)).map_or(0..self.text.len(), Node::byte_range)
    }

    /// Where a line starts, counted from 1.
    pub fn start_of(&self, line: usize) -> usize {
        self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    /// The nodes in the order of the text.
    fn nodes(&self) -> Vec<Node<'_>> {
        let mut nodes = Vec::new();
        let mut open_ends: Vec<usize> = Vec::new();
        syntax::walk(&self.tree, |node| {
            while open_ends.pop_if(|end| *end <= node.start_byte()).is_some() {}
            open_ends.push(node.end_byte());
            if node.is_named() {
                nodes.push(node);
            }
            open_ends.len() < MOST_DEPTH && !node.is_error()
        });
        nodes
    }
}

impl<'a> ParsedProgram<'a> {
    /// Parses the student's files.
    pub fn new(sources: &'a Sources) -> ParsedProgram<'a> {
        let files = sources
            .own_files()
            .filter(|(name, _)| {
                name.ends_with(".c") || is_header(name) || sources.units().contains(&name.as_str())
            })
            .filter_map(|(name, bytes)| {
                let text = sources.text_of(name).filter(|text| text.len() <= MOST_BYTES)?;
                Some(EditableFile {
                    name: name.clone(),
                    saved: Saved::detect(bytes),
                    tree: syntax::parse(&text)?,
                    line_starts: [0]
                        .into_iter()
                        .chain(text.match_indices('\n').map(|(at, _)| at + 1))
                        .collect(),
                    text,
                })
            });
        ParsedProgram { sources, files: files.collect() }
    }

    /// The index of a file.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.files.iter().position(|file| file.name == name)
    }

    /// The edit that prints a newline at the end of `main`, if that is the student's.
    pub fn last_newline(&self) -> Option<Edit> {
        self.offered(&insertions::last_newline).pop()
    }

    /// The edits that would mend what beginners get wrong, each once.
    pub fn edits(&self, styles: &NumberStyles, vocabulary: &Vocabulary) -> Vec<Edit> {
        let mut edits = self.offered(&|editor, node| {
            operators::offer(editor, node);
            operands::offer(editor, node);
            values::offer(editor, node);
            links::offer(editor, node);
            strings::offer(editor, node, vocabulary);
            conditions::offer(editor, node);
            guards::offer(editor, node);
            omissions::offer(editor, node);
            calls::offer(editor, node);
            formats::offer(editor, node, styles);
            separators::offer(editor, node);
            statements::offer(editor, node);
            insertions::offer(editor, node);
            declarations::offer(editor, node, styles);
        });
        edits.extend(self.repeated(&edits));
        edits.sort_by_key(|edit| edit.kind.rarity());
        let mut seen = HashSet::new();
        edits.retain(|edit| seen.insert((edit.file, edit.changes.clone())));
        edits
    }

    /// The sources with these edits made, none of which may overlap another.
    pub fn edited(&self, edits: &[Edit]) -> Sources {
        let mut sources = self.sources.clone();
        for (index, file) in self.files.iter().enumerate() {
            let own = edits.iter().filter(|edit| edit.file == index);
            let changes: Vec<&Change> = own.flat_map(|edit| &edit.changes).collect();
            if !changes.is_empty() {
                let text = changed(&file.text, 0..file.text.len(), changes);
                sources = sources.with_file(&file.name, &file.saved.encode(&text));
            }
        }
        sources
    }

    fn offered(&self, offer: &dyn Fn(&mut Editor, Node)) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let nodes = file.nodes();
            let names = Names::new(self.sources, &file.text, &nodes);
            let mut editor =
                Editor { file: index, source: &file.text, nodes: &nodes, names: &names, edits };
            // To change what is asserted mends nothing.
            let asserts = nodes.iter().filter(|node| {
                node.kind() == "expression_statement"
                    && file.text[node.byte_range()].starts_with("assert")
            });
            let asserts = Vec::from_iter(asserts.map(Node::byte_range));
            let known = editor.edits.len();
            for &node in nodes.iter().filter(|node| !node.has_error()) {
                if editor.edits.len() < MOST_EDITS {
                    offer(&mut editor, node);
                }
            }
            edits = editor.edits;
            let touches = |change: &Change| {
                asserts
                    .iter()
                    .any(|span| change.span.start < span.end && span.start < change.span.end)
            };
            edits.extract_if(known.., |edit| edit.changes.iter().any(touches)).for_each(drop);
        }
        edits
    }

    /// A mistake that was made once is often made wherever it can be.
    fn repeated(&self, edits: &[Edit]) -> Vec<Edit> {
        let mut alike: BTreeMap<_, Vec<Change>> = BTreeMap::new();
        for edit in edits.iter().filter(|edit| edit.kind.is_often_repeated()) {
            let [change] = &edit.changes[..] else { continue };
            let old = &self.files[edit.file].text[change.span.clone()];
            let is_of_case = old.eq_ignore_ascii_case(&change.text);
            let texts = (!is_of_case).then_some((old, &change.text));
            let places = alike.entry((edit.file, edit.kind, texts)).or_default();
            if places.iter().all(|known| known.span != change.span) {
                places.push(change.clone());
            }
        }
        let repeated = alike.into_iter().filter(|(_, changes)| (2..=8).contains(&changes.len()));
        repeated.map(|((file, kind, ..), changes)| Edit { kind, file, changes }).collect()
    }
}

/// A part of a text, with changes made that lie in it. One that overlaps an earlier is left out.
pub fn changed(source: &str, part: Range<usize>, mut changes: Vec<&Change>) -> String {
    changes.sort_by_key(|change| (change.span.start, change.span.end));
    let mut text = String::new();
    let mut done = part.start;
    for change in changes {
        if change.span.start >= done {
            text += &source[done..change.span.start];
            text += &change.text;
            done = change.span.end;
        }
    }
    text + &source[done..part.end]
}
