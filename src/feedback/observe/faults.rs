//! Memory errors, unset variables and leaks on one input. Each is claimed only on proof.

use super::{Observer, look, words};
use crate::exec::End;
use crate::exec::monitor::{Event, Fill, MachineFault, Monitored, Orders};
use crate::feedback::Subject;
use crate::grade::JudgedRun;
use crate::results::{Diagnosis, Verdict};
use anyhow::Result;

pub const MEMORY_ERROR: &str = "memory-error";
pub const MEMORY_LEAK: &str = Diagnosis::MEMORY_LEAK;

pub(super) const CHECK: Orders =
    Orders { checks_memory: true, most_steps: 3_000_000, ..Orders::REPEAT };

/// With these, two runs can differ by themselves.
const CLOCKS: [&str; 7] =
    ["time", "clock", "gettimeofday", "clock_gettime", "timespec_get", "times", "getrusage"];
/// With these, a pointer can be kept where the scan for leaks does not look.
const OTHER_STORES: [&str; 12] = [
    "putenv",
    "hsearch",
    "tsearch",
    "mmap",
    "sbrk",
    "on_exit",
    "pthread_setspecific",
    "tss_set",
    "thread_local",
    "memalign",
    "aligned_alloc",
    "posix_memalign",
];

/// What one input showed.
#[derive(Default)]
pub struct Findings {
    pub faults: Vec<Diagnosis>,
    /// What it crashed on, where that is none of the faults, such as a divisor of 0.
    pub crash: Option<Diagnosis>,
    /// The steps ran out before the program ended.
    pub is_cut_short: bool,
}

/// The faults on one input, and what it crashed on.
pub fn diagnose(subject: &Subject, judged: &JudgedRun) -> Vec<Diagnosis> {
    let findings = look(subject, judged, |observer| examine(observer, judged, &CHECK));
    findings.faults.into_iter().chain(findings.crash).collect()
}

/// The faults alone, where the crash has words of its own.
pub fn before_crash(subject: &Subject, judged: &JudgedRun) -> Vec<Diagnosis> {
    look(subject, judged, |observer| examine(observer, judged, &CHECK)).faults
}

pub(super) fn examine(
    observer: &Observer,
    judged: &JudgedRun,
    orders: &Orders,
) -> Result<Findings> {
    let marked = match observer.run(judged, &orders.filling(Fill::Mark)) {
        Err(cause) if cause.is::<MachineFault>() => return Err(cause),
        marked => marked,
    };
    if let Ok(marked) = &marked {
        if is_waiting(judged, marked) {
            return Ok(Findings::default());
        }
        let is_cut_short = is_stop(marked.report.event);
        if is_cut_short || marked.report.event == Event::Ended && is_as_before(judged, marked) {
            return Ok(Findings { is_cut_short, ..Findings::default() });
        }
    }
    // Whatever is claimed of memory must also happen with the zeros of an ordinary build.
    let zeroed = observer.run(judged, orders)?;
    let mut unset = None;
    match &marked {
        Ok(marked) if matches!(marked.report.event, Event::Unset | Event::UnsetText) => {
            unset = confirm_use(observer, judged, orders, marked)?;
        }
        Ok(marked) if is_alike(marked, &zeroed) => {}
        _ => unset = find_dependence(observer, judged, orders, &zeroed)?,
    }
    let report = &zeroed.report;
    let has_crashed = judged.verdict() == Verdict::Crash;
    let mut findings = Findings { is_cut_short: is_stop(report.event), ..Findings::default() };
    // An unset pointer is NULL only because it was made so.
    let is_consequence = unset.is_some() && report.event == Event::Null;
    findings.faults.extend(unset);
    match report.event {
        _ if is_consequence => {}
        Event::Leak if mentions(observer, &OTHER_STORES) => {}
        // A test that stops half way does not get to free anything.
        Event::Leak if judged.is_failure() && judged.test.test_file().is_some() => {}
        Event::Leak => findings.faults.extend(words::leak(observer, report)),
        // These say nothing unless the ordinary build crashes too, since frames here are larger.
        Event::Address | Event::Wild if has_crashed => {
            findings.faults.extend(words::crash(observer, report));
        }
        Event::Division | Event::Stack | Event::Signal if has_crashed => {
            findings.crash = words::crash(observer, report);
        }
        _ => match words::memory_error(observer, report) {
            Some(error) => findings.faults.push(error),
            None if has_crashed => findings.crash = words::crash_in_staff_code(observer, report),
            None => {}
        },
    }
    Ok(findings)
}

/// Whether it got as far as before, and waits there for input.
fn is_waiting(judged: &JudgedRun, again: &Monitored) -> bool {
    again.run.end == End::Stalled
        && again.report.event == Event::OutOfTime
        && is_as_before(judged, again)
}

fn is_stop(event: Event) -> bool {
    matches!(event, Event::OutOfSteps | Event::OutOfTime | Event::OutOfRoom)
}

fn is_as_before(judged: &JudgedRun, again: &Monitored) -> bool {
    let before = judged.run.as_ref();
    before.is_some_and(|run| run.stdout == again.run.stdout) && judged.verdict() != Verdict::Crash
}

fn is_alike(one: &Monitored, other: &Monitored) -> bool {
    one.run.stdout == other.run.stdout && one.report.event == other.report.event
}

fn mentions(observer: &Observer, names: &[&str]) -> bool {
    names.iter().any(|&name| observer.monitor.outside_names.contains(name))
}

/// A true value that only equals the mark stays as it is when the mark is changed.
fn confirm_use(
    observer: &Observer,
    judged: &JudgedRun,
    orders: &Orders,
    marked: &Monitored,
) -> Result<Option<Diagnosis>> {
    let fill = Fill::ByOrigin { only_use: marked.report.uses };
    let report = observer.run(judged, &orders.filling(fill))?.report;
    let is_confirmed = report.event == marked.report.event && report.at == marked.report.at;
    Ok(words::unset_use(observer, &report).filter(|_| is_confirmed))
}

/// Where no use was caught, as after a conversion, the origin that the output depends on.
fn find_dependence(
    observer: &Observer,
    judged: &JudgedRun,
    orders: &Orders,
    zeroed: &Monitored,
) -> Result<Option<Diagnosis>> {
    if !is_as_before(judged, zeroed) || is_stop(zeroed.report.event) || mentions(observer, &CLOCKS)
    {
        return Ok(None);
    }
    // Filling `harmless` origins changes nothing, and filling `harmful` ones may.
    let mut harmless = 0;
    let mut harmful = zeroed.report.origins + 1;
    let mut origin = 0;
    while harmful - harmless > 1 {
        let count = harmless.midpoint(harmful);
        let filled = observer.run(judged, &orders.filling(Fill::FirstOrigins(count)))?;
        if is_alike(&filled, zeroed) {
            harmless = count;
        } else {
            harmful = count;
            origin = filled.report.last_filled;
        }
    }
    Ok(words::unset_dependence(observer, origin))
}
