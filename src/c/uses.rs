//! Where a text uses certain names that it does not itself define.

use super::syntax;
use std::ops::Range;
use tree_sitter::Node;

/// The nodes that a name declared inside them does not outlive.
const SCOPES: [&str; 4] =
    ["compound_statement", "for_statement", "function_definition", "translation_unit"];

/// A mention of a name in an expression.
#[derive(Debug, Clone, PartialEq)]
pub struct Use {
    pub name: String,
    /// Counted from 1.
    pub line: usize,
}

/// What an identifier does where it stands.
enum Part {
    Use,
    /// It declares a function that is defined elsewhere.
    Prototype,
    /// It defines something of its own, which the name means over these bytes.
    Definition(Range<usize>),
}

/// The uses of `names` in a preprocessed text. `None` if the text cannot be parsed.
pub fn find(source: &str, names: &[String]) -> Option<Vec<Use>> {
    let tree = syntax::parse(source)?;
    let mut mentions = Vec::new();
    let mut definitions = Vec::new();
    syntax::walk(&tree, |node| {
        let word = syntax::text(node, source);
        let name = word.strip_prefix("__builtin_").unwrap_or(word);
        if node.kind() == "identifier" && names.iter().any(|wanted| wanted == name) {
            match part(node) {
                Part::Use => mentions.push((name, node)),
                Part::Definition(scope) => definitions.push((name, scope)),
                Part::Prototype => {}
            }
        }
        true
    });
    mentions.retain(|(name, node)| {
        !definitions.iter().any(|(own, scope)| own == name && scope.contains(&node.start_byte()))
    });
    let uses = mentions.into_iter();
    Some(
        uses.map(|(name, node)| Use { name: name.into(), line: node.start_position().row + 1 })
            .collect(),
    )
}

fn part(identifier: Node) -> Part {
    let mut inner = identifier;
    // The declarator nearest to the name says whether it is a function or, say, a pointer to one.
    let mut nearest = None;
    while let Some(outer) = inner.parent() {
        let is_declared = outer.kind() == "parenthesized_declarator"
            || outer.children_by_field_name("declarator", &mut outer.walk()).any(|n| n == inner)
            || outer.kind() == "enumerator" && outer.child_by_field_name("name") == Some(inner);
        match outer.kind() {
            _ if !is_declared => break,
            "parenthesized_declarator" => {}
            "function_definition" => return Part::Definition(0..usize::MAX),
            "parameter_declaration" => return Part::Definition(parameter_scope(outer)),
            "declaration" if nearest == Some("function_declarator") => return Part::Prototype,
            "declaration" | "enumerator" => {
                return Part::Definition(identifier.start_byte()..enclosing_end(outer, &SCOPES));
            }
            declarator => nearest = nearest.or(Some(declarator)),
        }
        inner = outer;
    }
    Part::Use
}

fn parameter_scope(parameter: Node) -> Range<usize> {
    let owners = ["function_definition", "declaration", "field_declaration", "type_definition"];
    parameter.start_byte()..enclosing_end(parameter, &[&owners[..], &["type_descriptor"]].concat())
}

fn enclosing_end(node: Node, kinds: &[&str]) -> usize {
    let mut ancestors = std::iter::successors(node.parent(), Node::parent);
    ancestors.find(|outer| kinds.contains(&outer.kind())).unwrap_or(node).end_byte()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_uses(source: &str) -> usize {
        find(source, &["index".into()]).unwrap().len()
    }

    #[test]
    fn calls_and_pointers_are_uses() {
        for source in [
            "void f(void) { index(s, 1); }",
            "void f(void) { index(s); }",
            "char *(*p)() = index;",
            "void f(void) { g(&index); }",
            "void f(void) { (index)(s, 1); }",
            "void f(void) { __builtin_index(s, 1); }",
            "char *index(); void f(void) { index(s, 1); }",
            "void g(int index); void f(void) { index(s, 1); }",
            "void f(void) { { int index = 0; } index(s, 1); }",
            "void f(void) { for (int index = 0;;) index++; index(s, 1); }",
        ] {
            assert_eq!(count_uses(source), 1, "{source}");
        }
    }

    #[test]
    fn the_programs_own_things_of_that_name_are_not() {
        for source in [
            "int f(void) { return index(1); } int index(int n) { return n; }",
            "int f(int index) { return index; }",
            "int f(int (*index)(void)) { return index(); }",
            "int a, index[3]; int f(void) { return index[0]; }",
            "int f(void) { int (*index)(void) = g; return index(); }",
            "enum { index }; int n = index;",
            "struct s { int index; }; int f(struct s *p) { return p->index; }",
            "void f(void) { puts(\"index(s)\"); index: goto index; }",
        ] {
            assert_eq!(count_uses(source), 0, "{source}");
        }
    }
}
