//! Prompts and other text that a program prints around its answer.

use super::{lines, passes_but_for, squeeze};
use crate::suite::settings::{Compare, Difference, Ignore, Match};
use std::borrow::Cow;

/// The output as it is compared: less its prompts, if those are ignored.
///
/// A prompt has a letter and ends in `:`, `?` or `>`. It is taken off only where the answer does
/// not have it, so a label such as `Sum:` must still be right.
pub fn without_prompts<'a>(compare: &Compare, answer: &[u8], output: &'a [u8]) -> Cow<'a, [u8]> {
    if !compare.ignores(Ignore::Prompts) {
        return output.into();
    }
    let mut by_line = Compare { matching: Match::Whole, ..compare.clone() };
    by_line.ignore.retain(|&ignored| ignored != Ignore::Prompts);
    let mut wanted =
        lines(answer).into_iter().filter(|line| !line.trim_ascii().is_empty()).peekable();
    let mut kept = Vec::new();
    for line in lines(output) {
        let rests = after_prompts(line);
        let mut readings = [line].into_iter().chain(rests.iter().copied());
        let right = wanted.peek().and_then(|wanted| {
            readings.find(|rest| passes_but_for(&Difference::ALL, &by_line, wanted, rest))
        });
        let is_all_prompt = rests.last().is_some_and(|rest| rest.trim_ascii().is_empty());
        if right.is_some() || !is_all_prompt {
            kept.extend_from_slice(right.unwrap_or(line));
            wanted.next_if(|_| !line.trim_ascii().is_empty());
        }
    }
    kept.into()
}

/// What is left of the line after each prompt in it.
fn after_prompts(line: &[u8]) -> Vec<&[u8]> {
    const MOST_PROMPTS: usize = 200;
    let mut rests = Vec::new();
    let mut has_letter = false;
    for (at, byte) in line.iter().enumerate() {
        has_letter |= byte.is_ascii_alphabetic() || !byte.is_ascii();
        if has_letter && b":?>".contains(byte) && rests.len() < MOST_PROMPTS {
            let rest = &line[at + 1..];
            rests.push(rest.strip_prefix(b" ").unwrap_or(rest));
            has_letter = false;
        }
    }
    rests
}

/// If all of the answer's lines are in the output, in order: the pieces of text around them.
pub fn find_lines(answer: &[u8], output: &[u8]) -> Option<Vec<String>> {
    let answer = String::from_utf8_lossy(answer);
    let output = String::from_utf8_lossy(output);
    let mut wanted = answer.lines().filter(|line| !line.trim().is_empty()).peekable();
    let mut extra = Vec::new();
    for line in output.lines() {
        match wanted.peek().and_then(|wanted| around(wanted, line)) {
            Some(pieces) => {
                wanted.next();
                extra.extend(pieces);
            }
            None => extra.push(line),
        }
    }
    let pieces = extra.into_iter().map(str::trim).filter(|piece| !piece.is_empty());
    wanted.peek().is_none().then(|| pieces.map(String::from).collect())
}

/// What stands before and after `wanted` in the line, unless that reads as more of the same.
fn around<'a>(wanted: &str, line: &'a str) -> Option<[&'a str; 2]> {
    if squeeze(wanted.as_bytes()) == squeeze(line.as_bytes()) {
        return Some(["", ""]);
    }
    let (before, after) = line.rsplit_once(wanted)?;
    let lengthens_number = wanted.starts_with(is_digit)
        && before.ends_with(|c| is_digit(c) || c == '-' || c == '.')
        || wanted.ends_with(is_digit) && after.trim_start_matches('.').starts_with(is_digit);
    let is_other_text =
        before.chars().chain(after.chars()).any(|c| !c.is_whitespace() && !wanted.contains(c));
    (is_other_text && !lengthens_number).then_some([before, after])
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_found_amid_other_text_but_not_inside_a_longer_answer() {
        assert_eq!(find_lines(b"a\nb 3\n", b"Go: a\nhm\nb 3\n").unwrap(), ["Go:", "hm"]);
        for (answer, output) in [("b 3\n", "b 37\n"), ("5\n", "-5\n"), ("W . .\n", "W . . .\n")] {
            assert_eq!(find_lines(answer.as_bytes(), output.as_bytes()), None, "{output}");
        }
    }
}
