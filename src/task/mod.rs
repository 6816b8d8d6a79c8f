//! Everything that differs between tasks, behind one trait.

mod custom;
mod generate;
mod handout;
mod replay;
mod score;
mod suspects;

pub use generate::{Random, generate, seeded};
pub use suspects::Observation;

use crate::machine::Machine;
use crate::results::{Diagnosis, Picture};
use crate::settings::{Rules, Settings};
use anyhow::Result;
use c4grade_reference::InputError;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Every method but `clean` takes an input that `clean` returned.
pub trait Task: Send + Sync {
    /// The file that a program reads its input from, or `None` for stdin.
    fn input_file(&self) -> Option<&str>;

    /// Checks an input, and gives the form of it that programs get.
    fn clean(&self, text: &str) -> Result<String, InputError>;

    /// The outputs known to be right, the reference's own first. Never empty.
    fn answers(&self, input: &str) -> Result<Vec<String>>;

    /// The ending of the handout's file name, and its contents.
    fn handout(&self) -> Result<Option<(&str, Vec<u8>)>>;

    /// False where the answers cannot be worked out, and are stored beside the cases.
    fn has_reference(&self) -> bool {
        true
    }

    /// The programs that define the task, each with the name of its setting.
    fn programs(&self) -> Vec<(&'static str, PathBuf)> {
        Vec::new()
    }

    /// A validator's ruling on an output. `None` leaves it to a comparison with the answers.
    fn validate(&self, _input: &str, _answer: &str, _output: &[u8]) -> Result<Option<Ruling>> {
        Ok(None)
    }

    /// What the input comes to, in a line.
    fn outcome(&self, _input: &str, answer: &str) -> String {
        answer.lines().last().unwrap_or("no output").to_owned()
    }

    /// Why the answer is what it is.
    fn explain(&self, _input: &str) -> String {
        String::new()
    }

    /// The board that an output shows around this line, counted from 0.
    fn picture(&self, _output: &str, _line: usize) -> Option<Picture> {
        None
    }

    /// What an input tests, the most telling first.
    fn features(&self, _input: &str) -> Vec<String> {
        Vec::new()
    }

    /// The features that can be ordered from `propose`.
    fn known_features(&self) -> Vec<String> {
        Vec::new()
    }

    /// A valid input that stands a fair chance of having these features.
    fn propose(&self, random: &mut Random, wanted: &[String]) -> Result<Proposal>;

    /// Orders for a set of inputs that between them bring out every known mistake.
    fn probe_orders(&self) -> Vec<Vec<String>> {
        vec![Vec::new(); 60]
    }

    /// Shorter valid inputs, the boldest cuts first.
    fn smaller(&self, _input: &str) -> Vec<String> {
        Vec::new()
    }

    /// The known mistakes that account for all of these outputs.
    fn diagnose(&self, _evidence: &[Observation]) -> Vec<Diagnosis> {
        Vec::new()
    }

    /// Which parts of the game these inputs reach.
    fn coverage(&self, _inputs: &[&str]) -> String {
        String::new()
    }

    /// What is unfair about the settings, if anything.
    fn doubt_settings(&self) -> Option<String> {
        None
    }

    /// What is unfair about having this input in this group, if anything.
    fn doubt_case(&self, _group: &str, _input: &str) -> Option<String> {
        None
    }

    /// The `-D` flags that make the model solution follow the settings.
    fn model_flags(&self) -> Vec<String> {
        Vec::new()
    }

    /// The other task, if this C source seems to be written for that.
    fn mistaken_for(&self, _source: &str) -> Option<&'static str> {
        None
    }
}

pub struct Ruling {
    pub is_accepted: bool,
    pub for_student: String,
    pub for_staff: String,
}

pub enum Proposal {
    Input(String),
    /// This try came to nothing; another may not.
    Miss,
    /// The task has no way to make inputs.
    Never,
}

pub fn new(settings: &Settings, folder: &Path, machine: &Arc<Machine>) -> Box<dyn Task> {
    match settings.rules {
        Rules::Replay => Box::new(replay::Replay::new(settings)),
        Rules::Score => Box::new(score::Score::new(settings)),
        Rules::Custom => Box::new(custom::Custom::new(settings, folder, machine)),
    }
}

/// Words that one task's programs must print or open, and the other's have no use for.
const REPLAY_WORDS: [&str; 3] = ["connect1", "White", "Black"];
const SCORE_WORDS: [&str; 3] = ["Player ", " scores", " selects"];

fn speaks_only_of(source: &str, these: [&str; 3], those: [&str; 3]) -> bool {
    let tokens = crate::compile::tokens::of(source);
    let is_used =
        |word: &&str| tokens.iter().any(|t| t.text.starts_with('"') && t.text.contains(word));
    these.into_iter().filter(is_used).count() >= 2 && !those.iter().any(is_used)
}
