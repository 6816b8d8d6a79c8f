//! The places in a file where a running program can choose between versions of its code.

use super::{Change, EditableFile, declarations, insertions, unbracketed};
use std::ops::Range;
use tree_sitter::Node;

/// What stands at a site, which decides how a choice is written there.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Statement,
    /// An expression of which only the truth matters.
    Test,
    /// An expression whose value is not used.
    Effect,
    Value,
    /// The empty place in front of a statement or a closing brace.
    Gap,
    /// The empty place after a variable that is declared with no value.
    Unset,
}

/// One such place. Two sites are apart, or one holds the other.
#[derive(Debug, Clone)]
pub struct EditSite {
    pub file: usize,
    pub span: Range<usize>,
    pub shape: Shape,
}

impl EditSite {
    /// Whether a version of this site can hold the change.
    pub fn can_hold(&self, change: &Change) -> bool {
        if change.span.is_empty() {
            return self.span == change.span;
        }
        self.span.start <= change.span.start && change.span.end <= self.span.end
    }

    /// Whether another version of this site would leave out the other site.
    pub fn covers(&self, other: &EditSite) -> bool {
        let is_inside = if other.span.is_empty() {
            self.span.start < other.span.start && other.span.end < self.span.end
        } else {
            self.span.start <= other.span.start && other.span.end <= self.span.end
        };
        self.file == other.file && (is_inside || self.span == other.span)
    }
}

/// The sites of a file, which has this index in its program.
pub fn find(index: usize, file: &EditableFile) -> Vec<EditSite> {
    let mut sites = Vec::new();
    for node in file.nodes().into_iter().filter(|node| !node.has_error()) {
        let found = in_node(node, &file.text).into_iter();
        sites.extend(found.map(|(shape, span)| EditSite { file: index, span, shape }));
    }
    sites
}

fn in_node(node: Node, source: &str) -> Vec<(Shape, Range<usize>)> {
    let mut found = Vec::new();
    if is_plain_statement(node) {
        found.push((Shape::Statement, node.byte_range()));
    }
    let fields: &[(&str, Shape)] = match node.kind() {
        "if_statement" | "while_statement" | "do_statement" => &[("condition", Shape::Test)],
        "for_statement" => {
            &[("initializer", Shape::Effect), ("condition", Shape::Test), ("update", Shape::Effect)]
        }
        "switch_statement" => &[("condition", Shape::Value)],
        "init_declarator" if has_computed_value(node, source) => &[("value", Shape::Value)],
        _ => &[],
    };
    for &(field, shape) in fields {
        let Some(part) = node.child_by_field_name(field) else { continue };
        if !matches!(part.kind(), "declaration" | "initializer_list") {
            let part = if field == "condition" { unbracketed(part) } else { part };
            found.push((shape, part.byte_range()));
        }
    }
    for follower in insertions::followers(node) {
        found.push((Shape::Gap, follower.start_byte()..follower.start_byte()));
    }
    for variable in declarations::unset_numbers(node, source) {
        found.push((Shape::Unset, variable.end_byte()..variable.end_byte()));
    }
    found
}

/// Whether it means the same with braces around it, and can be written twice.
fn is_plain_statement(node: Node) -> bool {
    if !node.kind().ends_with("_statement")
        || matches!(node.kind(), "case_statement" | "labeled_statement")
    {
        return false;
    }
    let is_switch_body = node.parent().is_some_and(|outer| outer.kind() == "switch_statement");
    let mut outer = std::iter::once(node).chain(super::ancestors(node));
    let is_in_expression = outer.any(|outer| outer.kind().ends_with("_expression"));
    let is_in_function = super::ancestors(node).any(|outer| outer.kind() == "function_definition");
    !is_switch_body && !is_in_expression && is_in_function
}

fn has_computed_value(declarator: Node, source: &str) -> bool {
    let mut inner =
        std::iter::successors(Some(declarator), |node| node.child_by_field_name("declarator"));
    !inner.any(|node| node.kind() == "array_declarator")
        && declarator.parent().is_some_and(|outer| declarations::is_automatic(outer, source))
}
