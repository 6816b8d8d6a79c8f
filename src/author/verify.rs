//! Checks what loading a suite does not: that it is fair, answerable, and solved by its model.

use super::audit::Model;
use crate::exec::Executor;
use crate::grade::feedback::failure;
use crate::results::Verdict;
use crate::suite::{Case, Suite};
use crate::util::problem::at_line;
use crate::util::toml_file::line_of;
use rayon::prelude::*;

/// What makes the suite unfit to grade with.
pub fn faults(suite: &Suite) -> Vec<String> {
    let of_case = |case: &Case| Some(at_line(&case.path, 1, case_fault(suite, case)?));
    let mut faults = suite.empty_groups();
    faults.extend(suite.cases.par_iter().filter_map(of_case).collect::<Vec<_>>());
    faults
}

fn case_fault(suite: &Suite, case: &Case) -> Option<String> {
    let (task, input) = (&*suite.task, &case.question.input);
    let answer = match case.question.answers(task) {
        Ok(answers) => &answers[0],
        Err(cause) => return Some(format!("the reference fails on it: {cause}")),
    };
    match task.validate(input, answer, answer.as_bytes()) {
        Err(cause) => Some(format!("the validator fails on it: {cause:#}")),
        Ok(Some(ruling)) if !ruling.is_accepted => {
            Some("the validator rejects the reference's own answer; mend one of them".into())
        }
        _ if answer.len() as u64 > suite.settings.limits.for_sandbox().output => {
            Some("its answer is longer than `output_kb`; raise that".into())
        }
        _ => task.doubt_case(suite.group_name(case), input),
    }
}

/// What may well be meant, but is worth a second look.
pub fn warnings(suite: &Suite) -> Vec<String> {
    let line = line_of(&suite.settings_text, &format!("[{}]", suite.name));
    let doubt =
        suite.task.doubt_settings().map(|doubt| at_line(&suite.settings_path(), line, doubt));
    let copy = |case: &Case| {
        let first =
            suite.with_input(&case.question.input).filter(|first| first.name != case.name)?;
        Some(at_line(&case.path, 1, format!("it is the same as {}", first.name)))
    };
    doubt.into_iter().chain(suite.cases.iter().filter_map(copy)).collect()
}

/// The cases that the model does not pass, or why it cannot be run.
pub fn model_faults(executor: &dyn Executor, suite: &Suite, model: &Model) -> Vec<String> {
    let examiner = match model.examiner(executor, suite) {
        Ok(examiner) => examiner,
        Err(cause) => return vec![format!("{cause:#}")],
    };
    let trials = examiner.sit(true);
    let failed =
        trials.iter().filter(|trial| !matches!(trial.verdict(), Verdict::Pass | Verdict::Error));
    let fault = |trial: &crate::grade::examiner::Trial| {
        let cause = format!(
            "{} gets `{}` on it: {}",
            model.path.display(),
            trial.verdict(),
            failure::of(suite, trial).summary
        );
        Some(at_line(&trial.case?.path, 1, cause))
    };
    let mut faults: Vec<String> = failed.filter_map(fault).collect();
    faults.extend(
        trials
            .iter()
            .find(|t| t.verdict() == Verdict::Error)
            .map(|t| format!("{}: not judged: {}", model.path.display(), t.judgement.for_staff)),
    );
    faults
}
