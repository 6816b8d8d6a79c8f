//! Refuses a second run into a folder that looks like a slip, since it could cost a class its marks.

use super::batch::Batch;
use crate::results::{Results, Status};
use crate::suite::Origin;
use crate::util::problem::refuse;
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

/// In a smaller class, half may well drop out.
const SMALLEST_CLASS: usize = 5;
const OTHERWISE: &str = "or else choose another --out, or pass --replace";

/// Refuses another suite or other tasks than those of the `earlier` results in `out`.
pub fn check_tasks(earlier: &Results, out: &Path, origin: &Origin, tasks: &[String]) -> Result<()> {
    let out = out.display();
    let built_in = Origin::BuiltIn.to_string();
    for record in &earlier.tasks {
        let task = &record.task;
        if *origin == Origin::BuiltIn && record.suite != built_in {
            refuse!(
                "{out}: it was graded with {}, not {built_in}; name that with --cases, {OTHERWISE}",
                record.suite
            );
        }
        if !tasks.contains(task) {
            let flag = match earlier.tasks.len() {
                1 => format!("add `--task {task}`"),
                _ => "leave out --task".into(),
            };
            refuse!(
                "{out}: it holds results for the task `{task}`; to regrade that {flag}, {OTHERWISE}"
            );
        }
    }
    Ok(())
}

/// Refuses a batch in which most of those with work in the `earlier` results have none.
pub fn check_students(earlier: &Results, out: &Path, batch: &Batch) -> Result<()> {
    let had_work = earlier.rows().filter(|(_, result)| result.status != Status::Missing);
    let had_work: HashSet<&String> = had_work.map(|(student, _)| &student.id).collect();
    // A team's work is under the team's own id until a roster names its members.
    let still_there = batch.class.people.iter().filter(|person| {
        let team_id = person.team.as_ref().map(|team| team.lms_id.as_ref().unwrap_or(&team.name));
        let was_graded =
            had_work.contains(&person.id) || team_id.is_some_and(|id| had_work.contains(id));
        was_graded && !person.attempts.is_empty()
    });
    let all = had_work.len();
    let gone = all.saturating_sub(still_there.count());
    if all >= SMALLEST_CLASS && gone * 2 > all {
        refuse!(
            "{}: {gone} of the {all} students graded there have no submission here, and would lose \
             their scores; grade the whole class, with any late file as a `replacement` in \
             adjustments.toml, {OTHERWISE}",
            out.display()
        );
    }
    Ok(())
}
