//! The two Connect Four tasks. This is the only user of the library in `reference/`.

mod features;
mod fitting;
mod handout;
mod replay;
mod score;

use crate::c::tokens;
use crate::suite::settings::{Rules, Settings};
use crate::suite::task::{Definition, Generator, InvalidInput, Rulebook, Shrinker, Task, Tutor};
use c4grade_reference::InputError;
use std::sync::Arc;

/// The game that the settings name, if they name one.
pub fn definition(settings: &Settings) -> Option<Definition> {
    match settings.rules() {
        Rules::Replay => Some(whole(replay::Replay::new(settings), Some(replay::INPUT_FILE))),
        Rules::Score => Some(whole(score::Score::new(settings), None)),
        Rules::Custom => None,
    }
}

fn whole<Game: Task + Generator + Shrinker + Tutor + Rulebook + 'static>(
    game: Game,
    input_file: Option<&str>,
) -> Definition {
    let game = Arc::new(game);
    Definition {
        input_file: input_file.map(String::from),
        task: game.clone(),
        generator: Some(game.clone()),
        shrinker: Some(game.clone()),
        tutor: Some(game.clone()),
        rulebook: Some(game),
    }
}

fn invalid(error: InputError) -> InvalidInput {
    InvalidInput { line: error.line, cause: error.cause }
}

/// Words that one task's programs must print or open, and the other's have no use for.
const REPLAY_WORDS: [&str; 3] = ["connect1", "White", "Black"];
const SCORE_WORDS: [&str; 3] = ["Player ", " scores", " selects"];

fn speaks_only_of(source: &str, these: [&str; 3], those: [&str; 3]) -> bool {
    let tokens = tokens::split(source).into_iter().map(|token| token.text);
    let strings: String = tokens.filter(|text| text.starts_with('"')).collect();
    let used = these.into_iter().filter(|word| strings.contains(word));
    used.count() >= 2 && !those.iter().any(|word| strings.contains(word))
}
