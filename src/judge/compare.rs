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
    use c4grade_reference::replay::{COLUMNS, Colour, DRAW, Game, ROWS, win_sentence};

    type End = (usize, usize);

    /// Tries all 48 x 48 pairs of ends, for either colour, and lists those that are not `wrong`.
    fn accepted(moves: &[usize]) -> Vec<(Colour, End, End)> {
        let game = Game::replay(moves);
        assert_eq!(game.played.len(), moves.len());
        let answers = game.outputs(&[DRAW]);
        let slots = || (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column)));
        let pairs = slots().flat_map(|from| slots().map(move |to| (from, to)));
        let claims =
            pairs.flat_map(|(from, to)| [Colour::White, Colour::Black].map(|c| (c, from, to)));
        let judged = |&(colour, from, to): &(Colour, End, End)| {
            let output = format!("{}{}\n", game.board, win_sentence(colour, from, to));
            let verdict = verdict(&answers, output.as_bytes());
            assert_ne!(verdict, Verdict::Format);
            verdict == Verdict::Pass
        };
        claims.filter(judged).collect()
    }

    fn assert_accepts_just(moves: &[usize], lines: &[(End, End)]) {
        let mut ends: Vec<_> = lines.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        ends.sort();
        let expected: Vec<_> =
            ends.into_iter().map(|(from, to)| (Colour::White, from, to)).collect();
        assert_eq!(accepted(moves), expected);
    }

    #[test]
    fn only_runs_of_exactly_four_in_a_long_line_pass() {
        let fours = [0, 1, 2, 3].map(|start| ((5, start), (5, start + 3)));
        assert_accepts_just(&[0, 0, 1, 1, 2, 2, 4, 4, 3], &fours[..2]);
        assert_accepts_just(&[0, 0, 1, 1, 2, 2, 4, 4, 5, 5, 3], &fours[..3]);
        assert_accepts_just(&[0, 0, 1, 1, 2, 2, 4, 4, 5, 5, 6, 6, 3], &fours);
    }

    #[test]
    fn either_of_two_crossing_lines_passes() {
        assert_accepts_just(
            &[4, 2, 2, 2, 4, 0, 1, 0, 2, 3, 3, 0, 3, 3, 4, 3, 4],
            &[((2, 4), (5, 4)), ((5, 1), (2, 4))],
        );
    }

    #[test]
    fn near_misses_of_the_result_line_are_wrong() {
        let game = Game::replay(&[0, 0, 1, 1, 2, 2, 3]);
        let judged = |result: &str| {
            verdict(&game.outputs(&[DRAW]), format!("{}{result}", game.board).as_bytes())
        };
        assert_eq!(judged("White wins: (5,0) to (5,3)\n"), Verdict::Pass);
        assert_eq!(judged("white wins: (5, 3) to (5, 0) \r\n\n"), Verdict::Format);
        for result in [
            "White wins: (05,0) to (5,3)\n",
            "White wins: (+5,0) to (5,3)\n",
            "Black wins: (5,0) to (5,3)\n",
            "White wins: (5,0) to (5,3)\nWhite wins: (5,3) to (5,0)\n",
            "White wins: (5,0) to (5,3)\n\0",
        ] {
            assert_eq!(judged(result), Verdict::Wrong, "{result}");
        }
    }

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
