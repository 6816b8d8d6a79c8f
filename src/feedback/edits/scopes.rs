//! The names that a declaration makes, and how far each is in scope.

use super::names::{Name, NameKind, tag};
use super::{ancestors, parts};
use crate::c::syntax;
use tree_sitter::Node;

pub fn declared_by(node: Node, source: &str) -> Vec<Name> {
    let role = match node.kind() {
        "declaration" | "parameter_declaration" | "function_definition" => NameKind::Variable,
        "field_declaration" => NameKind::Field,
        "type_definition" => NameKind::Type,
        "preproc_def" | "enumerator" => return Vec::from_iter(constant(node, source)),
        _ => return Vec::new(),
    };
    let base = node.child_by_field_name("type").map_or(String::new(), |own| base(own, source));
    let holder =
        node.parent().and_then(|fields| fields.parent()).filter(|_| role == NameKind::Field);
    let owner = holder.map_or(String::new(), |holder| tag(&self::base(holder, source)).into());
    let is_const = parts(node).iter().any(|&part| syntax::text(part, source) == "const");
    let mut names = Vec::new();
    for mut declarator in node.children_by_field_name("declarator", &mut node.walk()) {
        let mut name = Name {
            text: String::new(),
            role,
            base: base.clone(),
            depth: 0,
            owner: owner.clone(),
            is_settable: !is_const,
            is_const,
            scope: declarator.end_byte()..scope_end(node),
        };
        while let Some(inner) = declarator.child_by_field_name("declarator") {
            match declarator.kind() {
                "function_declarator" => name.role = NameKind::Function,
                "pointer_declarator" | "array_declarator" => {
                    name.depth += 1;
                    name.is_settable = declarator.kind() == "pointer_declarator"
                        && !syntax::text(declarator, source).contains("const ");
                }
                _ => {}
            }
            declarator = inner;
        }
        name.text = syntax::text(declarator, source).into();
        names.extend(declarator.kind().ends_with("identifier").then_some(name));
    }
    names
}

/// A struct with no tag goes by its place.
fn base(specifier: Node, source: &str) -> String {
    match (specifier.kind(), specifier.child_by_field_name("name")) {
        ("enum_specifier", _) => "int".into(),
        ("struct_specifier" | "union_specifier", Some(tag)) => {
            format!("struct {}", syntax::text(tag, source))
        }
        ("struct_specifier" | "union_specifier", None) => {
            format!("struct {}", specifier.start_byte())
        }
        _ => syntax::text(specifier, source).into(),
    }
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

/// A macro that stands for a number, a character or a type of number, or a member of an enum.
fn constant(node: Node, source: &str) -> Option<Name> {
    let value = node.child_by_field_name("value").map_or("", |value| syntax::text(value, source));
    let number = value.trim_start_matches(['(', '-', ' ']);
    let is_type = ["long", "unsigned", "int ", "double"].iter().any(|word| value.starts_with(word));
    let base = match number.chars().next() {
        _ if is_type => value.trim(),
        _ if node.kind() == "enumerator" => "int",
        Some('0'..='9') if number.contains('.') => "double",
        Some('0'..='9' | '\'') => "int",
        _ => return None,
    };
    Some(Name {
        text: syntax::text(node.child_by_field_name("name")?, source).into(),
        role: if is_type { NameKind::Type } else { NameKind::Constant },
        base: base.into(),
        depth: 0,
        owner: String::new(),
        is_settable: false,
        is_const: true,
        scope: node.end_byte()..usize::MAX,
    })
}
