//! Edits of initial values, types and sizes. No switch can change a type or a size, so each such
//! edit takes a build of its own, and only the likeliest are offered.

use super::calls::Call;
use super::formats::{NumberStyles, conversions};
use super::{Change, EditKind, Editor, parts};
use tree_sitter::Node;

/// A larger size is room to spare, and no count that has to be exact.
const MOST_EXACT_SIZE: i64 = 30;
/// An array of so many still fits on the stack.
const MOST_ITEMS: u64 = 500_001;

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
    if node.kind() == "translation_unit" {
        retype_all(editor, "int", "long", &["d", "i"], "ld");
        retype_all(editor, "short", "int", &["hd", "hi"], "d");
        retype_all(editor, "float", "double", &["f"], "lf");
        enlarge_arrays(editor);
    }
}

/// Every variable of a type, since a wider one beside narrow ones seldom helps.
fn retype_all(editor: &mut Editor, old: &str, new: &str, old_letters: &[&str], letters: &str) {
    let mut changes = Vec::new();
    for &node in editor.nodes {
        let is_for_main = || {
            node.parent().is_some_and(|outer| {
                editor.text(outer).contains("main(") || editor.text(outer).contains("argc")
            })
        };
        let is_alone = node.parent().is_some_and(|outer| outer.kind() != "sized_type_specifier");
        let is_type = matches!(node.kind(), "primitive_type" | "sized_type_specifier");
        if is_type && editor.text(node) == old && is_alone && !is_for_main() {
            changes.push(Change { span: node.byte_range(), text: new.into() });
        }
        let formats = (node.kind() == "string_literal").then(|| conversions(editor.text(node)));
        for conversion in formats.iter().flatten() {
            let span =
                node.start_byte() + conversion.span.start..node.start_byte() + conversion.span.end;
            if old_letters
                .iter()
                .any(|old| editor.source[span.clone()] == format!("%{}{old}", conversion.layout))
            {
                changes.push(Change { span, text: format!("%{}{letters}", conversion.layout) });
            }
        }
    }
    if changes.iter().any(|change| change.text == new) {
        editor.offer(EditKind::Width, changes);
    }
}

/// Each array alone, and all of them.
fn enlarge_arrays(editor: &mut Editor) {
    let sizes = editor.nodes.iter().filter(|node| node.kind() == "array_declarator");
    let sizes = sizes.filter_map(|node| node.child_by_field_name("size"));
    let larger = |size: Node, times: u64| {
        let text = match editor.text(size).parse::<u32>() {
            Ok(count) => {
                (u64::from(count) * times + 1).min(MOST_ITEMS.max(u64::from(count) + 1)).to_string()
            }
            Err(_) if times == 1 => format!("{} + 1", editor.operand(size)),
            Err(_) => format!("{times} * {}", editor.operand(size)),
        };
        Change { span: size.byte_range(), text }
    };
    let all =
        [1, 10, 1000].map(|times| Vec::from_iter(sizes.clone().map(|size| larger(size, times))));
    for changes in all.into_iter().filter(|changes| !changes.is_empty()) {
        changes.iter().for_each(|change| editor.offer(EditKind::Size, vec![change.clone()]));
        editor.offer(EditKind::Size, changes);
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
    let Ok(number @ 2..=1_000_000) = digits.parse::<i64>() else { return };
    if editor.source.contains(&format!("[{}]", editor.text(name))) {
        let span = value.start_byte()..value.start_byte() + digits.len();
        let (kind, others) = match number {
            ..=MOST_EXACT_SIZE => (EditKind::Constant, [number + 1, number - 1]),
            _ => (EditKind::Size, [number + 1, number * 10]),
        };
        for other in others {
            editor.offer(kind, vec![Change { span: span.clone(), text: other.to_string() }]);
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
