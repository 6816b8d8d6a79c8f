//! Changes of one token that might let a file compile, the likeliest first.

use crate::c::tokens::{self, Token};
use crate::feedback::edits::{Change, changed};
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

/// How many lines above an error its cause is looked for, token by token.
const LINES_ABOVE: usize = 2;
const MOST_TOKENS: usize = 60;
const MOST_NAMES: usize = 3;
const KNOWN_NAMES: &str = "main printf scanf puts putchar getchar fgets fprintf fscanf sscanf sprintf \
    fopen fclose malloc calloc realloc free strlen strcpy strcmp strcat sizeof return while for if else \
    switch case break continue do int char float double long void struct typedef unsigned const NULL EOF";
const INSERTED: [&str; 9] = [";", ")", ",", "(", "]", "}", "{", "\"", "="];
#[rustfmt::skip]
const CONFUSED: [(&str, &str); 14] = [
    (",", ";"), (";", ","), (":", ";"), (";", ":"), (".", ","), (".", "->"), ("->", "."), (")", "]"),
    ("]", ")"), (")", "}"), ("}", ")"), ("=", "=="), ("and", "&&"), ("or", "||"),
];

/// A change, and what it would show to be wrong.
pub struct Mend {
    pub change: Change,
    pub line: usize,
    /// The rest of a sentence that starts with the line.
    pub fault: String,
}

/// What the compiler stopped at.
pub struct Stop<'a> {
    pub line: usize,
    /// A name that it does not know.
    pub name: Option<&'a str>,
}

pub fn mend(source: &str, span: Range<usize>, text: &str, fault: String) -> Mend {
    let line = source[..span.start].matches('\n').count() + 1;
    Mend { change: Change { span, text: text.into() }, line, fault }
}

/// Well-known slips, which the compiler reports far from where they are or in other words.
pub fn known_slips(source: &str) -> Vec<Mend> {
    static DEFINE: LazyLock<Regex> =
        pattern!(r"(?m)^[ \t]*#[ \t]*define[^\n;]*(;)[ \t]*(?:/[/*].*)?$");
    static EQUALS: LazyLock<Regex> = pattern!(r"(?m)^[ \t]*#[ \t]*define[ \t]+\w+[ \t]*(=)");
    static NO_HASH: LazyLock<Regex> =
        pattern!(r#"(?m)^[ \t]*()(?:include[ \t]*[<"]|define[ \t]+\w+[ \t])"#);
    static HEADING: LazyLock<Regex> = pattern!(r"(?m)^\w[^\n;=(]*\([^\n;]*\)[ \t]*(;)\s*\{");
    static PERCENT: LazyLock<Regex> = pattern!(r#",[ \t]*(%)[a-zA-Z_]\w*[ \t]*[,)\[]"#);
    static COMMAS: LazyLock<Regex> = pattern!(r"\bfor[ \t]*\([^;,\n]*(,[^;,\n]*,)[^;,\n]*\)");
    type Rewrite = fn(&str) -> String;
    let slips: [(&Regex, Rewrite, &str); 6] = [
        (
            &DEFINE,
            |_| "".into(),
            "ends a `#define` with `;`, which then goes wherever the name is used",
        ),
        (
            &EQUALS,
            |_| " ".into(),
            "has `=` in a `#define`, which takes just the name and the value",
        ),
        (&NO_HASH, |_| "#".into(), "lacks the `#` at its start"),
        (&HEADING, |_| "".into(), "has a `;` between a function's heading and its body"),
        (&PERCENT, |_| "&".into(), "has `%` before a variable, where its address takes `&`"),
        (
            &COMMAS,
            |old| old.replace(',', ";"),
            "has `,` between the three parts of a `for`, which takes `;`",
        ),
    ];
    let each = slips.into_iter().filter_map(|(slip, mended, fault)| {
        // Whoever makes one of these makes it everywhere.
        let mut changes = Vec::new();
        while let Some(found) = slip.captures_at(
            source,
            changes.last().map_or(0, |last: &Change| last.span.end + 1).min(source.len()),
        ) {
            let place = found.get(1)?;
            changes.push(Change { span: place.range(), text: mended(place.as_str()) });
        }
        let span = changes.first()?.span.start..changes.last()?.span.end;
        Some(mend(
            source,
            span.clone(),
            &changed(source, span, changes.iter().collect()),
            fault.into(),
        ))
    });
    each.collect()
}

/// For each use of the unknown name, or each definition that may have been meant for it.
pub fn near_names(source: &str, stop: &Stop) -> Vec<Mend> {
    let Some(name) = stop.name else { return Vec::new() };
    let all = tokens::split(source);
    let own = all.iter().filter(|token| token.is_name()).map(|token| token.text);
    let others: BTreeSet<&str> =
        own.chain(KNOWN_NAMES.split(' ')).filter(|&other| other != name).collect();
    let plain = |word: &str| word.to_lowercase().replace('_', "");
    let rated = others
        .into_iter()
        .map(|other| (strsim::damerau_levenshtein(&plain(name), &plain(other)), other));
    let mut near = Vec::from_iter(rated.filter(|&(distance, _)| distance <= (name.len() + 1) / 4));
    near.sort();
    let uses = || all.iter().filter(|token| token.text == name);
    let Some(first) = uses().find(|token| token.line >= stop.line).or(uses().next()) else {
        return Vec::new();
    };
    let last = uses().next_back().unwrap_or(first);
    let each = near.into_iter().take(MOST_NAMES).map(|(_, other)| {
        let span = uses().next().unwrap_or(first).start..last.end();
        let word = Regex::new(&format!(r"\b{name}\b")).ok()?;
        let others = Vec::from_iter(all.iter().filter(|token| token.text == other));
        // A name that is written just once is the odd one out.
        let (line, fault) = match others[..] {
            [only] if uses().count() > 1 && !KNOWN_NAMES.split(' ').any(|known| known == other) => {
                (
                    only.line,
                    format!(
                        "spells it `{other}`, and line {} `{name}`; make them the same",
                        first.line
                    ),
                )
            }
            [only] if !KNOWN_NAMES.split(' ').any(|known| known == other) => (
                first.line,
                format!("spells it `{name}`, and line {} `{other}`; make them the same", only.line),
            ),
            _ => (
                first.line,
                format!("has `{name}`, which is not defined, where it may mean `{other}`"),
            ),
        };
        Some(Mend {
            line,
            ..mend(source, span.clone(), &word.replace_all(&source[span], other), fault)
        })
    });
    each.flatten().collect()
}

/// A token put in, taken out or changed, near the error and the nearest first.
pub fn near_tokens(source: &str, stop: &Stop) -> Vec<Mend> {
    let all = tokens::split(source);
    let before = Vec::from_iter(all.iter().filter(|token| token.line <= stop.line));
    let lines: BTreeSet<usize> = before.iter().map(|token| token.line).collect();
    let first_line = lines.iter().nth_back(LINES_ABOVE).copied().unwrap_or(0);
    let near = before.iter().rev().take_while(|token| token.line >= first_line).take(MOST_TOKENS);
    let quoted = |token: &Token| text::code(&text::shortened(&text::one_line(token.text), 30));
    let mut mends = Vec::new();
    for sign in INSERTED {
        for token in near.clone() {
            let fault = format!("lacks a `{sign}` after {}", quoted(token));
            mends.push(mend(source, token.end()..token.end(), sign, fault));
        }
    }
    for token in near {
        let span = token.start..token.end();
        for (_, other) in CONFUSED.iter().filter(|(own, _)| *own == token.text) {
            mends.push(mend(
                source,
                span.clone(),
                other,
                format!("has {} where it needs `{other}`", quoted(token)),
            ));
        }
        if !token.text.starts_with(|c: char| c.is_alphanumeric() || c == '"') {
            mends.push(mend(source, span, " ", format!("has a {} too many", quoted(token))));
        }
    }
    mends
}

/// Where the indentation first disagrees with the braces.
pub fn braces(source: &str) -> Vec<Mend> {
    let lines = Vec::from_iter(source.lines());
    let indent = |line: usize| {
        let text = lines.get(line - 1).unwrap_or(&"").replace('\t', "    ");
        text.len() - text.trim_start().len()
    };
    let all = tokens::split(source);
    let surplus = all
        .iter()
        .map(|token| i32::from(token.text == "{") - i32::from(token.text == "}"))
        .sum::<i32>();
    let mut open: Vec<&Token> = Vec::new();
    let mut mends = Vec::new();
    for (before, token) in all.iter().zip(all.iter().skip(1)) {
        open.extend((before.text == "{").then_some(before));
        let outer = open.last().map(|brace| indent(brace.line));
        let is_first = before.line < token.line;
        let is_level = outer.is_some_and(|outer| indent(token.line) <= outer);
        let is_end = token.text == "}" && (!is_first || outer == Some(indent(token.line)));
        if surplus > 0
            && is_first
            && is_level
            && !is_end
            && token.text != "case"
            && before.text != "{"
        {
            let opened = open.last().map_or(0, |brace| brace.line);
            let fault = format!("should be followed by a `}}`, for the `{{` on line {opened}");
            mends.push(mend(source, before.end()..before.end(), "}", fault));
        }
        if token.text == "}" {
            if surplus < 0 && !is_end {
                mends.push(mend(
                    source,
                    token.start..token.end(),
                    " ",
                    "has a `}` that closes no `{`: remove it, or add the `{` above".into(),
                ));
            }
            open.pop();
        }
    }
    mends
}
