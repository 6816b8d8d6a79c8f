//! What the names in a file stand for, as far as it takes to offer edits that compile.

use super::Binary;
use super::scopes::declared_by;
use crate::c::{Sources, syntax};
use std::collections::HashMap;
use std::ops::Range;
use tree_sitter::Node;

const EVERYWHERE: Range<usize> = 0..usize::MAX;
const INTEGER_WORDS: &str =
    "int char long short unsigned signed bool _Bool size_t ssize_t ptrdiff_t";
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
    /// From a `typedef`, or a macro that serves as one.
    Type,
}

/// Enough of a value's type to tell what it can stand for.
#[derive(Clone, Copy)]
pub struct Type<'a> {
    pub base: &'a str,
    /// How many stars and pairs of square brackets it has.
    pub depth: usize,
}

impl Type<'_> {
    pub fn class(self) -> TypeClass {
        if self.depth == 0 { class_of_type(self.base) } else { TypeClass::Other }
    }

    /// Whether a value of the one can stand wherever one of the other does.
    pub fn is_like(self, other: Type) -> bool {
        match self.class() {
            TypeClass::Other => {
                self.depth == other.depth
                    && !self.base.is_empty()
                    && tag(self.base) == tag(other.base)
            }
            class => class == other.class(),
        }
    }
}

/// One declared name.
pub struct Name {
    pub text: String,
    pub role: NameKind,
    /// What stands before the name, such as `unsigned long`, with any `typedef` spelt out.
    pub base: String,
    pub depth: usize,
    /// For a field, the tag of its struct.
    pub owner: String,
    /// Whether it can be assigned to, unlike an array or a `const`.
    pub is_settable: bool,
    /// Whether its base is `const`, and so all that is reached from it.
    pub is_const: bool,
    pub scope: Range<usize>,
}

impl Name {
    pub fn own_type(&self) -> Type<'_> {
        Type { base: &self.base, depth: self.depth }
    }

    pub fn class(&self) -> TypeClass {
        self.class_at(0)
    }

    pub fn is_like(&self, other: &Name) -> bool {
        self.own_type().is_like(other.own_type())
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

/// The `node` of `struct node`.
pub fn tag(base: &str) -> &str {
    base.rsplit(' ').next().unwrap_or_default()
}

fn class_of_type(base: &str) -> TypeClass {
    match base.split_whitespace().last() {
        Some("float" | "double") => TypeClass::Real,
        Some(word) if is_among(INTEGER_WORDS, word) => TypeClass::Integer,
        Some(word) if word.trim_start_matches('u').starts_with("int") && word.ends_with("_t") => {
            TypeClass::Integer
        }
        _ => TypeClass::Other,
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// The texts of the program's headers that a file names, or that one of those does, the innermost first.
fn included(sources: &Sources, source: &str) -> Vec<String> {
    let mut headers = Vec::from_iter(
        sources.files().iter().map(|(path, _)| path).filter(|path| path.ends_with(".h")),
    );
    let mut texts = vec![source.to_owned()];
    let mut next = 0;
    while let Some(text) = texts.get(next) {
        let is_named =
            |path: &mut &String| text.contains(path.rsplit('/').next().unwrap_or_default());
        let more = Vec::from_iter(
            headers.extract_if(.., is_named).filter_map(|path| sources.text_of(path)),
        );
        texts.extend(more);
        next += 1;
    }
    texts.drain(1..).rev().collect()
}

/// In the order of the text, so that one `typedef` may rest on another.
fn spell_out_types(names: &mut [Name]) {
    let mut types: HashMap<String, (String, usize)> = HashMap::new();
    for name in names {
        if let Some((base, depth)) = types.get(&name.base) {
            name.base = base.clone();
            name.depth += depth;
        }
        if name.role == NameKind::Type {
            types.insert(name.text.clone(), (name.base.clone(), name.depth));
        }
    }
}

/// The names of one file, and of the headers that it includes.
pub struct Names {
    all: Vec<Name>,
    by_text: HashMap<String, Vec<usize>>,
}

impl Names {
    pub fn new(sources: &Sources, source: &str, nodes: &[Node]) -> Names {
        let mut all = Vec::new();
        for text in included(sources, source) {
            let Some(tree) = syntax::parse(&text) else { continue };
            syntax::walk(&tree, |node| {
                let shared = declared_by(node, &text).into_iter();
                all.extend(shared.map(|name| Name { scope: EVERYWHERE, ..name }));
                !matches!(node.kind(), "compound_statement" | "parameter_list")
            });
        }
        all.extend(nodes.iter().flat_map(|&node| declared_by(node, source)));
        spell_out_types(&mut all);
        let mut by_text: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, name) in all.iter().enumerate() {
            by_text.entry(name.text.clone()).or_default().push(index);
        }
        Names { all, by_text }
    }

    /// What a word means at this byte. A field is no such word.
    pub fn find(&self, text: &str, at: usize) -> Option<&Name> {
        self.declared(text).find(|name| name.role != NameKind::Field && name.scope.contains(&at))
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
            "field_identifier" => self.declared(text).find(|name| name.role == NameKind::Field),
            "field_expression" => self.behind(node.child_by_field_name("field")?, source),
            _ => None,
        }
    }

    /// The fields of a struct, or of one that is pointed to.
    pub fn fields(&self, holder: Type) -> Vec<&Name> {
        let fields = self.all.iter().filter(|name| name.role == NameKind::Field);
        fields.filter(|field| field.owner == tag(holder.base)).collect()
    }

    /// The type of a variable, or of what is reached from one by `[ ]`, `*`, `.` and `->`.
    pub fn place_type(&self, mut node: Node, source: &str) -> Option<Type<'_>> {
        let mut subscripts = 0;
        loop {
            match node.kind() {
                "pointer_expression" if syntax::text(node, source).starts_with('&') => return None,
                "subscript_expression" | "pointer_expression" => subscripts += 1,
                "parenthesized_expression" => {}
                _ => break,
            }
            node = node.named_child(0)?;
        }
        let name = self.behind(node, source).filter(|name| name.role != NameKind::Function)?;
        Some(Type { base: &name.base, depth: name.depth.checked_sub(subscripts)? })
    }

    /// The class of an expression.
    pub fn class(&self, node: Node, source: &str) -> TypeClass {
        self.class_under(node, source, 0, MOST_DEPTH).unwrap_or(TypeClass::Other)
    }

    /// Each declaration of a word, the latest first.
    pub fn declared(&self, text: &str) -> impl DoubleEndedIterator<Item = &Name> + use<'_> {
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
