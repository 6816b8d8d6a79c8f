//! Copies a unit from start to end, with text put in on the way.

use super::REPLACED;
use super::names::DeclaredNames;
use super::sites::{Site, Sites, Unset};
use crate::c::expanded::Expanded;
use crate::c::syntax;
use crate::util::text;
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeSet, VecDeque};
use tree_sitter::{Node, Tree};

/// The rewriting recurses, and a source can be nested to any depth.
const MOST_DEPTH: usize = 400;

pub struct Rewriter<'a> {
    pub names: &'a DeclaredNames,
    /// The name of the function that is being rewritten.
    pub function: &'a str,
    /// Its variables that could hold an unset value.
    pub doubtful: BTreeSet<&'a str>,
    pub view: &'a str,
    expanded: &'a Expanded,
    sites: &'a mut Sites,
    /// Where the names of library functions start that have yet to be replaced.
    replaced: VecDeque<usize>,
    output: Vec<u8>,
    copied: usize,
    depth: usize,
}

impl<'a> Rewriter<'a> {
    pub fn new(
        expanded: &'a Expanded,
        tree: &Tree,
        names: &'a DeclaredNames,
        sites: &'a mut Sites,
    ) -> Self {
        let mut replaced = VecDeque::new();
        syntax::walk(tree, |node| {
            let name = syntax::text(node, &expanded.view);
            if node.kind() == "identifier"
                && REPLACED.contains(name)
                && !names.defines(name)
                && node.parent().is_none_or(|parent| parent.kind() != "function_declarator")
            {
                replaced.push_back(node.start_byte());
            }
            true
        });
        Rewriter {
            names,
            function: "",
            doubtful: BTreeSet::new(),
            view: &expanded.view,
            expanded,
            sites,
            replaced,
            output: Vec::new(),
            copied: 0,
            depth: 0,
        }
    }

    /// The whole unit, rewritten.
    pub fn unit(mut self, tree: &Tree) -> Result<Vec<u8>> {
        for item in super::names::children(tree.root_node()) {
            if item.kind() == "function_definition" {
                self.function_definition(item)?;
            } else if item.has_error() || item.kind() == "compound_statement" {
                // It may hide a function, which would then run unseen.
                self.refuse_if(self.text(item).contains('{'), item)?;
            }
        }
        self.insert(self.expanded.text.len(), "");
        Ok(self.output)
    }

    pub fn refuse_if(&self, is_unclear: bool, node: Node) -> Result<()> {
        let start = text::shortened(&text::one_line(self.text(node)), 60);
        ensure!(!is_unclear, "the parser cannot follow `{start}`");
        Ok(())
    }

    pub fn text(&self, node: Node) -> &'a str {
        syntax::text(node, self.view)
    }

    /// For a second copy of an expression.
    pub fn spelling(&self, node: Node) -> String {
        String::from_utf8_lossy(&self.expanded.text[node.byte_range()]).into()
    }

    /// Text must be put in from left to right.
    pub fn insert(&mut self, at: usize, text: &str) {
        while let Some(name) = self.replaced.pop_front_if(|name| *name < at) {
            self.copy_to(name);
            self.output.extend(b"c4g_lib_");
        }
        self.copy_to(at);
        // As after the keyword in `return*p;`.
        if self.output.last().is_some_and(u8::is_ascii_alphanumeric) && text.starts_with(['C', 'c'])
        {
            self.output.push(b' ');
        }
        self.output.extend(text.as_bytes());
    }

    fn copy_to(&mut self, end: usize) {
        self.output.extend(self.expanded.text.get(self.copied..end).unwrap_or_default());
        self.copied = self.copied.max(end);
    }

    /// Puts `open` before the node and `close` after it, and rewrites it by `inside`.
    pub fn around(
        &mut self,
        node: Node,
        open: &str,
        close: &str,
        inside: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.depth += 1;
        ensure!(self.depth < MOST_DEPTH, "it is nested too deeply");
        self.insert(node.start_byte(), open);
        inside(self)?;
        self.insert(node.end_byte(), close);
        self.depth -= 1;
        Ok(())
    }

    /// The number of a new site where the node starts, about the expression `named`.
    pub fn site(&mut self, node: Node, named: Option<Node>, makes: Option<Unset>) -> Result<usize> {
        let row = self.expanded.lines.get(node.start_position().row);
        let source = row.cloned().flatten().context("a statement has no line")?;
        let name = named.map(|named| self.spelling(named)).unwrap_or_default();
        self.sites.add(Site {
            file: source.file,
            line: source.line,
            is_own: source.is_own,
            name: name.split_whitespace().collect::<Vec<_>>().join(" "),
            function: self.function.into(),
            makes,
        })
    }
}

/// A part that the grammar always gives a node.
pub fn part<'t>(node: Node<'t>, field: &str) -> Result<Node<'t>> {
    node.child_by_field_name(field).with_context(|| format!("a {} has no {field}", node.kind()))
}
