//! Edits that make a condition cover more cases, or fewer.

use super::{Binary, EditKind, Editor, unbracketed};
use tree_sitter::Node;

/// What ends a word, a line or the input.
const ENDINGS: [&str; 4] = ["EOF", r"'\n'", "' '", r"'\0'"];

pub fn offer(editor: &mut Editor, node: Node) {
    if matches!(node.kind(), "if_statement" | "while_statement" | "conditional_expression")
        && let Some(condition) = node.child_by_field_name("condition").map(unbracketed)
        && Binary::new(condition).is_none_or(|binary| binary.is_logical())
    {
        editor.replace(EditKind::Condition, condition, format!("!{}", editor.operand(condition)));
        if editor.text(condition).starts_with("strcmp(") && condition.kind() == "call_expression" {
            for sign in ["<", ">"] {
                editor.replace(
                    EditKind::Comparison,
                    condition,
                    format!("{} {sign} 0", editor.text(condition)),
                );
            }
        }
    }
    match Binary::new(node) {
        Some(binary) if binary.is_logical() => logical(editor, node, binary),
        Some(binary) if binary.is_comparison() => other_endings(editor, node, binary),
        _ => {}
    }
}

fn logical(editor: &mut Editor, node: Node, binary: Binary) {
    let other = if binary.sign() == "&&" { "||" } else { "&&" };
    let [left, right] = [binary.left, binary.right].map(|side| clause(editor, side));
    editor.replace(EditKind::Operator, node, fitted(node, format!("{left} {other} {right}")));
    if Binary::new(binary.left).is_some_and(|inner| inner.sign() == binary.sign()) {
        let all = editor.text(node).replace(binary.sign(), other);
        editor.replace(EditKind::Operator, node, fitted(node, all));
    }
    editor.replace(EditKind::ExtraClause, node, editor.text(binary.left));
    editor.replace(EditKind::ExtraClause, node, editor.text(binary.right));
    // As in `c == 'a' || 'b'`.
    if binary.right.kind().ends_with("_literal")
        && let Some(first) = Binary::new(binary.left).filter(Binary::is_comparison)
    {
        let whole = format!("{} {} {right}", editor.text(first.left), first.sign());
        editor.replace(EditKind::Brackets, binary.right, whole);
    }
}

/// A loop that stops at a newline has to stop at the end of the input too, and so on.
fn other_endings(editor: &mut Editor, node: Node, binary: Binary) {
    let joint = match binary.sign() {
        "==" => "||",
        "!=" => "&&",
        _ => return,
    };
    let known = editor.text(binary.right);
    if !ENDINGS.contains(&known) {
        return;
    }
    let tested = unbracketed(binary.left);
    let stored = Binary::new(tested).filter(|inner| inner.sign() == "=");
    let variable = editor.text(stored.map_or(tested, |assignment| assignment.left));
    if variable.contains('(') {
        return;
    }
    for ending in ENDINGS.into_iter().filter(|&ending| ending != known) {
        let wider = format!("{} {joint} {variable} {} {ending}", editor.text(node), binary.sign());
        let is_in_chain =
            node.parent().and_then(Binary::new).is_some_and(|outer| outer.sign() == joint);
        editor.replace(
            EditKind::EndOfInput,
            node,
            if is_in_chain { wider } else { fitted(node, wider) },
        );
    }
}

/// Compilers warn of `&&` and `||` that are mixed without brackets.
fn clause(editor: &Editor, node: Node) -> String {
    if Binary::new(node).is_some_and(|binary| binary.is_logical()) {
        editor.operand(node)
    } else {
        editor.text(node).into()
    }
}

/// In brackets, if it takes the place of an operand.
fn fitted(node: Node, text: String) -> String {
    if node.parent().and_then(Binary::new).is_some() { format!("({text})") } else { text }
}
