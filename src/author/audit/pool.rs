//! The inputs that a program is tried on once it has passed every case.

use crate::exec::monitor::Monitor;
use crate::suite::{Learned, Suite, Test, generate};
use crate::util::problem::bad_input;
use anyhow::Result;
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};

/// How many inputs are made before those that went a new way become parents.
const ROUND: usize = 50;
/// Where the reference takes more on an input, fewer are made.
const MEAN_STEPS: u64 = 100_000;
/// Many proposals are the same as an earlier one, which costs no run.
const TRIES_FOR_AN_INPUT: usize = 4;

#[derive(Default)]
pub struct Pool {
    pub tests: Vec<Test>,
    /// Those that took the reference a way that no case or earlier input did.
    pub novel: Vec<Test>,
}

/// How many inputs to make, and which.
#[derive(Clone, Copy)]
pub struct Order {
    pub inputs: usize,
    pub seed: u64,
}

impl Order {
    pub const USUAL: Order = Order { inputs: 1000, seed: 1 };
}

impl Pool {
    /// By the task's generator, or else in the shape of its cases, and towards what `guides` have yet to run.
    pub fn new(suite: &Suite, order: Order, guides: &[Monitor]) -> Result<Pool> {
        match suite.learned() {
            Some(learned) => Ok(grown(suite, learned, order, guides)),
            None => Ok(Pool { tests: generated(suite, order)?, novel: Vec::new() }),
        }
    }
}

fn generated(suite: &Suite, Order { inputs, seed }: Order) -> Result<Vec<Test>> {
    let orders = suite.probe_orders();
    let tests = (0..inputs).into_par_iter().map(|index| {
        // Half are made to order, since some features hardly ever come up by chance.
        let order = orders.get(index / 2 % orders.len().max(1)).filter(|_| index.is_multiple_of(2));
        suite.random_test(&mut generate::stream(seed, index), order.map_or(&[], Vec::as_slice))
    });
    let tests: Result<Vec<_>> = tests.collect();
    Ok(tests
        .map_err(|error| bad_input!("the generator fails: {error:#}"))?
        .into_iter()
        .flatten()
        .collect())
}

fn grown(suite: &Suite, learned: &Learned, order: Order, guides: &[Monitor]) -> Pool {
    let limits = suite.settings.limits.for_sandbox();
    let steps = AtomicU64::new(0);
    // By program, the reference first.
    let ways = |test: &Test| {
        let by_guides = guides.iter().map(|guide| {
            guide
                .survey(&suite.job(test), limits)
                .map(|own| own.report.coverage)
                .unwrap_or_default()
        });
        let vetting = learned.vet(suite, test);
        steps.fetch_add(vetting.steps, Ordering::Relaxed);
        vetting.is_kept.then(|| Vec::from_iter([vetting.coverage].into_iter().chain(by_guides)))
    };
    let mut covered = HashSet::new();
    let mut first_to_gain = |ways: Vec<Vec<u16>>| {
        let gains = ways.into_iter().enumerate().map(|(program, edges)| {
            edges.into_iter().filter(|&edge| covered.insert((program, edge))).count()
        });
        Vec::from_iter(gains).iter().position(|&gain| gain > 0)
    };
    let of_cases: Vec<_> = learned.examples.par_iter().filter_map(ways).collect();
    of_cases.into_iter().for_each(|own| _ = first_to_gain(own));

    let mut known = HashSet::<_>::from_iter(suite.cases.iter().map(|own| own.test.input.clone()));
    let mut parents = learned.examples.clone();
    let mut pool = Pool::default();
    let mut streams =
        (0..order.inputs * TRIES_FOR_AN_INPUT).map(|at| generate::stream(order.seed, at));
    for start in (0..order.inputs).step_by(ROUND) {
        if steps.load(Ordering::Relaxed) > order.inputs as u64 * MEAN_STEPS {
            break;
        }
        let proposed =
            streams.by_ref().filter_map(|mut own| learned.propose(suite, &parents, &mut own));
        let new = proposed.filter(|test| known.insert(test.input.clone()));
        let round = Vec::from_iter(new.take(ROUND.min(order.inputs - start)));
        let vetted: Vec<_> =
            round.into_par_iter().filter_map(|test| Some((ways(&test)?, test))).collect();
        for (ways, test) in vetted {
            if let Some(program) = first_to_gain(ways) {
                parents.push(test.clone());
                pool.novel.extend((program == 0).then(|| test.clone()));
            }
            pool.tests.push(test);
        }
    }
    pool.tests.sort_by_key(Test::size);
    pool
}
