//! Differences of format.

use super::{lines, words};
use crate::suite::settings::Difference;
use crate::util::text;
use std::borrow::Cow;

/// In lower case and without white space, except between digits, where it changes the numbers.
pub fn squeeze(text: &[u8]) -> Vec<u8> {
    let mut squeezed = without_white_space(text);
    squeezed.make_ascii_lowercase();
    squeezed
}

/// Text in a form that these differences do not change.
pub(super) fn without<'a>(differences: &[Difference], mut text: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
    if differences.contains(&Difference::WhiteSpace) {
        text = without_white_space(&text).into();
    }
    if differences.contains(&Difference::TrailingSpace) {
        text = without_trailing_space(&text).into();
    }
    if differences.contains(&Difference::LineEnds) {
        let mut plain = text::with_plain_line_ends(&text);
        while plain.pop_if(|byte| *byte == b'\n').is_some() {}
        text = plain.into();
    }
    if differences.contains(&Difference::LetterCase) {
        text = text.to_ascii_lowercase().into();
    }
    text
}

fn without_white_space(text: &[u8]) -> Vec<u8> {
    let mut joined = Vec::with_capacity(text.len());
    for word in words(text) {
        if joined.last().is_some_and(u8::is_ascii_digit) && word[0].is_ascii_digit() {
            joined.push(b' ');
        }
        joined.extend_from_slice(word);
    }
    joined
}

/// The lines keep their ends.
fn without_trailing_space(text: &[u8]) -> Vec<u8> {
    let mut trimmed = Vec::with_capacity(text.len());
    for line in lines(text) {
        let (words, end) = line.split_at(line.trim_ascii_end().len());
        trimmed.extend(words);
        trimmed.extend(end.iter().filter(|byte| !b" \t".contains(byte)));
    }
    trimmed
}

pub(super) fn in_lower_case(text: &[u8]) -> Vec<u8> {
    let mut lower = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        lower.extend(chunk.valid().to_lowercase().bytes());
        lower.extend(chunk.invalid());
    }
    lower
}
