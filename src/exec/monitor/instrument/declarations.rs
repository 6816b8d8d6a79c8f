//! Probes where unset values come from: variables, and functions that end with no `return`.

use super::expressions::Need;
use super::names::{children, declarators, declared, doubtful_variables, has_storage};
use super::rewriter::{Rewriter, part};
use super::sites::Unset;
use crate::c::syntax;
use anyhow::Result;
use tree_sitter::Node;

impl Rewriter<'_> {
    pub fn function_definition(&mut self, node: Node) -> Result<()> {
        let body = part(node, "body")?;
        self.refuse_if(body.has_error(), body)?;
        let name = syntax::declared_name(node);
        self.function = name.map_or("", |name| self.text(name));
        self.doubtful = doubtful_variables(node, self.view);
        let site = self.site(name.unwrap_or(node), None, None)?;
        let leave = if self.function == "main" { "c4g_leave_main" } else { "c4g_leave" };
        self.insert(body.start_byte(), &format!("{{ C4G_FRAME({site}, {leave}) "));
        self.statement(body)?;
        if let Some(call) = self.call_for_result(node) {
            let site = self.site(name.unwrap_or(node), None, Some(Unset::Result))?;
            self.insert(body.end_byte(), &format!(" C4G_NO_RETURN({site}, {call})"));
        }
        self.insert(body.end_byte(), " }");
        Ok(())
    }

    /// A call that has the type of the function's result, if it could end without giving one.
    fn call_for_result(&self, function: Node) -> Option<String> {
        let declarator = function.child_by_field_name("declarator")?;
        let result = function.child_by_field_name("type")?;
        let is_void = declarator.kind() == "function_declarator"
            && self.text(result).to_lowercase().contains("void");
        let last = children(function.child_by_field_name("body")?).pop();
        let has_return = last.is_some_and(|last| last.kind() == "return_statement");
        if is_void || has_return || self.function == "main" || function.has_error() {
            return None;
        }
        let mut arguments = Vec::new();
        for parameter in children(declared(declarator)?.nearest?.child_by_field_name("parameters")?)
        {
            match declarators(parameter).pop().and_then(declared) {
                Some(found) => arguments.push(self.spelling(found.name)),
                None if matches!(self.text(parameter), "void" | "...") => {}
                None => return None,
            }
        }
        let is_hidden = arguments.iter().any(|argument| argument == self.function);
        (!is_hidden).then(|| format!("{}({})", self.function, arguments.join(", ")))
    }

    /// A variable is filled by a declarator that follows its own, as a later one may set it.
    pub fn declaration(&mut self, node: Node) -> Result<()> {
        let lasting = ["static", "extern", "typedef", "__thread", "_Thread_local", "constexpr"];
        if has_storage(node, &lasting, self.view) {
            return Ok(());
        }
        let has_attribute = self.text(node).contains("__attribute");
        for declarator in declarators(node) {
            if declarator.kind() == "init_declarator" {
                self.full_expression(part(declarator, "value")?, Need::Copy)?;
                continue;
            }
            let Some(found) = declared(declarator).filter(|found| !found.is("function_declarator"))
            else {
                continue;
            };
            self.array_lengths(declarator)?;
            if !has_attribute {
                let site = self.site(found.name, Some(found.name), Some(Unset::Variable))?;
                let name = self.variable(found.name);
                self.insert(declarator.end_byte(), &format!(", C4G_FILL({site}, {name})"));
            }
        }
        Ok(())
    }

    /// Only its variables get probes, so that a length which is constant stays so.
    fn array_lengths(&mut self, declarator: Node) -> Result<()> {
        let mut variables = Vec::new();
        syntax::walk_under(declarator, |node| {
            let parent = node.parent().filter(|_| node.kind() == "identifier");
            if parent.is_some_and(|parent| {
                parent.kind() == "binary_expression"
                    || parent.child_by_field_name("size") == Some(node)
            }) {
                variables.push(node);
            }
            !matches!(node.kind(), "sizeof_expression" | "parameter_list")
        });
        variables.into_iter().try_for_each(|variable| self.full_expression(variable, Need::Value))
    }

    /// A local variable with the name of a replaced function, such as `free`, is renamed with it.
    pub fn variable(&self, name: Node) -> String {
        let name = self.spelling(name);
        let is_renamed = super::REPLACED.contains(name.as_str()) && !self.names.defines(&name);
        if is_renamed { format!("c4g_lib_{name}") } else { name }
    }
}
