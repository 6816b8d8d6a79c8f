//! A diff of two outputs in which every difference can be seen.

use super::difference::Comparison;
use crate::suite::compare::passes;
use crate::suite::settings::{Compare, Match};
use crate::util::text;
use similar::{DiffOp, DiffTag, TextDiff};
use std::time::Duration;

/// How many characters of a line are shown, and how many lines of a diff.
pub const WIDTH: usize = 90;
const MOST_LINES: usize = 40;
const CONTEXT_LINES: usize = 2;
/// Of each side, from its first difference on. This keeps the work bounded.
const MOST_LINES_COMPARED: usize = 2000;

/// Lines that start with `-` (expected), `+` (actual) or a space.
pub fn diff(comparison: &Comparison) -> Vec<String> {
    if comparison.compare.matching != Match::Whole {
        return Vec::new();
    }
    let expected = visible(comparison.expected);
    let actual = visible(&comparison.actual);
    let old: Vec<&str> = expected.split_inclusive('\n').collect();
    let mut new: Vec<&str> = actual.split_inclusive('\n').collect();
    if comparison.compare != Compare::default() {
        excuse_passing_lines(&comparison.compare, &old, &mut new);
    }
    let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let [old, new] = [&old, &new].map(|lines| {
        &lines[same.saturating_sub(CONTEXT_LINES)..lines.len().min(same + MOST_LINES_COMPARED)]
    });
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(old, new);
    let mut shown = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        if !shown.is_empty() {
            shown.push("  …".to_owned());
        }
        shown.extend(hunk.iter().flat_map(|op| lines_for(op, old, new)));
    }
    if shown.len() > MOST_LINES {
        shown.splice(MOST_LINES.., ["  …".to_owned()]);
    }
    shown
}

/// A line that is near enough under the task's settings is not shown as a difference.
fn excuse_passing_lines<'t>(compare: &Compare, old: &[&'t str], new: &mut [&'t str]) {
    let mut excused = new.to_vec();
    for (wanted, got) in old.iter().zip(&mut excused) {
        if passes(compare, wanted.as_bytes(), got.as_bytes()) {
            *got = wanted;
        }
    }
    if excused != old {
        new.copy_from_slice(&excused);
    }
}

/// Each changed line stands next to what it should be.
fn lines_for(op: &DiffOp, old: &[&str], new: &[&str]) -> Vec<String> {
    let removed = &old[op.old_range()];
    if op.tag() == DiffTag::Equal {
        return removed
            .iter()
            .map(|line| format!("  {}", window(line.trim_end_matches('\n'), 0)))
            .collect();
    }
    let added = &new[op.new_range()];
    let mut shown = Vec::new();
    for index in 0..removed.len().max(added.len()) {
        let wanted = removed.get(index).copied();
        let got = added.get(index).copied();
        let at = wanted.zip(got).map_or(0, |(wanted, got)| first_difference(wanted, got));
        let needs_symbols = differs_in_white_space(wanted, got);
        for (sign, line) in [('-', wanted), ('+', got)] {
            let Some(line) = line else { continue };
            let line =
                if needs_symbols { with_symbols(line) } else { line.trim_end_matches('\n').into() };
            shown.push(format!("{sign} {}", window(&line, at)));
        }
    }
    shown
}

fn differs_in_white_space(wanted: Option<&str>, got: Option<&str>) -> bool {
    let (Some(wanted), Some(got)) = (wanted, got) else {
        let line = wanted.or(got).unwrap_or_default();
        return line.trim().is_empty()
            || line.trim_end() != line.strip_suffix('\n').unwrap_or_default();
    };
    let letters =
        [wanted, got].map(|line| line.replace(r"\r", "").split_whitespace().collect::<String>());
    let is_only_case = wanted.eq_ignore_ascii_case(got);
    !is_only_case
        && (letters[0].eq_ignore_ascii_case(&letters[1]) || letters.iter().any(String::is_empty))
}

fn with_symbols(line: &str) -> String {
    line.replace(' ', "·").replace('\t', "→").replace('\n', "↵")
}

/// Printable, and with the characters that look like a space or like nothing spelt out too.
pub fn visible(bytes: &[u8]) -> String {
    let mut shown = String::new();
    for c in text::printable(bytes).chars() {
        let is_blank = c.is_whitespace()
            || matches!(
                c,
                '\u{ad}'
                    | '\u{34f}'
                    | '\u{180e}'
                    | '\u{200c}'
                    | '\u{200d}'
                    | '\u{2800}'
                    | '\u{3164}'
                    | '\u{fe00}'..='\u{fe0f}'
            );
        if is_blank && !c.is_ascii() {
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Counted in characters, from 0.
pub fn first_difference(one: &str, other: &str) -> usize {
    one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count()
}

/// A short line whole, and of a long one the part around a character.
pub fn window(line: &str, at: usize) -> String {
    match at.checked_sub(WIDTH / 2).filter(|_| line.chars().count() > WIDTH) {
        Some(start @ 1..) => {
            format!("…{}", text::shortened(&line.chars().skip(start).collect::<String>(), WIDTH))
        }
        _ => text::shortened(line, WIDTH),
    }
}

#[cfg(test)]
mod tests {
    use super::super::difference::tests::comparison;
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn spaces_become_symbols_only_when_they_are_the_difference() {
        assert_eq!(diff(&comparison("a b\n", "a b \n")), ["- a·b↵", "+ a·b·↵"]);
        assert_eq!(diff(&comparison("a b\n", "a b")), ["- a·b↵", "+ a·b"]);
        assert_eq!(diff(&comparison("1", "1\n")), ["- 1", "+ 1↵"]);
        assert_eq!(diff(&comparison("a b\n", "a c\n")), ["- a b", "+ a c"]);
    }

    /// The lines with this sign, as a reader sees them.
    fn seen(diff: &[String], sign: char) -> Vec<&str> {
        diff.iter().filter_map(|line| line.strip_prefix(sign)).map(str::trim).collect()
    }

    proptest! {
        #![proptest_config(crate::util::seeded(2000))]

        #[test]
        fn a_difference_is_always_visible(
            start in "(x{100})?[aB1 \n]{0,6}",
            one in "[aA1 \t\r\n\u{a0}\u{200b}\u{2009}\0]{0,3}",
            other in "[aA1 \t\r\n\u{a0}\u{200b}\u{2009}\0]{0,3}",
            end in "[aB1 \n]{0,6}",
        ) {
            prop_assume!(one != other);
            let expected = format!("{start}{one}{end}");
            let actual = format!("{start}{other}{end}");
            let comparison = comparison(&expected, &actual);
            let diff = diff(&comparison);
            let removed = seen(&diff, '-');
            let added = seen(&diff, '+');
            let is_moved = diff.iter().any(|line| line.starts_with("  "));
            prop_assert!(removed != added || is_moved && !added.is_empty(), "{diff:?}");
            prop_assert!(!removed.contains(&"") && !added.contains(&""), "{diff:?}");

            let words = comparison.in_words();
            let quoted: Vec<&str> = words.split('`').skip(1).step_by(2).collect();
            let repeats_itself = words.contains("but is") && quoted.len() == 2 && quoted[0] == quoted[1];
            prop_assert!(!repeats_itself || words.contains("where there should be"), "{words}");
            prop_assert!(words.ends_with('.') && !words.ends_with("format. "), "{words}");
        }
    }
}
