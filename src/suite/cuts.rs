//! Cuts for a task of which nothing is known: whole lines, then words, then smaller numbers.

use super::task::{Cuts, Shrinker};
use std::ops::Range;

/// How many of an input's first numbers are tried as the count of what was cut.
const MOST_COUNTS: usize = 3;
/// No more are tried in one round than any budget of runs allows.
const MOST_CUTS_OF_A_KIND: usize = 1000;

pub struct TextShrinker;

/// Replacements of parts of an input, in order and apart.
type Edit = Vec<(Range<usize>, String)>;

/// A whole number in an input.
struct Number {
    span: Range<usize>,
    value: i64,
}

impl Shrinker for TextShrinker {
    fn cuts<'a>(&self, input: &'a [u8]) -> Cuts<'a> {
        let words = words_of(input);
        let numbers: Vec<Number> = words
            .iter()
            .filter_map(|word| number_in(input, word))
            .take(MOST_CUTS_OF_A_KIND)
            .collect();
        let lines = lines_of(input);
        let mut edits = Vec::new();
        for stretch in stretches(lines.len()).take(MOST_CUTS_OF_A_KIND) {
            let span = lines[stretch.start].start..lines[stretch.end - 1].end;
            edits.extend(removals(span, stretch.len(), lines.len(), &numbers));
        }
        for stretch in stretches(words.len()).take(MOST_CUTS_OF_A_KIND) {
            let span = with_its_spaces(&words, &stretch);
            edits.extend(removals(span, stretch.len(), words.len(), &numbers));
        }
        for Number { span, value } in &numbers {
            let smaller = [0, 1, value / 2, value - value.signum()].into_iter();
            let smaller = smaller.filter(|other| other.unsigned_abs() < value.unsigned_abs());
            edits.extend(smaller.map(|other| vec![(span.clone(), other.to_string())]));
        }
        for word in words.iter().filter(|word| word.len() > 1).take(MOST_CUTS_OF_A_KIND) {
            edits.extend(halves(input, word).map(|half| vec![(half, String::new())]));
        }
        Cuts { count: edits.len(), make: Box::new(move |index| edited(input, &edits[index])) }
    }
}

/// Stretches of a list of this length, from the whole down to one item.
pub fn stretches(items: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths =
        std::iter::successors(Some(items.next_power_of_two()), |&length| Some(length / 2));
    lengths.take_while(|&length| length > 0).flat_map(move |length| {
        let starts = (0..items).step_by(length.div_ceil(2)).rev();
        starts.map(move |start| start..items.min(start + length))
    })
}

/// The list with each of its [`stretches`] cut out.
pub fn with_a_cut<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    stretches(items.len()).map(|cut| [&items[..cut.start], &items[cut.end..]].concat()).collect()
}

/// The plain cut, and the cut with each earlier number lowered that may count what was removed.
fn removals(span: Range<usize>, removed: usize, of: usize, numbers: &[Number]) -> Vec<Edit> {
    let cut = (span.clone(), String::new());
    let mut edits = vec![vec![cut.clone()]];
    for count in numbers.iter().take(MOST_COUNTS) {
        if count.span.end <= span.start && (removed as i64..of as i64).contains(&count.value) {
            edits.push(vec![
                (count.span.clone(), (count.value - removed as i64).to_string()),
                cut.clone(),
            ]);
        }
    }
    edits
}

/// Takes the white space before the words, so that the line's end stays.
fn with_its_spaces(words: &[Range<usize>], stretch: &Range<usize>) -> Range<usize> {
    let end = words[stretch.end - 1].end;
    match stretch.start.checked_sub(1) {
        Some(before) => words[before].end..end,
        None => 0..words.get(stretch.end).map_or(end, |next| next.start),
    }
}

/// Never through a character of several bytes.
fn halves(input: &[u8], word: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let middle = word.start.midpoint(word.end);
    let is_between_characters = input[middle].is_ascii();
    [middle..word.end, word.start..middle].into_iter().filter(move |_| is_between_characters)
}

fn lines_of(input: &[u8]) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        lines.push(start..start + line.len());
        start += line.len();
    }
    lines
}

fn words_of(input: &[u8]) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut start = 0;
    for word in input.split(u8::is_ascii_whitespace) {
        if !word.is_empty() {
            words.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
    words
}

fn number_in(input: &[u8], word: &Range<usize>) -> Option<Number> {
    let value = String::from_utf8_lossy(&input[word.clone()]).parse().ok()?;
    Some(Number { span: word.clone(), value })
}

fn edited(input: &[u8], edit: &Edit) -> Vec<u8> {
    let mut output = Vec::with_capacity(input.len());
    let mut copied = 0;
    for (span, replacement) in edit {
        output.extend_from_slice(&input[copied..span.start]);
        output.extend_from_slice(replacement.as_bytes());
        copied = span.end;
    }
    output.extend_from_slice(&input[copied..]);
    output
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_cuts(input: &str) -> Vec<String> {
        let cuts = TextShrinker.cuts(input.as_bytes());
        (0..cuts.count).map(|index| String::from_utf8((cuts.make)(index)).unwrap()).collect()
    }

    #[test]
    fn a_count_is_lowered_with_what_it_counts() {
        assert!(all_cuts("3\n7 8 9\n").contains(&"2\n7 9\n".into()));
        assert!(all_cuts("3\na b\nc d\ne f\n").contains(&"1\na b\n".into()));
    }

    #[test]
    fn a_long_input_has_no_more_cuts_than_a_budget_could_use() {
        let input = "12345 678\n".repeat(100_000);
        assert!(TextShrinker.cuts(input.as_bytes()).count < 20 * MOST_CUTS_OF_A_KIND);
    }

    proptest::proptest! {
        #![proptest_config(crate::util::seeded(2000))]

        #[test]
        fn every_cut_is_another_input_and_no_longer(input in "[ \n]?(-?[0-9]{1,2}|[aé]{1,3})([ \n](-?[0-9]{1,2}|[aé]{1,3})){0,5}\n?") {
            let cuts = all_cuts(&input);
            assert!(!cuts.is_empty() && cuts.iter().all(|cut| *cut != input && cut.len() <= input.len()));
        }
    }
}
