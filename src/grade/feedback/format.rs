//! Mistakes of white space and letter case, which are the same in every task.

use super::difference::closest;
use crate::grade::examiner::Trial;
use crate::results::{Diagnosis, Verdict};
use crate::suite::compare::{find_lines, squeeze};
use crate::suite::task::Task;

/// The faults of format in lines that are otherwise right.
pub fn faults(expected: &str, actual: &[u8]) -> Vec<Diagnosis> {
    let actual = String::from_utf8_lossy(actual);
    let filled =
        |text| str::lines(text).filter(|line: &&str| !line.trim().is_empty()).collect::<Vec<_>>();
    let (wanted, got) = (filled(expected), filled(&actual));
    let is_alike = |a: &str, b: &str| squeeze(a.as_bytes()) == squeeze(b.as_bytes());
    let is_right = is_alike(expected, &actual);
    let alike = || wanted.iter().zip(&got).filter(|(a, b)| is_alike(a, b));
    let letters = |text: &str| text.split_whitespace().collect::<String>();
    let blank_lines =
        |text: &str| text.lines().count() - text.lines().filter(|l| !l.trim().is_empty()).count();
    let trailing = |line: &str| line.trim_end_matches('\r').ends_with([' ', '\t']);
    let checks = [
        (
            alike().any(|(a, b)| trailing(b) && !trailing(a)),
            "trailing-spaces",
            "A line ends in a space; print spaces only between items.",
        ),
        (
            expected.ends_with('\n')
                && !actual.is_empty()
                && !actual.ends_with('\n')
                && wanted.len() == got.len(),
            "no-last-newline",
            "The last line has no newline; end it with \\n like the others.",
        ),
        (
            actual.contains("\r\n") && !expected.contains('\r'),
            "crlf",
            "Lines end in \\r\\n; print just \\n.",
        ),
        (
            alike().any(|(a, b)| letters(a) != letters(b)),
            "letter-case",
            "Some letters are in the wrong case; copy the capitals exactly.",
        ),
        (
            is_right && blank_lines(expected) != blank_lines(&actual),
            "blank-lines",
            "Blank lines are added or missing.",
        ),
        (
            is_right && wanted.len() != got.len(),
            "line-breaks",
            "The lines break in the wrong places.",
        ),
        (
            alike().any(|(a, b)| !a.trim_end().eq_ignore_ascii_case(b.trim_end())),
            "spacing",
            "Spaces within a line are added or missing.",
        ),
    ];
    let found = checks.into_iter().filter(|check| check.0);
    found
        .map(|(_, mistake, text)| Diagnosis { mistake: mistake.into(), text: text.into() })
        .collect()
}

pub fn diagnose(task: &dyn Task, trials: &[Trial]) -> Vec<Diagnosis> {
    let mut all = Vec::new();
    for trial in
        trials.iter().filter(|trial| matches!(trial.verdict(), Verdict::Format | Verdict::Wrong))
    {
        let (Some(run), Ok(answers)) = (&trial.run, trial.question.answers(task)) else { continue };
        let expected = closest(answers, &run.stdout);
        // The spaces around a prompt are part of the prompt.
        let has_extra_text =
            find_lines(expected, &run.stdout).is_some_and(|extra| !extra.is_empty());
        for fault in faults(expected, &run.stdout) {
            if !has_extra_text && !all.contains(&fault) {
                all.push(fault);
            }
        }
    }
    all
}
