//! `[compare]`, and a case's own `<name>.toml`.

use super::values::{arguments, some_command, some_keyword, some_tolerance};
use crate::util::toml_file::{keyword, keywords};
use serde::{Deserialize, Serialize};

/// When an output counts as the expected one. By default it must be the same bytes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Compare {
    #[serde(rename = "match", deserialize_with = "keyword")]
    pub matching: Match,
    #[serde(deserialize_with = "keywords")]
    pub ignore: Vec<Ignore>,
    /// Stands for each of the next two that is absent.
    #[serde(deserialize_with = "some_tolerance")]
    pub tolerance: Option<f64>,
    #[serde(deserialize_with = "some_tolerance")]
    pub absolute_tolerance: Option<f64>,
    #[serde(deserialize_with = "some_tolerance")]
    pub relative_tolerance: Option<f64>,
    /// Whether the tolerance holds for a whole number too, as in a problem package.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tolerate_whole_numbers: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Match {
    #[default]
    Whole,
    /// The expected text is somewhere in the output.
    Contains,
    /// The expected text is a regular expression that matches somewhere in the output.
    Pattern,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ignore {
    LetterCase,
    /// How much of it, and which kind, stands around words.
    WhiteSpace,
    /// White space at the very start and end, and `\r` before `\n`.
    Ends,
    Prompts,
    /// White space at the end of each line, and blank lines at the very end.
    TrailingSpace,
    /// All but the numbers.
    Words,
}

/// A kind of difference that can earn the verdict `format`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Difference {
    LetterCase,
    WhiteSpace,
    /// `\r` before `\n`, and newlines at the very end.
    LineEnds,
    /// Spaces and tabs at the end of a line.
    TrailingSpace,
    /// Other bytes for the same letters.
    Encoding,
}

impl Difference {
    pub const ALL: [Difference; 5] =
        [Self::LetterCase, Self::WhiteSpace, Self::LineEnds, Self::TrailingSpace, Self::Encoding];
    /// Those that do not show on a screen.
    pub const UNSEEN: [Difference; 3] = [Self::LineEnds, Self::TrailingSpace, Self::Encoding];
}

impl Compare {
    pub fn ignores(&self, what: Ignore) -> bool {
        self.ignore.contains(&what)
    }

    pub fn has_tolerance(&self) -> bool {
        self.tolerance.or(self.absolute_tolerance).or(self.relative_tolerance).is_some()
    }

    /// Why these settings cannot hold together.
    pub fn conflict(&self) -> Option<&'static str> {
        (self.matching != Match::Whole && self.has_tolerance())
            .then_some("a tolerance works only with `match = \"whole\"`; remove one of them")
    }
}

/// `<name>.toml`, beside a case's input.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CaseSettings {
    /// A file that states none is in format 1.
    pub format: Option<i64>,
    #[serde(deserialize_with = "arguments", skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// A shell command, in place of the program.
    #[serde(deserialize_with = "some_command")]
    pub run: Option<String>,
    #[serde(deserialize_with = "some_keyword")]
    pub stdout: Option<Stdout>,
    pub status: Option<u8>,
    pub compare: Option<Compare>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stdout {
    /// Only the status, stderr and files count.
    Any,
}
