//! The first error of a failed build, in a beginner's words.

mod declarations;
mod mends;
mod phrases;
mod semicolon;
#[cfg(all(test, target_os = "linux"))]
mod tests;
mod trial;

pub use trial::mend;

use crate::c::{Language, Sources, tokens};
use crate::exec::Built;
use crate::exec::compile::{Diagnostic, LineMessage};
use crate::results::Diagnosis;
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::sync::LazyLock;

const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];
const LOOKALIKES: [char; 9] = ['\u{a0}', '–', '—', '−', '；', '，', '（', '）', '\u{200b}'];

/// Why a build failed, and on which of the student's lines. An executable has no `sources`.
pub fn diagnose(sources: Option<&Sources>, built: &Built) -> Option<Diagnosis> {
    let found =
        sources.filter(|sources| sources.language() == Language::C).zip(built.errors.first());
    let found = found.and_then(|(sources, error)| for_first_error(sources, error));
    let found = found.or_else(|| in_another_language(sources?, built.errors.first()?));
    let Some(refusal) = built.refusal.clone() else { return found };
    Some(Diagnosis { text: refusal, ..found.unwrap_or(unplaced(String::new())) })
}

fn unplaced(text: String) -> Diagnosis {
    Diagnosis::new(Diagnosis::COMPILE_ERROR, text)
}

fn in_another_language(sources: &Sources, error: &Diagnostic) -> Option<Diagnosis> {
    let said = error.statement().filter(|said| sources.text_of(said.file).is_some())?;
    let place = format!("line {} of {}", said.line, text::one_line(said.file));
    let words = text::printable(in_its_own_words(&said, &place));
    Some(Diagnosis {
        file: Some(text::one_line(said.file)),
        line: Some(said.line),
        ..unplaced(words)
    })
}

/// On the first error only, since the others may follow from it.
fn for_first_error(sources: &Sources, error: &Diagnostic) -> Option<Diagnosis> {
    let statement = error.statement();
    let own = statement.as_ref().and_then(|statement| {
        let named = statement.file.trim_start_matches("./");
        Some((statement, sources.own_files().map(|(path, _)| path).find(|path| *path == named)?))
    });
    let Some((statement, file)) = own else {
        let place = error.linked_name().and_then(|name| first_line_with(sources, name));
        let (file, line) = place.map(|(file, line)| (text::one_line(file), line)).unzip();
        return for_error(sources, &error.headline).map(|text| Diagnosis {
            file,
            line,
            ..unplaced(text)
        });
    };
    let source = sources.text_of(file)?;
    let unended = semicolon::line_lacking(error, &source);
    let line = unended.unwrap_or(statement.line);
    let place = match file == sources.name() {
        true => format!("line {line}"),
        false => format!("line {line} of {}", text::one_line(file)),
    };
    let text = for_stray_character(&source, statement.line, &place)
        .or(unended.map(|_| format!("The compiler expected a `;` at the end of {place}.")))
        .or_else(|| in_plain_words(sources, error, statement, &source, &place))
        .unwrap_or_else(|| in_its_own_words(statement, &place));
    let file = Some(text::one_line(file));
    Some(Diagnosis { file, line: Some(line), ..unplaced(text::printable(text)) })
}

fn first_line_with<'s>(sources: &'s Sources, name: &str) -> Option<(&'s str, usize)> {
    sources.own_files().find_map(|(path, bytes)| {
        let source = text::decode(bytes);
        Some((path.as_str(), tokens::split(&source).iter().find(|token| token.text == name)?.line))
    })
}

fn in_plain_words(
    sources: &Sources,
    error: &Diagnostic,
    statement: &LineMessage,
    source: &str,
    place: &str,
) -> Option<String> {
    // clang gives the words of an `#error` as if they were its own.
    static OWN_WORDS: LazyLock<Regex> = pattern!(r"^\s*#\s*(error|warning|pragma)");
    if source.lines().nth(statement.line.saturating_sub(1)).is_some_and(|l| OWN_WORDS.is_match(l)) {
        return None;
    }
    if let Some(advice) = for_error(sources, &error.headline) {
        return Some(advice);
    }
    static FOR: LazyLock<Regex> = pattern!(r"\bfor\s*\((.*)\)");
    let parts =
        FOR.captures(source.lines().nth(statement.line.saturating_sub(1)).unwrap_or_default());
    if parts.is_some_and(|parts| parts[1].matches(';').count() != 2)
        && statement.message.starts_with("expected")
    {
        return Some(format!(
            "The `for` on {place} needs just two `;`, between its start, its condition and its step."
        ));
    }
    let meaning = phrases::meaning(statement.message, place)?;
    Some(match statement.message.contains(" [-Werror") {
        true => format!("{meaning} In this task that warning counts as an error."),
        false => meaning,
    })
}

fn in_its_own_words(statement: &LineMessage, place: &str) -> String {
    let message = statement.message.split(" [-W").next().unwrap_or_default();
    let advice = match message.starts_with("expected ") {
        true => " The slip is there, or somewhere before it.",
        false => "",
    };
    format!(
        "The compiler stops at {place}: {}.{advice}",
        text::code(&text::shortened(message, 160))
    )
}

/// The patterns are anchored, as a source can put any words in an error, by `#error` for one.
fn for_error(sources: &Sources, headline: &str) -> Option<String> {
    static HEADER: LazyLock<Regex> = pattern!(concat!(
        r"^[^:]+:[\d:]+ fatal error: (?:cannot open file )?'?(.+?)'?",
        r"(?:: No such file or directory|: Permission denied| file not found)$",
    ));
    static UNDEFINED: LazyLock<Regex> = pattern!(
        r"\(\.[^)]*\): (?:error: )?undefined reference to [`'](\w+)'$|undefined symbol: (\w+)$"
    );
    static UNDEFINED_WITH_LINE: LazyLock<Regex> =
        pattern!(r"^(?:\S*ld\S*: )?[^:]+:\d+: undefined reference to [`'](\w+)'$");
    static DEFINED_TWICE: LazyLock<Regex> =
        pattern!(r"(?:\)|:\d+|\.o): multiple definition of [`'](\w+)'|duplicate symbol: (\w+)$");
    static USING: LazyLock<Regex> = pattern!(r"^[^:]+:[\d:]+ error: unknown type name 'using'");
    static NO_FIXED_SIZE: LazyLock<Regex> = pattern!(
        r"^[^:]+:[\d:]+ error: (variably modified '\w+' at file scope|variable length array folded)"
    );
    if let Some(found) = HEADER.captures(headline) {
        return Some(for_missing_header(&found[1]));
    }
    if let Some(found) = UNDEFINED.captures(headline).or(UNDEFINED_WITH_LINE.captures(headline)) {
        return Some(for_undefined(sources, found.get(1).or(found.get(2))?.as_str()));
    }
    if let Some(found) = DEFINED_TWICE.captures(headline) {
        return Some(for_defined_twice(sources, found.get(1).or(found.get(2))?.as_str()));
    }
    if NO_FIXED_SIZE.is_match(headline) {
        let advice = "In C a `const` variable cannot give this array its size. Use #define, or an \
                      enum, for the number.";
        return Some(advice.into());
    }
    USING.is_match(headline).then(|| for_missing_header("iostream"))
}

fn for_missing_header(header: &str) -> String {
    match header.to_lowercase().as_str() {
        "conio.h" => "conio.h exists only on Windows and DOS. Remove that #include, and calls \
                      such as getch() and clrscr(): the task needs neither."
            .into(),
        "windows.h" | "stdafx.h" | "pch.h" => "That header exists only on Windows or in Visual \
                                               Studio. Remove its #include, and use standard C."
            .into(),
        "iostream" | "cstdio" | "cstdlib" | "cstring" | "string" | "vector" | "bits/stdc++.h" => {
            "This is C++, and the task is in C. Use stdio.h, with printf and scanf.".into()
        }
        _ => format!(
            "There is no `{}` here. An #include can reach only the standard headers and your own \
             .h and .c files, handed in with the program. Write your own in quotes, not <>, and \
             check the spelling and the capital letters.",
            text::shortened(&text::one_line(header), 80)
        ),
    }
}

fn for_defined_twice(sources: &Sources, name: &str) -> String {
    let mut staffs = sources
        .files()
        .iter()
        .filter(|(path, _)| sources.is_provided(path) && path.ends_with(".c"));
    let has_name =
        |bytes| tokens::split(&text::decode(bytes)).iter().any(|token| token.text == name);
    match staffs.find(|(_, bytes)| has_name(bytes)) {
        Some((path, _)) => format!(
            "The task's own {} has a `{name}` too. Give yours another name, or make it `static`.",
            text::one_line(path)
        ),
        None => format!(
            "`{name}` is defined in two of your files, or in a header that both include. Define it in \
             one .c file, and only declare it in the header: a variable with `extern`, a function \
             without its body."
        ),
    }
}

fn for_nonstandard(function: &str) -> Option<&'static str> {
    match function {
        "scanf_s" | "fscanf_s" | "sscanf_s" | "fopen_s" | "printf_s" | "sprintf_s" | "strcpy_s"
        | "strcat_s" | "strtok_s" | "gets_s" => Some(
            "Functions that end in _s, such as scanf_s and fopen_s, exist only in Visual Studio. \
             Use the standard ones: scanf, fscanf, fopen.",
        ),
        "getch" | "clrscr" | "itoa" | "strrev" => {
            Some("getch, clrscr, itoa and strrev are not part of standard C. Do without them.")
        }
        _ => None,
    }
}

fn for_undefined(sources: &Sources, name: &str) -> String {
    if let Some(path) = sources.left_out_with(name) {
        return format!(
            "`{name}` is in {}, which is not among the files that this task compiles. Move it to one \
             that is, in the same folder as {}.",
            text::one_line(path),
            text::one_line(sources.name())
        );
    }
    if let Some(advice) = for_nonstandard(name) {
        return advice.into();
    }
    match name {
        "main" => "There is no function called main. Check its spelling, and that it is not \
                   inside a comment."
            .into(),
        _ if !sources.replaced.is_empty() => format!(
            "`{name}` is used, but none of your files defines it. The task's own {} was used in place of yours.",
            text::one_line(&sources.replaced[0])
        ),
        _ if sources.is_main_provided() => format!(
            "`{name}` is used, but none of your files defines it. Check its spelling, and that \
             it is not `static`."
        ),
        _ => format!("`{name}` is used, but none of your files defines it. Check its spelling."),
    }
}

fn for_stray_character(source: &str, line: usize, place: &str) -> Option<String> {
    let place = text::capitalised(place);
    if has_in_code(source, line, &CURLY_QUOTES) {
        return Some(format!(
            "{place} has curly quotes, which come from a word processor or a web page. Type them \
             again as straight ones: \" and '."
        ));
    }
    has_in_code(source, line, &LOOKALIKES).then(|| {
        format!(
            "{place} has a character that only looks like C's own space, dash or punctuation. \
             Type the line again."
        )
    })
}

/// Whether the line has one of these characters outside a comment or a literal.
fn has_in_code(source: &str, line: usize, characters: &[char]) -> bool {
    if !source.contains(characters) {
        return false;
    }
    // The parser takes some of them for white space, and it keeps this mark as a token.
    let marked = source.replace('@', " ").replace(characters, "@");
    let mut code = tokens::split(&marked).into_iter().filter(|t| !t.text.contains(['"', '\'']));
    code.any(|token| token.line == line && token.text.contains('@'))
}
