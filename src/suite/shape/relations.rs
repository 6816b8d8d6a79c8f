//! What always holds between a value and those before it, such as `k <= n` or a list's order.

use super::layout::{Context, Earlier, InScope};
use super::numbers::{ONE, parse};

/// The chance at or below which a relation is taken to be a rule of the task. Equal values bring
/// out many mistakes, so it takes more to rule them out.
const ORDER_CHANCE: f64 = 0.1;
const DIFFERENCE_CHANCE: f64 = 0.01;
const MOST_WEIGHED: usize = 200;
const MOST_STAND_INS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    AtMost,
    AtLeast,
    Differs,
    /// It has as many characters as the other's value.
    LengthIs,
    SameLength,
}

#[derive(Clone, Copy)]
pub enum Relation {
    /// With the value at this place in the scope.
    To(Link, usize),
    ToLast(Link),
    /// No two in a list are the same.
    Distinct,
}

/// A value in an example.
#[derive(Clone)]
pub struct Sighting {
    example: usize,
    pub value: String,
    scope: Vec<InScope>,
    last: Option<String>,
    /// How many stand before it in its list, unless it is one of them again.
    new_after: Option<usize>,
}

impl Sighting {
    pub fn new(example: usize, value: &str, Context { scope, earlier }: Context) -> Sighting {
        Sighting {
            example,
            value: value.into(),
            scope: scope.into(),
            last: earlier.last.clone(),
            new_after: (!earlier.all.contains(value)).then_some(earlier.all.len()),
        }
    }
}

impl Link {
    fn holds(self, value: &str, other: &str) -> bool {
        let numbers = || parse(value).zip(parse(other));
        match self {
            Link::AtMost => numbers().is_some_and(|(own, other)| own <= other),
            Link::AtLeast => numbers().is_some_and(|(own, other)| own >= other),
            Link::Differs => value != other,
            Link::LengthIs => parse(other) == Some(value.chars().count() as i128 * ONE),
            Link::SameLength => value.chars().count() == other.chars().count(),
        }
    }
}

impl Relation {
    /// The link, and the value at its other end.
    pub fn link<'a>(self, scope: &'a [InScope], last: Option<&'a str>) -> Option<(Link, &'a str)> {
        match self {
            Relation::To(link, place) => Some((link, &scope.get(place)?.value)),
            Relation::ToLast(link) => Some((link, last?)),
            Relation::Distinct => None,
        }
    }

    pub fn holds(self, value: &str, Context { scope, earlier }: Context) -> bool {
        let Earlier { last, all } = earlier;
        match self.link(scope, last.as_deref()) {
            Some((link, other)) => link.holds(value, other),
            None => !matches!(self, Relation::Distinct) || !all.contains(value),
        }
    }
}

/// Those that hold every time, and hardly by chance. `counts` are fields.
pub fn learn(sightings: &[Sighting], counts: &[usize]) -> Vec<Relation> {
    let Some(first) = sightings.first() else { return Vec::new() };
    let links = [Link::AtMost, Link::AtLeast, Link::Differs, Link::SameLength, Link::LengthIs];
    let are_numbers = sightings.iter().all(|own| parse(&own.value).is_some());
    let to_scope = (0..first.scope.len()).flat_map(|at| links.map(|link| Relation::To(link, at)));
    let candidates = to_scope.chain(links[..4].iter().map(|&link| Relation::ToLast(link)));
    let mut relations = Vec::from_iter(candidates.filter(|&relation| {
        let holds = |own: &Sighting, value: &str| {
            relation
                .link(&own.scope, own.last.as_deref())
                .is_none_or(|(link, other)| link.holds(value, other))
        };
        sightings.iter().all(|own| holds(own, &own.value))
            && match relation {
                // An index or a part of a list is more likely meant than not.
                Relation::To(Link::AtMost, at) if counts.contains(&first.scope[at].field) => true,
                Relation::To(Link::LengthIs, _) if !are_numbers => true,
                Relation::To(Link::SameLength, _) | Relation::ToLast(Link::SameLength)
                    if are_numbers =>
                {
                    false
                }
                Relation::To(Link::Differs, _) | Relation::ToLast(Link::Differs) => {
                    chance(sightings, true, &holds) <= DIFFERENCE_CHANCE
                }
                _ => chance(sightings, false, &holds) <= ORDER_CHANCE,
            }
    }));
    relations.extend(are_distinct(sightings).then_some(Relation::Distinct));
    relations
}

/// That it would hold every time, if each value were any of the field's.
fn chance(
    sightings: &[Sighting],
    from_other_examples: bool,
    holds: &dyn Fn(&Sighting, &str) -> bool,
) -> f64 {
    let spread = |most: usize| sightings.iter().step_by(sightings.len().div_ceil(most));
    let each = spread(MOST_WEIGHED).map(|own| {
        let others = spread(MOST_STAND_INS)
            .filter(|other| !from_other_examples || other.example != own.example);
        let held = others.clone().filter(|other| holds(own, &other.value)).count();
        (held + 1) as f64 / (others.count() + 1) as f64
    });
    each.product()
}

/// How often two examples share a value tells how often a list would repeat one.
fn are_distinct(sightings: &[Sighting]) -> bool {
    let Some(pairs) = sightings.iter().map(|own| own.new_after).sum::<Option<usize>>() else {
        return false;
    };
    let sample = Vec::from_iter(sightings.iter().step_by(sightings.len().div_ceil(MOST_WEIGHED)));
    let across = sample.iter().flat_map(|one| {
        sample
            .iter()
            .filter(|other| other.example > one.example)
            .map(|other| other.value == one.value)
    });
    let equal_share =
        across.clone().filter(|&is_equal| is_equal).count() as f64 / across.count().max(1) as f64;
    (1.0 - equal_share).powf(pairs as f64) <= DIFFERENCE_CHANCE
}
