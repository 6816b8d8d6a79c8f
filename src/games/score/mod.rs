//! The `score` task.

mod boards;
mod examples;
mod explain;
mod features;
mod mistakes;
mod simulate;

use super::{REPLAY_WORDS, SCORE_WORDS, invalid};
use crate::results::{Diagnosis, Picture};
use crate::suite::compare::lines;
use crate::suite::cuts::with_a_cut;
use crate::suite::generate::{Random, orders};
use crate::suite::settings::{self, Settings};
use crate::suite::task::{
    Cuts, Generator, InvalidInput, Observation, Rulebook, Shrinker, Task, Tutor,
};
use crate::suite::{Expected, Input, Test};
use crate::util::text;
use anyhow::Result;
use c4grade_reference::score::{self, Action, Command, Kind, PairCount, Rules, Script, TieBreak};

/// The groups whose marks an instructor who holds the original rules can set to zero.
const GROUPS_FOR_CHOSEN_RULES: [&str; 2] = ["house-rules", "play"];

pub struct Score {
    rules: Rules,
}

impl Score {
    pub fn new(settings: &Settings) -> Score {
        Score { rules: rules_set(&settings.score.clone().unwrap_or_default()) }
    }
}

fn rules_set(set: &settings::ScoreSettings) -> Rules {
    let usual = Rules::default();
    let points = [set.centre, set.side, set.pair, set.triple, set.pwp, set.four];
    Rules {
        points: std::array::from_fn(|row| points[row].map_or(usual.points[row], |points| points.0)),
        pair_count: match set.pair_count {
            Some(settings::PairCount::Once) => PairCount::Once,
            Some(settings::PairCount::EachEnd) | None => PairCount::EachEnd,
        },
        tie_break: match set.tie_break {
            Some(settings::TieBreak::Highest) => TieBreak::Highest,
            Some(settings::TieBreak::Lowest) | None => TieBreak::Lowest,
        },
    }
}

fn script_of(input: &str) -> Script {
    score::parse(input).unwrap_or_default()
}

fn input_of(commands: Vec<Command>) -> String {
    Script { commands, unread: Vec::new() }.to_string()
}

fn count(all: &[String], feature: &str) -> usize {
    all.iter().filter(|found| *found == feature).count()
}

impl Task for Score {
    fn clean(&self, text: &str) -> Result<String, InvalidInput> {
        Ok(score::parse(text).map_err(invalid)?.to_string())
    }

    fn expected(&self, test: &Test) -> Result<Expected> {
        let stdout = score::output(&script_of(&test.input.text()).commands, &self.rules);
        Ok(Expected { stdout: stdout.into(), ..Expected::default() })
    }

    /// The original task suggests playing a game after the scores, so where none is asked for, one
    /// that follows them costs nothing.
    fn part_that_counts<'o>(&self, input: &Input, output: &'o [u8]) -> &'o [u8] {
        let all = lines(output);
        let Some(first_move) = all.iter().position(|line| line.starts_with(b"Move ")) else {
            return output;
        };
        let is_board = |line: &&&[u8]| line.iter().all(|byte| b"RY. \r\n".contains(byte));
        let scores = first_move - all[..first_move].iter().rev().take_while(is_board).count();
        let is_asked_for =
            script_of(&input.text()).commands.iter().any(|own| own.action == Action::Play);
        if is_asked_for { output } else { &output[..all[..scores].concat().len()] }
    }
}

impl Generator for Score {
    fn propose(&self, random: &mut Random, wanted: &[String]) -> Result<Option<String>> {
        Ok(Some(boards::propose(random, wanted).to_string()))
    }

    fn features(&self, input: &str) -> Vec<String> {
        features::of_script(&script_of(input), &self.rules)
    }

    fn known_features(&self) -> Vec<String> {
        features::known()
    }

    fn probe_orders(&self) -> Vec<Vec<String>> {
        orders(&[
            (3, "only-centre"),
            (3, "only-side"),
            (6, "only-pair"),
            (6, "only-triple"),
            (4, "only-pwp"),
            (4, "only-four"),
            (10, "pwp"),
            (16, "triple"),
            (12, "four"),
            (10, "gap"),
            (30, "one-board"),
            (5, "several-boards"),
            (8, "tie"),
            (2, "draw"),
            (4, "y-wins"),
        ])
    }
}

impl Shrinker for Score {
    fn cuts<'a>(&self, input: &'a [u8]) -> Cuts<'a> {
        let input = &String::from_utf8_lossy(input);
        let commands = script_of(input).commands;
        let mut cuts = with_a_cut(&commands);
        for (index, command) in commands.iter().enumerate() {
            let simpler = match command.action {
                // A game is short to read when it starts near its end.
                Action::Play => boards::later_positions(&command.board, &self.rules),
                Action::Score(_) => boards::with_fewer_tokens(&command.board),
            };
            for board in simpler {
                let mut cut = commands.clone();
                cut[index].board = board;
                cuts.push(cut);
            }
        }
        cuts.into_iter().map(input_of).collect::<Vec<_>>().into()
    }
}

impl Tutor for Score {
    fn explain(&self, input: &str) -> String {
        script_of(input)
            .commands
            .iter()
            .map(|command| explain::command(command, &self.rules))
            .collect()
    }

    fn picture(&self, output: &str, line: usize) -> Option<Picture> {
        explain::picture(output, line)
    }

    fn diagnose(&self, evidence: &[Observation]) -> Vec<Diagnosis> {
        mistakes::diagnose(evidence, &self.rules)
    }

    fn bears_on(&self, mistake: &str, input: &str) -> bool {
        !matches!(mistake, "no-play" | "other-tie-break")
            || script_of(input).commands.iter().any(|command| command.action == Action::Play)
    }

    fn mistaken_for(&self, source: &str) -> Option<&'static str> {
        super::speaks_only_of(source, REPLAY_WORDS, SCORE_WORDS).then_some("replay")
    }
}

impl Rulebook for Score {
    fn handout(&self) -> String {
        examples::handout(&self.rules)
    }

    fn model_flags(&self) -> Vec<String> {
        let mut flags = Vec::from(Kind::ALL.map(|kind| {
            format!("-D{}_POINTS={}", kind.name().to_uppercase(), self.rules.points_for(kind))
        }));
        flags.push(format!(
            "-DPAIR_EACH_END={}",
            u8::from(self.rules.pair_count == PairCount::EachEnd)
        ));
        flags.push(format!("-DTIE_LOWEST={}", u8::from(self.rules.tie_break == TieBreak::Lowest)));
        flags
    }

    fn coverage(&self, inputs: &[&str]) -> String {
        let all: Vec<String> = inputs.iter().flat_map(|input| self.features(input)).collect();
        let mut text = String::from("Row of the table  cases  alone\n");
        for name in Kind::ALL.map(Kind::name) {
            text += &format!(
                "{name:<16} {:>6} {:>6}\n",
                count(&all, name),
                count(&all, &format!("only-{name}"))
            );
        }
        let games = features::OF_GAMES.map(|feature| format!("{feature} {}", count(&all, feature)));
        text + &format!("Games: {}\n", games.join(", "))
    }

    fn outcome(&self, answer: &str) -> Option<String> {
        let results = answer
            .lines()
            .filter(|line| line.starts_with("Player") || line.ends_with("wins") || *line == "Draw");
        let results = results.map(|line| line.trim_start_matches("Player "));
        (!answer.is_empty()).then(|| text::listed(results, 3))
    }

    fn unfair_settings(&self) -> Option<String> {
        examples::contradiction(&self.rules)
    }

    fn unfair_case(&self, group: &str, input: &str) -> Option<String> {
        let rule = features::chosen_rule(&script_of(input))
            .filter(|_| !GROUPS_FOR_CHOSEN_RULES.contains(&group))?;
        Some(format!(
            "its answer depends on a chosen rule ({rule}); move it to `house-rules` or `play`"
        ))
    }
}
