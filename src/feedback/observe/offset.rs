//! Where an output first goes wrong, under the task's way of comparing.

use crate::feedback::difference::Comparison;
use crate::results::Verdict;
use crate::suite::compare::{number_at, passes_but_for};
use crate::suite::settings::{Difference, Ignore};

/// A number, or one character.
struct Token<'a> {
    start: usize,
    text: &'a [u8],
}

/// `None` if the output is right as far as it goes. Of a wrong answer, what differs only in format
/// is passed over.
pub fn first_wrong(comparison: &Comparison, verdict: Verdict) -> Option<usize> {
    let excused = if verdict == Verdict::Format { &[] } else { comparison.format };
    let compare = &comparison.compare;
    let mut expected = tokens(comparison.expected, comparison, excused).into_iter();
    for got in tokens(&comparison.actual, comparison, excused) {
        let Some(wanted) = expected.next() else { return Some(got.start) };
        if wanted.text != got.text && !passes_but_for(excused, compare, wanted.text, got.text) {
            let same = wanted.text.iter().zip(got.text).take_while(|(a, b)| a == b).count();
            return Some(got.start + same.min(got.text.len() - 1));
        }
    }
    None
}

/// Those that count.
fn tokens<'t>(text: &'t [u8], comparison: &Comparison, excused: &[Difference]) -> Vec<Token<'t>> {
    let compare = &comparison.compare;
    let skips_space =
        compare.ignores(Ignore::WhiteSpace) || excused.contains(&Difference::WhiteSpace);
    let skips_ends = compare.ignores(Ignore::Ends) || excused.contains(&Difference::LineEnds);
    let end = if skips_ends { text.trim_ascii_end().len() } else { text.len() };
    let mut start =
        if compare.ignores(Ignore::Ends) { text.len() - text.trim_ascii_start().len() } else { 0 };
    let mut tokens = Vec::new();
    while start < end {
        let continuation = text[start + 1..].iter().take_while(|&&byte| byte & 0xC0 == 0x80);
        let length = number_at(text, start).map_or_else(|| 1 + continuation.count(), str::len);
        let is_skipped = skips_space && text[start].is_ascii_whitespace()
            || excused.contains(&Difference::TrailingSpace) && is_trailing_space(&text[start..])
            || skips_ends && text[start..].starts_with(b"\r\n");
        if !is_skipped {
            tokens.push(Token { start, text: &text[start..start + length] });
        }
        start += length;
    }
    tokens
}

fn is_trailing_space(rest: &[u8]) -> bool {
    let spaces = rest.iter().take_while(|byte| b" \t".contains(byte)).count();
    spaces > 0 && matches!(rest.get(spaces), None | Some(b'\r' | b'\n'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::feedback::difference::tests::comparison;

    #[test]
    fn the_first_wrong_character_follows_the_way_of_comparing() {
        for (settings, verdict, actual, offset) in [
            ("", Verdict::Wrong, "Sum: 1.5\n13\n", Some(10)),
            ("", Verdict::Wrong, "SUM:1.5 \n1 2\n", Some(9)),
            ("", Verdict::Wrong, "Sum: 1.5\n", None),
            ("", Verdict::Wrong, "Sum: 1.5\n12\nBye", Some(12)),
            ("", Verdict::Format, "Sum: 1.5 \n12\n", Some(8)),
            ("tolerance = 0.1", Verdict::Wrong, "Sum: 1.52\n70\n", Some(10)),
            ("ignore = ['letter-case']", Verdict::Format, "SUM:  1.5\n12\n", Some(5)),
        ] {
            let compare = toml::from_str(settings).unwrap();
            let comparison = Comparison { compare, ..comparison("Sum: 1.5\n12\n", actual) };
            assert_eq!(first_wrong(&comparison, verdict), offset, "{actual}");
        }
    }
}
