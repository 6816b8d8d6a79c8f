//! From a run to a verdict.

use crate::exec::{End, Run};
use crate::results::Verdict;
use crate::suite::prompts::{Cuts, Prompts};
use crate::suite::settings::{Compare, Match};
use crate::suite::task::Ruling;
use crate::suite::{Expected, Suite, Test, compare};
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
}

/// One of the ways in which a program answers.
#[derive(Debug, Clone, PartialEq)]
pub enum Outlet {
    Stdout,
    File(String),
    Status,
}

impl Judgement {
    fn new(verdict: Verdict, outlet: Outlet) -> Judgement {
        Judgement {
            verdict,
            outlet,
            for_student: String::new(),
            for_staff: String::new(),
            cuts: Cuts::default(),
        }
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
    let verdict = match run.end {
        End::Signalled(_) => Verdict::Crash,
        End::Exited(1..) if needs_zero => Verdict::Crash,
        End::StillComputing | End::StillWaiting => Verdict::Timeout,
        End::TooMuchMemory => Verdict::Memory,
        End::TooMuchOutput => Verdict::OutputLimit,
        End::Exited(_) => return judge_answer(suite, test, expected, run, prompts),
    };
    Judgement::new(verdict, Outlet::Stdout)
}

/// The worst of the verdicts on each outlet, and the first of equals.
fn judge_answer(
    suite: &Suite,
    test: &Test,
    expected: &Expected,
    run: &Run,
    prompts: &Prompts,
) -> Judgement {
    let mut worst = judge_stdout(suite, test, expected, run, prompts);
    let compare = compare_for_files(suite, test);
    for (name, wanted) in &expected.files {
        let verdict = match file_left(test, run, name) {
            Some(left) => compare::verdict(&compare, &[wanted], left, suite.format_differences()),
            None => Verdict::Wrong,
        };
        if verdict > worst.verdict {
            worst = Judgement::new(verdict, Outlet::File(name.clone()));
        }
    }
    if expected.status.is_some_and(|status| run.end != End::Exited(status))
        && worst.verdict < Verdict::Wrong
    {
        return Judgement::new(Verdict::Wrong, Outlet::Status);
    }
    worst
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
        Ok(Some(ruling)) => {
            let verdict = if ruling.is_accepted { Verdict::Pass } else { Verdict::Wrong };
            let Ruling { for_student, for_staff, .. } = ruling;
            Judgement { for_student, for_staff, ..Judgement::new(verdict, Outlet::Stdout) }
        }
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

/// A wanted file is always compared whole.
pub fn compare_for_files(suite: &Suite, test: &Test) -> Compare {
    Compare { matching: Match::Whole, ..suite.compare(test).clone() }
}

/// The contents of a wanted file, if the program left it.
pub fn file_left<'r>(test: &Test, run: &'r Run, name: &str) -> Option<&'r [u8]> {
    let index = test.stated.files.keys().position(|wanted| wanted == name)?;
    Some(run.collected.get(index)?.as_ref()?)
}
