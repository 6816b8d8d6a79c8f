//! From a run to a verdict.

use super::conversation::{compare_for_turns, judge_by_referee, judge_dialogue};
use crate::exec::{End, Run};
use crate::results::Verdict;
use crate::suite::dialogue::printed_by_turn;
use crate::suite::prompts::{Cuts, Prompts};
use crate::suite::settings::{Compare, Match};
use crate::suite::task::Ruling;
use crate::suite::{Expected, Suite, Test, Way, compare};
use std::fmt::Display;

pub struct Judgement {
    pub verdict: Verdict,
    /// What the verdict rests on.
    pub outlet: Outlet,
    /// From a validator.
    pub for_student: String,
    /// From a validator, or the cause of an `error`.
    pub for_staff: String,
    /// The prompts in stdout.
    pub cuts: Cuts,
    /// Of the case's marks, for the verdict `partial`.
    pub share: f64,
}

/// One of the ways in which a program answers.
#[derive(Debug, Clone, PartialEq)]
pub enum Outlet {
    Stdout,
    Stderr,
    File(String),
    Status,
    /// What it prints after this many lines of a dialogue have been typed.
    Turn(usize),
    Referee,
    UnitTest,
}

impl Outlet {
    /// Whether a comparison of two texts decides it.
    pub fn is_text(&self) -> bool {
        !matches!(self, Outlet::Status | Outlet::Referee | Outlet::UnitTest)
    }

    /// The name of the text, unless that is stdout.
    pub fn file_name(&self) -> Option<&str> {
        match self {
            Outlet::File(name) => Some(name),
            Outlet::Stderr => Some("stderr"),
            _ => None,
        }
    }
}

/// The two texts of one outlet, and how they are compared.
pub struct Sides<'a> {
    pub wanted: &'a [u8],
    pub got: &'a [u8],
    pub compare: Compare,
}

impl Judgement {
    pub(super) fn new(verdict: Verdict, outlet: Outlet) -> Judgement {
        Judgement {
            verdict,
            outlet,
            for_student: String::new(),
            for_staff: String::new(),
            cuts: Cuts::default(),
            share: 0.0,
        }
    }

    pub(super) fn ruled(ruling: Ruling, outlet: Outlet) -> Judgement {
        let Ruling { share, for_student, for_staff } = ruling;
        let verdict = match share {
            1.0 => Verdict::Pass,
            0.0 => Verdict::Wrong,
            _ => Verdict::Partial,
        };
        Judgement { for_student, for_staff, share, ..Judgement::new(verdict, outlet) }
    }

    pub fn error(cause: impl Display) -> Judgement {
        Judgement {
            for_staff: format!("{cause:#}"),
            ..Judgement::new(Verdict::Error, Outlet::Stdout)
        }
    }
}

pub fn judge(suite: &Suite, test: &Test, run: &Run, prompts: &Prompts) -> Judgement {
    let expected = match suite.expected(test) {
        Ok(expected) => expected,
        Err(cause) => return Judgement::error(cause),
    };
    let needs_zero = suite.settings.marking.require_exit_zero && expected.status.is_none();
    let by_end = match run.end {
        End::Signalled(_) => Some(Verdict::Crash),
        End::Exited(1..) if needs_zero && test.test_file().is_none() => Some(Verdict::Crash),
        End::StillComputing | End::StillWaiting | End::Stalled => Some(Verdict::Timeout),
        End::TooMuchMemory => Some(Verdict::Memory),
        End::TooMuchOutput => Some(Verdict::OutputLimit),
        End::Unbuilt => return Judgement::new(Verdict::Wrong, Outlet::Status),
        End::Exited(_) => None,
    };
    let first = match (&test.input.way, run.conversation.as_deref(), by_end) {
        (Way::Dialogue(dialogue), ..) => judge_dialogue(suite, test, dialogue, run, by_end),
        (Way::UnitTest(file), ..) => {
            let has_passed = unit_test_result(run) == file.word_for_pass().as_bytes();
            let verdict = by_end.unwrap_or(if has_passed { Verdict::Pass } else { Verdict::Wrong });
            return Judgement::new(verdict, Outlet::UnitTest);
        }
        (_, Some(talk), _) if suite.has_referee() => judge_by_referee(run, talk, by_end),
        (_, _, Some(verdict)) => Judgement::new(verdict, Outlet::Stdout),
        _ if test.stated.takes_any_stdout => Judgement::new(Verdict::Pass, Outlet::Status),
        _ => judge_stdout(suite, test, expected, run, prompts),
    };
    if by_end.is_some() { first } else { with_other_outlets(suite, test, expected, run, first) }
}

/// The worst of the verdicts on each outlet, and the first of equals.
fn with_other_outlets(
    suite: &Suite,
    test: &Test,
    expected: &Expected,
    run: &Run,
    mut worst: Judgement,
) -> Judgement {
    let files = expected.files.keys().cloned().map(Outlet::File);
    for outlet in test.stated.stderr.iter().map(|_| Outlet::Stderr).chain(files) {
        let Sides { wanted, got, compare } = sides(suite, test, expected, run, &outlet);
        let verdict = match &outlet {
            Outlet::File(name) if file_left(test, run, name).is_none() => Verdict::Wrong,
            _ => compare::verdict(&compare, &[wanted], got, suite.format_differences()),
        };
        // Two reasons for part of the marks must not earn the larger part.
        if verdict == Verdict::Format && worst.verdict == Verdict::Partial {
            worst.share *= suite.settings.marking.format_credit;
        } else if verdict > worst.verdict {
            worst = Judgement::new(verdict, outlet);
        }
    }
    if expected.status.is_some_and(|status| run.end != End::Exited(status))
        && worst.verdict < Verdict::Wrong
    {
        return Judgement::new(Verdict::Wrong, Outlet::Status);
    }
    worst
}

/// Of stdout, for an outlet that is no text.
pub fn sides<'a>(
    suite: &Suite,
    test: &'a Test,
    expected: &'a Expected,
    run: &'a Run,
    outlet: &Outlet,
) -> Sides<'a> {
    // Only stdout may be matched in part.
    let whole = || Compare { matching: Match::Whole, ..suite.compare(test).clone() };
    match (outlet, &test.input.way) {
        (Outlet::File(name), _) => Sides {
            wanted: &expected.files[name],
            got: file_left(test, run, name).unwrap_or_default(),
            compare: whole(),
        },
        (Outlet::Stderr, _) => Sides {
            wanted: test.stated.stderr.as_deref().unwrap_or_default(),
            got: &run.stderr,
            compare: whole(),
        },
        (&Outlet::Turn(turn), Way::Dialogue(dialogue)) => Sides {
            wanted: dialogue.turns.get(turn).map_or(&[], String::as_bytes),
            got: printed_by_turn(run).get(turn).copied().unwrap_or_default(),
            compare: compare_for_turns(suite, test),
        },
        _ => Sides {
            wanted: &expected.stdout,
            got: &run.stdout,
            compare: suite.compare(test).clone(),
        },
    }
}

/// What the runner of a unit test wrote, which is nothing unless the test came to an end.
pub fn unit_test_result(run: &Run) -> &[u8] {
    run.collected.first().and_then(Option::as_ref).map_or(&[], |bytes| bytes)
}

fn judge_stdout(
    suite: &Suite,
    test: &Test,
    expected: &Expected,
    run: &Run,
    prompts: &Prompts,
) -> Judgement {
    match suite.definition.task.ruling(&test.input, &expected.stdout, &run.stdout) {
        Ok(None) => compare_stdout(suite, test, expected, &run.stdout, prompts),
        Ok(Some(ruling)) => Judgement::ruled(ruling, Outlet::Stdout),
        Err(cause) => Judgement::error(cause),
    }
}

fn compare_stdout(
    suite: &Suite,
    test: &Test,
    expected: &Expected,
    stdout: &[u8],
    prompts: &Prompts,
) -> Judgement {
    let on = |output: &[u8]| {
        let output = suite.definition.task.part_that_counts(&test.input, output);
        compare::verdict(
            suite.compare(test),
            &expected.stdouts(),
            output,
            suite.format_differences(),
        )
    };
    let mut best = Judgement::new(on(stdout), Outlet::Stdout);
    if prompts.is_empty() {
        return best;
    }
    // Only those that a student can see, so that `check` and `grade` agree.
    let public = suite.public_cases().iter().filter_map(|case| suite.expected(&case.test).ok());
    let answers = Vec::from_iter(public.chain([expected]).map(|answer| &answer.stdout[..]));
    for cuts in prompts.cuts_for_student(stdout, &answers) {
        let verdict = on(&cuts.apply(stdout));
        if verdict <= best.verdict {
            best = Judgement { verdict, cuts, ..best };
        }
    }
    best
}

/// The contents of a wanted file, if the program left it.
pub fn file_left<'r>(test: &Test, run: &'r Run, name: &str) -> Option<&'r [u8]> {
    let index = test.stated.files.keys().position(|wanted| wanted == name)?;
    Some(run.collected.get(index)?.as_ref()?)
}
