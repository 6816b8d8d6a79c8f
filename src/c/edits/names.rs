//! What the names in a file stand for, as far as it takes to offer edits that compile.

use super::{Binary, ancestors, parts};
use crate::c::{Sources, syntax};
use std::collections::HashMap;
use std::ops::Range;
use tree_sitter::Node;

const EVERYWHERE: Range<usize> = 0..usize::MAX;
const INTEGER_WORDS: &str = "int char long short unsigned signed bool _Bool size_t int64_t \
    uint64_t int32_t uint32_t uint8_t";
const INTEGER_NAMES: &str = "EOF getchar getc fgetc strlen strcmp abs atoi toupper tolower scanf";
const REAL_NAMES: &str = "sqrt pow fabs floor ceil round atof sin cos exp log M_PI";
/// How far into an expression its type is sought.
const MOST_DEPTH: usize = 20;

/// What arithmetic can be done with a value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Class {
    Integer,
    Real,
    /// No number, or not known to be one.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Variable,
    Constant,
    Function,
    Field,
}

/// One declared name.
pub struct Name {
    pub text: String,
    pub role: Role,
    /// The type as it is written before the name, such as `unsigned long`.
    pub base: String,
    /// How many stars and pairs of square brackets it has.
    pub depth: usize,
    scope: Range<usize>,
}

impl Name {
    pub fn class(&self) -> Class {
        self.class_at(0)
    }

    /// Whether the one can stand wherever the other does.
    pub fn is_like(&self, other: &Name) -> bool {
        let is_same_number = self.class() != Class::Other && self.class() == other.class();
        let is_same_type = self.base == other.base && self.depth == other.depth;
        self.role == other.role && (is_same_number || is_same_type && !self.base.is_empty())
    }

    fn class_at(&self, subscripts: usize) -> Class {
        if self.depth == subscripts { class_of_type(&self.base) } else { Class::Other }
    }
}

fn class_of_type(base: &str) -> Class {
    match base.split_whitespace().last() {
        Some("float" | "double") => Class::Real,
        Some(word) if is_among(INTEGER_WORDS, word) => Class::Integer,
        _ => Class::Other,
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// The names of one file, and of the program's headers.
pub struct Names {
    all: Vec<Name>,
    by_text: HashMap<String, Vec<usize>>,
}

impl Names {
    pub fn new(sources: &Sources, source: &str, nodes: &[Node]) -> Names {
        let mut all = Vec::new();
        for (path, _) in sources.files().iter().filter(|(path, _)| path.ends_with(".h")) {
            let text = sources.text_of(path).unwrap_or_default();
            let Some(tree) = syntax::parse(&text) else { continue };
            syntax::walk(&tree, |node| {
                let shared = declared_by(node, &text).into_iter();
                all.extend(shared.map(|name| Name { scope: EVERYWHERE, ..name }));
                !matches!(node.kind(), "compound_statement" | "parameter_list")
            });
        }
        all.extend(nodes.iter().flat_map(|&node| declared_by(node, source)));
        let mut by_text: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, name) in all.iter().enumerate() {
            by_text.entry(name.text.clone()).or_default().push(index);
        }
        Names { all, by_text }
    }

    /// What a word means at this byte. A field is no such word.
    pub fn find(&self, text: &str, at: usize) -> Option<&Name> {
        self.spelt(text).find(|name| name.role != Role::Field && name.scope.contains(&at))
    }

    /// The names in scope at this byte, the latest first.
    pub fn visible(&self, at: usize) -> impl Iterator<Item = &Name> {
        self.all.iter().rev().filter(move |name| name.scope.contains(&at))
    }

    /// The declaration behind a name or a field.
    pub fn behind(&self, node: Node, source: &str) -> Option<&Name> {
        let text = syntax::text(node, source);
        match node.kind() {
            "identifier" => self.find(text, node.start_byte()),
            "field_identifier" => self.spelt(text).find(|name| name.role == Role::Field),
            "field_expression" => self.behind(node.child_by_field_name("field")?, source),
            _ => None,
        }
    }

    /// The class of an expression.
    pub fn class(&self, node: Node, source: &str) -> Class {
        self.class_under(node, source, 0, MOST_DEPTH).unwrap_or(Class::Other)
    }

    fn spelt(&self, text: &str) -> impl Iterator<Item = &Name> {
        self.by_text.get(text).into_iter().flatten().rev().map(|&index| &self.all[index])
    }

    fn class_under(
        &self,
        node: Node,
        source: &str,
        subscripts: usize,
        depth: usize,
    ) -> Option<Class> {
        let depth = depth.checked_sub(1)?;
        let text = syntax::text(node, source);
        let (inner, subscripts) = match node.kind() {
            "number_literal" if text.contains('.') => return Some(Class::Real),
            "number_literal" | "char_literal" | "sizeof_expression" => return Some(Class::Integer),
            "identifier" if is_among(INTEGER_NAMES, text) => return Some(Class::Integer),
            "identifier" if is_among(REAL_NAMES, text) => return Some(Class::Real),
            "identifier" | "field_expression" => {
                return Some(self.behind(node, source)?.class_at(subscripts));
            }
            "cast_expression" => {
                return Some(class_of_type(syntax::text(
                    node.child_by_field_name("type")?,
                    source,
                )));
            }
            "binary_expression" => {
                let binary = Binary::new(node)?;
                if binary.is_comparison() || binary.is_logical() {
                    return Some(Class::Integer);
                }
                let left = self.class_under(binary.left, source, subscripts, depth)?;
                let right = self.class_under(binary.right, source, 0, depth)?;
                return Some(if left == Class::Other || right == Class::Integer {
                    left
                } else {
                    right
                });
            }
            "pointer_expression" if text.starts_with('&') => return None,
            "subscript_expression" | "pointer_expression" => (node.named_child(0)?, subscripts + 1),
            "parenthesized_expression"
            | "unary_expression"
            | "update_expression"
            | "assignment_expression"
            | "call_expression" => (node.named_child(0)?, subscripts),
            _ => return None,
        };
        self.class_under(inner, source, subscripts, depth)
    }
}

fn declared_by(node: Node, source: &str) -> Vec<Name> {
    let role = match node.kind() {
        "declaration" | "parameter_declaration" | "function_definition" => Role::Variable,
        "field_declaration" => Role::Field,
        "preproc_def" | "enumerator" => return Vec::from_iter(constant(node, source)),
        _ => return Vec::new(),
    };
    let base = node.child_by_field_name("type").map_or("", |base| syntax::text(base, source));
    let is_const = parts(node).iter().any(|&part| syntax::text(part, source) == "const");
    let mut names = Vec::new();
    for mut declarator in node.children_by_field_name("declarator", &mut node.walk()) {
        let mut name = Name { text: String::new(), role, base: base.into(), depth: 0, scope: 0..0 };
        name.scope = declarator.end_byte()..scope_end(node);
        while let Some(inner) = declarator.child_by_field_name("declarator") {
            match declarator.kind() {
                "function_declarator" => name.role = Role::Function,
                "pointer_declarator" | "array_declarator" => name.depth += 1,
                _ => {}
            }
            declarator = inner;
        }
        if is_const && name.role == Role::Variable {
            name.role = Role::Constant;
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
        role: Role::Constant,
        base: base.into(),
        depth: 0,
        scope: node.end_byte()..usize::MAX,
    })
}
