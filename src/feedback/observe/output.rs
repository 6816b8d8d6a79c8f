//! The statement that printed the first wrong character, or that came nearest to doing so.

use super::faults::MEMORY_ERROR;
use super::{Observer, line_from, look, offset};
use crate::exec::monitor::instrument::Site;
use crate::exec::monitor::{Event, Observations, Orders, WantedByte};
use crate::exec::{End, REJECTED, Run};
use crate::feedback::Subject;
use crate::feedback::difference::Comparison;
use crate::grade::JudgedRun;
use crate::grade::judge::{Outlet, file_left};
use crate::results::{Diagnosis, Verdict};
use crate::suite::Way;
use crate::suite::dialogue::printed_by_turn;
use crate::suite::settings::Match;
use crate::util::text;
use anyhow::{Context, Result, anyhow, bail, ensure};

pub const MISTAKE: &str = "first-wrong-output";

/// How an answer is wrong.
#[derive(Clone, Copy)]
enum Flaw {
    /// At this byte of what the program wrote.
    Character(usize),
    /// It is right as far as it goes.
    Missing,
    /// A validator or a pattern rejects it, and names no place.
    Rejected,
    Status,
    /// A unit test stops.
    Assertion,
}

/// For a run that came to its end: any overflow of arithmetic, and then the statement.
pub fn diagnose(subject: &Subject, failure: &JudgedRun) -> Vec<Diagnosis> {
    look(subject, failure, |observer| {
        let flaw = flaw(subject, failure)?;
        let offset = if let Flaw::Character(offset) = flaw { Some(offset) } else { None };
        let report = find_writer(observer, failure, offset)?;
        let overflow =
            observer.own_site(&[report.overflow]).filter(|_| failure.verdict() == Verdict::Wrong);
        let overflow = overflow.and_then(|site| {
            observer.diagnosis(MEMORY_ERROR, site, "works out a number too large for its type")
        });
        Ok(overflow.into_iter().chain(in_words(observer, failure, flaw, &report)).collect())
    })
}

/// Gives a diagnosis the line that printed this byte of the text that was compared.
pub fn add_line(subject: &Subject, failure: &JudgedRun, offset: usize, diagnosis: &mut Diagnosis) {
    let site = look(subject, failure, |observer| {
        let run = failure.run.as_ref().context("it did not run")?;
        let offset = offset_in_written(failure, run, offset);
        let report = find_writer(observer, failure, Some(offset))?;
        Ok(observer.own_site(&[report.writer.site, report.writer.caller]).cloned())
    });
    diagnosis.unplaced = Some(diagnosis.text.clone());
    diagnosis.file = site.as_ref().map(|site| text::one_line(&site.file));
    diagnosis.line = site.map(|site| site.line);
}

fn comparison<'a>(subject: &'a Subject, failure: &'a JudgedRun) -> Result<Comparison<'a>> {
    let run = failure.run.as_ref().context("it did not run")?;
    let expected = subject.suite().expected(&failure.test).map_err(|cause| anyhow!("{cause}"))?;
    Ok(Comparison::new(subject.suite(), failure, run, expected))
}

/// What the verdict rests on.
fn written<'r>(failure: &JudgedRun, run: &'r Run) -> &'r [u8] {
    match &failure.judgement.outlet {
        Outlet::File(name) => file_left(&failure.test, run, name).unwrap_or_default(),
        _ => &run.stdout,
    }
}

/// For an offset in the text that was compared.
fn offset_in_written(failure: &JudgedRun, run: &Run, offset: usize) -> usize {
    match failure.judgement.outlet {
        Outlet::Turn(turn) => {
            offset + printed_by_turn(run).iter().take(turn).map(|said| said.len()).sum::<usize>()
        }
        _ => failure.judgement.cuts.offset_in(written(failure, run), offset),
    }
}

fn flaw(subject: &Subject, failure: &JudgedRun) -> Result<Flaw> {
    let outlet = &failure.judgement.outlet;
    // A run that ended by itself is a crash only for its status.
    if *outlet == Outlet::Status || failure.verdict() == Verdict::Crash {
        return Ok(Flaw::Status);
    }
    let run = failure.run.as_ref().context("it did not run")?;
    let referee = run.conversation.as_ref().and_then(|talk| talk.referee.as_ref());
    match outlet {
        Outlet::UnitTest => return Ok(Flaw::Assertion),
        Outlet::Referee if referee.is_some_and(|own| own.end == End::Exited(REJECTED)) => {
            return Ok(Flaw::Rejected);
        }
        Outlet::Referee => bail!("no answer was rejected"),
        _ => {}
    }
    let comparison = comparison(subject, failure)?;
    let is_validated = *outlet == Outlet::Stdout && subject.suite().has_validator();
    if is_validated || comparison.compare.matching != Match::Whole {
        return Ok(Flaw::Rejected);
    }
    Ok(match offset::first_wrong(&comparison, failure.verdict()) {
        Some(offset) => Flaw::Character(offset_in_written(failure, run, offset)),
        None => Flaw::Missing,
    })
}

/// With no offset, the last to write.
fn find_writer(
    observer: &Observer,
    failure: &JudgedRun,
    offset: Option<usize>,
) -> Result<Observations> {
    let file = match &failure.judgement.outlet {
        Outlet::File(name) => Some(name.clone()),
        Outlet::Stderr => bail!("the monitor does not follow stderr"),
        _ => None,
    };
    ensure!(
        !matches!(failure.test.input.way, Way::Command(_)),
        "a command's output need not be the program's"
    );
    let before = written(failure, failure.run.as_ref().context("it did not run")?);
    let wanted = WantedByte { file, offset: offset.unwrap_or(before.len()) };
    let again = observer.run(failure, &Orders { wanted: Some(wanted), ..Orders::REPEAT })?;
    // The wrong character itself may be chance, as when it is an address.
    let start = &before[..offset.unwrap_or(before.len()).min(before.len())];
    let is_repeated = match again.report.event {
        _ if again.run.end == End::Stalled => again.run.stdout.starts_with(start),
        Event::Ended => written(failure, &again.run).starts_with(start),
        Event::OutOfSteps => again.report.is_written,
        _ => false,
    };
    ensure!(is_repeated, "under the monitor it does otherwise: {:?}", again.report.event);
    Ok(again.report)
}

fn in_words(
    observer: &Observer,
    failure: &JudgedRun,
    flaw: Flaw,
    report: &Observations,
) -> Option<Diagnosis> {
    let (verb, output) = match &failure.judgement.outlet {
        Outlet::File(name) => ("write", format!("the file `{}`", text::one_line(name))),
        _ => ("print", "the output".into()),
    };
    if let Flaw::Assertion = flaw {
        let site = observer.own_site(&[report.at.last])?;
        return observer.diagnosis(
            MISTAKE,
            site,
            "is the last of your lines to run before the test fails",
        );
    }
    let writer = report.writer;
    let has_writer = writer.site != 0 && !matches!(flaw, Flaw::Status);
    let position = if has_writer { writer } else { report.at };
    let site = observer.own_site(&[position.site, position.caller, position.last])?;
    let is_direct = observer.own_site(&[position.site, position.caller]).is_some();
    let what = match flaw {
        Flaw::Character(_) if !report.is_written => return None,
        Flaw::Character(_) if is_direct => format!("{verb}s the first wrong character of {output}"),
        Flaw::Character(_) => {
            format!("is the last of your lines to run before the first wrong character of {output}")
        }
        _ if !is_direct => {
            format!("is the last of your lines to run before the task's own code ends {output}")
        }
        Flaw::Status => "is where the program ends, with the wrong exit status".into(),
        _ if !has_writer => format!("is where the program ends, with nothing in {output}"),
        Flaw::Missing => format!("is the last to {verb}, and {output} should go on after it"),
        Flaw::Rejected | Flaw::Assertion => {
            format!("is the last to {verb}, and {output} is not accepted")
        }
    };
    observer.diagnosis(
        MISTAKE,
        site,
        &format!("{what}{}", call_to(observer, site, position.caller)),
    )
}

/// A helper that prints for the whole program says little without its caller.
fn call_to(observer: &Observer, site: &Site, caller: usize) -> String {
    match observer.own_site(&[caller]).filter(|caller| caller.function != site.function) {
        Some(caller) => format!(" (in a call from {})", line_from(caller, site)),
        None => String::new(),
    }
}
