//! A backward slice: the lines that the values on one line come from, through assignments, calls and
//! branches. It goes by names, so it takes in too much rather than too little.

use super::calls::Call;
use super::names::{NameKind, Names};
use super::nodes::{is_addressed, is_declared, is_stored};
use super::{Edit, EditableFile, ParsedProgram, ancestors};
use crate::c::syntax;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use tree_sitter::Node;

/// They change nothing that they are given.
const READERS: [&str; 8] =
    ["printf", "fprintf", "puts", "strlen", "strcmp", "strncmp", "assert", "free"];
const MOST_STEPS: usize = 3000;
const FURTHEST: u32 = 12;

/// The index of a file, and a line of it.
pub type Line = (usize, usize);

/// A name, and where its scope starts if it is local.
type Variable<'a> = (&'a str, Option<(usize, usize)>);

/// A simple statement, a condition or a declaration's value.
struct Step<'a> {
    file: usize,
    span: Range<usize>,
    lines: Range<usize>,
    function: &'a str,
    reads: BTreeSet<Variable<'a>>,
    writes: BTreeSet<Variable<'a>>,
    calls: BTreeSet<&'a str>,
    /// Whether the function's caller can see what it does.
    has_result: bool,
    is_jump: bool,
    /// The statement whose course it decides, if it is a condition.
    controls: Range<usize>,
}

impl Step<'_> {
    fn depends_on(&self, other: &Step) -> bool {
        let is_beside = self.file == other.file && self.function == other.function;
        !self.reads.is_disjoint(&other.writes)
            || is_beside && (other.controls.contains(&self.span.start) || other.is_jump)
            || other.has_result && self.calls.contains(other.function)
            || other.calls.contains(self.function)
    }
}

/// The lines behind the one where a failure shows.
#[derive(Default)]
pub struct Slice {
    /// In steps.
    distances: BTreeMap<Line, u32>,
    /// Those that set the variables which that line reads.
    pub sources: BTreeSet<Line>,
}

impl Slice {
    /// A new statement is as near as its neighbours.
    pub fn distance_of(&self, program: &ParsedProgram, edit: &Edit) -> Option<u32> {
        let each = edit.changes.iter().flat_map(|change| {
            let [first, last] =
                [change.span.start, change.span.end].map(|at| program.files[edit.file].line_at(at));
            let reach = if change.span.is_empty() { 2 } else { 0 };
            self.distances
                .range((edit.file, first.saturating_sub(reach))..=(edit.file, last + reach))
        });
        each.map(|(_, &distance)| distance).min()
    }
}

impl ParsedProgram<'_> {
    /// From the line `end`, over the code that `has_run`.
    pub fn slice(&self, end: Line, has_run: &dyn Fn(usize, &Range<usize>) -> bool) -> Slice {
        let mut steps = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let nodes = file.nodes();
            let names = Names::new(self.sources, &file.text, &nodes);
            let own =
                nodes.iter().filter(|&&node| is_step(node) && has_run(index, &node.byte_range()));
            steps.extend(own.take(MOST_STEPS).map(|&node| step(index, file, &names, node)));
        }
        let is_end = |step: &Step| step.file == end.0 && step.lines.contains(&end.1);
        let (mut front, mut rest): (Vec<Step>, Vec<Step>) = steps.into_iter().partition(is_end);
        let sources = rest
            .iter()
            .filter(|other| front.iter().any(|step| !step.reads.is_disjoint(&other.writes)));
        let sources = sources.map(|step| (step.file, step.lines.start)).collect();
        let mut distances = BTreeMap::new();
        for distance in 0..FURTHEST {
            for step in &front {
                for line in step.lines.clone() {
                    distances.entry((step.file, line)).or_insert(distance);
                }
            }
            let behind =
                rest.extract_if(.., |other| front.iter().any(|step| step.depends_on(other)));
            front = behind.collect();
        }
        Slice { distances, sources }
    }
}

fn is_step(node: Node) -> bool {
    let simple = [
        "expression_statement",
        "return_statement",
        "break_statement",
        "continue_statement",
        "init_declarator",
    ];
    let is_in_heading = |outer: Node| {
        outer.kind().ends_with("_statement")
            && ["condition", "initializer", "update"]
                .iter()
                .any(|field| outer.child_by_field_name(field) == Some(node))
    };
    simple.contains(&node.kind()) || node.parent().is_some_and(is_in_heading)
}

fn step<'a>(index: usize, file: &'a EditableFile, names: &Names, node: Node<'a>) -> Step<'a> {
    let source = &file.text;
    let function = ancestors(node).find(|outer| outer.kind() == "function_definition");
    let owner = node.parent().filter(|outer| outer.child_by_field_name("condition") == Some(node));
    let mut step = Step {
        file: index,
        span: node.byte_range(),
        lines: node.start_position().row + 1..node.end_position().row + 2,
        function: function
            .and_then(syntax::declared_name)
            .map_or("", |name| syntax::text(name, source)),
        reads: BTreeSet::new(),
        writes: BTreeSet::new(),
        calls: BTreeSet::new(),
        has_result: node.kind() == "return_statement",
        is_jump: matches!(node.kind(), "break_statement" | "continue_statement"),
        controls: owner.map_or(0..0, |owner| owner.byte_range()),
    };
    syntax::walk_under(node, |part| {
        let text = syntax::text(part, source);
        step.calls.extend(Call::new(part, source).map(|call| call.name));
        let name = match part.kind() {
            "identifier" if is_declared(part) => names.find(text, node.end_byte()),
            "identifier" | "field_identifier" => names.behind(part, source),
            _ => None,
        };
        let Some(name) =
            name.filter(|name| matches!(name.role, NameKind::Variable | NameKind::Field))
        else {
            return true;
        };
        let is_local = name.scope.end != usize::MAX;
        let variable = (text, is_local.then_some((index, name.scope.start)));
        let place = whole_place(part);
        let is_lent = name.depth > 0 && place == part && is_lent(part, source);
        if is_declared(part) || is_stored(place) || is_addressed(place) || is_lent {
            step.writes.insert(variable);
            step.has_result |= !is_local || place != part || is_lent;
        }
        if !is_declared(part) {
            step.reads.insert(variable);
        }
        true
    });
    step.has_result |=
        step.calls.iter().any(|name| name.contains("put") || name.contains("printf"));
    step
}

/// The `a[i]` of `a`, the `*p` of `p`, and the `p->next` of `next`.
fn whole_place(mut node: Node) -> Node {
    while let Some(outer) = node.parent().filter(|outer| match outer.kind() {
        "subscript_expression" => outer.child_by_field_name("argument") == Some(node),
        "field_expression" => node.kind() == "field_identifier",
        "pointer_expression" => !is_addressed(node),
        kind => kind == "parenthesized_expression",
    }) {
        node = outer;
    }
    node
}

/// Whether a function that may write through it is given it.
fn is_lent(pointer: Node, source: &str) -> bool {
    let call = pointer.parent().and_then(|list| Call::new(list.parent()?, source));
    call.is_some_and(|call| !READERS.contains(&call.name))
}
