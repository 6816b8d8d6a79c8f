//! Edits of initial values, types and sizes. No switch can change a type or a size, so each such
//! edit takes a build of its own, and only the likeliest are offered.

use super::calls::Call;
use super::formats::{NumberStyles, conversions};
use super::{Change, EditKind, Editor, parts};
use tree_sitter::Node;

/// A larger size is room to spare, and no count that has to be exact.
const MOST_EXACT_SIZE: i64 = 30;

pub fn offer(editor: &mut Editor, node: Node, styles: &NumberStyles) {
    if node.kind() == "preproc_def" {
        size(editor, node);
    }
    for variable in unset_numbers(node, editor.source) {
        for value in ["1", "-1"] {
            let at = variable.end_byte();
            editor.offer(
                EditKind::InitialValue,
                vec![Change { span: at..at, text: format!(" = {value}") }],
            );
        }
    }
    if node.kind() == "declaration" {
        if styles.has_fractions() {
            retype(editor, node, "int", "float", "f");
        }
        if styles.has_large {
            retype(editor, node, "int", "long", "ld");
        }
    }
}

/// The local variables of number types that a declaration gives no value.
pub fn unset_numbers<'a>(node: Node<'a>, source: &str) -> Vec<Node<'a>> {
    let is_number = node
        .child_by_field_name("type")
        .is_some_and(|base| matches!(base.kind(), "primitive_type" | "sized_type_specifier"));
    if node.kind() != "declaration" || !is_number || !is_automatic(node, source) {
        return Vec::new();
    }
    parts(node).into_iter().filter(|part| part.kind() == "identifier").collect()
}

/// Whether a declaration is worked out each time that the program comes to it.
pub fn is_automatic(declaration: Node, source: &str) -> bool {
    let is_stored = parts(declaration)
        .iter()
        .any(|&part| matches!(crate::c::syntax::text(part, source), "static" | "extern"));
    !is_stored && super::ancestors(declaration).any(|outer| outer.kind() == "compound_statement")
}

fn size(editor: &mut Editor, definition: Node) {
    let Some(name) = definition.child_by_field_name("name") else { return };
    let Some(value) = definition.child_by_field_name("value") else { return };
    let digits = editor.text(value).split_whitespace().next().unwrap_or_default();
    let Ok(number @ 2..=MOST_EXACT_SIZE) = digits.parse::<i64>() else { return };
    if editor.source.contains(&format!("[{}]", editor.text(name))) {
        let span = value.start_byte()..value.start_byte() + digits.len();
        for other in [number + 1, number - 1] {
            editor.offer(
                EditKind::Constant,
                vec![Change { span: span.clone(), text: other.to_string() }],
            );
        }
    }
}

/// Gives a declaration another type, and its variables the conversion that goes with it.
fn retype(editor: &mut Editor, declaration: Node, old: &str, new: &str, letters: &str) {
    let Some(base) =
        declaration.child_by_field_name("type").filter(|&base| editor.text(base) == old)
    else {
        return;
    };
    let Some(scope) = declaration.parent() else { return };
    let declarators = parts(declaration).into_iter().filter(|&part| part != base);
    let names: Vec<&str> = declarators
        .map(|part| editor.text(part.child_by_field_name("declarator").unwrap_or(part)))
        .collect();
    let mut changes = vec![Change { span: base.byte_range(), text: new.into() }];
    for call in editor.within(scope).filter_map(|node| Call::new(node, editor.source)) {
        let Some((&format, values)) =
            call.arguments.split_first().filter(|(first, _)| first.kind() == "string_literal")
        else {
            continue;
        };
        for (conversion, &value) in conversions(editor.text(format)).iter().zip(values) {
            let variable =
                editor.text(value).trim_start_matches('&').split('[').next().unwrap_or_default();
            if names.contains(&variable) {
                let start = format.start_byte();
                let span = start + conversion.span.start..start + conversion.span.end;
                changes.push(Change { span, text: format!("%{}{letters}", conversion.layout) });
            }
        }
    }
    editor.offer(EditKind::Type, changes);
}
