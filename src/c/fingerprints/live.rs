//! Which statements can matter: not those of a function that is never called, nor those that only
//! set a variable that is never read.

use super::outline::{ProgramOutline, Statement};
use std::collections::{HashMap, HashSet};

/// One for each statement. A program with no `main` is used from outside, so all of it matters.
pub fn are_live(outline: &ProgramOutline) -> Vec<bool> {
    let statements = &outline.statements;
    if !outline.defined.contains("main") {
        return vec![true; statements.len()];
    }
    let mut waiting_for = HashMap::<&str, Vec<usize>>::new();
    for (index, statement) in statements.iter().enumerate() {
        for name in needs(statement) {
            waiting_for.entry(name).or_default().push(index);
        }
    }
    let mut used: HashSet<&str> = outline.mentioned.iter().copied().chain(["main"]).collect();
    let mut are_live = vec![false; statements.len()];
    let mut to_visit: Vec<usize> = (0..statements.len()).collect();
    while let Some(index) = to_visit.pop() {
        let statement = &statements[index];
        if are_live[index] || !needs(statement).all(|name| used.contains(name)) {
            continue;
        }
        are_live[index] = true;
        for name in statement.terms.names() {
            if used.insert(name) {
                to_visit.extend(waiting_for.remove(name).unwrap_or_default());
            }
        }
    }
    are_live
}

/// The names that must be in use for it to matter.
fn needs<'a>(statement: &Statement<'a>) -> impl Iterator<Item = &'a str> {
    statement.scope.function.into_iter().chain(statement.only_sets)
}
