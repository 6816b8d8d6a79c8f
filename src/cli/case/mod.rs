//! `c4grade case`.

mod add;
pub mod audit;
pub mod findings;
mod generate;
mod list;
mod verify;

use super::options::Common;
use super::{Exit, output};
use crate::author::draft::{CaseSlot, Committed, Draft};
use crate::util::text;
use anyhow::Result;
use clap::{Args, Subcommand};

/// Work on the suite: list, add, generate, verify or audit its cases
#[derive(Subcommand)]
#[command(after_help = "Example:\n  c4grade case list --task replay")]
pub enum CaseCommand {
    List(list::List),
    Add(add::Add),
    Generate(generate::Generate),
    Verify(verify::Verify),
    Audit(audit::AuditFlags),
}

impl CaseCommand {
    pub fn run(self, common: &Common) -> Result<Exit> {
        output::say(format!("Using {}", common.origin()?));
        match self {
            CaseCommand::List(list) => list.run(common),
            CaseCommand::Add(add) => add.run(common),
            CaseCommand::Generate(generate) => generate.run(common),
            CaseCommand::Verify(verify) => verify.run(common),
            CaseCommand::Audit(audit) => audit.run(common),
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
    fn place(&self, draft: &mut Draft) -> Result<CaseSlot> {
        Ok(CaseSlot {
            group: draft.group(self.group.as_deref(), self.marks)?,
            is_public: self.public && !self.hidden,
        })
    }
}

/// Writes the draft, and names what it added.
fn commit(draft: Draft) -> Result<()> {
    let Committed { suite, added } = draft.commit()?;
    for name in added {
        let case = suite.case(&name)?;
        output::say(format!(
            "Added {}: {}",
            text::one_line(case.path.display().to_string()),
            list::outcome(&suite, case)
        ));
    }
    Ok(())
}
