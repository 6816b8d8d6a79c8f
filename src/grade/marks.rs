//! A group earns its marks times the mean credit of its cases; a task, the sum of its groups.
//!
//! All of it is exact until the score is rounded, once. The groups' scores are then rounded so
//! that they add up to it.

use crate::results::marks::{Exact, count, exact};
use crate::results::{GroupResult, Marks, Parts, Status, TaskResult};

/// Fills in the scores of a result over the whole suite. `kept` is the share left by lateness.
pub fn award(result: &mut TaskResult, format_credit: f64, kept: &Exact) {
    match result.status {
        Status::Graded => {}
        Status::Ambiguous | Status::Error => return result.set_parts(None),
        Status::CompileError | Status::Missing | Status::WrongName | Status::Late => {
            return result.set_parts(Some(Parts::default()));
        }
    }
    let format_credit = exact(format_credit);
    let earned: Vec<Exact> =
        result.groups.iter().map(|group| earned_by(group, &format_credit)).collect();
    let sum: Exact = earned.iter().sum();
    let tests = Marks::earned(&sum, result.max_score);
    let shown = Marks::apportion(tests, &earned, |index, up| up == result.groups[index].marks);
    for (group, score) in result.groups.iter_mut().zip(shown) {
        group.score = Some(score);
    }
    let sound = sum * (count(1) - exact(result.memory_penalty.unwrap_or(0.0)));
    let memory = Marks::earned(&sound, result.max_score) - tests;
    let late = Marks::earned(&(sound * kept), result.max_score) - tests - memory;
    result.set_parts(Some(Parts { tests, memory, late, ..Parts::default() }));
}

fn earned_by(group: &GroupResult, format_credit: &Exact) -> Exact {
    let credit = count(group.passed) + count(group.format) * format_credit;
    group.marks.exact() * credit / count(group.total.max(1))
}
