//! `c4grade init`.

use super::{Outcome, output};
use crate::suite::{Origin, SETTINGS_FILE};
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

/// Write the built-in suite to DIR/cases, for editing
#[derive(Args)]
#[command(after_help = "Example:\n  c4grade init my-course")]
pub struct Init {
    dir: PathBuf,
}

impl Init {
    pub fn run(self) -> Result<Outcome> {
        let (suite, root) = (Origin::BuiltIn, self.dir.join("cases"));
        if let Some(taken) =
            suite.tasks().iter().map(|task| root.join(task)).find(|folder| folder.exists())
        {
            refuse!(
                "{}: it exists already, and nothing is overwritten; choose another folder",
                taken.display()
            );
        }
        for task in suite.tasks() {
            for (name, bytes) in suite.case_files(&task)? {
                files::create(&root.join(&task).join(name), &bytes)?;
            }
            // Last, since it is what makes the folder a task.
            files::create(
                &root.join(&task).join(SETTINGS_FILE),
                suite.settings(&task)?.as_bytes(),
            )?;
        }
        output::say(format!(
            "Wrote the built-in suite to {}. Commands run in {} now use it.\n\
             Its hidden cases are published; `c4grade case generate --replace-hidden` makes private ones.",
            root.display(),
            self.dir.display()
        ));
        Ok(Outcome::Done)
    }
}
