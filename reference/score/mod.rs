//! The `score` task: score positions on a 7 by 6 board, and play a game by looking one move ahead.
//!
//! The task's own table of points is not available. A rule marked *derived* follows from its
//! worked examples; a rule marked *chosen* is this project's.

mod board;
mod input;
mod play;
mod points;

pub use board::{Board, COLUMNS, HEIGHT, Player, Run, Slot};
pub use input::{Action, Command, Layout, Script, parse};
pub use play::{Ending, Game, Turn, play};
pub use points::{Kind, PairCount, Pattern, Rules, TieBreak, patterns};

/// What a right program prints for these commands.
pub fn output(commands: &[Command], rules: &Rules) -> String {
    output_with(commands, rules.tie_break, &|board, player| rules.score(board, player))
}

/// The same, under any way of scoring a board.
pub fn output_with(
    commands: &[Command],
    tie_break: TieBreak,
    score: &dyn Fn(&Board, Player) -> i64,
) -> String {
    let mut text = String::new();
    for Command { action, board, layout } in commands {
        text += &layout.show(board);
        text += &match *action {
            Action::Score(player) => format!("Player {player} scores {}\n", score(board, player)),
            Action::Play => play(board, tie_break, score).show(*layout),
        };
    }
    text
}
