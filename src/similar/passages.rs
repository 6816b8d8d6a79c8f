//! The lines of two programs that answer to each other.

use super::index::Index;
use crate::c::fingerprints::{Aspect, Fingerprint, LineRange};
use crate::results::Passage;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A passage goes on over this many lines that match nothing, such as braces and comments.
const LONGEST_GAP: usize = 3;
/// A statement that is repeated more often than this is looked for only near the last match.
const MOST_PLACES: usize = 8;

/// For programs whose files are the same.
pub fn whole([left, right]: [&[&str]; 2]) -> Vec<[Passage; 2]> {
    let each = left.iter().enumerate().filter_map(|(file, text)| {
        let other =
            right.iter().position(|own| own.trim_end().lines().eq(text.trim_end().lines()))?;
        Some([file, other].map(|file| Passage {
            file,
            first_line: 1,
            last_line: text.lines().count(),
        }))
    });
    each.collect()
}

/// By statements and comments, or if none is shared, by whatever is.
pub fn matching(both: [&[Fingerprint]; 2], index: &Index) -> Vec<[Passage; 2]> {
    let is_exact = |own: &&Fingerprint| {
        matches!(own.aspect, Aspect::Logic | Aspect::Wording | Aspect::Comments)
    };
    let exact = both.map(|all| Vec::from_iter(all.iter().filter(is_exact).copied()));
    Some(aligned([&exact[0], &exact[1]], index))
        .filter(|own| !own.is_empty())
        .unwrap_or_else(|| aligned(both, index))
}

/// Each statement on the left goes with the one on the right that shares most with it.
fn aligned([left, right]: [&[Fingerprint]; 2], index: &Index) -> Vec<[Passage; 2]> {
    let on_right = grouped(right.iter().map(|each| (each.hash, each.place)));
    let counted = left.iter().filter(|each| index.weight(each.hash) > 0);
    let mut matches: Vec<[Passage; 2]> = Vec::new();
    for (place, hashes) in grouped(counted.map(|each| (each.place, each.hash))) {
        let last = matches.last().map(|[_, last]| *last);
        let mut shared = BTreeMap::<LineRange, u64>::new();
        for hash in hashes {
            let places = on_right.get(&hash).map_or(&[][..], Vec::as_slice);
            for &other in nearby(places, last) {
                *shared.entry(other).or_default() += index.weight(hash);
            }
        }
        let best = shared.into_iter().max_by_key(|&(other, weight)| {
            let distance = last.map(|last| other.first_line.abs_diff(last.last_line + 1));
            (weight, Reverse(distance), Reverse(other))
        });
        if let Some((other, _)) = best {
            add(&mut matches, [place, other]);
        }
    }
    matches
}

fn grouped<K: Ord, V: Ord>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<K, Vec<V>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups.values_mut().for_each(|values| values.sort_unstable());
    groups
}

fn nearby(places: &[LineRange], last: Option<Passage>) -> &[LineRange] {
    let next = last.map_or(0, |last| {
        places.partition_point(|place| (place.file, place.first_line) < (last.file, last.last_line))
    });
    let start = next.min(places.len().saturating_sub(MOST_PLACES));
    &places[start..places.len().min(start + MOST_PLACES)]
}

/// As part of the last match, if it is close to that on both sides.
fn add(matches: &mut Vec<[Passage; 2]>, places: [LineRange; 2]) {
    match matches.last_mut() {
        Some(last) if last.iter().zip(places).all(|(passage, place)| is_close(passage, place)) => {
            for (passage, place) in last.iter_mut().zip(places) {
                passage.first_line = passage.first_line.min(place.first_line);
                passage.last_line = passage.last_line.max(place.last_line);
            }
        }
        _ => matches.push(places.map(|LineRange { file, first_line, last_line }| Passage {
            file,
            first_line,
            last_line,
        })),
    }
}

fn is_close(passage: &Passage, place: LineRange) -> bool {
    passage.file == place.file
        && place.first_line <= passage.last_line + 1 + LONGEST_GAP
        && passage.first_line <= place.last_line + 1 + LONGEST_GAP
}
