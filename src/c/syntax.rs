//! C's syntax tree, by tree-sitter. Text that is not C parses too, with `ERROR` nodes in it.

use std::ops::ControlFlow;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// The parser reports once in a hundred steps. Counted, not timed, so that it gives up on the
/// same texts on every machine. A megabyte of real C needs a tenth of this.
const MOST_REPORTS: u32 = 100_000;

/// A function that a text defines.
pub struct Function {
    pub name: String,
    pub is_static: bool,
}

/// `None` for a text that takes too long to make sense of.
pub fn parse(source: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_c::LANGUAGE.into()).expect("a grammar of this version");
    let mut reports = 0;
    let tree = parser.parse_with_options(
        &mut |at, _| source.as_bytes().get(at..).unwrap_or_default(),
        None,
        Some(ParseOptions::new().progress_callback(&mut |_: &ParseState| {
            reports += 1;
            if reports > MOST_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })),
    );
    if tree.is_none() {
        tracing::debug!("gave up parsing {} bytes of C", source.len());
    }
    tree
}

/// Visits nodes in the order of the text, going into those for which `visit` says so. It does not
/// recurse, as a source can be nested to any depth.
pub fn walk<'tree>(tree: &'tree Tree, mut visit: impl FnMut(Node<'tree>) -> bool) {
    let mut cursor = tree.walk();
    loop {
        if visit(cursor.node()) && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
        }
    }
}

/// A node's text.
pub fn text<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// The functions that a text defines, in order.
pub fn functions(source: &str) -> Vec<Function> {
    let Some(tree) = parse(source) else { return Vec::new() };
    let mut functions = Vec::new();
    walk(&tree, |node| {
        let is_function = node.kind() == "function_definition";
        if is_function && let Some(name) = declared_name(node) {
            let is_static =
                node.children(&mut node.walk()).any(|child| text(child, source) == "static");
            functions.push(Function { name: text(name, source).into(), is_static });
        }
        !is_function
    });
    functions
}

/// The name at the heart of a declarator.
fn declared_name(mut node: Node) -> Option<Node> {
    while node.kind() != "identifier" {
        node = match node.kind() {
            "parenthesized_declarator" | "attributed_declarator" => node.named_child(0)?,
            // `main() {}`, with no type, is taken for the type `main` and an empty declarator.
            "function_definition" if node.child_by_field_name("declarator")?.has_error() => {
                return node.child_by_field_name("type");
            }
            _ => node.child_by_field_name("declarator")?,
        };
    }
    Some(node)
}
