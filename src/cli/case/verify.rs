//! `c4grade case verify`.

use crate::author::model::Model;
use crate::author::verify;
use crate::cli::options::Common;
use crate::cli::{Exit, output};
use crate::exec::machine::Machine;
use crate::report::style::{BAD, GOOD, WARNING, paint};
use crate::suite::{Inspection, Suite};
use crate::util::text::{counted, printable};
use anyhow::Result;
use clap::Args;
use std::collections::HashSet;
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
    pub fn run(self, common: &Common) -> Result<Exit> {
        let machine = common.plain_machine()?;
        let course = common.course(&machine)?;
        let mut has_faults = false;
        for task in course.origin.tasks_or(self.task.as_deref())? {
            let Inspection { suite, mut faults } = Suite::inspect(&course, &task)?;
            faults.extend(verify::faults(&suite));
            let on_model = self.check_model(&machine, &suite, &mut faults)?;
            for warning in verify::warnings(&suite) {
                output::say(format!("{} {}", paint(WARNING, "warning:"), printable(warning)));
            }
            for fault in &faults {
                output::say(format!("{} {}", paint(BAD, "fault:"), printable(fault)));
            }
            let verdict = match faults.len() {
                0 => paint(
                    GOOD,
                    format!("{} and the settings are valid", counted(suite.cases.len(), "case")),
                ),
                count => paint(BAD, counted(count, "fault")),
            };
            output::say(format!("{task}: {verdict}; {on_model}"));
            let can_run = !suite.cases.is_empty() && machine.compiler().is_ok();
            if let Some(score) =
                can_run.then(|| verify::empty_main_score(&*machine, &suite)).flatten()
            {
                output::say(format!(
                    "  An empty `main` would earn {score} of {}.",
                    suite.max_score()
                ));
            }
            has_faults |= !faults.is_empty();
        }
        Ok(Exit::failed_if(has_faults))
    }

    /// Adds the model's faults, and says in a few words how it did.
    fn check_model(
        &self,
        machine: &Machine,
        suite: &Suite,
        faults: &mut Vec<String>,
    ) -> Result<&'static str> {
        let model = match Model::find(suite, self.model.as_deref()) {
            _ if suite.cases.is_empty() => return Ok("the model was not run"),
            Ok(None) => return Ok("no model solution is named, so that check was skipped"),
            Ok(Some(model)) => model,
            Err(cause) => {
                faults.push(format!("{cause:#}"));
                return Ok("the model was not run");
            }
        };
        machine.compiler()?;
        let own = verify::model_faults(machine, suite, &model);
        let words = if own.is_empty() {
            "the model gets full marks"
        } else {
            "the model does not get full marks"
        };
        // Where the model is the reference, a case that is at fault would be listed twice.
        let places: HashSet<String> = faults.iter().map(|fault| place_of(fault).into()).collect();
        faults.extend(own.into_iter().filter(|fault| !places.contains(place_of(fault))));
        Ok(words)
    }
}

fn place_of(fault: &str) -> &str {
    fault.split(": ").next().unwrap_or(fault)
}
