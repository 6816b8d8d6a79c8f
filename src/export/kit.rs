//! Packs a suite for students, who get no hidden case and no solution, or for a grader elsewhere.

use super::bundle::Bundle;
use crate::compile::{Source, executable};
use crate::files;
use crate::problem::{bad_input, refuse};
use crate::suite::{SETTINGS_FILE, Suite};
use anyhow::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Student,
    Grader,
}

pub fn for_students(suites: &[Suite]) -> Result<Bundle> {
    let mut bundle = Bundle::default();
    let mut readme = String::from(
        "# Check your work\n\nPut your program in this folder, and run the command for its task here.\n\n",
    );
    for suite in suites {
        pack(&mut bundle, suite, Reader::Student)?;
        readme += &format!(
            "- `c4grade check --task {}` checks `{}`.",
            suite.name, suite.settings.submission.file
        );
        if let Some((ending, handout)) = suite.task.handout()? {
            let name = format!("{}.{ending}", suite.name);
            readme += &format!(" The handout is `{name}`.");
            bundle.add(name, handout);
        }
        readme.push('\n');
    }
    bundle.add("README.md", readme + "\nThese are the public cases. Grading uses more.\n");
    Ok(bundle)
}

/// Adds `cases/<task>`. The settings are written anew, so comments for staff do not travel.
pub fn pack(bundle: &mut Bundle, suite: &Suite, reader: Reader) -> Result<()> {
    let root = format!("cases/{}", suite.name);
    let mut settings: toml::Table = suite.settings_text.parse()?;
    settings.remove("model");
    let has_own_reference = suite.settings.custom.is_some() || !suite.task.has_reference();
    if let Some(toml::Value::Table(custom)) = settings.get_mut("custom") {
        custom.remove("handout");
        if reader == Reader::Student {
            custom.retain(|key, _| key != "reference" && key != "generator");
        }
        for role in ["reference", "validator", "generator"] {
            if let Some(toml::Value::String(name)) = custom.get_mut(role) {
                let files = tool_files(suite, name, reader)?;
                *name = format!("{role}/{}", files[0].0);
                files
                    .into_iter()
                    .for_each(|(name, bytes)| bundle.add(format!("{root}/{role}/{name}"), bytes));
            }
        }
    }
    bundle.add(format!("{root}/{SETTINGS_FILE}"), toml::to_string(&settings)?);
    for case in suite.cases.iter().filter(|case| reader == Reader::Grader || !case.is_hidden()) {
        bundle.add(format!("{root}/{}.txt", case.name), case.question.input.as_str());
        if has_own_reference && (reader == Reader::Student || !suite.task.has_reference()) {
            let answers = case.question.answers(&*suite.task);
            let answers = answers.map_err(|cause| {
                bad_input!("{}: the reference fails on it: {cause}", case.path.display())
            })?;
            bundle.add(format!("{root}/{}.ans", case.name), answers[0].as_str());
        }
    }
    Ok(())
}

/// A program of the task's own, and then the files that it includes.
fn tool_files(suite: &Suite, name: &str, reader: Reader) -> Result<Vec<(String, Vec<u8>)>> {
    let path = suite.folder().join(name);
    let (name, bytes) = (name.rsplit('/').next().unwrap_or(name), files::read(&path)?);
    let files = match executable::is_executable(&bytes) {
        true => vec![(name.to_owned(), bytes)],
        false => Source::on_disk(name, &path, &bytes).files().to_vec(),
    };
    let reference = suite.settings.custom.iter().flat_map(|custom| &custom.reference);
    let secrets: Vec<_> = reference
        .chain(&suite.settings.model)
        .filter_map(|name| suite.folder().join(name).canonicalize().ok())
        .collect();
    let is_secret = |name: &String| {
        path.with_file_name(name).canonicalize().is_ok_and(|file| secrets.contains(&file))
    };
    if let Some((secret, _)) =
        files.iter().find(|(name, _)| reader == Reader::Student && is_secret(name))
    {
        refuse!(
            "{}: students get the validator, and it includes the solution {secret}; make it read the answer file instead",
            path.display()
        );
    }
    Ok(files)
}
