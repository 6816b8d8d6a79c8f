//! A rubric as the settings give it, with the items that markers have added or changed.

use super::files::{ItemEdit, Markers};
use super::work::task_name;
use crate::results::{Criterion, Item, Results};
use crate::util::text::one_line;
use std::collections::HashMap;

pub struct Rubric {
    pub criteria: Vec<Criterion>,
    /// The ids of items that two markers changed in different ways, neither seeing the other's.
    pub disputed: Vec<String>,
}

impl Rubric {
    /// With no `task`, the lab's.
    pub fn new(results: &Results, task: Option<&str>, markers: &Markers) -> Rubric {
        let stated = results.rubric(task);
        let task = task_name(results, task);
        let edits =
            markers.0.values().flat_map(|file| &file.items).filter(|edit| edit.task == task);
        let mut rubric = Rubric { criteria: stated.into(), disputed: Vec::new() };
        let mut latest = HashMap::<&str, &ItemEdit>::new();
        for edit in edits.filter(|edit| find(stated, &edit.id).map(|item| item.marks) == edit.was) {
            match latest.get(edit.id.as_str()) {
                Some(other) if other.revision > edit.revision => {}
                Some(other) if other.revision == edit.revision => {
                    if other.marks != edit.marks || other.name != edit.name {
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

pub fn find<'a>(criteria: &'a [Criterion], id: &str) -> Option<&'a Item> {
    criteria.iter().flat_map(|criterion| &criterion.items).find(|item| item.id == id)
}
