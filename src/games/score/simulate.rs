//! What a program with given mistakes may print for some commands.

use super::features::gaps;
use super::mistakes::Mistake::*;
use super::mistakes::{Ends, Mistake};
use crate::games::fitting::Prediction;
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
    let scorer: &Scorer = &|board, player| total(board, player, made, rules);
    let commands = &commands[..if made.contains(&FirstBoardOnly) { 1 } else { commands.len() }];
    let mut telling = vec![score::output_with(commands, rules.tie_break, scorer)];
    for (index, command) in commands.iter().enumerate().filter(|_| made.contains(&OtherTieBreak)) {
        if command.action != Action::Play {
            continue;
        }
        let game = score::play(&command.board, rules.tie_break, scorer);
        let before = score::output_with(&commands[..index], rules.tie_break, scorer)
            + &command.layout.show(&command.board);
        let shown = game.show(command.layout);
        for ((at, words), tied) in
            shown.match_indices("selects column ").zip(ties(command.board, &game.turns, scorer))
        {
            let (start, rest) = shown.split_at(at + words.len());
            let others = tied.into_iter().filter(|column| !rest.starts_with(&column.to_string()));
            telling.extend(others.map(|column| format!("{before}{start}{column}*")));
        }
    }
    Prediction { telling, tolerated: Vec::new() }
}

type Scorer<'a> = dyn Fn(&Board, Player) -> i64 + 'a;

/// For each move of a game from this board, the columns that are as good as the one taken.
fn ties(mut board: Board, turns: &[score::Turn], scorer: &Scorer) -> Vec<Vec<usize>> {
    let mut ties = Vec::new();
    for turn in turns {
        let margins = turn.figures.map(|figures| figures.map(|(r, y)| r - y));
        ties.push((0..COLUMNS).filter(|&column| margins[column] == margins[turn.column]).collect());
        if let Some(((_, best), after)) = turn.reply.zip(board.after_drop(turn.column, Player::R)) {
            let tied = (0..COLUMNS).filter(|&column| {
                after
                    .after_drop(column, Player::Y)
                    .is_some_and(|board| scorer(&board, Player::Y) == best)
            });
            ties.push(tied.collect());
        }
        board = turn.board;
    }
    ties
}

fn worth(kind: Kind, made: &[Mistake], rules: &Rules) -> i64 {
    let kind = if kind == Kind::Pwp && made.contains(&PwpAsTriple) { Kind::Triple } else { kind };
    made.iter().fold(rules.points_for(kind), |usual, mistake| match *mistake {
        Worth { kind: row, points, .. } if row == kind => points,
        _ => usual,
    })
}

fn total(board: &Board, player: Player, made: &[Mistake], rules: &Rules) -> i64 {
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
                found.retain(|pattern| pattern.kind() != Kind::Side);
                let leading = (0..COLUMNS).filter(|&column| {
                    column != 3
                        && board.count(column, player) > board.count(column, player.opponent())
                });
                extra += worth(like, made, rules) * leading.count() as i64;
            }
            _ => {}
        }
    }
    let kept =
        found.iter().filter(|pattern| !made.iter().any(|&mistake| loses(mistake, pattern, &found)));
    extra + kept.map(|pattern| worth(pattern.kind(), made, rules)).sum::<i64>()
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
    gaps.iter().any(|(run, gap)| {
        let mut sharing = gaps.iter().filter(|(other, at)| at == gap && other != run);
        run.length > 2 || sharing.any(|(other, _)| other.direction == run.direction)
    })
}
