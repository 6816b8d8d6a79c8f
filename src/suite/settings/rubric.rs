//! `[[rubric]]`: criteria, and the items that a marker applies.

use super::values::marks;
use crate::results::{Criterion, Item, Marks, folded};
use crate::util::text::one_line;
use crate::util::toml_file::number_in;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use std::collections::HashSet;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StatedCriterion {
    #[serde(deserialize_with = "words")]
    name: String,
    #[serde(deserialize_with = "marks")]
    marks: f64,
    start: Option<f64>,
    #[serde(default, alias = "item")]
    items: Vec<StatedItem>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StatedItem {
    #[serde(deserialize_with = "words")]
    name: String,
    #[serde(deserialize_with = "signed_marks")]
    marks: f64,
    id: Option<String>,
}

/// Reads the whole list, for `deserialize_with`.
pub fn criteria<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Criterion>, D::Error> {
    let stated = Vec::<StatedCriterion>::deserialize(from)?;
    let criteria = stated.into_iter().map(criterion).collect::<Result<Vec<_>, _>>();
    let criteria = criteria.map_err(D::Error::custom)?;
    let names = criteria.iter().map(|criterion| &criterion.name);
    let ids = criteria.iter().flat_map(|criterion| &criterion.items).map(|item| &item.id);
    let mut seen = HashSet::new();
    if let Some(twice) = names.chain(ids).find(|name| !seen.insert(folded(name))) {
        return Err(D::Error::custom(format!("the rubric has `{twice}` twice; rename one")));
    }
    Ok(criteria)
}

fn criterion(stated: StatedCriterion) -> Result<Criterion, String> {
    let StatedCriterion { name, marks, start, items } = stated;
    let adds = items.iter().any(|item| item.marks > 0.0);
    let start = start.unwrap_or(if adds { 0.0 } else { marks });
    if !(0.0..=marks).contains(&start) {
        return Err(format!("the `start` of `{name}` is out of range; write 0 to {marks}"));
    }
    let mut criterion =
        Criterion { name, marks: marks.into(), start: start.into(), items: Vec::new() };
    for StatedItem { name, marks, id } in items {
        let id = criterion.item_id(id.as_ref().unwrap_or(&name));
        criterion.items.push(Item { id, name, marks: Marks::from(marks) });
    }
    Ok(criterion)
}

fn words<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    match String::deserialize(from)?.trim() {
        "" => Err(D::Error::custom("the name is empty; write one, which students will see")),
        words => Ok(one_line(words)),
    }
}

fn signed_marks<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    number_in(from, -100_000.0..=100_000.0)
}
