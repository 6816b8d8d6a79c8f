//! A program as simple statements, each with the loop or branch that governs it.
//!
//! Every loop is a `while`, a declaration is at most an assignment, and what plainly never runs
//! is left out.

use super::LineRange;
use super::terms::{DEEPEST, Term, Terms};
use crate::c::syntax;
use std::collections::{HashMap, HashSet};
use tree_sitter::Node;

const JUMPS: [&str; 4] =
    ["return_statement", "break_statement", "continue_statement", "goto_statement"];

/// An assignment, a call, a jump, or the head of a loop or a branch.
pub struct Statement<'a> {
    pub terms: Terms<'a>,
    pub place: LineRange,
    pub scope: Enclosing<'a>,
    /// The variable that it sets, if that is all that it does.
    pub only_sets: Option<&'a str>,
}

/// What a statement lies within.
#[derive(Clone, Copy, Default)]
pub struct Enclosing<'a> {
    pub function: Option<&'a str>,
    /// The index of the head of the innermost loop or branch.
    pub governor: Option<usize>,
    depth: usize,
}

#[derive(Default)]
pub struct ProgramOutline<'a> {
    pub statements: Vec<Statement<'a>>,
    /// The program's own functions and macros.
    pub defined: HashSet<&'a str>,
    /// The macros that stand for one literal.
    pub constants: HashMap<&'a str, Term<'a>>,
    /// The words in macros and in text that does not parse, any of which may be a use.
    pub mentioned: Vec<&'a str>,
    source: &'a str,
    file: usize,
}

impl<'a> ProgramOutline<'a> {
    pub fn new(files: &[&'a str]) -> ProgramOutline<'a> {
        let mut outline = ProgramOutline::default();
        for (file, source) in files.iter().enumerate() {
            outline.source = source;
            outline.file = file;
            if let Some(tree) = syntax::parse(source) {
                outline.add(tree.root_node(), Enclosing::default());
            }
        }
        outline
    }

    fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.source)
    }

    fn add(&mut self, node: Node, outer: Enclosing<'a>) {
        let scope = Enclosing { depth: outer.depth + 1, ..outer };
        match node.kind() {
            _ if scope.depth > DEEPEST => {}
            "comment" | "preproc_include" | "type_definition" | "struct_specifier" => {}
            "identifier" => self.mentioned.push(self.text(node)),
            "function_definition" => {
                let function = syntax::declared_name(node).map(|name| self.text(name));
                self.defined.extend(function);
                self.add_field(node, "body", Enclosing { function, governor: None, ..scope });
            }
            "preproc_def" | "preproc_function_def" => self.add_macro(node),
            "preproc_if" if self.constant_condition(node) == Some(false) => {
                self.add_field(node, "alternative", scope);
            }
            "declaration" => self.add_declaration(node, scope),
            "if_statement" | "switch_statement" => self.add_branch(node, scope),
            "for_statement" | "while_statement" | "do_statement" => self.add_loop(node, scope),
            "return_statement" | "break_statement" | "continue_statement" => {
                let value = Vec::from_iter(node.named_child(0));
                let keyword = node.child(0).map(|keyword| self.text(keyword));
                self.push(Terms::new(keyword, &value, self.source), node, scope);
            }
            kind if kind.ends_with("_expression") && kind != "comma_expression" => {
                self.push_simple(Terms::new(None, &[node], self.source), node, scope);
            }
            _ => self.add_sequence(node, scope),
        }
    }

    fn add_field(&mut self, node: Node, field: &str, scope: Enclosing<'a>) {
        if let Some(child) = node.child_by_field_name(field) {
            self.add(child, scope);
        }
    }

    /// After a jump nothing runs until a label, unless a missing brace only makes it look so.
    fn add_sequence(&mut self, node: Node, scope: Enclosing<'a>) {
        let mut is_reached = true;
        for child in node.named_children(&mut node.walk()) {
            is_reached |= matches!(child.kind(), "labeled_statement" | "case_statement");
            if is_reached || node.has_error() {
                self.add(child, scope);
            }
            is_reached &= !JUMPS.contains(&child.kind());
        }
    }

    fn add_macro(&mut self, node: Node) {
        let Some(name) = node.child_by_field_name("name") else { return };
        let name = self.text(name);
        let body = node.child_by_field_name("value").map_or("", |body| self.text(body));
        let body = body.split("//").next().unwrap_or_default().trim();
        self.defined.insert(name);
        if body.starts_with('"') {
            self.constants.insert(name, Term::Text(body));
        } else if body.starts_with('\'') || body.parse::<f64>().is_ok() {
            self.constants.insert(name, Term::Fixed(body));
        } else {
            self.mentioned.extend(body.split(|c: char| !c.is_alphanumeric() && c != '_'));
        }
    }

    /// Only first values and the sizes of arrays count, so that it does not matter where
    /// variables are declared.
    fn add_declaration(&mut self, node: Node, scope: Enclosing<'a>) {
        for declarator in node.children_by_field_name("declarator", &mut node.walk()) {
            let value = declarator.child_by_field_name("value");
            let inner = value.and(declarator.child_by_field_name("declarator"));
            let declared = inner.unwrap_or(declarator);
            let Some(name) = syntax::declared_name(declared) else { continue };
            let mut parts = vec![name];
            let dimensions = std::iter::successors(Some(declared), |outer| {
                outer.child_by_field_name("declarator")
            });
            parts.extend(dimensions.filter_map(|each| each.child_by_field_name("size")));
            parts.extend(value);
            if parts.len() > 1 {
                let kind = if value.is_some() { "=" } else { "array" };
                let mut terms = Terms::new(Some(kind), &parts, self.source);
                terms.note_write(Some(name));
                self.push_simple(terms, declarator, scope);
            }
        }
    }

    fn add_branch(&mut self, node: Node, scope: Enclosing<'a>) {
        match self.constant_condition(node) {
            Some(true) => self.add_field(node, "consequence", scope),
            Some(false) => self.add_field(node, "alternative", scope),
            None => {
                let inner = self.push_head("if", node, scope);
                for field in ["consequence", "alternative", "body"] {
                    self.add_field(node, field, inner);
                }
            }
        }
    }

    fn add_loop(&mut self, node: Node, scope: Enclosing<'a>) {
        self.add_field(node, "initializer", scope);
        if self.constant_condition(node) != Some(false) {
            let inner = self.push_head("while", node, scope);
            self.add_field(node, "body", inner);
            self.add_field(node, "update", inner);
        } else if node.kind() == "do_statement" {
            self.add_field(node, "body", scope);
        }
    }

    fn constant_condition(&self, node: Node) -> Option<bool> {
        let condition = self.text(node.child_by_field_name("condition")?);
        match condition.trim_matches(|c: char| c.is_whitespace() || c == '(' || c == ')') {
            "0" | "false" => Some(false),
            "1" | "true" => Some(true),
            _ => None,
        }
    }

    /// Gives the scope of what it governs.
    fn push_head(&mut self, kind: &'a str, node: Node, scope: Enclosing<'a>) -> Enclosing<'a> {
        let condition = node.child_by_field_name("condition");
        let mut terms = Terms::new(Some(kind), condition.as_slice(), self.source);
        if condition.is_none() {
            terms.list.push(Term::Fixed("1"));
        }
        let first_word = node.child(0).unwrap_or(node);
        self.push(terms, condition.unwrap_or(first_word), scope);
        Enclosing { governor: Some(self.statements.len() - 1), ..scope }
    }

    fn push_simple(&mut self, terms: Terms<'a>, node: Node, scope: Enclosing<'a>) {
        let only_sets = terms.only_sets();
        self.statements.push(Statement { terms, place: self.place(node), scope, only_sets });
    }

    fn push(&mut self, terms: Terms<'a>, node: Node, scope: Enclosing<'a>) {
        self.statements.push(Statement { terms, place: self.place(node), scope, only_sets: None });
    }

    fn place(&self, node: Node) -> LineRange {
        LineRange {
            file: self.file,
            first_line: node.start_position().row + 1,
            last_line: node.end_position().row + 1,
        }
    }
}
