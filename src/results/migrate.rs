//! Everything that makes files from earlier releases read as today's do.

use super::{Comment, Flag, GroupResult, Mark, Outcome, Reason, Results, Status, TaskResult};
use serde::Deserialize;
use std::path::Path;
use std::sync::Arc;

/// In the flags of releases 0.1 and 0.2 that left no doubt about the mark.
const NOTICES: [&str; 4] =
    ["it does not compile", "late, so it was refused", "matches no single row", "add [deadline]"];
/// Release 0.2 warned so where it took a roster's groups for teams.
const GUESSED_TEAMS: &str = "A team mate's work was graded";

/// A task's result in `results.json`, where flags are text.
#[derive(Deserialize)]
pub struct StoredResult {
    #[serde(flatten)]
    outcome: Outcome,
    #[serde(flatten)]
    mark: Mark,
    groups: Vec<GroupResult>,
    submitted: Option<String>,
    notes: Vec<String>,
    flags: Vec<String>,
    #[serde(default)]
    comments: Vec<Comment>,
}

impl From<StoredResult> for TaskResult {
    fn from(stored: StoredResult) -> TaskResult {
        let StoredResult { outcome, mark, groups, submitted, notes, flags, comments } = stored;
        let flags = flags.into_iter().map(|text| Reason::Notice.flag(text)).collect();
        TaskResult { outcome: outcome.into(), mark, groups, submitted, notes, flags, comments }
    }
}

/// Results that were read from the folder `reports`. Before release 0.3 they had no holds.
pub(super) fn results(mut results: Results, reports: &Path) -> Results {
    if results.inputs_hash.is_some() {
        return results;
    }
    let are_teams_guessed = results.warnings.iter().any(|words| words.starts_with(GUESSED_TEAMS));
    for card in &mut results.students {
        let is_doubt = |flag: &Flag| !NOTICES.iter().any(|words| flag.text.contains(words));
        let mut flags = card.tasks.iter().flat_map(|result| &result.flags);
        let is_sharer = are_teams_guessed && card.team.is_some();
        let is_doubtful = is_sharer || flags.any(is_doubt);
        let is_lab = card.total.is_some();
        for result in &mut card.tasks {
            let is_own = is_lab || is_sharer || result.flags.iter().any(is_doubt);
            let is_held = is_doubtful && is_own || result.status == Status::Error;
            upgrade(&mut result.mark, is_held);
        }
        card.total.iter_mut().for_each(|total| upgrade(total, is_doubtful));
    }
    let grading = Arc::make_mut(&mut results.grading);
    grading.is_lab = results.students.iter().any(|card| card.total.is_some());
    let suite = grading.tasks.first().and_then(|task| task.suite.strip_prefix("the suite in "));
    grading.run.cases = suite.map(Into::into);
    if grading.reports_folder.is_none() {
        for file in [&mut grading.roster_file, &mut grading.adjustments_file].into_iter().flatten()
        {
            *file = found_near(file, reports).unwrap_or(file.clone());
        }
    }
    results
}

fn upgrade(mark: &mut Mark, is_doubtful: bool) {
    if is_doubtful || mark.score.is_none() {
        mark.held = vec![Reason::Unsettled];
    }
    for made in &mut mark.adjustments {
        if let Some((change, comment)) = made.change.clone().split_once("Comment: ") {
            made.change = change.trim_end_matches([';', ' ']).into();
            made.comment = Some(comment.into());
        }
    }
}

/// Release 0.1 did not say where its results were written. The course's folder is then the one that
/// holds the reports, or the current one; and it is a copy if the original has such reports too.
fn found_near(file: &Path, reports: &Path) -> Option<std::path::PathBuf> {
    let (reports, here) = (reports.canonicalize().ok()?, std::env::current_dir().ok()?);
    let mut originals: Vec<&Path> = file.ancestors().skip(1).collect();
    originals.reverse();
    for course in reports.parent().into_iter().chain([&*here]) {
        let Ok(reports_within) = reports.strip_prefix(course) else { continue };
        for original in &originals {
            let moved = course.join(file.strip_prefix(original).ok()?);
            let was_course = !file.exists() || original.join(reports_within).is_dir();
            if was_course && moved.is_file() {
                return Some(moved);
            }
        }
    }
    None
}

/// Marks files of release 0.2 call a lab `lab: ` and its exercises at the time.
pub fn exercises_in(task: &str) -> Option<impl Iterator<Item = &str>> {
    task.strip_prefix("lab: ").map(|exercises| exercises.split(", "))
}
