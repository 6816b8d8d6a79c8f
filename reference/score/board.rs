//! The board, and the runs of tokens on it.

use crate::Direction;
use std::fmt;

pub const COLUMNS: usize = 7;
pub const HEIGHT: usize = 6;

/// `(column, level)`, with level 0 at the bottom. Signed, so that it can step off the board.
pub type Slot = (isize, isize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Player {
    R,
    Y,
}

impl Player {
    pub fn opponent(self) -> Player {
        match self {
            Player::R => Player::Y,
            Player::Y => Player::R,
        }
    }

    fn letter(self) -> char {
        match self {
            Player::R => 'R',
            Player::Y => 'Y',
        }
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.letter())
    }
}

/// A longest unbroken line of one player's tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    /// The left end or, if vertical, the bottom.
    pub start: Slot,
    pub direction: Direction,
    pub length: isize,
}

impl Run {
    /// The slot this many steps along from the start; negative steps go back.
    pub fn slot(&self, steps: isize) -> Slot {
        let (right, up) = match self.direction {
            Direction::Horizontal => (1, 0),
            Direction::Vertical => (0, 1),
            Direction::Rising => (1, 1),
            Direction::Falling => (1, -1),
        };
        (self.start.0 + right * steps, self.start.1 + up * steps)
    }

    /// The next two slots beyond each end, the nearer first.
    pub fn beyond_ends(&self) -> [[Slot; 2]; 2] {
        [[self.slot(-1), self.slot(-2)], [self.slot(self.length), self.slot(self.length + 1)]]
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Board {
    columns: [[Option<Player>; HEIGHT]; COLUMNS],
}

impl Board {
    fn get(&self, (column, level): Slot) -> Option<Option<Player>> {
        self.columns.get(usize::try_from(column).ok()?)?.get(usize::try_from(level).ok()?).copied()
    }

    pub fn holds(&self, slot: Slot, player: Player) -> bool {
        self.get(slot) == Some(Some(player))
    }

    /// On the board and empty, whether or not a token could land there yet.
    pub fn is_empty(&self, slot: Slot) -> bool {
        self.get(slot) == Some(None)
    }

    pub fn is_second_lowest_free(&self, (column, level): Slot) -> bool {
        self.is_empty((column, level))
            && self.is_empty((column, level - 1))
            && !self.is_empty((column, level - 2))
    }

    /// A column's tokens from the bottom up.
    pub fn tokens(&self, column: usize) -> impl Iterator<Item = Player> {
        self.columns.get(column).into_iter().flatten().flatten().copied()
    }

    pub fn count(&self, column: usize, player: Player) -> usize {
        self.tokens(column).filter(|&token| token == player).count()
    }

    pub fn is_full(&self) -> bool {
        self.columns.iter().flatten().all(Option::is_some)
    }

    /// The board after a drop, or `None` if the column is full or does not exist.
    pub fn after_drop(mut self, column: usize, player: Player) -> Option<Board> {
        *self.columns.get_mut(column)?.iter_mut().find(|slot| slot.is_none())? = Some(player);
        Some(self)
    }

    /// The player's runs of two or more.
    pub fn runs(&self, player: Player) -> Vec<Run> {
        let slots = (0..COLUMNS as isize).flat_map(|c| (0..HEIGHT as isize).map(move |l| (c, l)));
        let mut runs = Vec::new();
        for start in slots.filter(|&slot| self.holds(slot, player)) {
            for direction in Direction::ALL {
                let mut run = Run { start, direction, length: 1 };
                while self.holds(run.slot(run.length), player) {
                    run.length += 1;
                }
                if run.length >= 2 && !self.holds(run.slot(-1), player) {
                    runs.push(run);
                }
            }
        }
        runs
    }

    pub fn has_four(&self, player: Player) -> bool {
        self.runs(player).iter().any(|run| run.length >= 4)
    }

    /// One string a column, from the bottom up.
    pub fn strings(&self) -> [String; COLUMNS] {
        self.columns.map(|slots| slots.iter().map(|s| s.map_or('.', Player::letter)).collect())
    }
}
