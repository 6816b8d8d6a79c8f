//! What a student may be handed.
//!
//! Each value here is written out field by field, with no `..`, so that a field that is added to
//! the results does not compile until someone has said whether students may see it.

use super::{
    Adjusted, CaseResult, CriterionResult, Diagnosis, Failure, HintLevel, Item, Mark, MarkingState,
    Outcome, Reason, RubricResult, Scorecard, SourceRecord, Student, TaskResult, is_hidden,
};
use serde::Serialize;
use std::ops::Deref;
use std::sync::Arc;

/// One student's results, with nothing that is for staff alone. A student's reports take only this.
#[derive(Serialize)]
pub struct StudentView(Scorecard);

impl Deref for StudentView {
    type Target = Scorecard;

    fn deref(&self) -> &Scorecard {
        &self.0
    }
}

impl Scorecard {
    pub fn own_view(&self, reveal_hidden: bool) -> StudentView {
        let Student { id, name, lms_id, other_ids, team } = self.student.clone();
        StudentView(Scorecard {
            student: Student { id, name, lms_id, other_ids, team },
            canvas_file: None,
            slip_days: self.slip_days,
            total: self.total.as_ref().map(mark_view),
            tasks: self.tasks.iter().map(|task| task_view(task, reveal_hidden)).collect(),
        })
    }
}

impl StudentView {
    /// For a report that a whole group may be sent: with nothing that staff wrote to one member.
    pub fn for_group(mut self) -> StudentView {
        let Scorecard { tasks, total, slip_days, .. } = &mut self.0;
        *slip_days = None;
        for mark in tasks.iter_mut().map(|result| &mut result.mark).chain(total) {
            for made in &mut mark.adjustments {
                *made =
                    Adjusted { change: made.change.clone(), reason: String::new(), comment: None };
            }
        }
        self
    }
}

impl Outcome {
    /// As much of the diagnoses as the task's `hints` allow a student.
    pub fn allowed_diagnoses(&self) -> Vec<Diagnosis> {
        self.diagnoses.iter().filter_map(|said| diagnosis_view(said, self.hint_level)).collect()
    }
}

fn task_view(task: &TaskResult, reveal_hidden: bool) -> TaskResult {
    TaskResult {
        outcome: outcome_view(task, reveal_hidden).into(),
        mark: mark_view(&task.mark),
        groups: task.groups.clone(),
        submitted: task.submitted.clone(),
        notes: task.notes.clone(),
        flags: Vec::new(),
        comments: task.comments.clone(),
    }
}

fn outcome_view(outcome: &Outcome, reveal_hidden: bool) -> Outcome {
    let cases = outcome.cases.iter().filter(|case| reveal_hidden || !is_hidden(&case.name));
    let failures = outcome.failures.iter().filter(|failure| reveal_hidden || !failure.is_hidden());
    Outcome {
        task: outcome.task.clone(),
        status: outcome.status,
        memory_penalty: outcome.memory_penalty,
        worth: outcome.worth,
        passed: outcome.passed,
        total: outcome.total,
        groups: outcome.groups.clone(),
        cases: cases.map(case_view).collect(),
        source: outcome.source.as_ref().map(source_view),
        ungraded_files: Vec::new(),
        notes: outcome.notes.clone(),
        hidden_notes: outcome.hidden_notes.clone(),
        flags: Vec::new(),
        looks_like: outcome.looks_like.clone(),
        compiler_messages: outcome.compiler_messages.clone(),
        hint_level: outcome.hint_level,
        diagnoses: outcome.allowed_diagnoses(),
        smaller_faults: outcome
            .smaller_faults
            .iter()
            .filter_map(|said| diagnosis_view(said, outcome.hint_level))
            .collect(),
        unsearched: None,
        strays: false,
        inputs_searched: outcome.inputs_searched,
        smallest_failure: outcome.smallest_failure.as_deref().map(failure_view).map(Arc::new),
        failures: failures.map(|own| failure_view(own).into()).collect(),
    }
}

fn mark_view(mark: &Mark) -> Mark {
    Mark {
        score: mark.score,
        parts: mark.parts,
        max_score: mark.max_score,
        days_late: mark.days_late,
        is_set: mark.is_set,
        held: Vec::from_iter(mark.held.first().map(|_| Reason::Unsettled)),
        rubric: mark.rubric.as_ref().map(rubric_view),
        adjustments: mark.adjustments.clone(),
    }
}

fn rubric_view(rubric: &RubricResult) -> RubricResult {
    RubricResult {
        state: if rubric.state.is_open() { MarkingState::Unmarked } else { rubric.state },
        criteria: rubric.criteria.iter().map(criterion_view).collect(),
        markers: Vec::new(),
        flag: None,
    }
}

fn criterion_view(criterion: &CriterionResult) -> CriterionResult {
    // An id may hold words that staff have since thought better of.
    let items = criterion.items.iter().map(|item| Item {
        id: String::new(),
        name: item.name.clone(),
        marks: item.marks,
    });
    CriterionResult {
        name: criterion.name.clone(),
        score: criterion.score,
        marks: criterion.marks,
        items: items.collect(),
    }
}

fn case_view(case: &CaseResult) -> CaseResult {
    CaseResult { name: case.name.clone(), verdict: case.verdict, output: None }
}

fn source_view(source: &SourceRecord) -> SourceRecord {
    SourceRecord {
        file: source.file.clone(),
        hash: source.hash.clone(),
        shape: None,
        text: source.text.clone(),
        name: source.name.clone(),
        more_files: source.more_files.clone(),
    }
}

fn diagnosis_view(said: &Diagnosis, level: HintLevel) -> Option<Diagnosis> {
    // The compiler's text names that line anyway.
    if level == HintLevel::Off && said.line.is_some() && said.mistake != Diagnosis::COMPILE_ERROR {
        return Some(Diagnosis::new(&said.mistake, said.unplaced.as_ref()?));
    }
    Some(Diagnosis {
        mistake: said.mistake.clone(),
        text: said.text.clone(),
        file: said.file.clone(),
        line: said.line,
        edit: said.edit.clone().filter(|_| level == HintLevel::Edit),
        kind: None,
        unplaced: None,
    })
}

fn failure_view(failure: &Failure) -> Failure {
    Failure {
        cases: failure.cases.clone(),
        verdict: failure.verdict,
        summary: failure.summary.clone(),
        reproduce: match failure.is_hidden() {
            true => failure.reproduce_in_kit.clone().unwrap_or_default(),
            false => failure.reproduce.clone(),
        },
        reproduce_in_kit: None,
        for_staff: String::new(),
        detail: failure.detail.clone(),
    }
}
