//! Reading and writing the task's commands.

use super::board::{Board, COLUMNS, HEIGHT, Player};
use crate::{InputError, quoted};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    OneLine,
    SevenLines,
}

impl Layout {
    pub fn show(self, board: &Board) -> String {
        board.strings().join(if self == Layout::OneLine { " " } else { "\n" }) + "\n"
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Score(Player),
    Play,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Command {
    pub action: Action,
    pub board: Board,
    pub layout: Layout,
}

/// A whole input. It displays in the form that students are promised.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Script {
    pub commands: Vec<Command>,
    /// The lines after `end`, which a program must not act on.
    pub unread: Vec<String>,
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for Command { action, board, layout } in &self.commands {
            match action {
                Action::Score(player) => writeln!(f, "score {player}")?,
                Action::Play => writeln!(f, "play")?,
            }
            f.write_str(&layout.show(board))?;
        }
        writeln!(f, "end")?;
        self.unread.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// Reads commands word by word, so that lost line breaks and letter case do not matter.
pub fn parse(text: &str) -> Result<Script, InputError> {
    let numbered = (1..).zip(text.lines());
    let rest = numbered.flat_map(|(line, text)| text.split_whitespace().map(move |w| (line, w)));
    let mut words = Words { rest: rest.collect::<Vec<_>>().into_iter(), line: 1 };
    let mut commands = Vec::new();
    loop {
        let word = words.next("a last line `end`")?;
        let action = match word.to_ascii_lowercase().as_str() {
            "end" => return Ok(Script { commands, unread: words.into_lines() }),
            "play" => Action::Play,
            "score" => match words.next("`R` or `Y` after `score`")? {
                "R" | "r" => Action::Score(Player::R),
                "Y" | "y" => Action::Score(Player::Y),
                other => return Err(words.unexpected(other, "`R` or `Y` after `score`")),
            },
            _ => return Err(words.unexpected(word, "`score`, `play` or `end`")),
        };
        let (board, layout) = words.board()?;
        let is_over = board.is_full() || board.has_four(Player::R) || board.has_four(Player::Y);
        if action == Action::Play && is_over {
            return Err(words.error("`play` needs a board with a free slot and no four in a row"));
        }
        commands.push(Command { action, board, layout });
    }
}

struct Words<'a> {
    rest: std::vec::IntoIter<(usize, &'a str)>,
    line: usize,
}

impl<'a> Words<'a> {
    fn next(&mut self, wanted: &str) -> Result<&'a str, InputError> {
        let Some((line, word)) = self.rest.next() else {
            return Err(self.error(format!("the input stops here; add {wanted}")));
        };
        self.line = line;
        Ok(word)
    }

    fn board(&mut self) -> Result<(Board, Layout), InputError> {
        let mut board = Board::default();
        let mut lines = Vec::new();
        for column in 0..COLUMNS {
            let wanted = format!("column {column} of the board: six of `R`, `Y` and `.`");
            let word = self.next(&wanted)?;
            let upper = word.to_ascii_uppercase();
            if upper.len() != HEIGHT || upper.contains(|c| !"RY.".contains(c)) {
                return Err(self.unexpected(word, &wanted));
            }
            let tokens = upper.trim_end_matches('.');
            if tokens.contains('.') {
                let cause = "has a floating token; write the tokens first, then the dots";
                return Err(self.error(format!("{} {cause}", quoted(word))));
            }
            for token in tokens.chars() {
                let player = if token == 'R' { Player::R } else { Player::Y };
                board = board.after_drop(column, player).unwrap_or(board);
            }
            lines.push(self.line);
        }
        lines.dedup();
        match lines.len() {
            1 => Ok((board, Layout::OneLine)),
            COLUMNS => Ok((board, Layout::SevenLines)),
            _ => Err(self.error("put a board on one line, or on seven lines of one column each")),
        }
    }

    fn into_lines(self) -> Vec<String> {
        let lines = self.rest.as_slice().chunk_by(|a, b| a.0 == b.0);
        lines.map(|line| line.iter().map(|word| word.1).collect::<Vec<_>>().join(" ")).collect()
    }

    fn unexpected(&self, found: &str, wanted: &str) -> InputError {
        self.error(format!("found {}, but expected {wanted}", quoted(found)))
    }

    fn error(&self, cause: impl Into<String>) -> InputError {
        InputError { line: self.line, cause: cause.into() }
    }
}
