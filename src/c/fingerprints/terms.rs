//! An expression as a flat list, operators first, with one spelling for forms that mean the same.

use crate::c::syntax;
use tree_sitter::Node;

/// What lies deeper in a tree than this is passed over, so that no source can exhaust the stack.
pub const DEEPEST: usize = 200;

/// Names from the library that are not called.
const STANDARD_NAMES: [&str; 7] = ["EOF", "stdin", "stdout", "stderr", "FILE", "errno", "RAND_MAX"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Term<'a> {
    /// An operator, a keyword or a number, which renaming leaves alone.
    Fixed(&'a str),
    /// A kind of node, by its number in the grammar.
    Kind(u16),
    Name(&'a str),
    /// The name of a function where it is called.
    Callee(&'a str),
    /// A string literal.
    Text(&'a str),
}

/// The terms of one statement, and what it does to variables.
#[derive(Default)]
pub struct Terms<'a> {
    source: &'a str,
    pub list: Vec<Term<'a>>,
    /// The variables that it assigns to, or takes the address of.
    pub written: Vec<&'a str>,
}

impl<'a> Terms<'a> {
    /// Those of these nodes, after a word for the kind of statement.
    pub fn new(kind: Option<&'a str>, nodes: &[Node], source: &'a str) -> Terms<'a> {
        let list = Vec::from_iter(kind.map(Term::Fixed));
        let mut terms = Terms { source, list, written: Vec::new() };
        for &node in nodes {
            terms.add(node, 0);
        }
        terms
    }

    /// Of variables and of functions.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.list.iter().filter_map(|term| match *term {
            Term::Name(name) | Term::Callee(name) => Some(name),
            Term::Fixed(_) | Term::Kind(_) | Term::Text(_) => None,
        })
    }

    /// The variable that it sets, if that is all that it does.
    pub fn only_sets(&self) -> Option<&'a str> {
        let has_call = self.list.iter().any(|term| matches!(term, Term::Callee(_)));
        match (&self.list[..], &self.written[..]) {
            ([Term::Fixed(_), Term::Name(target), ..], [only]) if target == only && !has_call => {
                Some(only)
            }
            _ => None,
        }
    }

    fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.source)
    }

    fn field_text(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.text(child))
    }

    fn add(&mut self, node: Node, depth: usize) {
        if depth > DEEPEST {
            return;
        }
        let text = self.text(node);
        match node.kind() {
            "comment" => {}
            "identifier" | "type_identifier" if STANDARD_NAMES.contains(&text) => {
                self.list.push(Term::Fixed(text));
            }
            "identifier" => self.list.push(Term::Name(text)),
            "string_literal" => self.list.push(Term::Text(text)),
            "true" => self.list.push(Term::Fixed("1")),
            "false" => self.list.push(Term::Fixed("0")),
            "number_literal" | "char_literal" | "primitive_type" => {
                self.list.push(Term::Fixed(text));
            }
            "parenthesized_expression" | "argument_list" => self.add_children(node, depth),
            "call_expression" => self.add_call(node, depth),
            "binary_expression" => self.add_binary(node, depth),
            "assignment_expression" => self.add_assignment(node, depth),
            "update_expression" | "unary_expression" | "pointer_expression" => {
                let operator = self.field_text(node, "operator");
                if matches!(operator, "++" | "--" | "&") {
                    self.note_write(node.child_by_field_name("argument"));
                }
                self.list.push(Term::Fixed(operator));
                self.add_children(node, depth);
            }
            _ => {
                self.list.push(Term::Kind(node.kind_id()));
                self.add_children(node, depth);
            }
        }
    }

    fn add_children(&mut self, node: Node, depth: usize) {
        for child in node.named_children(&mut node.walk()) {
            self.add(child, depth + 1);
        }
    }

    fn add_operation(&mut self, operator: &'a str, operands: [Option<Node>; 2], depth: usize) {
        self.list.push(Term::Fixed(operator));
        for operand in operands.into_iter().flatten() {
            self.add(operand, depth + 1);
        }
    }

    fn add_call(&mut self, node: Node, depth: usize) {
        match node.child_by_field_name("function") {
            Some(name) if name.kind() == "identifier" => {
                self.list.push(Term::Callee(self.text(name)));
                if let Some(arguments) = node.child_by_field_name("arguments") {
                    self.add(arguments, depth + 1);
                }
            }
            _ => {
                self.list.push(Term::Callee(""));
                self.add_children(node, depth);
            }
        }
    }

    /// `a > b` is `b < a`, and `0 == a` is `a == 0`.
    fn add_binary(&mut self, node: Node, depth: usize) {
        let left = node.child_by_field_name("left");
        let right = node.child_by_field_name("right");
        let is_literal_first = left
            .is_some_and(|left| matches!(left.kind(), "number_literal" | "char_literal" | "null"));
        match self.field_text(node, "operator") {
            ">" => self.add_operation("<", [right, left], depth),
            ">=" => self.add_operation("<=", [right, left], depth),
            operator @ ("==" | "!=" | "+" | "*") if is_literal_first => {
                self.add_operation(operator, [right, left], depth);
            }
            operator => self.add_operation(operator, [left, right], depth),
        }
    }

    /// `a = a + b` is `a += b`, and `a += 1` is `a++`.
    fn add_assignment(&mut self, node: Node, depth: usize) {
        let target = node.child_by_field_name("left");
        let mut value = node.child_by_field_name("right");
        let mut operator = self.field_text(node, "operator");
        if let Some(sum) = value.filter(|value| value.kind() == "binary_expression")
            && operator == "="
            && self.field_text(sum, "left") == self.field_text(node, "left")
            && let Some(compound) = compound_form(self.field_text(sum, "operator"))
        {
            operator = compound;
            value = sum.child_by_field_name("right");
        }
        self.note_write(target);
        match (operator, value.map(|value| self.text(value))) {
            ("+=", Some("1")) => self.add_operation("++", [target, None], depth),
            ("-=", Some("1")) => self.add_operation("--", [target, None], depth),
            _ => self.add_operation(operator, [target, value], depth),
        }
    }

    /// Of the variable at the heart of `a[i].b` and the like.
    pub fn note_write(&mut self, target: Option<Node>) {
        let mut inwards = std::iter::successors(target, |node| node.named_child(0));
        if let Some(name) = inwards.find(|node| node.kind() == "identifier") {
            self.written.push(self.text(name));
        }
    }
}

fn compound_form(operator: &str) -> Option<&'static str> {
    ["+=", "-=", "*=", "/=", "%="].into_iter().find(|form| form.strip_suffix('=') == Some(operator))
}
