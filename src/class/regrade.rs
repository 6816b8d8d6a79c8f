//! Refuses a second run into a folder that looks like a slip, since it could cost a class its marks.

use crate::results::{Grading, Outcomes, Results, Submission, TaskRecord};
use crate::suite::Origin;
use crate::util::problem::refuse;
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

/// In a smaller class, half may well drop out.
const SMALLEST_CLASS: usize = 5;
const OTHERWISE: &str = "or else choose another --out, or pass --replace";

/// Refuses another suite or assignment than that of the `earlier` results in `out`. A lab may gain
/// and lose exercises.
pub fn check_tasks(earlier: &Results, out: &Path, now: &Grading) -> Result<()> {
    let out = out.display();
    let built_in = Origin::BuiltIn.to_string();
    let find = |task: &String| now.tasks.iter().find(|record| record.task == *task);
    let is_same_lab =
        now.has_total() && earlier.tasks.iter().any(|then| find(&then.task).is_some());
    for TaskRecord { task, suite, assignment, .. } in &earlier.tasks {
        if now.tasks[0].suite == built_in && *suite != built_in {
            refuse!(
                "{out}: it was graded with {suite}, not {built_in}; name that with --cases, {OTHERWISE}"
            );
        }
        match find(task).map(|record| &record.assignment) {
            // Earlier releases gave it no name.
            Some(name) if name == assignment || assignment.is_empty() => {}
            Some(name) => refuse!(
                "{out}: it holds results for the assignment `{assignment}`, and this is `{name}`. To \
                 keep its marks and adjustments, write `name = \"{assignment}\"` in the suite's settings, {OTHERWISE}"
            ),
            None if is_same_lab => {}
            None => {
                let flag = match earlier.tasks.len() {
                    1 => format!("add `--task {task}`"),
                    _ => "leave out --task".into(),
                };
                refuse!(
                    "{out}: it holds results for the task `{task}`; to regrade that {flag}, {OTHERWISE}"
                );
            }
        }
    }
    Ok(())
}

/// Refuses a class in which most of those with work in the `earlier` results have none.
pub fn check_students(earlier: &Results, out: &Path, now: &Outcomes) -> Result<()> {
    let had_work = earlier.rows().filter(|(_, result)| !result.is_missing());
    let had_work: HashSet<&String> = had_work.map(|(student, _)| &student.id).collect();
    // A team's work is under the team's own id until a roster names its members.
    let still_there = now.submissions.iter().filter(|Submission { student, attempts, .. }| {
        let team_id = student.team.as_ref().map(|team| team.lms_id.as_ref().unwrap_or(&team.name));
        let was_graded =
            had_work.contains(&student.id) || team_id.is_some_and(|id| had_work.contains(id));
        was_graded && !attempts.is_empty()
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

/// Whether any program that was graded then is in the download now.
pub fn shares_work(earlier: &Results, now: &Outcomes) -> bool {
    let files = now.submissions.iter().flat_map(|own| own.files());
    let hashes: HashSet<&String> = files.filter_map(|file| file.hash.as_ref()).collect();
    earlier.rows().any(|(_, own)| own.source.as_ref().is_some_and(|own| hashes.contains(&own.hash)))
}
