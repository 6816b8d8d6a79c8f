//! Other text that a program prints around its answer.

use super::squeeze;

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
