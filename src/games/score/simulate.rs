//! What a program with given mistakes may print for some commands.

use super::features::gaps;
use super::mistakes::Mistake::*;
use super::mistakes::{Ends, Mistake};
use crate::games::suspects::Prediction;
use c4grade_reference::Direction;
use c4grade_reference::score::{
    self, Action, Board, COLUMNS, Command, Kind, Pattern, Player, Rules,
};

/// For commands that are all `score`.
pub fn scores(commands: &[Command], made: &[Mistake], rules: &Rules) -> Prediction {
    let read = if made.contains(&FirstBoardOnly) { 1 } else { commands.len() };
    let mut is_unsure = false;
    // A program that scores the wrong player may print either letter.
    let mut outputs = [String::new(), String::new()];
    for Command { action, board, layout } in commands.iter().take(read) {
        let Action::Score(asked) = *action else { continue };
        let scored = made.iter().fold(asked, |player, mistake| match mistake {
            WrongPlayer(always) => always.unwrap_or(player.opponent()),
            _ => player,
        });
        let counts_gaps = made.iter().any(|mistake| matches!(mistake, GappedTriples { .. }));
        let total = match counts_gaps && has_crowded_gap(board, scored) {
            true => "#".into(),
            false => total(board, scored, made, rules).to_string(),
        };
        is_unsure |= total == "#";
        for (output, named) in outputs.iter_mut().zip([asked, scored]) {
            *output += &format!("{}Player {named} scores {total}\n", layout.show(board));
        }
    }
    match is_unsure {
        true => Prediction { tolerated: outputs.into(), telling: Vec::new() },
        false => Prediction { telling: outputs.into(), tolerated: Vec::new() },
    }
}

/// After a tie is broken the other way the game is another one, so only its start is predicted.
pub fn games(commands: &[Command], made: &[Mistake], rules: &Rules) -> Prediction {
    let score = |board: &Board, player| total(board, player, made, rules);
    let commands = &commands[..if made.contains(&FirstBoardOnly) { 1 } else { commands.len() }];
    let mut telling = vec![score::output_with(commands, rules.tie_break, &score)];
    for (index, command) in commands.iter().enumerate().filter(|_| made.contains(&OtherTieBreak)) {
        if command.action != Action::Play {
            continue;
        }
        let game = score::play(&command.board, rules.tie_break, &score);
        let mut ties = Vec::new();
        let mut board = command.board;
        for turn in &game.turns {
            let margin = |column: usize| turn.figures[column].map(|(r, y)| r - y);
            ties.push(
                (0..COLUMNS)
                    .filter(|&column| margin(column) == margin(turn.column))
                    .collect::<Vec<_>>(),
            );
            if let Some(((_, best), after)) =
                turn.reply.zip(board.after_drop(turn.column, Player::R))
            {
                let reaches =
                    |column| after.after_drop(column, Player::Y).map(|b| score(&b, Player::Y));
                ties.push((0..COLUMNS).filter(|&column| reaches(column) == Some(best)).collect());
            }
            board = turn.board;
        }
        let before = score::output_with(&commands[..index], rules.tie_break, &score)
            + &command.layout.show(&command.board);
        let shown = game.show(command.layout);
        for ((at, words), tied) in shown.match_indices("selects column ").zip(ties) {
            let start = &shown[..at + words.len()];
            let others = tied
                .into_iter()
                .filter(|column| !shown[start.len()..].starts_with(&column.to_string()));
            telling.extend(others.map(|column| format!("{before}{start}{column}*")));
        }
    }
    Prediction { telling, tolerated: Vec::new() }
}

fn total(board: &Board, player: Player, made: &[Mistake], rules: &Rules) -> i64 {
    let worth = |kind: Kind| {
        let kind =
            if kind == Kind::Pwp && made.contains(&PwpAsTriple) { Kind::Triple } else { kind };
        made.iter().fold(rules.points_for(kind), |usual, mistake| match *mistake {
            Worth { kind: row, points, .. } if row == kind => points,
            _ => usual,
        })
    };
    let mut found = score::patterns(board, player, rules.pair_count);
    let mut extra = 0;
    for mistake in made {
        match *mistake {
            GappedTriples { as_pwp } => {
                found.extend(gaps(board, player).into_iter().map(|(run, open)| {
                    let kind = if as_pwp && board.is_second_lowest_free(open) {
                        Kind::Pwp
                    } else {
                        Kind::Triple
                    };
                    Pattern::OpenEnd { kind, run, open }
                }))
            }
            EveryColumn { like } => {
                let leads = |&column: &usize| {
                    board.count(column, player) > board.count(column, player.opponent())
                };
                found.retain(|pattern| pattern.kind() != Kind::Side);
                extra += worth(like)
                    * (0..COLUMNS).filter(|&column| column != 3).filter(leads).count() as i64;
            }
            _ => {}
        }
    }
    let is_kept = |pattern: &&Pattern| !made.iter().any(|&mistake| loses(mistake, pattern, &found));
    extra + found.iter().filter(is_kept).map(|pattern| worth(pattern.kind())).sum::<i64>()
}

fn loses(mistake: Mistake, pattern: &Pattern, all: &[Pattern]) -> bool {
    let Some(run) = pattern.run() else { return false };
    let is_diagonal = matches!(run.direction, Direction::Rising | Direction::Falling);
    match (mistake, *pattern) {
        (No { direction, fours }, _) => run.direction == direction && (fours || run.length < 4),
        (NoDiagonals { fours }, _) => is_diagonal && (fours || run.length < 4),
        (OneEnd { ends, pairs, triples }, Pattern::OpenEnd { kind, open, .. }) => {
            let is_far = open == run.slot(run.length);
            let other = all.iter().find(|other| other.run() == Some(run) && *other != pattern);
            let is_lost = match (ends, other) {
                (Ends::Fixed(far_ends), _) => is_far != (far_ends >> run.direction as u8 & 1 == 1),
                (_, None) => false,
                (Ends::FirstOpen, _) => is_far,
                (Ends::LastOpen, _) => !is_far,
                (Ends::Best, Some(other)) => (kind, is_far) < (other.kind(), !is_far),
            };
            is_lost && if run.length == 2 { pairs } else { triples }
        }
        _ => false,
    }
}

/// Programs that count `YY.Y` disagree on `YYY.Y` and `YY.YY`.
fn has_crowded_gap(board: &Board, player: Player) -> bool {
    let gaps = gaps(board, player);
    let is_shared = |run: &score::Run, gap| {
        gaps.iter()
            .any(|(other, at)| *at == gap && other != run && other.direction == run.direction)
    };
    gaps.iter().any(|(run, gap)| run.length > 2 || is_shared(run, *gap))
}
