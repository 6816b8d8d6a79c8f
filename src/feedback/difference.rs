//! How an output differs from the right one, in words. It claims no cause.

use super::diff::{WIDTH, first_difference, visible, window};
use super::format;
use crate::exec::Run;
use crate::grade::JudgedRun;
use crate::grade::judge::{Outlet, Sides, sides};
use crate::suite::compare::{find_lines, lines, passes_but_for, squeeze};
use crate::suite::settings::{Compare, Difference, Ignore, Match};
use crate::suite::{Expected, Suite};
use crate::util::text;
use std::borrow::Cow;
use std::collections::HashSet;

/// The two texts that a verdict rests on, and how they were compared.
pub struct Comparison<'a> {
    pub expected: &'a [u8],
    /// Less any prompts that are ignored.
    pub actual: Cow<'a, [u8]>,
    pub compare: Compare,
    /// The kinds of difference that are only format.
    pub format: &'a [Difference],
}

impl<'a> Comparison<'a> {
    /// Of the outlet that the verdict rests on.
    pub fn new(
        suite: &'a Suite,
        judged: &'a JudgedRun,
        run: &'a Run,
        expected: &'a Expected,
    ) -> Comparison<'a> {
        let outlet = &judged.judgement.outlet;
        let Sides { mut wanted, got, compare } = sides(suite, &judged.test, expected, run, outlet);
        let mut actual = Cow::Borrowed(got);
        if *outlet == Outlet::Stdout {
            let printed = judged.judgement.cuts.apply(got);
            actual = suite
                .definition
                .task
                .part_that_counts(&judged.test.input, &printed)
                .to_vec()
                .into();
            wanted = closest(&expected.stdouts(), &actual);
        }
        Comparison { expected: wanted, actual, compare, format: suite.format_differences() }
    }

    /// Whether two pieces of text differ at most in format.
    pub fn is_alike(&self, expected: &[u8], actual: &[u8]) -> bool {
        passes_but_for(self.format, &self.compare, expected, actual)
    }

    /// The text around the right answer, if that is all there.
    pub fn extra_text(&self) -> Option<Vec<String>> {
        let extra = find_lines(self.expected, &self.actual).filter(|extra| !extra.is_empty())?;
        let (expected, actual) = (text::decode(self.expected), text::decode(&self.actual));
        let is_spaced_so = || expected.lines().all(|line| actual.contains(line.trim_end()));
        if !self.format.contains(&Difference::WhiteSpace) && !is_spaced_so() {
            return None;
        }
        Some(before_each_line(self.expected, &self.actual).unwrap_or(extra))
    }

    /// Counted from 0. Lines that differ only in format are passed over.
    pub fn first_unlike_line(&self) -> usize {
        let pairs = lines(self.expected).into_iter().zip(lines(&self.actual));
        pairs.take_while(|(expected, actual)| self.is_alike(expected, actual)).count()
    }

    pub fn is_binary(&self) -> bool {
        !text::is_text(self.expected)
    }

    pub fn in_words(&self) -> String {
        if self.is_binary() {
            return bytes_in_words(self.expected, &self.actual);
        }
        if self.is_alike(self.expected, &self.actual) {
            return format!("The answer is right, but not its format. {}", self.format_in_words());
        }
        if self.actual.trim_ascii().is_empty() && !self.expected.trim_ascii().is_empty() {
            return "It printed nothing.".into();
        }
        let wanted = text::code(&window(&shown_line(self.expected), 0));
        match (self.compare.matching, self.extra_text()) {
            (Match::Contains, _) => format!("Its output does not contain {wanted}."),
            (Match::Pattern, _) => format!("Its output does not match the pattern {wanted}."),
            (Match::Whole, Some(extra)) => {
                let quoted = extra
                    .iter()
                    .map(|piece| text::code(&text::shortened(&shown_line(piece.as_bytes()), 60)));
                format!(
                    "The right answer is there, but so is extra text: {}.",
                    text::listed(quoted, 2)
                )
            }
            (Match::Whole, None) if self.compare.ignores(Ignore::Words) => {
                format!("The numbers in its output should be {wanted}.")
            }
            (Match::Whole, None) if self.compare.ignores(Ignore::WhiteSpace) => {
                self.first_unlike("word", words(self.expected), words(&self.actual))
            }
            (Match::Whole, None) => self.first_unlike(
                "line",
                self.lines_compared(self.expected),
                self.lines_compared(&self.actual),
            ),
        }
    }

    fn lines_compared<'t>(&self, text: &'t [u8]) -> Vec<&'t [u8]> {
        lines(if self.compare.ignores(Ignore::Ends) { text.trim_ascii() } else { text })
    }

    fn format_in_words(&self) -> String {
        let faults: Vec<String> =
            format::faults(self).into_iter().map(|fault| fault.text).collect();
        if !faults.is_empty() {
            return faults.join(" ");
        }
        if self.compare != Compare::default() {
            return "It differs in white space or letter case.".into();
        }
        character_in_words(self.expected, &self.actual)
    }

    /// `unit` is what the two lists hold.
    fn first_unlike(&self, unit: &str, expected: Vec<&[u8]>, actual: Vec<&[u8]>) -> String {
        let index = expected
            .iter()
            .zip(&actual)
            .take_while(|(wanted, got)| self.is_alike(wanted, got))
            .count();
        let place = format!("{unit} {}", index + 1);
        match (expected.get(index), actual.get(index)) {
            (Some(wanted), Some(got)) => {
                // A report speaks of lines of the source too.
                format!("{} of the output{}", text::capitalised(&place), should_be(wanted, got))
            }
            (Some(wanted), None) => {
                format!("It stops too soon: {place} should be {}.", quoted(&shown_line(wanted), 0))
            }
            (None, Some(got)) => {
                format!("It goes on too long, from {place}: {}.", quoted(&shown_line(got), 0))
            }
            (None, None) => character_in_words(self.expected, &self.actual),
        }
    }
}

fn bytes_in_words(wanted: &[u8], got: &[u8]) -> String {
    let same = wanted.iter().zip(got).take_while(|(a, b)| a == b).count();
    let sizes = format!(
        "It has {}, where there should be {}.",
        text::counted(got.len(), "byte"),
        wanted.len()
    );
    match wanted.get(same).zip(got.get(same)) {
        None => sizes,
        Some((wanted_byte, byte)) => {
            let sizes = if wanted.len() == got.len() { "" } else { &sizes };
            format!("At offset {same} the byte should be 0x{wanted_byte:02x} but is 0x{byte:02x}. {sizes}").trim_end().into()
        }
    }
}

/// The extra text, if each line of the answer ends a line of the output. Read from the end, so that
/// the 2 in "Enter 2 numbers:" is not taken for the answer, and the prompt cut in two around it.
fn before_each_line(answer: &[u8], output: &[u8]) -> Option<Vec<String>> {
    let answer = String::from_utf8_lossy(answer);
    let mut wanted: Vec<&str> = answer.lines().map(str::trim).filter(|l| !l.is_empty()).collect();
    let mut extra = Vec::new();
    for line in String::from_utf8_lossy(output).lines().rev().map(str::trim) {
        let before = wanted.last().and_then(|last| line.strip_suffix(last));
        let before = before.filter(|before| !before.ends_with(char::is_alphanumeric));
        if before.is_some() {
            wanted.pop();
        }
        let piece = before.unwrap_or(line).trim();
        if !piece.is_empty() {
            extra.push(piece.to_owned());
        }
    }
    extra.reverse();
    (wanted.is_empty() && !extra.is_empty()).then_some(extra)
}

/// Of several right answers, the one that the program came nearest to.
fn closest<'a>(answers: &[&'a [u8]], output: &[u8]) -> &'a [u8] {
    if let [only] = answers {
        return only;
    }
    let squeezed = squeeze(output);
    let printed: HashSet<Vec<u8>> = lines(output).into_iter().map(squeeze).collect();
    let nearest = answers.iter().rev().max_by_key(|answer| {
        let same_lines =
            lines(answer).into_iter().filter(|line| printed.contains(&squeeze(line))).count();
        let same_start = squeeze(answer).iter().zip(&squeezed).take_while(|(a, b)| a == b).count();
        (find_lines(answer, output).is_some(), same_lines, same_start)
    });
    nearest.copied().unwrap_or_default()
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect()
}

fn shown_line(line: &[u8]) -> String {
    visible(line.trim_ascii_end()).replace('\n', r"\n").replace('\t', r"\t")
}

fn quoted(line: &str, around: usize) -> String {
    if line.is_empty() { "a blank line".into() } else { text::code(&window(line, around)) }
}

/// The rest of a sentence about one line or word.
fn should_be(wanted: &[u8], got: &[u8]) -> String {
    let shown_wanted = shown_line(wanted);
    let shown_got = shown_line(got);
    let at = first_difference(&shown_wanted, &shown_got);
    let place = if at > WIDTH / 2 { format!(", at character {},", at + 1) } else { String::new() };
    let sentence = format!(
        "{place} should be {} but is {}.",
        quoted(&shown_wanted, at),
        quoted(&shown_got, at)
    );
    let same = wanted.iter().zip(got).take_while(|(a, b)| a == b).count();
    let is_plain = [wanted, got].iter().all(|line| {
        line.get(same).is_none_or(|&byte| byte.is_ascii_graphic() || b" \n".contains(&byte))
    });
    if is_plain && squeeze(wanted) != squeeze(got) && shown_wanted != shown_got
        || wanted.eq_ignore_ascii_case(got)
    {
        return sentence;
    }
    format!("{sentence} {}", character_in_words(wanted, got))
}

/// Names the first character that differs, which may be invisible or look like the right one.
fn character_in_words(wanted: &[u8], got: &[u8]) -> String {
    let mut same = wanted.iter().zip(got).take_while(|(a, b)| a == b).count();
    // Back to the start of a character of several bytes.
    while same > 0
        && wanted[same - 1] >= 0x80
        && wanted.get(same).is_some_and(|byte| byte & 0xC0 == 0x80)
    {
        same -= 1;
    }
    let line = wanted[..same].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let place = match wanted[..same].iter().filter(|&&byte| byte == b'\n').count() {
        0 => "Character".into(),
        before => format!("In line {}, character", before + 1),
    };
    let number = String::from_utf8_lossy(line).chars().count() + 1;
    format!(
        "{place} {number} is {}, where there should be {}.",
        name_of_first(&got[same..]),
        name_of_first(&wanted[same..])
    )
}

fn name_of_first(text: &[u8]) -> String {
    let Some(chunk) = text.utf8_chunks().next() else { return "nothing".into() };
    match chunk.valid().chars().next() {
        None => format!("the byte 0x{:02X}", text[0]),
        Some(' ') => "a space".into(),
        Some('\t') => "a tab".into(),
        Some('\n') => "a newline".into(),
        Some('\r') => "a carriage return".into(),
        Some('\0') => "a NUL character".into(),
        Some('\u{a0}') => "a no-break space (U+00A0)".into(),
        Some(c) if c.is_ascii_graphic() => text::code(&c.to_string()),
        Some(c) if visible(c.to_string().as_bytes()).starts_with(c) => {
            format!("`{c}` (U+{:04X})", u32::from(c))
        }
        Some(c) => format!("the invisible character U+{:04X}", u32::from(c)),
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn comparison<'a>(expected: &'a str, actual: &'a str) -> Comparison<'a> {
        Comparison {
            expected: expected.as_bytes(),
            actual: actual.as_bytes().into(),
            compare: Compare::default(),
            format: &Difference::ALL,
        }
    }

    #[test]
    fn a_difference_far_into_a_long_line_is_shown() {
        let expected = "x".repeat(5000) + "GOOD\n";
        let actual = "x".repeat(5000) + "BAD\n";
        let words = comparison(&expected, &actual).in_words();
        assert!(
            words.contains("character 5001") && words.contains("xGOOD`") && words.contains("xBAD`")
        );
        assert!(words.len() < 300);
    }

    #[test]
    fn a_prompt_that_holds_the_answer_is_quoted_whole() {
        for output in ["Enter 2 numbers:\n2\n", "Enter 2 numbers: 2\n"] {
            assert_eq!(comparison("2\n", output).extra_text().unwrap(), ["Enter 2 numbers:"]);
        }
    }

    #[test]
    fn a_right_choice_of_result_is_not_shown_as_a_difference() {
        let answers: [&[u8]; 2] = [b"board\none end\n", b"board\nother end\n"];
        assert_eq!(closest(&answers, b"bored\nother end\n"), answers[1]);
    }

    #[test]
    fn what_cannot_be_seen_is_said_in_words() {
        for (expected, actual, words) in [
            (
                "5\n",
                "5\u{a0}\n",
                "Character 2 is a no-break space (U+00A0), where there should be a newline.",
            ),
            ("ok\n", "\u{43e}k\n", "Character 1 is `\u{43e}` (U+043E), where there should be `o`."),
            ("ok\n", "o\u{200d}k\n", "Character 2 is the invisible character U+200D"),
            ("é\n", "è\n", "Character 1 is `è` (U+00E8), where there should be `é` (U+00E9)."),
            ("1", "1\n", "The output should end without a newline"),
            ("1\n", "1\n\n", "Blank lines are added or missing."),
            (
                "a\n1 \n",
                "a\n1\n",
                "In line 2, character 2 is a newline, where there should be a space.",
            ),
        ] {
            let said = comparison(expected, actual).in_words();
            assert!(said.contains(words), "{said}");
        }
    }

    #[test]
    fn the_words_follow_the_way_of_comparing() {
        for (settings, actual, words) in [
            ("tolerance = 0.1", "1.0\n7\n", "Line 2 of the output should be `2` but is `7`."),
            ("ignore = ['white-space']", "1 7", "Word 2 of the output should be `2` but is `7`."),
            ("match = 'contains'", "3", r"Its output does not contain `1\n2`."),
        ] {
            let compare = toml::from_str(settings).unwrap();
            assert_eq!(Comparison { compare, ..comparison("1\n2\n", actual) }.in_words(), words);
        }
    }
}
