//! The `play` command: R looks one reply ahead, and Y takes the best score on offer.

use super::board::{Board, COLUMNS, Player};
use super::input::Layout;
use super::points::TieBreak;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Win(Player),
    Draw,
}

/// R's move, and Y's reply unless the game ended first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn {
    pub number: usize,
    /// R's and Y's figure for each column that is not full.
    pub figures: [Option<(i64, i64)>; COLUMNS],
    pub column: usize,
    /// Y's column and score.
    pub reply: Option<(usize, i64)>,
    pub board: Board,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game {
    pub turns: Vec<Turn>,
    pub ending: Ending,
}

/// Plays to the end, R first.
pub fn play(start: &Board, tie_break: TieBreak, score: &dyn Fn(&Board, Player) -> i64) -> Game {
    let mut board = *start;
    let mut turns = Vec::new();
    while let Some(turn) = take_turn(&board, tie_break, score) {
        board = turn.board;
        turns.push(turn);
        if let Some(winner) = [Player::R, Player::Y].into_iter().find(|&p| board.has_four(p)) {
            return Game { turns, ending: Ending::Win(winner) };
        }
    }
    Game { turns, ending: Ending::Draw }
}

/// `None` on a full board.
fn take_turn(
    board: &Board,
    tie_break: TieBreak,
    score: &dyn Fn(&Board, Player) -> i64,
) -> Option<Turn> {
    let best_reply = |after: &Board| {
        let scores =
            by_column(|column| Some(score(&after.after_drop(column, Player::Y)?, Player::Y)));
        best(scores, tie_break).filter(|_| !after.has_four(Player::R))
    };
    let figures = by_column(|column| {
        let after = board.after_drop(column, Player::R)?;
        Some((score(&after, Player::R), best_reply(&after).map_or(0, |(_, score)| score)))
    });
    let (column, _) = best(figures.map(|figure| figure.map(|(r, y)| r - y)), tie_break)?;
    let mut after = board.after_drop(column, Player::R)?;
    let reply = best_reply(&after);
    if let Some((column, _)) = reply {
        after = after.after_drop(column, Player::Y)?;
    }
    let number = (0..COLUMNS).map(|column| board.count(column, Player::Y)).sum::<usize>() + 1;
    Some(Turn { number, figures, column, reply, board: after })
}

fn by_column<T>(value: impl FnMut(usize) -> T) -> [T; COLUMNS] {
    std::array::from_fn(value)
}

/// The column with the highest value, and that value.
fn best(values: [Option<i64>; COLUMNS], tie_break: TieBreak) -> Option<(usize, i64)> {
    let highest = values.into_iter().flatten().max()?;
    let mut tied = (0..COLUMNS).filter(|&column| values[column] == Some(highest));
    let column = match tie_break {
        TieBreak::Lowest => tied.next(),
        TieBreak::Highest => tied.next_back(),
    };
    Some((column?, highest))
}

impl Game {
    /// What `play` prints after the opening board.
    pub fn show(&self, layout: Layout) -> String {
        let mut text = String::new();
        for turn in &self.turns {
            let figures =
                turn.figures.map(|f| f.map_or("full".into(), |(r, y)| format!("{r}-{y}")));
            text += &format!("Move {}: scores {}\n", turn.number, figures.join(", "));
            text += &format!("R selects column {}\n", turn.column);
            if let Some((column, score)) = turn.reply {
                text += &format!("Reply score {score}\nY selects column {column}\n");
            }
            text += &layout.show(&turn.board);
        }
        match self.ending {
            Ending::Win(player) => format!("{text}{player} wins\n"),
            Ending::Draw => format!("{text}Draw\n"),
        }
    }
}
