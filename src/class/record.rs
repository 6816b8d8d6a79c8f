//! What is recorded beside the outcomes: what they were graded with, and what to beware of.

use super::batch::Batch;
use super::inputs::Inputs;
use crate::exec::sandbox::Granted;
use crate::results::{
    FORMAT, GradeRun, Grading, Outcome, Outcomes, Protections, Status, Submission, TaskRecord,
    rubric_marks,
};
use crate::suite::Suite;
use crate::util::text::{self, counted, one_line};
use crate::util::{files, hash};
use anyhow::Result;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// With nothing run yet.
pub fn outcomes(inputs: &Inputs, batch: &Batch) -> Result<Outcomes> {
    let machine = batch.executor.toolchain().ok();
    // Ready executables need no compiler.
    let compiler = machine.and_then(|machine| machine.compiler().ok());
    let own_flags = compiler.map(|compiler| compiler.own_flags()).unwrap_or_default();
    let mut other_tasks = inputs.origin()?.tasks();
    other_tasks.retain(|task| !batch.tasks.graded.contains(task));
    let [roster_file, adjustments_file] =
        [&inputs.side_files.roster, &inputs.side_files.adjustments]
            .map(|path| path.as_deref().and_then(absolute));
    let grading = Grading {
        format: FORMAT,
        c4grade: env!("CARGO_PKG_VERSION").into(),
        layout: batch.class.layout,
        compiler: compiler.map(|compiler| compiler.version.clone()),
        protections: machine.map(|own| protections(own.protections())).unwrap_or_default(),
        // It serves only to find the other two.
        reports_folder: roster_file
            .as_ref()
            .or(adjustments_file.as_ref())
            .and(absolute(&inputs.reports)),
        roster_file,
        adjustments_file,
        run: inputs.recorded_run()?,
        warnings: Vec::new(),
        unclaimed_files: batch.class.unclaimed_files.clone(),
        is_lab: batch.tasks.is_lab,
        other_tasks,
        tasks: batch.suites.iter().map(|suite| task_record(inputs, suite, &own_flags)).collect(),
        lab_rubric: batch.suites[0].settings.lab_rubric.clone(),
        similar: Vec::new(),
    };
    let submissions = batch.submissions();
    Ok(Outcomes {
        grading: grading.into(),
        download_hash: batch.download_hash.clone(),
        class_hash: hash::digest(&submissions).to_string(),
        compared_hash: String::new(),
        archive: super::archive::read(inputs, &batch.tasks)?,
        submissions,
    })
}

fn task_record(inputs: &Inputs, suite: &Suite, own_flags: &[String]) -> TaskRecord {
    let settings = &suite.settings;
    TaskRecord {
        task: suite.name.clone(),
        assignment: settings.name.clone().unwrap_or_else(|| default_name(inputs, suite)),
        suite: one_line(suite.origin.to_string()),
        suite_hash: suite.hash(),
        cases_hash: suite.cases_hash(),
        compiler_flags: [own_flags, &settings.compile.flags].concat(),
        max_score: suite.max_score() + rubric_marks(&settings.rubric),
        format_credit: settings.marking.format_credit,
        deadline: settings.deadline.clone(),
        groups: settings.groups.iter().map(|group| group.name.clone()).collect(),
        rubric: settings.rubric.clone(),
        provided: (suite.provided.iter().chain(&suite.starter_files().unwrap_or_default()))
            .map(|(_, bytes)| text::decode(bytes))
            .collect(),
        failed_cases: Vec::new(),
    }
}

/// A task's own name, and for a lab that of its folder. The folder that holds the marks may be
/// renamed at any time, so a lab that is right there is just `lab`.
fn default_name(inputs: &Inputs, suite: &Suite) -> String {
    let folder = suite.origin.folder().filter(|_| suite.origin.is_lab()).and_then(absolute);
    let Some(mut folder) = folder else { return suite.name.clone() };
    if folder.ends_with("cases") {
        folder.pop();
    }
    let home = absolute(files::folder_of(&inputs.decision_files().adjustments));
    let name = folder.file_name().filter(|_| home.as_ref() != Some(&folder));
    name.map_or("lab".into(), |name| one_line(&*name.to_string_lossy()))
}

/// `None` for what cannot be read again, such as a pipe.
fn absolute(path: &Path) -> Option<PathBuf> {
    let found = path
        .canonicalize()
        .inspect_err(|error| tracing::debug!("{} is not remembered: {error}", path.display()));
    found.ok().filter(|path| path.to_str().is_some() && (path.is_file() || path.is_dir()))
}

fn protections(granted: Granted) -> Protections {
    let Granted { files, system_calls, fixed_paths, fixed_addresses } = granted;
    Protections { files, system_calls, fixed_paths, fixed_addresses }
}

/// Once all has been run, since a generator may fail only then.
pub fn add_warnings(outcomes: &mut Outcomes, batch: &Batch, remarks: Option<String>) {
    let mut warnings = batch.class.warnings.clone();
    warnings.extend(batch.executor.toolchain().iter().flat_map(|machine| machine.caveats()));
    for suite in &batch.suites {
        warnings.extend(suite.warnings());
        warnings.extend(suite.published_hidden_in_words());
        warnings.extend(untimed(suite, batch, &outcomes.submissions));
        let entries = outcomes.submissions.iter().flat_map(|own| &own.entries);
        let own = entries.map(|entry| &*entry.outcome).filter(|own| own.task == suite.name);
        warnings.extend(wrong_task(&suite.name, own.clone()));
        warnings.extend(disagreement(&suite.name, &outcomes.grading.run, own));
    }
    warnings.extend(remarks);
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    Arc::make_mut(&mut outcomes.grading).warnings = warnings;
}

/// Each such mark is held. This says what settles them all at once.
fn untimed(suite: &Suite, batch: &Batch, submissions: &[Submission]) -> Option<String> {
    suite.settings.deadline.as_ref()?;
    let attempts = submissions.iter().filter_map(|own| own.attempts.last());
    let attempts = Vec::from_iter(attempts.filter(|attempt| !attempt.files.is_empty()));
    let owner = if batch.tasks.is_lab { "The lab" } else { &suite.name };
    (!attempts.is_empty() && attempts.iter().all(|attempt| attempt.lacks_time)).then(|| {
        format!(
            "{owner} has a deadline, but there is no time for {}. Grade again with a --roster that \
             has a `submitted` column; or, if all were on time, without [deadline] in the settings.",
            counted(attempts.len(), "submission")
        )
    })
}

/// If programs that pass every case differ on other inputs.
fn disagreement<'a>(
    task: &str,
    run: &GradeRun,
    all: impl Iterator<Item = &'a Outcome>,
) -> Option<String> {
    let passing =
        Vec::from_iter(all.filter(|own| own.status == Status::Graded && own.passed == own.total));
    let count = passing.iter().filter(|own| own.strays).count();
    let word = |path: &Path| text::shell_word(&path.to_string_lossy());
    let cases =
        run.cases.as_deref().map(|own| format!(" --cases {}", word(own))).unwrap_or_default();
    let whom = if count < passing.len() { "the others" } else { "the reference" };
    (count > 0).then(|| format!(
        "{task}: {count} of the {} programs that pass every case disagree with {whom} on other inputs; see \
         `c4grade case audit --task {} --against {}{cases}`.",
        passing.len(),
        text::shell_word(task),
        word(&run.submissions)
    ))
}

/// If most of one task's programs seem to be written for another.
fn wrong_task<'a>(task: &str, all: impl Iterator<Item = &'a Outcome>) -> Option<String> {
    let programs = Vec::from_iter(all.filter(|own| own.source.is_some()));
    let others = Vec::from_iter(programs.iter().filter_map(|own| own.looks_like.as_ref()));
    let (count, all, other) = (others.len(), programs.len(), others.first()?);
    (count * 2 > all).then(|| format!(
        "WRONG TASK? {count} of {all} programs graded as `{task}` look like programs for `{other}`. \
         Do not use these scores: grade again, adding `--task {other} --replace`."
    ))
}
