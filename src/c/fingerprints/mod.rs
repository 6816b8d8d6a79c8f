//! Hashes of small parts of a program, which a copy keeps through the usual disguises.
//!
//! Those of its logic follow what governs a statement and what feeds it, so the order of the text
//! does not matter to them.

mod live;
mod outline;
mod surface;
mod terms;
#[cfg(test)]
pub mod tests;

use outline::ProgramOutline;
use std::collections::HashMap;
use terms::Term;

/// Within a statement, runs of this many terms are hashed.
const RUN: usize = 6;
/// Winnowing keeps the least hash of every so many runs.
const WINDOW: usize = 4;

/// The lines of one statement, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineRange {
    /// An index into the files that were given.
    pub file: usize,
    pub first_line: usize,
    pub last_line: usize,
}

/// What a fingerprint is of. A disguise changes some of these, and seldom all.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Aspect {
    Logic,
    /// Statements with their own names, and the words in strings.
    Wording,
    Order,
    Names,
    Layout,
    Comments,
    /// What the program prints on a case that it fails.
    WrongOutput,
}

#[derive(Debug, Clone, Copy)]
pub struct Fingerprint {
    pub hash: u64,
    pub aspect: Aspect,
    pub place: LineRange,
}

/// With the logic of only the code that can matter, in the program which these texts make up. They
/// need not compile.
pub fn in_use(files: &[&str]) -> Vec<Fingerprint> {
    let outline = ProgramOutline::new(files);
    with_surface(take(&outline, &live::are_live(&outline)), files)
}

/// Of unused functions and variables too.
pub fn all(files: &[&str]) -> Vec<Fingerprint> {
    let outline = ProgramOutline::new(files);
    with_surface(take(&outline, &vec![true; outline.statements.len()]), files)
}

fn with_surface(mut fingerprints: Vec<Fingerprint>, files: &[&str]) -> Vec<Fingerprint> {
    fingerprints
        .extend(files.iter().enumerate().flat_map(|(file, text)| surface::take(file, text)));
    fingerprints
}

fn take(outline: &ProgramOutline, are_live: &[bool]) -> Vec<Fingerprint> {
    let mut fingerprints = Vec::new();
    let mut forms = Vec::new();
    // By function and variable, the form of the statement that last set it.
    let mut setters = HashMap::<_, u64>::new();
    for (statement, &is_live) in outline.statements.iter().zip(are_live) {
        let terms: Vec<Term> =
            statement.terms.list.iter().map(|&term| resolved(term, outline)).collect();
        let own = form(&terms);
        forms.push(own);
        if !is_live {
            continue;
        }
        let place = statement.place;
        let as_written = phrases(&terms).into_iter().chain([verbatim(own, &terms)]);
        fingerprints.extend(as_written.map(|hash| Fingerprint {
            hash,
            aspect: Aspect::Wording,
            place,
        }));
        let mut hashes = winnowed(&terms);
        hashes.push(own);
        let governors = std::iter::successors(statement.scope.governor, |&index| {
            outline.statements[index].scope.governor
        });
        let mut nested = own;
        for governor in governors.take(2) {
            nested = mix(nested, forms[governor]);
            hashes.push(nested);
        }
        for term in terms {
            match term {
                Term::Text(text) => hashes.push(hash_text(text)),
                Term::Name(name) => {
                    let setter = setters.get(&(statement.scope.function, name));
                    hashes.extend(setter.map(|&setter| mix(!setter, own)));
                }
                Term::Fixed(_) | Term::Kind(_) | Term::Callee(_) => {}
            }
        }
        for &name in &statement.terms.written {
            setters.insert((statement.scope.function, name), own);
        }
        hashes.sort_unstable();
        hashes.dedup();
        fingerprints.extend(hashes.into_iter().map(|hash| Fingerprint {
            hash,
            aspect: Aspect::Logic,
            place,
        }));
    }
    fingerprints
}

/// A named constant is its value, and only the library's functions keep their names.
fn resolved<'a>(term: Term<'a>, outline: &ProgramOutline<'a>) -> Term<'a> {
    match term {
        Term::Name(name) => outline.constants.get(name).copied().unwrap_or(term),
        Term::Callee(name) if outline.defined.contains(name) => Term::Callee(""),
        _ => term,
    }
}

/// Equal for terms that differ only in their strings, and in names that are changed throughout.
fn form(terms: &[Term]) -> u64 {
    let mut numbers = HashMap::new();
    terms.iter().fold(0, |hash, term| match *term {
        Term::Fixed(text) | Term::Callee(text) => mix(hash, hash_text(text)),
        Term::Kind(kind) => mix(hash, !u64::from(kind)),
        Term::Text(_) => mix(hash, hash_text("\"")),
        Term::Name(name) => {
            let next = numbers.len() as u64;
            mix(hash, *numbers.entry(name).or_insert(next))
        }
    })
}

fn verbatim(form: u64, terms: &[Term]) -> u64 {
    terms.iter().fold(mix(form, 0), |hash, term| match *term {
        Term::Name(text) | Term::Text(text) => mix(hash, hash_text(text)),
        Term::Fixed(_) | Term::Kind(_) | Term::Callee(_) => hash,
    })
}

/// Each two words in a row in a string, so that a message with one word changed still matches.
fn phrases(terms: &[Term]) -> Vec<u64> {
    let mut phrases = Vec::new();
    for term in terms {
        let Term::Text(text) = term else { continue };
        phrases.extend(word_pairs(text));
    }
    phrases
}

fn word_pairs(text: &str) -> Vec<u64> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<u64> = words.map(hash_text).collect();
    words.windows(2).map(|pair| mix(pair[0], pair[1])).collect()
}

/// So that a long statement with one change still matches in part.
fn winnowed(terms: &[Term]) -> Vec<u64> {
    let runs: Vec<u64> = terms.windows(RUN).map(form).collect();
    runs.windows(WINDOW).filter_map(|window| window.iter().copied().min()).collect()
}

pub fn hash_text(text: &str) -> u64 {
    text.bytes().fold(u64::MAX, |hash, byte| mix(hash, byte.into()))
}

/// The standard library's hashes may change from one release to the next, and with them the
/// runs that winnowing keeps.
fn mix(hash: u64, value: u64) -> u64 {
    let product =
        (hash.rotate_left(23) ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 29)
}
