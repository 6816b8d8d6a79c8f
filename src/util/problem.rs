//! Bad usage or input, which the user can mend, as opposed to a failure of the harness.

use std::fmt;
use std::path::Path;

#[derive(Debug)]
pub struct BadInput(pub String);

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

/// An error that ends the command with status 2.
macro_rules! bad_input {
    ($($message:tt)*) => { anyhow::Error::new($crate::util::problem::BadInput(format!($($message)*))) };
}

/// Returns such an error.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::util::problem::bad_input!($($message)*)) };
}

pub(crate) use bad_input;
pub(crate) use refuse;

/// A fault in a file, at a line counted from 1.
pub fn at_line(path: &Path, line: usize, cause: impl fmt::Display) -> String {
    format!("{}:{line}: {cause}", path.display())
}

/// "; did you mean `x`?" if one of the names is close to the word, and otherwise nothing.
pub fn suggestion<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let word = word.to_lowercase();
    let rated =
        names.into_iter().map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    let best = rated.filter(|(rating, _)| *rating > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map_or_else(String::new, |(_, name)| format!("; did you mean `{name}`?"))
}
