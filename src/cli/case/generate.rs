//! `c4grade case generate`.

use super::{Destination, announce, audit, editable};
use crate::author::audit::Model;
use crate::author::edit::TRIES;
use crate::cli::options::Common;
use crate::cli::{Outcome, output};
use crate::suite::{Question, Suite, task};
use crate::util::problem::{refuse, suggestion};
use crate::util::text::counted;
use anyhow::Result;
use clap::Args;
use std::hash::{BuildHasher, RandomState};

/// Make valid, distinct cases to order
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade case generate --group rising --with black,rising,long-line --count 3
  c4grade case generate --task score --group play --with tie,draw --seed 7
  c4grade case generate --task score --list-features
  c4grade case generate --replace-hidden")]
pub struct Generate {
    /// The task [default: replay, or the only one; with --replace-hidden, all]
    #[arg(long, value_name = "T")]
    task: Option<String>,
    /// What each case must have, separated by commas
    #[arg(long, value_delimiter = ',', value_name = "FEATURES")]
    with: Vec<String>,
    /// How many cases to make
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    count: u16,
    /// The same seed makes the same cases [default: a new one, which is printed]
    #[arg(long)]
    seed: Option<u64>,
    /// Show what --with takes
    #[arg(long)]
    list_features: bool,
    /// Replace the published hidden cases with private ones that test the same
    #[arg(long, conflicts_with_all = ["with", "count", "group", "public", "list_features"])]
    replace_hidden: bool,
    #[command(flatten)]
    destination: Destination,
}

impl Generate {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        if self.list_features {
            for suite in common.plain_course()?.suites(self.task.as_deref())? {
                output::say(format!("\n{}: {}", suite.name, suite.task.known_features().join(" ")));
            }
            return Ok(Outcome::Done);
        }
        if self.replace_hidden {
            return self.replace_hidden(common, seed);
        }
        let mut suite = editable(common, self.task.as_deref())?;
        let wanted = self.wanted(&suite)?;
        let place = self.destination.place(&mut suite)?;
        let mut random = task::seeded(seed);
        output::say(format!("Seed {seed}"));
        for _ in 0..self.count {
            let Some(input) = suite.invent(&mut random, place.group, &wanted, TRIES)? else {
                let group = &suite.settings.groups[place.group].name;
                match suite.task.known_features().is_empty() {
                    true => refuse!(
                        "{}: found no new input; name a `generator` under [custom] that can make one",
                        suite.settings_path().display()
                    ),
                    false => refuse!(
                        "found no new input with {} that is fair in `{group}`; ask for less, or choose another group",
                        wanted.join(", ")
                    ),
                }
            };
            let name = suite.add(place, None, &wanted, Question::new(input))?.name.clone();
            announce(&suite, &name)?;
        }
        Ok(Outcome::Done)
    }

    fn wanted(&self, suite: &Suite) -> Result<Vec<String>> {
        let wanted: Vec<String> =
            self.with.iter().map(|feature| feature.trim().to_lowercase()).collect();
        let known = suite.task.known_features();
        if let Some(unknown) = wanted.iter().find(|feature| !known.contains(feature)) {
            let close = suggestion(unknown, known.iter().map(String::as_str));
            refuse!(
                "`{}` has no feature `{unknown}` (--list-features shows them){close}",
                suite.name
            );
        }
        Ok(wanted)
    }

    fn replace_hidden(&self, common: &Common, seed: u64) -> Result<Outcome> {
        let machine = common.plain_machine()?;
        for mut suite in common.course(&machine)?.suites(self.task.as_deref())? {
            suite.require_editable()?;
            let bar = output::progress(&suite.name, suite.published_hidden().len());
            let replaced = suite.replace_published(seed, &|| bar.inc(1))?;
            drop(bar);
            output::say(format!(
                "{}: replaced {}",
                suite.name,
                counted(replaced, "published hidden case")
            ));
            if let Some(model) = Model::find(&suite, None)?.filter(|_| replaced > 0) {
                audit::top_up(&machine, &mut suite, &model)?;
            }
        }
        output::say(format!(
            "Seed {seed}. Anyone who knows it can make the same cases, so keep it private."
        ));
        Ok(Outcome::Done)
    }
}
