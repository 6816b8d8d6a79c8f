//! Tries the likely mends of a compile error with the compiler, and says the one that works.

use super::mends::{self, Mend, Stop};
use super::{declarations, first_line_with, for_nonstandard, semicolon, unplaced};
use crate::c::{Sources, syntax};
use crate::exec::compile::Diagnostic;
use crate::exec::{Built, Executor, Recipe, Role};
use crate::feedback::edits::changed;
use crate::results::Diagnosis;
use crate::util::pattern;
use crate::util::text::{self, Saved};
use regex_lite::Regex;
use std::sync::LazyLock;

const MOST_BUILDS: usize = 8;
/// Each mend is parsed before it is built, which takes as long as the file is.
const MOST_BYTES_PARSED: usize = 6 << 20;

/// `None` unless some mend gets the compiler past the `error`.
pub fn mend(
    executor: &dyn Executor,
    Recipe { sources, flags }: &Recipe,
    is_whole: bool,
    error: &Diagnostic,
) -> Option<Diagnosis> {
    static UNKNOWN: LazyLock<Regex> = pattern!(concat!(
        r"^(?:'(\w+)' undeclared|(?:use of undeclared identifier|unknown type name|implicit declaration of",
        r" function|call to undeclared function) '(\w+)')",
    ));
    let (file, stop) = match error.statement() {
        Some(said) => {
            let name =
                UNKNOWN.captures(said.message).and_then(|found| found.get(1).or(found.get(2)));
            (
                said.file.trim_start_matches("./"),
                Stop { line: said.line, name: name.map(|name| name.as_str()) },
            )
        }
        None => {
            let name = error.linked_name().filter(|_| !error.is_defined_twice())?;
            let (file, line) = first_line_with(sources, name)?;
            (file, Stop { line, name: Some(name) })
        }
    };
    // That is no slip, and has words of its own.
    if stop.name.and_then(for_nonstandard).is_some() {
        return None;
    }
    let (_, bytes) = sources.own_files().find(|(path, _)| path == file)?;
    let source = text::decode(bytes);
    let is_syntax = !error.headline.contains("[-Werror") && stop.name.is_none();
    if semicolon::line_lacking(error, &source).is_some() && mends::known_slips(&source).is_empty() {
        return None;
    }
    let edited = |mend: &Mend| changed(&source, 0..source.len(), vec![&mend.change]);
    let mut mends = mends::known_slips(&source);
    mends.extend(mends::near_names(&source, &stop));
    mends.extend(declarations::missing(&source, &stop).filter(|_| error.statement().is_some()));
    if error.headline.contains("invalid operands") {
        mends.extend(declarations::fraction(&source, &stop));
    }
    let sure = mends.len();
    let before = faults_in(&source);
    if before > 0 || is_syntax {
        let mut others = mends::braces(&source);
        others.truncate(2);
        others.extend(mends::near_tokens(&source, &stop).into_iter().filter(|_| is_syntax));
        others.truncate(MOST_BYTES_PARSED / source.len().max(1));
        let mut rated =
            Vec::from_iter(others.into_iter().map(|mend| (faults_in(&edited(&mend)), mend)));
        rated.retain(|(faults, _)| *faults < before || *faults == 0);
        rated.sort_by_key(|(faults, _)| *faults);
        mends.extend(rated.into_iter().map(|(_, mend)| mend).take(if before > 0 {
            MOST_BUILDS
        } else {
            0
        }));
    }
    let unit = if file.ends_with(".c") { file } else { sources.name() };
    let mut partial = None;
    for (index, mend) in mends.into_iter().take(MOST_BUILDS).enumerate() {
        let tried = sources.with_file(file, &Saved::detect(bytes).encode(&edited(&mend)));
        let built: Built = match is_whole || error.statement().is_none() {
            true => executor.build(&tried, flags, Role::Student).ok()?,
            false => {
                executor.toolchain().and_then(|own| own.object(&tried, unit, flags)).ok()?.into()
            }
        };
        if built.first_error().is_none() {
            return Some(in_words(sources, file, &mend, "With that mended, it compiles."));
        }
        let next = built.errors.first().and_then(Diagnostic::statement);
        let is_past = next.is_some_and(|next| {
            let is_another = error.statement().is_some_and(|own| own.message != next.message);
            is_another
                && (index < sure && next.line != stop.line
                    || next.line > stop.line.max(mend.line) + 1)
        });
        partial = partial.or(is_past.then_some(mend));
    }
    partial
        .map(|mend| in_words(sources, file, &mend, "With that mended, the compiler gets past it."))
}

/// How many places the parser cannot follow.
fn faults_in(source: &str) -> usize {
    let Some(tree) = syntax::parse(source) else { return usize::MAX };
    let mut count = 0;
    syntax::walk(&tree, |node| {
        count += usize::from(node.is_error() || node.is_missing());
        node.has_error()
    });
    count
}

fn in_words(sources: &Sources, file: &str, mend: &Mend, outcome: &str) -> Diagnosis {
    let place = if file == sources.name() {
        String::new()
    } else {
        format!(" of {}", text::one_line(file))
    };
    let text = format!("Line {}{place} {}. {outcome}", mend.line, mend.fault);
    Diagnosis { file: Some(text::one_line(file)), line: Some(mend.line), ..unplaced(text) }
}
