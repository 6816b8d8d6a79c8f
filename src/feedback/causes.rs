//! Asks each source of diagnoses in turn, and puts first what explains the most marks.

use super::evidence::Evidence;
use super::observe::{endless, faults, is_observation, output};
use super::{Subject, crash, format, no_input, refusals, waiting};
use crate::exec::End;
use crate::grade::JudgedRun;
use crate::results::{Diagnosis, Verdict};
use crate::suite::task::Observation;
use tracing::debug;

/// The diagnoses of one program.
#[derive(Default)]
pub struct Causes {
    pub main: Vec<Diagnosis>,
    /// Faults that cost less than something else, which has no known cause.
    pub smaller: Vec<Diagnosis>,
}

/// The diagnoses that account for one verdict.
struct Account {
    verdict: Verdict,
    diagnoses: Vec<Diagnosis>,
}

/// `smallest` is the failure that the report shows first.
pub fn find(subject: &Subject, evidence: &Evidence, smallest: &JudgedRun) -> Causes {
    if let Some(diagnosis) = no_input::diagnose(subject, &evidence.runs) {
        let mut main = vec![diagnosis];
        main.extend(observed(subject, smallest));
        return Causes { main, ..Causes::default() };
    }
    let mut accounts = Vec::new();
    let mut side_issues = Vec::new();
    for verdict in
        [Verdict::Crash, Verdict::Timeout, Verdict::Memory, Verdict::OutputLimit, Verdict::Wrong]
    {
        let example = if smallest.verdict() == verdict {
            Some(smallest)
        } else {
            evidence.shortest_with(verdict)
        };
        let Some(example) = example else { continue };
        let mut diagnoses =
            if verdict == Verdict::Wrong { known_mistakes(subject, evidence) } else { Vec::new() };
        if evidence.are_side_issues(subject.suite(), &diagnoses) {
            side_issues.append(&mut diagnoses);
        }
        if diagnoses.is_empty() {
            diagnoses = in_one_run(subject, example);
        } else {
            diagnoses.extend(output::diagnose(subject, example).into_iter().filter(is_observation));
        }
        debug!("causes found for the verdict `{verdict}`: {}", diagnoses.len());
        accounts.push(Account { verdict, diagnoses });
    }
    let is_explained = accounts.iter().any(|account| {
        account.verdict == smallest.verdict() && !account.diagnoses.iter().all(is_observation)
    });
    let mut causes = Causes { smaller: side_issues, ..Causes::default() };
    let mut format = format::diagnose(subject, &evidence.runs);
    if smallest.verdict() == Verdict::Format && format.iter().all(|fault| fault.line.is_none()) {
        format.extend(output::diagnose(subject, smallest));
    }
    if smallest.verdict() == Verdict::Wrong && format::is_all(subject.suite(), smallest) {
        accounts.insert(0, Account { verdict: Verdict::Wrong, diagnoses: format });
    } else if is_explained || smallest.verdict() == Verdict::Format {
        accounts.push(Account { verdict: Verdict::Format, diagnoses: format });
    } else {
        causes.smaller.extend(format);
    }
    accounts.sort_by(|a, b| evidence.cost(b.verdict).total_cmp(&evidence.cost(a.verdict)));
    let mut all: Vec<Diagnosis> =
        accounts.into_iter().flat_map(|account| account.diagnoses).collect();
    // The first stays, whatever it is, since it is about what cost the most.
    if let [_, rest @ ..] = &mut all[..] {
        rest.sort_by_key(is_observation);
    }
    for diagnosis in all {
        if !causes.main.iter().any(|said| said.mistake == diagnosis.mistake) {
            causes.main.push(diagnosis);
        }
    }
    causes
}

/// What can be found out by running one failing input again in other ways.
pub fn in_one_run(subject: &Subject, failure: &JudgedRun) -> Vec<Diagnosis> {
    let mut diagnoses =
        Vec::from_iter(refusals::diagnose(subject.suite(), std::slice::from_ref(failure)));
    if matches!(failure.verdict(), Verdict::Timeout | Verdict::OutputLimit) {
        diagnoses.extend(waiting::diagnose(subject, failure));
    }
    diagnoses.extend(observed(subject, failure));
    diagnoses
}

/// The faults that the monitor sees on a failing input, and then where the failure shows.
fn observed(subject: &Subject, failure: &JudgedRun) -> Vec<Diagnosis> {
    if !failure.has_started() {
        return Vec::new();
    }
    let mut diagnoses = match crash::failed_assertion(subject, failure) {
        Some(assertion) => [faults::before_crash(subject, failure), vec![assertion]].concat(),
        None => faults::diagnose(subject, failure),
    };
    // It is never why a case fails.
    diagnoses.retain(|said| said.mistake != faults::MEMORY_LEAK);
    match failure.run.as_ref().map(|run| run.end) {
        Some(End::Exited(_)) => diagnoses.extend(output::diagnose(subject, failure)),
        _ if failure.verdict() <= Verdict::Wrong => {
            diagnoses.extend(output::diagnose(subject, failure))
        }
        Some(End::Signalled(_)) | None => {}
        Some(_) => diagnoses.extend(endless::diagnose(subject, failure)),
    }
    diagnoses
}

fn known_mistakes(subject: &Subject, evidence: &Evidence) -> Vec<Diagnosis> {
    let Some(tutor) = &subject.suite().definition.tutor else {
        debug!("this task has no list of known mistakes");
        return Vec::new();
    };
    let observations: Vec<Observation> = evidence.runs.iter().filter_map(observation).collect();
    let diagnoses = tutor.diagnose(&observations);
    if diagnoses.is_empty() {
        debug!(
            "no known mistake, nor any pair of them, accounts for all {} outputs",
            observations.len()
        );
    }
    diagnoses
}

fn observation<'r>(run: &'r JudgedRun) -> Option<Observation<'r>> {
    let is_right = match run.verdict() {
        Verdict::Pass | Verdict::Format => true,
        Verdict::Wrong if run.test.is_plain() => false,
        _ => return None,
    };
    // A task that has a tutor takes only text.
    let input = str::from_utf8(&run.test.input.stdin).ok()?;
    Some(Observation { input, output: &run.run.as_ref()?.stdout, is_right })
}
