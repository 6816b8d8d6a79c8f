//! Warnings on decisions that count for nobody here, since that may be a slip.

use crate::results::Results;
use crate::score::Decisions;
use crate::score::rubric::Subject;
use crate::util::text::{listed, one_line};
use std::collections::{BTreeSet, HashSet};

pub fn unused(results: &Results, decisions: &Decisions) -> Vec<String> {
    let subjects = Subject::all(results);
    let known: HashSet<&String> = results.students.iter().map(|card| &card.id).collect();
    let (mut strangers, mut elsewhere) = (BTreeSet::new(), BTreeSet::new());
    for marking in decisions.markers.0.values().flat_map(|file| &file.markings) {
        if subjects.iter().any(|subject| subject.covers(&marking.assignment, &marking.task)) {
            strangers.extend(Some(&marking.student).filter(|id| !known.contains(id)).map(one_line));
        } else if !results.other_tasks.contains(&marking.task) {
            let name =
                marking.assignment.iter().chain([&marking.task]).filter(|own| !own.is_empty());
            elsewhere.insert(format!("`{}`", one_line(listed(name, 2))));
        }
    }
    let others = decisions.adjustments.others.iter();
    elsewhere.extend(others.map(|name| format!("`{}`", one_line(name))));
    let mut warnings = Vec::new();
    if !strangers.is_empty() {
        warnings.push(format!(
            "The marks files name students who are not in this class, so those marks count for \
             nobody: {}. Their ids must be as in grades.csv.",
            listed(&strangers, 10)
        ));
    }
    if !elsewhere.is_empty() {
        let names = results.assignments().map(|own| format!("`{}`", own.name));
        warnings.push(format!(
            "This is {}, so the marks and adjustments for {} do not count here. If that is a slip, \
             correct the name.",
            listed(names, 10),
            listed(&elsewhere, 10)
        ));
    }
    warnings
}
