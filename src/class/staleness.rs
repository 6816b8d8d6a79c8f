//! Whether a fresh run would still measure what a reports folder holds.

use super::batch::Batch;
use super::inputs::Inputs;
use crate::exec::Inert;
use crate::results::{Grading, Outcomes, Results};
use crate::suite::{Origin, Suite};
use crate::util::hash;
use crate::util::problem::{bad_input, refuse};
use anyhow::{Error, Result};
use std::collections::HashSet;
use std::fmt::Display;
use std::sync::Arc;

/// Refuses if the suite, the download or the roster has changed. Gives a sentence on any that is
/// gone, and so cannot have.
pub fn check(inputs: &Inputs, outcomes: &Outcomes) -> Result<Vec<String>> {
    let gone = |what: &dyn Display| {
        Ok(vec![format!("{what} is gone, so it is taken to be as it was graded.")])
    };
    let has_suite = check_suite(inputs, &outcomes.grading)?;
    if !inputs.submissions().exists() {
        return gone(&inputs.submissions().display());
    }
    if !has_suite {
        refuse!(
            "{}: {} is gone, so the download cannot be checked for changes; put it back, or grade again",
            inputs.reports.display(),
            outcomes.grading.tasks[0].suite
        );
    }
    let mut batch = Batch::open(inputs, inputs.download()?, Arc::new(Inert))?;
    if batch.download_hash != outcomes.download_hash {
        return Err(changed(inputs, inputs.submissions().display()));
    }
    match &inputs.side_files.roster {
        Some(roster) if !roster.exists() => gone(&roster.display()),
        Some(roster) => {
            batch.add_roster(Some(roster))?;
            check_class(inputs, outcomes, &batch).map(|()| Vec::new())
        }
        None => Ok(Vec::new()),
    }
}

/// Refuses to add outcomes from a batch that is not the one that was graded, or has another compiler.
pub fn check_batch(inputs: &Inputs, outcomes: &Outcomes, batch: &Batch) -> Result<()> {
    let compiler = batch.executor.toolchain().and_then(|machine| machine.compiler()).ok();
    if compiler.map(|compiler| &compiler.version) != outcomes.grading.compiler.as_ref() {
        return Err(changed(inputs, "the compiler"));
    }
    check_class(inputs, outcomes, batch)
}

/// For results with no outcomes behind them, whose scores cannot be derived again. They stand while
/// all that can still be found is as it was.
pub fn check_stored(inputs: &Inputs, results: &Results) -> Result<()> {
    let files = inputs.decision_files();
    if files.adjustments_hash()?.is_some_and(|now| Some(now) != results.adjustments_hash) {
        return Err(changed(inputs, files.adjustments.display()));
    }
    if files.markers()?.hash().is_some_and(|now| Some(now) != results.marks_hash) {
        return Err(changed(inputs, files.marks_folder().display()));
    }
    // The built-in suite is this release's, and says nothing of theirs.
    let has_suite = inputs.run.cases.is_none() || check_suite(inputs, results)?;
    let has_download =
        !inputs.run.submissions.as_os_str().is_empty() && inputs.submissions().exists();
    if !has_suite || !has_download {
        return Ok(());
    }
    if results.adjustments_hash.is_some() && !files.adjustments.exists() {
        return Err(changed(inputs, files.adjustments.display()));
    }
    let class = inputs.download()?;
    let files = class.people.iter().flat_map(|person| person.files());
    let hashes: HashSet<String> = files.filter_map(|file| file.hash()).collect();
    let has_other_file = results.rows().any(|(_, own)| {
        let is_replaced =
            own.mark.adjustments.iter().any(|made| made.change.contains("replacement"));
        !is_replaced && own.source.as_ref().is_some_and(|own| !hashes.contains(&own.hash))
    });
    let seen = results.students.iter().filter(|card| card.shows_work()).flat_map(|card| card.ids());
    let seen: HashSet<&String> = seen.collect();
    let has_new_work = class.people.iter().any(|person| {
        person.files().any(|file| file.is_source())
            && !person.student.ids().any(|id| seen.contains(id))
    });
    if has_other_file || has_new_work {
        return Err(changed(inputs, inputs.submissions().display()));
    }
    Ok(())
}

/// False if it is gone.
fn check_suite(inputs: &Inputs, grading: &Grading) -> Result<bool> {
    let Ok(course) = inputs.course_with(Arc::new(Inert)) else { return Ok(false) };
    let was_built_in = grading.tasks[0].suite == Origin::BuiltIn.to_string();
    if course.origin == Origin::BuiltIn && !was_built_in {
        return Ok(false);
    }
    let tasks = course.origin.tasks();
    let mut is_same = !grading.has_total() || tasks.len() == grading.tasks.len();
    for record in &grading.tasks {
        is_same = is_same
            && tasks.contains(&record.task)
            && Suite::load(&course, &record.task)?.hash() == record.suite_hash;
    }
    if is_same { Ok(true) } else { Err(changed(inputs, course.origin)) }
}

fn check_class(inputs: &Inputs, outcomes: &Outcomes, batch: &Batch) -> Result<()> {
    if hash::digest(&batch.submissions()).to_string() != outcomes.class_hash {
        let roster =
            inputs.side_files.roster.as_ref().map(|path| format!(" in {}", path.display()));
        return Err(changed(inputs, format!("the list of students{}", roster.unwrap_or_default())));
    }
    Ok(())
}

fn changed(inputs: &Inputs, what: impl Display) -> Error {
    bad_input!(
        "{}: {what} has changed since this class was graded; run `c4grade grade` again first",
        inputs.reports.display()
    )
}
