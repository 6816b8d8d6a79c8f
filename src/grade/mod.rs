//! The pipeline that `check` and `grade` share: from one program to its result.

pub mod examiner;
pub mod feedback;
mod judge;
pub mod marks;

use crate::c::{Sources, tokens};
use crate::exec::Executor;
use crate::exec::sandbox::Role;
use crate::grade::examiner::{Examiner, Trial};
use crate::grade::feedback::Search;
use crate::results::{CaseResult, GroupResult, SourceRecord, Status, TaskResult, Verdict};
use crate::suite::{Case, Question, Suite};
use crate::util::text;
use anyhow::Result;
use std::borrow::Cow;

const SHOWN_SOURCE_BYTES: usize = 60_000;

/// What a student handed in.
pub struct Work {
    pub file: String,
    pub bytes: Vec<u8>,
    /// Absent for a ready executable.
    pub source: Option<Sources>,
}

/// Which inputs a program is put to.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Public,
    All,
    Case(&'a Case),
    Input(&'a Question),
}

/// A result with nothing run, and no score yet.
pub fn blank(suite: &Suite, status: Status) -> TaskResult {
    let (task, max_score, total) = (suite.name.clone(), suite.max_score(), suite.cases.len());
    TaskResult { task, status, max_score, total, ..TaskResult::default() }
}

/// Never fails: the harness's own trouble with this one program becomes the status `error`.
pub fn assess(
    executor: &dyn Executor,
    suite: &Suite,
    work: &Work,
    scope: Scope,
    search: Option<Search>,
) -> TaskResult {
    let text = work.source.as_ref().map(Sources::text);
    let mut result = blank(suite, Status::Graded);
    result.total = match scope {
        Scope::Public => suite.cases.iter().filter(|case| !case.is_hidden()).count(),
        Scope::All => suite.cases.len(),
        Scope::Case(_) | Scope::Input(_) => 1,
    };
    result.source = Some(SourceRecord {
        file: text::one_line(&work.file),
        hash: blake3::hash(&work.bytes).to_string(),
        shape: text.as_deref().and_then(tokens::shape),
        text: text.as_ref().map(|text| text::excerpt(text, SHOWN_SOURCE_BYTES)),
    });
    match prepare(executor, suite, work, &mut result) {
        Ok(None) => result.status = Status::CompileError,
        Ok(Some(examiner)) => {
            let trials = match scope {
                Scope::Public | Scope::All => examiner.sit(matches!(scope, Scope::All)),
                Scope::Case(case) => vec![examiner.ask_case(case, None)],
                Scope::Input(question) => vec![examiner.ask(Cow::Borrowed(question), None)],
            };
            tally(&mut result, suite, &trials);
            let explores = matches!(scope, Scope::Public | Scope::All);
            let subject =
                feedback::Subject { executor, examiner: &examiner, source: work.source.as_ref() };
            subject.explain(&mut result, trials, explores, search);
        }
        Err(cause) => record_error(&mut result, &format!("{cause:#}")),
    }
    if result.passed * 2 < result.total {
        result.looks_like = text.and_then(|text| suite.task.mistaken_for(&text)).map(String::from);
    }
    if result.looks_like.is_some() {
        // Any other cause would only mislead.
        result.diagnoses.clear();
        result.groups.iter_mut().for_each(|group| group.hint = None);
    }
    result
}

/// `None` if the work cannot be made into a program; the result then says why.
pub fn prepare<'a>(
    executor: &dyn Executor,
    suite: &'a Suite,
    work: &Work,
    result: &mut TaskResult,
) -> Result<Option<Examiner<'a>>> {
    let runner = match &work.source {
        Some(source) => {
            let built = executor.build(source, &suite.settings.compile.flags, Role::Student)?;
            result.compiler_messages = built.messages;
            result.notes.extend(built.hints);
            result.flags.extend(
                built
                    .first_error
                    .map(|error| format!("it does not compile: {}", text::shortened(&error, 100))),
            );
            built.runner
        }
        None => match executor.load(work.bytes.clone(), Role::Student) {
            Ok(runner) => Some(runner),
            Err(cause) => {
                let note = format!("{} cannot be run: {cause}.", text::one_line(&work.file));
                result.flags.push(format!("it does not compile: {}", text::shortened(&note, 100)));
                result.notes.push(note);
                None
            }
        },
    };
    Ok(runner.map(|runner| Examiner { suite, runner }))
}

fn tally(result: &mut TaskResult, suite: &Suite, trials: &[Trial]) {
    let is_pass = |trial: &&Trial| trial.verdict() == Verdict::Pass;
    let name = |trial: &Trial| trial.case.map_or("input".into(), |case| case.name.clone());
    result.cases =
        trials.iter().map(|t| CaseResult { name: name(t), verdict: t.verdict() }).collect();
    result.passed = trials.iter().filter(is_pass).count();
    let marks = suite.group_marks();
    for (index, group) in suite.settings.groups.iter().enumerate() {
        let own =
            || trials.iter().filter(|trial| trial.case.is_some_and(|case| case.group == index));
        let (name, passed, total) =
            (group.name.clone(), own().filter(is_pass).count(), own().count());
        if total > 0 {
            result.groups.push(GroupResult {
                name,
                marks: marks[index],
                format: own().filter(|trial| trial.verdict() == Verdict::Format).count(),
                score: None,
                passed,
                total,
                hint: None,
            });
        }
    }
    if let Some(trial) = trials.iter().find(|trial| trial.verdict() == Verdict::Error) {
        record_error(result, &format!("{}: {}", name(trial), trial.judgement.for_staff));
    }
}

pub fn record_error(result: &mut TaskResult, cause: &str) {
    result.status = Status::Error;
    result.flags.push(text::printable(cause));
    result.notes.push(
        "The grader itself failed, so there is no score yet. This is not counted against you."
            .into(),
    );
}
