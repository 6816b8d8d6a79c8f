//! Finds the known mistake, or the pair of them, under which a program would print what it did.
//!
//! A wrong diagnosis is worse than none. So an explanation must fit every observation, each of its
//! mistakes must be needed at least twice, and only what all the best explanations share is said.

use crate::results::Diagnosis;
use crate::suite::compare::{find_lines, squeeze};
use crate::suite::task::Observation;
use c4grade_reference::Direction;

const FEWEST_WITNESSES: usize = 2;
/// Shorter than any board, so that a second board is not taken for a few words.
const LONGEST_PHRASE: usize = 40;

/// One form that a mistake takes in code.
pub trait Suspect: Copy {
    fn diagnosis(&self) -> Diagnosis;

    /// Text that is missing cannot be told from text that is there among extra text.
    fn omits_output(&self) -> bool;

    /// Whether it allows right outputs as well as wrong ones for the same input.
    fn is_loose(&self) -> bool {
        false
    }
}

/// What a program with some mistakes may print. In a pattern `#` is any number, `~` is a few
/// words with no digit, and `*` is all the rest.
#[derive(Default)]
pub struct Prediction {
    /// Outputs that point to those mistakes.
    pub telling: Vec<String>,
    /// Outputs that neither point to them nor rule them out.
    pub tolerated: Vec<String>,
}

impl Prediction {
    pub fn unknown() -> Prediction {
        Prediction { telling: Vec::new(), tolerated: vec!["*".into()] }
    }
}

#[derive(PartialEq)]
enum Fit {
    Telling,
    Tolerated,
    No,
}

/// `None` stands for the one mistake that all tasks share: extra text around the answer.
type Theory<S> = Vec<Option<S>>;

pub struct Inquiry<'a, I, S> {
    /// Each parsed input, with what was printed and its squeezed form. Failures come first.
    evidence: Vec<(I, &'a Observation<'a>, Vec<u8>)>,
    predict: &'a dyn Fn(&I, &[S]) -> Prediction,
}

impl<'a, I, S: Suspect> Inquiry<'a, I, S> {
    pub fn new(
        evidence: impl IntoIterator<Item = (I, &'a Observation<'a>)>,
        predict: &'a dyn Fn(&I, &[S]) -> Prediction,
    ) -> Self {
        let squeezed =
            evidence.into_iter().map(|(input, seen)| (input, seen, squeeze(seen.output)));
        let mut evidence: Vec<_> = squeezed.collect();
        evidence.sort_by_key(|(_, seen, _)| (seen.is_right, seen.input.len()));
        Inquiry { evidence, predict }
    }

    pub fn has_failures(&self) -> bool {
        self.evidence.iter().any(|(_, seen, _)| !seen.is_right)
    }

    /// The diagnoses, and one set of suspects that bears them out.
    pub fn conclude(&self, suspects: &[S]) -> (Vec<Diagnosis>, Vec<S>) {
        let all: Vec<Option<S>> = suspects.iter().copied().map(Some).chain([None]).collect();
        let singles = all.iter().map(|&one| vec![one]);
        let pairs = (0..all.len()).flat_map(|a| (a + 1..all.len()).map(move |b| (a, b)));
        let pairs = pairs.map(|(a, b)| vec![all[a], all[b]]);
        let mut theories: Vec<Theory<S>> = singles.filter(|theory| self.holds(theory)).collect();
        if theories.is_empty() && self.has_failures() {
            theories = pairs.filter(|theory| self.holds(theory)).collect();
        }
        // A theory that predicts just what happened beats one that only allows it.
        let looseness =
            |theory: &Theory<S>| theory.iter().filter(|s| s.is_none_or(|s| s.is_loose())).count();
        let least = theories.iter().map(looseness).min();
        theories.retain(|theory| Some(looseness(theory)) == least);
        let Some(first) = theories.first() else { return Default::default() };
        let is_in_all = |said: &Diagnosis| {
            theories.iter().all(|theory| theory.iter().any(|s| describe(s).mistake == said.mistake))
        };
        let mut diagnoses: Vec<_> = first.iter().map(describe).filter(is_in_all).collect();
        diagnoses.dedup_by(|a, b| a.mistake == b.mistake);
        (diagnoses, first.iter().flatten().copied().collect())
    }

    fn holds(&self, theory: &[Option<S>]) -> bool {
        let hides_a_gap = matches!(theory, [Some(suspect), None] if suspect.omits_output());
        let cases = || 0..self.evidence.len();
        let is_needed = |index: usize| {
            let others = [&theory[..index], &theory[index + 1..]].concat();
            let is_witness = |&case: &usize| {
                self.fit(theory, case) == Fit::Telling && self.fit(&others, case) == Fit::No
            };
            let failures = cases().take_while(|&case| !self.evidence[case].1.is_right);
            failures.filter(is_witness).nth(FEWEST_WITNESSES - 1).is_some()
        };
        !hides_a_gap
            && cases().all(|case| self.fit(theory, case) != Fit::No)
            && (0..theory.len()).all(is_needed)
    }

    fn fit(&self, theory: &[Option<S>], case: usize) -> Fit {
        let (input, seen, squeezed) = &self.evidence[case];
        let suspects: Vec<S> = theory.iter().flatten().copied().collect();
        let allows_extra = suspects.len() < theory.len();
        let fits = |pattern: &String| {
            matches(&squeeze(pattern.as_bytes()), squeezed)
                || allows_extra && find_lines(pattern.as_bytes(), seen.output).is_some()
        };
        match (self.predict)(input, &suspects) {
            prediction if prediction.telling.iter().any(fits) => Fit::Telling,
            prediction if prediction.tolerated.iter().any(fits) => Fit::Tolerated,
            _ => Fit::No,
        }
    }
}

fn describe<S: Suspect>(suspect: &Option<S>) -> Diagnosis {
    let extra = "Your program prints more than the task asks for, before or after the answer. \
        Print the answer once, and nothing else.";
    suspect.map_or_else(|| Diagnosis::new("extra-text", extra), |suspect| suspect.diagnosis())
}

pub fn in_words(direction: Direction) -> &'static str {
    match direction {
        Direction::Horizontal => "along a row",
        Direction::Vertical => "up a column",
        Direction::Rising => "on a rising diagonal (/)",
        Direction::Falling => "on a falling diagonal (\\)",
    }
}

fn matches(pattern: &[u8], mut text: &[u8]) -> bool {
    for &wanted in pattern {
        match wanted {
            b'*' => return true,
            b'~' => {
                return (1..=LONGEST_PHRASE).contains(&text.len())
                    && !text.iter().any(u8::is_ascii_digit);
            }
            b'#' => {
                let unsigned = text.strip_prefix(b"-").unwrap_or(text);
                match unsigned.iter().take_while(|byte| byte.is_ascii_digit()).count() {
                    0 => return false,
                    digits => text = &unsigned[digits..],
                }
            }
            _ if text.first() == Some(&wanted) => text = &text[1..],
            _ => return false,
        }
    }
    text.is_empty()
}
