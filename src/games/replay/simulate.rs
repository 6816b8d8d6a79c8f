//! What a program with given mistakes may print for a game.
//!
//! One mistake takes different forms in different programs: an off-by-one bound may lose all the
//! lines at an edge or only some. Where that is so, the game branches and every branch counts.

use super::mistakes::Mistake::*;
use super::mistakes::{Edge, Mistake};
use super::shapes::{holds_all, run_through, wrapped};
use crate::games::fitting::Prediction;
use c4grade_reference::Direction;
use c4grade_reference::replay::{Board, COLUMNS, Colour, Line, Position, ROWS, win_sentence};

pub fn predict(moves: &[usize], made: &[Mistake], draw_spellings: &[String]) -> Prediction {
    let mut moves = moves.to_vec();
    if made.contains(&LastMoveDropped) {
        moves.pop();
    }
    if made.contains(&LastMoveTwice) {
        let Some(&last) = moves.last() else { return Prediction::unknown() };
        moves.push(last);
    }
    let mut program =
        Simulation { made, board: Board::default(), prediction: Prediction::default() };
    let mut unclaimed = Vec::new();
    for (index, &column) in moves.iter().enumerate() {
        let colour = Colour::of_move(index + usize::from(made.contains(&BlackFirst)));
        let is_off_board = made.contains(&SevenColumns) && column == COLUMNS - 1;
        let Some(landed) = program.board.drop(column, colour).filter(|_| !is_off_board) else {
            program.prediction.tolerated.push("*".into());
            return program.prediction;
        };
        if index + 1 == ROWS * COLUMNS && made.contains(&FullBoardIsDraw) {
            break;
        }
        let lines = program.lines_seen(colour, landed);
        let is_sure = lines.iter().any(|line| !program.may_miss(line));
        unclaimed.extend(lines.into_iter().map(|line| (colour, line)));
        if !made.contains(&PlaysOn) {
            program.claim_false_wins(colour, landed, !unclaimed.is_empty());
            unclaimed.drain(..).for_each(|(colour, line)| program.claim(colour, &line));
            if is_sure {
                return program.prediction;
            }
        }
    }
    unclaimed.iter().for_each(|(colour, line)| program.claim(*colour, line));
    if unclaimed.iter().all(|(_, line)| program.may_miss(line)) {
        program.claim_draw(draw_spellings, moves.len() == ROWS * COLUMNS);
    }
    program.prediction
}

struct Simulation<'a> {
    made: &'a [Mistake],
    board: Board,
    prediction: Prediction,
}

impl Simulation<'_> {
    fn lines_seen(&self, colour: Colour, landed: Position) -> Vec<Line> {
        let lines = self.board.lines(colour).into_iter();
        lines
            .filter(|line| line.slots.contains(&landed) && !self.is_blind_to(line, colour, landed))
            .collect()
    }

    fn is_blind_to(&self, line: &Line, colour: Colour, landed: Position) -> bool {
        self.made.iter().any(|&mistake| match mistake {
            No(direction) => line.direction == direction,
            NoDiagonals => matches!(line.direction, Direction::Rising | Direction::Falling),
            OnlyWins(winner) => colour != winner,
            OnlyEndsAtLastDisc => line.slots[1..3].contains(&landed),
            _ => false,
        })
    }

    fn may_miss(&self, line: &Line) -> bool {
        self.made.iter().any(|mistake| matches!(mistake, &Misses(edge) if line.slots.iter().any(|&slot| is_on(edge, slot))))
    }

    fn claim(&mut self, colour: Colour, line: &Line) {
        let (mut first, mut last) = line.ends();
        if self.made.contains(&EndsOfLongLine) {
            let run = run_through(&self.board, first, line.direction);
            first = run[0];
            last = run[run.len() - 1];
        }
        let winner = self.named(colour);
        let first = self.printed(first);
        let last = self.printed(last);
        for (from, to) in [(first, last), (last, first)] {
            self.prediction.telling.push(self.output(&win_sentence(winner, from, to)));
        }
    }

    /// There is no telling which ends such a program prints, even for a true win.
    fn claim_false_wins(&mut self, colour: Colour, landed: Position, is_true_win: bool) {
        if self.made.contains(&ThreeWins) && has_three(&self.board, landed)
            || self.made.contains(&WrapsAround) && wraps(&self.board, colour, landed)
        {
            let output =
                self.output(&format!("{} wins: (#,#) to (#,#)", self.named(colour).name()));
            let Prediction { telling, tolerated } = &mut self.prediction;
            if is_true_win { tolerated } else { telling }.push(output);
        }
    }

    fn claim_draw(&mut self, spellings: &[String], is_full: bool) {
        let right: Vec<String> = spellings.iter().map(|spelling| self.output(spelling)).collect();
        let wrong = match (self.made.contains(&DrawMisspelt), self.made.contains(&DrawNotPrinted)) {
            (true, _) => vec![self.output("~")],
            (_, true) => vec![self.output(""), String::new()],
            _ => Vec::new(),
        };
        if wrong.is_empty() || is_full {
            self.prediction.telling.extend(right);
        }
        self.prediction.telling.extend(wrong);
    }

    fn named(&self, colour: Colour) -> Colour {
        Colour::of_move(colour as usize + usize::from(self.made.contains(&WinnerSwapped)))
    }

    fn printed(&self, (mut row, mut column): Position) -> Position {
        if self.made.contains(&RowsFromBottom) || self.made.contains(&UpsideDown { stored: true }) {
            row = ROWS - 1 - row;
        }
        for mistake in self.made {
            if let &OneBased { rows, columns } = mistake {
                row += usize::from(rows);
                column += usize::from(columns);
            }
        }
        if self.made.contains(&CoordinatesSwapped) { (column, row) } else { (row, column) }
    }

    fn output(&self, result: &str) -> String {
        let board = self.board.to_string();
        let width = 2 * (COLUMNS - usize::from(self.made.contains(&SevenColumns))) - 1;
        let mut lines: Vec<&str> = board.lines().map(|row| &row[..width]).collect();
        if self.made.iter().any(|mistake| matches!(mistake, UpsideDown { .. })) {
            lines.reverse();
        }
        lines.push(result);
        lines.join("\n")
    }
}

fn is_on(edge: Edge, (row, column): Position) -> bool {
    match edge {
        Edge::Top => row == 0,
        Edge::Bottom => row == ROWS - 1,
        Edge::Left => column == 0,
        Edge::Right => column == COLUMNS - 1,
    }
}

fn has_three(board: &Board, landed: Position) -> bool {
    Direction::ALL.iter().any(|&direction| run_through(board, landed, direction).len() >= 3)
}

fn wraps(board: &Board, colour: Colour, landed: Position) -> bool {
    wrapped()
        .iter()
        .any(|shape| shape.slots.contains(&landed) && holds_all(board, &shape.slots, colour))
}
