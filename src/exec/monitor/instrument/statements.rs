//! Probes for functions, statements and loops.

use super::expressions::Need;
use super::names::children;
use super::rewriter::{Rewriter, part};
use anyhow::Result;
use tree_sitter::Node;

impl Rewriter<'_> {
    pub fn statement(&mut self, node: Node) -> Result<()> {
        match node.kind() {
            "compound_statement" | "case_statement" | "labeled_statement" => {
                let value = node.child_by_field_name("value");
                self.around(node, "", "", |this| {
                    let mut inner =
                        children(node).into_iter().filter(|&child| Some(child) != value);
                    inner.try_for_each(|child| this.statement(child))
                })
            }
            "declaration" => {
                if self.text(node).contains(['=', '[']) {
                    self.announce(node, "c4g_at")?;
                }
                self.declaration(node)
            }
            "expression_statement" | "return_statement" | "goto_statement" => {
                let is_status = node.kind() == "return_statement" && self.function == "main";
                self.announce(node, "c4g_at")?;
                let need = if is_status { Need::Value } else { Need::Copy };
                node.named_child(0).map_or(Ok(()), |value| self.full_expression(value, need))
            }
            "if_statement" | "switch_statement" => self.choice(node),
            "while_statement" | "do_statement" => self.simple_loop(node),
            "for_statement" => self.for_loop(node),
            _ => Ok(()),
        }
    }

    /// Puts a call of this probe before the statement, and gives the number of its site.
    fn announce(&mut self, node: Node, probe: &str) -> Result<usize> {
        let site = self.site(node, None, None)?;
        self.insert(node.start_byte(), &format!("{probe}({site}); "));
        Ok(site)
    }

    /// A statement that another governs gets braces, since it becomes two.
    fn body(&mut self, node: Node, first: &str) -> Result<()> {
        self.around(node, &format!("{{ {first}"), " }", |this| this.statement(node))
    }

    fn choice(&mut self, node: Node) -> Result<()> {
        self.announce(node, "c4g_at")?;
        self.full_expression(part(node, "condition")?, Need::Value)?;
        self.body(part(node, "consequence").or(part(node, "body"))?, "")?;
        let alternative = node.child_by_field_name("alternative").and_then(|n| n.named_child(0));
        alternative.map_or(Ok(()), |alternative| self.body(alternative, ""))
    }

    fn simple_loop(&mut self, node: Node) -> Result<()> {
        let turn = format!("c4g_turn({}); ", self.announce(node, "c4g_loop")?);
        let condition = part(node, "condition")?;
        if node.kind() == "do_statement" {
            self.body(part(node, "body")?, &turn)?;
        }
        let open = format!("(c4g_at({}), ", self.site(condition, None, None)?);
        self.around(condition, &open, ")", |this| this.full_expression(condition, Need::Value))?;
        if node.kind() == "while_statement" {
            self.body(part(node, "body")?, &turn)?;
        }
        Ok(())
    }

    fn for_loop(&mut self, node: Node) -> Result<()> {
        let site = self.announce(node, "c4g_loop")?;
        match node.child_by_field_name("initializer") {
            Some(first) if first.kind() == "declaration" => self.declaration(first)?,
            Some(first) => self.full_expression(first, Need::Copy)?,
            None => {}
        }
        let update = node.child_by_field_name("update");
        let again = format!("c4g_at({site}), ");
        if let Some(condition) = node.child_by_field_name("condition") {
            self.insert(condition.start_byte(), if update.is_some() { "" } else { &again });
            self.full_expression(condition, Need::Value)?;
        }
        if let Some(update) = update {
            self.insert(update.start_byte(), &again);
            self.full_expression(update, Need::Copy)?;
        }
        self.body(part(node, "body")?, &format!("c4g_turn({site}); "))
    }
}
