//! Where a program is when it has gone on too long. It says what was seen, and not that the loop
//! could never end.

use super::look;
use crate::exec::End;
use crate::exec::monitor::{Event, Monitored, Observations, Orders};
use crate::feedback::Subject;
use crate::grade::{Allowance, JudgedRun};
use crate::results::{Diagnosis, Verdict};

pub const MISTAKE: &str = "endless-loop";
pub const WAITS: &str = "waits-for-input";

/// For a run that met a limit of time, output or memory.
pub fn diagnose(subject: &Subject, failure: &JudgedRun) -> Option<Diagnosis> {
    if failure.run.as_ref()?.end == End::StillWaiting {
        return None;
    }
    let memory = subject.tester.limits(Allowance::Full).memory;
    let orders = Orders {
        most_bytes: (failure.verdict() == Verdict::Memory).then_some(memory),
        ..Orders::REPEAT
    };
    look(subject, failure, |observer| {
        let Monitored { run, report } = observer.run(failure, &orders)?;
        if run.end == End::Stalled {
            let site = observer.own_site(&[report.at.site, report.at.caller, report.at.last]);
            return Ok(site.and_then(|site| {
                observer.diagnosis(WAITS, site, "waits for input that does not come")
            }));
        }
        let Some(moment) = moment(&report) else { return Ok(None) };
        let at = report.at;
        if let Some(site) = observer.own_site(&[report.running_loop]) {
            let input = if report.has_input_ended { ", though its input had ended" } else { "" };
            let what = format!("has a loop that was still going round {moment}{input}");
            return Ok(observer.diagnosis(MISTAKE, site, &what));
        }
        // Of a function that calls itself, the call says more than whichever line was reached.
        let sites = if report.depth > 3 {
            [at.caller, at.site, at.last]
        } else {
            [at.site, at.caller, at.last]
        };
        let what = format!("was still being run {moment}");
        Ok(observer.own_site(&sites).and_then(|site| observer.diagnosis(MISTAKE, site, &what)))
    })
}

fn moment(report: &Observations) -> Option<String> {
    Some(match report.event {
        Event::OutOfSteps => {
            format!("after {} million steps", Orders::REPEAT.most_steps / 1_000_000)
        }
        Event::OutOfTime => "when the program was stopped".into(),
        Event::OutOfRoom => "when the output grew too long".into(),
        Event::OutOfMemory => "when the program asked for more memory than it may have".into(),
        _ => return None,
    })
}
