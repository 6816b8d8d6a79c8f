//! A task's settings come from its `task.toml`, over the defaults in any `lab.toml`.

use super::{Settings, Submission};
use crate::c::Language;
use crate::util::problem::at_line;
use crate::util::toml_file::{self, line_of};
use std::fmt::Display;
use std::path::PathBuf;
use toml::{Table, Value};

/// What no exercise of a lab may set for itself.
pub const LAB_KEYS: [&str; 2] = ["deadline", "name"];

#[derive(Debug, Clone)]
pub struct SettingsFile {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct SettingsFiles {
    pub task_name: String,
    pub task: SettingsFile,
    pub lab: Option<SettingsFile>,
}

impl SettingsFiles {
    /// The settings, or every fault at its own file and line.
    pub fn parse(&self) -> Result<Settings, Vec<String>> {
        let mut faults = Vec::new();
        for file in self.lab.iter().chain([&self.task]) {
            faults.extend(
                toml_file::parse::<Settings>(&file.path, &file.text).err().unwrap_or_default(),
            );
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        for key in LAB_KEYS {
            if self.lab.is_some() && table_of(&self.task).contains_key(key) {
                let cause = format!("a lab has one {key}; move it to lab.toml");
                return Err(vec![at_line(&self.task.path, line_of(&self.task.text, key), cause)]);
            }
        }
        let merged = self.merged();
        if let Some(key) = ["rules", "group"].into_iter().find(|&key| !merged.contains_key(key)) {
            return Err(vec![at_line(
                &self.task.path,
                1,
                format!("missing setting `{key}`; add it"),
            )]);
        }
        if self
            .lab
            .iter()
            .chain([&self.task])
            .any(|file| states(file, "file") && states(file, "files"))
        {
            return Err(vec![self.fault_near("files", "write `file` or `files`, not both")]);
        }
        let settings = merged
            .try_into()
            .map_err(|error| vec![at_line(&self.task.path, 1, error.message())])?;
        let lab = self.lab.as_ref().map(|lab| toml_file::parse::<Settings>(&lab.path, &lab.text));
        let lab_rubric = lab.transpose()?.map(|lab| lab.rubric).unwrap_or_default();
        Ok(Settings { submission: self.submission(), lab_rubric, ..settings })
    }

    /// The default where it has faults, which [`SettingsFiles::parse`] reports.
    pub fn submission(&self) -> Submission {
        let stated = self.merged().remove("submission");
        let mut submission: Submission =
            stated.and_then(|table| table.try_into().ok()).unwrap_or_default();
        let build = self.merged().remove("build");
        let states_file = self.lab.iter().chain([&self.task]).any(|file| states(file, "file"));
        submission.is_named = states_file || !submission.files.is_empty();
        if !submission.files.is_empty() || !states_file && (self.lab.is_some() || build.is_some()) {
            submission.file = format!("{}.c", self.task_name);
        }
        submission.built_as = build.map(|build| {
            let program = build.get("program").and_then(Value::as_str);
            program.unwrap_or(Language::stem(&submission.file)).trim_start_matches("./").into()
        });
        submission
    }

    /// Every setting that either file states, but for the lab's rubric. A task's list replaces the lab's whole.
    pub fn merged(&self) -> Table {
        let mut merged = self.lab.as_ref().map(table_of).unwrap_or_default();
        merged.remove("rubric");
        if let Some(Value::Table(submission)) = merged.get_mut("submission")
            && (states(&self.task, "file") || states(&self.task, "files"))
        {
            submission.retain(|key, _| !matches!(key, "file" | "files"));
        }
        overlay(&mut merged, table_of(&self.task));
        merged
    }

    /// The defaults under the stated `rules`, for when the rest cannot be read.
    pub fn rules_alone(&self) -> Settings {
        let lines = [&self.task].into_iter().chain(&self.lab).flat_map(|file| file.text.lines());
        let mut stated = lines.filter(|line| line.trim_start().starts_with("rules"));
        stated
            .find_map(|line| toml::from_str(&format!("format = 1\n{line}")).ok())
            .unwrap_or_default()
    }

    /// A fault at the first line that holds this text, in whichever file has it.
    pub fn fault_near(&self, text: &str, cause: impl Display) -> String {
        let lab = self
            .lab
            .as_ref()
            .filter(|lab| lab.text.contains(text) && !self.task.text.contains(text));
        let file = lab.unwrap_or(&self.task);
        at_line(&file.path, line_of(&file.text, text), cause)
    }
}

/// Whether the file has this key under `[submission]`.
fn states(file: &SettingsFile, key: &str) -> bool {
    table_of(file).get("submission").is_some_and(|submission| submission.get(key).is_some())
}

/// Empty for a file with faults, which [`SettingsFiles::parse`] reports.
fn table_of(file: &SettingsFile) -> Table {
    file.text.parse().unwrap_or_default()
}

fn overlay(under: &mut Table, over: Table) {
    for (key, value) in over {
        match (under.get_mut(&key), value) {
            (Some(Value::Table(under)), Value::Table(over)) => overlay(under, over),
            (_, value) => drop(under.insert(key, value)),
        }
    }
}
