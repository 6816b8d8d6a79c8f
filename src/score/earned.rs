//! A group earns its marks times the mean credit of its cases; a task, the sum of its groups.
//!
//! All of it is exact until the score is rounded, once. The groups' scores are then rounded so
//! that they add up to it.

use crate::results::marks::{Exact, count, exact};
use crate::results::{Marks, Outcome, Parts, Status, Tally};

/// What the cases come to, before any rubric or adjustment.
#[derive(Default)]
pub struct Earned {
    pub parts: Parts,
    /// In the outcome's order.
    pub groups: Vec<Marks>,
}

/// `kept` is the share left by lateness. `None` where a person must decide.
pub fn earned(outcome: &Outcome, format_credit: f64, kept: &Exact) -> Option<Earned> {
    match outcome.status {
        Status::Graded => {}
        Status::Ambiguous | Status::Error => return None,
        Status::CompileError | Status::Missing | Status::WrongName | Status::Late => {
            return Some(Earned::default());
        }
    }
    let format_credit = exact(format_credit);
    let each: Vec<Exact> =
        outcome.groups.iter().map(|group| earned_by(group, &format_credit)).collect();
    let sum: Exact = each.iter().sum();
    let tests = Marks::earned(&sum, outcome.worth);
    let groups = Marks::apportion(tests, &each, |index, up| up == outcome.groups[index].marks);
    let sound = sum * (count(1) - exact(outcome.memory_penalty.unwrap_or(0.0)));
    let memory = Marks::earned(&sound, outcome.worth) - tests;
    let late = Marks::earned(&(sound * kept), outcome.worth) - tests - memory;
    Some(Earned { parts: Parts { tests, memory, late, ..Parts::default() }, groups })
}

fn earned_by(group: &Tally, format_credit: &Exact) -> Exact {
    let credit = count(group.passed)
        + count(group.format) * format_credit
        + group.partial.iter().copied().map(exact).sum::<Exact>();
    group.marks.exact() * credit / count(group.total.max(1))
}
