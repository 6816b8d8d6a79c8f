//! Hashes of small parts of a program, which a copy keeps through the usual disguises.
//!
//! None spans two statements that merely stand next to each other. They follow what governs a
//! statement and what feeds it, so the order of the text does not matter.

mod live;
mod outline;
mod terms;
#[cfg(test)]
pub mod tests;

use outline::Outline;
use std::collections::HashMap;
use terms::Term;

/// Within a statement, runs of this many terms are hashed.
const RUN: usize = 6;
/// Winnowing keeps the least hash of every so many runs.
const WINDOW: usize = 4;

/// The lines of one statement, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// An index into the files that were given.
    pub file: usize,
    pub first_line: usize,
    pub last_line: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct Fingerprint {
    pub hash: u64,
    pub place: Place,
}

/// Of the code that can matter in the program which these texts make up. They need not compile.
pub fn in_use(files: &[&str]) -> Vec<Fingerprint> {
    let outline = Outline::new(files);
    take(&outline, &live::are_live(&outline))
}

/// Of unused functions and variables too.
pub fn all(files: &[&str]) -> Vec<Fingerprint> {
    let outline = Outline::new(files);
    take(&outline, &vec![true; outline.statements.len()])
}

fn take(outline: &Outline, are_live: &[bool]) -> Vec<Fingerprint> {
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
        let place = statement.place;
        fingerprints.extend(hashes.into_iter().map(|hash| Fingerprint { hash, place }));
    }
    fingerprints
}

/// A named constant is its value, and only the library's functions keep their names.
fn resolved<'a>(term: Term<'a>, outline: &Outline<'a>) -> Term<'a> {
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

/// So that a long statement with one change still matches in part.
fn winnowed(terms: &[Term]) -> Vec<u64> {
    let runs: Vec<u64> = terms.windows(RUN).map(form).collect();
    runs.windows(WINDOW).filter_map(|window| window.iter().copied().min()).collect()
}

fn hash_text(text: &str) -> u64 {
    text.bytes().fold(u64::MAX, |hash, byte| mix(hash, byte.into()))
}

/// The standard library's hashes may change from one release to the next, and with them the
/// runs that winnowing keeps.
fn mix(hash: u64, value: u64) -> u64 {
    let product = (hash.rotate_left(23) ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 29)
}
