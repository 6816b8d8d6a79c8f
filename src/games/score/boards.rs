//! Makes boards at random, and simpler boards from a given one.

use super::features::OF_GAMES;
use crate::suite::generate::Random;
use c4grade_reference::score::{
    self, Action, Board, COLUMNS, Command, HEIGHT, Layout, Player, Rules, Script,
};
use rand::RngExt;

const SLOTS: usize = COLUMNS * HEIGHT;

pub fn propose(random: &mut Random, wanted: &[String]) -> Script {
    let has = |feature: &str| wanted.iter().any(|wanted| wanted == feature);
    let is_free = wanted.is_empty();
    let count = match has("several-boards") || is_free && random.random_bool(0.3) {
        true => random.random_range(2..=4),
        false => 1,
    };
    let plays_first = OF_GAMES.iter().any(|&feature| has(feature));
    let layout = if has("seven-lines") { Layout::SevenLines } else { Layout::OneLine };
    let mut command = |is_game: bool| {
        if is_game || is_free && random.random_bool(0.25) {
            let is_late = has("draw") || has("last-slot-win") || random.random_bool(0.3);
            let tokens = random.random_range(if is_late { 32 } else { 0 }..SLOTS);
            return Command { action: Action::Play, board: without_four(random, tokens), layout };
        }
        let player = if random.random() { Player::R } else { Player::Y };
        Command { action: Action::Score(player), board: any_board(random, player), layout }
    };
    let commands = (0..count).map(|index| command(plays_first && index % 2 == 0)).collect();
    let after_end =
        has("after-end").then(|| Script { commands: vec![command(false)], unread: Vec::new() });
    let unread = after_end
        .map_or_else(Vec::new, |script| script.to_string().lines().map(String::from).collect());
    Script { commands, unread }
}

/// Uneven shares and heights make boards on which one row of the table stands alone.
fn any_board(random: &mut Random, player: Player) -> Board {
    let (share, tallest) = (random.random_range(0.2..0.6), random.random_range(1..=HEIGHT + 2));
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
    let (mut board, mut placed) = (Board::default(), 0);
    for _ in 0..tokens * 8 {
        let player = if random.random() { Player::R } else { Player::Y };
        let after = board.after_drop(random.random_range(0..COLUMNS), player);
        if let Some(after) = after.filter(|after| placed < tokens && !after.has_four(player)) {
            (board, placed) = (after, placed + 1);
        }
    }
    board
}

/// With a column emptied, with its top token taken, or with a whole level taken.
pub fn with_fewer_tokens(board: &Board) -> Vec<Board> {
    let keeping = |is_kept: &dyn Fn(usize, usize) -> bool| {
        let tokens =
            (0..COLUMNS).flat_map(|c| board.tokens(c).enumerate().map(move |(l, p)| (c, l, p)));
        let kept = tokens.filter(|&(column, level, _)| is_kept(column, level));
        kept.fold(Board::default(), |board, (column, _, p)| {
            board.after_drop(column, p).unwrap_or(board)
        })
    };
    let mut boards: Vec<Board> =
        (0..COLUMNS).map(|gone| keeping(&|column, _| column != gone)).collect();
    boards.extend((0..HEIGHT).map(|gone| keeping(&|_, level| level != gone)));
    let is_top = |column, level| level + 1 == board.tokens(column).count();
    boards.extend(
        (0..COLUMNS).map(|cut| keeping(&|column, level| column != cut || !is_top(column, level))),
    );
    boards.retain(|other| other != board);
    boards
}

/// The boards that a game passes through before its end, the last first.
pub fn later_positions(board: &Board, rules: &Rules) -> Vec<Board> {
    let game = score::play(board, rules.tie_break, &|board, player| rules.score(board, player));
    game.turns.iter().rev().skip(1).map(|turn| turn.board).collect()
}
