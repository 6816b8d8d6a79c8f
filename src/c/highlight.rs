//! What kind of thing each piece of a source is, for showing it in colour.

use super::syntax;
use std::ops::Range;
use tree_sitter::Node;

pub struct Highlight {
    pub bytes: Range<usize>,
    pub kind: &'static str,
}

/// In order, and none inside another. Empty for a text that cannot be parsed.
pub fn highlights(source: &str) -> Vec<Highlight> {
    let Some(tree) = syntax::parse(source) else { return Vec::new() };
    let mut highlights = Vec::new();
    let mut function_name = None;
    syntax::walk(&tree, |node| {
        if matches!(node.kind(), "call_expression" | "function_declarator") {
            function_name = node.child(0).filter(|name| name.kind() == "identifier");
        }
        let kind = if function_name == Some(node) { Some("function") } else { kind(node) };
        highlights.extend(kind.map(|kind| Highlight { bytes: node.byte_range(), kind }));
        kind.is_none()
    });
    highlights
}

fn kind(node: Node) -> Option<&'static str> {
    Some(match node.kind() {
        "comment" => "comment",
        "string_literal" | "char_literal" | "system_lib_string" => "string",
        "number_literal" | "true" | "false" | "null" => "constant",
        "primitive_type" | "type_identifier" => "type",
        word if !node.is_named() && word.starts_with(|c: char| c.is_alphabetic() || c == '#') => {
            "keyword"
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_literals_and_comments_are_told_apart() {
        let source = "int f(void) { return g(\"if\", x, 1); } // é";
        let found =
            highlights(source).into_iter().map(|h| format!("{} {}", h.kind, &source[h.bytes]));
        assert_eq!(
            found.collect::<Vec<_>>().join(", "),
            "type int, function f, type void, keyword return, function g, string \"if\", constant 1, comment // é"
        );
    }
}
