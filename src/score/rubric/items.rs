//! A rubric as the settings give it, with the items that markers have added or changed.

use super::{ItemEdit, Markers, Subject};
use crate::results::{Criterion, Item, Marks};
use crate::util::text::one_line;
use std::collections::HashMap;

pub struct Rubric {
    pub criteria: Vec<Criterion>,
    /// The ids of items that two markers changed in different ways, neither seeing the other's.
    pub disputed: Vec<String>,
    /// The ids of those that were added and taken back, which count for nothing.
    pub removed: Vec<String>,
}

impl Rubric {
    pub fn new(subject: Subject, markers: &Markers) -> Rubric {
        let stated = subject.criteria();
        let mut rubric =
            Rubric { criteria: stated.into(), disputed: Vec::new(), removed: Vec::new() };
        let mut latest = HashMap::<&str, &ItemEdit>::new();
        for edit in
            edits(subject, markers).filter(|edit| edit.was == stated_marks(subject, &edit.id))
        {
            match latest.get(edit.id.as_str()) {
                Some(other) if other.revision > edit.revision => {}
                Some(other) if other.revision == edit.revision => {
                    if other.marks != edit.marks
                        || other.name != edit.name
                        || other.removed != edit.removed
                    {
                        rubric.disputed.push(edit.id.clone());
                    }
                }
                _ => {
                    rubric.disputed.retain(|id| *id != edit.id);
                    rubric.put(edit);
                    latest.insert(&edit.id, edit);
                }
            }
        }
        rubric
            .removed
            .extend(latest.values().filter(|edit| edit.removed).map(|edit| edit.id.clone()));
        for criterion in &mut rubric.criteria {
            criterion.items.retain(|item| !rubric.removed.contains(&item.id));
        }
        rubric
    }

    fn put(&mut self, edit: &ItemEdit) {
        let new = Item { id: edit.id.clone(), name: one_line(&edit.name), marks: edit.marks };
        for criterion in self.criteria.iter_mut().filter(|own| own.name == edit.criterion) {
            match criterion.items.iter_mut().find(|item| item.id == edit.id) {
                Some(item) => *item = new.clone(),
                None => criterion.items.push(new.clone()),
            }
        }
    }

    pub fn has(&self, id: &str) -> bool {
        find(&self.criteria, id).is_some()
    }
}

/// The edits that the settings have overtaken. Once these are recorded, they never count again.
pub fn lapsed_edits(subject: Subject, markers: &Markers) -> Vec<ItemEdit> {
    let lapsed = edits(subject, markers).filter(|edit| edit.was != stated_marks(subject, &edit.id));
    let (assignment, task) = subject.keys();
    let each = lapsed.cloned();
    each.map(|edit| ItemEdit { assignment: assignment.clone(), task: task.clone(), ..edit })
        .collect()
}

/// What the settings give an item, if they have it.
pub fn stated_marks(subject: Subject, id: &str) -> Option<Marks> {
    find(subject.criteria(), id).map(|item| item.marks)
}

/// But for those that are recorded as lapsed.
fn edits<'a>(subject: Subject<'a>, markers: &'a Markers) -> impl Iterator<Item = &'a ItemEdit> {
    let is_own = move |edit: &&ItemEdit| subject.covers(&edit.assignment, &edit.task);
    let lapsed = markers.0.values().flat_map(|file| &file.lapsed).filter(is_own);
    let all = markers.0.values().flat_map(|file| &file.items).filter(is_own);
    all.filter(move |edit| {
        let key = (&edit.id, edit.revision, edit.was);
        !lapsed.clone().any(|other| (&other.id, other.revision, other.was) == key)
    })
}

fn find<'a>(criteria: &'a [Criterion], id: &str) -> Option<&'a Item> {
    criteria.iter().flat_map(|criterion| &criterion.items).find(|item| item.id == id)
}
