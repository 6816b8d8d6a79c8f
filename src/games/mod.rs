//! The two Connect Four tasks. This is the only user of the library in `reference/`.

mod handout;
mod replay;
mod score;
mod suspects;

use crate::c::tokens;
use crate::suite::settings::{Rules, Settings};
use crate::suite::task::{InvalidInput, Task};
use c4grade_reference::InputError;

/// The game that the settings name, if they name one.
pub fn task(settings: &Settings) -> Option<Box<dyn Task>> {
    match settings.rules {
        Rules::Replay => Some(Box::new(replay::Replay::new(settings))),
        Rules::Score => Some(Box::new(score::Score::new(settings))),
        Rules::Custom => None,
    }
}

fn invalid(error: InputError) -> InvalidInput {
    InvalidInput { line: error.line, cause: error.cause }
}

/// Words that one task's programs must print or open, and the other's have no use for.
const REPLAY_WORDS: [&str; 3] = ["connect1", "White", "Black"];
const SCORE_WORDS: [&str; 3] = ["Player ", " scores", " selects"];

fn speaks_only_of(source: &str, these: [&str; 3], those: [&str; 3]) -> bool {
    let tokens = tokens::of(source);
    let is_used =
        |word: &&str| tokens.iter().any(|t| t.text.starts_with('"') && t.text.contains(word));
    these.into_iter().filter(is_used).count() >= 2 && !those.iter().any(is_used)
}
