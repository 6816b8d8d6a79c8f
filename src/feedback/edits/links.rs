//! Edits of the pointers in lists and trees.

use super::insertions::{before, followers};
use super::names::{Name, NameKind};
use super::{Binary, EditKind, Editor};
use tree_sitter::Node;

/// How many of the pointers in scope are tried in one place.
const MOST_POINTERS: usize = 4;

pub fn offer(editor: &mut Editor, node: Node) {
    let names = editor.names;
    for follower in followers(node) {
        missing_links(editor, follower);
    }
    let is_pointer = matches!(node.kind(), "identifier" | "field_expression");
    let Some(own) = names.behind(node, editor.source).filter(|own| {
        is_pointer && own.is_link() && matches!(own.role, NameKind::Variable | NameKind::Field)
    }) else {
        return;
    };
    if node.parent().is_some_and(|outer| outer.child_by_field_name("declarator") == Some(node)) {
        return;
    }
    let is_assigned = node
        .parent()
        .and_then(Binary::new)
        .is_some_and(|outer| outer.sign() == "=" && outer.left == node);
    let is_read_only = is_assigned && !own.is_settable;
    for link in links(editor, own).into_iter().filter(|_| !is_read_only) {
        editor.replace(EditKind::Link, node, format!("{}->{}", editor.text(node), link.text));
    }
    if let Some(holder) = node.child_by_field_name("argument")
        && names.behind(holder, editor.source).is_some_and(|holder| holder.is_like(own))
    {
        editor.replace(EditKind::Link, node, editor.text(holder));
    }
}

/// The fields that lead from one such struct to another.
fn links<'a>(editor: &Editor<'a>, pointer: &Name) -> Vec<&'a Name> {
    let mut fields = editor.names.fields(pointer.own_type());
    fields.retain(|field| field.is_like(pointer));
    fields
}

fn missing_links(editor: &mut Editor, follower: Node) {
    let visible = editor.names.visible(follower.start_byte());
    let pointers: Vec<&Name> = visible
        .filter(|name| name.role == NameKind::Variable && name.is_link() && name.is_settable)
        .take(MOST_POINTERS)
        .collect();
    for pointer in &pointers {
        let name = &pointer.text;
        let others = pointers.iter().filter(|other| other.text != *name && other.is_like(pointer));
        let values: Vec<&str> = others.map(|other| other.text.as_str()).chain(["NULL"]).collect();
        for link in links(editor, pointer) {
            let step = format!("{name} = {name}->{};", link.text);
            editor.offer(EditKind::MissingStatement, vec![before(editor, follower, &step)]);
            for value in &values {
                let steps =
                    [format!("{name}->{} = {value};", link.text), format!("{name} = {value};")];
                for step in steps {
                    editor
                        .offer(EditKind::MissingAssignment, vec![before(editor, follower, &step)]);
                }
            }
        }
    }
}
