//! Ways of saving a suite's files that are allowed, but seldom meant, and that cost right programs marks.

use super::settings::{Ignore, Match};
use super::{Case, LAB_FILE, Suite};
use crate::util::{files, text};

const FROM_WINDOWS: &str = "have Windows line ends or a byte order mark, which a right program does \
    not expect or print. To have a case read as text, rename its .in to .txt";
const NO_LAST_NEWLINE: &str = "have an answer with no last newline, unlike the others, so a program \
    that prints one fails. If that is not meant, add it";
const SETTINGS_AS_INPUT: &str =
    "are read as inputs. If they are settings, take the .txt off their names";

/// A warning for each kind.
pub fn warnings(suite: &Suite) -> Vec<String> {
    let with_newline = suite.cases.iter().filter(|case| answer(case).ends_with(b"\n")).count();
    let is_newline_usual = with_newline * 2 >= suite.cases.len();
    let warnings = [
        about(suite, FROM_WINDOWS, |case| is_from_windows(suite, case)),
        about(suite, NO_LAST_NEWLINE, |case| is_newline_usual && lacks_last_newline(suite, case)),
        about(suite, SETTINGS_AS_INPUT, |case| case.name.to_lowercase().ends_with(".toml")),
        suite.origin.folder().and_then(|folder| files::misnamed(folder, LAB_FILE)),
    ];
    warnings.into_iter().flatten().collect()
}

fn about(suite: &Suite, slip: &str, has_slip: impl Fn(&Case) -> bool) -> Option<String> {
    let names = suite.cases.iter().filter(|case| has_slip(case)).map(|case| &case.name);
    let names = text::listed(names, 5);
    (!names.is_empty()).then(|| format!("{}: these cases {slip}: {names}.", suite.name))
}

fn answer(case: &Case) -> &[u8] {
    case.test.stated.stdout.as_deref().unwrap_or_default()
}

fn is_from_windows(suite: &Suite, case: &Case) -> bool {
    let has_mark = |bytes: &[u8]| encoding_rs::Encoding::for_bom(bytes).is_some();
    let has_returns = answer(case).windows(2).any(|two| two == b"\r\n");
    has_mark(&case.test.input.stdin)
        || has_mark(answer(case))
        || has_returns && do_ends_count(suite, case)
}

/// Only beside a `.txt`, since a `.in` asks for the very bytes.
fn lacks_last_newline(suite: &Suite, case: &Case) -> bool {
    let is_text = case.path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
    is_text && answer(case).last().is_some_and(|&last| last != b'\n') && do_ends_count(suite, case)
}

fn do_ends_count(suite: &Suite, case: &Case) -> bool {
    let compare = suite.compare(&case.test);
    let is_lenient =
        compare.ignore.iter().any(|kind| matches!(kind, Ignore::Ends | Ignore::WhiteSpace));
    compare.matching == Match::Whole && !is_lenient && suite.settings.custom().validator.is_none()
}
