//! Compares an output with the expected one: for a pass, for format alone, and amid extra text.

mod encoding;
mod extra_text;
mod format;
mod numbers;
mod rounding;

pub use rounding::differ_by_rounding;

pub use extra_text::find_lines;
pub use format::squeeze;
pub use numbers::number_at;

use super::settings::{Compare, Difference, Ignore, Match};
use crate::results::Verdict;
use crate::util::text;
use regex_lite::Regex;
use std::borrow::Cow;

/// `format` has the kinds of difference that are format. Binary data has none.
pub fn verdict(
    compare: &Compare,
    answers: &[&[u8]],
    output: &[u8],
    format: &[Difference],
) -> Verdict {
    let is_near =
        |answer: &&[u8]| text::is_text(answer) && passes_but_for(format, compare, answer, output);
    if answers.iter().any(|answer| passes(compare, answer, output)) {
        Verdict::Pass
    } else if answers.iter().any(is_near) {
        Verdict::Format
    } else {
        Verdict::Wrong
    }
}

pub fn passes(compare: &Compare, answer: &[u8], output: &[u8]) -> bool {
    passes_but_for(&[], compare, answer, output)
}

/// Whether the output would pass if these differences did not count.
pub fn passes_but_for(
    differences: &[Difference],
    compare: &Compare,
    answer: &[u8],
    output: &[u8],
) -> bool {
    if compare.matching == Match::Pattern {
        return matches_pattern(compare, answer, output);
    }
    let recoded =
        differences.contains(&Difference::Encoding).then(|| encoding::in_one(answer, output));
    let (answer, output) = match &recoded {
        Some(Some([answer, output])) => (&answer[..], &output[..]),
        _ => (answer, output),
    };
    let answer = format::without(differences, without_ignored(compare, answer));
    let output = format::without(differences, without_ignored(compare, output));
    match compare.matching {
        Match::Contains => contains(&output, &answer),
        _ if compare.has_tolerance() => numbers::agree(compare, &answer, &output),
        _ => answer == output,
    }
}

/// The `Err` says why an expected output is no regular expression.
pub fn pattern(answer: &[u8]) -> Result<Regex, String> {
    let text = String::from_utf8_lossy(answer);
    // The newline that an editor leaves at the end is no part of the pattern.
    Regex::new(text.trim_end_matches(['\r', '\n']))
        .map_err(|error| format!("it is not a valid pattern: {error}; correct it"))
}

fn matches_pattern(compare: &Compare, answer: &[u8], output: &[u8]) -> bool {
    let flags: &[u8] = if compare.ignores(Ignore::LetterCase) { b"(?i)" } else { b"" };
    let output = without_ignored(compare, output);
    pattern(&[flags, answer].concat())
        .is_ok_and(|pattern| pattern.is_match(&String::from_utf8_lossy(&output)))
}

pub fn without_ignored<'a>(compare: &Compare, text: &'a [u8]) -> Cow<'a, [u8]> {
    let mut text = Cow::Borrowed(text);
    if compare.ignores(Ignore::Words) {
        text = numbers::all_in(&text).join(" ").into_bytes().into();
    }
    if compare.ignores(Ignore::TrailingSpace) {
        text = format::without(&[Difference::TrailingSpace, Difference::LineEnds], text);
    }
    if compare.ignores(Ignore::WhiteSpace) {
        text = words(&text).collect::<Vec<_>>().join(&b' ').into();
    }
    if compare.ignores(Ignore::Ends) {
        text = text::with_plain_line_ends(text.trim_ascii()).into();
    }
    if compare.ignores(Ignore::LetterCase) {
        text = format::in_lower_case(&text).into();
    }
    text
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Each with its newline.
pub fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

pub(super) fn contains(text: &[u8], part: &[u8]) -> bool {
    // One character for each byte, since only strings have a search that takes linear time.
    let widened =
        [text, part].map(|bytes| bytes.iter().copied().map(char::from).collect::<String>());
    widened[0].contains(&widened[1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn judged(settings: &str, answer: &str, output: &str) -> Verdict {
        let compare: Compare = toml::from_str(settings).unwrap();
        verdict(&compare, &[answer.as_bytes()], output.as_bytes(), &Difference::ALL)
    }

    #[test]
    fn a_space_inside_a_number_is_not_a_matter_of_format() {
        assert_eq!(judged("", "scores 37\n", "scores 3 7\n"), Verdict::Wrong);
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_leaves_the_text_exact() {
        for (answer, output, expected) in [
            ("x = 0.1\n", "x = 0.1001\n", Verdict::Pass),
            ("x = 0.1\n", "x = 0.1002\n", Verdict::Wrong),
            ("1000000.0\n", "1.00005e6\n", Verdict::Pass),
            ("count 200000\n", "count 200001\n", Verdict::Wrong),
            ("4052555153018976267\n", "4052555153018976256\n", Verdict::Wrong),
            ("1200 -0 007\n", "1.2e3 0.0 7\n", Verdict::Pass),
            ("   0.000|0.000   |\n", "  -0.000|-0.000  |\n", Verdict::Pass),
            ("3.00+0.00i 3.00 + 0.00i\n", "3.00-0.00i 3.00 - 0.00i\n", Verdict::Pass),
            ("3.00+1.00i\n", "3.00-1.00i\n", Verdict::Wrong),
            ("3.00 + 1.00i\n", "3.00 - 1.00i\n", Verdict::Wrong),
            ("1 2\n", "1+2\n", Verdict::Wrong),
            ("0.00 2\n", "-0.00 2.0\n", Verdict::Pass),
            ("x = 1.5\n", "y = 1.5\n", Verdict::Wrong),
            ("x = 1.5\n", "x =  1.50001", Verdict::Format),
            ("1.5\n", "-1.5\n", Verdict::Wrong),
            ("1.5\n", "nan\n", Verdict::Wrong),
            ("1e999\n", "5\n", Verdict::Wrong),
            ("1 2\n", "1 2 3\n", Verdict::Wrong),
            ("is 5.\n", "is 5\n", Verdict::Wrong),
        ] {
            assert_eq!(judged("tolerance = 1e-4", answer, output), expected, "{output}");
        }
        assert_eq!(judged("absolute_tolerance = 0.5", "100\n", "101\n"), Verdict::Wrong);
        assert_eq!(judged("relative_tolerance = 0.5", "0\n", "0.1\n"), Verdict::Wrong);
    }

    #[test]
    fn what_is_ignored_passes_and_nothing_else_does() {
        for (ignored, answer, passing, failing) in [
            ("letter-case", "Yes É\n", "yES é\n", "Yes É"),
            ("white-space", "a b\nc\n", " a\tb c", "ab c\n"),
            ("ends", "a\nb\n", "\na\r\nb  ", "a \nb\n"),
        ] {
            let settings = format!("ignore = [\"{ignored}\"]");
            assert_eq!(judged(&settings, answer, passing), Verdict::Pass, "{passing}");
            assert_ne!(judged(&settings, answer, failing), Verdict::Pass, "{failing}");
        }
    }

    #[test]
    fn by_default_format_is_only_what_cannot_be_seen() {
        let pyramid = "  *\n ***\n";
        for (answer, output, expected) in [
            (pyramid, &b"  * \r\n ***\t\n \n"[..], Verdict::Format),
            (pyramid, b"  *\n ***", Verdict::Format),
            (pyramid, b"**\n**\n", Verdict::Wrong),
            (pyramid, b"*\n***\n", Verdict::Wrong),
            (pyramid, b"\n  *\n ***\n", Verdict::Wrong),
            ("Yes\n", b"yes\n", Verdict::Wrong),
            ("M\u{e9}dia\n", b"M\xe9dia\n", Verdict::Format),
            ("M\u{e9}dia\n", "Me\u{301}dia\n".as_bytes(), Verdict::Format),
            ("M\u{e9}dia\n", b"Media\n", Verdict::Wrong),
            ("\u{548c}\n", b"\xba\xcd\n", Verdict::Format),
            ("\0\u{1}\r\n", b"\0\x01\n", Verdict::Wrong),
        ] {
            let got =
                verdict(&Compare::default(), &[answer.as_bytes()], output, &Difference::UNSEEN);
            assert_eq!(got, expected, "{}", output.escape_ascii());
        }
    }

    #[test]
    fn text_and_patterns_are_found_anywhere() {
        assert_eq!(judged("match = 'contains'", "is 5", "The sum is 5.\n"), Verdict::Pass);
        assert_eq!(judged("match = 'contains'", "is 5", "The sum is 6.\n"), Verdict::Wrong);
        assert_eq!(judged("match = 'pattern'", "is \\d+\\.\n", "It is 55.\n"), Verdict::Pass);
        assert_eq!(judged("match = 'pattern'", "^is \\d+\n", "It is 55.\n"), Verdict::Wrong);
    }
}
