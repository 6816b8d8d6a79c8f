//! Everything that differs between tasks, behind one trait.

pub use super::generate::{Random, generate, seeded};

use crate::results::{Diagnosis, Picture};
use anyhow::Result;
use std::path::PathBuf;

/// Every method but `clean` takes an input that `clean` returned.
pub trait Task: Send + Sync {
    /// The file that a program reads its input from, or `None` for stdin.
    fn input_file(&self) -> Option<&str>;

    /// Checks an input, and gives the form of it that programs get.
    fn clean(&self, text: &str) -> Result<String, InvalidInput>;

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
