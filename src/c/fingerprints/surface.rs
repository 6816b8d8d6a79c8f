//! Fingerprints of how a file is typed, which independent authors do not share: its comments, names
//! and spacing, and the order of its tokens.

use super::{Aspect, Fingerprint, LineRange, hash_text, mix, word_pairs};
use crate::c::tokens::{self, Token};
use std::collections::HashMap;

/// Runs of this many tokens are hashed, and the least of every so many is kept.
const RUN: usize = 12;
const WINDOW: usize = 4;

pub fn take(file: usize, text: &str) -> Vec<Fingerprint> {
    let (tokens, comments) = tokens::with_comments(text);
    let mut all = Vec::new();
    let mut add = |aspect, hash, first_line, last_line| {
        let place = LineRange { file, first_line, last_line };
        all.push(Fingerprint { hash: mix(hash, aspect as u64), aspect, place });
    };
    for comment in comments {
        for (line, number) in comment.text.lines().zip(comment.line..) {
            word_pairs(line)
                .into_iter()
                .for_each(|hash| add(Aspect::Comments, hash, number, number));
        }
    }
    for name in tokens.iter().filter(|token| token.is_name()) {
        add(Aspect::Names, hash_text(name.text), name.line, name.line);
    }
    for line in tokens.chunk_by(|one, next| one.line == next.line) {
        add(Aspect::Layout, spacing(text, line), line[0].line, line[0].line);
    }
    let runs = Vec::from_iter(
        tokens.windows(RUN).map(|run| (nameless(run), run[0].line, run[RUN - 1].line)),
    );
    let mut least = Vec::from_iter(runs.windows(WINDOW).filter_map(|window| window.iter().min()));
    least.dedup();
    for &(hash, first_line, last_line) in least {
        add(Aspect::Order, hash, first_line, last_line);
    }
    all
}

/// Equal for runs that differ only in their strings, and in names that are changed throughout.
fn nameless(run: &[Token]) -> u64 {
    let mut numbers = HashMap::new();
    run.iter().fold(0, |hash, token| {
        let next = numbers.len() as u64;
        match token.text {
            name if token.is_name() => mix(hash, *numbers.entry(name).or_insert(next)),
            string if string.starts_with('"') => mix(hash, hash_text("\"")),
            other => mix(hash, hash_text(other)),
        }
    })
}

/// Of one line, with the white space between its tokens and after them.
fn spacing(text: &str, line: &[Token]) -> u64 {
    let gaps = line.iter().map(|token| {
        let after = &text[token.end()..];
        &after[..after.len() - after.trim_start_matches([' ', '\t']).len()]
    });
    gaps.fold(nameless(line), |hash, gap| mix(hash, hash_text(gap)))
}
