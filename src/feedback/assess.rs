//! The pipeline that `check` and `grade` share: a program's verdicts, and then their causes.

use super::reproduce::name_program;
use super::{Effort, Subject, appeals, compile};
use crate::exec::Executor;
use crate::grade::{self, Scope, Tested, Work};
use crate::results::{Diagnosis, Outcome, Reason, Verdict};
use crate::suite::Suite;
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::sync::{LazyLock, OnceLock};

/// Never fails: the harness's own trouble with this one program becomes the status `error`.
pub fn assess(
    executor: &dyn Executor,
    suite: &Suite,
    work: &Work,
    scope: Scope,
    effort: Effort,
) -> Outcome {
    let mut outcome = assess_in_steps(executor, suite, work, scope, effort, &mut |_| {});
    let name = work.file.rsplit('/').next().unwrap_or_default();
    let submission = &suite.settings.submission;
    if !is_called(name, &submission.file) && submission.files.is_empty() {
        name_program(&mut outcome, name);
    }
    outcome
}

/// Canvas numbers a second upload, so its `connect-1.c` is still `connect.c` to the student.
fn is_called(name: &str, wanted: &str) -> bool {
    static NUMBER: LazyLock<Regex> = pattern!(r"-\d+(\.\w+)$");
    name == wanted || NUMBER.replace(name, "$1") == wanted
}

/// As [`assess`], but if any case is run, `on_verdicts` gets the outcome before the search for
/// causes. Its commands name no file until [`name_program`] is called.
pub fn assess_in_steps(
    executor: &dyn Executor,
    suite: &Suite,
    work: &Work,
    scope: Scope,
    effort: Effort,
    on_verdicts: &mut dyn FnMut(&Outcome),
) -> Outcome {
    let Tested { mut outcome, built, tester, runs } =
        grade::test(executor, suite, work, scope, on_verdicts);
    let program = work.source.as_ref().map(|own| suite.whole_program(own));
    let replaced = program.iter().flat_map(|program| &program.replaced);
    outcome.notes.extend(replaced.map(|path| {
        format!("Your {} differs from the task's own, which was used in its place. Put your changes in another file.", text::one_line(path))
    }));
    let compile_error = compile::diagnose(program.as_ref(), &built);
    let mended =
        program.as_ref().filter(|_| !matches!(effort, Effort::Quick)).and_then(|program| {
            compile::mend(executor, program, &suite.settings.compile.flags, built.error.as_ref()?)
        });
    outcome.diagnoses.extend(mended.or(compile_error));
    if let Some(tester) = &tester {
        if matches!(scope, Scope::All) {
            appeals::keep_outputs(&mut outcome, suite, &runs);
        }
        let subject =
            Subject { executor, tester, sources: program.as_ref(), monitor: OnceLock::new() };
        let feedback = match scope {
            Scope::Public | Scope::All => subject.explain(runs, effort),
            Scope::Case(_) | Scope::Input(_) => subject.explain_one(&runs, effort),
        };
        feedback.add_to(&mut outcome);
        drop_needless_hints(&mut outcome);
    }
    note_other_task(&mut outcome, suite, work);
    outcome
}

/// A hint is a guess. Hidden cases that fail as a shown input does most likely share its cause.
fn drop_needless_hints(outcome: &mut Outcome) {
    let failures = outcome.failures.iter().chain(&outcome.smallest_failure);
    let shown: Vec<Verdict> =
        failures.filter(|failure| !failure.is_hidden()).map(|failure| failure.verdict).collect();
    for group in &mut outcome.groups {
        let folder = format!("hidden/{}/", group.name);
        let mut cases = outcome.cases.iter().filter(|case| case.name.starts_with(&folder));
        if cases.all(|case| case.verdict == Verdict::Pass || shown.contains(&case.verdict)) {
            group.hint = None;
        }
    }
}

fn note_other_task(outcome: &mut Outcome, suite: &Suite, work: &Work) {
    let (Some(tutor), Some(sources)) = (&suite.definition.tutor, &work.source) else { return };
    if outcome.passed * 2 >= outcome.total {
        return;
    }
    let Some(other) = tutor.mistaken_for(&sources.text()) else { return };
    tracing::debug!("no diagnosis is given, since it seems to be written for `{other}`");
    outcome.looks_like = Some(other.into());
    outcome.flags.push(Reason::OtherTask.flag(format!("it looks like a program for `{other}`")));
    outcome.diagnoses.retain(|said| said.mistake == Diagnosis::COMPILE_ERROR);
    outcome.smaller_faults.clear();
    for group in &mut outcome.groups {
        group.hint = None;
    }
}
