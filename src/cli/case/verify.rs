//! `c4grade case verify`.

use crate::author::audit::Model;
use crate::author::verify;
use crate::cli::options::Common;
use crate::cli::{Outcome, output};
use crate::report::style::{BAD, GOOD, WARNING, paint};
use crate::suite::Suite;
use crate::util::text::{counted, printable};
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

/// Check every case and setting, and that the model solution gets full marks
#[derive(Args)]
#[command(after_help = "Example:\n  c4grade case verify --task replay --model solution.c")]
pub struct Verify {
    /// The task [default: all]
    #[arg(long, value_name = "T")]
    task: Option<String>,
    /// The model solution [default: `model` in task.toml]
    #[arg(long, value_name = "FILE", requires = "task")]
    model: Option<PathBuf>,
}

impl Verify {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let (origin, machine) = (common.origin()?, common.plain_machine()?);
        let mut has_faults = false;
        for task in origin.tasks_or(self.task.as_deref())? {
            let (suite, mut faults) = Suite::inspect(&common.course(&machine)?, &task)?;
            faults.extend(verify::faults(&suite));
            let of_model = match Model::find(&suite, self.model.as_deref()) {
                _ if suite.cases.is_empty() => "the model was not run",
                Ok(None) => "no model solution is named, so that check was skipped",
                Ok(Some(model)) => {
                    machine.compiler()?;
                    let own = verify::model_faults(&*machine, &suite, &model);
                    faults.extend_from_slice(&own);
                    if own.is_empty() {
                        "the model gets full marks"
                    } else {
                        "the model does not get full marks"
                    }
                }
                Err(cause) => {
                    faults.push(format!("{cause:#}"));
                    "the model was not run"
                }
            };
            verify::warnings(&suite).iter().for_each(|w| {
                output::say(format!("{} {}", paint(WARNING, "warning:"), printable(w)))
            });
            faults.iter().for_each(|fault| {
                output::say(format!("{} {}", paint(BAD, "fault:"), printable(fault)))
            });
            let verdict = match faults.len() {
                0 => paint(
                    GOOD,
                    format!("{} and the settings are valid", counted(suite.cases.len(), "case")),
                ),
                count => paint(BAD, counted(count, "fault")),
            };
            output::say(format!("{task}: {verdict}; {of_model}"));
            has_faults |= !faults.is_empty();
        }
        Ok(Outcome::failed_if(has_faults))
    }
}
