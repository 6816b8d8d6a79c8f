//! Edits that take account of a case at the edge: a value of 0 or less, or an index past its bound.

use super::names::{NameKind, TypeClass};
use super::{Binary, EditKind, Editor, parts, unbracketed};
use tree_sitter::Node;

/// How many variables are tried in one condition.
const MOST_VARIABLES: usize = 4;

pub fn offer(editor: &mut Editor, node: Node) {
    match node.kind() {
        "if_statement" | "while_statement" | "for_statement" => {
            if let Some(condition) = node.child_by_field_name("condition").map(unbracketed) {
                clauses(editor, condition);
            }
        }
        "argument_list" => clamped(editor, node),
        _ => {}
    }
}

/// A further clause on each variable that the condition has, or that is in scope.
fn clauses(editor: &mut Editor, condition: Node) {
    let names = editor.names;
    let own = editor.within(condition).filter_map(|node| names.behind(node, editor.source));
    let mut variables = Vec::new();
    for name in own.chain(names.visible(condition.start_byte())) {
        let is_fit = name.role == NameKind::Variable && name.class() == TypeClass::Integer;
        if is_fit && variables.len() < MOST_VARIABLES && !variables.contains(&&name.text) {
            variables.push(&name.text);
        }
    }
    let with = |sign: &str| match Binary::new(condition) {
        Some(binary) if binary.is_comparison() || binary.sign() == sign => {
            editor.text(condition).into()
        }
        _ => editor.operand(condition),
    };
    let (both, either) = (with("&&"), with("||"));
    for name in variables {
        for clause in [
            format!("{both} && {name} != 0"),
            format!("{both} && {name} >= 0"),
            format!("{either} || {name} == 0"),
        ] {
            editor.replace(EditKind::Guard, condition, clause);
        }
    }
}

/// A count that is printed, and must not go below 0.
fn clamped(editor: &mut Editor, arguments: Node) {
    if arguments.prev_sibling().is_none_or(|function| editor.text(function) != "printf") {
        return;
    }
    for value in parts(arguments) {
        let text = editor.text(value);
        if editor.names.class(value, editor.source) == TypeClass::Integer
            && !text.contains(['(', '=', '<', '>'])
        {
            editor.replace(EditKind::Guard, value, format!("{text} > 0 ? {text} : 0"));
        }
    }
}
