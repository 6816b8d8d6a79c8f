//! Edits that remove or move a statement, or change which statement controls it.

use super::insertions::{after, at_end, at_start, before, fits};
use super::prints::Print;
use super::{Change, EditKind, Editor, is_loop, parts};
use tree_sitter::Node;

/// Calls, assignments and jumps.
pub const SIMPLE_STATEMENTS: [&str; 4] =
    ["expression_statement", "return_statement", "break_statement", "continue_statement"];
/// A longer statement is no small thing to move or remove.
const MOST_BYTES: usize = 200;

pub fn offer(editor: &mut Editor, node: Node) {
    let is_simple = SIMPLE_STATEMENTS.contains(&node.kind());
    if (is_simple || node.kind() == "if_statement")
        && (2..=MOST_BYTES).contains(&node.byte_range().len())
    {
        let is_print = Print::new(node, editor.source).is_some();
        editor.offer(
            if is_print { EditKind::ExtraOutput } else { EditKind::ExtraStatement },
            vec![removal(node)],
        );
        moves(editor, node);
    }
    match node.kind() {
        "if_statement" => branch(editor, node),
        "while_statement" => keyword(editor, node, EditKind::Repetition, "if"),
        "break_statement" if super::ancestors(node).any(is_loop) => {
            editor.replace(EditKind::Break, node, "continue;")
        }
        "continue_statement" => editor.replace(EditKind::Break, node, "break;"),
        _ => {}
    }
    if let Some(body) = last_body(node).filter(|_| node.kind() != "do_statement") {
        reach(editor, node, body);
    }
}

/// The change that takes a statement out.
pub fn removal(statement: Node) -> Change {
    let is_in_block = statement.parent().is_some_and(|outer| outer.kind() == "compound_statement");
    Change { span: statement.byte_range(), text: if is_in_block { "" } else { "{}" }.into() }
}

/// The statement that an `if` or a loop ends with.
fn last_body(node: Node) -> Option<Node> {
    match node.child_by_field_name("alternative") {
        _ if is_loop(node) => node.child_by_field_name("body"),
        _ if node.kind() != "if_statement" => None,
        Some(clause) => parts(clause).pop(),
        None => node.child_by_field_name("consequence"),
    }
}

/// The statement after this one in its block.
fn next(node: Node) -> Option<Node> {
    let mut later = std::iter::successors(node.next_named_sibling(), Node::next_named_sibling);
    later.find(|node| node.kind() != "comment").filter(|node| node.kind().ends_with("_statement"))
}

fn previous(node: Node) -> Option<Node> {
    let mut earlier = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
    earlier.find(|node| node.kind() != "comment").filter(|node| node.kind().ends_with("_statement"))
}

fn is_in_block(node: Node) -> bool {
    node.parent().is_some_and(|outer| outer.kind() == "compound_statement")
}

/// Past a neighbour, into it, or out of the statement around it.
fn moves(editor: &mut Editor, statement: Node) {
    let text = editor.text(statement);
    let mut places = Vec::new();
    if is_in_block(statement) {
        if let Some(next) = next(statement) {
            places.extend(after(editor, next, text));
            places.extend(last_body(next).map(|body| at_start(editor, body, text)));
            places.extend(
                parts(statement.parent().unwrap_or(statement))
                    .pop()
                    .and_then(|last| after(editor, last, text)),
            );
        }
        if let Some(previous) = previous(statement) {
            places.push(before(editor, previous, text));
            places.extend(last_body(previous).map(|body| at_end(editor, body, text)));
        }
    }
    let owners = super::ancestors(statement)
        .filter(|&outer| last_body(outer).is_some() && is_in_block(outer));
    for owner in owners.take(2) {
        places.push(before(editor, owner, text));
        places.extend(after(editor, owner, text));
    }
    for place in places {
        if fits(editor, statement, place.span.start) {
            editor.offer(EditKind::Placement, vec![removal(statement), place]);
        }
    }
}

fn keyword(editor: &mut Editor, node: Node, kind: EditKind, word: &str) {
    let has_jump = editor
        .within(node)
        .any(|inner| matches!(inner.kind(), "break_statement" | "continue_statement"));
    if let Some(own) = node.child(0).filter(|_| !has_jump) {
        editor.replace(kind, own, word);
    }
}

fn branch(editor: &mut Editor, node: Node) {
    if node.child_by_field_name("alternative").is_none() {
        keyword(editor, node, EditKind::Repetition, "while");
    }
    let mut last = node;
    while let Some(clause) = last.child_by_field_name("alternative")
        && let Some((word, inner)) = clause.child(0).zip(parts(clause).pop())
    {
        // The change starts with the first `if`, so that it is seen to end the whole chain.
        let span = node.start_byte()..word.end_byte();
        let text = editor.source[span.start..word.start_byte()].into();
        if is_in_block(node) {
            editor.offer(EditKind::Else, vec![Change { span, text }]);
        }
        last = inner;
    }
    if last.kind() == "if_statement"
        && is_in_block(node)
        && let Some(word) = next(node).and_then(|next| next.child(0))
    {
        // The change starts in the first statement, so that it is seen to join the two.
        let span = node.end_byte() - 1..word.end_byte();
        let start = &editor.source[span.start..word.start_byte()];
        let text = format!("{start}else {}", editor.text(word));
        editor.offer(EditKind::Else, vec![Change { span, text }]);
    }
}

/// Makes an `if` or a loop control the statement after it too.
fn reach(editor: &mut Editor, node: Node, body: Node) {
    let Some(next) = next(node).filter(|_| is_in_block(node)) else { return };
    let span = body.start_byte()..next.end_byte();
    let rest = &editor.source[body.end_byte()..span.end];
    if editor.text(body) == ";" {
        editor.offer(EditKind::Semicolon, vec![Change { span, text: rest.into() }]);
    } else if SIMPLE_STATEMENTS.contains(&body.kind()) {
        let text = format!("{{ {}{rest} }}", editor.text(body));
        editor.offer(EditKind::Braces, vec![Change { span, text }]);
    }
}
