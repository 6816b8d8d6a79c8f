//! Builds the program again with sanitizers, and puts their report in a student's words.

use super::Subject;
use crate::c::{Sources, tokens};
use crate::exec::{End, Limits, Role};
use crate::grade::{Allowance, JudgedRun};
use crate::results::Diagnosis;
use crate::util::{pattern, text};
use anyhow::Result;
use regex_lite::Regex;
use std::sync::LazyLock;
use tracing::debug;

const FLAGS: [&str; 6] = [
    "-g",
    "-O0",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-Wformat",
    "-Wno-error",
];

/// Words of a sanitizer's report, and what they mean that the line does.
const MEANINGS: [(&str, &str); 13] = [
    ("null pointer", "uses a pointer that is NULL"),
    ("zero page", "uses a pointer that is NULL, or a small number as a pointer"),
    ("division by zero", "divides by zero"),
    ("signed integer overflow", "works out a number too large for its type"),
    (
        "stack-overflow",
        "runs out of stack: a function calls itself without end, or a local array is huge",
    ),
    ("use-after-free", "uses memory that has been freed"),
    ("double-free", "frees the same memory twice"),
    ("use-after-", "uses a local variable that no longer exists"),
    ("heap-buffer-overflow", "goes outside a block from malloc"),
    ("buffer-overflow", "goes outside an array"),
    ("buffer-underflow", "goes before the start of an array"),
    ("insufficient space", "goes outside an array"),
    ("SEGV", "uses a bad pointer or index"),
];

/// A spot in the student's source.
struct Place {
    file: String,
    /// Both counted from 1.
    line: usize,
    column: usize,
    /// The whole line.
    code: String,
}

impl Place {
    /// The first that the text names.
    fn first_in(text: &str, sources: &Sources) -> Option<Place> {
        static PLACE: LazyLock<Regex> = pattern!(r"(?:\./)?([\w./-]+\.[ch]):(\d+)(?::(\d+))?");
        PLACE.captures_iter(text).find_map(|found| {
            let mut files = sources.own_files().map(|(name, _)| name);
            let file =
                files.find(|name| format!("/{}", &found[1]).ends_with(&format!("/{name}")))?;
            let line: usize = found[2].parse().ok()?;
            let code = sources.text_of(file)?.lines().nth(line.checked_sub(1)?)?.into();
            let column = found.get(3).map_or(Ok(1), |column| column.as_str().parse()).ok()?;
            Some(Place { file: file.clone(), line, column, code })
        })
    }

    fn diagnosis(self, mistake: &str, what: &str) -> Diagnosis {
        let code = text::shortened(&text::one_line(self.code.trim()), 100);
        let text = format!("Line {} of {} {what}: `{code}`", self.line, self.file);
        Diagnosis { file: Some(self.file), line: Some(self.line), ..Diagnosis::new(mistake, text) }
    }
}

/// `None` where the sanitizers are not installed, or find nothing.
pub fn diagnose(subject: &Subject, failure: &JudgedRun) -> Option<Diagnosis> {
    let sources = subject.sources?;
    if let Some(diagnosis) = failed_assertion(failure, sources) {
        return Some(diagnosis);
    }
    sanitize(subject, sources, failure).unwrap_or_else(|error| {
        debug!("the sanitizers could not be run: {error:#}");
        None
    })
}

fn failed_assertion(failure: &JudgedRun, sources: &Sources) -> Option<Diagnosis> {
    let run = failure.run.as_ref().filter(|run| run.end == End::Signalled(libc::SIGABRT))?;
    let stderr = text::printable(&run.stderr);
    let message = stderr
        .lines()
        .last()
        .filter(|line| line.contains("Assertion") && line.contains("failed"))?;
    Some(
        Place::first_in(message, sources)?
            .diagnosis("failed-assertion", "has an assertion that fails"),
    )
}

fn sanitize(
    subject: &Subject,
    sources: &Sources,
    failure: &JudgedRun,
) -> Result<Option<Diagnosis>> {
    let suite = subject.suite();
    let flags = [suite.settings.compile.flags.clone(), FLAGS.map(String::from).into()].concat();
    let built = subject.executor.build(sources, &flags, Role::Sanitized)?;
    let Some(runner) = &built.runner else {
        debug!("the program does not build with the sanitizers: {}", built.messages.trim());
        return Ok(None);
    };
    let usual = subject.tester.limits(Allowance::Full);
    let limits = Limits { cpu: usual.cpu * 3, memory: usual.memory * 3, ..usual };
    let run = runner.run(&suite.job(&failure.test), limits)?;
    let diagnosis = in_words(&text::printable(run.stderr), &built.messages, sources);
    if diagnosis.is_none() {
        debug!("the sanitizers find no fault in the program's own lines on {}", failure.name());
    }
    Ok(diagnosis)
}

fn in_words(stderr: &str, warnings: &str, sources: &Sources) -> Option<Diagnosis> {
    static INDEX: LazyLock<Regex> =
        pattern!(r"index (-?\d+) out of bounds for type '[^'\[]*\[(\d+)\]");
    let start = stderr.find("runtime error:").or_else(|| stderr.find("ERROR: AddressSanitizer"))?;
    let report = &stderr[stderr[..start].rfind('\n').unwrap_or(0)..];
    let place = Place::first_in(report, sources)?;
    let what = if lacks_address(&place, warnings, sources) {
        "gives scanf a value where it needs an address; put `&` before the variable".into()
    } else if let Some(found) = INDEX.captures(report) {
        let array = array_at(&place.code, place.column)
            .map_or("an array".into(), |name| format!("the array `{name}`"));
        let last = found[2].parse::<u64>().ok()?.saturating_sub(1);
        format!("uses index {} of {array}, where only 0 to {last} exist", &found[1])
    } else {
        let (_, meaning) = MEANINGS.iter().find(|(words, _)| report.contains(words))?;
        variable_overrun(report, &place.code)
            .map_or(meaning.to_string(), |name| format!("{meaning}, `{name}`"))
    };
    Some(place.diagnosis("memory-error", &what))
}

/// Whether the compiler warns that a format on this line wants a pointer, and gets none.
fn lacks_address(place: &Place, warnings: &str, sources: &Sources) -> bool {
    static MISMATCH: LazyLock<Regex> =
        pattern!(r"warning: format .*\*['’].* has type ['‘][^*'’\[]+['’]");
    let mismatches = warnings.lines().filter(|line| MISMATCH.is_match(line));
    let mut places = mismatches.filter_map(|warning| Place::first_in(warning, sources));
    place.code.contains("scanf")
        && places.any(|warned| warned.file == place.file && warned.line == place.line)
}

/// The variable that ends just where the bad access is, or else a neighbour that the line names.
/// The report itself points at whichever is nearest to either end of the access.
fn variable_overrun<'r>(report: &'r str, code: &str) -> Option<&'r str> {
    static OFFSET: LazyLock<Regex> = pattern!(r"at offset (\d+) in frame");
    static LOCAL: LazyLock<Regex> = pattern!(r"\[\d+, (\d+)\) '(\w+)'");
    static GLOBAL: LazyLock<Regex> =
        pattern!(r"located 0 bytes (?:to the right of|after) global variable '(\w+)'");
    static NEIGHBOUR: LazyLock<Regex> =
        pattern!(r"'(\w+)'[^\n]*<== Memory access|global variable '(\w+)'");
    let offset = OFFSET.captures(report);
    let local = LOCAL
        .captures_iter(report)
        .find(|local| offset.as_ref().is_some_and(|offset| offset[1] == local[1]));
    if let Some(name) =
        local.and_then(|local| local.get(2)).or_else(|| GLOBAL.captures(report)?.get(1))
    {
        return Some(name.as_str());
    }
    let tokens = tokens::split(code);
    let mut neighbours = NEIGHBOUR
        .captures_iter(report)
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    neighbours.find(|name| tokens.iter().any(|token| token.text == *name))
}

/// gcc points at the bracket of the bad index, and clang at the array's name.
fn array_at(line: &str, column: usize) -> Option<&str> {
    let tokens = tokens::split(line);
    let mut at = tokens.iter().rposition(|token| token.start < column)?;
    if tokens[at].text == "[" {
        at = at.checked_sub(1)?;
    }
    let mut depth = 0;
    while depth > 0 || tokens[at].text == "]" {
        depth += i32::from(tokens[at].text == "]") - i32::from(tokens[at].text == "[");
        at = at.checked_sub(1)?;
    }
    (tokens[at].is_name() && tokens.get(at + 1)?.text == "[").then_some(tokens[at].text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_two_arrays_beside_a_bad_address_the_overrun_one_is_named() {
        let frame = "[32, 40) 'line' (line 3)\n[64, 96) 'top' (line 3) <== Memory access partially underflows this variable";
        assert_eq!(
            variable_overrun(&format!("at offset 40 in frame\n{frame}"), "strcpy(to, top);"),
            Some("line")
        );
        assert_eq!(
            variable_overrun(&format!("at offset 60 in frame\n{frame}"), "top[i] = 0;"),
            Some("top")
        );
        assert_eq!(variable_overrun(&format!("at offset 60 in frame\n{frame}"), "p[i] = 0;"), None);
    }

    #[test]
    fn the_array_is_found_from_either_compilers_column() {
        let line = "x = board[top[c]][c] + 1;";
        assert_eq!([5, 10, 18].map(|column| array_at(line, column)), [Some("board"); 3]);
        assert_eq!(array_at(line, 14), Some("top"));
        assert_eq!(array_at(line, 1), None);
    }
}
