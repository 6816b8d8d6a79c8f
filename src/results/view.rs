//! What a student may be handed.
//!
//! Each value here is written out field by field, with no `..`, so that a field that is added to
//! the results does not compile until someone has said whether students may see it.

use super::{
    CaseResult, CriterionResult, Diagnosis, Failure, HintLevel, Item, LabTotal, MarkingState,
    RubricResult, SourceRecord, Student, TaskResult, is_hidden,
};
use serde::Serialize;
use std::ops::Deref;

/// One student's results, with nothing that is for staff alone. A student's reports take only this.
#[derive(Serialize)]
pub struct StudentView(Student);

impl Deref for StudentView {
    type Target = Student;

    fn deref(&self) -> &Student {
        &self.0
    }
}

impl Student {
    pub fn own_view(&self, reveal_hidden: bool) -> StudentView {
        StudentView(Student {
            id: self.id.clone(),
            name: self.name.clone(),
            lms_id: self.lms_id.clone(),
            other_ids: self.other_ids.clone(),
            team: self.team.clone(),
            canvas_file: None,
            total: self.total.as_ref().map(total_view),
            tasks: self.tasks.iter().map(|task| task_view(task, reveal_hidden)).collect(),
        })
    }
}

impl TaskResult {
    /// As much of the diagnoses as the task's `hints` allow a student.
    pub fn allowed_diagnoses(&self) -> Vec<Diagnosis> {
        // The compiler's text names that line anyway.
        let allowed = self.diagnoses.iter().filter(|said| {
            self.hint_level != HintLevel::Off
                || said.line.is_none()
                || said.mistake == Diagnosis::COMPILE_ERROR
        });
        allowed.map(|said| diagnosis_view(said, self.hint_level)).collect()
    }
}

fn task_view(task: &TaskResult, reveal_hidden: bool) -> TaskResult {
    let cases = task.cases.iter().filter(|case| reveal_hidden || !is_hidden(&case.name));
    let failures = task.failures.iter().filter(|failure| reveal_hidden || !failure.is_hidden());
    TaskResult {
        task: task.task.clone(),
        status: task.status,
        score: task.score,
        parts: task.parts,
        memory_penalty: task.memory_penalty,
        max_score: task.max_score,
        passed: task.passed,
        total: task.total,
        groups: task.groups.clone(),
        rubric: task.rubric.as_ref().map(rubric_view),
        comments: task.comments.clone(),
        basis: None,
        cases: cases.map(case_view).collect(),
        source: task.source.as_ref().map(source_view),
        ungraded_files: Vec::new(),
        submitted: task.submitted.clone(),
        notes: task.notes.clone(),
        flags: Vec::new(),
        adjustments: task.adjustments.clone(),
        looks_like: task.looks_like.clone(),
        compiler_messages: task.compiler_messages.clone(),
        hint_level: task.hint_level,
        diagnoses: task.allowed_diagnoses(),
        smaller_faults: task.smaller_faults.clone(),
        inputs_searched: task.inputs_searched,
        smallest_failure: task.smallest_failure.as_ref().map(failure_view),
        failures: failures.map(failure_view).collect(),
    }
}

fn total_view(total: &LabTotal) -> LabTotal {
    LabTotal {
        score: total.score,
        parts: total.parts,
        max_score: total.max_score,
        adjustments: total.adjustments.clone(),
        rubric: total.rubric.as_ref().map(rubric_view),
        basis: None,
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

fn diagnosis_view(said: &Diagnosis, level: HintLevel) -> Diagnosis {
    Diagnosis {
        mistake: said.mistake.clone(),
        text: said.text.clone(),
        file: said.file.clone(),
        line: said.line,
        edit: said.edit.clone().filter(|_| level == HintLevel::Edit),
    }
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
