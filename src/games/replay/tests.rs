//! Which result lines are accepted.

use crate::results::Verdict;
use crate::suite::compare;
use crate::suite::settings::{Compare, Difference};
use c4grade_reference::replay::{COLUMNS, Colour, DRAW, Game, ROWS, win_sentence};

type End = (usize, usize);

fn verdict(answers: &[String], output: &[u8]) -> Verdict {
    let answers: Vec<&[u8]> = answers.iter().map(String::as_bytes).collect();
    compare::verdict(&Compare::default(), &answers, output, &Difference::ALL)
}

/// Tries all 48 x 48 pairs of ends, for either colour, and lists those that are not `wrong`.
fn accepted(moves: &[usize]) -> Vec<(Colour, End, End)> {
    let game = Game::replay(moves);
    assert_eq!(game.played.len(), moves.len());
    let answers = game.outputs(&[DRAW]);
    let slots = || (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column)));
    let pairs = slots().flat_map(|from| slots().map(move |to| (from, to)));
    let claims = pairs.flat_map(|(from, to)| [Colour::White, Colour::Black].map(|c| (c, from, to)));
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
    let expected: Vec<_> = ends.into_iter().map(|(from, to)| (Colour::White, from, to)).collect();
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
