//! `c4grade new`.

use super::case::{audit, findings};
use super::options::Common;
use super::{Exit, output};
use crate::author::audit::{Findings, Order};
use crate::author::import::{self, ImportRequest};
use crate::author::model::Model;
use crate::author::verify;
use crate::c::Language;
use crate::exec::machine::Machine;
use crate::games;
use crate::suite::{Course, Origin, Suite, Test};
use crate::util::problem::refuse;
use crate::util::text::{self, counted};
use crate::util::{files, shutdown};
use anyhow::{Context, Result};
use clap::Args;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

/// Where fewer catch every mutant, others are added, so that one slip does not cost too much.
const FEWEST_HIDDEN: usize = 8;

/// Start a task from your solution and a sample input or two
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade new sum --from solution.c smallest.txt largest.txt
  c4grade new sum --from solution.c < sample.txt")]
pub struct New {
    /// The task's name. Students hand in TASK.c
    task: String,
    /// A right program, which gives every answer
    #[arg(long, value_name = "FILE")]
    from: PathBuf,
    /// Inputs, which become the public cases. New ones stay within their ranges, so give a small and a large one [default: stdin]
    #[arg(default_value = "-", hide_default_value = true)]
    samples: Vec<PathBuf>,
}

impl New {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let destination = common.named_cases().unwrap_or(Path::new("cases"));
        let folder = destination.join(&self.task);
        if folder.exists() {
            refuse!(
                "{}: it exists already, and nothing is overwritten; choose another name",
                folder.display()
            );
        }
        files::read(&self.from)?;
        let samples = self.samples()?;
        let machine = common.plain_machine()?;
        // The suite is grown elsewhere, so that a failure leaves nothing behind.
        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let trial = scratch.path().join("cases");
        let _cleanup = shutdown::Cleanup::new(move || drop(scratch));
        import::start(&self.request(&trial), &samples, &[])?;
        let course = Course {
            origin: Origin::Folder(trial),
            executor: machine.clone(),
            built_in: games::definition,
        };
        let suite = Suite::load(&course, &self.task)?;
        let found = self.audit(&machine, &suite)?;
        let hidden = grown(&suite, &found);
        import::start(&self.request(destination), &samples, &hidden)?;
        output::say(self.account(&suite, &found, &hidden, &folder));
        Ok(Exit::Done)
    }

    fn request<'a>(&'a self, destination: &'a Path) -> ImportRequest<'a> {
        ImportRequest {
            source: &self.from,
            destination,
            task: Some(&self.task),
            file: None,
            reference: None,
        }
    }

    fn samples(&self) -> Result<Vec<Test>> {
        let mut samples: Vec<Test> = Vec::new();
        for path in &self.samples {
            if path == Path::new("-") && std::io::stdin().is_terminal() {
                output::remark("Type a sample input, and then Ctrl-D on a line of its own.");
            }
            let test = Test::plain(text::with_last_newline(&text::decode(&files::read(path)?)));
            if samples.iter().all(|own| own.input != test.input) {
                samples.push(test);
            }
        }
        Ok(samples)
    }

    fn audit(&self, machine: &Machine, suite: &Suite) -> Result<Findings> {
        let model = Model::find(suite, Some(&self.from))?.context("a named model is found")?;
        let is_c = Language::of(&self.from.to_string_lossy()) == Some(Language::C);
        if is_c {
            model.tester(machine, suite)?;
        }
        for case in &suite.cases {
            if let Some(cause) = verify::test_fault(suite, &case.test) {
                let own =
                    suite.folder().join(suite.settings.custom().reference.unwrap_or_default());
                let cause = cause.replace(&*own.to_string_lossy(), &self.from.to_string_lossy());
                let input = text::shortened(&text::one_line(&case.test.input.stdin), 60);
                refuse!("nothing was written: the sample is `{input}`, and {cause}");
            }
        }
        if !is_c {
            return Ok(Findings::default());
        }
        audit::with_progress(machine, suite, Order::USUAL, &|audit| audit.mutants(&model))
    }

    fn account(&self, suite: &Suite, found: &Findings, hidden: &[Test], folder: &Path) -> String {
        let mut text = format!(
            "Wrote {}, with {} and {}.\n{}",
            folder.display(),
            counted(suite.cases.len(), "public case"),
            counted(hidden.len(), "hidden case"),
            findings::shape(suite)
        );
        for (test, number) in hidden.iter().zip(1..) {
            text +=
                &format!("\nhidden/tests/grown-{number}\n{}", findings::test_in_words(suite, test));
        }
        let is_caught = |at: &usize| found.proposals.iter().any(|own| own.failed_by.contains(at));
        let left = (0..found.passing.len()).filter(|at| !is_caught(at)).count();
        let all = found.caught_by_public + found.passing.len();
        if all > 0 {
            text += &format!(
                "\nThey catch {} of {} of your solution.\n",
                all - left,
                counted(all, "mutant")
            );
        }
        let task = text::shell_word(&self.task);
        text + &format!(
            "\nTo look over:\n\
             1. Does your handout allow each input, and is each answer right? Delete a case's file if not.\n\
             2. Does it allow more than these ranges? Add such an input with `c4grade case add --task {task} FILE`,\n   \
                and then run `c4grade case audit --task {task} --add`, which also lists the mutants that are left.\n\
             3. {}: the file's name, the marks, and how outputs are compared.\n\
             Then `c4grade export student-kit` packs it for students.",
            folder.join(crate::suite::SETTINGS_FILE).display()
        )
    }
}

/// What the audit proposes, and then inputs that go another way, and then any.
fn grown(suite: &Suite, found: &Findings) -> Vec<Test> {
    let mut tests = Vec::from_iter(found.proposals.iter().map(|own| own.test.clone()));
    let any = suite.learned().into_iter().flat_map(|own| own.probes(suite));
    for test in found.novel.iter().chain(any) {
        if tests.len() < FEWEST_HIDDEN && tests.iter().all(|own| own.input != test.input) {
            tests.push(test.clone());
        }
    }
    tests
}
