//! Numbers within a tolerance, and the text between them exactly.

use crate::suite::settings::Compare;

/// Keeps a difference of just the tolerance inside it, though floats only come near to both.
const ROUNDING: f64 = 1.0 + 1e-9;

/// Spaces may differ by as much as the numbers beside them do in length, as they will in columns.
pub(super) fn agree(compare: &Compare, answer: &[u8], output: &[u8]) -> bool {
    let (mut in_answer, mut in_output) = (0, 0);
    let mut last_growth = 0;
    loop {
        let spaces = [(answer, in_answer), (output, in_output)]
            .map(|(text, at)| text[at..].iter().take_while(|&&byte| byte == b' ').count());
        (in_answer, in_output) = (in_answer + spaces[0], in_output + spaces[1]);
        let (wanted, got) = match (number_at(answer, in_answer), number_at(output, in_output)) {
            (Some(wanted), Some(got)) if is_same(compare, wanted, got) => (wanted.len(), got.len()),
            (None, None) if answer.get(in_answer) == output.get(in_output) => (1, 1),
            (None, None)
                if is_sign_of_zero(answer, in_answer) && is_sign_of_zero(output, in_output) =>
            {
                (1, 1)
            }
            _ => return false,
        };
        let growth = got as isize - wanted as isize;
        let lost_spaces = spaces[0] as isize - spaces[1] as isize;
        let is_joined_alike = follows_word(answer, in_answer) == follows_word(output, in_output);
        if !is_joined_alike
            || ![0, growth, last_growth, growth + last_growth].contains(&lost_spaces)
        {
            return false;
        }
        if in_answer == answer.len() {
            return true;
        }
        (in_answer, in_output, last_growth) = (in_answer + wanted, in_output + got, growth);
    }
}

fn is_same(compare: &Compare, wanted: &str, got: &str) -> bool {
    if wanted.contains(['.', 'e', 'E']) || compare.tolerate_whole_numbers {
        return wanted == got || is_close(compare, wanted, got);
    }
    exactly(wanted) == exactly(got)
}

/// Whether it is below zero, its digits without zeros at either end, and their power of ten.
fn exactly(number: &str) -> Option<(bool, String, i64)> {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let all = format!("{}{fraction}", whole.trim_start_matches(['-', '+']));
    let zeros = all.len() - all.trim_end_matches('0').len();
    let power = i64::from(exponent.parse::<i32>().ok()?) + zeros as i64 - fraction.len() as i64;
    match all.trim_matches('0') {
        "" => Some(Default::default()),
        digits => Some((number.starts_with('-'), digits.into(), power)),
    }
}

/// As in `3.00 - 0.00i`.
fn is_sign_of_zero(text: &[u8], at: usize) -> bool {
    matches!(text[at..], [b'-' | b'+', b' ', ..])
        && number_at(text, at + 2)
            .is_some_and(|number| number.contains('.') && number.parse() == Ok(0.0))
}

fn follows_word(text: &[u8], at: usize) -> bool {
    at > 0 && text[at - 1].is_ascii_alphanumeric()
}

fn is_close(compare: &Compare, wanted: &str, got: &str) -> bool {
    let (Ok(wanted), Ok(got)) = (wanted.parse::<f64>(), got.parse::<f64>()) else { return false };
    let absolute = compare.absolute_tolerance.or(compare.tolerance).unwrap_or(0.0);
    let relative = compare.relative_tolerance.or(compare.tolerance).unwrap_or(0.0);
    let error = (wanted - got).abs();
    error.is_finite() && error <= absolute.max(relative * wanted.abs()) * ROUNDING
}

/// The decimal number that starts here. A full stop with no digit after it is only text.
pub fn number_at(text: &[u8], start: usize) -> Option<&str> {
    let whole = after_sign(text, start);
    let mut end = after_digits(text, whole);
    if text.get(end) == Some(&b'.') && after_digits(text, end + 1) > end + 1 {
        end = after_digits(text, end + 1);
    }
    if end == whole {
        return None;
    }
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let exponent = after_sign(text, end + 1);
        if after_digits(text, exponent) > exponent {
            end = after_digits(text, exponent);
        }
    }
    str::from_utf8(&text[start..end]).ok()
}

pub(super) fn all_in(text: &[u8]) -> Vec<&str> {
    let (mut numbers, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let number = number_at(text, at);
        at += number.map_or(1, str::len);
        numbers.extend(number);
    }
    numbers
}

fn after_sign(text: &[u8], at: usize) -> usize {
    at + usize::from(matches!(text.get(at), Some(b'-' | b'+')))
}

fn after_digits(text: &[u8], at: usize) -> usize {
    at + text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}
