//! Fingerprints of how a file is typed, which independent authors do not share: its comments, names
//! and spacing, and the order of its tokens.

use super::{Aspect, Fingerprint, LineRange, hash_text, mix, word_pairs};
use crate::c::tokens::{self, Token};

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
    let keys = Vec::from_iter(tokens.iter().map(key));
    for (name, &(hash, _)) in tokens.iter().zip(&keys).filter(|(_, (_, is_name))| *is_name) {
        add(Aspect::Names, hash, name.line, name.line);
    }
    for line in tokens.chunk_by(|one, next| one.line == next.line) {
        add(Aspect::Layout, spacing(text, line), line[0].line, line[0].line);
    }
    let runs = keys.windows(RUN).zip(tokens.windows(RUN));
    let runs =
        Vec::from_iter(runs.map(|(keys, run)| (nameless(keys), run[0].line, run[RUN - 1].line)));
    let mut least = Vec::from_iter(runs.windows(WINDOW).filter_map(|window| window.iter().min()));
    least.dedup();
    for &(hash, first_line, last_line) in least {
        add(Aspect::Order, hash, first_line, last_line);
    }
    all
}

/// The hash of a token's text, and whether it is a name. All strings are alike.
type Key = (u64, bool);

fn key(token: &Token) -> Key {
    (hash_text(if token.text.starts_with('"') { "\"" } else { token.text }), token.is_name())
}

/// Equal for runs that differ only in their strings, and in names that are changed throughout.
fn nameless(run: &[Key]) -> u64 {
    let each = run.iter().map(|own @ &(hash, is_name)| match is_name {
        true => run.iter().take(RUN).position(|other| other == own).unwrap_or(RUN) as u64,
        false => hash,
    });
    each.fold(0, mix)
}

/// Of one line, with the white space between its tokens and after them.
fn spacing(text: &str, line: &[Token]) -> u64 {
    let gaps = line.iter().map(|token| {
        let after = &text[token.end()..];
        &after[..after.len() - after.trim_start_matches([' ', '\t']).len()]
    });
    gaps.fold(nameless(&Vec::from_iter(line.iter().map(key))), |hash, gap| {
        mix(hash, hash_text(gap))
    })
}
