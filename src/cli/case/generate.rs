//! `c4grade case generate`.

use super::{Destination, audit, commit};
use crate::author::draft::{Draft, Naming, require_editable};
use crate::author::generate::{new_test, replace_published};
use crate::author::model::Model;
use crate::author::verify;
use crate::cli::options::Common;
use crate::cli::{Exit, output};
use crate::suite::{Suite, generate};
use crate::util::problem::{refuse, suggestion};
use crate::util::text::counted;
use anyhow::{Result, anyhow};
use clap::Args;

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
    pub fn run(self, common: &Common) -> Result<Exit> {
        let seed = self
            .seed
            .map_or_else(getrandom::u64, Ok)
            .map_err(|error| anyhow!("cannot pick a seed: {error}"))?;
        if self.list_features {
            for suite in common.plain_course()?.suites(self.task.as_deref())? {
                output::say(format!("\n{}: {}", suite.name, suite.known_features().join(" ")));
            }
            return Ok(Exit::Done);
        }
        if self.replace_hidden {
            return self.replace_hidden(common, seed);
        }
        let mut draft = Draft::new(common.plain_course()?.suite(self.task.as_deref())?)?;
        let wanted = self.wanted(&draft.suite)?;
        let place = self.destination.place(&mut draft)?;
        let mut random = generate::seeded(seed);
        output::say(format!("Seed {seed}"));
        for _ in 0..self.count {
            let test = new_test(&draft.suite, &mut random, place.group, &wanted)?;
            if let Some(cause) = verify::test_fault(&draft.suite, &test) {
                refuse!("nothing was added, since the generator made an input and {cause}");
            }
            draft.add(place, Naming::Features(&wanted), test, false)?;
        }
        commit(draft)?;
        Ok(Exit::Done)
    }

    fn wanted(&self, suite: &Suite) -> Result<Vec<String>> {
        let wanted: Vec<String> =
            self.with.iter().map(|feature| feature.trim().to_lowercase()).collect();
        let known = suite.known_features();
        if let Some(unknown) = wanted.iter().find(|feature| !known.contains(feature)) {
            let close = suggestion(unknown, known.iter().map(String::as_str));
            refuse!(
                "`{}` has no feature `{unknown}` (--list-features shows them){close}",
                suite.name
            );
        }
        Ok(wanted)
    }

    fn replace_hidden(&self, common: &Common, seed: u64) -> Result<Exit> {
        let machine = common.plain_machine()?;
        let course = common.course(&machine)?;
        for suite in course.suites(self.task.as_deref())? {
            require_editable(&suite)?;
            let bar = output::progress(&suite.name, suite.published_hidden().len());
            let replaced = replace_published(&suite, seed, &|| bar.inc(1))?;
            drop(bar);
            output::say(format!(
                "{}: replaced {}",
                suite.name,
                counted(replaced, "published hidden case")
            ));
            if let Some(model) = Model::find(&suite, None)?.filter(|_| replaced > 0) {
                audit::top_up(&machine, Suite::load(&course, &suite.name)?, &model)?;
            }
        }
        output::say(format!(
            "Seed {seed}. Anyone who knows it can make the same cases, so keep it private."
        ));
        Ok(Exit::Done)
    }
}
