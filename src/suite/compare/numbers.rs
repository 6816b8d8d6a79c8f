//! Numbers within a tolerance, and the text between them exactly.

use crate::suite::settings::Compare;

/// Keeps a difference of just the tolerance inside it, though floats only come near to both.
const ROUNDING: f64 = 1.0 + 1e-9;

pub(super) fn agree(compare: &Compare, answer: &[u8], output: &[u8]) -> bool {
    let mut in_answer = 0;
    let mut in_output = 0;
    while in_answer < answer.len() && in_output < output.len() {
        match (number_at(answer, in_answer), number_at(output, in_output)) {
            (Some(wanted), Some(got)) if wanted == got || is_close(compare, wanted, got) => {
                in_answer += wanted.len();
                in_output += got.len();
            }
            (None, None) if answer[in_answer] == output[in_output] => {
                in_answer += 1;
                in_output += 1;
            }
            _ => return false,
        }
    }
    in_answer == answer.len() && in_output == output.len()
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
    let follows_word = start > 0 && text[start - 1].is_ascii_alphanumeric();
    let whole = if follows_word { start } else { after_sign(text, start) };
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

fn after_sign(text: &[u8], at: usize) -> usize {
    at + usize::from(matches!(text.get(at), Some(b'-' | b'+')))
}

fn after_digits(text: &[u8], at: usize) -> usize {
    at + text[at..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}
