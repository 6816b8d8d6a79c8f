//! `c4grade case add`.

use super::{Destination, announce, editable};
use crate::cli::options::Common;
use crate::cli::{Outcome, check, output};
use crate::report::style;
use crate::report::text::section;
use crate::suite::Question;
use crate::util::problem::{bad_input, refuse};
use crate::util::text;
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

/// Validate an input, show its expected result, and add it as a case
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade case add --group vertical --moves \"7 0 7 0 7 0 7\"
  c4grade case add board.txt --task score --group pairs --name corner-pair --public")]
pub struct Add {
    /// The input file [default: stdin]
    file: Option<PathBuf>,
    /// The input as a list, with spaces or commas where its lines break
    #[arg(long, conflicts_with = "file", value_name = "LIST")]
    moves: Option<String>,
    /// The task [default: replay, or the only one]
    #[arg(long, value_name = "T")]
    task: Option<String>,
    /// The case's name [default: what it tests]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

impl Add {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let mut suite = editable(common, self.task.as_deref())?;
        let question =
            match &self.moves {
                None => check::question(&suite, &self.file.unwrap_or("-".into()))?,
                Some(list) => {
                    let words: Vec<&str> =
                        list.split([' ', ',', '\n']).filter(|word| !word.is_empty()).collect();
                    let input = suite.task.clean(&words.join("\n"));
                    Question::new(input.map_err(|error| {
                        bad_input!("--moves, move {}: {}", error.line, error.cause)
                    })?)
                }
            };
        if let Some(same) = suite.with_input(&question.input) {
            refuse!("{} has this input already, so nothing was added", same.path.display());
        }
        let answers = question.answers(&*suite.task).map_err(|cause| {
            bad_input!("the reference fails on this input, so it was not added: {cause}")
        })?;
        let expected = section("Expected output", &text::excerpt(&answers[0], 4000), usize::MAX);
        let place = self.destination.place(&mut suite)?;
        let doubt =
            suite.task.doubt_case(&suite.settings.groups[place.group].name, &question.input);
        let name = suite.add(place, self.name.as_deref(), &[], question)?.name.clone();
        output::say(expected);
        announce(&suite, &name)?;
        doubt.iter().for_each(|doubt| output::say(style::warning(doubt)));
        Ok(Outcome::Done)
    }
}
