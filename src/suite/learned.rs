//! New inputs for a task with a reference and no generator, made in the shape of its cases.

use super::generate::{self, Random};
use super::shape::Shape;
use super::{Case, Input, Suite, Test};
use crate::exec::monitor::{Event, Observations};
use rand::seq::IndexedRandom;
use std::collections::HashSet;
use std::sync::OnceLock;
use tracing::debug;

const PROBE_SEED: u64 = 0xC4;
const PROBE_TRIES: usize = 150;
const MOST_PROBES: usize = 80;
/// Of the reference, on all the probes together.
const PROBE_STEPS: u64 = 10_000_000;
/// On how many cases the reference is watched, and numbers are made to change places.
const MOST_WATCHED: usize = 16;

pub struct Learned {
    pub shape: Shape,
    /// The cases that it was learned from.
    pub examples: Vec<Test>,
    /// Whether the arguments are varied, as the first line of the shape.
    has_arguments: bool,
    /// Absent if the reference cannot be watched.
    habits: Option<Habits>,
    probes: OnceLock<Vec<Test>>,
}

#[derive(Default)]
pub struct Vetting {
    pub is_kept: bool,
    /// Of the reference, as the monitor reports them.
    pub coverage: Vec<u16>,
    pub steps: u64,
}

/// What the reference does on some case, and so is no sign of a bad input.
#[derive(Default)]
struct Habits {
    has_short_read: bool,
    has_unread_input: bool,
}

impl Suite {
    /// From the public cases alone, so that a student may be shown what is made.
    pub fn learned_in_public(&self) -> Option<&Learned> {
        self.learned[0].get_or_init(|| Learned::new(self, self.public_cases())).as_ref()
    }

    /// From all the cases.
    pub fn learned(&self) -> Option<&Learned> {
        if self.public_cases().len() == self.cases.len() {
            return self.learned_in_public();
        }
        self.learned[1].get_or_init(|| Learned::new(self, &self.cases)).as_ref()
    }
}

impl Learned {
    fn new(suite: &Suite, cases: &[Case]) -> Option<Learned> {
        (suite.definition.generator.is_none() && suite.can_answer_new_inputs()).then_some(())?;
        let tests = cases.iter().map(|case| &case.test).filter(|test| test.is_usual());
        let examples =
            Vec::from_iter(tests.filter(|own| str::from_utf8(&own.input.stdin).is_ok()).cloned());
        let are_words = |test: &Test| {
            let Input { args, files, .. } = &test.input;
            let is_word = |arg: &String| !arg.is_empty() && !arg.contains(char::is_whitespace);
            !args.is_empty()
                && args.iter().all(is_word)
                && files.is_empty()
                && test.stated.files.is_empty()
        };
        let has_arguments = examples.iter().all(are_words);
        let texts = Vec::from_iter(examples.iter().map(|test| text_of(&test.input, has_arguments)));
        let texts = Vec::from_iter(texts.iter().map(String::as_str));
        let task = &suite.definition.task;
        let mut shape = Shape::learn(&texts, &task.source())?;
        let watched = &examples[..examples.len().min(MOST_WATCHED)];
        let answer = |test: &Test| task.expected(test).ok().map(|own| own.stdout);
        let answers = Vec::from_iter(watched.iter().map(answer));
        // Of a few answers, the same one would too often come by chance.
        if HashSet::<_>::from_iter(&answers).len() > 2 {
            shape.share_ranges(&texts[..watched.len()], &|index, text| {
                answer(&test_like(&watched[index], text, has_arguments)) == answers[index]
            });
        }
        let seen = Vec::from_iter(watched.iter().filter_map(|test| task.watch(test).ok()));
        let habits = (!seen.is_empty()).then(|| Habits {
            has_short_read: seen.iter().any(|own| own.has_short_read),
            has_unread_input: seen.iter().any(|own| own.has_unread_input),
        });
        debug!("{}: its inputs are taken to be\n{}", suite.name, shape.in_words());
        Some(Learned { shape, examples, has_arguments, habits, probes: OnceLock::new() })
    }

    /// Whether inputs are tried on the reference under the monitor.
    pub fn is_watched(&self) -> bool {
        self.habits.is_some()
    }

    /// An input that is like one of these, and is yet to be vetted.
    pub fn propose(&self, suite: &Suite, parents: &[Test], random: &mut Random) -> Option<Test> {
        let parent = parents.choose(random)?;
        let text = text_of(&parent.input, self.has_arguments);
        let text = self.shape.draw(&text, has_validator(suite), random)?;
        Some(test_like(parent, &text, self.has_arguments))
    }

    /// Whether the validator accepts it, or with none, whether it is within what the cases show.
    pub fn allows(&self, suite: &Suite, input: &Input) -> bool {
        match has_validator(suite) {
            true => matches!(suite.definition.task.objection(input), Ok(None)),
            false => self.shape.admits(&text_of(input, self.has_arguments)),
        }
    }

    /// Whether the input is allowed, and the reference reads and answers it with no fault.
    pub fn vet(&self, suite: &Suite, test: &Test) -> Vetting {
        let mut vetting = Vetting::default();
        let mut is_sound = self.allows(suite, &test.input);
        if let Some(habits) = self.habits.as_ref().filter(|_| is_sound) {
            let Ok(seen) = suite.definition.task.watch(test) else { return vetting };
            is_sound = habits.cover(&seen);
            (vetting.coverage, vetting.steps) = (seen.coverage, seen.steps);
        }
        let has_answer =
            || suite.expected(test).is_ok_and(|own| suite.overlong(&own.stdout).is_none());
        Vetting { is_kept: is_sound && has_answer(), ..vetting }
    }

    /// A few vetted inputs that are no case, the same in every run.
    pub fn probes(&self, suite: &Suite) -> &[Test] {
        // Not side by side: a worker that waited here could take up a task that waits for this one.
        self.probes.get_or_init(|| {
            let mut known =
                HashSet::<_>::from_iter(suite.cases.iter().map(|own| own.test.input.clone()));
            let proposed = (0..PROBE_TRIES).filter_map(|index| {
                self.propose(suite, &self.examples, &mut generate::stream(PROBE_SEED, index))
            });
            let new = proposed.filter(|test| known.insert(test.input.clone()));
            let mut steps = 0;
            let vetted = new.map_while(|test| {
                let vetting = self.vet(suite, &test);
                steps += vetting.steps;
                (steps <= PROBE_STEPS).then_some(vetting.is_kept.then_some(test))
            });
            vetted.flatten().take(MOST_PROBES).collect()
        })
    }
}

impl Habits {
    fn cover(&self, seen: &Observations) -> bool {
        matches!(seen.event, Event::Ended | Event::Leak)
            && seen.overflow == 0
            && (self.has_short_read || !seen.has_short_read)
            && (self.has_unread_input || !seen.has_unread_input)
    }
}

fn has_validator(suite: &Suite) -> bool {
    suite.settings.custom.as_ref().is_some_and(|own| own.input_validator.is_some())
}

fn text_of(input: &Input, has_arguments: bool) -> String {
    let first = if has_arguments { input.args.join(" ") + "\n" } else { String::new() };
    first + &input.text()
}

/// It ends as its parent does, with a newline or without.
fn test_like(parent: &Test, text: &str, has_arguments: bool) -> Test {
    let (arguments, stdin) = match has_arguments {
        true => text.split_once('\n').unwrap_or((text, "")),
        false => ("", text),
    };
    let end = if parent.input.stdin.ends_with(b"\n") { "\n" } else { "" };
    let mut test = parent.with_stdin(format!("{stdin}{end}").into());
    if has_arguments {
        test.input.args = arguments.split_whitespace().map(String::from).collect();
    }
    test
}
