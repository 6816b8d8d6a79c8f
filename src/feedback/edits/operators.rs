//! Edits of operators, and of the order in which they apply.

use super::names::{NameKind, TypeClass};
use super::nodes::COMPARISONS;
use super::{Binary, EditKind, Editor, ancestors, is_loop, operands, unbracketed};
use tree_sitter::Node;

const BITWISE: [&str; 5] = ["&", "|", "^", "<<", ">>"];
const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "%"];

pub fn offer(editor: &mut Editor, node: Node) {
    match (node.kind(), Binary::new(node)) {
        ("binary_expression", Some(binary)) if binary.is_comparison() => {
            comparison(editor, node, binary);
        }
        ("binary_expression", Some(binary)) if !binary.is_logical() => {
            arithmetic(editor, node, binary);
        }
        ("assignment_expression", Some(binary)) => assignment(editor, node, binary),
        ("update_expression", _) => update(editor, node),
        ("unary_expression", _) => {
            if let Some(argument) = node.child_by_field_name("argument") {
                editor.replace(EditKind::Operator, node, editor.text(argument));
            }
        }
        ("conditional_expression", _) => {
            let arms = ["consequence", "alternative"].map(|arm| node.child_by_field_name(arm));
            if let [Some(first), Some(second)] = arms {
                operands::swap(editor, EditKind::Order, first, second);
            }
        }
        _ => {}
    }
}

fn comparison(editor: &mut Editor, node: Node, binary: Binary) {
    let is_equality = |sign: &str| matches!(sign, "==" | "!=");
    let has_null = [binary.left, binary.right].iter().any(|&side| editor.text(side) == "NULL");
    for sign in COMPARISONS.into_iter().filter(|sign| is_equality(sign) || !has_null) {
        // An order for an equality, or the reverse, is seldom the mistake, and often passes by chance.
        let kind = match is_equality(binary.sign()) != is_equality(sign) {
            true => EditKind::FarComparison,
            false if sign[..1] == binary.sign()[..1] => EditKind::Boundary,
            false => EditKind::Comparison,
        };
        editor.replace(kind, binary.operator, sign);
    }
    if binary.sign() == "==" && is_statement(node) {
        editor.replace(EditKind::Equals, binary.operator, "=");
    }
    if let Some(inner) = Binary::new(binary.left).filter(Binary::is_comparison) {
        let middle = editor.text(inner.right);
        let chained = format!("{} && {middle}", editor.text(binary.left));
        editor.replace(EditKind::Brackets, binary.left, chained);
    }
    let is_string = |side: Node| {
        let kept = editor.names.place_type(side, editor.source);
        side.kind() == "string_literal"
            || kept.is_some_and(|own| own.base == "char" && own.depth == 1)
    };
    if is_string(binary.left) && is_string(binary.right) {
        let [left, right] = [binary.left, binary.right].map(|side| editor.text(side));
        editor.replace(
            EditKind::Comparison,
            node,
            format!("strcmp({left}, {right}) {} 0", binary.sign()),
        );
    }
}

fn arithmetic(editor: &mut Editor, node: Node, binary: Binary) {
    let classes = [binary.left, binary.right].map(|side| editor.names.class(side, editor.source));
    let is_integer = classes == [TypeClass::Integer; 2];
    let [left, right] = [binary.left, binary.right].map(|side| editor.text(side));
    let sign = binary.sign();
    // A type that is not known may be a number's. A version that does not compile is dropped.
    if classes.contains(&TypeClass::Other) {
        let others = match sign {
            "+" | "-" => &["+", "-"][..],
            "*" | "/" | "%" => &ARITHMETIC,
            _ => &BITWISE,
        };
        others.iter().for_each(|&other| editor.replace(EditKind::Operator, binary.operator, other));
        if matches!(sign, "+" | "-") && binary.right.kind() == "number_literal" {
            editor.replace(EditKind::OffByOne, node, left);
        }
        return;
    }
    // Beside a `%`, another operator could regroup the operands so that one is a fraction.
    for other in ARITHMETIC.into_iter().filter(|&other| is_integer || other != "%") {
        let is_far = matches!((sign, other), ("+" | "-", "/" | "%") | ("%", "+" | "-"));
        if right != "1" || matches!(other, "+" | "-") {
            editor.replace(
                if is_far { EditKind::FarOperator } else { EditKind::Operator },
                binary.operator,
                other,
            );
        }
    }
    if matches!(sign, "&" | "|") {
        editor.replace(EditKind::Operator, binary.operator, sign.repeat(2));
    }
    for other in BITWISE.into_iter().filter(|_| BITWISE.contains(&sign)) {
        editor.replace(EditKind::Operator, binary.operator, other);
    }
    if matches!(sign, "<<" | ">>") {
        editor.replace(EditKind::Comparison, binary.operator, &sign[..1]);
    }
    if sign == "^" && right == "2" {
        editor.replace(EditKind::Operator, node, format!("{left} * {left}"));
    }
    editor.replace(if right == "1" { EditKind::OffByOne } else { EditKind::ExtraTerm }, node, left);
    editor.replace(EditKind::ExtraTerm, node, right);
    if matches!(sign, "-" | "/" | "%") {
        editor.replace(
            EditKind::Order,
            node,
            format!("{right} {sign} {}", editor.operand(binary.left)),
        );
    }
    if sign == "/" && is_integer && !ancestors(node).any(needs_integer) {
        let cast = format!("(double) {}", editor.operand(binary.left));
        editor.replace(EditKind::Division, binary.left, cast);
    }
    if let Some(inner) = Binary::new(binary.right) {
        let [middle, last] = [inner.left, inner.right].map(|side| editor.text(side));
        let regrouped = format!("({left} {sign} {middle}) {} {last}", inner.sign());
        editor.replace(EditKind::Brackets, node, regrouped);
    }
    if let Some(inner) = Binary::new(binary.left).filter(|_| is_integer || sign != "%") {
        operands::swap(editor, EditKind::Order, inner.right, binary.right);
        let [first, middle] = [inner.left, inner.right].map(|side| editor.text(side));
        let regrouped = format!("{first} {} ({middle} {sign} {right})", inner.sign());
        editor.replace(EditKind::Brackets, node, regrouped);
    }
}

fn needs_integer(node: Node) -> bool {
    matches!(node.kind(), "subscript_expression" | "array_declarator")
        || node.kind() == "parenthesized_expression"
            && node.parent().is_some_and(|outer| outer.kind() == "switch_statement")
        || Binary::new(node).is_some_and(|outer| outer.sign().starts_with(['%', '&', '|', '^']))
}

fn assignment(editor: &mut Editor, node: Node, binary: Binary) {
    let left = editor.text(binary.left);
    let right = editor.text(binary.right);
    if binary.sign() == "=" && !is_statement(node) {
        editor.replace(EditKind::Equals, binary.operator, "==");
        if let Some(inner) = Binary::new(binary.right).filter(Binary::is_comparison) {
            let [value, other] = [inner.left, inner.right].map(|side| editor.text(side));
            editor.replace(
                EditKind::Brackets,
                node,
                format!("({left} = {value}) {} {other}", inner.sign()),
            );
        }
    }
    let places =
        [binary.left, binary.right].map(|side| editor.names.place_type(side, editor.source));
    let is_settable = editor
        .within(binary.right)
        .filter_map(|part| editor.names.behind(part, editor.source))
        .all(|own| !own.is_const);
    if binary.sign() == "="
        && is_settable
        && matches!(places, [Some(one), Some(other)] if one.is_like(other))
    {
        operands::swap(editor, EditKind::Order, binary.left, binary.right);
    }
    let classes = [binary.left, binary.right].map(|side| editor.names.class(side, editor.source));
    if classes.contains(&TypeClass::Other) && binary.sign() == "=" {
        return;
    }
    if binary.sign() == "=" && right.starts_with(['+', '-']) {
        let (sign, rest) = right.split_at(1);
        if !rest.starts_with(sign) {
            editor.replace(
                EditKind::Operator,
                node,
                format!("{left} {sign}= {}", rest.trim_start()),
            );
        }
    }
    // A sum is added to in a loop, and by something other than itself.
    let could_be_sum = ancestors(node).any(is_loop)
        && editor.within(binary.right).all(|part| editor.text(part) != left)
        && editor
            .names
            .behind(binary.right, editor.source)
            .is_none_or(|name| name.role != NameKind::Constant);
    let signs: &[&str] = match binary.sign() {
        "=" if could_be_sum => &["+=", "-=", "*="],
        "=" if is_statement(node) && right != left => &["+=", "-="],
        "=" => &[],
        "+=" | "-=" if classes[0] == TypeClass::Other => &["+=", "-="],
        "&=" | "|=" | "^=" | "<<=" | ">>=" => &["=", "&=", "|=", "^=", "<<=", ">>="],
        _ if classes == [TypeClass::Integer; 2] => &["=", "+=", "-=", "*=", "/=", "%="],
        _ => &["=", "+=", "-=", "*=", "/="],
    };
    for &sign in signs {
        let is_far = matches!(sign, "*=" | "/=" | "%=") || sign == "-=" && binary.sign() == "=";
        editor.replace(
            if is_far { EditKind::FarOperator } else { EditKind::Operator },
            binary.operator,
            sign,
        );
    }
}

fn update(editor: &mut Editor, node: Node) {
    let Some(operator) = node.child_by_field_name("operator") else { return };
    let Some(argument) = node.child_by_field_name("argument") else { return };
    let sign = operator.kind();
    let target = editor.text(argument);
    editor.replace(EditKind::Operator, operator, if sign == "++" { "--" } else { "++" });
    let is_prefix = operator.start_byte() < argument.start_byte();
    if is_statement(node) {
        editor.replace(EditKind::Value, node, format!("{target} {}= 2", &sign[..1]));
    } else {
        let turned = if is_prefix { format!("{target}{sign}") } else { format!("{sign}{target}") };
        editor.replace(EditKind::Operator, node, turned);
    }
    if let Some(outer) = node.parent().filter(|outer| outer.kind() == "pointer_expression")
        && unbracketed(argument) == argument
    {
        editor.replace(EditKind::Brackets, outer, format!("(*{target}){sign}"));
    }
}

/// Whether nothing uses the value of an expression.
fn is_statement(node: Node) -> bool {
    node.parent().is_some_and(|outer| match outer.kind() {
        "expression_statement" | "comma_expression" => true,
        "for_statement" => outer.child_by_field_name("condition") != Some(node),
        _ => false,
    })
}
