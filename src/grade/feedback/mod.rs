//! Turns failed runs into explanations. Nothing here changes a score.
//!
//! All that a student is shown comes from public cases and generated inputs. Hidden cases only
//! decide whether to look for a failing input at all.

mod crash;
mod difference;
pub mod failure;
mod format;
mod no_input;
pub mod shrink;

use crate::c::Sources;
use crate::exec::{End, Executor};
use crate::grade::examiner::{Examiner, FIRST_PASS, MOST_TIMEOUTS, Trial};
use crate::results::{Diagnosis, TaskResult, Verdict};
use crate::suite::task;
use crate::suite::task::Observation;
use rayon::prelude::*;
use std::borrow::Cow;

/// How hard to look when only hidden cases fail.
const USUAL_SEARCH: Search = Search { inputs: 300, seed: 1 };

const NO_HINT: &str =
    "Only hidden cases fail here. Try inputs at the limits of what the task allows.";

/// The order in which failures are worth a student's attention.
const MOST_USEFUL_FIRST: [Verdict; 6] = [
    Verdict::Crash,
    Verdict::Timeout,
    Verdict::Memory,
    Verdict::OutputLimit,
    Verdict::Wrong,
    Verdict::Format,
];

#[derive(Clone, Copy)]
pub struct Search {
    pub inputs: usize,
    pub seed: u64,
}

/// The program whose failures are to be explained.
pub struct Subject<'a> {
    pub executor: &'a dyn Executor,
    pub examiner: &'a Examiner<'a>,
    pub source: Option<&'a Sources>,
}

impl<'a> Subject<'a> {
    /// With `explores` the program is also put to inputs other than those of the trials.
    pub fn explain(
        &self,
        result: &mut TaskResult,
        trials: Vec<Trial<'a>>,
        explores: bool,
        search: Option<Search>,
    ) {
        let suite = self.examiner.suite;
        result.failures = failure::grouped(suite, &trials);
        let has_failures = trials.iter().any(Trial::is_failure);
        let mut shown: Vec<Trial> =
            trials.into_iter().filter(|t| !explores || !t.is_hidden()).collect();
        result.notes.extend(exit_status_note(&shown));
        let shown_groups: Vec<usize> =
            shown.iter().filter(|t| t.is_failure()).filter_map(|t| Some(t.case?.group)).collect();

        if explores && (has_failures || search.is_some()) {
            let public_verdict = most_useful(&shown, None).map(Trial::verdict);
            let is_quick = is_quick(&shown);
            if is_quick && public_verdict != Some(Verdict::Format) {
                shown.extend(self.probe());
            }
            if !shown.iter().any(Trial::is_failure) && (is_quick || search.is_some()) {
                shown.extend(self.search(search.unwrap_or(USUAL_SEARCH), is_quick));
            }
            result.diagnoses = self.diagnose(&shown);
            if let Some(start) = most_useful(&shown, public_verdict) {
                let smaller =
                    shrink::shrink(self.examiner, start, is_quick, &|input| suite.may_show(input));
                let smallest = smaller.as_ref().unwrap_or(start);
                result.smallest_failure = Some(failure::of(suite, smallest));
                self.add_memory_fault(result, smallest);
            }
        } else if let Some(trial) = most_useful(&shown, None) {
            self.add_memory_fault(result, trial);
        }

        // A generated input speaks for the hidden failures only if it is the one failure shown.
        let is_covered = shown_groups.is_empty() && result.smallest_failure.is_some();
        for (index, group) in suite.settings.groups.iter().enumerate() {
            let failing =
                result.groups.iter_mut().find(|g| g.name == group.name && g.passed < g.total);
            if let Some(failing) =
                failing.filter(|_| has_failures && !is_covered && !shown_groups.contains(&index))
            {
                let hint = if group.hint.is_empty() { NO_HINT } else { &group.hint };
                failing.hint = Some(crate::util::text::printable(hint));
            }
        }
    }

    fn probe(&self) -> Vec<Trial<'a>> {
        let ask = |question| self.examiner.ask(Cow::Borrowed(question), Some(FIRST_PASS));
        let mut trials: Vec<Trial> = self.examiner.suite.probes().par_iter().map(ask).collect();
        let hung = trials.iter().filter(|t| t.is_cut_short).min_by_key(|t| t.question.size());
        let needs_proof = !trials.iter().any(|trial| trial.is_failure() && !trial.is_cut_short);
        let proved =
            hung.filter(|_| needs_proof).map(|t| self.examiner.ask(t.question.clone(), None));
        trials.retain(|trial| !trial.is_cut_short);
        trials.extend(proved);
        trials
    }

    /// The first of some random inputs on which the program fails.
    fn search(&self, Search { inputs, seed }: Search, is_quick: bool) -> Option<Trial<'a>> {
        let ask = |index: usize| {
            let mut random = task::seeded(seed);
            random.set_stream(index as u64);
            let question = self.examiner.suite.generated(&mut random, &[])?;
            Some(self.examiner.ask(Cow::Owned(question), None)).filter(Trial::is_failure)
        };
        (0..if is_quick { inputs } else { inputs.min(50) })
            .into_par_iter()
            .by_uniform_blocks(16)
            .find_map_first(ask)
    }

    fn diagnose(&self, trials: &[Trial]) -> Vec<Diagnosis> {
        if let Some(diagnosis) = no_input::diagnose(self, trials) {
            return vec![diagnosis];
        }
        let evidence: Vec<Observation> = trials.iter().filter_map(observation).collect();
        let mut diagnoses = Vec::new();
        if evidence.iter().any(|seen| !seen.is_right) {
            diagnoses = self.examiner.suite.task.diagnose(&evidence);
        }
        diagnoses.extend(format::diagnose(&*self.examiner.suite.task, trials));
        diagnoses
    }

    /// A wrong answer with no known cause may come from a stray index that did not crash.
    fn add_memory_fault(&self, result: &mut TaskResult, trial: &Trial) {
        let is_mystery = trial.verdict() == Verdict::Wrong && result.diagnoses.is_empty();
        if trial.verdict() == Verdict::Crash || is_mystery {
            result.diagnoses.splice(0..0, crash::diagnose(self, &trial.question.input));
        }
    }
}

fn observation<'a>(trial: &'a Trial) -> Option<Observation<'a>> {
    let is_right = match trial.verdict() {
        Verdict::Pass | Verdict::Format => true,
        Verdict::Wrong => false,
        _ => return None,
    };
    Some(Observation {
        input: &trial.question.input,
        output: &trial.run.as_ref()?.stdout,
        is_right,
    })
}

/// Whether some hundreds of further runs would be cheap.
fn is_quick(trials: &[Trial]) -> bool {
    let finished: Vec<_> = trials.iter().filter_map(Trial::duration).collect();
    let slow = finished.iter().filter(|&&time| time > FIRST_PASS).count();
    finished.len() * 2 >= trials.len() && slow <= finished.len().min(MOST_TIMEOUTS) / 3
}

/// The shortest failure with this verdict, or else with the most useful one.
fn most_useful<'t, 'a>(trials: &'t [Trial<'a>], verdict: Option<Verdict>) -> Option<&'t Trial<'a>> {
    let failures =
        trials.iter().filter(|t| t.is_failure() && verdict.is_none_or(|v| v == t.verdict()));
    let rank = |trial: &Trial| MOST_USEFUL_FIRST.iter().position(|&v| v == trial.verdict());
    failures.min_by_key(|trial| (rank(trial), trial.is_cut_short, trial.question.size()))
}

fn exit_status_note(trials: &[Trial]) -> Option<String> {
    let passes = trials.iter().filter(|trial| trial.verdict() == Verdict::Pass);
    passes.filter_map(|trial| trial.run.as_ref()).any(|run| run.end != End::Exited(0)).then(|| {
        "Your program exits with a status other than 0. That costs nothing here, but make it \
         `int main` and end with `return 0`."
            .into()
    })
}
