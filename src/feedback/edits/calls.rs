//! Edits of the arguments of a call.

use super::names::TypeClass;
use super::{Change, EditKind, Editor, operands, parts};
use tree_sitter::Node;

/// Of a longer list, only neighbours are swapped.
const MOST_ARGUMENTS: usize = 5;

/// Functions that are taken for each other.
const TWINS: [&[&str]; 5] = [
    &["floor", "ceil", "round"],
    &["toupper", "tolower"],
    &["isupper", "islower"],
    &["abs", "fabs", "llabs"],
    &["min", "max"],
];

pub fn offer(editor: &mut Editor, node: Node) {
    let Some(call) = Call::new(node, editor.source) else { return };
    let twins =
        TWINS.iter().filter(|twins| twins.contains(&call.name)).flat_map(|twins| twins.iter());
    for (&twin, name) in twins.zip(std::iter::repeat(node.child_by_field_name("function"))) {
        if let Some(name) = name.filter(|_| !twin.starts_with('m') || editor.source.contains(twin))
        {
            editor.replace(EditKind::Operator, name, twin);
        }
    }
    // To read in another order hides a fault more often than it mends one.
    let kind = if call.name.ends_with("scanf") { EditKind::Value } else { EditKind::Order };
    for (index, &first) in call.arguments.iter().enumerate() {
        let reach = if call.arguments.len() > MOST_ARGUMENTS { 1 } else { MOST_ARGUMENTS };
        for &second in call.arguments[index + 1..].iter().take(reach) {
            if are_alike(editor, first, second) {
                operands::swap(editor, kind, first, second);
            }
        }
    }
    let after_format = call.arguments.iter().skip_while(|node| node.kind() != "string_literal");
    let mut addresses = Vec::new();
    for &argument in after_format.skip(1) {
        let text = editor.text(argument);
        let is_number = editor.names.class(argument, editor.source) != TypeClass::Other;
        let has_address =
            matches!(argument.kind(), "identifier" | "subscript_expression" | "field_expression");
        if call.name.ends_with("scanf") && is_number && has_address {
            addresses.push(Change { span: argument.byte_range(), text: format!("&{text}") });
        }
        if let Some(value) = text.strip_prefix('&') {
            let is_pointer =
                editor.names.find(value, node.start_byte()).is_some_and(|name| name.depth > 0);
            if call.name.ends_with("printf") || is_pointer {
                editor.replace(EditKind::Address, argument, value);
            }
        }
    }
    if !addresses.is_empty() {
        editor.offer(EditKind::Address, addresses);
    }
}

fn are_alike(editor: &Editor, first: Node, second: Node) -> bool {
    let [one, other] = [first, second].map(|node| editor.names.class(node, editor.source));
    let names = [first, second].map(|node| editor.names.behind(node, editor.source));
    one != TypeClass::Other && one == other
        || matches!(names, [Some(one), Some(other)] if one.is_like(other))
        || [first, second].iter().all(|&node| editor.text(node).starts_with('&'))
}

/// A call of a function by its name.
pub struct Call<'a> {
    pub name: &'a str,
    pub list: Node<'a>,
    pub arguments: Vec<Node<'a>>,
}

impl<'a> Call<'a> {
    pub fn new(node: Node<'a>, source: &'a str) -> Option<Call<'a>> {
        if node.kind() != "call_expression" {
            return None;
        }
        let list = node.child_by_field_name("arguments")?;
        let name = crate::c::syntax::text(node.child_by_field_name("function")?, source);
        Some(Call { name, list, arguments: parts(list) })
    }
}
