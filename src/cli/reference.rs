//! `c4grade reference`.

use super::options::Common;
use super::{Outcome, check, output};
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
    input: Option<PathBuf>,
    /// Also list each pattern with its points, or every valid winning line
    #[arg(long)]
    explain: bool,
}

impl Reference {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let origin = common.origin()?;
        let suite = common.plain_course()?.suite(Some(&self.task))?;
        output::remark(format!("Using {origin}"));
        let question = check::question(&suite, &self.input.unwrap_or("-".into()))?;
        let answers = question.answers(&*suite.task).map_err(|cause| anyhow!("{cause}"))?;
        output::bytes(answers[0].as_bytes())?;
        if self.explain {
            output::bytes(format!("\n{}", suite.task.explain(&question.input)).as_bytes())?;
        }
        Ok(Outcome::Done)
    }
}
