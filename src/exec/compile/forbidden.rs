//! Finds uses of forbidden functions. It reads what the preprocessor makes of the student's files,
//! so macros and `#if` count as they do for the compiler, and comments do not.

use super::Place;
use crate::c::uses::{self, Use};
use crate::c::{Sources, syntax, tokens};
use crate::util::{pattern, text};
use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

/// The student's own part of one preprocessed file.
struct Expanded {
    text: String,
    /// Where each line of the text came from.
    places: Vec<Place>,
}

/// The sources to preprocess: staff's files have other names for the functions, so that a use
/// inside one of staff's macros is not taken for the student's.
pub fn without_staff_uses(sources: &Sources) -> Sources {
    static WORD: LazyLock<Regex> = pattern!(r"\w+(?:\.h)?");
    let mut masked = sources.clone();
    for (path, bytes) in sources.files().iter().filter(|(path, _)| sources.is_provided(path)) {
        let source = text::decode(bytes);
        let renamed = WORD.replace_all(&source, |word: &Captures| {
            let is_forbidden = sources.forbidden().iter().any(|name| *name == word[0]);
            format!("{}{}", if is_forbidden { "provided_" } else { "" }, &word[0])
        });
        masked = masked.with_file(path, &*renamed);
    }
    masked
}

/// One error for each use, written as a compiler would, from the preprocessor's output for each unit.
pub fn errors(sources: &Sources, outputs: &[String]) -> Result<Vec<String>> {
    let units: Vec<Expanded> = outputs.iter().map(|output| own_part(sources, output)).collect();
    let functions = units.iter().flat_map(|unit| syntax::functions(&unit.text));
    let shared: Vec<String> = functions.filter(|f| !f.is_static).map(|f| f.name).collect();
    let names: Vec<String> =
        sources.forbidden().iter().filter(|name| !shared.contains(name)).cloned().collect();
    let mut found = BTreeSet::new();
    for unit in &units {
        let uses = uses::find(&unit.text, &names)
            .context("the program is too involved to check for forbidden functions")?;
        for Use { name, line } in uses {
            found.extend(unit.places.get(line - 1).map(|place| (place.clone(), name)));
        }
    }
    found.extend(library_macros(sources, &units, &names));
    Ok(found.iter().map(|(place, name)| error(sources, place, name)).collect())
}

fn error(sources: &Sources, Place { file, line }: &Place, name: &str) -> String {
    let source = sources.text_of(file).unwrap_or_default();
    let quoted = source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
    let quoted = text::shortened(quoted, 200);
    format!("{file}:{line}: error: `{name}` may not be used in this task\n{line:5} | {quoted}\n")
}

/// A function that the C library makes a macro, as it does `assert`, leaves no name behind.
fn library_macros(sources: &Sources, units: &[Expanded], names: &[String]) -> Vec<(Place, String)> {
    let mut compiled: HashMap<&Place, String> = HashMap::new();
    for (place, line) in units.iter().flat_map(|unit| unit.places.iter().zip(unit.text.lines())) {
        compiled.entry(place).or_default().push_str(line.trim());
    }
    let mut calls = Vec::new();
    let mut own_macros = Vec::new();
    for (file, bytes) in sources.own_files() {
        for pair in tokens::split(&text::decode(bytes)).windows(2) {
            if pair[0].text.starts_with('#') && pair[0].text.ends_with("define") {
                own_macros.push(pair[1].text.to_owned());
            }
            if pair[1].text == "(" && names.iter().any(|name| name == pair[0].text) {
                let place = Place { file: file.clone(), line: pair[0].line };
                calls.push((place, pair[0].text.to_owned()));
            }
        }
    }
    calls.retain(|(place, name)| {
        let Some(line) = compiled.get(place).filter(|line| !line.is_empty()) else { return false };
        let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
        !own_macros.contains(name) && !words.any(|word| word == name)
    });
    calls
}

/// Follows the markers `# 12 "list.h" 1`, where 1 enters a file and 2 goes back. The name counts
/// only on entering, since `#line` can give any.
fn own_part(sources: &Sources, output: &str) -> Expanded {
    static MARKER: LazyLock<Regex> = pattern!(r#"^# (\d+) "((?:[^"\\]|\\.)*)"(?: (\d))?"#);
    let mut expanded = Expanded { text: String::new(), places: Vec::new() };
    let mut open_files: Vec<Option<String>> = Vec::new();
    let mut line = 1;
    for text in output.lines() {
        if let Some(marker) = text.starts_with("# ").then(|| MARKER.captures(text)).flatten() {
            line = marker[1].parse().unwrap_or(1);
            match marker.get(3).map(|flag| flag.as_str()) {
                Some("2") => open_files.truncate(open_files.len().saturating_sub(1)),
                Some("1") => open_files.push(own_path(sources, &marker[2])),
                _ if open_files.is_empty() => open_files.push(own_path(sources, &marker[2])),
                _ => {}
            }
            continue;
        }
        if let Some(Some(file)) = open_files.last() {
            expanded.text.extend([text, "\n"]);
            expanded.places.push(Place { file: file.clone(), line });
        }
        line = line.saturating_add(1);
    }
    expanded
}

/// The path of the student's file that a marker names, or `None` for staff's or the system's.
fn own_path(sources: &Sources, marked: &str) -> Option<String> {
    if marked.starts_with(['/', '<']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in marked.split('/') {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().saturating_sub(1)),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/")).filter(|path| !sources.is_provided(path))
}
