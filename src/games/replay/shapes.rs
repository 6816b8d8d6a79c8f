//! Sets of slots that the rules have no use for, but mistakes and their tests do.

use c4grade_reference::Direction;
use c4grade_reference::replay::{Board, COLUMNS, Colour, Line, Position, ROWS, step};
use std::sync::LazyLock;

/// The ways in which a careless index carries a line over an edge.
pub const WRAPS: [&str; 4] = ["wrap-to-next-row", "wrap-in-row", "wrap-diagonal", "wrap-column"];

/// Four slots that only look like a line to a program that wraps around an edge.
pub struct Wrapped {
    pub kind: &'static str,
    pub slots: [Position; 4],
}

pub fn wrapped() -> &'static [Wrapped] {
    static ALL: LazyLock<Vec<Wrapped>> = LazyLock::new(|| {
        let mut all: Vec<Wrapped> = Vec::new();
        for (direction, carry) in
            Direction::ALL.into_iter().flat_map(|d| [0, 1, -1].map(|c| (d, c)))
        {
            let kind = match (direction, carry) {
                (Direction::Horizontal, 0) => WRAPS[1],
                (Direction::Horizontal, _) => WRAPS[0],
                (Direction::Vertical, _) => WRAPS[3],
                _ => WRAPS[2],
            };
            let starts = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column)));
            let found = starts.filter_map(|start| wrapping_from(start, direction, carry));
            let false_lines =
                found.filter(|slots| !Line::all().iter().any(|line| line.slots == *slots));
            all.extend(false_lines.map(|slots| Wrapped { kind, slots }));
        }
        all
    });
    &ALL
}

/// Leaving by a side shifts the row by `carry`, as in a flat array; leaving a column, the column.
fn wrapping_from(start: Position, direction: Direction, carry: isize) -> Option<[Position; 4]> {
    let (down, right) = step(direction);
    let rows = ROWS as isize;
    let columns = COLUMNS as isize;
    let mut slots = [start; 4];
    for (steps, slot) in (0..).zip(&mut slots) {
        let row = start.0 as isize + down * steps;
        let column = start.1 as isize + right * steps;
        let (row, column) = match direction {
            Direction::Vertical => (row % rows, column + carry * (row / rows)),
            _ => (row + carry * (column / columns), column % columns),
        };
        let is_on_board = (0..rows).contains(&row) && (0..columns).contains(&column);
        *slot = is_on_board.then_some((row as usize, column as usize))?;
    }
    Some(slots)
}

pub fn holds_all(board: &Board, slots: &[Position], colour: Colour) -> bool {
    slots.iter().all(|&slot| board.at(slot) == Some(colour))
}

/// The longest unbroken run of one colour through a disc, from its left or top end.
pub fn run_through(board: &Board, disc: Position, direction: Direction) -> Vec<Position> {
    let (down, right) = step(direction);
    let mut run = run_from(board, disc, -down, -right);
    run.reverse();
    run.extend(&run_from(board, disc, down, right)[1..]);
    run
}

/// The disc, and those of its colour that follow it by such steps.
fn run_from(board: &Board, disc: Position, down: isize, right: isize) -> Vec<Position> {
    let run = std::iter::successors(Some(disc), |&(row, column): &Position| {
        let next = (row.checked_add_signed(down)?, column.checked_add_signed(right)?);
        (board.at(next)? == board.at(disc)?).then_some(next)
    });
    run.collect()
}

/// The slots from one end to the other, or just the ends if no straight line joins them.
pub fn between(from: Position, to: Position) -> Vec<Position> {
    let down = to.0 as isize - from.0 as isize;
    let right = to.1 as isize - from.1 as isize;
    if down != 0 && right != 0 && down.abs() != right.abs() {
        return vec![from, to];
    }
    let steps = 0..=down.abs().max(right.abs());
    steps
        .map(|n| {
            (
                from.0.wrapping_add_signed(down.signum() * n),
                from.1.wrapping_add_signed(right.signum() * n),
            )
        })
        .collect()
}
