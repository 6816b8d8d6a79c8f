//! Reads a task's folder, and collects every fault in it.

use super::settings::{MOST_GROUPS, Rules, Settings, SettingsFiles};
use super::{Course, Suite, case_files, programs};
use crate::c::is_makefile;
use crate::results::Marks;
use crate::util::problem::refuse;
use crate::util::{files, text};
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;

/// As much of a suite as is valid, and the faults in the rest.
pub struct Inspection {
    pub suite: Suite,
    pub faults: Vec<String>,
}

impl Suite {
    /// Refuses a suite with any fault.
    pub fn load(course: &Course, name: &str) -> Result<Suite> {
        let Inspection { suite, faults } = Suite::inspect(course, name)?;
        match &faults[..] {
            [] => Ok(suite),
            [fault] => refuse!("{fault}"),
            [first, rest @ ..] => {
                let more = text::counted(rest.len(), "more fault");
                refuse!("{first}\n({more}; `c4grade case verify` lists them all)")
            }
        }
    }

    pub fn inspect(course: &Course, name: &str) -> Result<Inspection> {
        let files = course.origin.settings_files(name)?;
        let (settings, mut faults) = match files.parse() {
            Ok(settings) => (settings, Vec::new()),
            // The cases can still be held to their rules.
            Err(faults) => (files.rules_alone(), faults),
        };
        let are_settings_read = faults.is_empty();
        if settings.groups.len() > MOST_GROUPS {
            let cause = format!(
                "it has more than the limit of {MOST_GROUPS} groups; put several cases in each"
            );
            refuse!("{}", files.fault_near("[[group]]", cause));
        }
        let mut suite = Suite::without_cases(course, name, settings, files);
        if are_settings_read {
            faults.extend(clashes(&suite));
        }
        let reading = case_files::read(&suite, course.origin.case_files(name)?, are_settings_read);
        faults.extend(reading.faults);
        suite.unused_files = reading.warnings;
        suite.add_cases(reading.cases);
        Ok(Inspection { suite, faults })
    }

    pub fn without_cases(
        course: &Course,
        name: &str,
        settings: Settings,
        files: SettingsFiles,
    ) -> Suite {
        let folder = course.origin.task_folder(name);
        let provided = read_provided(&settings, &folder);
        let definition = (course.built_in)(&settings).unwrap_or_else(|| {
            programs::definition(&settings, &folder, &provided, &course.executor)
        });
        Suite {
            name: name.into(),
            origin: course.origin.clone(),
            settings,
            settings_files: files,
            definition,
            provided,
            cases: Vec::new(),
            unused_files: Vec::new(),
            probes: Default::default(),
            learned: Default::default(),
        }
    }
}

/// Leaves out any that cannot be read, which [`clashes`] reports.
fn read_provided(settings: &Settings, folder: &Path) -> Vec<(String, Vec<u8>)> {
    let mut provided = Vec::new();
    for name in &settings.compile.provided {
        match files::read(&folder.join(name)) {
            Ok(bytes) => provided.push((name.clone(), bytes)),
            Err(error) => tracing::debug!("{error:#}"),
        }
    }
    provided
}

/// Faults that no single setting shows.
fn clashes(suite: &Suite) -> Vec<String> {
    let settings = &suite.settings;
    let files = &suite.settings_files;
    let mut faults = Vec::new();
    for (is_present, owner, table) in [
        (settings.replay.is_some(), Rules::Replay, "[replay]"),
        (settings.score.is_some(), Rules::Score, "[score]"),
        (settings.custom.is_some(), Rules::Custom, "[custom]"),
    ] {
        if is_present && owner != settings.rules() && files.task.text.contains(table) {
            let cause = format!("{table} has no effect under these `rules`; remove it");
            faults.push(files.fault_near(table, cause));
        }
    }
    let mut seen = HashSet::new();
    for group in settings.groups.iter().filter(|group| !seen.insert(&group.name)) {
        let cause = format!("group `{}` is listed twice; keep one", group.name);
        faults.push(files.fault_near(&format!("\"{}\"", group.name), cause));
    }
    if suite.max_score() == Marks::ZERO {
        faults.push(files.fault_near("marks", "no group has any marks; give at least one some"));
    }
    faults.extend(settings.compare.conflict().map(|cause| files.fault_near("[compare]", cause)));
    let custom = settings.custom();
    if custom.validator.is_some() && settings.compare != Default::default() {
        let cause = "[compare] has no effect on output that a `validator` judges; keep one of them";
        faults.push(files.fault_near("[compare]", cause));
    }
    if custom.interactor.is_some() && (custom.validator.is_some() || custom.input_file.is_some()) {
        let cause = "an `interactor` gives the input and judges the output; remove `validator` and `input_file`";
        faults.push(files.fault_near("interactor", cause));
    }
    for name in &settings.compile.provided {
        let cause = if !suite.provided.iter().any(|(read, _)| read == name) {
            format!(
                "there is no file `{name}` to read in {}; correct the name",
                suite.folder().display()
            )
        } else if !is_makefile(name)
            && suite.deliverable().names().iter().any(|asked| asked.eq_ignore_ascii_case(name))
        {
            format!(
                "`{name}` is a file that students hand in, and would take its place; rename one"
            )
        } else {
            continue;
        };
        faults.push(files.fault_near("provided", cause));
    }
    let programs = custom.programs().into_iter().map(|program| program.file);
    for name in programs.chain(custom.handout.clone()).chain(settings.submission.starter.clone()) {
        if suite.folder().join(&name).is_dir() {
            let cause = format!("`{name}` is a folder, and only a `model` may be; name a file");
            faults.push(files.fault_near(&name, cause));
        } else if !suite.folder().join(&name).is_file() {
            let cause = format!(
                "there is no file `{name}` in {}; correct the name",
                suite.folder().display()
            );
            faults.push(files.fault_near(&name, cause));
        }
    }
    faults
}
