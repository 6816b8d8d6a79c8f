//! What a unit's names stand for, as far as the probes need to know. Scopes are not followed: a
//! name counts as a thing if it is that anywhere, and each doubt only leaves a probe out.

use crate::c::syntax::{self, text};
use std::collections::{BTreeMap, BTreeSet};
use tree_sitter::{Node, Tree};

/// Whether other units can name a definition.
#[derive(Clone, Copy, PartialEq)]
enum Linkage {
    Internal,
    External,
}

#[derive(Default)]
pub struct DeclaredNames {
    /// Its functions, and its variables outside them.
    defined: BTreeMap<String, Linkage>,
    /// Every variable, parameter and enumerator.
    pub variables: BTreeSet<String>,
    pub bit_fields: BTreeSet<String>,
    /// Arrays whose declared length, if any, is not their true one.
    pub open_arrays: BTreeSet<String>,
    /// Every identifier.
    pub mentioned: BTreeSet<String>,
}

/// The heart of a declarator.
pub struct Declared<'t> {
    pub name: Node<'t>,
    /// The declarator nearest to the name, which says whether it is an array, a function or a pointer.
    pub nearest: Option<Node<'t>>,
}

impl Declared<'_> {
    pub fn is(&self, kind: &str) -> bool {
        self.nearest.is_some_and(|nearest| nearest.kind() == kind)
    }
}

pub fn declared(mut node: Node) -> Option<Declared> {
    let mut nearest = None;
    while !node.kind().ends_with("identifier") {
        node = match node.kind() {
            "parenthesized_declarator" | "attributed_declarator" => node.named_child(0)?,
            "init_declarator" => node.child_by_field_name("declarator")?,
            _ => nearest.insert(node).child_by_field_name("declarator")?,
        };
    }
    Some(Declared { name: node, nearest })
}

pub fn declarators(declaration: Node) -> Vec<Node> {
    declaration.children_by_field_name("declarator", &mut declaration.walk()).collect()
}

pub fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

pub fn has_storage(declaration: Node, classes: &[&str], view: &str) -> bool {
    children(declaration).into_iter().any(|child| classes.contains(&text(child, view)))
}

impl DeclaredNames {
    pub fn declared_in(tree: &Tree, view: &str) -> DeclaredNames {
        let mut names = DeclaredNames::default();
        syntax::walk(tree, |node| {
            match node.kind() {
                "identifier" => drop(names.mentioned.insert(text(node, view).into())),
                "declaration"
                | "parameter_declaration"
                | "field_declaration"
                | "function_definition" => {
                    for found in declarators(node).into_iter().filter_map(declared) {
                        names.add(node, &found, view);
                    }
                }
                "enumerator" => names.variables.extend(node.child(0).map(|n| text(n, view).into())),
                _ => {}
            }
            true
        });
        names
    }

    fn add(&mut self, declaration: Node, found: &Declared, view: &str) {
        let name = text(found.name, view).to_owned();
        let is_extern = has_storage(declaration, &["extern"], view);
        let array = found.nearest.filter(|_| found.is("array_declarator"));
        let length =
            array.map(|array| array.child_by_field_name("size").map_or("", |n| text(n, view)));
        if declaration.kind() == "field_declaration" {
            if children(declaration).iter().any(|child| child.kind() == "bitfield_clause") {
                self.bit_fields.insert(name);
            } else if matches!(length, Some("" | "0" | "1")) {
                self.open_arrays.insert(name);
            }
            return;
        }
        if is_extern && length == Some("") {
            self.open_arrays.insert(name.clone());
        }
        let is_variable =
            !found.is("function_declarator") || declaration.kind().starts_with("param");
        if is_variable {
            self.variables.insert(name.clone());
        }
        let is_outermost = declaration.parent().is_some_and(|n| n.kind() == "translation_unit");
        if declaration.kind() == "function_definition" || is_outermost && is_variable && !is_extern
        {
            let is_static = has_storage(declaration, &["static"], view);
            self.defined
                .insert(name, if is_static { Linkage::Internal } else { Linkage::External });
        }
    }

    /// Whether the name is the program's own, and not the library's.
    pub fn defines(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// What other units see.
    pub fn exported(&self) -> DeclaredNames {
        let mut defined = self.defined.clone();
        defined.retain(|_, linkage| *linkage == Linkage::External);
        DeclaredNames { defined, ..DeclaredNames::default() }
    }

    pub fn import(&mut self, exported: &DeclaredNames) {
        self.defined.extend(exported.defined.clone());
    }
}

/// The variables of a function that could hold an unset value: those that start with none, and
/// those that could be given a copy of one. Leaving the rest alone keeps the build quick.
pub fn doubtful_variables<'v>(function: Node, view: &'v str) -> BTreeSet<&'v str> {
    let mut doubtful = BTreeSet::new();
    syntax::walk_under(function, |node| {
        let field = |name| node.child_by_field_name(name);
        let variables = match node.kind() {
            "parameter_declaration" => declarators(node),
            "declaration" => {
                declarators(node).into_iter().filter(|d| starts_doubtful(*d)).collect()
            }
            "assignment_expression" if field("right").is_some_and(may_be_copy) => {
                Vec::from_iter(field("left"))
            }
            "pointer_expression" if text(node, view).starts_with('&') => {
                Vec::from_iter(field("argument"))
            }
            _ => Vec::new(),
        };
        let found = variables.into_iter().filter_map(declared);
        doubtful.extend(found.map(|found| text(found.name, view)));
        true
    });
    doubtful
}

fn starts_doubtful(declarator: Node) -> bool {
    let is_scalar = declared(declarator)
        .is_some_and(|found| !found.is("array_declarator") && !found.is("function_declarator"));
    is_scalar && declarator.child_by_field_name("value").is_none_or(may_be_copy)
}

fn may_be_copy(value: Node) -> bool {
    !value.kind().ends_with("_literal")
        && !matches!(value.kind(), "binary_expression" | "unary_expression")
}
