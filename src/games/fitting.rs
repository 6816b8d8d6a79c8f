//! Finds the known mistake, or the pair of them, under which a program would print what it did.
//!
//! A wrong diagnosis is worse than none. So an explanation must fit every observation, each of its
//! mistakes must be needed at least twice, and only what all the best explanations share is said.

use crate::results::Diagnosis;
use crate::suite::compare::{find_lines, squeeze};
use crate::suite::task::Observation;
use c4grade_reference::Direction;

const FEWEST_EXAMPLES: usize = 2;
/// Shorter than any board, so that a second board is not taken for a few words.
const LONGEST_PHRASE: usize = 40;

/// One form that a mistake takes in code.
pub trait KnownMistake: Copy {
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

/// Mistakes that may have been made together. `None` stands for the one that all tasks share: extra
/// text around the answer.
type Explanation<M> = Vec<Option<M>>;

/// One observation, made ready to be compared with many predictions.
struct Sample<'a, I> {
    parsed: I,
    seen: &'a Observation<'a>,
    squeezed: Vec<u8>,
}

/// Fits explanations to what a program printed. `P` predicts that from an input and some mistakes.
pub struct Fitter<'a, I, P> {
    /// Failures come first.
    samples: Vec<Sample<'a, I>>,
    predict: P,
}

pub struct Conclusion<M> {
    pub diagnoses: Vec<Diagnosis>,
    /// One set of mistakes that bears them out.
    pub made: Vec<M>,
}

impl<'a, I, P> Fitter<'a, I, P> {
    pub fn new(evidence: impl IntoIterator<Item = (I, &'a Observation<'a>)>, predict: P) -> Self {
        let samples = evidence.into_iter().map(|(parsed, seen)| Sample {
            parsed,
            seen,
            squeezed: squeeze(seen.output),
        });
        let mut samples: Vec<_> = samples.collect();
        samples.sort_by_key(|sample| (sample.seen.is_right, sample.seen.input.len()));
        Fitter { samples, predict }
    }

    pub fn has_failures(&self) -> bool {
        self.samples.iter().any(|sample| !sample.seen.is_right)
    }

    pub fn conclude<M: KnownMistake>(&self, candidates: &[M]) -> Conclusion<M>
    where
        P: Fn(&I, &[M]) -> Prediction,
    {
        let all: Vec<Option<M>> = candidates.iter().copied().map(Some).chain([None]).collect();
        let singles = all.iter().map(|&one| vec![one]);
        let mut fitting: Vec<Explanation<M>> =
            singles.filter(|single| self.holds(single)).collect();
        if fitting.is_empty() && self.has_failures() {
            for (index, &one) in all.iter().enumerate() {
                let pairs = all[index + 1..].iter().map(|&other| vec![one, other]);
                fitting.extend(pairs.filter(|pair| self.holds(pair)));
            }
        }
        // One that predicts just what happened beats one that only allows it.
        let least = fitting.iter().map(|explanation| looseness(explanation)).min();
        fitting.retain(|explanation| Some(looseness(explanation)) == least);
        let first = fitting.first().cloned().unwrap_or_default();
        let mut diagnoses: Vec<Diagnosis> = first.iter().map(describe).collect();
        for explanation in &fitting {
            diagnoses
                .retain(|said| explanation.iter().any(|one| describe(one).mistake == said.mistake));
        }
        diagnoses.dedup_by(|a, b| a.mistake == b.mistake);
        Conclusion { diagnoses, made: first.into_iter().flatten().collect() }
    }

    fn holds<M: KnownMistake>(&self, explanation: &[Option<M>]) -> bool
    where
        P: Fn(&I, &[M]) -> Prediction,
    {
        let hides_a_gap = matches!(explanation, [Some(mistake), None] if mistake.omits_output());
        !hides_a_gap
            && self.samples.iter().all(|sample| self.fit(explanation, sample) != Fit::No)
            && (0..explanation.len()).all(|index| self.needs(explanation, index))
    }

    /// Whether enough failures fit the explanation only with this one of its mistakes.
    fn needs<M: KnownMistake>(&self, explanation: &[Option<M>], index: usize) -> bool
    where
        P: Fn(&I, &[M]) -> Prediction,
    {
        let others = [&explanation[..index], &explanation[index + 1..]].concat();
        let failures = self.samples.iter().take_while(|sample| !sample.seen.is_right);
        let mut showing = failures.filter(|sample| {
            self.fit(explanation, sample) == Fit::Telling && self.fit(&others, sample) == Fit::No
        });
        showing.nth(FEWEST_EXAMPLES - 1).is_some()
    }

    fn fit<M: KnownMistake>(&self, explanation: &[Option<M>], sample: &Sample<I>) -> Fit
    where
        P: Fn(&I, &[M]) -> Prediction,
    {
        let made: Vec<M> = explanation.iter().flatten().copied().collect();
        let allows_extra = made.len() < explanation.len();
        let Prediction { telling, tolerated } = (self.predict)(&sample.parsed, &made);
        for (patterns, fit) in [(telling, Fit::Telling), (tolerated, Fit::Tolerated)] {
            for pattern in patterns.iter().map(String::as_bytes) {
                if matches(&squeeze(pattern), &sample.squeezed)
                    || allows_extra && find_lines(pattern, sample.seen.output).is_some()
                {
                    return fit;
                }
            }
        }
        Fit::No
    }
}

fn looseness<M: KnownMistake>(explanation: &[Option<M>]) -> usize {
    explanation.iter().filter(|one| one.is_none_or(|mistake| mistake.is_loose())).count()
}

fn describe<M: KnownMistake>(mistake: &Option<M>) -> Diagnosis {
    let extra = "Your program prints more than the task asks for, before or after the answer. \
        Print the answer once, and nothing else.";
    mistake.map_or_else(|| Diagnosis::new("extra-text", extra), |mistake| mistake.diagnosis())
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
