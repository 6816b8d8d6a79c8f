//! Edits that supply a step whose absence leaves a trace: a value that is never read, or a variable
//! that is never set.

use super::insertions::{before, fits, followers};
use super::names::{Name, NameKind, TypeClass};
use super::{Binary, EditKind, Editor, ancestors};
use tree_sitter::Node;

/// How many fields and elements are tried in one place.
const MOST_PLACES: usize = 12;

pub fn offer(editor: &mut Editor, function: Node) {
    let Some(body) =
        function.child_by_field_name("body").filter(|_| function.kind() == "function_definition")
    else {
        return;
    };
    let names = editor.names;
    let declared = editor.within(function).filter(|node| node.kind() == "identifier");
    let mut variables: Vec<&Name> =
        declared.filter_map(|node| names.behind(node, editor.source)).collect();
    variables.extend(names.visible(body.end_byte() - 1));
    variables
        .retain(|name| name.role == NameKind::Variable && name.scope.end <= function.end_byte());
    variables.sort_by_key(|name| (name.scope.start, &name.text));
    variables.dedup_by(|one, other| std::ptr::eq(*one, *other));
    for variable in variables {
        let uses = editor
            .within(function)
            .filter(|node| node.kind() == "identifier" && editor.text(*node) == variable.text);
        let (stores, reads): (Vec<_>, Vec<_>) =
            uses.partition(|node| is_declared(*node) || may_be_set(*node));
        let is_unset = stores.len() == 1
            && stores[0].parent().is_some_and(|outer| outer.kind() == "declaration");
        if !reads.is_empty() && !is_unset {
            continue;
        }
        let gaps = Vec::from_iter(editor.within(body).flat_map(followers));
        for gap in gaps.into_iter().filter(|gap| variable.scope.contains(&gap.start_byte())) {
            for place in places(editor, variable, gap.start_byte()) {
                let name = &variable.text;
                let step = if is_unset {
                    format!("{name} = {place};")
                } else {
                    format!("{place} = {name};")
                };
                editor.offer(EditKind::MissingStatement, vec![before(editor, gap, &step)]);
            }
        }
    }
}

fn is_declared(name: Node) -> bool {
    name.parent().is_some_and(|outer| {
        outer.kind() == "declaration" || outer.child_by_field_name("declarator") == Some(name)
    })
}

fn may_be_set(name: Node) -> bool {
    name.parent().is_some_and(|outer| {
        outer.kind() == "pointer_expression"
            && outer.child(0).is_some_and(|sign| sign.kind() == "&")
            || Binary::new(outer).is_some_and(|own| own.sign() == "=" && own.left == name)
    })
}

/// The fields and elements that could hold such a value at this byte: those of the pointers in scope,
/// and those that the file names anywhere.
fn places(editor: &Editor, like: &Name, at: usize) -> Vec<String> {
    let names = editor.names;
    let fields = names.visible(usize::MAX - 1).filter(|name| name.role == NameKind::Field);
    let fields = Vec::from_iter(fields.filter(|field| field.is_like(like)));
    let pointers =
        names.visible(at).filter(|name| name.role == NameKind::Variable && name.is_link());
    let mut places = Vec::new();
    for pointer in pointers {
        places.extend(fields.iter().map(|field| format!("{}->{}", pointer.text, field.text)));
    }
    for &node in editor.nodes.iter().filter(|node| node.kind() == "subscript_expression") {
        let text = editor.text(node).to_owned();
        let is_alike =
            like.class() != TypeClass::Other && names.class(node, editor.source) == like.class();
        let is_in_function = ancestors(node).any(|outer| outer.kind() == "compound_statement");
        if places.len() < MOST_PLACES
            && is_alike
            && is_in_function
            && fits(editor, node, at)
            && !places.contains(&text)
        {
            places.push(text);
        }
    }
    places.truncate(MOST_PLACES);
    places
}
