//! Mends of a declaration, which the compiler faults where it is used.

use super::mends::{Mend, Stop, mend};
use crate::c::syntax;
use crate::c::tokens::{self, Token};
use tree_sitter::{Node, Tree};

/// The declaration that an unknown name lacks, where its first use shows what it is meant for.
pub fn missing(source: &str, stop: &Stop) -> Option<Mend> {
    let name = stop.name?;
    let all = tokens::split(source);
    let at = all.iter().position(|token| token.text == name && token.line == stop.line)?;
    let (before, after) = (all.get(at.checked_sub(1)?)?, all.get(at + 1)?);
    let is_set = before.text == "&" || after.text == "=";
    let tree = syntax::parse(source)?;
    if is_set {
        // One that is declared in another block is a different slip.
        all[..at].iter().all(|token| token.text != name).then_some(())?;
        let last = declarations_before(&tree, &all[at]).pop()?;
        let fault =
            format!("declares variables, but not `{name}`, which line {} then uses", stop.line);
        return Some(mend(
            source,
            last.start_byte()..last.start_byte(),
            &format!("int {name}; "),
            fault,
        ));
    }
    let is_constant = name.len() > 1 && !name.contains(char::is_lowercase) && after.text != "(";
    let is_standard = ["EOF", "NULL", "FILE"].contains(&name) || name.contains('_');
    (is_constant && !is_standard && !after.is_name()).then_some(())?;
    let directive = all[..at].iter().rfind(|token| token.text.starts_with('#'))?;
    let end = directive.start + source[directive.start..].find('\n')?;
    let fault =
        format!("should be followed by a `#define` for `{name}`, which line {} uses", stop.line);
    Some(mend(source, end..end, &format!("\n#define {name} 1"), fault))
}

/// A `float` or a `double` that is an operand of `%`.
pub fn fraction(source: &str, stop: &Stop) -> Option<Mend> {
    let all = tokens::split(source);
    let tree = syntax::parse(source)?;
    let signs =
        all.windows(3).filter(|near| near[1].line == stop.line && near[1].text.starts_with('%'));
    signs.flat_map(|near| [near[0], near[2]]).find_map(|operand| {
        let declares = |node: &Node| {
            all.iter().any(|own| own.text == operand.text && node.byte_range().contains(&own.start))
        };
        let declaration = declarations_before(&tree, &operand).into_iter().find(declares)?;
        let base = declaration.child_by_field_name("type")?;
        let written = Some(syntax::text(base, source)).filter(|own| ["float", "double"].contains(own))?;
        let fault = format!(
            "makes `{}` a `{written}`, but the `%` on line {} takes only whole numbers, such as `int`",
            operand.text, stop.line
        );
        operand.is_name().then(|| mend(source, base.byte_range(), "int", fault))
    })
}

/// Those of the function that a token is in, outside its inner blocks.
fn declarations_before<'t>(tree: &'t Tree, token: &Token) -> Vec<Node<'t>> {
    let inner = tree.root_node().descendant_for_byte_range(token.start, token.end());
    let around = std::iter::successors(inner, Node::parent);
    let Some(body) = around.filter(|node| node.kind() == "compound_statement").last() else {
        return Vec::new();
    };
    let is_before = |node: &Node| node.kind() == "declaration" && node.end_byte() <= token.start;
    body.named_children(&mut body.walk()).filter(is_before).collect()
}
