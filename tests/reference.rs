//! The reference against every published sample and figure, and properties of the rules.

use c4grade_reference::replay::{self, Game, Line};
use c4grade_reference::score::{self, Board, PairCount, Player, Rules, TieBreak};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn replay_output(moves: &str) -> String {
    let moves = replay::parse(&moves.replace(' ', "\n")).unwrap();
    Game::replay(&moves).outputs(&[replay::DRAW]).remove(0)
}

fn score_output(input: &str, rules: Rules) -> String {
    score::output(&score::parse(input).unwrap().commands, &rules)
}

#[test]
fn the_replay_samples_are_reproduced() {
    let expected = ". . . . . . . .\n. . . . . . . .\n. . . W . . . .\nW B W B . . . .\n\
                    B W B W . . . .\nW B W B . . . .\nWhite wins: (5,0) to (2,3)\n";
    assert_eq!(replay_output("2 3 0 1 1 2 3 0 2 3 0 1 3 0 1 2"), expected);
    assert!(replay_output("0 0 1 1 2 2 3").ends_with("\nWhite wins: (5,0) to (5,3)\n"));
    assert!(replay_output("4 2 4 2 4 2 6 2").ends_with("\nBlack wins: (2,2) to (5,2)\n"));
    assert_eq!(replay_output(""), ". . . . . . . .\n".repeat(6) + "Draw result\n");
    assert_eq!(Line::all().len(), 84);
}

#[test]
fn an_illegal_move_is_refused_even_after_the_win() {
    assert_eq!(replay::parse("0\n1\n0\n1\n0\n1\n0\n8\n").unwrap_err().line, 8);
    assert_eq!(replay::parse("0\n1\n0\n1\n0\n1\n0\n0\n\n0\n0\n").unwrap_err().line, 11);
}

#[test]
fn the_published_scores_are_reproduced() {
    for (player, board, points) in [
        ("R", "RR.... ...... YRRYR. YYR... RYYR.. RYY... Y.....", 37),
        ("Y", "RR.... ...... YRRYR. YYR... RYYR.. RYY... Y.....", 44),
        ("Y", "...... YRR... YY.... YRR... RRR... YYY... RRY...", 23),
        ("R", "...... YR.... RYR... YYRRY. YRYYY. RRY... RRY...", 23),
        ("Y", "RYRYY. RYY... RRRYR. YRY... RYRY.. R..... RRR...", 54),
        ("R", "RRYRYY YRY... YRRRYR RYRY.. YRYRY. ...... RRR...", 52),
        ("Y", "YRYRY. RYRYR. YRYRY. YRYRYR RRYRR. Y..... RY....", 22),
        ("R", "RYRY.. YRYR.. YRR... RYYR.. RYY... YRYR.. RYRY..", 1011),
    ] {
        let output = score_output(&format!("score {player}\n{board}\nend\n"), Rules::default());
        assert_eq!(output, format!("{board}\nPlayer {player} scores {points}\n"));
    }
}

#[test]
fn the_sample_game_begins_as_published() {
    let board = "R..... Y..... YRRY.. YYRY.. RYR... R..... Y.....";
    let start = format!(
        "{board}\nMove 9: scores 48-29, 34-40, 47-29, 45-29, 54-20, 37-37, 45-26\n\
         R selects column 4\nReply score 20\nY selects column 5\n\
         R..... Y..... YRRY.. YYRY.. RYRR.. RY.... Y.....\n"
    );
    assert!(score_output(&format!("play\n{board}\nend\n"), Rules::default()).starts_with(&start));
}

#[test]
fn a_board_is_repeated_in_its_own_layout_and_lost_line_breaks_are_read() {
    let board = "RR.... ...... ...... ...... ...... ...... ......";
    let tall = board.replace(' ', "\n");
    let output = |input: String| score_output(&input, Rules::default());
    assert_eq!(output(format!("score R\n{tall}\nend\n")), format!("{tall}\nPlayer R scores 3\n"));
    assert_eq!(
        output(format!("score R {board} end play")),
        format!("{board}\nPlayer R scores 3\n")
    );
}

#[test]
fn the_chosen_rules_are_settings() {
    let pair = "score R\n...... ...... R..... R..... ...... ...... ......\nend\n";
    let once = Rules { pair_count: PairCount::Once, ..Rules::default() };
    assert!(score_output(pair, Rules::default()).ends_with("scores 13\n"));
    assert!(score_output(pair, once).ends_with("scores 10\n"));

    let tie = format!("play\n{}\nend\n", "...... ".repeat(7));
    let flat = |tie_break| Rules { points: [0; 6], tie_break, ..Rules::default() };
    let choice = |rules| score_output(&tie, rules).lines().nth(2).unwrap().to_owned();
    assert_eq!(choice(flat(TieBreak::Lowest)), "R selects column 0");
    assert_eq!(choice(flat(TieBreak::Highest)), "R selects column 6");
}

#[test]
fn a_bad_board_is_refused_with_its_line_and_cause() {
    let rest = "...... ".repeat(6);
    for (input, line, cause) in [
        (format!("score R\nR.Y... {rest}\nend"), 2, "floating"),
        (format!("score R\nRY... {rest}\nend"), 2, "six of"),
        (format!("score X\nRY.... {rest}\nend"), 1, "`R` or `Y`"),
        (format!("play\nRRRR.. {rest}\nend"), 2, "no four in a row"),
        (format!("score R\nR..... {rest}\n"), 2, "`end`"),
    ] {
        let error = score::parse(&input).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{input}: {error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mirroring_a_board_keeps_its_score(drops in prop::collection::vec((0..7usize, any::<bool>()), 0..50)) {
        let build = |place: fn(usize) -> usize| {
            drops.iter().fold(Board::default(), |board, &(column, is_r)| {
                let player = if is_r { Player::R } else { Player::Y };
                board.after_drop(place(column), player).unwrap_or(board)
            })
        };
        let score = |board| Rules::default().score(&board, Player::R);
        prop_assert_eq!(score(build(|column| column)), score(build(|column| 6 - column)));
    }

    #[test]
    fn moves_after_a_win_change_nothing(moves in Just((0..48).map(|n| n % 8).collect::<Vec<usize>>()).prop_shuffle()) {
        let whole = Game::replay(&moves);
        prop_assert_eq!(&Game::replay(&moves[..whole.played.len()]), &whole);
        prop_assert!(Game::replay(&moves[..whole.played.len() - 1]).winner.is_none());
    }
}
