//! Compares an output with the right ones: exactly, but for format, and amid extra text.

use crate::results::Verdict;

pub fn verdict(answers: &[String], output: &[u8]) -> Verdict {
    if answers.iter().any(|answer| answer.as_bytes() == output) {
        return Verdict::Pass;
    }
    let squeezed = squeeze(output);
    match answers.iter().any(|answer| squeeze(answer.as_bytes()) == squeezed) {
        true => Verdict::Format,
        false => Verdict::Wrong,
    }
}

/// In lower case and without white space, except between digits, where it changes the numbers.
pub fn squeeze(text: &[u8]) -> Vec<u8> {
    let mut squeezed = Vec::with_capacity(text.len());
    for word in text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        if squeezed.last().is_some_and(u8::is_ascii_digit) && word[0].is_ascii_digit() {
            squeezed.push(b' ');
        }
        squeezed.extend(word.iter().map(u8::to_ascii_lowercase));
    }
    squeezed
}

/// If all of the answer's lines are in the output, in order: the pieces of text around them.
pub fn find_lines(answer: &str, output: &[u8]) -> Option<Vec<String>> {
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
    let is_digit = |c: char| c.is_ascii_digit();
    let lengthens_number = wanted.starts_with(is_digit)
        && before.ends_with(|c| is_digit(c) || c == '-' || c == '.')
        || wanted.ends_with(is_digit) && after.trim_start_matches('.').starts_with(is_digit);
    let is_foreign = |c: char| !c.is_whitespace() && !wanted.contains(c);
    let is_other_text = before.contains(is_foreign) || after.contains(is_foreign);
    (is_other_text && !lengthens_number).then_some([before, after])
}

#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn a_space_inside_a_number_is_not_a_matter_of_format() {
        assert_eq!(verdict(&["scores 37\n".into()], b"scores 3 7\n"), Verdict::Wrong);
    }

    #[test]
    fn an_answer_is_found_amid_other_text_but_not_inside_a_longer_answer() {
        assert_eq!(find_lines("a\nb 3\n", b"Go: a\nhm\nb 3\n").unwrap(), ["Go:", "hm"]);
        for (answer, output) in [("b 3\n", "b 37\n"), ("5\n", "-5\n"), ("W . .\n", "W . . .\n")] {
            assert_eq!(find_lines(answer, output.as_bytes()), None, "{output}");
        }
    }
}
