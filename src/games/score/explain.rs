//! A board's points in words, and a board as a picture.

use super::script_of;
use crate::results::Picture;
use crate::util::text;
use c4grade_reference::score::{
    self, Action, Board, Command, HEIGHT, Kind, Pattern, Player, Rules, Run, Slot,
};

pub fn command(command: &Command, rules: &Rules) -> String {
    let Action::Score(player) = command.action else { return game(&command.board, rules) };
    let total = rules.score(&command.board, player);
    let board = command.board.strings().join(" ");
    let lines = breakdown(&command.board, player, rules);
    format!("{player} scores {total} on {board}\n{lines}")
}

/// A line for each pattern. Levels count from 0 at the bottom.
pub fn breakdown(board: &Board, player: Player, rules: &Rules) -> String {
    let patterns = score::patterns(board, player, rules.pair_count).into_iter();
    patterns
        .map(|pattern| {
            format!("{:>6}  {}\n", rules.points_for(pattern.kind()), pattern_in_words(pattern))
        })
        .collect()
}

fn pattern_in_words(pattern: Pattern) -> String {
    match pattern {
        Pattern::Majority { column } => format!("more tokens in column {column}"),
        Pattern::OpenEnd { kind, run, open } => {
            let name = if kind == Kind::Pwp { "PWP" } else { kind.name() };
            format!("{name}, {}, open at {}", run_in_words(run), slot_in_words(open))
        }
        Pattern::Four { run } => format!("run of {}, {}", run.length, run_in_words(run)),
    }
}

fn run_in_words(run: Run) -> String {
    format!("{} from {}", run.direction.name(), slot_in_words(run.start))
}

fn slot_in_words((column, level): Slot) -> String {
    format!("column {column} level {level}")
}

fn game(board: &Board, rules: &Rules) -> String {
    let game = score::play(board, rules.tie_break, &|board, player| rules.score(board, player));
    game.turns.iter().map(turn_in_words).collect()
}

fn turn_in_words(turn: &score::Turn) -> String {
    let margins =
        turn.figures.map(|figure| figure.map_or("full".into(), |(r, y)| (r - y).to_string()));
    let reply =
        turn.reply.map(|(column, score)| format!("; Y scores most, {score}, in column {column}"));
    format!(
        "Move {}: R minus Y is {}, so R takes column {}{}\n",
        turn.number,
        margins.join(", "),
        turn.column,
        reply.unwrap_or_default()
    )
}

fn board_in(line: &str) -> Option<Board> {
    Some(script_of(&format!("score R {line} end")).commands.first()?.board)
}

/// The last board printed up to this line, captioned with the line.
pub fn picture(output: &str, line: usize) -> Option<Picture> {
    let lines: Vec<&str> = output.lines().take(line + 1).collect();
    let board = lines.iter().rev().find_map(|text| board_in(text))?;
    let columns = board.strings();
    let rows = (0..HEIGHT)
        .rev()
        .map(|level| columns.iter().map(|column| &column[level..=level]).collect());
    let runs = [Player::R, Player::Y].into_iter().flat_map(|player| board.runs(player));
    let slots = runs
        .filter(|run| run.length >= 4)
        .flat_map(|run| (0..run.length).map(move |n| run.slot(n)));
    let caption = lines.get(line).filter(|text| board_in(text).is_none()).unwrap_or(&"");
    Some(Picture {
        rows: rows.collect(),
        line: slots.map(|(column, level)| (HEIGHT - 1 - level as usize, column as usize)).collect(),
        caption: text::shortened(caption, 80),
    })
}
