//! New cases and groups for a suite on disk, which are written together or not at all.

use crate::suite::case_files::{self, CaseFile};
use crate::suite::settings::{Group, MOST_GROUPS, is_plain_name};
use crate::suite::{Case, Suite, Test};
use crate::util::problem::{bad_input, refuse, suggestion};
use crate::util::{files, shutdown};
use anyhow::Result;
use std::fs;
use std::path::PathBuf;
use toml_edit::{DocumentMut, Item, Table, value};

/// How many of an input's features name its case.
const FEATURES_IN_A_NAME: usize = 3;

/// Where a new case goes.
#[derive(Clone, Copy)]
pub struct CaseSlot {
    pub group: usize,
    pub is_public: bool,
}

/// What a new case is called.
#[derive(Clone, Copy)]
pub enum Naming<'a> {
    Given(&'a str),
    /// After these features, or with none, after those that its input has.
    Features(&'a [String]),
}

/// A suite as it will be once it is committed.
pub struct Draft {
    pub suite: Suite,
    is_group_added: bool,
    files: Vec<CaseFile>,
    added: Vec<String>,
}

/// A suite after a commit.
pub struct Committed {
    pub suite: Suite,
    /// The names of the new cases.
    pub added: Vec<String>,
}

pub fn require_editable(suite: &Suite) -> Result<()> {
    if suite.origin.folder().is_none() {
        refuse!("the built-in suite cannot be changed; run `c4grade init .` for a copy that can");
    }
    Ok(())
}

impl Draft {
    pub fn new(suite: Suite) -> Result<Draft> {
        require_editable(&suite)?;
        Ok(Draft { suite, is_group_added: false, files: Vec::new(), added: Vec::new() })
    }

    /// The group named, or the only one. With `marks`, it is a new group.
    pub fn group(&mut self, name: Option<&str>, marks: Option<f64>) -> Result<usize> {
        let names: Vec<&str> =
            self.suite.settings.groups.iter().map(|group| group.name.as_str()).collect();
        let Some(name) = name.or(names.first().copied().filter(|_| names.len() == 1)) else {
            refuse!("choose a group with --group: {}", names.join(", "));
        };
        match (names.iter().position(|&known| known == name), marks) {
            (Some(index), None) => Ok(index),
            (Some(_), Some(_)) => refuse!(
                "group `{name}` exists; leave out --marks, or change them in {}",
                self.suite.settings_files.task.path.display()
            ),
            (None, None) => {
                let close = suggestion(name, names.iter().copied());
                refuse!(
                    "`{}` has no group `{name}`, only {}; pass --marks to add it{close}",
                    self.suite.name,
                    names.join(", ")
                )
            }
            (None, Some(marks)) => self.add_group(name.into(), marks),
        }
    }

    fn add_group(&mut self, name: String, marks: f64) -> Result<usize> {
        let groups = &mut self.suite.settings.groups;
        if !is_plain_name(&name) || !(0.0..=100_000.0).contains(&marks) {
            refuse!("a group needs a name of letters, digits and `-`, and marks from 0 to 100000");
        }
        if groups.len() >= MOST_GROUPS {
            refuse!(
                "`{}` has the limit of {MOST_GROUPS} groups already; choose one of them",
                self.suite.name
            );
        }
        groups.push(Group { name, marks, hint: String::new() });
        self.is_group_added = true;
        Ok(groups.len() - 1)
    }

    /// Any answer that the test states is stored with it.
    pub fn add(
        &mut self,
        place: CaseSlot,
        naming: Naming,
        test: Test,
        is_exact: bool,
    ) -> Result<()> {
        let side = if place.is_public { "public" } else { "hidden" };
        let name = format!(
            "{side}/{}/{}",
            self.suite.settings.groups[place.group].name,
            self.stem(naming, &test)?
        );
        if let Some(taken) = self.suite.cases.iter().find(|case| case.name == name) {
            refuse!(
                "{}: it exists already; choose another name, or remove it",
                taken.path.display()
            );
        }
        let test = with_wanted_contents(&self.suite, test)?;
        if let Some(cause) = case_files::test_fault(&self.suite, &test) {
            refuse!("the case was not added, since {cause}");
        }
        let files = case_files::write(
            &name,
            &test,
            is_exact || self.suite.needs_exact_bytes(&test.input.stdin),
        )?;
        let path = self.suite.folder().join(&files[0].path);
        self.files.extend(files);
        self.added.push(name.clone());
        self.suite.add_cases([Case { name, group: place.group, path, test }]);
        Ok(())
    }

    fn stem(&self, naming: Naming, test: &Test) -> Result<String> {
        let features = match naming {
            Naming::Given(name) if !is_plain_name(name) => {
                refuse!("--name `{name}`: write letters, digits, `-` and `_` only")
            }
            Naming::Given(name) => {
                return Ok(name.trim_end_matches(".txt").trim_end_matches(".in").into());
            }
            Naming::Features([]) => self
                .suite
                .features(&test.input.text())
                .into_iter()
                .take(FEATURES_IN_A_NAME)
                .collect(),
            Naming::Features(features) => features.to_vec(),
        };
        let base = if features.is_empty() { "case".into() } else { features.join("-") };
        let mut stem = base.clone();
        let mut number = 1;
        while self.suite.cases.iter().any(|case| case.name.rsplit('/').next() == Some(&stem)) {
            number += 1;
            stem = format!("{base}-{number}");
        }
        Ok(stem)
    }

    /// Never overwrites a case's file, and after a failure leaves the folder as it was.
    pub fn commit(self) -> Result<Committed> {
        let settings =
            self.is_group_added.then(|| settings_with_last_group(&self.suite)).transpose()?;
        shutdown::uninterrupted(|| {
            let mut made = Vec::new();
            let written = self.write(settings, &mut made);
            if written.is_err() {
                made.iter().rev().for_each(take_back);
            }
            written
        })?;
        Ok(Committed { suite: self.suite, added: self.added })
    }

    /// Lists in `made` each folder and file that it sets out to make.
    fn write(&self, settings: Option<String>, made: &mut Vec<PathBuf>) -> Result<()> {
        for file in &self.files {
            let path = self.suite.folder().join(&file.path);
            let absent: Vec<_> =
                path.ancestors().take_while(|step| step.symlink_metadata().is_err()).collect();
            made.extend(absent.into_iter().rev().map(PathBuf::from));
            files::create(&path, &file.bytes)?;
        }
        let Some(settings) = settings else { return Ok(()) };
        let path = &self.suite.settings_files.task.path;
        files::replace(path, settings.as_bytes()).map_err(|error| files::unwritable(path, error))
    }
}

fn take_back(path: &PathBuf) {
    if let Err(error) = if path.is_dir() { fs::remove_dir(path) } else { fs::remove_file(path) } {
        tracing::debug!("{} cannot be removed: {error}", path.display());
    }
}

/// A wanted file is always stored, so the reference supplies any that is only named.
fn with_wanted_contents(suite: &Suite, mut test: Test) -> Result<Test> {
    let expected = suite.expected(&test).map_err(|cause| {
        bad_input!("the reference fails on this input, so it was not added: {cause}")
    })?;
    test.stated.files =
        expected.files.clone().into_iter().map(|(name, contents)| (name, Some(contents))).collect();
    Ok(test)
}

/// The text of `task.toml`, comments and all, with the suite's last group added.
fn settings_with_last_group(suite: &Suite) -> Result<String> {
    let mut document: DocumentMut = suite.settings_files.task.text.parse()?;
    // A task's list replaces its lab's, so any groups that came from there are written too.
    let stated = document.remove("group").map(Item::into_array_of_tables);
    let mut tables = stated.and_then(Result::ok).unwrap_or_default();
    for group in &suite.settings.groups[tables.len()..] {
        let mut table = Table::new();
        table["name"] = value(&group.name);
        table["marks"] = group.marks.to_string().parse()?;
        if !group.hint.is_empty() {
            table["hint"] = value(&group.hint);
        }
        tables.push(table);
    }
    document["group"] = Item::ArrayOfTables(tables);
    Ok(document.to_string())
}
