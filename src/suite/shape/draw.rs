//! Chooses the values of a new input: bounds, zeros, equal values, orders and near misses.

use super::layout::Context;
use super::numbers::{Numbers, ONE, parse};
use super::relations::{Link, Relation};
use super::values::Values;
use super::words::{Letters, Piece};
use super::{Field, Filling};
use crate::suite::generate::Random;
use rand::RngExt;
use rand::seq::IndexedRandom;

const MOST_TRIES: usize = 12;
/// Of the input's last values, for one that echoes them.
const MOST_RECALLED: usize = 8;

/// How a field's values are chosen, all through one input.
#[derive(Clone, Copy)]
enum Style {
    /// As in the parent.
    Kept,
    /// The same, but for about one value, which is a little different.
    Nudged,
    Least,
    Most,
    Ends,
    /// At most this many steps from 0, or from the nearest to it.
    Small(i128),
    Negative,
    /// As likely to have any number of digits.
    Scaled,
    Uniform,
    /// A power of 10 or of 2, or next to one.
    Round,
    /// As in some example.
    Seen,
    /// An earlier value again, or one made from two of them.
    Echo,
    /// Each is this many steps from the last, at most.
    Sloping(i128),
}

const STYLES: [Style; 22] = {
    use Style::*;
    [
        Least,
        Most,
        Ends,
        Small(1),
        Small(2),
        Small(3),
        Small(5),
        Small(10),
        Small(10),
        Small(30),
        Small(120),
        Negative,
        Scaled,
        Scaled,
        Uniform,
        Round,
        Seen,
        Echo,
        Echo,
        Sloping(0),
        Sloping(2),
        Sloping(-2),
    ]
};

pub struct Drawer<'a> {
    fields: &'a [Field],
    /// By field.
    plans: Vec<Plan>,
    recent: Vec<String>,
    random: &'a mut Random,
}

struct Plan {
    style: Style,
    strays: bool,
    parent: Vec<String>,
    drawn: usize,
}

impl<'a> Drawer<'a> {
    pub fn new(
        fields: &'a [Field],
        parent: Option<Filling>,
        may_stray: bool,
        random: &'a mut Random,
    ) -> Drawer<'a> {
        let shared = pick(&STYLES, random);
        let changed = random.random_range(0..fields.len().max(1));
        let way = random.random_range(0..if parent.is_some() { 5 } else { 2 });
        let may_stray = may_stray && random.random_bool(0.6);
        let parents = parent.unwrap_or_else(|| vec![Vec::new(); fields.len()]);
        let plans = parents.into_iter().enumerate().map(|(field, parent)| {
            let is_changed = field == changed || random.random_bool(0.25);
            let style = match way {
                0 if !is_changed || random.random_bool(0.5) => shared,
                0 | 1 => pick(&STYLES, random),
                2 if is_changed => pick(&STYLES, random),
                3 | 4 if is_changed => Style::Nudged,
                _ => Style::Kept,
            };
            Plan { style, strays: may_stray && is_changed, parent, drawn: 0 }
        });
        Drawer { fields, plans: plans.collect(), recent: Vec::new(), random }
    }

    pub fn next(&mut self, index: usize, context: Context) -> Option<String> {
        let field = &self.fields[index];
        let Plan { mut style, strays, ref parent, drawn } = self.plans[index];
        let inherited = parent.get(drawn % parent.len().max(1)).cloned();
        if matches!(style, Style::Nudged)
            && !self.random.random_ratio(1, parent.len().clamp(1, 20) as u32)
        {
            style = Style::Kept;
        }
        self.plans[index].drawn += 1;
        let relations = if strays { &[][..] } else { &field.relations };
        let value = (0..MOST_TRIES).find_map(|tries| {
            let style = match tries {
                0 => style,
                1..=3 if matches!(style, Style::Nudged | Style::Echo) => style,
                1..=7 => Style::Small(tries as i128 * tries as i128),
                _ => Style::Uniform,
            };
            let value = match (style, &inherited) {
                (Style::Kept, Some(value)) => value.clone(),
                (Style::Seen, _) => field.seen.choose(self.random)?.clone(),
                _ => {
                    let near = Near { inherited: inherited.as_deref(), context, relations, strays };
                    self.value(&field.values, style, near)?
                }
            };
            (strays || field.admits(&value, context)).then_some(value)
        })?;
        self.recent.push(value.clone());
        Some(value)
    }

    fn value(&mut self, values: &Values, style: Style, near: Near) -> Option<String> {
        match values {
            Values::Numbers(numbers) => {
                let range = near.within(if near.strays { numbers.widened() } else { *numbers })?;
                Some(range.write(self.number(range, style, near)))
            }
            Values::Choice(words) => match (style, &near.context.earlier.last) {
                (Style::Sloping(0), Some(last)) => Some(last.clone()),
                _ => words.choose(self.random).cloned(),
            },
            Values::Letters(letters) => self.word(letters, style, near),
            Values::Forms(forms) => {
                let form = forms.forms.choose(self.random)?;
                let near = Near { inherited: None, relations: &[], ..near };
                let pieces = form.iter().map(|piece| {
                    let style = if self.random.random_bool(0.5) {
                        style
                    } else {
                        pick(&STYLES, self.random)
                    };
                    match piece {
                        Piece::Exactly(text) => Some(text.clone()),
                        Piece::Number(numbers) => {
                            Some(numbers.write(self.number(*numbers, style, near)))
                        }
                        Piece::Letters => self.word(&forms.letters, style, near),
                    }
                });
                pieces.collect()
            }
        }
    }

    fn number(&mut self, range: Numbers, style: Style, near: Near) -> i128 {
        let Numbers { least, most, step, .. } = range;
        let random = &mut *self.random;
        let origin = range.nearest(0);
        let unit = if random.random_bool(0.5) { step } else { step.max(ONE) };
        let around = |centre: i128, reach: i128, random: &mut Random| {
            let centre = centre.clamp(least, most);
            let steps = |to: i128| (to / unit).min(reach);
            centre + unit * random.random_range(-steps(centre - least)..=steps(most - centre))
        };
        let scale = 1 << random.random_range(0..=((most - least) / unit + 1).ilog2() + 1);
        let last = near.context.earlier.last.as_deref().and_then(parse);
        let recent = self.recent.iter().rev().take(MOST_RECALLED).filter_map(|own| parse(own));
        let recent = Vec::from_iter(recent);
        range.nearest(match (style, last) {
            (Style::Least, _) => least,
            (Style::Most, _) => most,
            (Style::Ends, _) => pick(&[least, least + step, most - step, most], random),
            (Style::Small(reach), _) => around(origin, reach, random),
            (Style::Negative, _) => -around(origin, 10, random).abs() - step,
            (Style::Uniform, _) => random.random_range(least..=most),
            (Style::Round, _) => {
                let base: i128 = pick(&[2, 10], random);
                let top = (most.max(-least) / ONE + 1).ilog(base);
                around(base.pow(random.random_range(0..=top)) * ONE, 1, random)
            }
            (Style::Nudged, _) => {
                let reach = pick(&[1, 1, 2, 10], random);
                around(near.inherited.and_then(parse).unwrap_or(origin), reach, random)
            }
            (Style::Echo, _) if !recent.is_empty() => {
                let [one, other] = [pick(&recent, random), pick(&recent, random)];
                let product = (one / ONE).saturating_mul(other);
                let made =
                    [one, one, one, one + other, one - other, product, one * 2, one / 2, -one];
                around(pick(&made, random), pick(&[0, 0, 1], random), random)
            }
            (Style::Sloping(slope), Some(last)) => {
                last + slope.signum() * unit * random.random_range(0..=slope.abs())
            }
            (Style::Sloping(_), None) => around(origin, 12, random),
            _ => around(origin, scale, random),
        })
    }

    fn word(&mut self, letters: &Letters, style: Style, near: Near) -> Option<String> {
        let (least, most) = letters.lengths.clone().into_inner();
        let lengths =
            if near.strays { Numbers::between(1, most * 4) } else { Numbers::between(least, most) };
        let free = (self.number(lengths, style, Near { inherited: None, ..near }) / ONE) as usize;
        let random = &mut *self.random;
        let model = match style {
            Style::Nudged => near.inherited,
            Style::Echo | Style::Sloping(_) => self.recent.last().map(String::as_str),
            _ => None,
        };
        let kinds = pick(&[1, 2, 2, 3, letters.alphabet.len()], random);
        let few = Vec::from_iter(letters.alphabet.sample(random, kinds).copied());
        let mut word =
            Vec::from_iter(model.filter(|own| letters.admits(own)).unwrap_or_default().chars());
        let is_copy = !word.is_empty();
        if is_copy {
            let at = random.random_range(0..word.len());
            match random.random_range(0..6) {
                0 => word.reverse(),
                1 => word.insert(at, word[at]),
                2 => drop(word.remove(at)),
                3 if !matches!(style, Style::Nudged) => {}
                _ => word[at] = *few.choose(random)?,
            }
        }
        let length = near.length().unwrap_or(if is_copy { word.len() } else { free });
        (length <= super::MOST_BYTES).then_some(())?;
        word.truncate(length);
        while word.len() < length {
            word.push(*few.choose(random)?);
        }
        match random.random_range(0..8) {
            0 if !is_copy => word.sort(),
            1 if !is_copy => (0..length / 2).for_each(|at| word[length - 1 - at] = word[at]),
            _ => {}
        }
        if length > 1 && !letters.first.contains(&word[0]) {
            word[0] = *letters.first.choose(random)?;
        }
        Some(word.into_iter().collect())
    }
}

/// What one value is chosen by.
#[derive(Clone, Copy)]
struct Near<'a> {
    /// The parent's, in the same place.
    inherited: Option<&'a str>,
    context: Context<'a>,
    relations: &'a [Relation],
    strays: bool,
}

impl Near<'_> {
    fn links(&self) -> impl Iterator<Item = (Link, &str)> {
        let Context { scope, earlier } = self.context;
        self.relations.iter().filter_map(|own| own.link(scope, earlier.last.as_deref()))
    }

    /// In characters, if a relation sets it.
    fn length(&self) -> Option<usize> {
        self.links().find_map(|(link, other)| match link {
            Link::LengthIs => other.parse().ok(),
            Link::SameLength => Some(other.chars().count()),
            _ => None,
        })
    }

    /// The part of the range that the relations leave.
    fn within(&self, range: Numbers) -> Option<Numbers> {
        let (mut least, mut most) = (range.least, range.most);
        for (link, other) in self.links() {
            match link {
                Link::AtMost => most = most.min(parse(other)?),
                Link::AtLeast => least = least.max(parse(other)?),
                _ => {}
            }
        }
        if let Some(digits @ 1..=19) = self.length().filter(|_| range.step >= ONE) {
            let limit = 10i128.pow(digits as u32) * ONE;
            (least, most) =
                (least.max(if digits > 1 { limit / 10 } else { 0 }), most.min(limit - ONE));
        }
        let mut within = range;
        (within.least, within.most) = (range.nearest(least + range.step - 1), range.nearest(most));
        (within.least <= within.most).then_some(within)
    }
}

fn pick<T: Copy>(items: &[T], random: &mut Random) -> T {
    items[random.random_range(0..items.len())]
}
