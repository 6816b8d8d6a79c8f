//! Probes for the values, indices, pointers and divisors that an expression uses.

use super::names::{children, declared};
use super::rewriter::{Rewriter, part};
use super::sites::Unset;
use crate::c::syntax;
use anyhow::Result;
use tree_sitter::Node;

/// These can act on some bits of a value and leave its unset ones alone.
const BITWISE: [&str; 6] = ["&", "|", "^", "~", "<<", ">>"];
const ALLOCATORS: [&str; 8] =
    ["malloc", "calloc", "realloc", "reallocarray", "strdup", "strndup", "getline", "getdelim"];

/// What is wanted of an expression where it stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Its value decides something, so an unset one is a fault.
    Value,
    /// It is only copied, or written to.
    Copy,
    /// It is indexed in turn.
    Row,
    /// Only its address is taken.
    Address,
}

impl Rewriter<'_> {
    /// It is left alone if it has a temporary object, whose life would end with a probe's block, or
    /// if the parser, which knows no types, has read `(a) * b` as a cast.
    pub fn full_expression(&mut self, node: Node, need: Need) -> Result<()> {
        let mut is_delicate = false;
        syntax::walk_under(node, |inner| {
            let is_of_result = inner.kind() == "field_expression"
                && self.operator(inner) == "."
                && inner.named_child(0).is_some_and(|whole| self.text(whole).ends_with(')'))
                && !self.text(inner).starts_with("(*");
            let is_misread = inner.kind() == "type_descriptor"
                && self.names.variables.contains(self.text(inner));
            is_delicate |=
                is_misread || is_of_result || inner.kind() == "compound_literal_expression";
            !is_delicate
        });
        if is_delicate { Ok(()) } else { self.expression(node, need) }
    }

    fn expression(&mut self, node: Node, need: Need) -> Result<()> {
        if need == Need::Value && self.may_be_unset(node) {
            return self.probe("C4G_USE", node, |this| this.operands(node, Need::Copy));
        }
        self.around(node, "", "", |this| this.operands(node, need))
    }

    fn probe(
        &mut self,
        name: &str,
        node: Node,
        inside: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let site = self.site(node, Some(node), None)?;
        self.around(node, &format!("{name}({site}, "), ")", inside)
    }

    fn operator(&self, node: Node) -> &str {
        node.child_by_field_name("operator").map_or("", |operator| self.text(operator))
    }

    fn may_be_unset(&self, node: Node) -> bool {
        let name = |field| node.child_by_field_name(field).map_or("", |name| self.text(name));
        match node.kind() {
            "identifier" => self.doubtful.contains(self.text(node)),
            "subscript_expression" => true,
            "field_expression" => !self.names.bit_fields.contains(name("field")),
            "pointer_expression" => self.operator(node) == "*",
            "call_expression" => self.names.defines(name("function")),
            _ => false,
        }
    }

    fn operands(&mut self, node: Node, need: Need) -> Result<()> {
        let operator = self.operator(node).to_owned();
        let is_bitwise = BITWISE.contains(&operator.trim_end_matches('='));
        let operand_need = if is_bitwise { Need::Copy } else { Need::Value };
        match node.kind() {
            "compound_statement" => self.statement(node),
            "parenthesized_expression" | "extension_expression" | "initializer_list" => {
                children(node).into_iter().try_for_each(|inner| self.expression(inner, need))
            }
            "initializer_pair" => self.expression(part(node, "value")?, Need::Copy),
            "comma_expression" => {
                self.expression(part(node, "left")?, Need::Copy)?;
                self.expression(part(node, "right")?, need)
            }
            "conditional_expression" => {
                self.expression(part(node, "condition")?, Need::Value)?;
                children(node).into_iter().skip(1).try_for_each(|arm| self.expression(arm, need))
            }
            "cast_expression" => {
                let is_dropped = self.text(part(node, "type")?) == "void";
                self.expression(part(node, "value")?, if is_dropped { Need::Copy } else { need })
            }
            "unary_expression" => self.expression(part(node, "argument")?, operand_need),
            "binary_expression" => {
                let left = part(node, "left")?;
                // `(Type) &a[n]` reads as an "and" to a parser that knows no types.
                let may_be_cast = operator == "&" && self.text(left).ends_with(')');
                self.expression(left, operand_need)?;
                self.right_operand(node, if may_be_cast { Need::Address } else { operand_need })
            }
            "assignment_expression" if operator == "=" || is_bitwise => {
                self.expression(part(node, "left")?, Need::Copy)?;
                self.right_operand(node, Need::Copy)
            }
            "assignment_expression" => self.change(node, part(node, "left")?),
            "update_expression" => self.change(node, part(node, "argument")?),
            "pointer_expression" if operator == "&" => {
                self.expression(part(node, "argument")?, Need::Address)
            }
            "field_expression" if operator == "." => self.expression(part(node, "argument")?, need),
            "pointer_expression" | "field_expression" => {
                self.pointer(part(node, "argument")?, need)
            }
            "subscript_expression" => self.subscript(node, need),
            "call_expression" => self.call(node),
            _ => Ok(()),
        }
    }

    fn right_operand(&mut self, node: Node, need: Need) -> Result<()> {
        let Some(right) = node.child_by_field_name("right") else { return Ok(()) };
        let is_division = self.operator(node).starts_with(['/', '%']);
        if is_division && self.is_whole_divisor(right) {
            return self.probe("C4G_DIVISOR", right, |this| this.expression(right, need));
        }
        self.expression(right, need)
    }

    /// After `sizeof` or what may be a type in brackets, the parser may have ended it wrongly.
    fn is_whole_divisor(&self, node: Node) -> bool {
        let bracketed = self.text(node).strip_prefix('(').and_then(|rest| rest.split(')').next());
        let may_be_type = bracketed.map(str::trim).is_some_and(|name| {
            name.chars().all(|c| c.is_alphanumeric() || c == '_')
                && !self.names.variables.contains(name)
        });
        !may_be_type && !matches!(node.kind(), "number_literal" | "sizeof_expression")
    }

    /// `target` is read, and then written.
    fn change(&mut self, node: Node, mut target: Node) -> Result<()> {
        while target.kind() == "parenthesized_expression"
            && let Some(inner) = target.named_child(0)
        {
            target = inner;
        }
        if !self.may_be_unset(target) {
            self.operands(target, Need::Copy)?;
        } else if target.kind() == "identifier" {
            let site = self.site(target, Some(target), None)?;
            let open = format!("(C4G_CHECK({site}, {}), ", self.variable(target));
            return self.around(node, &open, ")", |this| this.right_operand(node, Need::Value));
        } else {
            self.probe("C4G_CHANGE", target, |this| this.operands(target, Need::Copy))?;
        }
        self.right_operand(node, Need::Value)
    }

    fn pointer(&mut self, pointer: Node, need: Need) -> Result<()> {
        if need == Need::Address {
            return self.expression(pointer, Need::Copy);
        }
        self.probe("C4G_POINTER", pointer, |this| this.expression(pointer, Need::Copy))
    }

    fn subscript(&mut self, node: Node, need: Need) -> Result<()> {
        let base = part(node, "argument")?;
        let index = part(node, "index")?;
        if need == Need::Address || !self.can_be_repeated(base) {
            self.expression(base, if need == Need::Address { need } else { Need::Row })?;
            return self.expression(index, Need::Value);
        }
        self.expression(base, Need::Row)?;
        let site = self.site(node, Some(base), None)?;
        let is_indexed = u8::from(need == Need::Row);
        let open = format!("C4G_INDEX({site}, ({}), {is_indexed}, ", self.spelling(base));
        self.around(index, &open, ")", |this| this.expression(index, Need::Value))
    }

    /// Whether a second copy of an array or pointer has no effect, and `sizeof` tells the truth of it.
    fn can_be_repeated(&self, base: Node) -> bool {
        let has_effect = ["call_", "assignment_", "update_", "compound_", "string_", "cast_"];
        let mut is_plain = base.kind() != "number_literal";
        syntax::walk_under(base, |node| {
            let word = if node.child_count() == 0 { self.text(node) } else { "" };
            is_plain &= !has_effect.iter().any(|start| node.kind().starts_with(start))
                && !self.names.open_arrays.contains(word)
                && !super::REPLACED.contains(word);
            is_plain
        });
        is_plain
    }

    fn call(&mut self, node: Node) -> Result<()> {
        let function = part(node, "function")?;
        let name = self.text(function);
        let is_library = function.kind() == "identifier"
            && !self.names.defines(name)
            && !self.names.variables.contains(name);
        if name.starts_with("__builtin_") {
            return Ok(());
        }
        if is_library && ALLOCATORS.contains(&name) {
            let site = self.site(node, receiver(node), Some(Unset::Block))?;
            let open = format!("(c4g_at({site}), ");
            return self.around(node, &open, ")", |this| this.arguments(node, Need::Value));
        }
        self.expression(function, Need::Copy)?;
        self.arguments(node, if is_library { Need::Value } else { Need::Copy })
    }

    fn arguments(&mut self, call: Node, need: Need) -> Result<()> {
        let first_target = match self.text(part(call, "function")?) {
            "scanf" if need == Need::Value => 1,
            "fscanf" | "sscanf" if need == Need::Value => 2,
            _ => usize::MAX,
        };
        for (place, argument) in children(part(call, "arguments")?).into_iter().enumerate() {
            if place >= first_target {
                self.probe("C4G_TARGET", argument, |this| this.expression(argument, Need::Copy))?;
            } else {
                self.expression(argument, need)?;
            }
        }
        Ok(())
    }
}

/// The variable that is given the result of a call.
fn receiver(call: Node) -> Option<Node> {
    let mut outer = std::iter::successors(call.parent(), Node::parent);
    let user =
        outer.find(|n| !matches!(n.kind(), "cast_expression" | "parenthesized_expression"))?;
    match user.kind() {
        "assignment_expression" => user.child_by_field_name("left"),
        "init_declarator" => declared(user).map(|found| found.name),
        _ => None,
    }
}
