//! `c4grade reference`.

use super::input::{self, Exactness};
use super::options::Common;
use super::{Exit, output};
use crate::util::problem::refuse;
use anyhow::{Result, anyhow};
use clap::Args;
use std::path::PathBuf;

/// Print the right output for an input
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade reference replay connect1.txt
  c4grade reference score --explain < boards.txt")]
pub struct Reference {
    task: String,
    /// The input file [default: stdin]
    #[arg(default_value = "-", hide_default_value = true)]
    input: PathBuf,
    /// Use the arguments and files of this case
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
    /// Also list each pattern with its points, or every valid winning line
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    exactness: Exactness,
}

impl Reference {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let suite = common.plain_course()?.suite(Some(&self.task))?;
        output::remark(format!("Using {}", suite.origin));
        let like = self.case.as_deref().map(|name| suite.case(name)).transpose()?;
        let test = input::test_for(&suite, self.exactness.read(&suite, &self.input)?, like);
        if !suite.can_answer(&test) {
            refuse!(
                "{}: this suite has answers for its own cases only",
                input::shown(&self.input).display()
            );
        }
        output::bytes(&suite.expected(&test).map_err(|cause| anyhow!("{cause}"))?.stdout)?;
        if let Some(tutor) = suite.definition.tutor.as_ref().filter(|_| self.explain) {
            output::bytes(format!("\n{}", tutor.explain(&test.input.text())).as_bytes())?;
        }
        Ok(Exit::Done)
    }
}
