//! C's syntax tree, by tree-sitter. Text that is not C parses too, with `ERROR` nodes in it.

use super::tokens;
use std::cell::RefCell;
use std::ops::ControlFlow;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

/// The parser reports once in a hundred steps. Work is counted, not timed, so that it gives up on
/// the same texts on every machine.
const MOST_REPORTS: u32 = 20_000;
/// Recovering from an error is this much slower than an ordinary step.
const COST_OF_RECOVERY: u32 = 40;
/// The lexer reads to the end of the text for each `/*` that is never closed, so its reading is
/// counted too, in pieces of this size.
const PIECE_BYTES: usize = 256;
const MOST_PIECES: u32 = 50_000;

/// A function that a text defines.
pub struct Function {
    pub name: String,
    pub is_static: bool,
}

/// `None` for a text that takes too long to make sense of.
pub fn parse(source: &str) -> Option<Tree> {
    thread_local! {
        /// Several steps in a row each ask for the tree of one text.
        static LAST: RefCell<(String, Option<Tree>)> = RefCell::default();
    }
    LAST.with_borrow_mut(|(text, tree)| {
        if tree.is_none() || text != source {
            (*text, *tree) = (source.into(), parse_afresh(source));
        }
        tree.clone()
    })
}

fn parse_afresh(source: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_c::LANGUAGE.into()).expect("a grammar of this version");
    let mut reports = 0;
    let mut pieces = 0;
    let tree = parser.parse_with_options(
        &mut |at, _| {
            pieces += 1;
            let rest = source.as_bytes().get(at..).filter(|_| pieces <= MOST_PIECES);
            rest.map_or(&[][..], |rest| &rest[..rest.len().min(PIECE_BYTES)])
        },
        None,
        Some(ParseOptions::new().progress_callback(&mut |state: &ParseState| {
            reports += if state.has_error() { COST_OF_RECOVERY } else { 1 };
            if reports > MOST_REPORTS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })),
    );
    let tree = tree.filter(|_| pieces <= MOST_PIECES);
    if tree.is_none() {
        tracing::debug!("gave up parsing {} bytes of C", source.len());
    }
    tree
}

/// Visits nodes in the order of the text, going into those for which `visit` says so. It does not
/// recurse, as a source can be nested to any depth.
pub fn walk<'tree>(tree: &'tree Tree, visit: impl FnMut(Node<'tree>) -> bool) {
    walk_under(tree.root_node(), visit);
}

/// As [`walk`], for one node and what is in it.
pub fn walk_under<'tree>(top: Node<'tree>, mut visit: impl FnMut(Node<'tree>) -> bool) {
    let mut cursor = top.walk();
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

/// The functions that a text defines.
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
    for function in untyped_functions(source) {
        if !functions.iter().any(|known| known.name == function.name) {
            functions.push(function);
        }
    }
    functions
}

/// The functions that a text declares outside any function, for another unit to define.
pub fn prototypes(source: &str) -> Vec<String> {
    let Some(tree) = parse(source) else { return Vec::new() };
    let mut names = Vec::new();
    walk(&tree, |node| {
        let name = node
            .child_by_field_name("declarator")
            .filter(|name| node.kind() == "function_declarator" && name.kind() == "identifier");
        names.extend(name.map(|name| text(name, source).to_owned()));
        !matches!(node.kind(), "function_definition" | "parameter_list")
    });
    names
}

/// Old-style definitions with no type, such as `main() {` and `half(n) int n; {`, which the
/// grammar does not have.
fn untyped_functions(source: &str) -> Vec<Function> {
    let tokens = tokens::split(source);
    let mut functions = Vec::new();
    let mut depth = 0;
    let mut opened_at = 0;
    for (at, token) in tokens.iter().enumerate() {
        if depth == 0 && token.text == "(" {
            opened_at = at;
        }
        depth += i32::from(matches!(token.text, "(" | "{"));
        depth -= i32::from(matches!(token.text, ")" | "}"));
        let next = tokens.get(at + 1).map_or("", |next| next.text);
        let has_body =
            matches!(next, "{" | "int" | "char" | "long" | "double" | "float" | "struct");
        if depth == 0
            && token.text == ")"
            && has_body
            && let [before @ .., name] = &tokens[..opened_at]
            && name.is_name()
        {
            let is_static = before.last().is_some_and(|word| word.text == "static");
            functions.push(Function { name: name.text.into(), is_static });
        }
    }
    functions
}

/// The name at the heart of a declarator.
pub fn declared_name(mut node: Node) -> Option<Node> {
    while node.kind() != "identifier" {
        node = match node.kind() {
            "parenthesized_declarator" | "attributed_declarator" => node.named_child(0)?,
            _ => node.child_by_field_name("declarator")?,
        };
    }
    Some(node)
}

/// Whether a file has a body for this function.
pub fn defines(file: &[u8], name: &str) -> bool {
    functions(&crate::util::text::decode(file)).iter().any(|function| function.name == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_program_parses_and_a_text_that_would_take_minutes_is_given_up() {
        let function = "int f(int n) { /* é */ return n < 2 ? puts(\"é\") : f(n - 1) + 1; }\n";
        assert!(!parse(&function.repeat(5000)).unwrap().root_node().has_error());
        assert!(parse(&"/* ".repeat(20_000)).is_none());
    }

    #[test]
    fn functions_are_found_in_any_style() {
        let source = "int declared(void);\nstatic char *(name)(void) { return 0; }\nmain() { }\nhalf(n) int n; { }";
        let found: Vec<_> = functions(source).into_iter().map(|f| (f.name, f.is_static)).collect();
        assert_eq!(found, [("name".into(), true), ("main".into(), false), ("half".into(), false)]);
    }
}
