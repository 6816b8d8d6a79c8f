//! How an output differs from the right one, in words and as a diff. It claims no cause.

use super::format;
use crate::suite::compare::{find_lines, squeeze};
use crate::util::text;
use crate::util::text::{one_line, printable};
use similar::{ChangeTag, DiffOp, TextDiff};
use std::collections::HashSet;
use std::time::Duration;

/// How many characters of a line are shown, and how many lines of a diff.
const WIDTH: usize = 90;
const DIFF_LINES: usize = 40;

/// Of several right answers, the one that the program came nearest to.
pub fn closest<'a>(answers: &'a [String], output: &[u8]) -> &'a str {
    let squeezed = squeeze(output);
    let printed: HashSet<Vec<u8>> = lines(output).into_iter().map(squeeze).collect();
    let likeness = |answer: &&String| {
        let same_lines =
            answer.lines().filter(|line| printed.contains(&squeeze(line.as_bytes()))).count();
        let same_start =
            squeeze(answer.as_bytes()).iter().zip(&squeezed).take_while(|(a, b)| a == b).count();
        (find_lines(answer, output).is_some(), same_lines, same_start)
    };
    answers.iter().rev().max_by_key(likeness).map_or("", String::as_str)
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Counted from 0. Lines that differ only in format are passed over.
pub fn first_unlike_line(expected: &str, actual: &[u8]) -> usize {
    let pairs = lines(expected.as_bytes()).into_iter().zip(lines(actual));
    pairs.take_while(|(a, b)| squeeze(a) == squeeze(b)).count()
}

pub fn in_words(expected: &str, actual: &[u8]) -> String {
    if squeeze(expected.as_bytes()) == squeeze(actual) {
        let faults = format::faults(expected, actual).into_iter().map(|fault| fault.text);
        return format!(
            "The answer is right, but not its format. {}",
            faults.collect::<Vec<_>>().join(" ")
        );
    }
    if actual.trim_ascii().is_empty() {
        return "It printed nothing.".into();
    }
    if let Some(extra) = find_lines(expected, actual).filter(|extra| !extra.is_empty()) {
        let quoted =
            extra.iter().map(|piece| format!("`{}`", text::shortened(&one_line(piece), 40)));
        return format!(
            "The right answer is there, but so is extra text: {}.",
            text::listed(quoted, 2)
        );
    }
    let index = first_unlike_line(expected, actual);
    let line = |text: &[u8]| lines(text).get(index).map(|line| one_line(line.trim_ascii_end()));
    let number = index + 1;
    match (line(expected.as_bytes()), line(actual)) {
        (Some(wanted), Some(got)) => {
            let at = first_difference(&wanted, &got);
            let place =
                if at > WIDTH / 2 { format!(", at character {},", at + 1) } else { String::new() };
            format!(
                "Line {number}{place} should be `{}` but is `{}`.",
                window(&wanted, at),
                window(&got, at)
            )
        }
        (Some(wanted), None) => {
            format!("It stops too soon: line {number} should be `{}`.", window(&wanted, 0))
        }
        (None, got) => format!(
            "It goes on too long, from line {number}: `{}`.",
            window(&got.unwrap_or_default(), 0)
        ),
    }
}

fn first_difference(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count()
}

/// A short line whole, and of a long one the part around a character.
fn window(line: &str, at: usize) -> String {
    match at.checked_sub(WIDTH / 2).filter(|_| line.chars().count() > WIDTH) {
        Some(start @ 1..) => {
            format!("…{}", text::shortened(&line.chars().skip(start).collect::<String>(), WIDTH))
        }
        _ => text::shortened(line, WIDTH),
    }
}

pub fn diff(expected: &str, actual: &[u8]) -> Vec<String> {
    let is_invisible =
        format::faults(expected, actual).iter().any(|fault| fault.mistake != "letter-case");
    let (expected, actual) = (printable(expected), printable(actual));
    let unlike = expected.lines().zip(actual.lines()).find(|(a, b)| a != b);
    let at = unlike.map_or(0, |(a, b)| first_difference(a, b));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&expected, &actual);
    // Each changed line stands next to what it should be.
    let in_pairs = |op: &DiffOp| {
        let mut changes: Vec<_> = diff.iter_changes(op).collect();
        changes.sort_by_key(|change| match change.old_index() {
            Some(index) => index - op.old_range().start,
            None => change.new_index().unwrap_or_default() - op.new_range().start,
        });
        changes
    };
    let mut shown = Vec::new();
    for (index, hunk) in diff.grouped_ops(2).iter().enumerate() {
        shown.extend((index > 0).then(|| "  …".to_owned()));
        for change in hunk.iter().flat_map(in_pairs) {
            let line = match change.tag() != ChangeTag::Equal && is_invisible {
                true => change.value().replace(' ', "·").replace('\t', "→").replace('\n', "↵"),
                false => change.value().trim_end_matches('\n').to_owned(),
            };
            shown.push(format!("{} {}", change.tag(), window(&line, at)));
        }
    }
    if shown.len() > DIFF_LINES {
        shown.splice(DIFF_LINES.., ["  …".to_owned()]);
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_far_into_a_long_line_is_shown() {
        let (expected, actual) = ("x".repeat(5000) + "GOOD\n", "x".repeat(5000) + "BAD\n");
        let words = in_words(&expected, actual.as_bytes());
        assert!(
            words.contains("character 5001") && words.contains("xGOOD`") && words.contains("xBAD`")
        );
        assert!(words.len() < 300 && diff(&expected, actual.as_bytes())[1].ends_with("xBAD"));
    }

    #[test]
    fn a_right_choice_of_result_is_not_shown_as_a_difference() {
        let answers = ["board\none end\n".to_owned(), "board\nother end\n".to_owned()];
        assert_eq!(closest(&answers, b"bored\nother end\n"), answers[1]);
    }

    #[test]
    fn spaces_become_symbols_only_when_they_are_the_difference() {
        assert_eq!(diff("a b\n", b"a b \n"), ["- a·b↵", "+ a·b·↵"]);
        assert_eq!(diff("a b\n", b"a b"), ["- a·b↵", "+ a·b"]);
        assert_eq!(diff("a b\n", b"a c\n"), ["- a b", "+ a c"]);
    }
}
