//! Mistakes of white space and letter case, which are the same in every task.

use super::Subject;
use super::difference::Comparison;
use super::observe::output;
use crate::grade::JudgedRun;
use crate::results::{Diagnosis, Verdict};
use crate::suite::Suite;
use crate::suite::compare::{passes_but_for, squeeze};
use crate::suite::settings::{Difference, Ignore, Match};

/// A mistake of format, and how it shows.
struct Fault {
    mistake: &'static str,
    text: &'static str,
    kind: Difference,
    /// The byte of the output at which it first shows, if it is there.
    find: fn(&Texts) -> Option<usize>,
}

pub const ENCODING: &str = "encoding";

const FAULTS: [Fault; 8] = [
    Fault {
        mistake: "trailing-spaces",
        text: "A line ends in a space; print spaces only between items.",
        kind: Difference::TrailingSpace,
        find: |texts| {
            let (_, got) = texts
                .alike_lines()
                .find(|(wanted, got)| ends_in_space(got) && !ends_in_space(wanted))?;
            Some(texts.start_of(got) + got.trim_end().len())
        },
    },
    Fault {
        mistake: "no-last-newline",
        text: "The last line has no newline; end it with \\n like the others.",
        kind: Difference::LineEnds,
        find: |texts| {
            texts
                .last_byte()
                .filter(|_| texts.expected.ends_with('\n') && !texts.actual.ends_with('\n'))
        },
    },
    Fault {
        mistake: "extra-last-newline",
        text: "The output should end without a newline; leave out the last \\n.",
        kind: Difference::LineEnds,
        find: |texts| {
            texts
                .last_byte()
                .filter(|_| !texts.expected.ends_with('\n') && texts.actual.ends_with('\n'))
        },
    },
    Fault {
        mistake: "crlf",
        text: "Lines end in \\r\\n; print just \\n.",
        kind: Difference::LineEnds,
        find: |texts| texts.actual.find("\r\n").filter(|_| !texts.expected.contains('\r')),
    },
    Fault {
        mistake: "letter-case",
        text: "Some letters are in the wrong case; copy the capitals exactly.",
        kind: Difference::LetterCase,
        find: |texts| {
            texts.alike_lines().find_map(|(wanted, got)| {
                let ((at, _), _) = letters(got).zip(letters(wanted)).find(|(a, b)| a.1 != b.1)?;
                Some(texts.start_of(got) + at)
            })
        },
    },
    Fault {
        mistake: "blank-lines",
        text: "Blank lines are added or missing.",
        kind: Difference::WhiteSpace,
        find: |texts| {
            let is_there = is_alike(texts.expected, texts.actual)
                && blank_lines(texts.expected) != blank_lines(texts.actual);
            is_there.then(|| texts.first_other_break())
        },
    },
    Fault {
        mistake: "line-breaks",
        text: "The lines break in the wrong places.",
        kind: Difference::WhiteSpace,
        find: |texts| {
            let is_there = is_alike(texts.expected, texts.actual) && !texts.has_all_lines();
            is_there.then(|| texts.first_other_break())
        },
    },
    Fault {
        mistake: "spacing",
        text: "Spaces within a line are added or missing.",
        kind: Difference::WhiteSpace,
        find: |texts| {
            let mut lines =
                texts.alike_lines().map(|(wanted, got)| (wanted.trim_end(), got.trim_end()));
            let (wanted, got) = lines.find(|(wanted, got)| !wanted.eq_ignore_ascii_case(got))?;
            let same =
                wanted.bytes().zip(got.bytes()).take_while(|(a, b)| a.eq_ignore_ascii_case(b));
            Some(texts.start_of(got) + same.count())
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

    /// `line` is a part of the actual text.
    fn start_of(&self, line: &str) -> usize {
        line.as_ptr().addr() - self.actual.as_ptr().addr()
    }

    /// Of an output that has all its lines.
    fn last_byte(&self) -> Option<usize> {
        self.actual.len().checked_sub(1).filter(|_| self.has_all_lines())
    }

    /// A newline that should not be there, or the character that one should follow.
    fn first_other_break(&self) -> usize {
        let mut wanted = self.expected.bytes().filter(|byte| !b" \t\r".contains(byte));
        let mut before = 0;
        for (at, byte) in
            self.actual.bytes().enumerate().filter(|(_, byte)| !b" \t\r".contains(byte))
        {
            if !wanted.next().is_some_and(|wanted| wanted.eq_ignore_ascii_case(&byte)) {
                return if byte == b'\n' { at } else { before };
            }
            before = at;
        }
        before
    }
}

/// A fault, and the byte of the compared output at which it first shows.
struct Found {
    diagnosis: Diagnosis,
    offset: usize,
}

/// The faults of format in lines that are otherwise right, less those that the task ignores.
pub fn faults(comparison: &Comparison) -> Vec<Diagnosis> {
    find(comparison).into_iter().map(|found| found.diagnosis).collect()
}

fn find(comparison: &Comparison) -> Vec<Found> {
    let expected = String::from_utf8_lossy(comparison.expected);
    let actual = String::from_utf8_lossy(&comparison.actual);
    let texts = Texts { expected: &expected, actual: &actual };
    let counted = FAULTS.iter().filter(|fault| counts(fault.kind, comparison));
    let found = counted.filter_map(|fault| {
        Some(Found {
            offset: (fault.find)(&texts)?,
            diagnosis: Diagnosis::new(fault.mistake, fault.text),
        })
    });
    encoding(comparison).into_iter().chain(found).collect()
}

fn encoding(comparison: &Comparison) -> Option<Found> {
    let Comparison { expected, actual, compare, .. } = comparison;
    let others =
        Vec::from_iter(Difference::ALL.into_iter().filter(|&kind| kind != Difference::Encoding));
    let is_there = passes_but_for(&Difference::ALL, compare, expected, actual)
        && !passes_but_for(&others, compare, expected, actual);
    let text = match str::from_utf8(actual) {
        Ok(_) => {
            "The letters are right, but some are stored as other bytes, such as an accent apart from its letter. Copy the words from the expected output."
        }
        Err(_) => "The letters are right, but not their encoding. Save your file as UTF-8.",
    };
    let offset = actual.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
    is_there.then(|| Found { diagnosis: Diagnosis::new(ENCODING, text), offset })
}

/// Each fault that any of these runs shows, with the line that prints it.
pub fn diagnose(subject: &Subject, runs: &[JudgedRun]) -> Vec<Diagnosis> {
    let suite = subject.suite();
    let mut all: Vec<Diagnosis> = Vec::new();
    for judged in
        runs.iter().filter(|run| matches!(run.verdict(), Verdict::Format | Verdict::Wrong))
    {
        let (Some(run), Ok(expected)) = (&judged.run, suite.expected(&judged.test)) else {
            continue;
        };
        let comparison = Comparison::new(suite, judged, run, expected);
        // The spaces around a prompt are part of the prompt, and a validator has rules of its own.
        if comparison.extra_text().is_some()
            || !judged.judgement.outlet.is_text()
            || comparison.is_binary()
            || suite.has_validator()
        {
            continue;
        }
        // Offsets are true only of text.
        let wants_line = str::from_utf8(&comparison.actual).is_ok();
        for Found { mut diagnosis, offset } in find(&comparison) {
            if all.iter().any(|said| said.mistake == diagnosis.mistake) {
                continue;
            }
            if wants_line {
                output::add_line(subject, judged, offset, &mut diagnosis);
            }
            all.push(diagnosis);
        }
    }
    all
}

/// Whether all that is wrong with a run is white space or letter case, whatever the task makes of that.
pub fn is_all(suite: &Suite, judged: &JudgedRun) -> bool {
    let (Some(run), Ok(expected)) = (&judged.run, suite.expected(&judged.test)) else {
        return false;
    };
    let Comparison { expected, actual, compare, .. } =
        Comparison::new(suite, judged, run, expected);
    matches!(judged.verdict(), Verdict::Format | Verdict::Wrong)
        && judged.judgement.outlet.is_text()
        && passes_but_for(&Difference::ALL, &compare, expected, &actual)
}

/// Whether a diagnosis is of one of these faults.
pub fn is_fault(said: &Diagnosis) -> bool {
    said.mistake == ENCODING || FAULTS.iter().any(|fault| fault.mistake == said.mistake)
}

fn counts(kind: Difference, comparison: &Comparison) -> bool {
    let compare = &comparison.compare;
    let is_ignored = match kind {
        Difference::LetterCase => compare.ignores(Ignore::LetterCase),
        Difference::Encoding => false,
        Difference::WhiteSpace | Difference::TrailingSpace => compare.ignores(Ignore::WhiteSpace),
        Difference::LineEnds => {
            compare.ignores(Ignore::WhiteSpace) || compare.ignores(Ignore::Ends)
        }
    };
    compare.matching == Match::Whole && !is_ignored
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

/// Each with its offset.
fn letters(line: &str) -> impl Iterator<Item = (usize, char)> {
    line.char_indices().filter(|(_, letter)| !letter.is_ascii_whitespace())
}

fn ends_in_space(line: &str) -> bool {
    line.trim_end_matches('\r').ends_with([' ', '\t'])
}
