//! Turns failed runs into explanations. Of its findings only a fault of memory can cost marks.
//!
//! All that a student is shown comes from public cases and generated inputs. Hidden cases only
//! decide whether to look for a failing input at all.

pub mod appeals;
mod assess;
mod causes;
mod compile;
mod crash;
mod dialogue;
mod diff;
mod difference;
pub mod edits;
mod evidence;
pub mod failure;
mod format;
mod memory;
mod no_input;
mod observe;
mod refusals;
mod rejected;
pub mod repair;
pub mod reproduce;
pub mod shrink;
#[cfg(test)]
pub mod tests;
mod transcript;
mod unit_test;
mod waiting;

pub use assess::{assess, assess_in_steps};

use crate::c::{Language, Sources};
use crate::exec::monitor::Monitor;
use crate::exec::{End, Executor, Recipe};
use crate::grade::{JudgedRun, Tester};
use crate::results::{Diagnosis, Failure, Flag, Outcome, Verdict};
use crate::suite::{Suite, Test};
use crate::util::text;
use anyhow::Result;
use evidence::Evidence;
use observe::check::{Checked, check};
use std::collections::{BTreeSet, HashMap};
use std::sync::OnceLock;
use tracing::debug;

const NO_HINT: &str =
    "Only hidden cases fail here. Try inputs at the limits of what the task allows.";

/// An order for random inputs.
#[derive(Clone, Copy)]
pub struct Search {
    pub inputs: usize,
    pub seed: u64,
}

/// How hard to look for causes.
#[derive(Clone, Copy)]
pub enum Effort {
    /// Not at all: the failures are only described.
    Quick,
    Usual,
    /// On random inputs too, even if every case passes.
    Search(Search),
}

impl Effort {
    pub fn search(self) -> Option<Search> {
        match self {
            Effort::Search(search) => Some(search),
            Effort::Quick | Effort::Usual => None,
        }
    }
}

/// The program whose failures are to be explained.
pub struct Subject<'a> {
    pub executor: &'a dyn Executor,
    pub tester: &'a Tester<'a>,
    /// With any files that staff provide. Absent unless the program is in C, and was seen to be compiled.
    recipe: Option<&'a Recipe>,
    /// Its instrumented builds, by the name that a job has. Each is made when it is first needed.
    monitors: HashMap<String, OnceLock<Result<Monitor>>>,
}

/// What was found out about a program.
#[derive(Default)]
pub struct Feedback {
    failures: Vec<Failure>,
    smallest_failure: Option<Failure>,
    diagnoses: Vec<Diagnosis>,
    smaller_faults: Vec<Diagnosis>,
    notes: Vec<String>,
    flags: Vec<Flag>,
    /// By the name of the group.
    hints: HashMap<String, String>,
    inputs_searched: Option<usize>,
    unsearched: Option<String>,
    memory_penalty: Option<f64>,
    /// A fault of the machine that leaves the mark unknown.
    error: Option<String>,
}

impl<'a> Subject<'a> {
    pub fn new(
        executor: &'a dyn Executor,
        tester: &'a Tester<'a>,
        recipe: Option<&'a Recipe>,
    ) -> Subject<'a> {
        let names = tester.suite.test_files().into_iter().map(|file| file.program_name());
        let names = names.chain([tester.suite.settings.executable().into()]);
        let recipe = recipe.filter(|own| own.sources.language() == Language::C);
        Subject {
            executor,
            tester,
            recipe,
            monitors: names.map(|name| (name, OnceLock::new())).collect(),
        }
    }

    /// Unit tests have them even where the program's own build was not seen.
    fn sources(&self) -> Option<&'a Sources> {
        let linked = || self.tester.runner.sources().filter(|own| own.language() == Language::C);
        self.recipe.map(|recipe| &recipe.sources).or_else(linked)
    }

    /// How the program that this test runs was compiled.
    fn recipe_for(&self, test: &Test) -> Option<&'a Recipe> {
        self.tester.runner.recipe_for(&self.suite().job(test)).or(self.recipe)
    }

    /// If its program prompts.
    fn add_transcript(&self, failure: &mut Failure, run: &JudgedRun) {
        if let Some(detail) = failure.detail.as_mut().filter(|detail| detail.transcript.is_empty())
        {
            detail.transcript = transcript::by_typing(self.tester, run).unwrap_or_default();
        }
    }

    pub fn suite(&self) -> &'a Suite {
        self.tester.suite
    }

    /// The failures as they are, with no further run.
    fn describe(&self, runs: &[JudgedRun]) -> Feedback {
        let failures = failure::grouped(self.suite(), runs);
        Feedback { failures, notes: Vec::from_iter(exit_status_note(runs)), ..Feedback::default() }
    }

    /// For the one case or input that the user named, which may be shown whatever it is.
    pub fn explain_one(&self, runs: &[JudgedRun], effort: Effort) -> Feedback {
        let mut feedback = self.describe(runs);
        if !matches!(effort, Effort::Quick) {
            feedback.diagnoses = runs
                .iter()
                .filter(|run| run.is_failure())
                .flat_map(|run| causes::in_one_run(self, run))
                .collect();
            feedback.add_faults(check(self, runs));
            for (failure, run) in feedback.failures.iter_mut().zip(runs) {
                self.add_transcript(failure, run);
            }
        }
        feedback
    }

    /// The fault on these `public` cases that costs the task's `memory_penalty`, if it has one.
    pub fn penalised_fault(&self, public: &[JudgedRun]) -> Option<Diagnosis> {
        let has_penalty = self.suite().settings.marking.memory_penalty > 0.0;
        Some(has_penalty.then(|| check(self, public))?.faults.into_iter().next()?.diagnosis)
    }

    /// For the runs of a suite's cases.
    pub fn explain(&self, runs: Vec<JudgedRun<'a>>, effort: Effort) -> Feedback {
        let mut feedback = self.describe(&runs);
        let has_marks = runs.iter().any(|run| run.verdict() <= Verdict::Format);
        let (hidden, public): (Vec<_>, Vec<_>) = runs.into_iter().partition(JudgedRun::is_hidden);
        let penalty = self.suite().settings.marking.memory_penalty;
        let is_wanted = penalty > 0.0 || !matches!(effort, Effort::Quick);
        let checked = if is_wanted { check(self, &public) } else { Checked::default() };
        if penalty > 0.0 && has_marks {
            feedback.add_penalty(&checked, penalty);
        }
        let refusal = refusals::diagnose(self.suite(), &public);
        let mut feedback = self.explain_failures(feedback, public, hidden, effort);
        if feedback.diagnoses.iter().all(|said| said.mistake != refusals::MISTAKE) {
            feedback.diagnoses.extend(refusal);
        }
        feedback.add_faults(checked);
        feedback
    }

    fn explain_failures(
        &self,
        mut feedback: Feedback,
        public: Vec<JudgedRun<'a>>,
        hidden: Vec<JudgedRun<'a>>,
        effort: Effort,
    ) -> Feedback {
        let search = effort.search();
        let failing_in_public = failing_groups(&public);
        let failing_in_hidden = failing_groups(&hidden);
        if matches!(effort, Effort::Quick) {
            feedback.hints = hints(self.suite(), &failing_in_hidden - &failing_in_public);
            return feedback;
        }
        if failing_in_public.is_empty() && failing_in_hidden.is_empty() && search.is_none() {
            debug!("no case fails, so no cause is looked for");
            return feedback;
        }
        let evidence = Evidence::gather(self.tester, public, search);
        feedback.inputs_searched = evidence.inputs_searched.filter(|_| search.is_some());
        self.add_causes(&mut feedback, &evidence);
        // A generated input speaks for the hidden failures only if it is the one failure shown.
        if !failing_in_public.is_empty() || feedback.smallest_failure.is_none() {
            feedback.hints = hints(self.suite(), &failing_in_hidden - &failing_in_public);
        }
        feedback
    }

    fn add_causes(&self, feedback: &mut Feedback, evidence: &Evidence<'a>) {
        let Some(start) = evidence.most_useful_failure() else {
            return debug!("no input that may be shown fails, so there is nothing to diagnose");
        };
        let is_welcome = |test: &Test| self.suite().may_show(&test.input);
        let learned = self.suite().learned_in_public();
        let shrunk = shrink::shrink(self.tester, start, evidence.pace, learned, &is_welcome);
        let smallest = shrunk.as_ref().unwrap_or(start);
        let causes = causes::find(self, evidence, smallest);
        self.add_transcript(
            feedback.smallest_failure.insert(failure::in_full(self.suite(), smallest)),
            smallest,
        );
        feedback.diagnoses = causes.main;
        let runs = Vec::from_iter(evidence.runs.iter().chain(&shrunk));
        if let Err(cause) = repair::add_edits(self, &runs, smallest, &mut feedback.diagnoses) {
            debug!("the search for an edit cannot be run: {cause:#}");
            feedback.unsearched = Some(text::one_line(format!("{cause:#}")));
        }
        feedback.smaller_faults = causes.smaller;
    }
}

impl Feedback {
    pub fn add_to(mut self, outcome: &mut Outcome) {
        outcome.failures = self.failures.into_iter().map(Into::into).collect();
        outcome.smallest_failure = self.smallest_failure.map(Into::into);
        outcome.diagnoses = self.diagnoses;
        outcome.smaller_faults = self.smaller_faults;
        outcome.inputs_searched = self.inputs_searched;
        outcome.unsearched = self.unsearched;
        outcome.memory_penalty = self.memory_penalty;
        outcome.notes.extend(self.notes);
        outcome.flags.extend(self.flags);
        if let Some(cause) = self.error {
            crate::grade::record_error(outcome, &cause);
        }
        for group in &mut outcome.groups {
            group.hint = self.hints.remove(&group.name);
        }
    }
}

fn failing_groups(runs: &[JudgedRun]) -> BTreeSet<usize> {
    runs.iter()
        .filter(|run| run.is_failure())
        .filter_map(|run| run.case)
        .map(|case| case.group)
        .collect()
}

fn hints(suite: &Suite, groups: BTreeSet<usize>) -> HashMap<String, String> {
    let mut hints = HashMap::new();
    for index in groups {
        let group = &suite.settings.groups[index];
        let hint = if group.hint.is_empty() { NO_HINT } else { &group.hint };
        hints.insert(group.name.clone(), text::printable(hint));
    }
    hints
}

fn exit_status_note(runs: &[JudgedRun]) -> Option<String> {
    let passes = runs.iter().filter(|run| {
        run.verdict() == Verdict::Pass
            && !run.is_hidden()
            && run.test.stated.status.is_none()
            && run.test.test_file().is_none()
    });
    let has_other_status =
        passes.filter_map(|pass| pass.run.as_ref()).any(|run| run.end != End::Exited(0));
    let note = "Your program exits with a status other than 0. That costs nothing here, but make it \
                `int main` and end with `return 0`.";
    has_other_status.then(|| note.into())
}
