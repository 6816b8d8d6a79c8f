//! Everything that differs between tasks. Only [`Task`] is required.

use super::generate::Random;
use super::{Expected, Input, Test};
use crate::exec::Referee;
use crate::exec::monitor::Observations;
use crate::results::{Diagnosis, Picture};
use anyhow::Result;
use std::sync::Arc;

/// The parts that one task has.
pub struct Definition {
    /// The file that a program reads its input from, or `None` for stdin.
    pub input_file: Option<String>,
    pub task: Arc<dyn Task>,
    pub generator: Option<Arc<dyn Generator>>,
    pub shrinker: Option<Arc<dyn Shrinker>>,
    pub tutor: Option<Arc<dyn Tutor>>,
    pub rulebook: Option<Arc<dyn Rulebook>>,
}

/// Checks an input, gives what is expected, and judges an output.
pub trait Task: Send + Sync {
    /// Checks typed text, and gives the form of it that programs get.
    fn clean(&self, text: &str) -> Result<String, InvalidInput>;

    /// An input validator's objection, if there is one.
    fn objection(&self, _input: &Input) -> Result<Option<String>> {
        Ok(None)
    }

    /// What the reference does on this test.
    fn expected(&self, test: &Test) -> Result<Expected>;

    /// What the monitor sees of the reference on this test.
    fn watch(&self, _test: &Test) -> Result<Observations> {
        anyhow::bail!("this task has no reference in C")
    }

    /// The reference's text, if it is a program of staff's.
    fn source(&self) -> String {
        String::new()
    }

    /// The same test, as the dialogue that the reference has when its input is typed.
    fn dialogue(&self, _test: &Test) -> Result<Test> {
        anyhow::bail!("only a task with a `reference` under [custom] can record a dialogue")
    }

    /// The start of an output, where the task's rules pass over what follows.
    fn part_that_counts<'o>(&self, _input: &Input, output: &'o [u8]) -> &'o [u8] {
        output
    }

    /// Who talks to a program on this test, if anyone does.
    fn referee(&self, _test: &Test) -> Option<Arc<dyn Referee>> {
        None
    }

    /// A validator's ruling on an output. `None` leaves it to a comparison.
    fn ruling(&self, _input: &Input, _answer: &[u8], _output: &[u8]) -> Result<Option<Ruling>> {
        Ok(None)
    }
}

/// Makes valid inputs.
pub trait Generator: Send + Sync {
    /// An input that stands a fair chance of having these features. `None` if this try failed.
    fn propose(&self, random: &mut Random, wanted: &[String]) -> Result<Option<String>>;

    /// What an input tests, the most telling first.
    fn features(&self, _input: &str) -> Vec<String> {
        Vec::new()
    }

    /// The features that can be ordered from `propose`.
    fn known_features(&self) -> Vec<String> {
        Vec::new()
    }

    /// Orders for a set of inputs that between them bring out every known mistake.
    fn probe_orders(&self) -> Vec<Vec<String>> {
        vec![Vec::new(); 60]
    }
}

/// Makes an input shorter.
pub trait Shrinker: Send + Sync {
    /// The boldest first. [`Task::objection`] sorts out any that are not valid.
    fn cuts<'a>(&self, input: &'a [u8]) -> Cuts<'a>;
}

/// Shorter inputs, each made only when it is asked for, since all together may not fit in memory.
pub struct Cuts<'a> {
    pub count: usize,
    pub make: Box<dyn Fn(usize) -> Vec<u8> + 'a>,
}

impl From<Vec<String>> for Cuts<'_> {
    fn from(made: Vec<String>) -> Self {
        Cuts { count: made.len(), make: Box::new(move |index| made[index].clone().into()) }
    }
}

/// Explains answers and mistakes in the task's own terms.
pub trait Tutor: Send + Sync {
    /// Why the answer is what it is.
    fn explain(&self, input: &str) -> String;

    /// The board that an output shows around this line, counted from 0.
    fn picture(&self, output: &str, line: usize) -> Option<Picture>;

    /// The known mistakes that account for all of these outputs.
    fn diagnose(&self, evidence: &[Observation]) -> Vec<Diagnosis>;

    /// Whether a known mistake can change the output for this input.
    fn bears_on(&self, _mistake: &str, _input: &str) -> bool {
        true
    }

    /// The other task, if this C source seems to be written for that.
    fn mistaken_for(&self, source: &str) -> Option<&'static str>;
}

/// What a built-in task can tell an instructor about its rules.
pub trait Rulebook: Send + Sync {
    /// In Markdown, and following the settings.
    fn handout(&self) -> String;

    /// The handout's example, for a task whose programs open their input as a file.
    fn sample_input(&self) -> Option<String> {
        None
    }

    /// The `-D` flags that make the model solution follow the settings.
    fn model_flags(&self) -> Vec<String>;

    /// Which parts of the game these inputs reach.
    fn coverage(&self, inputs: &[&str]) -> String;

    /// What an answer comes to, in a line, where its last line does not say.
    fn outcome(&self, _answer: &str) -> Option<String> {
        None
    }

    /// What is unfair about the settings, if anything.
    fn unfair_settings(&self) -> Option<String> {
        None
    }

    /// What is unfair about having this input in this group, if anything.
    fn unfair_case(&self, _group: &str, _input: &str) -> Option<String> {
        None
    }
}

/// What a validator or a referee said of a program.
pub struct Ruling {
    /// Of the case's marks, from 0 to 1.
    pub share: f64,
    pub for_student: String,
    pub for_staff: String,
}

/// Why an input breaks its task's rules.
#[derive(Debug)]
pub struct InvalidInput {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

/// What a program printed on an input where it ran to its end.
pub struct Observation<'a> {
    pub input: &'a str,
    pub output: &'a [u8],
    /// Right, or right but for its format.
    pub is_right: bool,
}
