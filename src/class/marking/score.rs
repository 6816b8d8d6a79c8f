//! Works hand marks into the results. Doing so again, with other marks, leaves nothing of the first.

use super::{MarkedWork, Markers, Register, Rubric};
use crate::class::adjustments;
use crate::results::marks::{Exact, count};
use crate::results::{
    Basis, Comment, Decision, LabTotal, MarkingState, Marks, Parts, Results, RubricResult, Scored,
    Student, TaskResult, rubric_marks,
};

/// What the markers say about one student's task or lab.
struct Said {
    rubric: Option<RubricResult>,
    rubric_marks: Marks,
    comments: Vec<Comment>,
}

/// Sets every score, comment and flag that depends on the markers.
pub fn apply(results: &mut Results, markers: &Markers) {
    let register = Register::new(markers);
    results.students.iter_mut().for_each(withdraw_flags);
    let tasks: Vec<String> = results.tasks.iter().map(|record| record.task.clone()).collect();
    for task in &tasks {
        let all = consult(results, Some(task), markers, &register);
        for (student, said) in results.students.iter_mut().zip(all) {
            if let Some(result) = student.tasks.iter_mut().find(|result| result.task == *task) {
                score_task(result, said);
            }
        }
    }
    if results.is_lab() {
        let all = consult(results, None, markers, &register);
        results.students.iter_mut().zip(all).for_each(|(student, said)| score_lab(student, said));
    }
    results.students.iter_mut().for_each(raise_flags);
    results.marks_hash = markers.hash();
}

/// Leaves the scores that there would be with no rubric.
pub fn leave_out(results: &mut Results) {
    results.lab_rubric.clear();
    results.tasks.iter_mut().for_each(|record| record.rubric.clear());
    apply(results, &Markers::default());
}

/// `None` if there is no rubric. A lab is as late as the latest of its programs.
pub fn lab_basis(exercises: &[TaskResult], decisions: Vec<Decision>) -> Option<Basis> {
    exercises.iter().find(|result| result.basis.is_some())?;
    let programs = exercises.iter().filter(|result| result.source.is_some());
    let kept = programs.filter_map(|result| result.basis.as_ref()).map(kept).min();
    let LabTotal { parts, max_score, .. } = LabTotal::new(exercises);
    Some(Basis { parts, max_score, kept: kept.unwrap_or(count(1)).to_string(), decisions })
}

fn kept(basis: &Basis) -> Exact {
    basis.kept.parse().unwrap_or(count(1))
}

/// For each student.
fn consult(
    results: &Results,
    task: Option<&str>,
    markers: &Markers,
    register: &Register,
) -> Vec<Said> {
    let rubric = Rubric::new(results, task, markers);
    let each = results.students.iter().map(|student| {
        let work = MarkedWork::new(results, student, task);
        Said {
            rubric: (!rubric.criteria.is_empty()).then(|| register.result(&work, &rubric)),
            rubric_marks: rubric_marks(&rubric.criteria),
            comments: register.comments(&work),
        }
    });
    each.collect()
}

fn score_task(result: &mut TaskResult, said: Said) {
    result.comments = said.comments;
    let Some(basis) = result.basis.clone() else { return };
    result.rubric = said.rubric;
    result.max_score = basis.max_score + said.rubric_marks;
    result.set_parts(with_rubric(basis.parts, &result.rubric, &kept(&basis)));
    result.adjustments = adjustments::apply(result, &basis.decisions);
    if result.score.is_some() {
        excuse(&mut result.rubric);
    }
}

fn score_lab(student: &mut Student, said: Said) {
    let Some(basis) = student.total.as_ref().and_then(|total| total.basis.clone()) else { return };
    let mut total = LabTotal::new(&student.tasks);
    total.rubric = said.rubric;
    total.max_score = total.max_score + said.rubric_marks;
    total.set_parts(with_rubric(total.parts, &total.rubric, &kept(&basis)));
    total.adjustments = adjustments::apply(&mut total, &basis.decisions);
    if total.score.is_some() {
        excuse(&mut total.rubric);
        student.tasks.iter_mut().for_each(|result| excuse(&mut result.rubric));
    }
    total.basis = Some(basis);
    student.total = Some(total);
}

/// Lateness costs the rubric's marks the same share as the tests'.
fn with_rubric(parts: Option<Parts>, rubric: &Option<RubricResult>, kept: &Exact) -> Option<Parts> {
    let Some(rubric) = rubric else { return parts };
    let mut parts = parts.filter(|_| !rubric.state.is_open())?;
    parts.rubric = rubric.criteria.iter().map(|criterion| criterion.score).sum();
    let left = Marks::earned(&(parts.rubric.exact() * kept), parts.rubric);
    parts.late = parts.late + left - parts.rubric;
    Some(parts)
}

/// Where staff have set the score, no marking could change it.
fn excuse(rubric: &mut Option<RubricResult>) {
    if let Some(rubric) = rubric.as_mut().filter(|rubric| rubric.state.is_open()) {
        rubric.state = MarkingState::NotNeeded;
        rubric.flag = None;
    }
}

fn flag(rubric: &Option<RubricResult>) -> Option<String> {
    rubric.as_ref()?.flag.clone()
}

fn withdraw_flags(student: &mut Student) {
    let for_lab = student.total.as_ref().and_then(|total| flag(&total.rubric));
    for result in &mut student.tasks {
        let own = flag(&result.rubric);
        result.flags.retain(|said| Some(said) != own.as_ref() && Some(said) != for_lab.as_ref());
    }
}

/// The lab's goes with the first program, as a total has no flags.
fn raise_flags(student: &mut Student) {
    let mut for_lab = student.total.as_ref().and_then(|total| flag(&total.rubric));
    for result in student.tasks.iter_mut().filter(|result| result.source.is_some()) {
        result.flags.extend(flag(&result.rubric).into_iter().chain(for_lab.take()));
        result.flags.dedup();
    }
}
