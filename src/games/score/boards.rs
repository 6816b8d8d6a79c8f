//! Makes boards at random, and simpler boards from a given one.

use super::features::OF_GAMES;
use crate::games::features::Order;
use crate::suite::generate::Random;
use c4grade_reference::score::{
    self, Action, Board, COLUMNS, Command, HEIGHT, Layout, Player, Rules, Script,
};
use rand::RngExt;

const SLOTS: usize = COLUMNS * HEIGHT;

pub fn propose(random: &mut Random, wanted: &[String]) -> Script {
    let order = Order(wanted);
    let has_several = order.has("several-boards") || wanted.is_empty() && random.random_bool(0.3);
    let count = if has_several { random.random_range(2..=4) } else { 1 };
    let plays_first = OF_GAMES.iter().any(|&feature| order.has(feature));
    let mut script = Script::default();
    for index in 0..count {
        let must_play = plays_first && index % 2 == 0;
        script.commands.push(if must_play {
            game(random, &order)
        } else {
            any_command(random, &order)
        });
    }
    if order.has("after-end") {
        let more = Script { commands: vec![any_command(random, &order)], unread: Vec::new() };
        script.unread = more.to_string().lines().map(String::from).collect();
    }
    script
}

fn layout(order: &Order) -> Layout {
    if order.has("seven-lines") { Layout::SevenLines } else { Layout::OneLine }
}

/// A game only where nothing is ordered.
fn any_command(random: &mut Random, order: &Order) -> Command {
    if order.0.is_empty() && random.random_bool(0.25) {
        return game(random, order);
    }
    let player = if random.random() { Player::R } else { Player::Y };
    Command {
        action: Action::Score(player),
        board: any_board(random, player),
        layout: layout(order),
    }
}

fn game(random: &mut Random, order: &Order) -> Command {
    let is_late = order.has("draw") || order.has("last-slot-win") || random.random_bool(0.3);
    let tokens = random.random_range(if is_late { 32 } else { 0 }..SLOTS);
    Command { action: Action::Play, board: without_four(random, tokens), layout: layout(order) }
}

/// Uneven shares and heights make boards on which one row of the table stands alone.
fn any_board(random: &mut Random, player: Player) -> Board {
    let share = random.random_range(0.2..0.6);
    let tallest = random.random_range(1..=HEIGHT + 2);
    let mut board = Board::default();
    for column in 0..COLUMNS {
        for _ in 0..random.random_range(0..=tallest) {
            let token = if random.random_bool(share) { player } else { player.opponent() };
            board = board.after_drop(column, token).unwrap_or(board);
        }
    }
    board
}

/// At most this many tokens.
fn without_four(random: &mut Random, tokens: usize) -> Board {
    let mut board = Board::default();
    let mut placed = 0;
    for _ in 0..tokens * 8 {
        let player = if random.random() { Player::R } else { Player::Y };
        let after = board.after_drop(random.random_range(0..COLUMNS), player);
        if let Some(after) = after.filter(|after| placed < tokens && !after.has_four(player)) {
            board = after;
            placed += 1;
        }
    }
    board
}

/// With a column emptied, with its top token taken, or with a whole level taken.
pub fn with_fewer_tokens(board: &Board) -> Vec<Board> {
    let mut boards: Vec<Board> =
        (0..COLUMNS).map(|gone| keeping(board, |column, _| column != gone)).collect();
    boards.extend((0..HEIGHT).map(|gone| keeping(board, |_, level| level != gone)));
    for cut in 0..COLUMNS {
        let height = board.tokens(cut).count();
        boards.push(keeping(board, |column, level| column != cut || level + 1 != height));
    }
    boards.retain(|other| other != board);
    boards
}

/// The tokens at the columns and levels that are kept, fallen into place.
fn keeping(board: &Board, is_kept: impl Fn(usize, usize) -> bool) -> Board {
    let mut kept = Board::default();
    for column in 0..COLUMNS {
        for (_, player) in
            board.tokens(column).enumerate().filter(|&(level, _)| is_kept(column, level))
        {
            kept = kept.after_drop(column, player).unwrap_or(kept);
        }
    }
    kept
}

/// The boards that a game passes through before its end, the last first.
pub fn later_positions(board: &Board, rules: &Rules) -> Vec<Board> {
    let game = score::play(board, rules.tie_break, &|board, player| rules.score(board, player));
    game.turns.iter().rev().skip(1).map(|turn| turn.board).collect()
}
