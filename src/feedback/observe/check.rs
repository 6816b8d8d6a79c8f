//! Looks for faults in any program, passing or not: on a few public cases, or on all of them where a
//! mark rests on what they show.

use super::Observer;
use super::faults::{self, CHECK, MEMORY_LEAK};
use crate::exec::monitor::{MachineFault, Orders};
use crate::feedback::Subject;
use crate::grade::JudgedRun;
use crate::results::{Diagnosis, Verdict};
use crate::suite::Way;
use anyhow::{Error, anyhow};
use std::collections::HashSet;
use tracing::debug;

const MOST_CASES: usize = 8;
/// Well above what the monitor slows a program down by.
const SLOWDOWN: f64 = 60.0;

/// What the check came to.
#[derive(Default)]
pub struct Checked {
    /// One of each kind at most.
    pub faults: Vec<Fault>,
    /// Why it proves little: a case could not be checked to its end.
    pub hindrance: Option<Error>,
}

pub struct Fault {
    pub diagnosis: Diagnosis,
    /// Whether it could be why the case that showed it fails.
    pub may_be_cause: bool,
}

pub fn check(subject: &Subject, public: &[JudgedRun]) -> Checked {
    let mut runs = Vec::from_iter(public.iter().filter(|run| {
        run.verdict() <= Verdict::Crash && run.has_started() && runs_program(subject, run)
    }));
    runs.sort_by_key(|run| size(run));
    let settings = &subject.suite().settings;
    let most_seconds = (settings.limits.cpu_seconds * SLOWDOWN).ceil() as u64;
    let (cases, orders) = match settings.marking.memory_penalty > 0.0 {
        true => (runs, Orders { most_steps: i64::MAX as u64, most_seconds, ..CHECK }),
        false => (choose(&runs), CHECK),
    };
    let checked = check_cases(subject, &cases, &orders);
    if let Some(hindrance) = &checked.hindrance {
        debug!("the program is not checked for faults of memory: {hindrance:#}");
    }
    checked
}

fn check_cases(subject: &Subject, cases: &[&JudgedRun], orders: &Orders) -> Checked {
    let mut faults: Vec<Fault> = Vec::new();
    let mut hindrance = cases.is_empty().then(|| anyhow!("it finishes no public case"));
    for case in cases {
        let findings = match Observer::new(subject, &case.test)
            .and_then(|own| faults::examine(&own, case, orders))
        {
            Ok(findings) => findings,
            Err(cause) => {
                hindrance = hindrance.filter(Error::is::<MachineFault>);
                hindrance.get_or_insert(cause.context(format!("on {}", case.name())));
                continue;
            }
        };
        for diagnosis in findings.faults {
            if !faults.iter().any(|known| known.diagnosis.mistake == diagnosis.mistake) {
                let may_be_cause = case.is_failure() && diagnosis.mistake != MEMORY_LEAK;
                faults.push(Fault { diagnosis, may_be_cause });
            }
        }
        if findings.is_cut_short {
            hindrance
                .get_or_insert(anyhow!("on {} it takes longer than the check allows", case.name()));
            // The cases that are left are larger.
            break;
        }
    }
    Checked { faults, hindrance }
}

/// Smallest first. Faults show at the extremes and on paths of their own, so these are taken in
/// turn: the first with each verdict, the two largest, the largest of each group, and a spread.
fn choose<'r, 'a>(runs: &[&'r JudgedRun<'a>]) -> Vec<&'r JudgedRun<'a>> {
    let all = 0..runs.len();
    let mut verdicts = HashSet::new();
    let mut groups = HashSet::new();
    let by_verdict = all.clone().filter(|&index| verdicts.insert(runs[index].verdict() as u8));
    let largest = all.clone().rev().take(2);
    let by_group =
        all.clone().rev().filter(|&index| groups.insert(runs[index].case.map(|c| c.group)));
    let spread = all.clone().step_by(runs.len().div_ceil(MOST_CASES).max(1));
    let mut chosen = Vec::new();
    for index in by_verdict.chain(largest).chain(by_group).chain(spread).chain(all) {
        if chosen.len() < MOST_CASES && !chosen.contains(&index) {
            chosen.push(index);
        }
    }
    chosen.sort();
    chosen.into_iter().map(|index| runs[index]).collect()
}

/// A command may do without it, as a style checker does.
fn runs_program(subject: &Subject, run: &JudgedRun) -> bool {
    let call = format!("./{}", subject.suite().settings.executable());
    !matches!(&run.test.input.way, Way::Command(command) if !command.contains(&call))
}

fn size(run: &JudgedRun) -> usize {
    let input = &run.test.input;
    let arguments = input.args.iter().map(String::len);
    run.test.size() + arguments.chain(input.files.values().map(Vec::len)).sum::<usize>()
}
