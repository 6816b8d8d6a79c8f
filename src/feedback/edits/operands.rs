//! Edits of constants, variables and bounds. No new value comes from a test: each is near the old
//! one, or is in the program already.

use super::names::{NameKind, TypeClass};
use super::nodes::is_stored;
use super::{Binary, Change, EditKind, Editor, ancestors, is_loop};
use tree_sitter::Node;

/// How many other names, or other constants of the program, are tried in one place.
const MOST_OTHERS: usize = 8;
const USUAL_CHARACTERS: [&str; 4] = [r"'\n'", "' '", r"'\0'", "EOF"];

pub fn offer(editor: &mut Editor, node: Node) {
    let is_operand = matches!(
        node.kind(),
        "number_literal" | "char_literal" | "identifier" | "field_identifier"
    );
    if is_operand && !is_evaluated(node) {
        return;
    }
    match node.kind() {
        "number_literal" => number(editor, node),
        "char_literal" => character(editor, node),
        "identifier" if editor.text(node) == "EOF" => character(editor, node),
        "identifier" | "field_identifier" => name(editor, node),
        "true" => editor.replace(EditKind::Constant, node, "false"),
        "false" => editor.replace(EditKind::Constant, node, "true"),
        "subscript_expression" => swap_indexes(editor, node),
        _ => {}
    }
    if editor.names.class(node, editor.source) == TypeClass::Integer {
        if is_whole_value(node) {
            off_by_one(editor, node);
        } else if is_factor(node) {
            for sign in ["+", "-"] {
                editor.replace(
                    EditKind::OffByOne,
                    node,
                    format!("({} {sign} 1)", editor.text(node)),
                );
            }
        }
    }
}

/// Whether it is worked out as the program runs, unlike a declared name or the size of an array.
fn is_evaluated(node: Node) -> bool {
    let Some(outer) = node.parent() else { return false };
    let is_label = outer.kind() == "case_statement";
    let is_declared = outer.child_by_field_name("declarator") == Some(node)
        || matches!(outer.kind(), "declaration" | "array_declarator" | "enumerator");
    !is_label && !is_declared && ancestors(node).any(|outer| outer.kind() == "compound_statement")
}

fn number(editor: &mut Editor, node: Node) {
    if let Some(whole) = editor
        .text(node)
        .strip_suffix(".0")
        .and_then(|whole| whole.parse::<u32>().ok())
        .map(i64::from)
    {
        for other in [whole + 1, whole - 1] {
            editor.replace(EditKind::Constant, node, format!("{other}.0"));
        }
    }
    for exact in more_exact(editor.text(node)) {
        editor.replace(EditKind::Constant, node, exact);
    }
    let Ok(value) = editor.text(node).parse::<i32>().map(i64::from) else { return };
    let mut near = vec![value + 1, value - 1];
    if value < 0 {
        near.push(-value);
    }
    if value >= 10 {
        near.extend([value * 10, value / 10]);
    }
    let others = literals(editor, "number_literal").into_iter().flat_map(str::parse::<i32>);
    let mut far: Vec<i64> =
        others.map(i64::from).chain([0, 1, 2, -1, value + 2, value - 2, value * 2]).collect();
    if value >= 10 {
        far.extend(far.clone().iter().filter(|&&other| other >= 10).map(|other| other * other));
    }
    for (kind, values) in [(EditKind::Constant, near), (EditKind::FarConstant, far)] {
        for other in values {
            if is_idle(editor, node, &other.to_string()) {
                continue;
            }
            let is_after_sign = editor.source[..node.start_byte()].ends_with('-');
            editor.replace(
                kind,
                node,
                if other < 0 && is_after_sign { format!("({other})") } else { other.to_string() },
            );
        }
    }
    let compared = node.parent().and_then(Binary::new).filter(Binary::is_comparison);
    let compared = compared.and_then(|outer| editor.names.place_type(outer.left, editor.source));
    let is_character =
        compared.is_some_and(|own| own.base == "char") || editor.source.contains("getc");
    if (0..=9).contains(&value) && is_compared(node) && is_character {
        editor.replace(EditKind::Constant, node, format!("'{value}'"));
    }
    let names = editor.names;
    let variables = names.visible(node.start_byte()).filter(|name| name.role == NameKind::Variable);
    let may_be_real = node.parent().is_some_and(|outer| {
        outer.kind() == "init_declarator"
            || Binary::new(outer).is_some_and(|outer| outer.sign() == "=")
    });
    let numbers = variables.filter(|name| {
        name.class() == TypeClass::Integer || may_be_real && name.class() == TypeClass::Real
    });
    for variable in numbers.take(MOST_OTHERS) {
        if !is_idle(editor, node, &variable.text) {
            editor.replace(EditKind::VariableForNumber, node, &variable.text);
        }
    }
}

/// The constants that this number is a rounding of.
fn more_exact(literal: &str) -> Vec<String> {
    use std::f64::consts::{E, FRAC_PI_4, PI, SQRT_2};
    let (Ok(value), Some((_, digits))) = (literal.parse::<f64>(), literal.split_once('.')) else {
        return Vec::new();
    };
    let is_near =
        |exact: &f64| digits.len() > 1 && (exact - value).abs() < 0.1f64.powi(digits.len() as i32);
    let known = [PI, FRAC_PI_4, E, SQRT_2, 1.0 / 3.0, 2.0 / 3.0];
    known.into_iter().filter(is_near).map(|exact| exact.to_string()).collect()
}

fn character(editor: &mut Editor, node: Node) {
    for other in USUAL_CHARACTERS {
        editor.replace(EditKind::Constant, node, other);
    }
    for other in literals(editor, "char_literal") {
        editor.replace(EditKind::FarConstant, node, other);
    }
    if let [b'\'', digit @ b'0'..=b'9', b'\''] = editor.text(node).as_bytes() {
        editor.replace(EditKind::Constant, node, char::from(*digit));
    }
    if let [b'\'', letter, b'\''] = editor.text(node).as_bytes()
        && letter.is_ascii_alphabetic()
    {
        editor.replace(EditKind::Constant, node, format!("'{}'", char::from(letter ^ b' ')));
    }
}

/// The first different literals of a kind in the file.
fn literals<'a>(editor: &Editor<'a>, kind: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for &node in editor.nodes.iter().filter(|node| node.kind() == kind) {
        if !found.contains(&editor.text(node)) {
            found.push(editor.text(node));
        }
        if found.len() == MOST_OTHERS {
            break;
        }
    }
    found
}

fn name(editor: &mut Editor, node: Node) {
    let names = editor.names;
    let Some(own) = names.behind(node, editor.source) else { return };
    if matches!(own.role, NameKind::Function | NameKind::Type) {
        return;
    }
    let kind = if own.role == NameKind::Constant { EditKind::Constant } else { EditKind::Variable };
    let is_stored = is_stored(node);
    let alike = names.visible(node.start_byte()).filter(|other| {
        other.role == own.role
            && other.owner == own.owner
            && other.is_like(own)
            && other.text != "argc"
    });
    for other in alike.filter(|other| other.is_settable || !is_stored).take(MOST_OTHERS) {
        if !is_idle(editor, node, &other.text) {
            editor.replace(kind, node, &other.text);
        }
    }
}

/// Whether an operator with this for one operand would come to nothing, as in `n - n` and `n * 1`.
fn is_idle(editor: &Editor, operand: Node, new: &str) -> bool {
    let Some(outer) = operand.parent().and_then(Binary::new) else { return false };
    let is_right = outer.right == operand;
    let other = editor.text(if is_right { outer.left } else { outer.right });
    match outer.sign() {
        "*" | "*=" => matches!(new, "0" | "1"),
        "+" | "+=" => new == "0",
        "/" | "/=" | "%" | "%=" if is_right && new == "1" => true,
        "/" | "/=" | "%" | "%=" | "-" | "-=" if is_right && new == "0" => true,
        _ => new == other,
    }
}

fn swap_indexes(editor: &mut Editor, node: Node) {
    let inner =
        node.child_by_field_name("argument").and_then(|row| row.child_by_field_name("index"));
    if let (Some(first), Some(second)) = (inner, node.child_by_field_name("index")) {
        swap(editor, EditKind::Order, first, second);
    }
}

/// Offers two expressions in each other's place.
pub fn swap(editor: &mut Editor, kind: EditKind, first: Node, second: Node) {
    if editor.text(first) != editor.text(second) {
        let between = &editor.source[first.end_byte()..second.start_byte()];
        let text = format!("{}{between}{}", editor.text(second), editor.text(first));
        editor.offer(kind, vec![Change { span: first.start_byte()..second.end_byte(), text }]);
    }
}

fn is_compared(node: Node) -> bool {
    node.parent().and_then(Binary::new).is_some_and(|outer| outer.is_comparison())
}

/// Whether it is a bound, an index, an argument, or a value that is stored or returned.
fn is_whole_value(node: Node) -> bool {
    if !matches!(
        node.kind(),
        "identifier"
            | "binary_expression"
            | "call_expression"
            | "subscript_expression"
            | "field_expression"
    ) {
        return false;
    }
    let Some(outer) = node.parent() else { return false };
    let field = match outer.kind() {
        "argument_list" | "return_statement" => return true,
        "subscript_expression" => "index",
        "init_declarator" => "value",
        "assignment_expression" => "right",
        "binary_expression" if is_compared(node) => "right",
        _ => return false,
    };
    outer.child_by_field_name(field) == Some(node)
}

fn is_factor(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "subscript_expression" | "parenthesized_expression")
        && node
            .parent()
            .and_then(Binary::new)
            .is_some_and(|outer| matches!(outer.sign(), "*" | "/" | "%"))
}

fn off_by_one(editor: &mut Editor, node: Node) {
    let text = editor.text(node);
    if text == "EOF"
        || text.starts_with("getchar")
        || Binary::new(node).is_some_and(|own| own.is_comparison() || own.is_logical())
    {
        return;
    }
    editor.replace(EditKind::OffByOne, node, format!("{text} + 1"));
    editor.replace(EditKind::OffByOne, node, format!("{text} - 1"));
    if is_compared(node) && ancestors(node).take(3).any(is_loop) {
        editor.replace(EditKind::Value, node, format!("2 * {}", editor.operand(node)));
        editor.replace(EditKind::Value, node, format!("{} / 2", editor.operand(node)));
    }
    let is_difference = Binary::new(node).is_some_and(|own| own.sign() == "-");
    if is_difference || node.kind() != "call_expression" && editor.source.contains("abs") {
        editor.replace(EditKind::Value, node, format!("abs({text})"));
    }
    // A digit that was read as a character.
    if !is_compared(node) && editor.source.contains("getchar") && node.kind() != "call_expression" {
        editor.replace(EditKind::Value, node, format!("{text} - '0'"));
    }
}
