//! Finds the layout in which the examples take the fewest bits to write down.

use super::layout::{Count, Layout, Part, lines_of, stated_count};
use super::values::{Keywords, Values};
use std::collections::{BTreeMap, BTreeSet};

const MOST_EXAMPLES: usize = 24;
/// A longer example is used only if there is no other.
const SHORT_EXAMPLE: usize = 1500;
/// Of values looked at. Counted, so that the layout is the same on every machine.
const BUDGET: usize = 1_500_000;
const MOST_BLOCKS: usize = 8;
const MOST_WORDS: usize = 12;
const MOST_COMMANDS: usize = 12;
/// So few words, on every line, are each a value of its own, and no list.
const MOST_UNLISTED: usize = 3;
/// What it costs to have one more field.
const FIELD_BITS: f64 = 14.0;
/// For each list whose length is not stated, so that a count is preferred.
const OPEN_BITS: f64 = 2.0;

/// What is left of one example, or of one item of a list.
#[derive(Clone)]
struct Cursor<'a> {
    scope: Vec<&'a str>,
    /// Lines or words.
    rest: &'a [&'a str],
}

#[derive(Clone, Default)]
struct Guess {
    parts: Vec<Part>,
    bits: f64,
}

impl Guess {
    fn of(part: Part, bits: f64) -> Guess {
        Guess { parts: vec![part], bits }
    }

    fn then(mut self, next: Guess) -> Guess {
        self.parts.extend(next.parts);
        Guess { parts: self.parts, bits: self.bits + next.bits }
    }
}

/// How many lines each item of a list has.
#[derive(Clone, Copy)]
struct Height {
    lines: usize,
    /// The word of its first line that says how many more.
    counted_by: Option<usize>,
}

pub fn layout(examples: &[&str], keywords: Keywords) -> Option<Layout> {
    let shortest = examples.iter().map(|text| text.len()).min()?;
    let mut short = examples.to_vec();
    short.retain(|text| text.len() <= SHORT_EXAMPLE.max(shortest));
    let sample = short.iter().step_by(short.len().div_ceil(MOST_EXAMPLES));
    let lines = Vec::from_iter(sample.map(|text| lines_of(text)));
    let cursors = Vec::from_iter(lines.iter().map(|rest| Cursor { scope: Vec::new(), rest }));
    let guess = Search { keywords, work_left: BUDGET }.blocks(&cursors, MOST_BLOCKS, 2)?;
    Some(Layout::new(guess.parts))
}

struct Search<'k> {
    keywords: Keywords<'k>,
    work_left: usize,
}

impl Search<'_> {
    /// All that is left, as at most so many lines or lists of lines, which nest no deeper than `depth`.
    fn blocks(&mut self, cursors: &[Cursor], most: usize, depth: usize) -> Option<Guess> {
        if cursors.iter().all(|own| own.rest.is_empty()) {
            return Some(Guess::default());
        }
        (most > 0 && self.work_left > 0).then_some(())?;
        let mut guesses = Vec::new();
        let counts = if depth > 0 { counts(cursors) } else { Vec::new() };
        let (stated, open): (Vec<_>, Vec<_>) =
            counts.into_iter().partition(|count| matches!(count, Count::Stated { .. }));
        guesses.extend(self.lists_of_lines(cursors, stated, most, depth));
        let (line, after) = self.line(cursors);
        guesses.extend(self.blocks(&after, most - 1, depth).map(|rest| line.then(rest)));
        guesses.extend(self.lists_of_lines(cursors, open, most, depth));
        cheapest(guesses)
    }

    fn lists_of_lines(
        &mut self,
        cursors: &[Cursor],
        counts: Vec<Count>,
        most: usize,
        depth: usize,
    ) -> Vec<Guess> {
        let mut guesses = Vec::new();
        let nested = [None, Some(0), Some(1)].into_iter().take(if depth > 1 { 3 } else { 1 });
        let heights =
            nested.flat_map(|counted_by| (1..=3).map(move |lines| Height { lines, counted_by }));
        for count in counts {
            for height in heights.clone() {
                let size = |rest: &[&str]| match height.counted_by {
                    None => Some(height.lines),
                    Some(at) => {
                        let word = rest.first()?.split_whitespace().nth(at)?;
                        stated_count([word].into_iter(), height.lines as i64)
                    }
                };
                let Some(list) = List::split(cursors, &count, &size) else { continue };
                // A line is a list of its own only where that uses up the input.
                let is_last = list.after.iter().all(|own| own.rest.is_empty());
                let Some(rest) = self.blocks(&list.after, (most - 1).min(3), depth) else {
                    continue;
                };
                let depth = if height.counted_by.is_some() && is_last { 1 } else { 0 };
                if let Some(body) = self.blocks(&list.items, height.lines + depth, depth) {
                    guesses.push(self.repeated(&list, count.clone(), body).then(rest));
                }
            }
        }
        guesses
    }

    fn repeated(&mut self, list: &List, count: Count, body: Guess) -> Guess {
        let bits = match &count {
            Count::Stated { factors, plus } => (factors.len() * 2) as f64 + plus.abs() as f64 * 2.0,
            Count::Open { .. } => {
                let lengths = Vec::from_iter(list.lengths.iter().map(usize::to_string));
                self.bits(&Vec::from_iter(lengths.iter().map(String::as_str)))
                    + OPEN_BITS * lengths.len() as f64
            }
        };
        Guess::of(Part::Repeat(count, body.parts), body.bits + bits)
    }

    /// The next line of each, and what is left after it.
    fn line<'a>(&mut self, cursors: &[Cursor<'a>]) -> (Guess, Vec<Cursor<'a>>) {
        let texts =
            Vec::from_iter(cursors.iter().map(|own| own.rest.first().copied().unwrap_or("")));
        let words =
            Vec::from_iter(texts.iter().map(|text| Vec::from_iter(text.split_whitespace())));
        let in_words = Vec::from_iter(
            cursors.iter().zip(&words).map(|(own, rest)| Cursor { scope: own.scope.clone(), rest }),
        );
        let by_words = match texts.iter().any(|text| is_prose(text)) {
            true => None,
            false => cheapest(self.words(&in_words).into_iter().chain(self.commands(&in_words))),
        };
        let guess = by_words.unwrap_or_else(|| Guess::of(Part::Text(0), self.bits(&texts)));
        let after = cursors.iter().zip(texts).zip(&words).map(|((own, text), words)| {
            let mut scope = own.scope.clone();
            let mut has_list = false;
            for (at, part) in guess.parts.iter().enumerate() {
                match part {
                    Part::Text(_) => scope.push(text),
                    Part::Word(_) => scope.push(words[if has_list { words.len() - 1 } else { at }]),
                    _ => has_list = true,
                }
            }
            Cursor { scope, rest: own.rest.get(1..).unwrap_or_default() }
        });
        let after = after.collect();
        (guess.then(Guess::of(Part::LineEnd, 0.0)), after)
    }

    /// Some words, and then perhaps a list, and a word that ends it.
    fn words(&mut self, cursors: &[Cursor]) -> Option<Guess> {
        let lengths = BTreeSet::from_iter(cursors.iter().map(|own| own.rest.len()));
        let (&fewest, is_fixed) = (lengths.first()?, lengths.len() == 1);
        let mut guesses = Vec::new();
        if is_fixed && fewest <= MOST_WORDS {
            guesses.push(self.columns(cursors, fewest));
        }
        for width in 0..=fewest.min(3) {
            let head = self.columns(cursors, width);
            let tails = Vec::from_iter(cursors.iter().map(|own| {
                let (head, rest) = own.rest.split_at(width);
                Cursor { scope: [&own.scope, head].concat(), rest }
            }));
            for count in counts(&tails) {
                if is_fixed && fewest <= MOST_UNLISTED && matches!(count, Count::Open { .. }) {
                    continue;
                }
                for size in 1..=3 {
                    let Some(list) = List::split(&tails, &count, &|_| Some(size)) else { continue };
                    let left = list.after[0].rest.len();
                    if left <= 1 && list.after.iter().all(|own| own.rest.len() == left) {
                        let body = self.columns(&list.items, size);
                        let repeated = self.repeated(&list, count.clone(), body);
                        guesses.push(
                            head.clone().then(repeated).then(self.columns(&list.after, left)),
                        );
                    }
                }
            }
        }
        cheapest(guesses)
    }

    /// Lines that start with one of a few words, on which it depends what follows.
    fn commands(&mut self, cursors: &[Cursor]) -> Option<Guess> {
        let mut tails: BTreeMap<&str, Vec<Cursor>> = BTreeMap::new();
        for own in cursors {
            let (word, rest) = own.rest.split_first()?;
            tails.entry(word).or_default().push(Cursor { scope: own.scope.clone(), rest });
        }
        let width = |own: &[Cursor]| BTreeSet::from_iter(own.iter().map(|own| own.rest.len()));
        let is_keyword = tails.keys().any(|word| self.keywords.has(word));
        let sets_width =
            width(cursors).len() > 1 && tails.values().all(|own| width(own).len() == 1);
        let is_repeated = tails.len() * 2 <= cursors.len();
        ((2..=MOST_COMMANDS).contains(&tails.len()) && (is_keyword || sets_width && is_repeated))
            .then_some(())?;
        let mut bits = (tails.len() as f64).log2() * cursors.len() as f64;
        let mut parts = Vec::new();
        for (word, own) in tails {
            let tail = self.words(&own)?;
            bits += tail.bits;
            parts.push((word.into(), tail.parts));
        }
        Some(Guess::of(Part::Command(0, parts), if is_keyword { bits / 2.0 } else { bits }))
    }

    fn columns(&mut self, cursors: &[Cursor], width: usize) -> Guess {
        let column = |at: usize| Vec::from_iter(cursors.iter().map(|own| own.rest[at]));
        let bits = (0..width).map(|at| self.bits(&column(at))).sum();
        Guess { parts: vec![Part::Word(0); width], bits }
    }

    fn bits(&mut self, values: &[&str]) -> f64 {
        self.work_left = self.work_left.saturating_sub(values.len() + 10);
        let fitted = Values::fit(values, self.keywords);
        FIELD_BITS + values.iter().map(|value| fitted.bits(value)).sum::<f64>()
    }
}

/// The start of each cursor, cut into the items of a list.
struct List<'a> {
    items: Vec<Cursor<'a>>,
    lengths: Vec<usize>,
    after: Vec<Cursor<'a>>,
}

impl<'a> List<'a> {
    /// `None` if they cannot be cut so, or if no list would have several items.
    fn split(
        cursors: &[Cursor<'a>],
        count: &Count,
        size: &dyn Fn(&[&str]) -> Option<usize>,
    ) -> Option<List<'a>> {
        let (mut pieces, mut lengths, mut after) = (Vec::new(), Vec::new(), Vec::new());
        for own in cursors {
            let (wanted, leaves) = match count {
                Count::Stated { factors, plus } => {
                    (Some(stated_count(factors.iter().map(|&at| own.scope[at]), *plus)?), 0)
                }
                Count::Open { leaves, .. } => (None, *leaves),
            };
            let (mut rest, mut length) = (own.rest, 0);
            while wanted.map_or(rest.len() > leaves, |wanted| length < wanted) {
                let item;
                (item, rest) = rest.split_at_checked(size(rest)?)?;
                pieces.push((own, item));
                length += 1;
            }
            (wanted.is_some() || rest.len() == leaves).then_some(())?;
            lengths.push(length);
            after.push((own, rest));
        }
        lengths.iter().any(|&length| length > 1).then_some(())?;
        let cursor = |(own, rest): (&Cursor<'a>, _)| Cursor { scope: own.scope.clone(), rest };
        let [items, after] = [pieces, after].map(|own| own.into_iter().map(cursor).collect());
        Some(List { items, lengths, after })
    }
}

/// What the length of a list that starts here could be.
fn counts(cursors: &[Cursor]) -> Vec<Count> {
    let is_small = |own: &Cursor, at: usize| {
        own.scope[at].parse::<usize>().is_ok_and(|count| count <= own.rest.len() + 1)
    };
    let places = 0..cursors.first().map_or(0, |own| own.scope.len());
    let small = Vec::from_iter(places.filter(|&at| cursors.iter().all(|own| is_small(own, at))));
    let mut counts = Vec::new();
    for (index, &place) in small.iter().enumerate() {
        counts.extend([0, -1, 1].map(|plus| Count::Stated { factors: vec![place], plus }));
        let products = small[..=index].iter().map(|&other| vec![other, place]);
        counts.extend(products.map(|factors| Count::Stated { factors, plus: 0 }));
    }
    counts.extend([0, 1].map(|leaves| Count::Open { field: 0, leaves }));
    counts
}

/// Whether its words cannot be put in another order, or its spaces may matter.
fn is_prose(line: &str) -> bool {
    let has_pairs = line.contains(['"', '(', '[', '{', '\\']) && line.contains(' ');
    let is_spaced = line.starts_with(char::is_whitespace) || line.contains("  ");
    has_pairs || is_spaced && line.split_whitespace().any(|word| word.parse::<f64>().is_err())
}

fn cheapest(guesses: impl IntoIterator<Item = Guess>) -> Option<Guess> {
    guesses.into_iter().min_by(|one, other| one.bits.total_cmp(&other.bits))
}
