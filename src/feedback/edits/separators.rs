//! Edits that print white space between the items of a loop, and not after the last.

use super::calls::Call;
use super::insertions::{self, printing};
use super::{Binary, EditKind, Editor, ancestors, is_loop, parts, unbracketed};
use tree_sitter::Node;

const SEPARATORS: [&str; 4] = [" ", r"\t", r"\n", ", "];
/// How many of the loops around a statement may decide whether an item is the last.
const MOST_LOOPS: usize = 2;

pub fn offer(editor: &mut Editor, node: Node) {
    if is_loop(node) {
        missing(editor, node);
    }
    if node.kind() == "expression_statement" {
        surplus(editor, node);
    }
}

fn missing(editor: &mut Editor, repeat: Node) {
    let Some(body) = repeat.child_by_field_name("body") else { return };
    if !editor.within(body).any(|node| matches!(editor.text(node), "printf" | "putchar")) {
        return;
    }
    for guard in not_last(editor, repeat) {
        for separator in &SEPARATORS[..2] {
            let statement = format!("if ({guard}) {}", printing(editor, separator));
            let change = insertions::at_end(editor, body, &statement);
            editor.offer(EditKind::Separator, vec![change]);
        }
    }
}

fn surplus(editor: &mut Editor, statement: Node) {
    let Some(call) = parts(statement).first().and_then(|&node| Call::new(node, editor.source))
    else {
        return;
    };
    let Some(&literal) = call.arguments.first().filter(|node| node.kind().ends_with("_literal"))
    else {
        return;
    };
    if !matches!(call.name, "printf" | "putchar") || literal.kind() == "number_literal" {
        return;
    }
    let quoted = editor.text(literal);
    let format = &quoted[1..quoted.len() - 1];
    let whole = editor.text(statement);
    for repeat in ancestors(statement).filter(|&outer| is_loop(outer)).take(MOST_LOOPS) {
        for separator in SEPARATORS {
            let space = printing(editor, separator);
            let last_guards = not_last(editor, repeat);
            let first_guards = not_first(editor, repeat);
            if format == separator {
                for guard in last_guards.iter().chain(&first_guards) {
                    offer_in_place(editor, statement, format!("if ({guard}) {whole}"));
                }
            } else if let Some(item) = format.strip_suffix(separator) {
                let item = whole.replacen(quoted, &format!("\"{item}\""), 1);
                for guard in last_guards {
                    offer_in_place(editor, statement, format!("{item} if ({guard}) {space}"));
                }
                if let Some(guard) = first_guards {
                    offer_in_place(editor, statement, format!("if ({guard}) {{ {space} }} {item}"));
                }
            } else if let Some((item, guard)) = format.strip_prefix(separator).zip(first_guards) {
                let item = whole.replacen(quoted, &format!("\"{item}\""), 1);
                offer_in_place(editor, statement, format!("if ({guard}) {{ {space} }} {item}"));
            }
        }
    }
}

fn offer_in_place(editor: &mut Editor, statement: Node, text: String) {
    let is_in_block = statement.parent().is_some_and(|outer| outer.kind() == "compound_statement");
    editor.replace(
        EditKind::Separator,
        statement,
        if is_in_block { text } else { format!("{{ {text} }}") },
    );
}

/// Conditions that may hold on every turn of a loop but the last.
fn not_last(editor: &Editor, repeat: Node) -> Vec<String> {
    let condition = repeat.child_by_field_name("condition").map(unbracketed);
    let Some(binary) = condition.and_then(Binary::new).filter(Binary::is_comparison) else {
        return Vec::new();
    };
    let [counter, bound] = [binary.left, binary.right].map(|side| editor.text(side));
    let mut guards = match binary.sign() {
        "<" => vec![format!("{counter} < {bound} - 1")],
        ">" => vec![format!("{counter} > {bound} + 1")],
        "<=" => vec![format!("{counter} < {bound}")],
        ">=" => vec![format!("{counter} > {bound}")],
        _ => vec![format!("{counter} + 1 != {bound}"), format!("{counter} - 1 != {bound}")],
    };
    // The counter may have moved on already.
    if repeat.kind() != "for_statement" {
        guards.push(format!("{counter} {} {bound}", binary.sign()));
    }
    guards.retain(|guard| !guard.contains("getc") && !guard.contains("scanf"));
    guards
}

/// A condition that holds on every turn of a loop but the first.
fn not_first(editor: &Editor, repeat: Node) -> Option<String> {
    let start = repeat.child_by_field_name("initializer")?;
    let (counter, value) = match start.child_by_field_name("declarator") {
        Some(declarator) => (declarator.named_child(0)?, declarator.child_by_field_name("value")?),
        None => (start.child_by_field_name("left")?, start.child_by_field_name("right")?),
    };
    Some(format!("{} != {}", editor.text(counter), editor.text(value)))
}
