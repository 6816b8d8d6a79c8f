//! Edits that supply a missing assignment. Its absence leaves a trace as a rule: a value that is never
//! read, a place that is never set or never changes, or a loop that gets no nearer its end.

use super::insertions::{before, followers};
use super::names::{Name, NameKind, TypeClass};
use super::places::{self, Place};
use super::{EditKind, Editor, is_loop};
use std::collections::HashSet;
use tree_sitter::Node;

/// How many values are tried in one gap for a place, the nearest first.
const MOST_VALUES: usize = 6;
/// Where nothing points to a place, how many are tried in one gap, and how many values for each.
const MOST_UNMARKED: usize = 4;
const MOST_FOREIGN: usize = 100;

/// What is known of one function.
struct Function<'a, 'n> {
    node: Node<'n>,
    places: Vec<Place<'a>>,
    loops: Vec<Node<'a>>,
}

pub fn offer(editor: &mut Editor, node: Node) {
    if node.kind() != "function_definition" {
        return;
    }
    let loops = editor.within(node).filter(|&inner| is_loop(inner)).collect();
    let function = Function { node, places: places::in_function(editor, node), loops };
    let foreign = foreign_steps(editor, node);
    for gap in editor.within(node).flat_map(followers) {
        let at = gap.start_byte();
        let is_known = |own: &&Name| {
            let here = editor.names.find(&own.text, at);
            here.is_some_and(|here| here.is_like(own) && here.is_settable == own.is_settable)
        };
        let copies = foreign.iter().filter(|(_, names)| names.iter().all(is_known));
        let mut steps = Vec::from_iter(
            copies
                .take(MOST_VALUES)
                .map(|(copy, _)| (EditKind::MissingStatement, copy.to_string())),
        );
        let mut near = Vec::from_iter(function.places.iter().filter(|own| own.scope.contains(&at)));
        near.sort_by_key(|place| place.distance_from(at));
        let settable = near.iter().filter(|own| own.is_settable);
        for place in settable.clone() {
            let marked = marked_steps(editor, &function, place, &alike(&near, place), at);
            steps.extend(marked.into_iter().map(|step| (EditKind::Omission, step)));
        }
        for place in settable.filter(|own| !own.is_variable).take(MOST_UNMARKED) {
            let mut values = alike(&near, place);
            values.truncate(MOST_UNMARKED);
            let unmarked =
                assignments(place, &values).into_iter().chain(updates(editor, place, &[]));
            steps.extend(unmarked.map(|step| (EditKind::MissingAssignment, step)));
        }
        for (kind, step) in steps {
            editor.offer(kind, vec![before(editor, gap, &step)]);
        }
    }
}

fn alike<'p, 'a>(near: &[&'p Place<'a>], place: &Place) -> Vec<&'p Place<'a>> {
    near.iter()
        .copied()
        .filter(|other| other.text != place.text && other.kept.is_like(place.kept))
        .collect()
}

/// Those that set this place at this byte, and that some trace points to.
fn marked_steps(
    editor: &Editor,
    function: &Function,
    place: &Place,
    values: &[&Place],
    at: usize,
) -> Vec<String> {
    let set_to = |value: &str| format!("{} = {value};", place.text);
    let unread = values.iter().filter(|value| value.is_variable && value.reads.is_empty());
    let mut steps = Vec::from_iter(unread.map(|value| set_to(&value.text)));
    let values = &values[..values.len().min(MOST_VALUES)];
    let mut around =
        function.loops.iter().filter(|repeat| repeat.start_byte() < at && at < repeat.end_byte());
    if around.any(|&repeat| {
        is_fixed(editor, function.node, place) || holds_back(&function.places, place, repeat)
    }) {
        steps.extend(assignments(place, values));
        steps.extend(updates(editor, place, values));
    } else if is_never_set(editor, function.node, place) {
        steps.extend(assignments(place, values));
        let constants = editor
            .names
            .visible(at)
            .filter(|own| own.role == NameKind::Constant && own.own_type().is_like(place.kept));
        steps.extend(constants.take(MOST_VALUES).map(|own| set_to(&own.text)));
    }
    steps
}

/// The assignments that other functions have and this one lacks, with the names in them, the nearest first.
fn foreign_steps<'a>(editor: &Editor<'a>, function: Node) -> Vec<(&'a str, Vec<&'a Name>)> {
    let statements =
        editor.nodes.iter().copied().filter(|node| node.kind() == "expression_statement");
    let changes = |node: &Node| {
        node.named_child(0)
            .is_some_and(|own| matches!(own.kind(), "assignment_expression" | "update_expression"))
    };
    let mut statements = Vec::from_iter(statements.filter(changes));
    statements.sort_by_key(|node| node.start_byte().abs_diff(function.start_byte()));
    let mut seen = HashSet::new();
    statements.retain(|&node| {
        seen.insert(editor.text(node)) && !editor.text(function).contains(editor.text(node))
    });
    let each = statements.into_iter().take(MOST_FOREIGN).map(|node| {
        let words = editor.within(node).filter(|part| part.kind() == "identifier");
        (
            editor.text(node),
            words.filter_map(|word| editor.names.behind(word, editor.source)).collect(),
        )
    });
    each.collect()
}

/// A local variable with no value, a result that is never given, or a field of a new block.
fn is_never_set(editor: &Editor, function: Node, place: &Place) -> bool {
    let is_local = place.scope.start > function.start_byte();
    let is_new = || {
        let holder = place.text.split("->").next().unwrap_or_default().trim_matches(['(', ')']);
        let mut statements = editor.text(function).split(';');
        statements.any(|own| own.contains("alloc(") && own.contains(&format!("{holder} =")))
    };
    let is_result = place.text.starts_with('*') && place.reads.is_empty();
    is_local
        && place.stores.is_empty()
        && (place.is_variable || is_result || place.text.contains("->") && is_new())
}

/// A local variable that starts as a literal, and keeps that value.
fn is_fixed(editor: &Editor, function: Node, place: &Place) -> bool {
    let Some((_, value)) = place.stores.first().and_then(|&at| editor.source[at..].split_once('='))
    else {
        return false;
    };
    let is_local = place.is_variable && place.scope.start > function.start_byte();
    let is_literal = ["0", "1", "-1", "true", "false", "NULL"]
        .iter()
        .any(|own| value.trim_start().starts_with(own));
    is_local && place.stores.len() == 1 && is_literal
}

/// Whether a loop's condition, or a part of it, rests on this place, and the loop never changes it.
fn holds_back(places: &[Place], place: &Place, repeat: Node) -> bool {
    let Some(condition) = repeat.child_by_field_name("condition") else { return false };
    let start =
        repeat.child_by_field_name("initializer").map_or(repeat.start_byte(), |own| own.end_byte());
    let is_tested = |own: &Place| own.reads.iter().any(|at| condition.byte_range().contains(at));
    let changes = |own: &Place| own.stores.iter().any(|at| (start..repeat.end_byte()).contains(at));
    is_tested(place) && !places.iter().any(|own| is_tested(own) && changes(own))
}

fn assignments(place: &Place, values: &[&Place]) -> Vec<String> {
    let literals: &[&str] = match place.kept.class() {
        TypeClass::Other if place.kept.depth > 0 => &["NULL"],
        TypeClass::Other => &[],
        _ if place.kept.base == "char" => &[r"'\0'"],
        _ => &["0", "1"],
    };
    let values = literals.iter().copied().chain(values.iter().map(|value| value.text.as_str()));
    values.map(|value| format!("{} = {value};", place.text)).collect()
}

fn updates(editor: &Editor, place: &Place, values: &[&Place]) -> Vec<String> {
    let name = &place.text;
    let links = editor
        .names
        .fields(place.kept)
        .into_iter()
        .filter(|field| field.own_type().is_like(place.kept));
    let mut steps = Vec::from_iter(links.map(|link| format!("{name} = {name}->{};", link.text)));
    let is_number = place.kept.class() != TypeClass::Other;
    if name.starts_with('*') {
        steps.clear();
    } else if is_number || place.is_variable && place.kept.depth > 0 && steps.is_empty() {
        steps.extend(["++", "--"].map(|sign| format!("{name}{sign};")));
    }
    if is_number && !values.is_empty() {
        steps.extend(["2", "10"].map(|divisor| format!("{name} /= {divisor};")));
        for value in values {
            steps.extend(["+=", "-=", "*="].map(|sign| format!("{name} {sign} {};", value.text)));
        }
    }
    steps
}
