//! Edits of a whole value that is stored, returned or printed.

use super::calls::Call;
use super::names::{Name, NameKind, TypeClass};
use super::{Binary, EditKind, Editor, parts};
use tree_sitter::Node;

/// How many of the variables in scope are tried in one place.
const MOST_VARIABLES: usize = 5;

pub fn offer(editor: &mut Editor, node: Node) {
    if node.kind() == "expression_statement" {
        dropped_result(editor, node);
    }
    let class = editor.names.class(node, editor.source);
    if class == TypeClass::Other || !is_result(editor, node) {
        return;
    }
    let names = editor.names;
    let variables: Vec<&Name> =
        names.visible(node.start_byte()).filter(|name| name.role == NameKind::Variable).collect();
    if node.kind() == "number_literal" {
        // As where the largest so far starts at 0.
        for array in variables
            .iter()
            .filter(|name| name.item_class() != TypeClass::Other)
            .take(MOST_VARIABLES)
        {
            editor.replace(EditKind::InitialValue, node, format!("{}[0]", array.text));
        }
        return;
    }
    if class == TypeClass::Integer
        && let Some(modulus) = modulus(editor)
    {
        editor.replace(
            EditKind::MissingTerm,
            node,
            format!("{} % {modulus}", editor.operand(node)),
        );
    }
    for variable in
        variables.iter().filter(|name| name.class() != TypeClass::Other).take(MOST_VARIABLES)
    {
        if variable.class() == class {
            editor.replace(EditKind::Value, node, &variable.text);
        }
        // A fraction would not suit the conversion of an integer.
        if variable.class() == class || class == TypeClass::Real {
            for sign in ["/", "*", "+"] {
                editor.replace(
                    EditKind::MissingTerm,
                    node,
                    format!("{} {sign} {}", editor.operand(node), variable.text),
                );
            }
        }
    }
}

/// The first that the program uses, other than to take a digit.
fn modulus<'a>(editor: &Editor<'a>) -> Option<&'a str> {
    let remainders = editor
        .nodes
        .iter()
        .filter(|node| node.kind() == "binary_expression")
        .filter_map(|&node| Binary::new(node))
        .filter(|own| own.sign() == "%");
    let mut moduli = remainders.map(|own| own.right);
    let is_fixed = |node: &Node| match editor.names.behind(*node, editor.source) {
        Some(name) => !name.is_settable && name.scope.end == usize::MAX,
        None => node.kind() == "number_literal" && !matches!(editor.text(*node), "2" | "10"),
    };
    moduli.find(is_fixed).map(|node| editor.text(node))
}

fn is_result(editor: &Editor, node: Node) -> bool {
    let Some(outer) = node.parent() else { return false };
    match outer.kind() {
        "return_statement" => true,
        "init_declarator" => outer.child_by_field_name("value") == Some(node),
        "assignment_expression" => outer.child_by_field_name("right") == Some(node),
        "argument_list" => outer
            .parent()
            .and_then(|call| Call::new(call, editor.source))
            .is_some_and(|call| call.name == "printf"),
        _ => false,
    }
}

/// A function of the student's that gives a result, which nothing keeps.
fn dropped_result(editor: &mut Editor, statement: Node) {
    let Some(&node) = parts(statement).first() else { return };
    let names = editor.names;
    let function =
        Call::new(node, editor.source).and_then(|call| names.find(call.name, node.start_byte()));
    let Some(function) = function.filter(|function| function.base != "void") else { return };
    let keepers = names.visible(node.start_byte()).filter(|name| {
        name.role == NameKind::Variable && name.is_settable && name.is_like(function)
    });
    for keeper in keepers.take(MOST_VARIABLES) {
        editor.replace(EditKind::Result, node, format!("{} = {}", keeper.text, editor.text(node)));
    }
    if names
        .visible(node.start_byte())
        .find(|name| name.role == NameKind::Function)
        .is_some_and(|own| own.text == function.text)
    {
        editor.replace(EditKind::Result, statement, format!("return {}", editor.text(statement)));
    }
}
