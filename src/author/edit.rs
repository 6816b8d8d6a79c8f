//! Adding cases to a suite on disk, and replacing the published ones.

use crate::suite::settings::{Group, is_plain_name};
use crate::suite::task::Random;
use crate::suite::{Case, Question, Suite, task};
use crate::util::problem::{refuse, suggestion};
use crate::util::{files, text};
use anyhow::Result;
use rayon::prelude::*;
use std::collections::HashSet;

/// Enough for the rarest features that the built-in tasks can be asked for.
pub const TRIES: usize = 150_000;

/// Where a new case goes.
#[derive(Clone, Copy)]
pub struct Place {
    pub group: usize,
    pub is_public: bool,
}

impl Suite {
    pub fn require_editable(&self) -> Result<()> {
        if self.origin.folder().is_none() {
            refuse!(
                "the built-in suite cannot be changed; run `c4grade init .` for a copy that can"
            );
        }
        Ok(())
    }

    pub fn with_input(&self, input: &str) -> Option<&Case> {
        self.cases.iter().find(|case| case.question.input == input)
    }

    /// The group named, or the only one. With `marks`, a new group is added to the settings.
    pub fn group(&mut self, name: Option<&str>, marks: Option<f64>) -> Result<usize> {
        let names: Vec<&str> =
            self.settings.groups.iter().map(|group| group.name.as_str()).collect();
        let Some(name) = name.or(names.first().copied().filter(|_| names.len() == 1)) else {
            refuse!("choose a group with --group: {}", names.join(", "));
        };
        let path = self.settings_path();
        match (names.iter().position(|&known| known == name), marks) {
            (Some(index), None) => Ok(index),
            (Some(_), Some(_)) => refuse!(
                "group `{name}` exists; leave out --marks, or change them in {}",
                path.display()
            ),
            (None, None) => {
                let close = suggestion(name, names.iter().copied());
                refuse!(
                    "`{}` has no group `{name}`, only {}; pass --marks to add it{close}",
                    self.name,
                    names.join(", ")
                )
            }
            (None, Some(marks)) if !is_plain_name(name) || !(0.0..=100_000.0).contains(&marks) => {
                refuse!(
                    "a group needs a name of letters, digits and `-`, and marks from 0 to 100000"
                )
            }
            (None, Some(marks)) => {
                let name = name.to_owned();
                self.settings_text += &format!("\n[[group]]\nname = \"{name}\"\nmarks = {marks}\n");
                if self.settings_text.parse::<toml::Table>().is_err() {
                    refuse!(
                        "{}: its groups are not [[group]] tables; add this one by hand",
                        path.display()
                    );
                }
                files::replace(&path, self.settings_text.as_bytes())
                    .map_err(|error| files::unwritable(&path, error))?;
                self.settings.groups.push(Group { name, marks, hint: String::new() });
                Ok(self.settings.groups.len() - 1)
            }
        }
    }

    /// The group that holds the case most like this input, among those where it would be fair.
    pub fn fitting_group(&self, input: &str) -> usize {
        let features = self.task.features(input);
        let likeness = |case: &&Case| {
            let theirs = self.task.features(&case.question.input);
            theirs.iter().filter(|feature| features.contains(feature)).count() * 1000
                / (theirs.len() + features.len() + 1)
        };
        let fair = self
            .cases
            .iter()
            .filter(|case| self.task.doubt_case(self.group_name(case), input).is_none());
        fair.max_by_key(likeness).map_or(0, |case| case.group)
    }

    /// Never overwrites. With no `name`, the case is named after what it tests, `leading` first.
    pub fn add(
        &mut self,
        place: Place,
        name: Option<&str>,
        leading: &[String],
        question: Question,
    ) -> Result<&Case> {
        let folder = format!(
            "{}/{}",
            if place.is_public { "public" } else { "hidden" },
            self.settings.groups[place.group].name
        );
        let is_free =
            |stem: &String| !self.cases.iter().any(|case| case.name.ends_with(&format!("/{stem}")));
        let stem = match name.map(|name| name.trim_end_matches(".txt")) {
            Some(name) if !is_plain_name(name) => {
                refuse!("--name `{name}`: write letters, digits, `-` and `_` only")
            }
            Some(name) => name.to_owned(),
            None => {
                let features = if leading.is_empty() {
                    self.task.features(&question.input).into_iter().take(3).collect()
                } else {
                    leading.to_vec()
                };
                let base = Some(features.join("-"))
                    .filter(|base| !base.is_empty())
                    .unwrap_or("case".into());
                let numbered = (2..).map(|number| format!("{base}-{number}"));
                [base.clone()].into_iter().chain(numbered).find(is_free).unwrap_or(base)
            }
        };
        let path = self.folder().join(format!("{folder}/{stem}.txt"));
        files::create(&path, question.input.as_bytes())?;
        let name = format!("{folder}/{stem}");
        self.cases.push(Case { name: name.clone(), group: place.group, path, question });
        self.sort_cases();
        self.case(&name)
    }

    /// A new input with these features that is fair in this group.
    pub fn invent(
        &self,
        random: &mut Random,
        group: usize,
        wanted: &[String],
        tries: usize,
    ) -> Result<Option<String>> {
        let group = &self.settings.groups[group].name;
        let is_welcome = |input: &str| {
            self.with_input(input).is_none() && self.task.doubt_case(group, input).is_none()
        };
        task::generate(&*self.task, random, wanted, tries, &is_welcome)
    }

    /// Gives each published hidden case a new input that tests the same, under the same name.
    /// Returns how many were replaced.
    pub fn replace_published(
        &mut self,
        seed: u64,
        on_progress: &(dyn Fn() + Sync),
    ) -> Result<usize> {
        let look_alike = |(stream, case): (usize, &Case)| {
            let mut random = task::seeded(seed);
            random.set_stream(stream as u64);
            let features = self.task.features(&case.question.input);
            // What the name claims must stay true. Of the rest, the least telling goes first.
            let (named, mut others): (Vec<_>, Vec<_>) =
                features.into_iter().partition(|f| case.name.contains(f.as_str()));
            loop {
                let tries = if others.is_empty() { TRIES * 4 } else { TRIES / 50 };
                match self.invent(&mut random, case.group, &[&named[..], &others].concat(), tries)? {
                    Some(input) => break Ok((case.name.clone(), input)),
                    None if others.pop().is_some() => {}
                    None => refuse!("{}: found no other input like it; try another --seed, or move it to public/", case.path.display()),
                }
            }
            .inspect(|_| on_progress())
        };
        let replacements: Vec<(String, String)> = self
            .published_hidden()
            .into_par_iter()
            .enumerate()
            .map(look_alike)
            .collect::<Result<_>>()?;
        if replacements.iter().map(|(_, input)| input).collect::<HashSet<_>>().len()
            < replacements.len()
        {
            return self.replace_published(seed.wrapping_add(1), on_progress);
        }
        for case in &mut self.cases {
            if let Some((_, input)) = replacements.iter().find(|(name, _)| *name == case.name) {
                files::replace(&case.path, input.as_bytes())
                    .map_err(|error| files::unwritable(&case.path, error))?;
                case.question = Question::new(input.clone());
            }
        }
        Ok(replacements.len())
    }

    /// A line of `case list`.
    pub fn outcome(&self, case: &Case) -> String {
        let answers = case.question.answers(&*self.task);
        let outcome = answers.map_or_else(
            |cause| format!("error: {cause}"),
            |all| self.task.outcome(&case.question.input, &all[0]),
        );
        text::shortened(&text::one_line(outcome), 70)
    }
}
