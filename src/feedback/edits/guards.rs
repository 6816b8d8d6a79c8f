//! Edits that take account of a case at the edge: a value of 0 or 1, a NULL pointer, or the end of the input.

use super::insertions::{after, before, fits, followers};
use super::names::{NameKind, TypeClass};
use super::{Binary, EditKind, Editor, ancestors, is_loop, parts, unbracketed};
use tree_sitter::Node;

/// How many variables are tried in one condition.
const MOST_VARIABLES: usize = 4;

pub fn offer(editor: &mut Editor, node: Node) {
    match node.kind() {
        "if_statement" | "while_statement" | "for_statement" | "conditional_expression" => {
            if let Some(condition) = node.child_by_field_name("condition").map(unbracketed) {
                clauses(editor, condition);
            }
        }
        "argument_list" => clamped(editor, node),
        "compound_statement" => null_checks(editor, node),
        "expression_statement" => end_of_input(editor, node),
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
    let pointers = editor
        .within(condition)
        .filter(|node| node.kind() == "field_expression" && editor.text(*node).contains("->"));
    for pointer in Vec::from_iter(pointers.filter_map(|node| node.child_by_field_name("argument")))
    {
        let pointer = editor.text(pointer);
        editor.replace(EditKind::NullCheck, condition, format!("{pointer} != NULL && {both}"));
        editor.replace(EditKind::NullCheck, condition, format!("{pointer} == NULL || {either}"));
    }
    for name in variables {
        for clause in [
            format!("{both} && {name} != 0"),
            format!("{both} && {name} >= 0"),
            format!("{either} || {name} == 0"),
            format!("{both} && {name} != 1"),
            format!("{either} || {name} == 1"),
        ] {
            editor.replace(EditKind::Guard, condition, clause);
        }
    }
}

/// A statement that follows a pointer is passed over, or the function ends, where that is NULL.
fn null_checks(editor: &mut Editor, block: Node) {
    let function = ancestors(block).find(|outer| outer.kind() == "function_definition");
    let heading = function.map_or("", |own| editor.text(own)).split('(').next().unwrap_or_default();
    let results: &[&str] = match heading {
        _ if heading.contains('*') => &[" NULL"],
        _ if heading.contains("void") => &[""],
        _ => &[" 0", " -1"],
    };
    let mut checked = Vec::new();
    for statement in followers(block) {
        let fields = editor.within(statement).filter(|node| node.kind() == "field_expression");
        let fields = fields.filter(|field| field.child(1).is_some_and(|sign| sign.kind() == "->"));
        let pointers = fields.filter_map(|field| field.child_by_field_name("argument"));
        let pointers = pointers.filter(|&pointer| fits(editor, pointer, statement.start_byte()));
        for pointer in Vec::from_iter(pointers.take(MOST_VARIABLES).map(|own| editor.text(own))) {
            if statement.kind() == "expression_statement" {
                editor.replace(
                    EditKind::NullCheck,
                    statement,
                    format!("if ({pointer} != NULL) {}", editor.text(statement)),
                );
            }
            if !checked.contains(&pointer) {
                checked.push(pointer);
                for result in results {
                    let check = format!("if ({pointer} == NULL) return{result};");
                    editor.offer(EditKind::NullCheck, vec![before(editor, statement, &check)]);
                }
            }
        }
    }
}

/// What `getchar` gave may be no character, and `fgets` keeps the newline.
fn end_of_input(editor: &mut Editor, statement: Node) {
    let text = editor.text(statement);
    if let Some((name, _)) = text.split_once('=').filter(|(_, value)| value.trim() == "getchar();")
    {
        let stop = format!("if ({} == EOF) break;", name.trim());
        let change = after(editor, statement, &stop).filter(|_| ancestors(statement).any(is_loop));
        change.into_iter().for_each(|change| editor.offer(EditKind::EndOfInput, vec![change]));
    }
    if let Some((line, _)) = text.strip_prefix("fgets(").and_then(|rest| rest.split_once(',')) {
        let cut = format!(r#"{line}[strcspn({line}, "\n")] = '\0';"#);
        if let Some(change) = after(editor, statement, &cut) {
            editor.offer(EditKind::EndOfInput, vec![change]);
        }
    }
    let printed = text.strip_prefix("putchar(").or(text.strip_prefix(r#"printf("%c","#));
    let name = printed.and_then(|rest| rest.strip_suffix(");")).map(str::trim);
    if let Some(name) = name
        .filter(|name| editor.source.contains("getchar") && name.chars().all(char::is_alphabetic))
    {
        editor.replace(EditKind::EndOfInput, statement, format!("{{ if ({name} != EOF) {text} }}"));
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
