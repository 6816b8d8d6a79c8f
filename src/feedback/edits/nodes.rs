//! Ways around a syntax tree.

use tree_sitter::Node;

pub const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

/// The named children of a node, less comments.
pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

pub fn is_loop(node: Node) -> bool {
    matches!(node.kind(), "for_statement" | "while_statement" | "do_statement")
}

/// What is inside any brackets.
pub fn unbracketed(mut node: Node) -> Node {
    while node.kind() == "parenthesized_expression"
        && let Some(&inner) = parts(node).first()
    {
        node = inner;
    }
    node
}

/// An expression with an operator between two others.
#[derive(Clone, Copy)]
pub struct Binary<'a> {
    pub left: Node<'a>,
    pub operator: Node<'a>,
    pub right: Node<'a>,
}

impl<'a> Binary<'a> {
    /// Assignments count too.
    pub fn new(node: Node<'a>) -> Option<Binary<'a>> {
        Some(Binary {
            left: node.child_by_field_name("left")?,
            operator: node.child_by_field_name("operator")?,
            right: node.child_by_field_name("right")?,
        })
    }

    pub fn sign(&self) -> &'a str {
        self.operator.kind()
    }

    pub fn is_comparison(&self) -> bool {
        COMPARISONS.contains(&self.sign())
    }

    pub fn is_logical(&self) -> bool {
        matches!(self.sign(), "&&" | "||")
    }
}

/// Whether an assignment, `++` or `--` changes it.
pub fn is_stored(place: Node) -> bool {
    place.parent().is_some_and(|outer| match outer.kind() {
        "assignment_expression" => outer.child_by_field_name("left") == Some(place),
        kind => kind == "update_expression",
    })
}

/// Whether it is the name in a declaration.
pub fn is_declared(name: Node) -> bool {
    name.parent().is_some_and(|outer| {
        outer.kind() == "declaration" || outer.child_by_field_name("declarator") == Some(name)
    })
}

/// Whether `&` is applied to it.
pub fn is_addressed(place: Node) -> bool {
    let outer = place.parent().filter(|outer| outer.kind() == "pointer_expression");
    outer.and_then(|outer| outer.child(0)).is_some_and(|sign| sign.kind() == "&")
}
