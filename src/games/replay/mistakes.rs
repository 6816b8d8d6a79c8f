//! The known mistakes in `replay`, and what a student is told about each.

use super::{moves_of, simulate};
use crate::games::fitting::{Fitter, KnownMistake, in_words};
use crate::results::Diagnosis;
use crate::suite::task::Observation;
use c4grade_reference::Direction;
use c4grade_reference::replay::Colour;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Edge {
    Top,
    Bottom,
    Left,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mistake {
    No(Direction),
    NoDiagonals,
    Misses(Edge),
    OnlyEndsAtLastDisc,
    OnlyWins(Colour),
    PlaysOn,
    LastMoveTwice,
    LastMoveDropped,
    BlackFirst,
    WinnerSwapped,
    /// With `stored`, discs pile up from row 0, so the result counts rows the same wrong way.
    UpsideDown {
        stored: bool,
    },
    SevenColumns,
    CoordinatesSwapped,
    OneBased {
        rows: bool,
        columns: bool,
    },
    RowsFromBottom,
    EndsOfLongLine,
    ThreeWins,
    WrapsAround,
    FullBoardIsDraw,
    DrawMisspelt,
    DrawNotPrinted,
}

use Mistake::*;

pub fn diagnose(evidence: &[Observation], draw_spellings: &[String]) -> Vec<Diagnosis> {
    let mut all = Vec::from(Direction::ALL.map(No));
    all.extend([Edge::Top, Edge::Bottom, Edge::Left, Edge::Right].map(Misses));
    all.extend([Colour::White, Colour::Black].map(OnlyWins));
    all.extend([false, true].map(|stored| UpsideDown { stored }));
    all.extend(
        [(true, true), (true, false), (false, true)]
            .map(|(rows, columns)| OneBased { rows, columns }),
    );
    all.extend([
        NoDiagonals,
        OnlyEndsAtLastDisc,
        PlaysOn,
        LastMoveTwice,
        LastMoveDropped,
        BlackFirst,
    ]);
    all.extend([WinnerSwapped, SevenColumns, CoordinatesSwapped, RowsFromBottom, EndsOfLongLine]);
    all.extend([ThreeWins, WrapsAround, FullBoardIsDraw, DrawMisspelt, DrawNotPrinted]);
    let parsed = evidence.iter().map(|seen| (moves_of(seen.input), seen));
    Fitter::new(parsed, |moves: &Vec<usize>, made: &[Mistake]| {
        simulate::predict(moves, made, draw_spellings)
    })
    .conclude(&all)
    .diagnoses
}

impl KnownMistake for Mistake {
    fn omits_output(&self) -> bool {
        matches!(self, DrawNotPrinted | SevenColumns)
    }

    fn is_loose(&self) -> bool {
        matches!(self, Misses(_) | ThreeWins | WrapsAround)
    }

    fn diagnosis(&self) -> Diagnosis {
        let (id, text) = match *self {
            No(direction) => {
                let text = format!(
                    "Your program never notices four discs {}. It finds the other lines, so look at how you check this direction.",
                    in_words(direction)
                );
                return Diagnosis::new(format!("no-{}", direction.name()), text);
            }
            Misses(edge) => {
                let name = format!("{edge:?}").to_lowercase();
                let place = ["row 0", "row 5", "column 0", "column 7"][edge as usize];
                let text = format!(
                    "Your program misses winning lines that touch the {name} edge of the board ({place}). Check where your loops and bounds start and stop."
                );
                return Diagnosis::new(format!("misses-{name}-edge"), text);
            }
            OnlyWins(colour) => {
                let text = format!(
                    "Your program notices a win only for {}. Both players need the same check.",
                    colour.name()
                );
                return Diagnosis::new(format!("only-{}-wins", colour.name().to_lowercase()), text);
            }
            NoDiagonals => (
                "no-diagonals",
                "Your program never notices four discs on a diagonal. \
                Lines run four ways: along a row, up a column, and on both diagonals.",
            ),
            OnlyEndsAtLastDisc => (
                "only-ends-at-last-disc",
                "Your program finds a line only when \
                the last disc is at one end of it. The winning disc can also fill a gap in the middle.",
            ),
            PlaysOn => (
                "plays-on",
                "Your program goes on playing after someone has won. The game \
                ends at the first win, and any later moves must stay off the board.",
            ),
            LastMoveTwice => (
                "last-move-twice",
                "Your program plays the last move twice. The end \
                of a file shows only after a read has failed, so test the read itself rather than feof.",
            ),
            LastMoveDropped => (
                "last-move-dropped",
                "Your program never plays the last move in the \
                file. Check the order in which you read a move, test for the end, and play it.",
            ),
            BlackFirst => (
                "black-first",
                "Your program lets Black move first, so every disc has the \
                wrong colour. White moves first.",
            ),
            WinnerSwapped => (
                "winner-swapped",
                "Your board and line are right, but you name the \
                wrong winner. Has the turn already passed to the other player when you print?",
            ),
            UpsideDown { .. } => (
                "upside-down",
                "Your board is upside down. Discs fall to row 5, and \
                row 0, the top one, is printed first.",
            ),
            SevenColumns => (
                "seven-columns",
                "Your board has 7 columns. In this task it has 8, \
                numbered 0 to 7.",
            ),
            CoordinatesSwapped => (
                "coordinates-swapped",
                "Your result gives each end as \
                (column,row). The row comes first: (row,column).",
            ),
            OneBased { .. } => (
                "coordinates-one-based",
                "Your result counts from 1. Rows and columns \
                both count from 0, so the top left slot is (0,0).",
            ),
            RowsFromBottom => (
                "rows-from-bottom",
                "Your result counts rows from the bottom. Row 0 is \
                the top row, and row 5 the bottom one.",
            ),
            EndsOfLongLine => (
                "ends-of-long-line",
                "When a line has five or more discs, you print the \
                ends of all of it. The result must name the ends of exactly four.",
            ),
            ThreeWins => (
                "three-wins",
                "Your program takes three discs in a line as a win. It takes \
                four: check how many slots you look at, and where your count starts.",
            ),
            WrapsAround => (
                "wraps-around",
                "Your program lets a line run off one edge of the board \
                and carry on at the other. Check each step against the edges.",
            ),
            FullBoardIsDraw => (
                "full-board-is-draw",
                "Your program calls a full board a draw even \
                when the last disc wins. Look for a win first.",
            ),
            DrawMisspelt => (
                "draw-misspelt",
                "When nobody wins, your last line is not the one that \
                the task asks for. Copy the wording of a draw exactly.",
            ),
            DrawNotPrinted => (
                "draw-not-printed",
                "When the moves run out with no winner, your program \
                prints no result. That is a draw, full board or not: print the board, then say so.",
            ),
        };
        Diagnosis::new(id, text)
    }
}
