//! Makes games to order. Random play almost never reaches the top row, so play is steered
//! towards a chosen set of slots.

use super::features::of_line;
use super::shapes::{between, holds_all, run_through, wrapped};
use crate::games::features::Order;
use crate::suite::generate::Random;
use c4grade_reference::Direction;
use c4grade_reference::replay::{Board, COLUMNS, Colour, Line, Position, ROWS};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

const SLOTS: usize = ROWS * COLUMNS;

struct Goal {
    colour: Colour,
    /// What that colour must come to hold.
    slots: Vec<Position>,
    /// The one of them that is played last and wins. With none the game is a draw.
    winning_slot: Option<Position>,
    fewest_moves: usize,
}

fn allows(order: &Order, direction: Direction) -> bool {
    order.has(direction.name()) || !Direction::ALL.iter().any(|other| order.has(other.name()))
}

pub fn propose(random: &mut Random, wanted: &[String]) -> Option<Vec<usize>> {
    // With nothing ordered, each kind of game gets its turn.
    let kinds = [
        "",
        "",
        "",
        "draw",
        "long-line",
        "several-lines",
        "moves-after-win",
        "wrap-around",
        "full-board",
    ];
    let any_kind = [kinds.choose(random)?.to_string()];
    let order = Order(if wanted.is_empty() { &any_kind } else { wanted });
    let (mut board, mut moves) = play(&goal(random, &order)?, random)?;
    if order.has("moves-after-win") || order.has("rival-wins-later") {
        for _ in 0..random.random_range(1..16) {
            let column = random.random_range(0..COLUMNS);
            moves.extend(board.drop(column, Colour::of_move(moves.len())).map(|_| column));
        }
    }
    Some(moves)
}

fn goal(random: &mut Random, order: &Order) -> Option<Goal> {
    let is_white = order.has("white") || !order.has("black") && random.random();
    let colour = if is_white { Colour::White } else { Colour::Black };
    let lengths =
        [("no-moves", 0), ("one-move", 1), ("one-slot-left", SLOTS - 1), ("full-board", SLOTS)];
    let length =
        lengths.into_iter().find(|(feature, _)| order.has(feature)).map(|(_, length)| length);
    let wraps: Vec<_> =
        wrapped().iter().filter(|w| order.has("wrap-around") || order.has(w.kind)).collect();
    if order.has("draw") || matches!(length, Some(0 | 1)) || !wraps.is_empty() {
        let slots = wraps.choose(random).map_or_else(Vec::new, |shape| shape.slots.into());
        let usual = if slots.is_empty() { random.random_range(2..40) } else { 0 };
        return Some(Goal {
            colour,
            slots,
            winning_slot: None,
            fewest_moves: length.unwrap_or(usual),
        });
    }

    let is_last_slot_on_top = length == Some(SLOTS);
    let named = Line::all().iter().find(|line| order.has(&of_line(line)));
    let mut lines: Vec<&Line> =
        Line::all().iter().filter(|line| allows(order, line.direction)).collect();
    lines.retain(|line| !is_last_slot_on_top || line.slots.iter().any(|slot| slot.0 == 0));
    let line = named.or(lines.choose(random).copied())?;
    let any_length = order.has("long-line").then(|| random.random_range(5..=7));
    let extra =
        order.number_after("line-of-").or(any_length).map_or(0, |length| length.saturating_sub(4));
    let mut slots = lengthened(line, extra)?;
    // The winning disc leaves at most three on either side, and in a column it is the top one.
    let place = match order.number_after("last-disc-") {
        Some(place) => place.checked_sub(1)?,
        None if line.direction == Direction::Vertical => 0,
        None if is_last_slot_on_top && line.direction != Direction::Horizontal => {
            slots.iter().position(|slot| slot.0 == 0)?
        }
        None => random.random_range(extra.min(3)..4),
    };
    let winning_slot = *slots.get(place)?;
    if order.has("several-lines")
        || Direction::ALL.iter().filter(|d| order.has(d.name())).count() > 1
    {
        let mut others: Vec<&Line> = Line::all().iter().collect();
        others.retain(|other| {
            other.direction != line.direction && other.slots.contains(&winning_slot)
        });
        let count = random.random_range(1..=2);
        slots.extend(others.sample(random, count).flat_map(|other| other.slots));
    }
    let fewest_moves = length.map_or_else(|| random.random_range(0..16), |length| length - 1);
    Some(Goal { colour, slots, winning_slot: Some(winning_slot), fewest_moves })
}

/// The line's slots and this many more, if those are on the board.
fn lengthened(line: &Line, extra: usize) -> Option<Vec<Position>> {
    let [first, second, ..] = line.slots;
    let steps = 3 + extra;
    let row = (first.0 + second.0 * steps).checked_sub(first.0 * steps)?;
    let column = (first.1 + second.1 * steps).checked_sub(first.1 * steps)?;
    (row < ROWS && column < COLUMNS).then(|| between(first, (row, column)))
}

fn wins(board: &Board, landed: Position) -> bool {
    Direction::ALL.iter().any(|&direction| run_through(board, landed, direction).len() >= 4)
}

/// `None` at a dead end.
fn play(goal: &Goal, random: &mut Random) -> Option<(Board, Vec<usize>)> {
    let mut board = Board::default();
    let mut moves = Vec::new();
    let others: Vec<Position> =
        goal.slots.iter().copied().filter(|&s| Some(s) != goal.winning_slot).collect();
    loop {
        let colour = Colour::of_move(moves.len());
        let is_ready = moves.len() >= goal.fewest_moves && holds_all(&board, &others, goal.colour);
        if is_ready && goal.winning_slot.is_none() {
            return Some((board, moves));
        }
        let mut columns: [usize; COLUMNS] = std::array::from_fn(|column| column);
        columns.shuffle(random);
        if is_ready || random.random_bool(0.8) {
            // The columns that the goal still needs go first.
            columns.sort_by_key(|&column| {
                !goal.slots.iter().any(|&slot| slot.1 == column && board.at(slot).is_none())
            });
        }
        let (after, landed) = columns.into_iter().find_map(|column| {
            let mut after = board;
            let landed = after.drop(column, colour)?;
            let is_allowed = match Some(landed) == goal.winning_slot {
                true => is_ready && colour == goal.colour,
                false => {
                    (colour == goal.colour || !others.contains(&landed)) && !wins(&after, landed)
                }
            };
            is_allowed.then_some((after, landed))
        })?;
        board = after;
        moves.push(landed.1);
        if Some(landed) == goal.winning_slot {
            return Some((board, moves));
        }
    }
}
