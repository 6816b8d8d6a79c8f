//! From one program to its verdicts.

mod build;
mod conversation;
pub mod judge;
mod tally;
mod tester;
mod unit_tests;
mod variation;

pub use build::{build, compile, make, recipe};
pub use tester::{Allowance, BRIEF, JudgedRun, Tester};

use crate::c::{Sources, tokens};
use crate::exec::{Built, Executor};
use crate::results::{Outcome, Reason, SourceFile, SourceRecord, Status};
use crate::suite::{Case, Suite, Test};
use crate::util::text;
use std::borrow::Cow;

const SHOWN_SOURCE_BYTES: usize = 60_000;

/// What a student handed in.
pub struct Work {
    pub file: String,
    pub bytes: Vec<u8>,
    /// Absent for a ready executable.
    pub source: Option<Sources>,
}

/// Which tests a program is run on.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Public,
    All,
    Case(&'a Case),
    Input(&'a Test),
}

impl<'a> Scope<'a> {
    fn count(self, suite: &Suite) -> usize {
        match self {
            Scope::Public => suite.public_cases().len(),
            Scope::All => suite.cases.len(),
            Scope::Case(_) | Scope::Input(_) => 1,
        }
    }

    fn run(self, tester: &Tester<'a>) -> Vec<JudgedRun<'a>> {
        match self {
            Scope::Public => tester.run_cases(tester.suite.public_cases()),
            Scope::All => tester.run_cases(&tester.suite.cases),
            Scope::Case(case) => vec![tester.run_case(case, Allowance::Full)],
            Scope::Input(test) => vec![tester.run(Cow::Borrowed(test), Allowance::Full)],
        }
    }
}

/// An outcome with nothing run.
pub fn blank(suite: &Suite, status: Status) -> Outcome {
    Outcome {
        task: suite.name.clone(),
        status,
        worth: suite.max_score(),
        total: suite.cases.len(),
        ..Outcome::default()
    }
}

/// A program that has been through its tests.
pub struct Tested<'a> {
    pub outcome: Outcome,
    /// Without its runner, which the tester has.
    pub built: Built,
    /// Absent if the program was not built.
    pub tester: Option<Tester<'a>>,
    pub runs: Vec<JudgedRun<'a>>,
}

/// Never fails: the harness's own trouble with this one program becomes the status `error`. If any
/// case is run, `on_verdicts` gets the verdicts before any is run again.
pub fn test<'a>(
    executor: &dyn Executor,
    suite: &'a Suite,
    work: &Work,
    scope: Scope<'a>,
    on_verdicts: &mut dyn FnMut(&Outcome),
) -> Tested<'a> {
    let mut outcome = blank(suite, Status::Graded);
    outcome.hint_level = suite.settings.feedback.hints;
    outcome.total = scope.count(suite);
    outcome.source = Some(source_record(work));
    let mut built = build(executor, suite, work).unwrap_or_else(|cause| {
        record_error(&mut outcome, &format!("{cause:#}"));
        Built::default()
    });
    outcome.compiler_messages = built.messages.clone();
    let tester = built.runner.take().map(|runner| Tester { suite, runner });
    let mut runs = Vec::new();
    if let Some(tester) = &tester {
        runs = scope.run(tester);
        tally::tally(&mut outcome, suite, &runs);
        on_verdicts(&outcome);
        variation::flag_variation(&mut outcome, tester, &runs);
    } else if outcome.status != Status::Error {
        outcome.status = Status::CompileError;
    }
    let error = built.first_error().map(|error| text::shortened(&error, 100));
    let what = if tester.is_some() { "a part of it" } else { "it" };
    outcome.flags.extend(
        error.map(|error| Reason::Notice.flag(format!("{what} does not compile: {error}"))),
    );
    outcome
        .flags
        .extend(built.doubt.as_ref().map(|words| Reason::UnseenBuild.flag(text::one_line(words))));
    Tested { outcome, built, tester, runs }
}

/// For a fault of the harness, which leaves no score.
pub fn record_error(outcome: &mut Outcome, cause: &str) {
    outcome.status = Status::Error;
    outcome.flags.push(Reason::Error.flag(text::printable(cause)));
    outcome.notes.push(
        "The grader itself failed, so there is no score yet. This is not counted against you."
            .into(),
    );
}

fn source_record(work: &Work) -> SourceRecord {
    let mut record = SourceRecord {
        file: text::one_line(&work.file),
        hash: blake3::hash(&work.bytes).to_string(),
        ..SourceRecord::default()
    };
    let Some(sources) = &work.source else { return record };
    let texts: Vec<String> = sources.files().iter().map(|(_, bytes)| text::decode(bytes)).collect();
    record.shape = tokens::shape(&texts.join("\n"));
    record.name = text::one_line(sources.name());
    record.text = Some(text::excerpt(&texts[0], SHOWN_SOURCE_BYTES));
    for ((name, bytes), text) in
        sources.files().iter().zip(&texts).skip(1).filter(|((_, bytes), _)| text::is_text(bytes))
    {
        record.more_files.push(SourceFile {
            name: text::one_line(name),
            hash: blake3::hash(bytes).to_string(),
            text: text::excerpt(text, SHOWN_SOURCE_BYTES),
        });
    }
    record
}
