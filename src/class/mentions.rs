//! Notes for the student and flags for staff, so that nothing handed in goes unmentioned.

use super::entry::{Entry, paths};
use super::intake::{Attempt, File};
use super::remarks::{Flag, Note, Paths, Refusal};
use crate::results::{Status, TaskResult};

const MOST_REFUSALS: usize = 10;

/// The attempts that do not count, with a flag for a later one that perhaps should.
pub fn other_attempts(result: &mut TaskResult, entry: &Entry, chosen: &Attempt) {
    let attempts = &entry.person.attempts;
    let others = attempts.iter().filter(|&attempt| !std::ptr::eq(attempt, chosen));
    let labels: Vec<String> = others.map(|attempt| label(entry, attempt)).collect();
    if !labels.is_empty() {
        Note::OtherAttempts(labels).add_to(result);
    }
    if entry.instruction().is_some() {
        return;
    }
    for later in attempts.iter().skip_while(|&attempt| !std::ptr::eq(attempt, chosen)).skip(1) {
        if entry.has_program(later) {
            if entry.clock.is_late_without_time(later) {
                Flag::LateAttemptPassedOver(paths(&later.files)).add_to(result);
            }
            continue;
        }
        let refused = refusals(result, &later.files.iter().collect::<Vec<_>>());
        let is_for_another_task = later.files.iter().any(|file| entry.tasks.is_program(file));
        if refused > 0 || !later.files.is_empty() && !is_for_another_task {
            Flag::LaterAttemptWithoutProgram(paths(&later.files)).add_to(result);
        }
    }
}

fn label(entry: &Entry, attempt: &Attempt) -> String {
    let when = match attempt.time {
        Some(time) => entry.clock.show(time),
        None if attempt.is_marked_late => "one marked late".into(),
        None => "one on time".into(),
    };
    if attempt.files.is_empty() { when } else { format!("{when} ({})", paths(&attempt.files)) }
}

/// The attempt's files for this task, but for those that are `named` already.
pub fn other_files(result: &mut TaskResult, entry: &Entry, chosen: &Attempt, named: &[String]) {
    let files = entry.tasks.files_for(&entry.suite.name, &chosen.files);
    let refused = refusals(result, &files);
    let others = files.iter().copied().filter(|file| !named.contains(&file.path));
    let others = paths(others.filter(|file| file.refusal().is_none() || refused > MOST_REFUSALS));
    if others.0.is_empty() {
        return;
    }
    if result.status == Status::Missing {
        Flag::NoProgram(others.clone()).add_to(result);
    }
    Note::OtherFiles(others).add_to(result);
}

/// The files that count for no task, but for those that are `named` already. A program among them is
/// flagged, unless the TA left its task out.
pub fn unplaced_files(result: &mut TaskResult, entry: &Entry, named: &[String]) {
    let tasks = entry.tasks;
    let unplaced = entry.person.attempts.iter().flat_map(|attempt| tasks.unplaced(&attempt.files));
    let files: Vec<&File> =
        unplaced.filter(|file| !tasks.is_lab || !named.contains(&file.path)).collect();
    if files.is_empty() {
        return;
    }
    Note::UnplacedFiles(paths(files.iter().copied())).add_to(result);
    let unexpected: Vec<&File> =
        files.into_iter().filter(|file| !tasks.is_left_out(file)).collect();
    refusals(result, &unexpected);
    let programs: Paths = paths(unexpected.into_iter().filter(|file| tasks.is_program(file)));
    if !programs.0.is_empty() && entry.instruction().is_none() {
        Flag::UnplacedPrograms(programs).add_to(result);
    }
}

/// What the download and the roster say of the student.
pub fn circumstances(result: &mut TaskResult, entry: &Entry) {
    let person = entry.person;
    if let Some(team) = &person.team {
        Note::Team(team.name.clone()).add_to(result);
    }
    if let Some(time) = person.extension.filter(|&time| entry.clock.is_extension(time)) {
        Note::Extension(entry.clock.show(time)).add_to(result);
    }
    person.flags.iter().for_each(|flag| flag.add_to(result));
}

/// Tells both of the first files that were not read, and gives the number of them all.
fn refusals(result: &mut TaskResult, files: &[&File]) -> usize {
    let refused = files.iter().filter_map(|file| {
        Some(Refusal { path: file.path.clone(), reason: file.refusal()?.into() })
    });
    let refused: Vec<Refusal> = refused.collect();
    for refusal in refused.iter().take(MOST_REFUSALS) {
        Note::Refused(refusal.clone()).add_to(result);
        Flag::Refused(refusal.clone()).add_to(result);
    }
    refused.len()
}
