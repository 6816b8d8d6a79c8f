//! Grades one student: for each task, picks the work, assesses it and applies the policy.

use super::adjustments::{self, Adjustments};
use super::deadline::{Contender, Lateness};
use super::entry::{Choice, Entry};
use super::intake::{File, Person, Tasks};
use super::remarks::{Flag, Note};
use super::{mentions, ungraded};
use crate::exec::Executor;
use crate::feedback::{Effort, assess};
use crate::grade::{Scope, Work, blank, marks, record_error};
use crate::results::marks::Exact;
use crate::results::{Basis, LabTotal, Status, Student, TaskResult, rubric_marks};
use crate::suite::Suite;

/// It sees one student at a time, so that nobody's files can change another's result.
pub struct Grader<'a> {
    pub executor: &'a dyn Executor,
    pub tasks: &'a Tasks,
    pub adjustments: &'a Adjustments,
    pub allows_executables: bool,
    pub effort: Effort,
}

/// One attempt at one task, with its score after any late penalty.
struct Marked<'a> {
    /// Absent if nothing was handed in.
    contender: Option<Contender<'a>>,
    /// The files that the result already names.
    named: Vec<String>,
    /// The share that lateness leaves.
    kept: Exact,
    result: TaskResult,
}

impl Marked<'_> {
    /// The score with full marks from the rubrics. Lateness costs a share of those too, so a later
    /// attempt counts only if it is the better whatever the marker gives both.
    fn prospect(&self, suite: &Suite) -> Option<Exact> {
        let mut prospect = self.result.score?.exact();
        if self.result.source.is_some() {
            let settings = &suite.settings;
            let by_hand = rubric_marks(&settings.rubric) + rubric_marks(&settings.lab_rubric);
            prospect += by_hand.exact() * &self.kept;
        }
        Some(prospect)
    }

    /// Mentions the time and the other files, and gives any flag for lateness. An exercise that was
    /// skipped says nothing of the upload as a whole, unless it `speaks_for_upload`.
    fn describe(&mut self, entry: &Entry, speaks_for_upload: bool) -> Option<Flag> {
        let result = &mut self.result;
        if let Some(other) = result.looks_like.clone() {
            Flag::LooksLike(other).add_to(result);
        }
        let contender = self.contender?;
        let mut late = None;
        if speaks_for_upload || result.status != Status::Missing {
            mentions::other_attempts(result, entry, contender.attempt);
            late = entry.clock.record(result, contender);
        }
        mentions::other_files(result, entry, contender.attempt, &self.named);
        ungraded::keep_sources(result, entry, contender.attempt, &self.named);
        late
    }
}

impl Grader<'_> {
    /// The work that counts, if there is any. Only a choice between attempts runs anything.
    pub fn work(&self, person: &Person, suite: &Suite) -> Option<Work> {
        let entry = self.entry(person, suite);
        let contender = match &entry.contenders()[..] {
            [] => None,
            [only] => Some(*only),
            _ => self.best_attempt(&entry).contender,
        };
        match entry.choose(contender.map(|c| c.attempt), self.allows_executables) {
            Ok(Choice::Work(work)) => Some(work),
            // Grading says why there is none.
            _ => None,
        }
    }

    fn entry<'a>(&'a self, person: &'a Person, suite: &'a Suite) -> Entry<'a> {
        Entry::new(person, suite, self.tasks, self.adjustments)
    }

    /// With a result for each of the suites.
    pub fn student(&self, person: &Person, suites: &[Suite]) -> Student {
        let _span = tracing::debug_span!(parent: None, "student", id = %person.id).entered();
        let entries: Vec<Entry> = suites.iter().map(|suite| self.entry(person, suite)).collect();
        let mut tasks = self.results(&entries);
        let for_lab = self.adjustments.for_whole_lab(person);
        let total = entries.first().filter(|_| self.tasks.are_whole_lab()).map(|entry| {
            let mut total = LabTotal::new(&tasks);
            let decisions = adjustments::decisions(&for_lab, &entry.clock);
            total.adjustments = adjustments::apply(&mut total, &decisions);
            total.basis = super::marking::lab_basis(&tasks, decisions);
            total
        });
        if total.is_some() && adjustments::settles(&for_lab) {
            tasks.iter_mut().for_each(|result| result.flags.clear());
        }
        Student {
            id: person.id.clone(),
            name: person.name.clone(),
            lms_id: person.lms_id.clone(),
            other_ids: person.other_ids.clone(),
            team: person.team.clone(),
            canvas_file: person.attempts.last().and_then(|last| last.canvas_file.clone()),
            tasks,
            total,
        }
    }

    /// What concerns no one exercise of a lab is said once, with the first that was handed in.
    fn results(&self, entries: &[Entry]) -> Vec<TaskResult> {
        let is_lab = self.tasks.is_lab;
        let all: Vec<Marked> = entries.iter().map(|entry| self.best_attempt(entry)).collect();
        let named: Vec<String> = all.iter().flat_map(|marked| marked.named.clone()).collect();
        let first = all
            .iter()
            .position(|marked| !is_lab || marked.result.status != Status::Missing)
            .unwrap_or(0);
        let mut is_lateness_flagged = false;
        let mut results = Vec::new();
        for (index, (entry, mut marked)) in entries.iter().zip(all).enumerate() {
            let late = marked.describe(entry, !is_lab || index == first);
            let mut result = marked.result;
            if let Some(flag) = late.filter(|_| !is_lab || !is_lateness_flagged) {
                flag.add_to(&mut result);
                is_lateness_flagged = true;
            }
            if index == first {
                mentions::unplaced_files(&mut result, entry, &named);
            }
            if index == first || !is_lab {
                mentions::circumstances(&mut result, entry);
            }
            let basis = Basis {
                parts: result.parts,
                max_score: result.max_score,
                kept: marked.kept.to_string(),
                decisions: adjustments::decisions(&entry.adjustments, &entry.clock),
            };
            result.adjustments = adjustments::apply(&mut result, &basis.decisions);
            let settings = &entry.suite.settings;
            let has_rubric = !settings.rubric.is_empty() || !settings.lab_rubric.is_empty();
            result.basis = has_rubric.then_some(basis);
            if adjustments::settles(&entry.adjustments) {
                result.flags.clear();
            }
            results.push(result);
        }
        results
    }

    /// Of equal scores the latest. One that a person must decide on could be the best, so it counts.
    fn best_attempt<'a>(&self, entry: &Entry<'a>) -> Marked<'a> {
        let _span = tracing::debug_span!("task", name = %entry.suite.name).entered();
        let contenders = entry.contenders();
        let marked = contenders.iter().map(|&each| self.mark(entry, Some(each)));
        let best = marked.max_by_key(|marked| {
            let TaskResult { status, score, .. } = marked.result;
            (status == Status::Error, score.is_none(), marked.prospect(entry.suite))
        });
        let mut best = best.unwrap_or_else(|| self.mark(entry, None));
        if contenders.len() > 1 && best.result.score.is_some() {
            Note::BestAttempt(contenders.len()).add_to(&mut best.result);
        }
        best
    }

    fn mark<'a>(&self, entry: &Entry<'a>, contender: Option<Contender<'a>>) -> Marked<'a> {
        let suite = entry.suite;
        let kept = entry.clock.kept(contender.map_or(Lateness::OnTime, |c| c.lateness));
        let choice = entry.choose(contender.map(|c| c.attempt), self.allows_executables);
        let mut named = Vec::new();
        let mut result = match choice {
            Ok(choice) if kept.is_some() || matches!(choice, Choice::Missing) => {
                named = choice.paths();
                if let (Choice::Work(work), Some(contender)) = (&choice, contender) {
                    named.extend(parts_of(work, &contender.attempt.files));
                }
                self.outcome(entry, choice)
            }
            Ok(_) => {
                let mut result = blank(suite, Status::Late);
                Flag::LateAndRefused.add_to(&mut result);
                result
            }
            Err(cause) => {
                let mut result = blank(suite, Status::Error);
                record_error(&mut result, &format!("{cause:#}"));
                result
            }
        };
        let kept = kept.unwrap_or_default();
        marks::award(&mut result, suite.settings.marking.format_credit, &kept);
        Marked { contender, named, kept, result }
    }

    /// Runs the work, or says why there is none to run.
    fn outcome(&self, entry: &Entry, choice: Choice) -> TaskResult {
        let wanted = entry.tasks.assignment(&entry.suite.name).in_words();
        let mut result = blank(entry.suite, Status::Missing);
        match choice {
            Choice::Work(work) => {
                return assess(self.executor, entry.suite, &work, Scope::All, self.effort);
            }
            Choice::Missing => Note::NoFile { wanted }.add_to(&mut result),
            Choice::WrongName(found) => {
                result.status = Status::WrongName;
                Flag::WrongName(found.clone()).add_to(&mut result);
                Note::WrongName { wanted, found }.add_to(&mut result);
            }
            Choice::Ambiguous(found) => {
                result.status = Status::Ambiguous;
                Flag::Ambiguous(found.clone()).add_to(&mut result);
                Note::Ambiguous(found).add_to(&mut result);
            }
        }
        result
    }
}

/// The paths of the other files that went into a program.
fn parts_of(work: &Work, attempt: &[File]) -> Vec<String> {
    let Some(sources) = work.source.as_ref().filter(|sources| sources.files().len() > 1) else {
        return Vec::new();
    };
    let depth = sources.name().matches('/').count();
    let root = work.file.rmatch_indices('/').nth(depth).map_or("", |(at, _)| &work.file[..=at]);
    let paths: Vec<String> =
        sources.files().iter().map(|(path, _)| format!("{root}{path}")).collect();
    attempt
        .iter()
        .filter(|file| paths.iter().any(|path| file.may_be_at(path)))
        .map(|file| file.path.clone())
        .collect()
}
