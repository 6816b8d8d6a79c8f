//! Packs a suite for students, who get no hidden case and no solution, or for a grader elsewhere.

use crate::c::Sources;
use crate::suite::{Case, SETTINGS_FILE, Suite};
use crate::util::bundle::Bundle;
use crate::util::files;
use crate::util::problem::{bad_input, refuse};
use anyhow::Result;
use std::path::Path;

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
        if suite.cases.iter().all(Case::is_hidden) {
            refuse!(
                "{}: it has no public case for students to check with; add one with `c4grade case add --public`",
                suite.folder().display()
            );
        }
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
    let programs = suite.task.programs();
    let has_own_reference = !programs.is_empty() || !suite.task.has_reference();
    if let Some(toml::Value::Table(custom)) = settings.get_mut("custom") {
        custom.remove("handout");
        for (role, path) in programs {
            if reader == Reader::Student && role != "validator" {
                custom.remove(role);
                continue;
            }
            let files = tool_files(suite, &path, reader)?;
            custom.insert(role.into(), format!("{role}/{}", files[0].0).into());
            for (name, bytes) in files {
                bundle.add(format!("{root}/{role}/{name}"), bytes);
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
fn tool_files(suite: &Suite, path: &Path, reader: Reader) -> Result<Vec<(String, Vec<u8>)>> {
    let (name, bytes) =
        (path.file_name().unwrap_or_default().to_string_lossy(), files::read(path)?);
    let files = match files::is_executable(&bytes) {
        true => vec![(name.into_owned(), bytes)],
        false => Sources::on_disk(&name, path, &bytes).files().to_vec(),
    };
    let reference = suite.task.programs().into_iter().filter(|(role, _)| *role == "reference");
    let model = suite.settings.model.iter().map(|name| suite.folder().join(name));
    let solutions = reference.map(|(_, path)| path).chain(model);
    let secrets: Vec<_> = solutions.filter_map(|path| path.canonicalize().ok()).collect();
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
