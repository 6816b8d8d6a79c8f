//! `c4grade init`.

use super::{Exit, output};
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
    pub fn run(self) -> Result<Exit> {
        let suite = Origin::BuiltIn;
        let root = self.dir.join("cases");
        if let Some(taken) =
            suite.tasks().iter().map(|task| root.join(task)).find(|folder| folder.exists())
        {
            refuse!(
                "{}: it exists already, and nothing is overwritten; choose another folder",
                taken.display()
            );
        }
        for task in suite.tasks() {
            for file in suite.case_files(&task)? {
                files::create(&root.join(&task).join(file.path), &file.bytes)?;
            }
            // Last, since it is what makes the folder a task.
            files::create(
                &root.join(&task).join(SETTINGS_FILE),
                suite.settings_files(&task)?.task.text.as_bytes(),
            )?;
        }
        output::say(format!(
            "Wrote the built-in suite to {}. Commands run in {} now use it.\n\
             Its hidden cases are published; `c4grade case generate --replace-hidden` makes private ones.",
            root.display(),
            self.dir.display()
        ));
        Ok(Exit::Done)
    }
}
