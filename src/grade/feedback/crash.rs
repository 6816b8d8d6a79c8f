//! Builds the program again with sanitizers, and puts their report in a student's words.

use super::Subject;
use crate::c::{Sources, tokens};
use crate::exec::sandbox::{Job, Limits, Role};
use crate::results::Diagnosis;
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::sync::LazyLock;

const FLAGS: [&str; 4] = ["-g", "-O0", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];

/// Words of a sanitizer's report, and what they mean that the line does.
const MEANINGS: [(&str, &str); 13] = [
    ("null pointer", "uses a pointer that is NULL"),
    ("zero page", "uses a pointer that is NULL; did fopen or malloc fail"),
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
    ("buffer-overflow", "goes past the end of an array"),
    ("buffer-underflow", "goes before the start of an array"),
    ("insufficient space", "goes outside an array"),
    ("SEGV", "uses a bad pointer or index"),
];

/// `None` where the sanitizers are not installed, or find nothing.
pub fn diagnose(subject: &Subject, input: &str) -> Option<Diagnosis> {
    let (suite, source) = (subject.examiner.suite, subject.source?);
    let flags = [suite.settings.compile.flags.clone(), FLAGS.map(String::from).into()].concat();
    let runner = subject.executor.build(source, &flags, Role::Sanitized).ok()?.runner?;
    let own = suite.settings.limits.for_sandbox();
    let limits = Limits { cpu: own.cpu * 3, memory: own.memory * 3, ..own };
    let run = runner.run(&Job::with_input(input, suite.task.input_file()), limits).ok()?;
    let text = in_words(&text::printable(run.stderr), source)?;
    Some(Diagnosis { mistake: "memory-error".into(), text })
}

fn in_words(report: &str, source: &Sources) -> Option<String> {
    static PLACE: LazyLock<Regex> = pattern!(r"([\w.-]+\.[ch]):(\d+)(?::(\d+))?");
    static INDEX: LazyLock<Regex> =
        pattern!(r"index (-?\d+) out of bounds for type '[^'\[]*\[(\d+)\]");
    static VARIABLE: LazyLock<Regex> =
        pattern!(r"'(\w+)'[^\n]*<== Memory access|global variable '(\w+)'");
    let start = report.find("runtime error:").or_else(|| report.find("ERROR: AddressSanitizer"))?;
    let report = &report[report[..start].rfind('\n').unwrap_or(0)..];
    let (file, number, column, line) = PLACE.captures_iter(report).find_map(|place| {
        let number: usize = place[2].parse().ok()?;
        let line = source.text_of(&place[1])?.lines().nth(number.checked_sub(1)?)?.to_owned();
        let column = place.get(3).and_then(|column| column.as_str().parse::<usize>().ok());
        Some((place[1].to_owned(), number, column.unwrap_or(1), line))
    })?;
    let what = if let Some(found) = INDEX.captures(report) {
        let array =
            array_at(&line, column).map_or("an array".into(), |name| format!("the array `{name}`"));
        let last = found[2].parse::<u64>().ok()?.saturating_sub(1);
        format!("uses index {} of {array}, where only 0 to {last} exist", &found[1])
    } else {
        let (_, meaning) = MEANINGS.iter().find(|(words, _)| report.contains(words))?;
        let variable = VARIABLE.captures(report).and_then(|found| found.get(1).or(found.get(2)));
        variable.map_or(meaning.to_string(), |name| format!("{meaning}, `{}`", name.as_str()))
    };
    let line = text::shortened(&text::one_line(line.trim()), 100);
    Some(format!("Line {number} of {file} {what}: `{line}`"))
}

/// gcc points at the bracket of the bad index, and clang at the array's name.
fn array_at(line: &str, column: usize) -> Option<&str> {
    let tokens = tokens::of(line);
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
    fn the_array_is_found_from_either_compilers_column() {
        let line = "x = board[top[c]][c] + 1;";
        assert_eq!([5, 10, 18].map(|column| array_at(line, column)), [Some("board"); 3]);
        assert_eq!(array_at(line, 14), Some("top"));
        assert_eq!(array_at(line, 1), None);
    }
}
