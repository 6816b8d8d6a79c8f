//! The `replay` task.

mod coverage;
mod features;
mod games;
mod mistakes;
mod shapes;
mod simulate;
#[cfg(test)]
mod tests;

use super::{REPLAY_WORDS, SCORE_WORDS, handout, invalid};
use crate::results::{Diagnosis, Picture};
use crate::suite::cuts::with_a_cut;
use crate::suite::generate::{Random, orders};
use crate::suite::settings::Settings;
use crate::suite::task::{
    Cuts, Generator, InvalidInput, Observation, Rulebook, Shrinker, Task, Tutor,
};
use crate::suite::{Expected, Test};
use crate::util::text;
use anyhow::Result;
use c4grade_reference::replay::{self, Game, Line, ROWS};

pub const INPUT_FILE: &str = "connect1.txt";

pub struct Replay {
    draw_spellings: Vec<String>,
}

impl Replay {
    pub fn new(settings: &Settings) -> Replay {
        let set = settings.replay.clone().and_then(|replay| replay.draw_spellings);
        Replay { draw_spellings: set.unwrap_or_else(|| vec![replay::DRAW.into()]) }
    }
}

fn moves_of(input: &str) -> Vec<usize> {
    replay::parse(input).unwrap_or_default()
}

fn input_of(moves: &[usize]) -> String {
    moves.iter().map(|column| format!("{column}\n")).collect()
}

fn is_row(letters: &str) -> bool {
    (6..=9).contains(&letters.len()) && letters.chars().all(|c| "WB.".contains(c))
}

impl Task for Replay {
    fn clean(&self, text: &str) -> Result<String, InvalidInput> {
        Ok(input_of(&replay::parse(text).map_err(invalid)?))
    }

    fn expected(&self, test: &Test) -> Result<Expected> {
        let game = Game::replay(&moves_of(&test.input.text()));
        let mut outputs = game.outputs(&self.draw_spellings).into_iter().map(String::into_bytes);
        let stdout = outputs.next().unwrap_or_default();
        Ok(Expected { stdout, other_stdouts: outputs.collect(), ..Expected::default() })
    }
}

impl Generator for Replay {
    fn propose(&self, random: &mut Random, wanted: &[String]) -> Result<Option<String>> {
        Ok(games::propose(random, wanted).map(|moves| input_of(&moves)))
    }

    fn features(&self, input: &str) -> Vec<String> {
        features::of_game(&moves_of(input))
    }

    fn known_features(&self) -> Vec<String> {
        features::known()
    }

    fn probe_orders(&self) -> Vec<Vec<String>> {
        let mut all: Vec<_> =
            Line::all().iter().map(|line| vec![features::of_line(line)]).collect();
        all.extend(orders(&[
            (10, "long-line"),
            (3, "several-lines"),
            (6, "rival-wins-later"),
            (4, "moves-after-win"),
            (12, "draw"),
            (2, "draw full-board"),
            (3, "black full-board"),
            (4, "wrap-to-next-row"),
            (4, "wrap-in-row"),
            (4, "wrap-diagonal"),
            (6, "wrap-column"),
        ]));
        all
    }
}

impl Shrinker for Replay {
    fn cuts<'a>(&self, input: &'a [u8]) -> Cuts<'a> {
        let input = &String::from_utf8_lossy(input);
        let moves = moves_of(input);
        let mut cuts = with_a_cut(&moves);
        // Taking one move from each player leaves the later discs their colours.
        for gap in (3..moves.len()).step_by(2) {
            for at in 0..moves.len() - gap {
                cuts.push(
                    [&moves[..at], &moves[at + 1..at + gap], &moves[at + gap + 1..]].concat(),
                );
            }
        }
        cuts.iter().map(|moves| input_of(moves)).collect::<Vec<_>>().into()
    }
}

impl Tutor for Replay {
    fn explain(&self, input: &str) -> String {
        let moves = moves_of(input);
        let game = Game::replay(&moves);
        let Some(winner) = game.winner else {
            return format!(
                "Nobody has four in a line after {}.\n",
                text::counted(moves.len(), "move")
            );
        };
        let name = winner.name();
        let played = game.played.len();
        let mut text = format!(
            "{name} wins on move {played} of {}. Valid lines, either end first:\n",
            moves.len()
        );
        for line in game.winning_lines() {
            let ((top, left), (bottom, right)) = line.ends();
            text += &format!("  ({top},{left}) to ({bottom},{right})  {}\n", line.direction.name());
        }
        text
    }

    fn picture(&self, output: &str, _: usize) -> Option<Picture> {
        let lines: Vec<String> =
            output.lines().map(|line| line.split_whitespace().collect()).collect();
        let last = lines.iter().rposition(|line| is_row(line))?;
        let rows = lines
            .get(last.checked_sub(ROWS - 1)?..=last)
            .filter(|rows| rows.iter().all(|row| is_row(row)))?;
        let caption =
            output.lines().skip(last + 1).find(|line| !line.trim().is_empty()).unwrap_or("");
        let numbers = caption.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok());
        let line = match numbers.collect::<Vec<u8>>()[..] {
            [a, b, c, d] => shapes::between((a.into(), b.into()), (c.into(), d.into())),
            _ => Vec::new(),
        };
        Some(Picture { rows: rows.into(), line, caption: text::shortened(caption, 40) })
    }

    fn diagnose(&self, evidence: &[Observation]) -> Vec<Diagnosis> {
        mistakes::diagnose(evidence, &self.draw_spellings)
    }

    fn mistaken_for(&self, source: &str) -> Option<&'static str> {
        super::speaks_only_of(source, SCORE_WORDS, REPLAY_WORDS).then_some("score")
    }
}

impl Rulebook for Replay {
    fn sample_input(&self) -> Option<String> {
        Some("2 3 0 1 1 2 3 0 2 3 0 1 3 0 1 2 ".replace(' ', "\n"))
    }

    fn handout(&self) -> String {
        let spellings: Vec<_> =
            self.draw_spellings.iter().map(|text| format!("`{text}`")).collect();
        let draw = format!("For a draw, the result line is {}.\n", spellings.join(" or "));
        handout::fill(include_str!("../../../docs/replay.md"), &[("draw", draw)])
    }

    fn model_flags(&self) -> Vec<String> {
        let escaped = self.draw_spellings[0].replace('\\', r"\\").replace('"', "\\\"");
        vec![format!("-DDRAW_TEXT=\"{escaped}\"")]
    }

    fn coverage(&self, inputs: &[&str]) -> String {
        coverage::table(inputs.iter().map(|input| Game::replay(&moves_of(input))))
    }
}
