//! What the names in a file stand for, as far as it takes to offer edits that compile.

use super::Binary;
use super::scopes::declared_by;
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
pub enum TypeClass {
    Integer,
    Real,
    /// No number, or not known to be one.
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NameKind {
    Variable,
    Constant,
    Function,
    Field,
}

/// One declared name.
pub struct Name {
    pub text: String,
    pub role: NameKind,
    /// The type as it is written before the name, such as `unsigned long`.
    pub base: String,
    /// How many stars and pairs of square brackets it has.
    pub depth: usize,
    /// Whether it is a field whose type is the struct that it is in.
    pub is_recursive: bool,
    pub scope: Range<usize>,
}

impl Name {
    pub fn class(&self) -> TypeClass {
        self.class_at(0)
    }

    /// Whether a value of the one can stand wherever one of the other does.
    pub fn is_like(&self, other: &Name) -> bool {
        let is_same_number = self.class() != TypeClass::Other && self.class() == other.class();
        let is_same_type = stem(&self.base) == stem(&other.base) && self.depth == other.depth;
        is_same_number || is_same_type && !self.base.is_empty()
    }

    /// Whether it points to a struct.
    pub fn is_link(&self) -> bool {
        self.depth == 1
            && self.class_at(1) == TypeClass::Other
            && !matches!(&*self.base, "FILE" | "void")
    }

    /// The class of what it holds or points to.
    pub fn item_class(&self) -> TypeClass {
        self.class_at(1)
    }

    fn class_at(&self, subscripts: usize) -> TypeClass {
        if self.depth == subscripts { class_of_type(&self.base) } else { TypeClass::Other }
    }
}

/// `struct node`, `Node` and `node_t` are one type, as a rule.
pub fn stem(base: &str) -> String {
    let word = base.split_whitespace().last().unwrap_or_default();
    word.trim_end_matches("_t").trim_matches('_').to_lowercase()
}

fn class_of_type(base: &str) -> TypeClass {
    match base.split_whitespace().last() {
        Some("float" | "double") => TypeClass::Real,
        Some(word) if is_among(INTEGER_WORDS, word) => TypeClass::Integer,
        _ => TypeClass::Other,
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
        self.spelt(text).find(|name| name.role != NameKind::Field && name.scope.contains(&at))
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
            "field_identifier" => self.spelt(text).find(|name| name.role == NameKind::Field),
            "field_expression" => self.behind(node.child_by_field_name("field")?, source),
            _ => None,
        }
    }

    /// The class of an expression.
    pub fn class(&self, node: Node, source: &str) -> TypeClass {
        self.class_under(node, source, 0, MOST_DEPTH).unwrap_or(TypeClass::Other)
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
    ) -> Option<TypeClass> {
        let depth = depth.checked_sub(1)?;
        let text = syntax::text(node, source);
        let (inner, subscripts) = match node.kind() {
            "number_literal" if text.contains('.') => return Some(TypeClass::Real),
            "number_literal" | "char_literal" | "sizeof_expression" => {
                return Some(TypeClass::Integer);
            }
            "identifier" if is_among(INTEGER_NAMES, text) => return Some(TypeClass::Integer),
            "identifier" if is_among(REAL_NAMES, text) => return Some(TypeClass::Real),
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
                    return Some(TypeClass::Integer);
                }
                let left = self.class_under(binary.left, source, subscripts, depth)?;
                let right = self.class_under(binary.right, source, 0, depth)?;
                return Some(if left == TypeClass::Other || right == TypeClass::Integer {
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
