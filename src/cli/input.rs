//! An input that the user names or pipes in.

use crate::suite::{Case, Suite, Test};
use crate::util::files;
use crate::util::problem::{at_line, bad_input};
use anyhow::Result;
use clap::Args;
use std::path::Path;

#[derive(Args)]
pub struct Exactness {
    /// Give the input byte for byte, as a .in file is given, and not as cleaned text
    #[arg(long)]
    exact: bool,
}

impl Exactness {
    pub fn holds_for(&self, path: &Path) -> bool {
        self.exact || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("in"))
    }

    /// Reads and validates it. The path `-` is standard input.
    pub fn read(&self, suite: &Suite, path: &Path) -> Result<Vec<u8>> {
        let stdin = suite.stdin_from(files::read(path)?, self.holds_for(path));
        stdin.map_err(|error| bad_input!("{}", at_line(shown(path), error.line, error.cause)))
    }
}

pub fn shown(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("stdin") } else { path }
}

/// The test with this stdin, and the arguments and files of `like`. A case's own, if one has that input.
pub fn test_for(suite: &Suite, stdin: Vec<u8>, like: Option<&Case>) -> Test {
    let test = match like {
        Some(case) => case.test.with_stdin(stdin),
        None => Test::plain(stdin),
    };
    suite.case_with(&test.input).map_or(test, |case| case.test.clone())
}
