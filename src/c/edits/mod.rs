//! Small edits to a C program, and one text that holds many of them behind switches.

mod calls;
mod conditions;
mod declarations;
mod formats;
mod insertions;
mod kind;
mod names;
mod operands;
mod operators;
pub mod prints;
mod separators;
mod sites;
mod statements;
pub mod switchboard;
#[cfg(test)]
mod tests;

pub use formats::NumberStyles;
pub use kind::Kind;
pub use statements::SIMPLE_STATEMENTS;

use super::{Sources, syntax};
use names::Names;
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use tree_sitter::{Node, Tree};

/// Far above any first-year program. A larger file is left as it is.
const MOST_BYTES: usize = 150_000;
/// Syntax that is nested deeper is left as it is, since each step up a tree costs its depth.
const MOST_DEPTH: usize = 100;

/// New text for a part of a file.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Change {
    pub span: Range<usize>,
    pub text: String,
}

/// One mistake mended, or made. It takes several changes where, say, a statement is moved.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub kind: Kind,
    /// An index into [`Program::files`].
    pub file: usize,
    pub changes: Vec<Change>,
}

/// A file that may be edited.
pub struct File {
    pub name: String,
    pub text: String,
    tree: Tree,
}

/// A program whose own files are parsed. Those that staff provide are never edited.
pub struct Program<'a> {
    pub sources: &'a Sources,
    pub files: Vec<File>,
}

impl Change {
    /// Whether the two cannot both be made.
    pub fn overlaps(&self, other: &Change) -> bool {
        self.span.start < other.span.end && other.span.start < self.span.end
    }
}

impl File {
    /// The line, counted from 1, that holds this byte.
    pub fn line_at(&self, offset: usize) -> usize {
        self.text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1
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

impl<'a> Program<'a> {
    /// Parses the student's files.
    pub fn new(sources: &'a Sources) -> Program<'a> {
        let files = sources.own_files().filter_map(|(name, _)| {
            let text = sources.text_of(name).filter(|text| text.len() <= MOST_BYTES)?;
            Some(File { name: name.clone(), tree: syntax::parse(&text)?, text })
        });
        Program { sources, files: files.collect() }
    }

    /// The edits that would mend what beginners get wrong, each once.
    pub fn edits(&self, styles: &NumberStyles) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let nodes = file.nodes();
            let names = Names::new(self.sources, &file.text, &nodes);
            let mut editor =
                Editor { file: index, source: &file.text, nodes: &nodes, names: &names, edits };
            for &node in nodes.iter().filter(|node| !node.has_error()) {
                operators::offer(&mut editor, node);
                operands::offer(&mut editor, node);
                conditions::offer(&mut editor, node);
                calls::offer(&mut editor, node);
                formats::offer(&mut editor, node, styles);
                separators::offer(&mut editor, node);
                statements::offer(&mut editor, node);
                insertions::offer(&mut editor, node);
                declarations::offer(&mut editor, node, styles);
            }
            edits = editor.edits;
        }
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
                sources = sources.with_file(&file.name, &text);
            }
        }
        sources
    }

    /// A mistake that was made once is often made wherever it can be.
    fn repeated(&self, edits: &[Edit]) -> Vec<Edit> {
        let mut alike: BTreeMap<_, Vec<Change>> = BTreeMap::new();
        for edit in edits.iter().filter(|edit| edit.kind.is_often_repeated()) {
            let [change] = &edit.changes[..] else { continue };
            let old = &self.files[edit.file].text[change.span.clone()];
            let places = alike.entry((edit.file, edit.kind, old, &change.text)).or_default();
            if !places.contains(change) {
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

/// Collects the edits of one file.
struct Editor<'a> {
    file: usize,
    source: &'a str,
    nodes: &'a [Node<'a>],
    names: &'a Names,
    edits: Vec<Edit>,
}

impl<'a> Editor<'a> {
    fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.source)
    }

    /// The text of a node, in brackets unless it binds tightly.
    fn operand(&self, node: Node) -> String {
        let is_loose = ["binary", "conditional", "assignment", "comma"]
            .iter()
            .any(|kind| node.kind().starts_with(kind));
        if is_loose { format!("({})", self.text(node)) } else { self.text(node).into() }
    }

    /// A node, and all that is in it.
    fn within(&self, outer: Node) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let span = outer.byte_range();
        let first = self.nodes.partition_point(|node| node.start_byte() < span.start);
        let later = self.nodes[first..].iter().copied();
        later
            .take_while(move |node| node.start_byte() < span.end)
            .filter(move |node| node.end_byte() <= span.end)
    }

    fn replace(&mut self, kind: Kind, node: Node, text: impl Into<String>) {
        let text = text.into();
        if text != self.text(node) {
            self.offer(kind, vec![Change { span: node.byte_range(), text }]);
        }
    }

    fn offer(&mut self, kind: Kind, changes: Vec<Change>) {
        self.edits.push(Edit { kind, file: self.file, changes });
    }
}

/// The named children of a node, less comments.
fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

fn is_loop(node: Node) -> bool {
    matches!(node.kind(), "for_statement" | "while_statement" | "do_statement")
}

/// What is inside any brackets.
fn unbracketed(mut node: Node) -> Node {
    while node.kind() == "parenthesized_expression"
        && let Some(&inner) = parts(node).first()
    {
        node = inner;
    }
    node
}

/// An expression with an operator between two others.
#[derive(Clone, Copy)]
struct Binary<'a> {
    left: Node<'a>,
    operator: Node<'a>,
    right: Node<'a>,
}

impl<'a> Binary<'a> {
    /// Assignments count too.
    fn new(node: Node<'a>) -> Option<Binary<'a>> {
        Some(Binary {
            left: node.child_by_field_name("left")?,
            operator: node.child_by_field_name("operator")?,
            right: node.child_by_field_name("right")?,
        })
    }

    fn sign(&self) -> &'a str {
        self.operator.kind()
    }

    fn is_comparison(&self) -> bool {
        operators::COMPARISONS.contains(&self.sign())
    }

    fn is_logical(&self) -> bool {
        matches!(self.sign(), "&&" | "||")
    }
}
