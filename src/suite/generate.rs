//! Making inputs to order.

use super::settings::Match;
use super::{Suite, Test};
use anyhow::Result;
use rand::{RngExt, SeedableRng};

const PROBE_SEED: u64 = 0xC4;
const USUAL_TRIES: usize = 20_000;
const LEARNED_TRIES: usize = 3;
/// A generator that is a program is too slow to be asked over and over.
const MOST_TRIES_OF_A_PROGRAM: usize = 200;

/// The same numbers for a seed on every machine.
pub type Random = chacha20::ChaCha8Rng;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// One of a seed's many independent series, so that inputs can be made side by side.
pub fn stream(seed: u64, index: usize) -> Random {
    let mut random = seeded(seed);
    random.set_stream(index as u64);
    random
}

/// Splits each order into its features, and repeats it.
pub fn orders(counted: &[(usize, &str)]) -> Vec<Vec<String>> {
    let repeated = counted.iter().flat_map(|&(count, order)| std::iter::repeat_n(order, count));
    repeated.map(|order| order.split_whitespace().map(String::from).collect()).collect()
}

impl Suite {
    /// What an input tests, the most telling first.
    pub fn features(&self, input: &str) -> Vec<String> {
        self.definition
            .generator
            .as_ref()
            .map(|generator| generator.features(input))
            .unwrap_or_default()
    }

    /// The features that can be ordered.
    pub fn known_features(&self) -> Vec<String> {
        self.definition
            .generator
            .as_ref()
            .map(|generator| generator.known_features())
            .unwrap_or_default()
    }

    /// Empty if the task has no generator.
    pub fn probe_orders(&self) -> Vec<Vec<String>> {
        self.definition
            .generator
            .as_ref()
            .map(|generator| generator.probe_orders())
            .unwrap_or_default()
    }

    /// A test with all the wanted features that `is_welcome` accepts, if `tries` find one.
    pub fn generate(
        &self,
        random: &mut Random,
        wanted: &[String],
        tries: usize,
        is_welcome: impl Fn(&Test) -> bool,
    ) -> Result<Option<Test>> {
        let Some(generator) =
            self.definition.generator.as_ref().filter(|_| self.can_answer_new_inputs())
        else {
            let learned = self.learned_in_public();
            return Ok(learned.and_then(|learned| {
                let tries = 0..tries.min(MOST_TRIES_OF_A_PROGRAM);
                let mut proposed =
                    tries.filter_map(|_| learned.propose(self, &learned.examples, random));
                proposed.find(|test| is_welcome(test) && learned.vet(self, test).is_kept)
            }));
        };
        let is_program = self.settings.custom().generator.is_some();
        for _ in 0..if is_program { tries.min(MOST_TRIES_OF_A_PROGRAM) } else { tries } {
            let Some(input) = generator.propose(random, wanted)? else { continue };
            let features = if wanted.is_empty() { Vec::new() } else { generator.features(&input) };
            let test = self.set_up(input.into(), random);
            if wanted.iter().all(|feature| features.contains(feature)) && is_welcome(&test) {
                return Ok(Some(test));
            }
        }
        Ok(None)
    }

    /// The reference's output is no pattern, nor the part of an output that must be there.
    pub fn can_answer_new_inputs(&self) -> bool {
        self.settings.has_reference()
            && !self.has_referee()
            && self.settings.compare.matching == Match::Whole
    }

    /// A generator makes only stdin, so arguments and files are those of a public case.
    fn set_up(&self, stdin: Vec<u8>, random: &mut Random) -> Test {
        let tests = self.public_cases().iter().map(|case| &case.test);
        let usual = Vec::from_iter(tests.filter(|test| test.is_usual()));
        if usual.iter().all(|test| test.is_plain()) {
            return Test::plain(stdin);
        }
        usual[random.random_range(0..usual.len())].with_stdin(stdin)
    }

    /// Whether it has a generator, or can do without.
    pub fn can_make_inputs(&self) -> bool {
        self.can_answer_new_inputs()
            && (self.definition.generator.is_some() || self.learned_in_public().is_some())
    }

    /// A random test that a student may be shown, if the task can make and answer one.
    pub fn random_test(&self, random: &mut Random, wanted: &[String]) -> Result<Option<Test>> {
        let tries = if self.definition.generator.is_some() { USUAL_TRIES } else { LEARNED_TRIES };
        self.generate(random, wanted, tries, |test| self.may_show(&test.input))
    }

    /// Generated tests for finding out what a failing program does. The same in every run.
    /// The `Err` says how the generator failed.
    pub fn probes(&self) -> Result<&[Test], &str> {
        let probes =
            self.probes.get_or_init(|| self.make_probes().map_err(|error| format!("{error:#}")));
        probes.as_deref().map_err(String::as_str)
    }

    fn make_probes(&self) -> Result<Vec<Test>> {
        let mut random = seeded(PROBE_SEED);
        let mut probes = Vec::new();
        for order in self.probe_orders() {
            probes.extend(self.random_test(&mut random, &order)?);
        }
        Ok(probes)
    }
}
