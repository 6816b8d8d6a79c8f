//! The names that a declaration makes, and how far each is in scope.

use super::names::{Name, NameKind, stem};
use super::{ancestors, parts};
use crate::c::syntax;
use tree_sitter::Node;

pub fn declared_by(node: Node, source: &str) -> Vec<Name> {
    let role = match node.kind() {
        "declaration" | "parameter_declaration" | "function_definition" => NameKind::Variable,
        "field_declaration" => NameKind::Field,
        "preproc_def" | "enumerator" => return Vec::from_iter(constant(node, source)),
        _ => return Vec::new(),
    };
    let base = node.child_by_field_name("type").map_or("", |base| syntax::text(base, source));
    let is_const = parts(node).iter().any(|&part| syntax::text(part, source) == "const");
    let mut names = Vec::new();
    for mut declarator in node.children_by_field_name("declarator", &mut node.walk()) {
        let mut name = Name {
            text: String::new(),
            role,
            base: base.into(),
            depth: 0,
            is_recursive: false,
            scope: 0..0,
        };
        let owner = node.parent().and_then(|fields| fields.parent()?.child_by_field_name("name"));
        name.is_recursive = role == NameKind::Field
            && owner.is_some_and(|owner| stem(syntax::text(owner, source)) == stem(base));
        name.scope = declarator.end_byte()..scope_end(node);
        while let Some(inner) = declarator.child_by_field_name("declarator") {
            match declarator.kind() {
                "function_declarator" => name.role = NameKind::Function,
                "pointer_declarator" | "array_declarator" => name.depth += 1,
                _ => {}
            }
            declarator = inner;
        }
        if is_const && name.role == NameKind::Variable {
            name.role = NameKind::Constant;
        }
        name.text = syntax::text(declarator, source).into();
        names.extend(declarator.kind().ends_with("identifier").then_some(name));
    }
    names
}

fn scope_end(declaration: Node) -> usize {
    let scopes: &[&str] = match declaration.kind() {
        "declaration" => &["compound_statement", "for_statement"],
        "parameter_declaration" => {
            &["function_definition", "declaration", "field_declaration", "type_definition"]
        }
        _ => &[],
    };
    let scope = ancestors(declaration).find(|outer| scopes.contains(&outer.kind()));
    scope.map_or(usize::MAX, |scope| scope.end_byte())
}

/// A macro that stands for a number or a character, or a member of an enum.
fn constant(node: Node, source: &str) -> Option<Name> {
    let value = node.child_by_field_name("value").map_or("", |value| syntax::text(value, source));
    let number = value.trim_start_matches(['(', '-', ' ']);
    let base = match number.chars().next() {
        _ if node.kind() == "enumerator" => "int",
        Some('0'..='9') if number.contains('.') => "double",
        Some('0'..='9' | '\'') => "int",
        _ => return None,
    };
    Some(Name {
        text: syntax::text(node.child_by_field_name("name")?, source).into(),
        role: NameKind::Constant,
        base: base.into(),
        depth: 0,
        is_recursive: false,
        scope: node.end_byte()..usize::MAX,
    })
}
