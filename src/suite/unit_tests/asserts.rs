//! Rewrites each `assert`, so that one that fails tells its values. Every line keeps its number.

use super::c_string;
use crate::c::syntax;
use crate::util::text;
use std::ops::Range;
use tree_sitter::Node;

/// New text for a part of a file.
pub type Change = (Range<usize>, String);

/// The changes that this node needs. A test that is switched off at its start is switched on.
pub fn changes(node: Node, source: &str, file: &str) -> Vec<Change> {
    let (Some(function), Some(list)) =
        (node.child_by_field_name("function"), node.child_by_field_name("arguments"))
    else {
        return Vec::new();
    };
    match syntax::text(function, source) {
        "TEST_IGNORE" => vec![(function.byte_range(), "c4grade_forget".into())],
        "assert" if !node.has_error() => {
            let code = syntax::text(node, source).split_whitespace().collect::<Vec<_>>().join(" ");
            let line = node.start_position().row + 1;
            let words = format!(
                "{} fails, on line {line} of {file}.",
                text::code(&text::shortened(&code, 200))
            );
            let head = function.start_byte()..list.start_byte() + 1;
            let breaks = "\n".repeat(source[head.clone()].matches('\n').count());
            let mut changes = vec![(head, format!("C4GRADE_ASSERT({},{breaks}", c_string(&words)))];
            syntax::walk_under(list, |inner| watch(inner, source, &mut changes));
            changes
        }
        _ => Vec::new(),
    }
}

/// Wraps the sides of a comparison, and the strings of `strcmp`. Says whether to look inside the node.
fn watch(node: Node, source: &str, changes: &mut Vec<Change>) -> bool {
    let field = |name| node.child_by_field_name(name);
    let (wrapper, operands) = match field("operator").map(|sign| sign.kind()) {
        Some("==" | "!=" | "<" | "<=" | ">" | ">=") => {
            ("C4GRADE_VALUE(", Vec::from_iter(["left", "right"].into_iter().filter_map(field)))
        }
        Some(sign) => return matches!(sign, "&&" | "||" | "!"),
        None if is_strcmp(node, source) => {
            let list = field("arguments").unwrap_or(node);
            ("C4GRADE_TEXT(", list.named_children(&mut list.walk()).collect())
        }
        None => return matches!(node.kind(), "argument_list" | "parenthesized_expression"),
    };
    for operand in operands {
        let is_literal = operand.kind().ends_with("_literal")
            || matches!(operand.kind(), "null" | "true" | "false" | "comment")
            || syntax::text(operand, source).trim_start_matches('-').parse::<f64>().is_ok();
        if is_strcmp(operand, source) {
            watch(operand, source, changes);
        } else if !is_literal {
            let Range { start, end } = operand.byte_range();
            changes.extend([(start..start, wrapper.into()), (end..end, ")".into())]);
        }
    }
    false
}

fn is_strcmp(node: Node, source: &str) -> bool {
    node.child_by_field_name("function").is_some_and(|name| syntax::text(name, source) == "strcmp")
}
