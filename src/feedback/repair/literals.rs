//! Works out what a program's literals would have to be, for its values to make the right outputs.
//!
//! A literal has one text in all outputs, and the values stay as they are. So an answer can get into
//! a literal only where few tests reach it, and [`is_honest`] sees to that.

use super::trace::{Literal, Piece, Trace};
use std::collections::BTreeMap;

/// How much longer a literal may get.
const MOST_GROWTH: usize = 40;
const MOST_CHANGED_LITERALS: usize = 16;
/// The search goes one call deeper for each literal.
const MOST_LITERALS: usize = 400;
/// Counted in pieces and texts that are tried.
const MOST_STEPS: usize = 40_000;
/// What it costs to touch one more statement, in characters changed.
const STATEMENT_COST: usize = 4;

/// New text for one literal.
#[derive(Debug, Clone)]
pub struct Rewrite {
    /// An index into the trace's literals.
    pub literal: usize,
    pub text: Vec<u8>,
    /// Rewrites in one statement, and those that make the same change, are one edit.
    pub edit: usize,
    difference: Difference,
    cost: usize,
}

/// What a rewrite does, wherever it does it.
#[derive(Debug, Clone, PartialEq)]
enum Difference {
    LetterCase,
    /// The words go, and only white space is left.
    Unlabelled,
    /// A statement that has no values goes.
    Removal,
    Replacement {
        old: Vec<u8>,
        new: Vec<u8>,
    },
}

/// The least change that gives every target, in at most this many edits.
pub fn solve(trace: &Trace, targets: &[&[u8]], most_edits: usize) -> Option<Vec<Rewrite>> {
    if trace.literals.len() > MOST_LITERALS || most_edits == 0 {
        return None;
    }
    let mut solver = Solver {
        trace,
        targets,
        most_edits,
        texts: vec![None; trace.literals.len()],
        rewrites: Vec::new(),
        best: None,
        steps_left: MOST_STEPS,
    };
    solver.go_on(Place::default());
    solver.best
}

/// Whether a rewrite brings in words, and so may hide a fault that lies elsewhere.
pub fn adds_words(trace: &Trace, rewrite: &Rewrite) -> bool {
    added(&trace.literals[rewrite.literal].text, &rewrite.text, u8::is_ascii_alphabetic) > 0
}

/// The format of each statement that has a rewrite, and the edit that it belongs to.
pub fn formats(trace: &Trace, rewrites: &[Rewrite]) -> BTreeMap<usize, (usize, Vec<u8>)> {
    let mut formats = BTreeMap::new();
    for rewrite in rewrites {
        formats.entry(trace.literals[rewrite.literal].print).or_insert((rewrite.edit, Vec::new()));
    }
    for (index, literal) in trace.literals.iter().enumerate() {
        let Some((_, format)) = formats.get_mut(&literal.print) else { continue };
        let rewrite = rewrites.iter().find(|rewrite| rewrite.literal == index);
        for &byte in rewrite.map_or(&literal.text, |rewrite| &rewrite.text) {
            format.extend(std::iter::repeat_n(byte, if byte == b'%' { 2 } else { 1 }));
        }
        format.extend(&literal.conversion);
    }
    formats
}

/// No digit is ever added. Nor is much else that can be seen, unless several tests agree on it.
fn is_honest(literal: &Literal, new: &[u8]) -> bool {
    let visible = added(&literal.text, new, |byte| !byte.is_ascii_whitespace());
    let most_visible = if literal.uses > 1 { MOST_GROWTH } else { literal.text.len().div_ceil(5) };
    added(&literal.text, new, u8::is_ascii_digit) == 0 && visible <= most_visible
}

/// How many more of such characters the new text has, letter case aside.
fn added(old: &[u8], new: &[u8], counts: fn(&u8) -> bool) -> usize {
    let mut spare = old.to_ascii_lowercase();
    let mut count = 0;
    for byte in new.iter().filter(|byte| counts(byte)) {
        match spare.iter().position(|own| own.eq_ignore_ascii_case(byte)) {
            Some(at) => spare[at] = 0,
            None => count += 1,
        }
    }
    count
}

/// How far the outputs have been matched.
#[derive(Clone, Copy, Default)]
struct Place {
    output: usize,
    piece: usize,
    /// In the target.
    byte: usize,
}

struct Solver<'a> {
    trace: &'a Trace,
    targets: &'a [&'a [u8]],
    most_edits: usize,
    /// The text that each literal has been given so far.
    texts: Vec<Option<&'a [u8]>>,
    rewrites: Vec<Rewrite>,
    best: Option<Vec<Rewrite>>,
    steps_left: usize,
}

impl<'a> Solver<'a> {
    fn go_on(&mut self, start: Place) {
        let Some(place) = self.match_known(start) else { return };
        let Some(pieces) = self.trace.outputs.get(place.output) else {
            self.best = Some(self.rewrites.clone());
            return;
        };
        let Piece::Literal(index) = pieces[place.piece] else { return };
        let rest = &self.targets[place.output][place.byte..];
        let old = &self.trace.literals[index].text;
        if rest.starts_with(old) {
            self.texts[index] = Some(old);
            self.go_on(place);
        }
        let mut lengths: Vec<usize> = (0..=rest.len().min(old.len() + MOST_GROWTH)).collect();
        lengths.sort_by_key(|length| length.abs_diff(old.len()));
        for new in lengths.into_iter().map(|length| &rest[..length]).filter(|new| new != old) {
            self.texts[index] = Some(new);
            if self.match_known(place).is_some()
                && let Some(rewrite) = self.rewrite(index, new)
            {
                self.rewrites.push(rewrite);
                self.go_on(place);
                self.rewrites.pop();
            }
        }
        self.texts[index] = None;
    }

    /// Goes as far as the next literal that has no text yet, or past the last output.
    fn match_known(&mut self, mut place: Place) -> Option<Place> {
        while let Some(pieces) = self.trace.outputs.get(place.output) {
            self.steps_left = self.steps_left.checked_sub(1)?;
            let rest = &self.targets[place.output][place.byte..];
            let text = match pieces.get(place.piece) {
                None if rest.is_empty() => {
                    place = Place { output: place.output + 1, ..Place::default() };
                    continue;
                }
                None => return None,
                Some(Piece::Value(text)) => text,
                Some(&Piece::Literal(index)) => match self.texts[index] {
                    Some(text) => text,
                    None => break,
                },
            };
            rest.strip_prefix(text)?;
            place.piece += 1;
            place.byte += text.len();
        }
        Some(place)
    }

    /// `None` if it is not allowed, or cannot lead to less change than the best so far.
    fn rewrite(&self, index: usize, new: &[u8]) -> Option<Rewrite> {
        let literals = &self.trace.literals;
        let literal = &literals[index];
        if self.rewrites.len() == MOST_CHANGED_LITERALS {
            return None;
        }
        let is_whole = literal.conversion.is_empty()
            && (index == 0 || literals[index - 1].print != literal.print);
        let difference = difference(&literal.text, new, is_whole);
        let fellow =
            self.rewrites.iter().find(|other| literals[other.literal].print == literal.print);
        let twin = self.rewrites.iter().find(|other| other.difference == difference);
        let edit_count = self.rewrites.iter().map(|other| other.edit + 1).max().unwrap_or(0);
        let edit = fellow.or(twin).map_or(edit_count, |other| other.edit);
        let size = match &difference {
            Difference::Replacement { old, new } if twin.is_none() => {
                1 + old.len().min(3) + new.len()
            }
            Difference::Unlabelled if twin.is_none() => 4 + new.len(),
            _ => 1,
        };
        let cost = size + if fellow.is_some() { 0 } else { STATEMENT_COST };
        let is_cheaper =
            self.best.as_ref().is_none_or(|best| total(&self.rewrites) + cost < total(best));
        (edit < self.most_edits && is_cheaper && is_honest(literal, new)).then(|| Rewrite {
            literal: index,
            text: new.into(),
            edit,
            difference,
            cost,
        })
    }
}

fn total(rewrites: &[Rewrite]) -> usize {
    rewrites.iter().map(|rewrite| rewrite.cost).sum()
}

fn difference(old: &[u8], new: &[u8], is_whole: bool) -> Difference {
    if new.is_empty() && is_whole {
        return Difference::Removal;
    }
    if new.trim_ascii().is_empty() && old.iter().any(u8::is_ascii_alphabetic) {
        return Difference::Unlabelled;
    }
    if old.eq_ignore_ascii_case(new) {
        return Difference::LetterCase;
    }
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let [old, new] = [old, new].map(|text| &text[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    Difference::Replacement {
        old: old[..old.len() - end].into(),
        new: new[..new.len() - end].into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The format that one statement, which prints `old` and then a value, would need.
    fn mended(old: &str, values: &[&str], targets: &[&str]) -> Option<String> {
        let before =
            Literal { print: 0, text: old.into(), conversion: "%d".into(), uses: values.len() };
        let after = Literal { text: Vec::new(), conversion: Vec::new(), ..before };
        let outputs = values
            .iter()
            .map(|&value| vec![Piece::Literal(0), Piece::Value(value.into()), Piece::Literal(1)]);
        let trace = Trace { literals: vec![before, after], outputs: outputs.collect() };
        let targets: Vec<&[u8]> = targets.iter().map(|target| target.as_bytes()).collect();
        let (_, format) = formats(&trace, &solve(&trace, &targets, 1)?).remove(&0)?;
        Some(String::from_utf8(format).unwrap())
    }

    #[test]
    fn text_is_mended_around_the_values() {
        assert_eq!(
            mended("Total ", &["3", "12"], &["Sum: 3%\n", "Sum: 12%\n"]).unwrap(),
            "Sum: %d%%\n"
        );
        assert_eq!(mended("Sun: ", &["3"], &["Sum: 3\n"]).unwrap(), "Sum: %d\n");
    }

    #[test]
    fn an_answer_is_never_pasted_in() {
        assert_eq!(mended("", &["3", "5"], &["3\n", "6\n"]), None);
        assert_eq!(mended("", &["2", "5"], &["12\n", "15\n"]), None);
        assert_eq!(mended("", &["7"], &["7 is prime\n"]), None);
    }
}
