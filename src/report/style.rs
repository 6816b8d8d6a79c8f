//! Terminal colours. `anstream` drops them for a pipe or under `NO_COLOR`.

use anstyle::{AnsiColor, Style};
use std::fmt::Display;

pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Each line moved in by two spaces, and at most `most` of them.
pub fn indented(text: &str, most: usize) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    if lines.len() > most {
        lines.splice(most - 1.., ["…"]);
    }
    lines
        .iter()
        .map(|line| if line.is_empty() { "\n".into() } else { format!("  {line}\n") })
        .collect()
}

pub fn warning(text: &str) -> String {
    format!("{} {text}", paint(WARNING.bold(), "Warning:"))
}
