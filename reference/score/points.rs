//! The table of points, and the patterns on a board that earn them.

use super::board::{Board, Player, Run, Slot};

/// A row of the table of points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// More tokens than the opponent in column 3 (derived).
    Centre,
    /// The same in column 2, and again in column 4 (derived).
    Side,
    /// An end of a run of exactly 2 with two empty slots beyond it (derived).
    Pair,
    /// An end of a run of exactly 3 with an empty slot beyond it (derived).
    Triple,
    /// Instead of a triple, where that slot is the second lowest free one of its column (derived).
    Pwp,
    /// A run of 4 or more (chosen).
    Four,
}

impl Kind {
    pub const ALL: [Kind; 6] =
        [Kind::Centre, Kind::Side, Kind::Pair, Kind::Triple, Kind::Pwp, Kind::Four];

    pub fn name(self) -> &'static str {
        ["centre", "side", "pair", "triple", "pwp", "four"][self as usize]
    }
}

/// How a pair that is open at both ends counts (chosen).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PairCount {
    EachEnd,
    Once,
}

/// Which of several equally good columns a player takes (chosen).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TieBreak {
    Lowest,
    Highest,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rules {
    /// In the order of [`Kind::ALL`].
    pub points: [i64; 6],
    pub pair_count: PairCount,
    pub tie_break: TieBreak,
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            points: [5, 2, 3, 9, 20, 1000],
            pair_count: PairCount::EachEnd,
            tie_break: TieBreak::Lowest,
        }
    }
}

impl Rules {
    pub fn points_for(&self, kind: Kind) -> i64 {
        self.points[kind as usize]
    }

    pub fn score(&self, board: &Board, player: Player) -> i64 {
        patterns(board, player, self.pair_count).iter().map(|p| self.points_for(p.kind())).sum()
    }
}

/// Something on a board that earns points.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Majority {
        column: usize,
    },
    /// One end of a pair or a triple; `open` is the empty slot next to it.
    OpenEnd {
        kind: Kind,
        run: Run,
        open: Slot,
    },
    Four {
        run: Run,
    },
}

impl Pattern {
    pub fn kind(&self) -> Kind {
        match *self {
            Pattern::Majority { column: 3 } => Kind::Centre,
            Pattern::Majority { .. } => Kind::Side,
            Pattern::OpenEnd { kind, .. } => kind,
            Pattern::Four { .. } => Kind::Four,
        }
    }

    pub fn run(&self) -> Option<Run> {
        match *self {
            Pattern::Majority { .. } => None,
            Pattern::OpenEnd { run, .. } | Pattern::Four { run } => Some(run),
        }
    }
}

/// Everything that earns this player points.
pub fn patterns(board: &Board, player: Player, pair_count: PairCount) -> Vec<Pattern> {
    let mut found: Vec<_> = (2..=4)
        .filter(|&column: &usize| {
            board.count(column, player) > board.count(column, player.opponent())
        })
        .map(|column| Pattern::Majority { column })
        .collect();
    for run in board.runs(player) {
        if run.length >= 4 {
            found.push(Pattern::Four { run });
            continue;
        }
        for [open, next] in run.beyond_ends() {
            let kind = match run.length {
                2 if board.is_empty(open) && board.is_empty(next) => Kind::Pair,
                3 if board.is_second_lowest_free(open) => Kind::Pwp,
                3 if board.is_empty(open) => Kind::Triple,
                _ => continue,
            };
            found.push(Pattern::OpenEnd { kind, run, open });
            if kind == Kind::Pair && pair_count == PairCount::Once {
                break;
            }
        }
    }
    found
}
