//! The shape of a task's inputs, learned from examples: its lines, lists and counts, and the range
//! of each value. Nothing here runs a program.

mod describe;
mod draw;
mod infer;
mod layout;
mod numbers;
mod relations;
mod signs;
#[cfg(test)]
mod tests;
mod values;
mod words;

use super::generate::Random;
use draw::Drawer;
use layout::{Context, Layout};
use relations::{Relation, Sighting};
use signs::Signs;
use values::{Keywords, Values};

/// A longer example is not learned from.
const MOST_BYTES: usize = 20_000;
/// Of the values that an input has once, so many are tried for being interchangeable.
const MOST_INTERCHANGED: usize = 6;

pub struct Shape {
    layout: Layout,
    fields: Vec<Field>,
    signs: Signs,
}

/// One place in a layout, which a list fills many times.
struct Field {
    values: Values,
    relations: Vec<Relation>,
    /// Those of the examples, each once.
    seen: Vec<String>,
}

/// An input's values, by field and then in order.
type Filling = Vec<Vec<String>>;

impl Shape {
    /// A word in quotes in `source`, the text of a program that reads them, is taken for a keyword.
    pub fn learn(examples: &[&str], source: &str) -> Option<Shape> {
        let is_usable = |text: &&str| text.len() <= MOST_BYTES && !text.trim().is_empty();
        let examples = Vec::from_iter(examples.iter().copied().filter(is_usable));
        let keywords = Keywords(source);
        let layout = infer::layout(&examples, keywords)?;
        let mut sightings = vec![Vec::new(); layout.field_count];
        for (example, text) in examples.iter().enumerate() {
            if layout.read(text, &mut |_, _, _| true) {
                layout.read(text, &mut |field, value, context| {
                    sightings[field].push(Sighting::new(example, value, context));
                    true
                });
            }
        }
        let counts = layout.counts();
        let fields = sightings.iter().map(|own| Field::learn(own, &counts, keywords)).collect();
        Some(Shape { layout, fields, signs: Signs::learn(&examples) })
    }

    /// Gives one range to any two numbers that `is_same_answer` shows can change places in every example.
    pub fn share_ranges(
        &mut self,
        examples: &[&str],
        is_same_answer: &dyn Fn(usize, &str) -> bool,
    ) {
        let fillings = Vec::from_iter(examples.iter().map(|text| self.filling(text)));
        let counts = self.layout.counts();
        let mut single = self.layout.single_fields();
        single.retain(|own| !counts.contains(own) && self.fields[*own].values.is_numeric());
        single.truncate(MOST_INTERCHANGED);
        for (at, &second) in single.iter().enumerate() {
            for &first in &single[..at] {
                let swapped = fillings.iter().enumerate().filter_map(|(index, filling)| {
                    let mut filling = filling.clone().filter(|own| own[first] != own[second])?;
                    filling.swap(first, second);
                    Some((index, self.text_of(filling)?))
                });
                let swapped = Vec::from_iter(swapped);
                if swapped.len() > 1 && swapped.iter().all(|(at, text)| is_same_answer(*at, text)) {
                    let [one, other] = self.fields.get_disjoint_mut([first, second]).expect("two");
                    one.values.share_range(&mut other.values);
                }
            }
        }
    }

    /// Whether it has this shape, and every value in its range.
    pub fn admits(&self, text: &str) -> bool {
        self.signs.admit(text)
            && self
                .layout
                .read(text, &mut |field, value, context| self.fields[field].admits(value, context))
    }

    /// A new input with no last newline, more or less like its `parent`. If it `may_stray`, only its
    /// layout is sure to be right. `None` if this try fails.
    pub fn draw(&self, parent: &str, may_stray: bool, random: &mut Random) -> Option<String> {
        let mut drawer = Drawer::new(&self.fields, self.filling(parent), may_stray, random);
        let text = self.layout.write(&mut |field, context| drawer.next(field, context))?;
        (may_stray || self.admits(&text)).then_some(text)
    }

    fn filling(&self, text: &str) -> Option<Filling> {
        let mut filling = vec![Vec::new(); self.fields.len()];
        let is_read = self.layout.read(text, &mut |field, value, _| {
            filling[field].push(value.to_owned());
            true
        });
        is_read.then_some(filling)
    }

    fn text_of(&self, filling: Filling) -> Option<String> {
        let mut rest = Vec::from_iter(filling.into_iter().map(Vec::into_iter));
        self.layout.write(&mut |field, _| rest[field].next())
    }
}

impl Field {
    fn learn(sightings: &[Sighting], counts: &[usize], keywords: Keywords) -> Field {
        let all = Vec::from_iter(sightings.iter().map(|own| own.value.as_str()));
        let seen = std::collections::BTreeSet::from_iter(all.iter().map(|&own| own.to_owned()));
        Field {
            values: Values::fit(&all, keywords),
            relations: relations::learn(sightings, counts),
            seen: seen.into_iter().collect(),
        }
    }

    fn admits(&self, value: &str, context: Context) -> bool {
        self.values.admits(value) && self.relations.iter().all(|own| own.holds(value, context))
    }
}
