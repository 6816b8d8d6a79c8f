//! The slip days that a term's assignments have taken so far, and whose they were.

use crate::results::{Layout, Outcomes, Results, Student, folded};
use crate::score::slip_days::{self, Balances};
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

pub struct Spendings {
    for_term: u32,
    all: Vec<Spending>,
    /// A doubt about everyone.
    gap: Option<String>,
}

/// The days that one student spent on one assignment.
struct Spending {
    who: Identity,
    days: u32,
    doubt: Option<String>,
}

/// Moodle numbers a student anew for each assignment, so their name may be all that lasts.
struct Identity {
    ids: Vec<String>,
    name: Option<String>,
}

impl Spendings {
    pub fn new(for_term: u32) -> Spendings {
        Spendings { for_term, all: Vec::new(), gap: None }
    }

    /// The assignment that is due next, with its results if it is graded.
    pub fn add(&mut self, name: &str, results: Option<&Results>) {
        let Some(results) = results else {
            self.gap.get_or_insert(format!(
                "`{name}` is not graded yet, so its slip days are not known"
            ));
            return;
        };
        for card in &results.students {
            let days = card.slip_days.map_or(0, |own| own.used);
            let doubt =
                slip_days::may_change(card).then(|| format!("their mark in `{name}` is held"));
            if days > 0 || doubt.is_some() {
                self.all.push(Spending { who: Identity::new(card, results.layout), days, doubt });
            }
        }
    }

    /// What is left for the assignment that is due next.
    pub fn balances(&self, class: &Outcomes) -> Arc<Balances> {
        let mut balances = Balances { for_term: self.for_term, ..Balances::default() };
        let students = Vec::from_iter(class.submissions.iter().map(|own| &own.student));
        let identities =
            Vec::from_iter(students.iter().map(|own| Identity::new(own, class.grading.layout)));
        let mut by_key = HashMap::<&String, BTreeSet<usize>>::new();
        for (at, own) in identities.iter().enumerate() {
            own.ids
                .iter()
                .chain(&own.name)
                .for_each(|key| _ = by_key.entry(key).or_default().insert(at));
        }
        for Spending { who, days, doubt } in &self.all {
            let mut found =
                BTreeSet::from_iter(who.ids.iter().filter_map(|id| by_key.get(id)).flatten());
            if found.is_empty() {
                let namesakes = who.name.iter().filter_map(|name| by_key.get(name)).flatten();
                found.extend(
                    namesakes.filter(|&&at| who.ids.is_empty() || identities[at].ids.is_empty()),
                );
            }
            let namesake = (found.len() > 1)
                .then(|| "another student has their name; grade with a --roster".into());
            for &at in found {
                let spent = balances.spent.entry(students[at].id.clone()).or_default();
                spent.days += days;
                spent.doubt = spent.doubt.take().or(doubt.clone()).or(namesake.clone());
            }
        }
        for student in students.iter().filter(|_| self.gap.is_some()) {
            balances.spent.entry(student.id.clone()).or_default().doubt = self.gap.clone();
        }
        balances.into()
    }
}

impl Identity {
    fn new(student: &Student, layout: Layout) -> Identity {
        let is_lasting =
            |id: &&String| layout != Layout::Moodle || Some(*id) != student.lms_id.as_ref();
        Identity {
            ids: student.ids().filter(is_lasting).map(|id| folded(id)).collect(),
            name: student.name.as_ref().map(|name| format!("called {}", folded(name))),
        }
    }
}
