//! The variables, fields and elements that a function has to hand.

use super::Editor;
use super::names::{Name, NameKind, Type};
use super::nodes::{is_addressed, is_declared, is_stored};
use std::ops::Range;
use tree_sitter::Node;

const MOST_PLACES: usize = 60;
const MOST_BYTES: usize = 40;

/// Somewhere that a value is kept.
pub struct Place<'a> {
    pub text: String,
    pub kept: Type<'a>,
    /// Where all its names are in scope.
    pub scope: Range<usize>,
    pub is_variable: bool,
    pub is_settable: bool,
    /// Whether nothing that is reached from it is settable.
    is_const: bool,
    /// Where the function gives it a value, or lets another do so.
    pub stores: Vec<usize>,
    pub reads: Vec<usize>,
}

impl Place<'_> {
    /// How far from a byte the function comes nearest to using it.
    pub fn distance_from(&self, at: usize) -> usize {
        let uses = self.stores.iter().chain(&self.reads);
        uses.map(|own| own.abs_diff(at)).min().unwrap_or(usize::MAX)
    }
}

/// Those that it names, and then the other fields of its structs.
pub fn in_function<'a>(editor: &Editor<'a>, function: Node) -> Vec<Place<'a>> {
    let mut places: Vec<Place> = Vec::new();
    for node in editor.within(function) {
        let Some(new) = named(editor, node) else { continue };
        let known = places.iter().position(|own| own.text == new.text && own.scope == new.scope);
        if known.is_none() && places.len() == MOST_PLACES {
            continue;
        }
        let index = known.unwrap_or(places.len());
        places.extend(known.is_none().then_some(new));
        let is_left_unset = node.parent().is_some_and(|outer| outer.kind() == "declaration");
        let is_overwritten = is_declared(node)
            || is_stored(node) && node.next_sibling().is_some_and(|sign| sign.kind() == "=");
        if !is_left_unset && (is_declared(node) || is_stored(node) || is_addressed(node)) {
            places[index].stores.push(node.start_byte());
        }
        if !is_overwritten {
            places[index].reads.push(node.start_byte());
        }
    }
    let reached = places.iter().filter(|holder| holder.is_variable || holder.text.starts_with('*'));
    let mut more = Vec::from_iter(reached.flat_map(|holder| reached_from(editor, holder)));
    more.retain(|new| places.iter().all(|own| own.text != new.text));
    places.extend(more.into_iter().take(MOST_PLACES));
    places
}

fn named<'a>(editor: &Editor<'a>, node: Node) -> Option<Place<'a>> {
    let kinds = ["identifier", "field_expression", "subscript_expression", "pointer_expression"];
    let text = editor.text(node);
    if !kinds.contains(&node.kind())
        || text.len() > MOST_BYTES
        || text.contains(['=', '\n'])
        || text.contains("++")
        || text.contains("--")
    {
        return None;
    }
    let names = editor.names;
    if is_declared(node) {
        let mut later = names.declared(text).filter(|name| name.scope.start >= node.end_byte());
        return variable(later.next_back()?);
    }
    if node.kind() == "identifier" {
        return variable(names.behind(node, editor.source)?);
    }
    let parts = editor.within(node).filter(|part| part.kind() == "identifier");
    let parts = Vec::from_iter(parts.filter_map(|part| names.behind(part, editor.source)));
    let scopes = parts.iter().map(|own| own.scope.clone());
    let kept = names.place_type(node, editor.source)?;
    Some(Place {
        text: text.into(),
        kept,
        scope: scopes.reduce(|one, other| one.start.max(other.start)..one.end.min(other.end))?,
        is_variable: false,
        is_const: parts.first()?.is_const,
        is_settable: !parts.first()?.is_const
            && names.behind(node, editor.source).is_none_or(|field| field.is_settable),
        stores: Vec::new(),
        reads: Vec::new(),
    })
}

fn variable(name: &Name) -> Option<Place<'_>> {
    (name.role == NameKind::Variable && !["argc", "argv"].contains(&&*name.text)).then(|| Place {
        text: name.text.clone(),
        kept: name.own_type(),
        scope: name.scope.clone(),
        is_variable: true,
        is_settable: name.is_settable,
        is_const: name.is_const,
        stores: Vec::new(),
        reads: Vec::new(),
    })
}

/// Its fields, or what it points to if that has none.
fn reached_from<'a>(editor: &Editor<'a>, holder: &Place<'a>) -> Vec<Place<'a>> {
    let place = |text, kept, is_settable| Place {
        text,
        kept,
        scope: holder.scope.clone(),
        is_variable: false,
        is_settable: is_settable && !holder.is_const,
        is_const: holder.is_const,
        stores: Vec::new(),
        reads: Vec::new(),
    };
    let Type { base, depth } = holder.kept;
    let fields = editor.names.fields(holder.kept);
    if depth > 1 || depth == 1 && fields.is_empty() {
        let is_out = holder.is_settable && holder.reads.is_empty() && base != "void";
        let inner = place(format!("*{}", holder.text), Type { base, depth: depth - 1 }, true);
        return Vec::from_iter(is_out.then_some(inner));
    }
    let name = if holder.is_variable { holder.text.clone() } else { format!("({})", holder.text) };
    let joint = if depth == 0 { "." } else { "->" };
    let each = fields.into_iter().map(|field| {
        place(format!("{name}{joint}{}", field.text), field.own_type(), field.is_settable)
    });
    each.collect()
}
