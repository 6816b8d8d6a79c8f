//! The places in a program that have a probe, by the numbers that the monitor knows them by.

use anyhow::{Result, ensure};

/// `steps.c` has room for this many.
const MOST_SITES: usize = 200_000;

/// A statement or an expression.
#[derive(Debug, Clone, PartialEq)]
pub struct Site {
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Whether the student wrote it.
    pub is_own: bool,
    /// The variable or expression that the probe is about. Empty if there is none.
    pub name: String,
    /// The function that it is in.
    pub function: String,
    /// What kind of unset memory it makes, if any.
    pub makes: Option<Unset>,
}

/// Where an unset value comes from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unset {
    Variable,
    Block,
    /// The end of a function that should have returned a value.
    Result,
}

/// All of one program's sites.
#[derive(Default)]
pub struct Sites(Vec<Site>);

impl Sites {
    /// Gives its number, which is never 0, and is odd for a site of the student's.
    pub(super) fn add(&mut self, site: Site) -> Result<usize> {
        ensure!(self.0.len() < MOST_SITES, "it needs over {MOST_SITES} probes");
        let is_own = site.is_own;
        self.0.push(site);
        Ok(self.0.len() * 2 + usize::from(is_own))
    }

    /// The site with this number, whoever wrote it.
    pub fn get(&self, number: usize) -> Option<&Site> {
        self.0.get((number / 2).checked_sub(1)?)
    }

    /// The first of these sites that the student wrote.
    pub fn first_own(&self, numbers: &[usize]) -> Option<&Site> {
        numbers.iter().filter_map(|&number| self.get(number)).find(|site| site.is_own)
    }

    /// The head of the student's `main`.
    pub fn main(&self) -> Option<&Site> {
        self.0.iter().find(|site| site.function == "main" && site.is_own)
    }
}
