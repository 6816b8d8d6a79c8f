//! Checks what loading a suite does not: that it is fair, answerable, and solved by its model.

use super::model::Model;
use crate::c::{Language, Sources, is_header};
use crate::exec::{Executor, Run};
use crate::feedback::{Subject, failure};
use crate::grade::judge::judge;
use crate::grade::{self, JudgedRun, Scope, Work};
use crate::results::Marks;
use crate::results::Verdict;
use crate::results::marks::count;
use crate::score::earned::earned;
use crate::suite::prompts::Prompts;
use crate::suite::settings::Match;
use crate::suite::{Case, Expected, Suite, Test};
use crate::util::problem::at_line;
use crate::util::text;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::HashMap;

/// How many generated inputs are put to the input validator and the reference.
const GENERATED_INPUTS: usize = 20;

/// What makes the suite unfit to grade with.
pub fn faults(suite: &Suite) -> Vec<String> {
    let mut faults = suite.empty_groups();
    faults.par_extend(
        suite
            .cases
            .par_iter()
            .filter_map(|case| Some(at_line(&case.path, 1, case_fault(suite, case)?))),
    );
    faults.extend(
        generator_fault(suite).map(|cause| suite.settings_files.fault_near("generator", cause)),
    );
    faults
}

fn case_fault(suite: &Suite, case: &Case) -> Option<String> {
    let test = &case.test;
    test_fault(suite, test)
        .or_else(|| stale_answer(suite, test))
        .or_else(|| suite.unfair_case(case.group, test))
}

/// Why a right program could not pass this test, or should not be given it.
pub fn test_fault(suite: &Suite, test: &Test) -> Option<String> {
    if test.test_file().is_some() {
        return None;
    }
    let task = &suite.definition.task;
    match task.objection(&test.input) {
        Ok(None) => {}
        Ok(Some(objection)) => return Some(objection),
        Err(cause) => return Some(format!("the input validator fails on it: {cause:#}")),
    }
    let answer = match suite.expected(test) {
        Ok(expected) => &expected.stdout,
        Err(cause) => return Some(format!("the reference fails on it: {cause}")),
    };
    match task.ruling(&test.input, answer, answer) {
        Err(cause) => Some(format!("the validator fails on it: {cause:#}")),
        Ok(Some(ruling)) if ruling.share < 1.0 && !test.stated.takes_any_stdout => {
            Some("the validator rejects the reference's own answer; mend one of them".into())
        }
        Ok(_) => suite.overlong(answer),
    }
}

/// How the reference differs from what is stored with a test, if it does.
pub fn stale_answer(suite: &Suite, test: &Test) -> Option<String> {
    let has_stored_answer = test.stated.stdout.is_some() || !test.stated.files.is_empty();
    // The model is run on the other kinds.
    if !has_stored_answer || !suite.settings.has_reference() || !test.can_vary() {
        return None;
    }
    let run = match suite.definition.task.expected(test) {
        Ok(answer) => run_giving(answer, test),
        Err(cause) => {
            let advice =
                "if an exit status other than 0 is right, put `status = N` in the case's .toml";
            return Some(format!("the reference fails on it ({advice}): {cause:#}"));
        }
    };
    let judgement = judge(suite, test, &run, &Prompts::default());
    let judged = JudgedRun {
        case: None,
        test: Cow::Borrowed(test),
        run: Some(run),
        judgement,
        is_stopped_early: false,
    };
    let how = judged.is_failure().then(|| failure::summary(suite, &judged))?;
    Some(format!("the reference does not give the stored answer; correct one of them. {how}"))
}

/// The run of a program that gives just this answer.
fn run_giving(answer: Expected, test: &Test) -> Run {
    let collected = answer.files.into_values().map(|contents| Some(contents.into())).collect();
    Run { collected, ..Run::printing(answer.stdout, test.stated.status.unwrap_or(0)) }
}

fn generator_fault(suite: &Suite) -> Option<String> {
    suite.settings.custom().generator?;
    if !suite.settings.has_reference() || suite.settings.compare.matching != Match::Whole {
        return Some("a `generator` is of use only with a `reference`, and output that is compared whole; remove it".into());
    }
    let tests = match suite.probes() {
        Ok(tests) => tests,
        Err(cause) => return Some(format!("the generator fails: {cause}")),
    };
    tests.iter().take(GENERATED_INPUTS).find_map(|test| {
        let input = text::shortened(&text::one_line(&test.input.stdin), 60);
        test_fault(suite, test)
            .map(|cause| format!("the generator makes the input `{input}`, and {cause}"))
    })
}

/// What may well be meant, but is worth a second look.
pub fn warnings(suite: &Suite) -> Vec<String> {
    let mut warnings = suite.warnings();
    let unfair = suite.definition.rulebook.as_ref().and_then(|rulebook| rulebook.unfair_settings());
    warnings.extend(
        unfair.map(|cause| suite.settings_files.fault_near(&format!("[{}]", suite.name), cause)),
    );
    let mut first_with = HashMap::new();
    for case in suite.cases.iter().filter(|case| case.test.test_file().is_none()) {
        let first = *first_with.entry(&case.test.input).or_insert(case);
        if first.name != case.name
            && first.test.stated.compare == case.test.stated.compare
            && first.test.stated.stdout == case.test.stated.stdout
        {
            warnings.push(at_line(&case.path, 1, format!("it is the same as {}", first.name)));
        } else if first.name != case.name && suite.compare(&case.test).matching == Match::Whole {
            warnings.push(at_line(
                &case.path,
                1,
                format!("it has the input of {}, but is not answered alike", first.name),
            ));
        }
    }
    warnings
}

/// The cases that the model does not pass, or why it cannot be run.
pub fn model_faults(executor: &dyn Executor, suite: &Suite, model: &Model) -> Vec<String> {
    let (tester, recipe) = match model.tester(executor, suite) {
        Ok(built) => built,
        Err(cause) => return vec![format!("{cause:#}")],
    };
    let runs = tester.run_cases(&suite.cases);
    let mut faults = Vec::from_iter(penalty_fault(
        &Subject::new(executor, &tester, Some(&recipe)),
        model,
        &runs,
    ));
    for (case, run) in suite.cases.iter().zip(&runs).filter(|(_, run)| run.is_failure()) {
        let cause = format!(
            "{} gets `{}` on it: {}",
            model.path.display(),
            run.verdict(),
            failure::summary(suite, run)
        );
        faults.push(at_line(&case.path, 1, cause));
    }
    if let Some((case, run)) =
        suite.cases.iter().zip(&runs).find(|(_, run)| run.verdict() == Verdict::Error)
    {
        let cause =
            format!("{} was not judged on it: {}", model.path.display(), run.judgement.for_staff);
        faults.push(at_line(&case.path, 1, cause));
    }
    faults
}

/// Why the model would lose the `memory_penalty`, if it would.
fn penalty_fault(subject: &Subject, model: &Model, runs: &[JudgedRun]) -> Option<String> {
    let fault = subject.penalised_fault(&runs[..subject.suite().public_cases().len()])?;
    Some(format!("{}: it would lose the memory_penalty. {}", model.path.display(), fault.text))
}

/// What a program earns that does nothing at all. `None` if the machine fails.
pub fn empty_main_score(executor: &dyn Executor, suite: &Suite) -> Option<Marks> {
    let file = suite.settings.submission.file.clone();
    let text = if Language::of(&file) == Some(Language::Python) {
        "pass\n"
    } else {
        "int main(void) { return 0; }\n"
    };
    let recipe = format!("all:\n\tcc -o {} {file}\n", suite.settings.executable());
    let mut source = Sources::of_text(&file, text).with_file("Makefile", &recipe);
    for (name, bytes) in suite.starter_files().ok()?.iter().filter(|(name, _)| is_header(name)) {
        source = source.with_file(name, bytes);
    }
    let work = Work { source: Some(source), file, bytes: text.into() };
    let outcome = grade::test(executor, suite, &work, Scope::All, &mut |_| {}).outcome;
    Some(earned(&outcome, suite.settings.marking.format_credit, &count(1))?.parts.total())
}
