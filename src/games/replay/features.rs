//! What a game tests, in the words that `case generate --with` takes.

use super::shapes::{WRAPS, holds_all, run_through, wrapped};
use crate::games::features::Features;
use c4grade_reference::Direction;
use c4grade_reference::replay::{Board, COLUMNS, Colour, Game, Line, ROWS};

const NAMED: &str = "white black draw horizontal vertical rising falling long-line line-of-5 \
    line-of-6 line-of-7 several-lines last-disc-1 last-disc-2 last-disc-3 last-disc-4 \
    moves-after-win rival-wins-later full-board one-slot-left no-moves one-move wrap-around";

pub fn known() -> Vec<String> {
    let named = NAMED.split_whitespace().chain(WRAPS).map(String::from);
    named.chain(Line::all().iter().map(of_line)).collect()
}

/// The feature of a game in which this is the only winning line.
pub fn of_line(line: &Line) -> String {
    let ((top, left), (bottom, right)) = line.ends();
    format!("r{top}c{left}-to-r{bottom}c{right}")
}

/// The most telling first.
pub fn of_game(moves: &[usize]) -> Vec<String> {
    let game = Game::replay(moves);
    let lines = game.winning_lines();
    let mut found = Features::default();
    found.add(&game.winner.map_or("draw".into(), |winner| winner.name().to_lowercase()));
    let mut directions = Direction::ALL.to_vec();
    directions.retain(|&direction| lines.iter().any(|line| line.direction == direction));
    for direction in &directions {
        found.add(direction.name());
    }
    let last = game.played.last().copied().unwrap_or_default();
    let longest =
        directions.iter().map(|&d| run_through(&game.board, last, d).len()).max().unwrap_or(0);
    found.add_if(longest > 4, &format!("line-of-{longest}"));
    found.add_if(longest > 4, "long-line");
    found.add_if(directions.len() > 1, "several-lines");
    found.add_if(game.played.len() == ROWS * COLUMNS, "full-board");
    found.add_if(game.played.len() == ROWS * COLUMNS - 1, "one-slot-left");
    found.add_if(moves.is_empty(), "no-moves");
    found.add_if(moves.len() == 1, "one-move");
    match game.winner {
        Some(winner) => add_later_moves(&mut found, &game, winner, moves),
        None => add_wraps(&mut found, &game.board),
    }
    if let [line] = lines[..] {
        found.add(&of_line(&line));
        let place = line.slots.iter().position(|&slot| slot == last).unwrap_or(0) + 1;
        found.add(&format!("last-disc-{place}"));
    }
    found.0
}

fn add_later_moves(found: &mut Features, game: &Game, winner: Colour, moves: &[usize]) {
    let mut board = game.board;
    for (index, &column) in moves.iter().enumerate().skip(game.played.len()) {
        board.drop(column, Colour::of_move(index));
    }
    let rival = if winner == Colour::White { Colour::Black } else { Colour::White };
    found.add_if(!board.lines(rival).is_empty(), "rival-wins-later");
    found.add_if(moves.len() > game.played.len(), "moves-after-win");
}

fn add_wraps(found: &mut Features, board: &Board) {
    let held = wrapped().iter().filter(|shape| {
        board.at(shape.slots[0]).is_some_and(|colour| holds_all(board, &shape.slots, colour))
    });
    let kinds: Vec<&str> = held.map(|shape| shape.kind).collect();
    for kind in WRAPS {
        found.add_if(kinds.contains(&kind), kind);
    }
    found.add_if(!kinds.is_empty(), "wrap-around");
}
