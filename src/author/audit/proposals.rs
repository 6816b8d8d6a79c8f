//! From what programs did on new inputs to the fewest cases that show them up.

use super::suspect::{Answer, Suspect};
use crate::feedback::shrink::{Pace, shrink};
use crate::grade::Allowance;
use crate::suite::{Suite, Test};
use rayon::prelude::*;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// "Nearly all" of a class is all but one, or all but one in so many.
const ONE_DISSENTER_IN: usize = 5;
const FEWEST_AGAINST_THE_REFERENCE: usize = 2;
const MOST_DOUBTS: usize = 3;
/// While an input is shrunk, so many of the programs that it is for must go on failing.
const MOST_WITNESSES: usize = 6;

/// An input that some programs fail, though they pass every case.
pub struct Proposal {
    pub test: Test,
    /// Indexes into the suspects.
    pub failed_by: Vec<usize>,
}

/// An input on which too much of a class differs from the reference for it to be proposed.
pub struct Doubt {
    pub test: Test,
    pub dissenters: usize,
    /// What most of the class prints, if that is one thing.
    pub other_answer: Option<Vec<u8>>,
}

#[derive(Default)]
pub struct Proposals {
    pub cases: Vec<Proposal>,
    /// The shortest few, those against the reference first.
    pub doubts: Vec<Doubt>,
}

/// By suspect, for those that do not pass an input.
type Dissent<'a> = BTreeMap<usize, &'a Answer>;

pub struct Jury<'a> {
    pub suite: &'a Suite,
    pub suspects: &'a [Suspect<'a>],
    /// Whether they are a class, whose agreement says something of an input.
    pub is_class: bool,
}

impl Jury<'_> {
    pub fn propose(&self, pool: &[Test]) -> Proposals {
        let mut by_input: BTreeMap<usize, Dissent> = BTreeMap::new();
        for (index, suspect) in self.suspects.iter().enumerate() {
            for (input, answer) in &suspect.failures {
                by_input.entry(*input).or_default().insert(index, answer);
            }
        }
        let mut proposals = Proposals::default();
        by_input.retain(|&input, dissent| {
            let doubt = self.doubt(&pool[input], dissent);
            let is_fair = doubt.is_none() && !self.is_close_call(dissent);
            proposals.doubts.extend(doubt);
            is_fair
        });
        proposals.doubts.sort_by_key(|own| (own.other_answer.is_none(), own.test.size()));
        proposals.doubts.truncate(MOST_DOUBTS);
        let mut shown_up = BTreeSet::<usize>::new();
        loop {
            let news = by_input.iter().map(|(&input, dissent)| {
                (
                    input,
                    Vec::from_iter(dissent.keys().copied().filter(|own| !shown_up.contains(own))),
                )
            });
            let best = news.min_by_key(|(input, new)| (Reverse(new.len()), pool[*input].size()));
            let Some((input, new)) = best.filter(|(_, new)| !new.is_empty()) else { break };
            by_input.remove(&input);
            let tried = self.shrunk(&pool[input], &new).into_iter().chain([pool[input].clone()]);
            let mut cases = tried.filter_map(|test| self.confirmed(test));
            if let Some(case) = cases.find(|own| own.failed_by.iter().any(|at| new.contains(at))) {
                shown_up.extend(&case.failed_by);
                proposals.cases.push(case);
            }
        }
        drop_needless(&mut proposals.cases);
        proposals
    }

    fn doubt(&self, test: &Test, dissent: &Dissent) -> Option<Doubt> {
        let all = self.suspects.len();
        let mut alike = HashMap::new();
        for answer in dissent.values().filter_map(|own| own.printed.as_ref()) {
            *alike.entry(answer).or_insert(0) += 1;
        }
        let is_most = |count: usize| count * 2 > all && count >= FEWEST_AGAINST_THE_REFERENCE;
        let other_answer =
            alike.into_iter().find(|&(_, count)| is_most(count)).map(|(own, _)| own.clone());
        // What staff's own generator makes is allowed, however many fail it.
        let is_split =
            self.suite.learned().is_some() && dissent.len() > (all / ONE_DISSENTER_IN).max(1);
        let is_doubtful =
            is_split || other_answer.is_some() && self.suite.definition.rulebook.is_none();
        (self.is_class && is_doubtful && !self.is_close_call(dissent)).then(|| Doubt {
            test: test.clone(),
            dissenters: dissent.len(),
            other_answer,
        })
    }

    /// Where right programs may round differently.
    fn is_close_call(&self, dissent: &Dissent) -> bool {
        self.is_class && dissent.values().any(|answer| answer.is_rounding)
    }

    fn shrunk(&self, test: &Test, failing: &[usize]) -> Option<Test> {
        let [first, others @ ..] = failing else { return None };
        let first = &self.suspects[*first];
        let start = first.tester.run(Cow::Borrowed(test), first.allowance);
        let is_welcome = |test: &Test| {
            let mut others = others.iter().take(MOST_WITNESSES).map(|&at| &self.suspects[at]);
            self.suite.case_with(&test.input).is_none()
                && others.all(|own| own.failure(test, own.allowance).is_some())
        };
        let smallest =
            shrink(&first.tester, &start, Pace::Quick, self.suite.learned(), &is_welcome)?;
        Some(smallest.test.into_owned())
    }

    /// Runs everyone on it, a class with the full limits.
    fn confirmed(&self, test: Test) -> Option<Proposal> {
        let answers: Vec<_> = (self.suspects.par_iter())
            .map(|own| {
                own.failure(&test, if self.is_class { Allowance::Full } else { own.allowance })
            })
            .collect();
        let failures = answers.iter().enumerate().filter_map(|(at, own)| Some((at, own.as_ref()?)));
        let dissent = Dissent::from_iter(failures);
        let is_fair = self.doubt(&test, &dissent).is_none() && !self.is_close_call(&dissent);
        is_fair.then(|| Proposal { test, failed_by: dissent.into_keys().collect() })
    }
}

/// An early choice may show up nobody whom later ones do not.
fn drop_needless(cases: &mut Vec<Proposal>) {
    for index in (0..cases.len()).rev() {
        let shown_by =
            |own: &usize| cases.iter().filter(|case| case.failed_by.contains(own)).count();
        if cases[index].failed_by.iter().all(|own| shown_by(own) > 1) {
            cases.remove(index);
        }
    }
}
