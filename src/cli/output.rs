//! Printing that does not panic when the reader has gone, as under `| head`.

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::io::{self, Write};

/// To stdout, as it is.
pub fn bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// A line or more to stdout, with colours if it is a terminal.
pub fn say(text: impl Display) {
    let _ = writeln!(anstream::stdout(), "{}", text.to_string().trim_end_matches('\n'));
}

/// To stderr, for what is not the command's result.
pub fn remark(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Drawn on stderr, and only if that is a terminal.
pub fn progress(what: impl Into<String>, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left")
        .expect("a valid template");
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(what.into())
        .with_finish(ProgressFinish::AndClear)
}
