//! The `replay` task: drop a list of moves into a 6 by 8 board and name the winner.

use crate::{Direction, InputError, quoted};
use std::fmt;
use std::sync::LazyLock;

pub const ROWS: usize = 6;
pub const COLUMNS: usize = 8;
/// The usual spelling of a draw.
pub const DRAW: &str = "Draw result";

/// `(row, column)`, with `(0, 0)` at the top left.
pub type Position = (usize, usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    White,
    Black,
}

impl Colour {
    /// Who plays the move with this index, counted from 0.
    pub fn of_move(index: usize) -> Colour {
        if index.is_multiple_of(2) { Colour::White } else { Colour::Black }
    }

    pub fn name(self) -> &'static str {
        match self {
            Colour::White => "White",
            Colour::Black => "Black",
        }
    }
}

/// Exactly four slots in a row, from the left end or, if vertical, from the top.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Line {
    pub direction: Direction,
    pub slots: [Position; 4],
}

impl Line {
    /// The 84 lines that fit on the board.
    pub fn all() -> &'static [Line] {
        static ALL: LazyLock<Vec<Line>> = LazyLock::new(|| {
            let mut all = Vec::new();
            for direction in Direction::ALL {
                for row in 0..ROWS {
                    all.extend(
                        (0..COLUMNS).filter_map(|column| Line::new((row, column), direction)),
                    );
                }
            }
            all
        });
        &ALL
    }

    fn new(start: Position, direction: Direction) -> Option<Line> {
        let (down, right) = step(direction);
        let mut slots = [start; 4];
        for (distance, slot) in (0..).zip(&mut slots) {
            let row = start.0.checked_add_signed(down * distance).filter(|&row| row < ROWS)?;
            let column = start.1.checked_add_signed(right * distance).filter(|&c| c < COLUMNS)?;
            *slot = (row, column);
        }
        Some(Line { direction, slots })
    }

    pub fn ends(&self) -> (Position, Position) {
        (self.slots[0], self.slots[3])
    }
}

/// The rows down and the columns to the right from one slot of a line to the next.
pub fn step(direction: Direction) -> (isize, isize) {
    match direction {
        Direction::Horizontal => (0, 1),
        Direction::Vertical => (1, 0),
        Direction::Rising => (-1, 1),
        Direction::Falling => (1, 1),
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Board {
    slots: [[Option<Colour>; COLUMNS]; ROWS],
}

impl Board {
    pub fn at(&self, (row, column): Position) -> Option<Colour> {
        *self.slots.get(row)?.get(column)?
    }

    /// Drops a disc and says where it landed, or `None` if the column is full or does not exist.
    pub fn drop(&mut self, column: usize, colour: Colour) -> Option<Position> {
        let row = (0..ROWS).rev().find(|&row| self.slots[row].get(column) == Some(&None))?;
        self.slots[row][column] = Some(colour);
        Some((row, column))
    }

    /// Every run of exactly four discs of this colour. A line of five holds two.
    pub fn lines(&self, colour: Colour) -> Vec<Line> {
        Line::all()
            .iter()
            .filter(|line: &&Line| line.slots.iter().all(|&slot| self.at(slot) == Some(colour)))
            .copied()
            .collect()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for row in &self.slots {
            let letters = row.map(|slot| slot.map_or(".", |colour| &colour.name()[..1]));
            writeln!(f, "{}", letters.join(" "))?;
        }
        Ok(())
    }
}

/// Reads one column number a line, passing over blank lines and spaces.
///
/// Moves after a win must be legal too, because the handout promises that of the whole file.
pub fn parse(text: &str) -> Result<Vec<usize>, InputError> {
    let mut heights = [0; COLUMNS];
    let mut moves = Vec::new();
    for (line, word) in (1..).zip(text.lines().map(str::trim)).filter(|(_, w)| !w.is_empty()) {
        let column = match word.as_bytes() {
            [digit @ b'0'..=b'7'] => usize::from(digit - b'0'),
            _ => {
                let cause = format!("{} is not a column; write one of 0 to 7 a line", quoted(word));
                return Err(InputError { line, cause });
            }
        };
        heights[column] += 1;
        if heights[column] > ROWS {
            let cause = format!("column {column} already holds six discs; choose another column");
            return Err(InputError { line, cause });
        }
        moves.push(column);
    }
    Ok(moves)
}

/// A game that has been replayed to its first win or its last move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game {
    pub board: Board,
    pub winner: Option<Colour>,
    /// Where each disc landed, in order. Moves after the win are not played.
    pub played: Vec<Position>,
}

impl Game {
    /// Replays moves that [`parse`] accepted. A move that it would refuse ends the game.
    pub fn replay(moves: &[usize]) -> Game {
        let mut game = Game { board: Board::default(), winner: None, played: Vec::new() };
        for (index, &column) in moves.iter().enumerate() {
            let colour = Colour::of_move(index);
            let Some(landed) = game.board.drop(column, colour) else { break };
            game.played.push(landed);
            if !game.board.lines(colour).is_empty() {
                game.winner = Some(colour);
                break;
            }
        }
        game
    }

    pub fn winning_lines(&self) -> Vec<Line> {
        self.winner.map_or_else(Vec::new, |winner| self.board.lines(winner))
    }

    /// Every right output. The first is the one that the reference prints.
    pub fn outputs(&self, draw_spellings: &[impl AsRef<str>]) -> Vec<String> {
        let results: Vec<String> = match self.winner {
            None => draw_spellings.iter().map(|spelling| spelling.as_ref().to_owned()).collect(),
            Some(winner) => (self.winning_lines().iter().map(Line::ends))
                .flat_map(|(first, last)| [(first, last), (last, first)])
                .map(|(from, to)| win_sentence(winner, from, to))
                .collect(),
        };
        results.iter().map(|result| format!("{}{result}\n", self.board)).collect()
    }
}

pub fn win_sentence(winner: Colour, from: Position, to: Position) -> String {
    format!("{} wins: ({},{}) to ({},{})", winner.name(), from.0, from.1, to.0, to.1)
}
