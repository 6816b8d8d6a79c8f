//! Which lines of an output the task's own comparison rejects.

use crate::suite::compare::{lines, passes, without_ignored};
use crate::suite::settings::{Compare, Ignore, Match};
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::collections::BTreeSet;

/// From the first difference on. This keeps the work bounded.
const MOST_COMPARED: usize = 400;

/// Counted from 0. `line_of` gives the line of a byte of `actual`, from which prompts may have been cut.
pub fn wrong_lines(
    compare: &Compare,
    expected: &[u8],
    actual: &[u8],
    line_of: &dyn Fn(usize) -> usize,
) -> BTreeSet<usize> {
    // No one line is at fault where a pattern or a part is missing.
    if compare.matching != Match::Whole || passes(compare, expected, actual) {
        return BTreeSet::new();
    }
    let [wanted, got] = [expected, actual].map(|text| units(compare, text));
    let agree =
        |one: &Unit, other: &Unit| one.text == other.text || passes(compare, one.text, other.text);
    let same = wanted.iter().zip(&got).take_while(|(one, other)| agree(one, other)).count();
    let [wanted, got] = [&wanted, &got].map(|all| &all[same..all.len().min(same + MOST_COMPARED)]);
    let keys =
        [wanted, got].map(|all| Vec::from_iter(all.iter().map(|unit| key(compare, unit.text))));
    let mut wrong = BTreeSet::new();
    for change in capture_diff_slices(Algorithm::Myers, &keys[0], &keys[1]) {
        let (DiffTag::Insert | DiffTag::Replace, old, new) = change.as_tag_tuple() else {
            continue;
        };
        let mut spare = &wanted[old];
        for unit in &got[new] {
            match spare.iter().position(|own| agree(own, unit)) {
                Some(at) => spare = &spare[at + 1..],
                None => _ = wrong.insert(line_of(unit.start)),
            }
        }
    }
    wrong
}

/// A line, or a word where the ends of lines do not count.
struct Unit<'a> {
    text: &'a [u8],
    start: usize,
}

fn units<'a>(compare: &Compare, text: &'a [u8]) -> Vec<Unit<'a>> {
    let by_words = compare.ignores(Ignore::WhiteSpace) || compare.ignores(Ignore::Words);
    let body = if compare.ignores(Ignore::Ends) { text.trim_ascii() } else { text };
    let mut pieces =
        if by_words { body.split(u8::is_ascii_whitespace).collect() } else { lines(body) };
    pieces.retain(|piece| !by_words || !without_ignored(compare, piece).is_empty());
    let each = pieces
        .into_iter()
        .map(|piece| Unit { text: piece, start: piece.as_ptr().addr() - text.as_ptr().addr() });
    each.collect()
}

fn key(compare: &Compare, text: &[u8]) -> Vec<u8> {
    without_ignored(compare, text).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_task_rejects_is_marked() {
        for (settings, expected, actual, wanted) in [
            ("", "a\nb\nc\n", "a\nextra\nb\nc\n", &[1][..]),
            ("", "a\nb\nc\n", "a\nc\n", &[]),
            ("tolerance = 0.01", "1.00\n2.00\n3.00\n", "1.001\nextra\n2.001\n9\n", &[1, 3]),
            ("ignore = ['letter-case']", "a\nb\n", "A\nx\n", &[1]),
            ("ignore = ['white-space']", "1 2 3\n4\n", "1\n2  3\n5\n", &[2]),
            ("ignore = ['ends']", "a\nb", "\nx\nb\n\n", &[1]),
            ("match = 'contains'", "a\n", "b\n", &[]),
        ] {
            let line_of = |at: usize| actual[..at].matches('\n').count();
            let compare = toml::from_str(settings).unwrap();
            let found = wrong_lines(&compare, expected.as_bytes(), actual.as_bytes(), &line_of);
            assert_eq!(Vec::from_iter(found), wanted, "{settings}: {actual:?}");
        }
    }
}
