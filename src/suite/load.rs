//! Reads a task's folder, and collects every fault in it.

use super::custom::Custom;
use super::{Case, Course, Question, SETTINGS_FILE, Suite};
use crate::results::Marks;
use crate::suite::settings::{Rules, Settings};
use crate::util::problem::{at_line, refuse, suggestion};
use crate::util::toml_file::line_of;
use crate::util::{text, toml_file};
use anyhow::Result;

impl Suite {
    /// Refuses a suite with any fault.
    pub fn load(course: &Course, name: &str) -> Result<Suite> {
        match Suite::inspect(course, name)? {
            (suite, faults) if faults.is_empty() => Ok(suite),
            (_, faults) if faults.len() == 1 => refuse!("{}", faults[0]),
            (_, faults) => {
                let more = text::counted(faults.len() - 1, "more fault");
                refuse!("{}\n({more}; `c4grade case verify` lists them all)", faults[0])
            }
        }
    }

    /// As much of the suite as is valid, and the faults in the rest.
    pub fn inspect(course: &Course, name: &str) -> Result<(Suite, Vec<String>)> {
        let origin = &course.origin;
        let folder = origin.task_folder(name);
        let settings_text = origin.settings(name)?;
        let (settings, mut faults) =
            match toml_file::parse(&folder.join(SETTINGS_FILE), &settings_text) {
                Ok(settings) => (settings, Vec::new()),
                // The cases can still be held to their rules.
                Err(faults) => {
                    (Settings { rules: rules_in(&settings_text), ..Settings::default() }, faults)
                }
            };
        let are_settings_read = faults.is_empty();
        let mut suite = Suite {
            name: name.into(),
            origin: origin.clone(),
            task: (course.built_in)(&settings)
                .unwrap_or_else(|| Box::new(Custom::new(&settings, &folder, &course.executor))),
            settings,
            settings_text,
            cases: Vec::new(),
            probes: Default::default(),
        };
        if are_settings_read {
            faults.extend(suite.clashes());
        }
        let files = origin.case_files(name)?;
        for (file, bytes) in &files {
            match suite.read_case(file, bytes, &files, are_settings_read) {
                Ok(case) => suite.cases.extend(case),
                Err(fault) if faults.contains(&fault) => {}
                Err(fault) => faults.push(fault),
            }
        }
        suite.sort_cases();
        Ok((suite, faults))
    }

    /// Faults that no single setting shows.
    fn clashes(&self) -> Vec<String> {
        let Settings { rules, replay, score, custom, groups, .. } = &self.settings;
        let mut faults = Vec::new();
        let mut fault = |near: &str, cause: String| {
            faults.push(at_line(&self.settings_path(), line_of(&self.settings_text, near), cause));
        };
        for (is_present, owner, table) in [
            (replay.is_some(), Rules::Replay, "[replay]"),
            (score.is_some(), Rules::Score, "[score]"),
            (custom.is_some(), Rules::Custom, "[custom]"),
        ] {
            if is_present && owner != *rules {
                fault(table, format!("{table} has no effect under these `rules`; remove it"));
            }
        }
        for (index, group) in groups.iter().enumerate() {
            if groups[..index].iter().any(|earlier| earlier.name == group.name) {
                fault(
                    &format!("\"{}\"", group.name),
                    format!("group `{}` is listed twice; keep one", group.name),
                );
            }
        }
        if self.max_score() == Marks::ZERO {
            fault("marks", "no group has any marks; give at least one some".into());
        }
        let named =
            custom.iter().flat_map(|c| [&c.reference, &c.validator, &c.generator, &c.handout]);
        for name in named.flatten().filter(|name| !self.folder().join(name).is_file()) {
            fault(
                name,
                format!(
                    "there is no file `{name}` in {}; correct the name",
                    self.folder().display()
                ),
            );
        }
        faults
    }

    /// `None` for a file that holds a case's answer, and for any case if groups are unknown.
    fn read_case(
        &self,
        file: &str,
        bytes: &[u8],
        all: &[(String, Vec<u8>)],
        has_groups: bool,
    ) -> Result<Option<Case>, String> {
        let path = self.folder().join(file);
        let fault = |cause: &str| Err(format!("{}: {cause}", path.display()));
        let [_, group, _] = file.split('/').collect::<Vec<_>>()[..] else {
            return fault(
                "a case belongs directly in a group's folder, as public/<group>/<name>.txt",
            );
        };
        let name = match file.rsplit_once('.') {
            Some((name, ending)) if ending.eq_ignore_ascii_case("txt") => name,
            Some((_, "ans")) if !self.task.has_reference() => return Ok(None),
            Some((_, "ans")) => {
                return fault("expected output comes from the reference; remove this file");
            }
            _ => {
                return fault(
                    "the name of a case must end in .txt; rename this file, or move it out",
                );
            }
        };
        let cleaned = self.task.clean(&text::decode(bytes));
        let question =
            Question::new(cleaned.map_err(|error| at_line(&path, error.line, error.cause))?);
        if !has_groups {
            return Ok(None);
        }
        let groups = self.settings.groups.iter().map(|group| group.name.as_str());
        let Some(group) = groups.clone().position(|known| known == group) else {
            let (folder, close) = (path.with_file_name(""), suggestion(group, groups));
            let advice = format!("add a [[group]] with that name and its marks{close}");
            return Err(format!(
                "{}: {SETTINGS_FILE} has no group `{group}`; {advice}",
                folder.display()
            ));
        };
        if !self.task.has_reference() {
            let Some((_, answer)) = all.iter().find(|(file, _)| *file == format!("{name}.ans"))
            else {
                return fault(
                    "it has no .ans file beside it; add one, or name a `reference` under [custom]",
                );
            };
            let _ = question.answers.set(Ok(vec![text::decode(answer)]));
        }
        Ok(Some(Case { name: text::one_line(name), group, path, question }))
    }
}

fn rules_in(settings: &str) -> Rules {
    let line = settings.lines().find(|line| line.trim_start().starts_with("rules"));
    let table = line.and_then(|line| line.parse::<toml::Table>().ok());
    table.and_then(|mut table| table.remove("rules")?.try_into().ok()).unwrap_or_default()
}
