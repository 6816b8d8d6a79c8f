//! The pipeline that `check` and `grade` share: from one program to its result.

pub mod feedback;
pub mod judge;
pub mod marks;
mod schedule;
mod tally;
mod tester;
#[cfg(test)]
mod tests;
mod variation;

pub use feedback::reproduce::name_program;
pub use feedback::{Effort, Search};
pub use tester::{Allowance, JudgedRun, Tester};

use crate::c::{Sources, tokens};
use crate::exec::{Built, Executor, Role};
use crate::results::{Diagnosis, SourceFile, SourceRecord, Status, TaskResult, Verdict};
use crate::suite::{Case, Suite, Test};
use crate::util::{pattern, text};
use anyhow::Result;
use feedback::Subject;
use regex_lite::Regex;
use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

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

/// A result with nothing run, and no score yet.
pub fn blank(suite: &Suite, status: Status) -> TaskResult {
    TaskResult {
        task: suite.name.clone(),
        status,
        max_score: suite.max_score(),
        total: suite.cases.len(),
        ..TaskResult::default()
    }
}

/// Never fails: the harness's own trouble with this one program becomes the status `error`.
pub fn assess(
    executor: &dyn Executor,
    suite: &Suite,
    work: &Work,
    scope: Scope,
    effort: Effort,
) -> TaskResult {
    let mut result = assess_in_steps(executor, suite, work, scope, effort, &mut |_| {});
    let name = work.file.rsplit('/').next().unwrap_or_default();
    let submission = &suite.settings.submission;
    if !is_called(name, &submission.file) && submission.files.is_empty() {
        name_program(&mut result, name);
    }
    result
}

/// Canvas numbers a second upload, so its `connect-1.c` is still `connect.c` to the student.
fn is_called(name: &str, wanted: &str) -> bool {
    static NUMBER: LazyLock<Regex> = pattern!(r"-\d+(\.\w+)$");
    name == wanted || NUMBER.replace(name, "$1") == wanted
}

/// As [`assess`], but if any case is run, `on_verdicts` gets the result before the search for
/// causes. Its commands name no file until [`name_program`] is called.
pub fn assess_in_steps(
    executor: &dyn Executor,
    suite: &Suite,
    work: &Work,
    scope: Scope,
    effort: Effort,
    on_verdicts: &mut dyn FnMut(&TaskResult),
) -> TaskResult {
    let mut result = blank(suite, Status::Graded);
    result.hint_level = suite.settings.feedback.hints;
    result.total = scope.count(suite);
    result.source = Some(source_record(work));
    match build(executor, suite, work) {
        Ok(mut built) => {
            let runner = built.runner.take();
            record_build(&mut result, built);
            match runner {
                Some(runner) => {
                    let program = work.source.as_ref().map(|own| suite.whole_program(own));
                    let subject = Subject {
                        executor,
                        tester: &Tester { suite, runner },
                        sources: program.as_ref(),
                        monitor: OnceLock::new(),
                    };
                    test_and_explain(&mut result, &subject, scope, effort, on_verdicts);
                }
                None => result.status = Status::CompileError,
            }
        }
        Err(cause) => record_error(&mut result, &format!("{cause:#}")),
    }
    note_other_task(&mut result, suite, work);
    result
}

/// Compiles or loads the work. An `Err` is the machine's fault.
pub fn build(executor: &dyn Executor, suite: &Suite, work: &Work) -> Result<Built> {
    let compile = &suite.settings.compile;
    if let Some(own) = &work.source {
        return executor.build(
            &suite.whole_program(own).forbidding(&compile.forbid),
            &compile.flags,
            Role::Student,
        );
    }
    let loaded = if compile.provided.is_empty() && compile.forbid.is_empty() {
        executor.load(work.bytes.clone(), Role::Student)
    } else {
        Err("this task needs your source, and not an executable".into())
    };
    Ok(match loaded {
        Ok(runner) => Built { runner: Some(runner), ..Built::default() },
        Err(cause) => {
            let hint = format!("{} cannot be run: {cause}.", text::one_line(&work.file));
            Built { first_error: Some(hint.clone()), hints: vec![hint], ..Built::default() }
        }
    })
}

/// Leaves the result with no score, and says why.
pub fn record_error(result: &mut TaskResult, cause: &str) {
    result.status = Status::Error;
    result.flags.push(text::printable(cause));
    result.notes.push(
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
    for ((name, bytes), text) in sources.files().iter().zip(&texts).skip(1) {
        record.more_files.push(SourceFile {
            name: text::one_line(name),
            hash: blake3::hash(bytes).to_string(),
            text: text::excerpt(text, SHOWN_SOURCE_BYTES),
        });
    }
    record
}

fn record_build(result: &mut TaskResult, built: Built) {
    result.compiler_messages = built.messages;
    if !built.hints.is_empty() {
        result.diagnoses.push(Diagnosis {
            file: built.place.as_ref().map(|place| text::one_line(&place.file)),
            line: built.place.map(|place| place.line),
            ..Diagnosis::new(Diagnosis::COMPILE_ERROR, built.hints.join(" "))
        });
    }
    if let Some(error) = built.first_error {
        result.flags.push(format!("it does not compile: {}", text::shortened(&error, 100)));
    }
}

fn test_and_explain<'a>(
    result: &mut TaskResult,
    subject: &Subject<'a>,
    scope: Scope<'a>,
    effort: Effort,
    on_verdicts: &mut dyn FnMut(&TaskResult),
) {
    let runs = scope.run(subject.tester);
    tally::tally(result, subject.tester.suite, &runs);
    on_verdicts(result);
    if matches!(scope, Scope::All) {
        feedback::appeals::keep_outputs(result, subject.tester.suite, &runs);
    }
    variation::flag_variation(result, subject.tester, &runs);
    let feedback = match scope {
        Scope::Public | Scope::All => subject.explain(runs, effort),
        Scope::Case(_) | Scope::Input(_) => subject.explain_one(&runs, effort),
    };
    feedback.add_to(result);
    drop_needless_hints(result);
}

/// A hint is a guess. Hidden cases that fail as a shown input does most likely share its cause.
fn drop_needless_hints(result: &mut TaskResult) {
    let failures = result.failures.iter().chain(&result.smallest_failure);
    let shown: Vec<Verdict> =
        failures.filter(|failure| !failure.is_hidden()).map(|failure| failure.verdict).collect();
    for group in &mut result.groups {
        let folder = format!("hidden/{}/", group.name);
        let mut cases = result.cases.iter().filter(|case| case.name.starts_with(&folder));
        if cases.all(|case| case.verdict == Verdict::Pass || shown.contains(&case.verdict)) {
            group.hint = None;
        }
    }
}

fn note_other_task(result: &mut TaskResult, suite: &Suite, work: &Work) {
    let (Some(tutor), Some(sources)) = (&suite.definition.tutor, &work.source) else { return };
    if result.passed * 2 >= result.total {
        return;
    }
    let Some(other) = tutor.mistaken_for(&sources.text()) else { return };
    tracing::debug!("no diagnosis is given, since it seems to be written for `{other}`");
    result.looks_like = Some(other.into());
    result.diagnoses.retain(|said| said.mistake == Diagnosis::COMPILE_ERROR);
    result.smaller_faults.clear();
    for group in &mut result.groups {
        group.hint = None;
    }
}
