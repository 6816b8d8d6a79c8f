//! The original task's worked examples, and the parts of the handout that follow the settings.

use super::{explain, script_of};
use crate::games::handout;
use c4grade_reference::score::{self, Kind, PairCount, Player, Rules, TieBreak};

const SCORING: &str = "score R\nRR.... ...... YRRYR. YYR... RYYR.. RYY... Y.....\n\
                       score Y\nRR.... ...... YRRYR. YYR... RYYR.. RYY... Y.....\nend\n";
const PLAYING: &str = "play\nR..... Y..... YRRY.. YYRY.. RYR... R..... Y.....\nend\n";
/// Not one of the original examples, which show neither a full column nor the end of a game.
const ENDING: &str = "play\nRYRYRY RRR... YY.... Y..... ...... ...... ......\nend\n";

/// The lines of the examples that hold their 16 scores and their moves.
const PUBLISHED: [&str; 5] = [
    "Player R scores 37",
    "Player Y scores 44",
    "Move 9: scores 48-29, 34-40, 47-29, 45-29, 54-20, 37-37, 45-26",
    "R selects column 4",
    "Y selects column 5",
];

fn output(input: &str, rules: &Rules) -> String {
    score::output(&script_of(input).commands, rules)
}

fn first_move(rules: &Rules) -> String {
    output(PLAYING, rules).split_inclusive('\n').take(6).collect()
}

pub fn contradiction(rules: &Rules) -> Option<String> {
    let printed = output(SCORING, rules) + &first_move(rules);
    let lost = PUBLISHED.iter().find(|&&wanted| !printed.lines().any(|line| line == wanted))?;
    Some(format!("[score] no longer gives the task's worked examples, which have `{lost}`"))
}

/// One row of the table of points.
fn row(kind: Kind, rules: &Rules) -> String {
    let usual = Rules::default();
    let what = match kind {
        Kind::Centre => "More tokens than the opponent in column 3",
        Kind::Side => "More tokens than the opponent in column 2; again in column 4",
        Kind::Pair => "Pair: an end of a run of exactly 2, where the next two slots are empty",
        Kind::Triple => "Triple: an end of a run of exactly 3, where the next slot is empty",
        Kind::Pwp => {
            "PWP, instead of the triple: that slot is the second lowest free one in its column"
        }
        Kind::Four => "A run of 4 or more, however long; its ends earn nothing",
    };
    let is_derived = kind != Kind::Four && rules.points_for(kind) == usual.points_for(kind);
    let standing = if is_derived { "derived" } else { "chosen" };
    format!("| {what} | {} | {standing} |\n", rules.points_for(kind))
}

pub fn handout(rules: &Rules) -> String {
    let table = format!(
        "| What | Points | Standing |\n|---|---|---|\n{}",
        Kind::ALL.map(|kind| row(kind, rules)).concat()
    );
    let both_ends = if rules.pair_count == PairCount::EachEnd { "twice" } else { "once" };
    let tie = if rules.tie_break == TieBreak::Lowest { "lowest" } else { "highest" };
    let board = script_of(SCORING).commands[0].board;
    let accounts = [Player::R, Player::Y]
        .map(|player| format!("{player}:\n{}", explain::breakdown(&board, player, rules)));
    let scoring = format!(
        "For the input\n\n```text\n{SCORING}```\n\nthe output is\n\n```text\n{}```\n\n\
         The points come from:\n\n```text\n{}```\n",
        output(SCORING, rules),
        accounts.concat(),
    );
    let playing = format!(
        "For the input\n\n```text\n{PLAYING}```\n\nthe output begins\n\n```text\n{}```\n\n\
         For the input\n\n```text\n{ENDING}```\n\nthe whole output is\n\n```text\n{}```\n",
        first_move(rules),
        output(ENDING, rules)
    );
    let parts = [
        ("points", table),
        (
            "pair",
            format!("A pair with two empty slots at both ends counts {both_ends} (chosen).\n"),
        ),
        ("tie", format!("On a tie, either player takes the {tie}-numbered column (chosen).\n")),
        ("scoring", scoring),
        ("playing", playing),
    ];
    handout::fill(include_str!("../../../docs/score.md"), &parts)
}
