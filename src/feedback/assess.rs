//! The pipeline that `check` and `grade` share: a program's verdicts, and then their causes.

use super::reproduce::name_program;
use super::{Effort, Subject, appeals, compile};
use crate::c::Language;
use crate::exec::Executor;
use crate::grade::{self, Allowance, BRIEF, Scope, Tested, Tester, Work};
use crate::results::{Diagnosis, Outcome, Reason, Verdict};
use crate::suite::Suite;
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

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
    if !is_called(name, &suite.settings.submission.file) && !suite.deliverable().has_several_files()
    {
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
    let stated = grade::recipe(suite, work);
    let replaced = stated.iter().flat_map(|recipe| &recipe.sources.replaced);
    outcome.notes.extend(replaced.map(|path| {
        format!("Your {} differs from the task's own, which was used in its place. Put your changes in another file.", text::one_line(path))
    }));
    let recipe = if suite.settings.build.is_some() { built.seen.as_ref() } else { stated.as_ref() };
    let compile_error = compile::diagnose(stated.as_ref().map(|own| &own.sources), &built);
    let mendable = recipe
        .filter(|own| !matches!(effort, Effort::Quick) && own.sources.language() == Language::C);
    let mended = mendable.zip(built.errors.first()).and_then(|(own, error)| {
        // Where no whole program is built, a mend only has to compile.
        let is_whole = suite.needs_main() && suite.settings.build.is_none();
        compile::mend(executor, own, is_whole, error)
    });
    if let Some(tester) = &tester {
        if matches!(scope, Scope::All) {
            appeals::keep_outputs(&mut outcome, suite, &runs);
            let has_passed = outcome.passed == outcome.total;
            outcome.strays = has_passed && !matches!(effort, Effort::Quick) && strays(tester);
        }
        let subject = Subject::new(executor, tester, recipe);
        let feedback = match scope {
            Scope::Public | Scope::All => subject.explain(runs, effort),
            Scope::Case(_) | Scope::Input(_) => subject.explain_one(&runs, effort),
        };
        feedback.add_to(&mut outcome);
        drop_needless_hints(&mut outcome);
    }
    outcome.diagnoses.splice(0..0, mended.or(compile_error));
    note_other_task(&mut outcome, suite, work);
    outcome
}

/// The built-in tasks' cases have been audited already.
fn strays(tester: &Tester) -> bool {
    let suite = tester.suite;
    let probes = match suite.learned() {
        _ if suite.definition.rulebook.is_some() => &[],
        Some(learned) => learned.probes(suite),
        None => suite.probes().unwrap_or_default(),
    };
    let runs = probes.iter().map(|test| tester.run(Cow::Borrowed(test), Allowance::AtMost(BRIEF)));
    runs.take_while(|run| !run.is_stopped_early)
        .any(|run| run.is_failure() && !run.is_rounding(suite))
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
