//! The rules of both Connect Four assignments, with no knowledge of the harness that grades them.
//!
//! [`replay`] replays a game and names the winner. [`score`] scores positions and plays a game.

pub mod replay;
pub mod score;

use std::fmt;

/// Why a text is not a valid input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputError {
    /// The line at fault, counted from 1.
    pub line: usize,
    pub cause: String,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for InputError {}

/// Quotes input in an error message, cut short and with control characters escaped.
fn quoted(text: &str) -> String {
    let start: String = text.chars().take(24).flat_map(char::escape_debug).collect();
    format!("`{start}`")
}

/// The four ways in which a line can run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Horizontal,
    Vertical,
    /// Like `/`.
    Rising,
    /// Like `\`.
    Falling,
}

impl Direction {
    pub const ALL: [Direction; 4] = [Self::Horizontal, Self::Vertical, Self::Rising, Self::Falling];

    pub fn name(self) -> &'static str {
        match self {
            Self::Horizontal => "horizontal",
            Self::Vertical => "vertical",
            Self::Rising => "rising",
            Self::Falling => "falling",
        }
    }
}
