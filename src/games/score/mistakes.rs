//! The known mistakes in `score`, and what a student is told about each.
//!
//! Scoring is examined first and by itself, since one wrong score changes all the rest of a game.

use super::{script_of, simulate};
use crate::games::fitting::{Conclusion, Fitter, KnownMistake, in_words};
use crate::results::Diagnosis;
use crate::suite::compare::squeeze;
use crate::suite::task::Observation;
use c4grade_reference::Direction;
use c4grade_reference::score::{self, Action, Command, Kind, Player, Rules};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ends {
    /// Bit `n` is set where direction `n` keeps its far end, and clear where its near end.
    Fixed(u8),
    FirstOpen,
    LastOpen,
    Best,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mistake {
    Worth {
        kind: Kind,
        points: i64,
        right: i64,
    },
    PwpAsTriple,
    /// With `fours`, runs of four in those directions are lost as well.
    No {
        direction: Direction,
        fours: bool,
    },
    NoDiagonals {
        fours: bool,
    },
    OneEnd {
        ends: Ends,
        pairs: bool,
        triples: bool,
    },
    GappedTriples {
        as_pwp: bool,
    },
    EveryColumn {
        like: Kind,
    },
    /// The player whom it always scores, or `None` for the opponent.
    WrongPlayer(Option<Player>),
    FirstBoardOnly,
    OtherTieBreak,
}

use Mistake::*;

pub fn diagnose(evidence: &[Observation], rules: &Rules) -> Vec<Diagnosis> {
    let parsed = evidence.iter().map(|seen| (script_of(seen.input).commands, seen));
    let (games, positions): (Vec<_>, Vec<_>) = parsed
        .partition(|(commands, _)| commands.iter().any(|command| command.action == Action::Play));
    let candidates = scoring_candidates(&positions, rules);
    let scoring = Fitter::new(positions, |commands: &Vec<Command>, made: &[Mistake]| {
        simulate::scores(commands, made, rules)
    });
    let Conclusion { mut diagnoses, made } = scoring.conclude(&candidates);

    if games.len() >= 2 && !games.iter().any(|(_, seen)| shows_moves(seen)) {
        let text = "Your program makes no moves for the `play` command. Scoring earns part of the marks, and playing the rest.";
        diagnoses.push(Diagnosis::new("no-play", text));
    } else if !scoring.has_failures() || !made.is_empty() {
        let playing = Fitter::new(games, |commands: &Vec<Command>, more: &[Mistake]| {
            simulate::games(commands, &[&made, more].concat(), rules)
        });
        let mut more = playing.conclude(&[OtherTieBreak]).diagnoses;
        more.retain(|said| !diagnoses.contains(said));
        diagnoses.extend(more);
    }
    diagnoses
}

fn shows_moves(seen: &Observation) -> bool {
    let text = String::from_utf8_lossy(&squeeze(seen.output)).into_owned();
    text.contains("selects") || text.contains("move")
}

fn scoring_candidates(positions: &[(Vec<Command>, &Observation)], rules: &Rules) -> Vec<Mistake> {
    let mut all = vec![PwpAsTriple, FirstBoardOnly];
    for kind in Kind::ALL {
        let right = rules.points_for(kind);
        let values = likely_values(kind, positions, rules).into_iter().chain([0]);
        // That one has a name of its own.
        let values =
            values.filter(|&points| kind != Kind::Pwp || points != rules.points_for(Kind::Triple));
        all.extend(values.map(|points| Worth { kind, points, right }));
    }
    for both in [false, true] {
        all.extend(Direction::ALL.map(|direction| No { direction, fours: both }));
        all.extend([NoDiagonals { fours: both }, GappedTriples { as_pwp: both }]);
    }
    let any_end = [Ends::FirstOpen, Ends::LastOpen, Ends::Best];
    let usual_ends = [Ends::Fixed(0), Ends::Fixed(15)].into_iter();
    all.extend((0..16).map(Ends::Fixed).chain(any_end).map(|ends| OneEnd {
        ends,
        pairs: true,
        triples: true,
    }));
    all.extend(usual_ends.clone().chain([Ends::Best]).map(|ends| OneEnd {
        ends,
        pairs: true,
        triples: false,
    }));
    all.extend(usual_ends.chain(any_end).map(|ends| OneEnd { ends, pairs: false, triples: true }));
    all.extend([Kind::Side, Kind::Centre].map(|like| EveryColumn { like }));
    all.extend([None, Some(Player::R), Some(Player::Y)].map(WrongPlayer));
    all
}

/// The values for one row of the table that would most often account for a wrong score.
fn likely_values(
    kind: Kind,
    positions: &[(Vec<Command>, &Observation)],
    rules: &Rules,
) -> Vec<i64> {
    let mut votes = BTreeMap::<i64, usize>::new();
    for (commands, seen) in positions.iter().filter(|(_, seen)| !seen.is_right) {
        let [Command { action: Action::Score(player), board, .. }] = commands[..] else { continue };
        let output = String::from_utf8_lossy(&squeeze(seen.output)).into_owned();
        let number = output
            .rsplit("scores")
            .next()
            .and_then(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
        let Some(printed) = number.and_then(|number| number.parse::<i32>().ok()) else { continue };
        let found = score::patterns(&board, player, rules.pair_count);
        let count = found.iter().filter(|pattern| pattern.kind() == kind).count() as i64;
        let excess = i64::from(printed) - rules.score(&board, player);
        if count > 0 && excess % count == 0 {
            *votes.entry(rules.points_for(kind) + excess / count).or_default() += 1;
        }
    }
    let mut ranked: Vec<_> = votes.into_iter().filter(|&(points, _)| points > 0).collect();
    ranked.sort_by_key(|&(_, votes)| std::cmp::Reverse(votes));
    ranked.into_iter().take(3).map(|(points, _)| points).collect()
}

impl KnownMistake for Mistake {
    fn omits_output(&self) -> bool {
        *self == FirstBoardOnly
    }

    fn diagnosis(&self) -> Diagnosis {
        let (id, text) = match *self {
            Worth { kind, points, right } => {
                let what = [
                    "more tokens in column 3",
                    "more tokens in column 2 or column 4",
                    "an open end of a pair",
                    "an open end of a triple",
                    "a PWP",
                    "a run of four or more",
                ][kind as usize];
                let (id, given) = if points == 0 {
                    ("missing", "nothing".into())
                } else {
                    ("misvalued", points.to_string())
                };
                let text = format!("Your program gives {given} for {what}. That is worth {right}.");
                return Diagnosis::new(format!("{}-{id}", kind.name()), text);
            }
            No { direction, .. } => {
                let text = format!(
                    "Your program gives no points for pairs and triples {}. Runs count in all four directions.",
                    in_words(direction)
                );
                return Diagnosis::new(format!("no-{}", direction.name()), text);
            }
            NoDiagonals { .. } => (
                "no-diagonals",
                "Your program gives no points for pairs and \
                triples on a diagonal. Runs count along rows, up columns and on both diagonals.",
            ),
            PwpAsTriple => (
                "pwp-as-triple",
                "Your program scores a PWP as a plain triple. When the \
                empty slot is the second lowest free one in its column, that end is a PWP.",
            ),
            OneEnd { .. } => (
                "one-end-only",
                "Your program scores only one end of a run. A run has \
                two ends, and each earns its points by itself.",
            ),
            GappedTriples { .. } => (
                "gapped-triples",
                "Your program counts three tokens with a gap, \
                such as YY.Y, as a triple. A run is unbroken: that is a run of 2 and a run of 1.",
            ),
            EveryColumn { .. } => (
                "every-column-majority",
                "Your program gives points for having \
                more tokens in any column. Only columns 2, 3 and 4 count.",
            ),
            WrongPlayer(_) => (
                "wrong-player",
                "Your program works out the score of the wrong player. \
                Check how you read and use the letter after `score`.",
            ),
            FirstBoardOnly => (
                "first-board-only",
                "Your program stops after the first command. It \
                must go on reading commands until `end`.",
            ),
            OtherTieBreak => (
                "other-tie-break",
                "When two columns are equally good, your program \
                takes the wrong one. Read the handout's rule for ties, then look at your comparison.",
            ),
        };
        Diagnosis::new(id, text)
    }
}
