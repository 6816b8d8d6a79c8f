//! Differences of format, and when one of them is the point of a task.

use super::{contains, words};
use crate::suite::settings::Difference;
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
    if differences.contains(&Difference::LineEnds) {
        let mut plain = with_plain_line_ends(&text);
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

pub(super) fn with_plain_line_ends(text: &[u8]) -> Vec<u8> {
    let kept = (0..text.len()).filter(|&at| !text[at..].starts_with(b"\r\n"));
    kept.map(|at| text[at]).collect()
}

pub(super) fn in_lower_case(text: &[u8]) -> Vec<u8> {
    let mut lower = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        lower.extend(chunk.valid().to_lowercase().bytes());
        lower.extend(chunk.invalid());
    }
    lower
}

/// All kinds of difference, less those that a task with these inputs and answers is about.
///
/// Where most answers only restate their input, as in "convert to capitals", whatever they change
/// is the task, and a program that echoes its input must not earn marks for format.
pub fn differences_that_are_format(examples: &[(&[u8], &[u8])]) -> Vec<Difference> {
    let examples: Vec<_> =
        examples.iter().filter(|(input, _)| !input.trim_ascii().is_empty()).collect();
    let restated: Vec<_> = examples
        .iter()
        .filter(|(input, answer)| restates(&Difference::ALL, input, answer))
        .collect();
    if restated.len() * 2 <= examples.len() {
        return Difference::ALL.into();
    }
    let mut format = Difference::ALL.to_vec();
    for kind in [Difference::LetterCase, Difference::WhiteSpace] {
        let others: Vec<_> = Difference::ALL.into_iter().filter(|&other| other != kind).collect();
        if !restated.iter().all(|(input, answer)| restates(&others, input, answer)) {
            format.retain(|&other| other != kind);
        }
    }
    let only_ends_change = restated.iter().all(|(input, answer)| {
        without(&[Difference::LineEnds], (*input).into())
            == without(&[Difference::LineEnds], (*answer).into())
    });
    if only_ends_change
        && restated.iter().any(|(input, answer)| input.trim_ascii_end() != answer.trim_ascii_end())
    {
        format.retain(|&kind| kind == Difference::LetterCase);
    }
    format
}

fn restates(differences: &[Difference], input: &[u8], answer: &[u8]) -> bool {
    let input = without(differences, input.into());
    let answer = without(differences, answer.into());
    // Words may come with a label. Numbers turn up in answers by chance.
    input == answer || input.iter().any(u8::is_ascii_alphabetic) && contains(&answer, &input)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Difference::*;

    fn inferred(examples: &[(&str, &str)]) -> Vec<Difference> {
        let examples: Vec<_> =
            examples.iter().map(|(input, answer)| (input.as_bytes(), answer.as_bytes())).collect();
        differences_that_are_format(&examples)
    }

    #[test]
    fn what_a_task_changes_in_its_input_is_not_format() {
        assert_eq!(inferred(&[("a b\n", "A B\n"), ("OK", "OK\n")]), [WhiteSpace, LineEnds]);
        assert_eq!(inferred(&[("ab\n", "Upper: AB\n")]), [WhiteSpace, LineEnds]);
        assert_eq!(inferred(&[("a   b\n", "a b\n"), ("c d\n", "c\nd\n")]), [LetterCase, LineEnds]);
        assert_eq!(inferred(&[("a\r\nb\r\n", "a\nb\n")]), [LetterCase]);
    }

    #[test]
    fn an_answer_that_is_its_input_by_chance_changes_nothing() {
        let sorted = [("1 2\n", "1\n2\n"), ("2 1\n", "1\n2\n"), ("3 1\n", "1\n3\n")];
        assert_eq!(inferred(&sorted), Difference::ALL);
        assert_eq!(inferred(&[("Ann\n", "Hello, Ann!\n")]), Difference::ALL);
    }
}
