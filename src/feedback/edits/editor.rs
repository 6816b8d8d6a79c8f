//! What the parts that offer edits have to work with.

use super::names::Names;
use super::{Change, Edit, EditKind};
use crate::c::syntax;
use tree_sitter::Node;

/// Collects the edits of one file.
pub struct Editor<'a> {
    pub file: usize,
    pub source: &'a str,
    pub nodes: &'a [Node<'a>],
    pub names: &'a Names,
    pub edits: Vec<Edit>,
}

impl<'a> Editor<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.source)
    }

    /// The text of a node, in brackets unless it binds tightly.
    pub fn operand(&self, node: Node) -> String {
        let is_loose = ["binary", "conditional", "assignment", "comma"]
            .iter()
            .any(|kind| node.kind().starts_with(kind));
        if is_loose { format!("({})", self.text(node)) } else { self.text(node).into() }
    }

    /// A node, and all that is in it.
    pub fn within(&self, outer: Node) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let span = outer.byte_range();
        let first = self.nodes.partition_point(|node| node.start_byte() < span.start);
        let later = self.nodes[first..].iter().copied();
        later
            .take_while(move |node| node.start_byte() < span.end)
            .filter(move |node| node.end_byte() <= span.end)
    }

    pub fn replace(&mut self, kind: EditKind, node: Node, text: impl Into<String>) {
        let text = text.into();
        if text != self.text(node) {
            self.offer(kind, vec![Change { span: node.byte_range(), text }]);
        }
    }

    pub fn offer(&mut self, kind: EditKind, changes: Vec<Change>) {
        self.edits.push(Edit { kind, file: self.file, changes });
    }
}
