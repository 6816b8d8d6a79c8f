//! `c4grade case add`.

use super::{Destination, commit};
use crate::author::draft::{Draft, Naming};
use crate::author::verify;
use crate::cli::input::Exactness;
use crate::cli::options::Common;
use crate::cli::{Exit, output};
use crate::report::style;
use crate::report::text::section;
use crate::suite::settings::{Rules, are_arguments};
use crate::suite::{Input, Stated, Suite, Test, Way};
use crate::util::problem::{bad_input, refuse};
use crate::util::{files, text};
use anyhow::Result;
use clap::Args;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const SHOWN_BYTES: usize = 4000;

/// Validate an input, show its expected result, and add it as a case
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade case add --group vertical --moves \"7 0 7 0 7 0 7\"
  c4grade case add board.txt --task score --group pairs --name corner-pair --public
  c4grade case add typed.txt --task height --dialogue
  c4grade case add empty.in --task head --given notes.txt --status 1 -- -n 0 notes.txt")]
pub struct Add {
    /// The input file [default: stdin]
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// The input as a list, with spaces or commas where its lines break
    #[arg(long, conflicts_with_all = ["file", "exact"], value_name = "LIST")]
    moves: Option<String>,
    /// The task [default: replay, or the only one]
    #[arg(long, value_name = "T")]
    task: Option<String>,
    /// The case's name [default: what it tests]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    exactness: Exactness,
    /// A file to put in the program's working directory; may be repeated
    #[arg(long, value_name = "FILE")]
    given: Vec<PathBuf>,
    /// A file that the program must leave, as the reference does; may be repeated. Where the task
    /// has no reference, it is read from this path
    #[arg(long, value_name = "FILE")]
    wanted: Vec<PathBuf>,
    /// The exit status that the program must have
    #[arg(long, value_name = "N")]
    status: Option<u8>,
    /// The expected output, to store with the case [default: the reference's, at each run]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Type the input to the reference a line at a time, and store all that is said as a dialogue
    #[arg(long, conflicts_with_all = ["answer", "exact"])]
    dialogue: bool,
    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    args: Vec<String>,
}

impl Add {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let mut draft = Draft::new(common.plain_course()?.suite(self.task.as_deref())?)?;
        let suite = &draft.suite;
        let mut test = Test::new(self.input(suite)?, self.stated(suite)?);
        if self.dialogue {
            test = suite
                .definition
                .task
                .dialogue(&test)
                .map_err(|cause| bad_input!("the case was not added: {cause:#}"))?;
        } else if suite.has_referee() {
            test.stated.stdout.get_or_insert_default();
        }
        if let Some(same) = suite.case_with(&test.input) {
            refuse!("{} has this input already, so nothing was added", same.path.display());
        }
        if !suite.can_answer(&test) {
            refuse!("`{}` has no reference to work out the answer; pass --answer FILE", suite.name);
        }
        if let Some(cause) =
            verify::test_fault(suite, &test).or_else(|| verify::stale_answer(suite, &test))
        {
            refuse!("the case was not added, since {cause}");
        }
        let expected = expected_in_words(suite, &test);
        let place = self.destination.place(&mut draft)?;
        let unfairness = draft.suite.unfair_case(place.group, &test);
        let naming = self.name.as_deref().map_or(Naming::Features(&[]), Naming::Given);
        draft.add(place, naming, test, self.exactness.holds_for(&self.file))?;
        output::say(expected);
        commit(draft)?;
        if let Some(unfairness) = unfairness {
            output::say(style::warning(&unfairness));
        }
        Ok(Exit::Done)
    }

    fn input(&self, suite: &Suite) -> Result<Input> {
        if !are_arguments(&self.args) {
            refuse!("the arguments are over the limit of 64 KB; put some of that in the input");
        }
        let stdin = match &self.moves {
            None => self.exactness.read(suite, &self.file)?,
            Some(list) => {
                let words: Vec<&str> =
                    list.split([' ', ',', '\n']).filter(|word| !word.is_empty()).collect();
                let stdin = suite.stdin_from(words.join("\n").into(), false);
                stdin
                    .map_err(|error| bad_input!("--moves, move {}: {}", error.line, error.cause))?
            }
        };
        let mut files = BTreeMap::new();
        for path in &self.given {
            if files.insert(name_in_folder(path)?, files::read(path)?).is_some() {
                refuse!("--given {}: another file has the same name; rename one", path.display());
            }
        }
        Ok(Input { args: self.args.clone(), stdin, files, ..Input::default() })
    }

    fn stated(&self, suite: &Suite) -> Result<Stated> {
        let mut stated = Stated { status: self.status.map(i32::from), ..Stated::default() };
        if suite.settings.rules() != Rules::Custom
            && (self.answer.is_some() || !self.wanted.is_empty())
        {
            refuse!(
                "what `{}` expects comes from its rules; leave out --answer and --wanted",
                suite.name
            );
        }
        if let Some(path) = &self.answer {
            let bytes = files::read(path)?;
            stated.stdout = Some(if self.exactness.holds_for(&self.file) {
                bytes
            } else {
                text::decode(&bytes).into()
            });
        }
        for path in &self.wanted {
            let contents =
                if suite.settings.has_reference() { None } else { Some(files::read(path)?) };
            stated.files.insert(name_in_folder(path)?, contents);
        }
        Ok(stated)
    }
}

fn name_in_folder(path: &Path) -> Result<String> {
    let name = path.file_name().and_then(|name| name.to_str());
    Ok(name
        .ok_or_else(|| {
            bad_input!("{}: that is no name for a file; name the file itself", path.display())
        })?
        .into())
}

fn expected_in_words(suite: &Suite, test: &Test) -> String {
    if let Way::Dialogue(dialogue) = &test.input.way {
        return section(
            "The dialogue",
            &text::excerpt(dialogue.write(&test.input.stdin), SHOWN_BYTES),
            usize::MAX,
        );
    }
    let Ok(expected) = suite.expected(test) else { return String::new() };
    let mut words =
        section("Expected output", &text::excerpt(&expected.stdout, SHOWN_BYTES), usize::MAX);
    for (name, contents) in &expected.files {
        words += &section(
            &format!("Expected in {}", text::one_line(name)),
            &text::excerpt(contents, SHOWN_BYTES),
            usize::MAX,
        );
    }
    words
}
