//! Edits that print white space between the items of a loop, and not after the last.

use super::calls::Call;
use super::insertions::{self, printing};
use super::{Binary, Change, EditKind, Editor, ancestors, is_loop, parts, unbracketed};
use tree_sitter::Node;

const SEPARATORS: [&str; 4] = [" ", r"\t", r"\n", ", "];
/// How many of the loops around a statement may decide whether an item is the last.
const MOST_LOOPS: usize = 2;

/// A statement that prints, and its first argument.
struct Printing<'a> {
    statement: Node<'a>,
    quoted: &'a str,
}

impl<'a> Printing<'a> {
    fn new(editor: &Editor<'a>, statement: Node<'a>) -> Option<Printing<'a>> {
        let call = Call::new(*parts(statement).first()?, editor.source)?;
        let literal = call
            .arguments
            .first()
            .filter(|own| matches!(own.kind(), "string_literal" | "char_literal"))?;
        let is_print =
            statement.kind() == "expression_statement" && matches!(call.name, "printf" | "putchar");
        is_print.then(|| Printing { statement, quoted: editor.text(*literal) })
    }

    fn format(&self) -> &'a str {
        &self.quoted[1..self.quoted.len() - 1]
    }

    fn with_format(&self, editor: &Editor, format: &str) -> String {
        editor.text(self.statement).replacen(self.quoted, &format!("\"{format}\""), 1)
    }

    /// The ways to print its separator only between the turns of a loop.
    fn guarded(&self, editor: &Editor, repeat: Node, separator: &str) -> Vec<Change> {
        let (space, whole) = (printing(editor, separator), editor.text(self.statement));
        let (not_last, not_first) = (not_last(editor, repeat), not_first(editor, repeat));
        let mut texts = Vec::new();
        let [before, after] =
            [self.format().strip_suffix(separator), self.format().strip_prefix(separator)];
        if self.format() == separator {
            texts.extend(
                not_last.iter().chain(&not_first).map(|guard| format!("if ({guard}) {whole}")),
            );
        } else if let Some(item) = before.or(after) {
            let bare =
                if before.is_some() { item.strip_prefix(separator).unwrap_or(item) } else { item };
            let item = self.with_format(editor, bare);
            let not_last = not_last.iter().filter(|_| before.is_some());
            texts.extend(not_last.map(|guard| format!("{item} if ({guard}) {space}")));
            texts.extend(not_first.map(|guard| format!("if ({guard}) {{ {space} }} {item}")));
        }
        texts.into_iter().map(|text| self.replaced(text)).collect()
    }

    fn replaced(&self, text: String) -> Change {
        let is_in_block =
            self.statement.parent().is_some_and(|outer| outer.kind() == "compound_statement");
        Change {
            span: self.statement.byte_range(),
            text: if is_in_block { text } else { format!("{{ {text} }}") },
        }
    }

    fn loops(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        ancestors(self.statement).filter(|&outer| is_loop(outer)).take(MOST_LOOPS)
    }
}

pub fn offer(editor: &mut Editor, node: Node) {
    if is_loop(node) {
        missing(editor, node);
    }
    if node.kind() == "function_definition" {
        let prints =
            Vec::from_iter(editor.within(node).filter_map(|own| Printing::new(editor, own)));
        SEPARATORS.into_iter().for_each(|separator| surplus(editor, &prints, separator));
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

fn surplus(editor: &mut Editor, prints: &[Printing], separator: &str) {
    let mut all = Vec::new();
    for (index, print) in prints.iter().enumerate() {
        for (depth, repeat) in print.loops().enumerate() {
            let changes = print.guarded(editor, repeat, separator);
            for change in &changes {
                editor.offer(EditKind::Separator, vec![change.clone()]);
            }
            // An item that is all separator pads the line, as a rule.
            let Some(first) =
                changes.first().filter(|_| depth == 0 && !print.format().trim().is_empty())
            else {
                continue;
            };
            all.push(first.clone());
            // The line goes on in a later loop, whose separator can then come first.
            let next = prints
                .get(index + 1)
                .filter(|next| next.loops().next().is_some_and(|own| own != repeat));
            if let Some(next) = next
                && let Some(item) =
                    next.format().strip_suffix(separator).filter(|item| !item.is_empty())
            {
                let text = next.with_format(editor, &format!("{separator}{item}"));
                let turned = Change { span: next.statement.byte_range(), text };
                editor.offer(EditKind::Separator, vec![first.clone(), turned]);
            }
        }
    }
    if all.len() > 1 {
        editor.offer(EditKind::Separator, all);
    }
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
