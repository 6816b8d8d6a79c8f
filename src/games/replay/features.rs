//! What a game tests, in the words that `case generate --with` takes.

use super::shapes::{WRAPS, holds_all, run_through, wrapped};
use c4grade_reference::Direction;
use c4grade_reference::replay::{COLUMNS, Colour, Game, Line, ROWS};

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

pub fn of(moves: &[usize]) -> Vec<String> {
    let game = Game::replay(moves);
    let lines = game.winning_lines();
    let mut found = vec![game.winner.map_or("draw".into(), |winner| winner.name().to_lowercase())];
    let mut note = |is_so: bool, feature: &str| found.extend(is_so.then(|| feature.to_owned()));

    let is_used = |direction: &Direction| lines.iter().any(|line| line.direction == *direction);
    let directions: Vec<Direction> = Direction::ALL.into_iter().filter(is_used).collect();
    directions.iter().for_each(|direction| note(true, direction.name()));
    let last = game.played.last().copied().unwrap_or_default();
    let longest =
        directions.iter().map(|&d| run_through(&game.board, last, d).len()).max().unwrap_or(0);
    note(longest > 4, &format!("line-of-{longest}"));
    note(longest > 4, "long-line");
    note(directions.len() > 1, "several-lines");
    note(game.played.len() == ROWS * COLUMNS, "full-board");
    note(game.played.len() == ROWS * COLUMNS - 1, "one-slot-left");
    note(moves.is_empty(), "no-moves");
    note(moves.len() == 1, "one-move");

    if let Some(winner) = game.winner {
        let mut board = game.board;
        for (index, &column) in moves.iter().enumerate().skip(game.played.len()) {
            board.drop(column, Colour::of_move(index));
        }
        let rival = if winner == Colour::White { Colour::Black } else { Colour::White };
        note(!board.lines(rival).is_empty(), "rival-wins-later");
        note(moves.len() > game.played.len(), "moves-after-win");
    } else {
        let is_held = |slots: &[_; 4]| {
            game.board.at(slots[0]).is_some_and(|c| holds_all(&game.board, slots, c))
        };
        let held: Vec<_> = wrapped().iter().filter(|shape| is_held(&shape.slots)).collect();
        WRAPS.iter().for_each(|kind| note(held.iter().any(|shape| shape.kind == *kind), kind));
        note(!held.is_empty(), "wrap-around");
    }
    if let [line] = lines[..] {
        note(true, &of_line(&line));
        let place = line.slots.iter().position(|&slot| slot == last).unwrap_or(0) + 1;
        note(true, &format!("last-disc-{place}"));
    }
    found
}
