//! What an input tests, in the words that `case generate --with` takes.

use crate::games::features::Features;
use c4grade_reference::Direction;
use c4grade_reference::score::{
    self, Action, Board, COLUMNS, Command, Ending, HEIGHT, Kind, Layout, PairCount, Player, Rules,
    Run, Script, TieBreak,
};

pub const OF_GAMES: [&str; 7] =
    ["play", "r-wins", "y-wins", "draw", "tie", "full-column", "last-slot-win"];
const OTHERS: &str = "nothing left-edge right-edge top-edge bottom-edge gap level-centre long-run \
    open-pair cramped-pair house-rule derived-only one-board several-boards after-end seven-lines \
    player-r player-y";

pub fn known() -> Vec<String> {
    let named = Kind::ALL.map(Kind::name).into_iter().chain(Direction::ALL.map(Direction::name));
    let alone = Kind::ALL.map(|kind| format!("only-{}", kind.name()));
    named.chain(OF_GAMES).chain(OTHERS.split_whitespace()).map(String::from).chain(alone).collect()
}

/// The most telling first.
pub fn of_script(script: &Script, rules: &Rules) -> Vec<String> {
    let mut features = Features::default();
    features.add_if(script.commands.len() > 1, "several-boards");
    features.add_if(!script.unread.is_empty(), "after-end");
    for Command { action, board, layout } in &script.commands {
        features.add_if(*layout == Layout::SevenLines, "seven-lines");
        match *action {
            Action::Score(player) => of_position(board, player, &mut features),
            Action::Play => of_game(board, rules, &mut features),
        }
    }
    features.add(if chosen_rule(script).is_some() { "house-rule" } else { "derived-only" });
    features.add_if(script.commands.len() == 1, "one-board");
    features.0
}

fn of_position(board: &Board, player: Player, features: &mut Features) {
    let found = score::patterns(board, player, PairCount::EachEnd);
    features.add_if(found.is_empty(), "nothing");
    for kind in Kind::ALL.into_iter().rev() {
        let count = found.iter().filter(|pattern| pattern.kind() == kind).count();
        features.add_if(count > 0 && count == found.len(), &format!("only-{}", kind.name()));
        features.add_if(count > 0, kind.name());
    }
    let runs: Vec<Run> = found.iter().filter_map(|pattern| pattern.run()).collect();
    runs.iter().for_each(|run| features.add(run.direction.name()));
    features.add_if(runs.iter().any(|run| run.length > 4), "long-run");
    features.add_if(board.runs(player).iter().any(|run| is_open_pair(board, run)), "open-pair");
    features
        .add_if(board.runs(player).iter().any(|run| is_cramped_pair(board, run)), "cramped-pair");
    features.add_if(!gaps(board, player).is_empty(), "gap");
    let centre = board.count(3, player);
    features.add_if(centre > 0 && centre == board.count(3, player.opponent()), "level-centre");
    for (column, level) in runs.iter().flat_map(|run| [run.slot(0), run.slot(run.length - 1)]) {
        features.add_if(column == 0, "left-edge");
        features.add_if(column as usize == COLUMNS - 1, "right-edge");
        features.add_if(level as usize == HEIGHT - 1, "top-edge");
        features.add_if(level == 0, "bottom-edge");
    }
    features.add(if player == Player::R { "player-r" } else { "player-y" });
}

fn of_game(board: &Board, rules: &Rules, features: &mut Features) {
    let other_break =
        if rules.tie_break == TieBreak::Lowest { TieBreak::Highest } else { TieBreak::Lowest };
    let [game, other] = [rules.tie_break, other_break].map(|tie_break| {
        score::play(board, tie_break, &|board, player| rules.score(board, player))
    });
    features.add_if(game.ending == Ending::Win(Player::R), "r-wins");
    features.add_if(game.ending == Ending::Win(Player::Y), "y-wins");
    features.add_if(game.ending == Ending::Draw, "draw");
    let ends_full = game.turns.last().is_some_and(|turn| turn.board.is_full());
    features.add_if(ends_full && game.ending != Ending::Draw, "last-slot-win");
    features.add_if(game != other, "tie");
    features.add_if(game.turns.iter().any(|turn| turn.figures.contains(&None)), "full-column");
    features.add("play");
}

/// A rule that the task's examples do not settle, and that this input's answer depends on.
pub fn chosen_rule(script: &Script) -> Option<&'static str> {
    script.commands.iter().find_map(|Command { action, board, .. }| {
        let Action::Score(player) = *action else { return Some("how a game is played") };
        board.runs(player).iter().find_map(|run| match run {
            Run { length: 4.., .. } => Some("a run of four"),
            _ if is_open_pair(board, run) => Some("a pair that is open at both ends"),
            _ => is_cramped_pair(board, run).then_some("a pair with one empty slot at each end"),
        })
    })
}

fn room(board: &Board, run: &Run) -> [usize; 2] {
    run.beyond_ends().map(|slots| slots.iter().take_while(|&&slot| board.is_empty(slot)).count())
}

fn is_open_pair(board: &Board, run: &Run) -> bool {
    run.length == 2 && room(board, run) == [2, 2]
}

fn is_cramped_pair(board: &Board, run: &Run) -> bool {
    run.length == 2 && room(board, run) == [1, 1]
}

/// Each run of two or more that has an empty slot and then another own token beyond an end.
pub fn gaps(board: &Board, player: Player) -> Vec<(Run, score::Slot)> {
    let ends =
        board.runs(player).into_iter().flat_map(|run| run.beyond_ends().map(|end| (run, end)));
    let gapped = ends.filter(|(_, [gap, next])| board.is_empty(*gap) && board.holds(*next, player));
    gapped.map(|(run, [gap, _])| (run, gap)).collect()
}
