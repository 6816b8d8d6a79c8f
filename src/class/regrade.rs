//! What a run takes over from the last one into its folder, so that a slip cannot change grades.

use crate::class::intake::Class;
use crate::results::{Results, Status};
use crate::suite::Origin;
use crate::util::problem::refuse;
use anyhow::Result;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// In a smaller class, half may well drop out.
const SMALLEST_CLASS: usize = 5;

/// Refuses a run that would put the results of something else in place of the `earlier` ones.
pub fn check(
    earlier: &Results,
    out: &Path,
    origin: &Origin,
    tasks: &[String],
    class: &Class,
) -> Result<()> {
    let (out, otherwise) = (out.display(), "or else choose another --out, or pass --replace");
    let built_in = Origin::BuiltIn.to_string();
    for record in &earlier.tasks {
        let (task, suite) = (&record.task, &record.suite);
        if *origin == Origin::BuiltIn && *suite != built_in {
            refuse!(
                "{out}: it was graded with {suite}, not {built_in}; name that with --cases, {otherwise}"
            );
        }
        if !tasks.contains(task) {
            let flag = if earlier.tasks.len() == 1 {
                format!("add `--task {task}`")
            } else {
                "leave out --task".into()
            };
            refuse!(
                "{out}: it holds results for the task `{task}`; to regrade that {flag}, {otherwise}"
            );
        }
    }
    let had_work = earlier.rows().filter(|(_, result)| result.status != Status::Missing);
    let had_work: HashSet<&String> = had_work.map(|(student, _)| &student.id).collect();
    let all = had_work.len();
    let gone = all - class.people.iter().filter(|person| had_work.contains(&person.id)).count();
    if all >= SMALLEST_CLASS && gone * 2 > all {
        refuse!(
            "{out}: {gone} of the {all} students graded there have no submission here, and would lose \
             their scores; grade the whole class, with any late file as a `replacement` in \
             adjustments.toml, {otherwise}"
        );
    }
    Ok(())
}

/// The file that `flag` names, or else the one that the last run used.
pub fn file(named: &Option<PathBuf>, last: Option<&String>, flag: &str) -> Result<Option<PathBuf>> {
    match last.map(PathBuf::from) {
        Some(last) if named.is_none() && !last.exists() => refuse!(
            "{}: the last run used this file, and it is gone; name it with {flag}, or pass --replace to go on without",
            last.display()
        ),
        last => Ok(named.clone().or(last)),
    }
}

/// A warning for each file that the last run had and this one lacks.
pub fn dropped(
    last: &Results,
    roster: &Option<PathBuf>,
    adjustments: &Option<PathBuf>,
) -> Vec<String> {
    let files = [
        (&last.roster_file, roster, "--roster"),
        (&last.adjustments_file, adjustments, "--adjustments"),
    ];
    let warning = |(last, now, flag): (&Option<String>, &Option<PathBuf>, &str)| {
        let last = crate::util::text::one_line(last.as_ref().filter(|_| now.is_none())?);
        Some(format!("The last run used {last}, and this one did not. To keep it, pass {flag}."))
    };
    files.into_iter().filter_map(warning).collect()
}
