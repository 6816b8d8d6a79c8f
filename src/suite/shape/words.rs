//! Words of any characters from an alphabet, and words of a fixed form, such as times and dates.

use super::numbers::Numbers;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// Where so many of a run of characters are seen, the rest of it is taken to be allowed.
const RUNS: [(RangeInclusive<char>, usize); 3] = [('a'..='z', 8), ('A'..='Z', 8), ('0'..='9', 6)];

#[derive(Clone)]
pub struct Letters {
    /// Those that a word of several can start with.
    pub first: Vec<char>,
    pub alphabet: Vec<char>,
    pub lengths: RangeInclusive<usize>,
}

/// Words whose punctuation is as in one of the examples.
#[derive(Clone)]
pub struct Forms {
    pub forms: Vec<Vec<Piece>>,
    /// For every run of letters in them.
    pub letters: Letters,
}

#[derive(Clone)]
pub enum Piece {
    Letters,
    Number(Numbers),
    Exactly(String),
}

/// A lower-case letter, a capital, or a digit but 0, stands for all of its kind.
fn kind(letter: char) -> char {
    match letter {
        'a'..='z' => 'a',
        'A'..='Z' => 'A',
        '1'..='9' => '1',
        other => other,
    }
}

impl Letters {
    pub fn fit(words: &[&str]) -> Letters {
        let mut alphabet = BTreeSet::from_iter(words.iter().flat_map(|word| word.chars()));
        for (run, enough) in RUNS {
            if alphabet.range(run.clone()).count() >= enough {
                alphabet.extend(run);
            }
        }
        let long = words.iter().filter(|word| word.chars().nth(1).is_some());
        let starts = BTreeSet::from_iter(long.filter_map(|word| word.chars().next()).map(kind));
        let first = alphabet.iter().copied().filter(|&own| starts.contains(&kind(own))).collect();
        let lengths = words.iter().map(|word| word.chars().count());
        let lengths = lengths.clone().min().unwrap_or(0)..=lengths.max().unwrap_or(0);
        Letters { first, alphabet: alphabet.into_iter().collect(), lengths }
    }

    pub fn admits(&self, word: &str) -> bool {
        let length = word.chars().count();
        self.lengths.contains(&length)
            && word.chars().all(|letter| self.alphabet.binary_search(&letter).is_ok())
            && (length < 2 || word.starts_with(&self.first[..]))
    }

    pub fn bits(&self, word: &str) -> f64 {
        let choices = |count: usize| (count.max(1) as f64).log2();
        choices(self.lengths.clone().count()) + word.len() as f64 * choices(self.alphabet.len())
    }
}

/// Each run of letters or of digits, and each other character.
pub fn pieces(word: &str) -> Vec<&str> {
    let same_run = |one: &u8, next: &u8| {
        one.is_ascii_alphabetic() && next.is_ascii_alphabetic()
            || one.is_ascii_digit() && next.is_ascii_digit()
            || !one.is_ascii() && !next.is_ascii()
    };
    let runs = word.as_bytes().chunk_by(same_run);
    runs.filter_map(|run| str::from_utf8(run).ok()).collect()
}

/// The word with each run of letters as `a`, and of digits as `0`.
pub fn form_of(word: &str) -> String {
    let marks = pieces(word).into_iter().map(|piece| match piece.as_bytes()[0] {
        byte if byte.is_ascii_alphabetic() => "a",
        byte if byte.is_ascii_digit() => "0",
        _ => piece,
    });
    marks.collect()
}

impl Forms {
    pub fn fit(words: &[&str]) -> Forms {
        let mut by_form = std::collections::BTreeMap::<String, Vec<Vec<&str>>>::new();
        for word in words {
            by_form.entry(form_of(word)).or_default().push(pieces(word));
        }
        let mut runs = Vec::new();
        let mut forms = Vec::new();
        for alike in by_form.values() {
            let form = (0..alike[0].len()).map(|at| {
                let column = Vec::from_iter(alike.iter().map(|own| own[at]));
                let is_constant = column.len() > 2 && column.iter().all(|own| *own == column[0]);
                if let Some(numbers) = Numbers::fit(&column) {
                    Piece::Number(numbers)
                } else if is_constant || !column[0].as_bytes()[0].is_ascii_alphabetic() {
                    Piece::Exactly(column[0].into())
                } else {
                    runs.extend(column);
                    Piece::Letters
                }
            });
            forms.push(form.collect());
        }
        Forms { forms, letters: Letters::fit(&runs) }
    }

    pub fn admits(&self, word: &str) -> bool {
        let own = pieces(word);
        let fits = |(piece, text): (&Piece, &&str)| match piece {
            Piece::Letters => self.letters.admits(text),
            Piece::Number(numbers) => numbers.admits(text),
            Piece::Exactly(wanted) => wanted == text,
        };
        self.forms.iter().any(|form| form.len() == own.len() && form.iter().zip(&own).all(fits))
    }
}
