//! Mistakes of white space and letter case, which are the same in every task.

use super::difference::Comparison;
use crate::grade::JudgedRun;
use crate::grade::judge::Outlet;
use crate::results::{Diagnosis, Verdict};
use crate::suite::Suite;
use crate::suite::compare::squeeze;
use crate::suite::settings::{Difference, Ignore, Match};

/// A mistake of format, and how it shows.
struct Fault {
    mistake: &'static str,
    text: &'static str,
    kind: Difference,
    is_in: fn(&Texts) -> bool,
}

const FAULTS: [Fault; 8] = [
    Fault {
        mistake: "trailing-spaces",
        text: "A line ends in a space; print spaces only between items.",
        kind: Difference::WhiteSpace,
        is_in: |texts| {
            texts.alike_lines().any(|(wanted, got)| ends_in_space(got) && !ends_in_space(wanted))
        },
    },
    Fault {
        mistake: "no-last-newline",
        text: "The last line has no newline; end it with \\n like the others.",
        kind: Difference::LineEnds,
        is_in: |texts| {
            texts.expected.ends_with('\n')
                && !texts.actual.is_empty()
                && !texts.actual.ends_with('\n')
                && texts.has_all_lines()
        },
    },
    Fault {
        mistake: "extra-last-newline",
        text: "The output should end without a newline; leave out the last \\n.",
        kind: Difference::LineEnds,
        is_in: |texts| {
            !texts.expected.ends_with('\n') && texts.actual.ends_with('\n') && texts.has_all_lines()
        },
    },
    Fault {
        mistake: "crlf",
        text: "Lines end in \\r\\n; print just \\n.",
        kind: Difference::LineEnds,
        is_in: |texts| texts.actual.contains("\r\n") && !texts.expected.contains('\r'),
    },
    Fault {
        mistake: "letter-case",
        text: "Some letters are in the wrong case; copy the capitals exactly.",
        kind: Difference::LetterCase,
        is_in: |texts| texts.alike_lines().any(|(wanted, got)| letters(wanted) != letters(got)),
    },
    Fault {
        mistake: "blank-lines",
        text: "Blank lines are added or missing.",
        kind: Difference::WhiteSpace,
        is_in: |texts| {
            is_alike(texts.expected, texts.actual)
                && blank_lines(texts.expected) != blank_lines(texts.actual)
        },
    },
    Fault {
        mistake: "line-breaks",
        text: "The lines break in the wrong places.",
        kind: Difference::WhiteSpace,
        is_in: |texts| is_alike(texts.expected, texts.actual) && !texts.has_all_lines(),
    },
    Fault {
        mistake: "spacing",
        text: "Spaces within a line are added or missing.",
        kind: Difference::WhiteSpace,
        is_in: |texts| {
            texts
                .alike_lines()
                .any(|(wanted, got)| !wanted.trim_end().eq_ignore_ascii_case(got.trim_end()))
        },
    },
];

struct Texts<'a> {
    expected: &'a str,
    actual: &'a str,
}

impl Texts<'_> {
    /// Each expected line with the one printed in its place, where those differ at most in format.
    fn alike_lines(&self) -> impl Iterator<Item = (&str, &str)> {
        filled_lines(self.expected)
            .zip(filled_lines(self.actual))
            .filter(|(wanted, got)| is_alike(wanted, got))
    }

    fn has_all_lines(&self) -> bool {
        filled_lines(self.expected).count() == filled_lines(self.actual).count()
    }
}

/// The faults of format in lines that are otherwise right, less those that the task ignores.
pub fn faults(comparison: &Comparison) -> Vec<Diagnosis> {
    let expected = String::from_utf8_lossy(comparison.expected);
    let actual = String::from_utf8_lossy(&comparison.actual);
    let texts = Texts { expected: &expected, actual: &actual };
    let found =
        FAULTS.iter().filter(|fault| counts(fault.kind, comparison) && (fault.is_in)(&texts));
    found.map(|fault| Diagnosis::new(fault.mistake, fault.text)).collect()
}

/// Each fault that any of these runs shows.
pub fn diagnose(suite: &Suite, runs: &[JudgedRun]) -> Vec<Diagnosis> {
    let mut all = Vec::new();
    for judged in
        runs.iter().filter(|run| matches!(run.verdict(), Verdict::Format | Verdict::Wrong))
    {
        let (Some(run), Ok(expected)) = (&judged.run, suite.expected(&judged.test)) else {
            continue;
        };
        let comparison = Comparison::new(suite, judged, run, expected);
        // The spaces around a prompt are part of the prompt, and a validator has rules of its own.
        if comparison.extra_text().is_some()
            || judged.judgement.outlet == Outlet::Status
            || suite.has_validator()
        {
            continue;
        }
        for fault in faults(&comparison) {
            if !all.contains(&fault) {
                all.push(fault);
            }
        }
    }
    all
}

/// Whether a diagnosis is of one of these faults.
pub fn is_fault(said: &Diagnosis) -> bool {
    FAULTS.iter().any(|fault| fault.mistake == said.mistake)
}

fn counts(kind: Difference, comparison: &Comparison) -> bool {
    let compare = &comparison.compare;
    let is_ignored = match kind {
        Difference::LetterCase => compare.ignores(Ignore::LetterCase),
        Difference::WhiteSpace => compare.ignores(Ignore::WhiteSpace),
        Difference::LineEnds => {
            compare.ignores(Ignore::WhiteSpace) || compare.ignores(Ignore::Ends)
        }
    };
    compare.matching == Match::Whole && !is_ignored && comparison.format.contains(&kind)
}

fn is_alike(one: &str, other: &str) -> bool {
    squeeze(one.as_bytes()) == squeeze(other.as_bytes())
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim_ascii().is_empty())
}

fn blank_lines(text: &str) -> usize {
    text.lines().count() - filled_lines(text).count()
}

fn letters(line: &str) -> String {
    line.split_ascii_whitespace().collect()
}

fn ends_in_space(line: &str) -> bool {
    line.trim_end_matches('\r').ends_with([' ', '\t'])
}
