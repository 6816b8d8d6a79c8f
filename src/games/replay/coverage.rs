//! Which of the board's lines some games are won on.

use super::features;
use c4grade_reference::Direction;
use c4grade_reference::replay::{Colour, Game, Line};

/// The lines that were won in each way.
#[derive(Default)]
struct Wins {
    /// As a game's only winning line.
    alone: Vec<Line>,
    white: Vec<Line>,
    black: Vec<Line>,
}

/// A row for each direction, and one for all.
pub fn table(games: impl Iterator<Item = Game>) -> String {
    let mut wins = Wins::default();
    for game in games {
        let lines = game.winning_lines();
        if let [only] = lines[..] {
            wins.alone.push(only);
        }
        if game.winner == Some(Colour::White) { &mut wins.white } else { &mut wins.black }
            .extend(lines);
    }
    let mut text = String::from("Lines       possible  won alone  by White  by Black\n");
    for direction in Direction::ALL.map(Some).into_iter().chain([None]) {
        let lines: Vec<&Line> = Line::all()
            .iter()
            .filter(|line| direction.is_none_or(|only| only == line.direction))
            .collect();
        let [alone, white, black] = [&wins.alone, &wins.white, &wins.black]
            .map(|won| lines.iter().filter(|line| won.contains(line)).count());
        let name = direction.map_or("all", Direction::name);
        text += &format!("{name:<10} {:>9} {alone:>10} {white:>9} {black:>9}\n", lines.len());
    }
    let never: Vec<_> = Line::all()
        .iter()
        .filter(|line| !wins.alone.contains(line))
        .map(features::of_line)
        .collect();
    if !never.is_empty() {
        text += &format!("Never the only winning line: {}\n", never.join(", "));
    }
    text
}
