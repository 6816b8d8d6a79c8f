//! `c4grade case`.

mod add;
mod audit;
mod generate;
mod list;
mod verify;

use super::options::Common;
use super::{Outcome, output};
use crate::author::edit::Place;
use crate::suite::Suite;
use anyhow::Result;
use clap::{Args, Subcommand};

/// Work on the suite: list, add, generate, verify or audit its cases
#[derive(Subcommand)]
#[command(after_help = "Example:\n  c4grade case list --task replay")]
pub enum Case {
    List(list::List),
    Add(add::Add),
    Generate(generate::Generate),
    Verify(verify::Verify),
    Audit(audit::Audit),
}

impl Case {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        output::say(format!("Using {}", common.origin()?));
        match self {
            Case::List(list) => list.run(common),
            Case::Add(add) => add.run(common),
            Case::Generate(generate) => generate.run(common),
            Case::Verify(verify) => verify.run(common),
            Case::Audit(audit) => audit.run(common),
        }
    }
}

/// Where new cases go.
#[derive(Args)]
struct Destination {
    /// The group to add to
    #[arg(long, value_name = "G")]
    group: Option<String>,
    /// Make --group a new group that is worth this many marks
    #[arg(long, value_name = "M", requires = "group")]
    marks: Option<f64>,
    /// Let students see what is added
    #[arg(long)]
    public: bool,
    /// Keep it from them (the default)
    #[arg(long, conflicts_with = "public")]
    hidden: bool,
}

impl Destination {
    fn place(&self, suite: &mut Suite) -> Result<Place> {
        Ok(Place {
            group: suite.group(self.group.as_deref(), self.marks)?,
            is_public: self.public && !self.hidden,
        })
    }
}

/// One task of a suite on disk.
fn editable(common: &Common, task: Option<&str>) -> Result<Suite> {
    let suite = common.plain_course()?.suite(task)?;
    suite.require_editable()?;
    Ok(suite)
}

fn announce(suite: &Suite, case_name: &str) -> Result<()> {
    let case = suite.case(case_name)?;
    output::say(format!("Added {}: {}", case.path.display(), suite.outcome(case)));
    Ok(())
}
