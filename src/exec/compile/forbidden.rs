//! Finds uses of forbidden functions. It reads what the preprocessor makes of the student's files,
//! so macros and `#if` count as they do for the compiler, and comments do not.

use crate::c::expanded::Expanded;
use crate::c::uses::{self, Use};
use crate::c::{Sources, syntax, tokens};
use crate::util::{pattern, text};
use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};
use serde_bytes::ByteBuf;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

/// A line of one of the student's files.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Place {
    file: String,
    line: usize,
}

/// The student's own part of one preprocessed file.
struct OwnPart {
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
pub fn errors(sources: &Sources, outputs: &[ByteBuf]) -> Result<Vec<String>> {
    let units: Vec<OwnPart> = outputs.iter().map(|output| own_part(sources, output)).collect();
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
fn library_macros(sources: &Sources, units: &[OwnPart], names: &[String]) -> Vec<(Place, String)> {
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

fn own_part(sources: &Sources, output: &[u8]) -> OwnPart {
    let expanded = Expanded::new(sources, output);
    let mut own = OwnPart { text: String::new(), places: Vec::new() };
    for (text, source) in
        String::from_utf8_lossy(&expanded.text).split_inclusive('\n').zip(expanded.lines)
    {
        if let Some(source) = source.filter(|source| source.is_own) {
            own.text.push_str(text);
            own.places.push(Place { file: source.file, line: source.line });
        }
    }
    own
}
