//! Packs a suite for students, who get no hidden case and no solution, or for a grader elsewhere.

use crate::c::{Sources, is_header};
use crate::suite::settings::{LAB_KEYS, Rules};
use crate::suite::{Case, LAB_FILE, SETTINGS_FILE, Suite, case_files};
use crate::util::bundle::Bundle;
use crate::util::problem::{bad_input, refuse};
use crate::util::{files, text, toml_file};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// Whom a suite is packed for.
#[derive(Clone, Copy, PartialEq)]
pub enum KitUser<'a> {
    /// With the name and version of the compiler that staff grade with, if there is one.
    Student {
        compiler: Option<&'a str>,
    },
    Grader,
}

pub fn for_students(suites: &[Suite], compiler: Option<&str>) -> Result<Bundle> {
    let mut bundle = Bundle::default();
    let mut readme = String::from(
        "# Check your work\n\nPut your program in this folder, and run the command for its task here.\n\n",
    );
    for suite in suites {
        if suite.public_cases().is_empty() {
            refuse!(
                "{}: it has no public case for students to check with; add one with `c4grade case add --public`",
                suite.folder().display()
            );
        }
        pack(&mut bundle, suite, KitUser::Student { compiler })?;
        readme += &format!(
            "- `c4grade check --task {}` checks your {}.",
            text::shell_word(&suite.name),
            suite.deliverable().in_words()
        );
        if let Some(name) = add_handout(&mut bundle, suite)? {
            readme += &format!(" The handout is `{name}`.");
        }
        readme.push('\n');
    }
    if suites.len() > 1 && suites[0].origin.is_lab() {
        readme +=
            "\n`c4grade check` checks them all. An exercise may also be in a folder of its name.\n";
    }
    bundle.add("README.md", readme + "\nThese are the public cases. Grading may use more.\n");
    Ok(bundle)
}

/// Returns its name in the bundle.
fn add_handout(bundle: &mut Bundle, suite: &Suite) -> Result<Option<String>> {
    if let Some(rulebook) = &suite.definition.rulebook {
        let name = format!("{}.md", suite.name);
        bundle.add(&name, rulebook.handout());
        if let Some((file, sample)) =
            suite.definition.input_file.as_ref().zip(rulebook.sample_input())
        {
            bundle.add(file, sample);
        }
        return Ok(Some(name));
    }
    let Some(file) = suite.settings.custom().handout else { return Ok(None) };
    let ending = Path::new(&file).extension().and_then(|ending| ending.to_str());
    let name = format!("{}.{}", suite.name, ending.unwrap_or("txt"));
    bundle.add(&name, files::read(&suite.folder().join(&file))?);
    Ok(Some(name))
}

/// Adds `cases/<task>`. The settings are written anew, so comments for staff do not travel.
pub fn pack(bundle: &mut Bundle, suite: &Suite, reader: KitUser) -> Result<()> {
    let root = format!("cases/{}", suite.name);
    let mut settings = settings_for(suite, reader)?;
    for program in suite.settings.custom().programs() {
        let custom = table_in(&mut settings, "custom")?;
        if reader != KitUser::Grader && !["validator", "interactor"].contains(&program.setting) {
            custom.remove(program.setting);
            continue;
        }
        let files = program_files(suite, &suite.folder().join(program.file), reader)?;
        custom.insert(program.setting.into(), format!("{}/{}", program.setting, files[0].0).into());
        for (name, bytes) in files {
            bundle.add(format!("{root}/{}/{name}", program.setting), bytes);
        }
    }
    let own_folder = if suite.origin.is_lab() { format!("{}/", suite.name) } else { String::new() };
    let has_starter = !suite.settings.submission.starter.is_empty();
    for (name, bytes) in &suite.provided {
        refuse_solution(
            suite,
            &suite.folder().join(name),
            name.rsplit('/').next().unwrap_or(name),
            reader,
        )?;
        bundle.add(format!("{root}/{name}"), bytes.clone());
        // So that the starter builds where it is.
        if reader != KitUser::Grader
            && (suite.settings.build.is_some() || has_starter && is_header(name))
        {
            bundle.add(format!("{own_folder}{name}"), bytes.clone());
        }
    }
    for (path, (name, bytes)) in
        suite.settings.submission.starter.iter().zip(suite.starter_files()?)
    {
        refuse_solution(
            suite,
            &suite.folder().join(path),
            path.rsplit('/').next().unwrap_or(path),
            reader,
        )?;
        if reader == KitUser::Grader || is_header(path) {
            bundle.add(format!("{root}/{path}"), bytes.clone());
        }
        if reader != KitUser::Grader {
            bundle.add(format!("{own_folder}{name}"), bytes);
        }
    }
    if suite.origin.is_lab() {
        let mut lab = Table::from_iter([("format".into(), toml_file::FORMAT.into())]);
        lab.extend(LAB_KEYS.into_iter().filter_map(|key| settings.remove_entry(key)));
        bundle.add(format!("cases/{LAB_FILE}"), toml::to_string(&lab)?);
    }
    bundle.add(format!("{root}/{SETTINGS_FILE}"), toml::to_string(&settings)?);
    for case in if reader == KitUser::Grader { &suite.cases } else { suite.public_cases() } {
        for file in files_for(suite, case, reader)? {
            bundle.add(format!("{root}/{}", file.path), file.bytes);
        }
    }
    Ok(())
}

fn settings_for(suite: &Suite, reader: KitUser) -> Result<Table> {
    let mut settings = suite.settings_files.merged();
    settings.remove("model");
    // Neither `check` nor an autograder can give its marks, and its items are for staff.
    settings.remove("rubric");
    if reader == KitUser::Grader {
        // Lateness is left to Gradescope, and the autograder is told no time.
        settings.remove("deadline");
    } else if let Some(Value::Array(starter)) =
        settings.get_mut("submission").and_then(|submission| submission.get_mut("starter"))
    {
        // `check` reads what its headers declare. A second copy of a source might be edited in vain.
        starter.retain(|path| path.as_str().is_some_and(is_header));
    }
    if let Some(Value::Table(custom)) = settings.get_mut("custom") {
        custom.remove("handout");
    }
    if let KitUser::Student { compiler: Some(compiler) } = reader {
        table_in(&mut settings, "compile")?.insert("compiler".into(), compiler.into());
    }
    Ok(settings)
}

fn table_in<'a>(settings: &'a mut Table, name: &str) -> Result<&'a mut Table> {
    settings
        .entry(name)
        .or_insert(Table::new().into())
        .as_table_mut()
        .with_context(|| format!("`{name}` is no table"))
}

/// Students get the answers of a reference that they do not get.
fn files_for(suite: &Suite, case: &Case, reader: KitUser) -> Result<Vec<case_files::CaseFile>> {
    let mut test = case.test.clone();
    if reader != KitUser::Grader && suite.settings.rules() == Rules::Custom {
        let expected = suite.expected(&case.test).map_err(|cause| {
            bad_input!("{}: the reference fails on it: {cause}", case.path.display())
        })?;
        test.stated.stdout = Some(expected.stdout.clone());
    }
    let is_exact = case.path.extension().is_none_or(|ending| !ending.eq_ignore_ascii_case("txt"));
    case_files::write(&case.name, &test, is_exact)
}

/// A program of the task's own, and then the files that it includes.
fn program_files(suite: &Suite, path: &Path, reader: KitUser) -> Result<Vec<(String, Vec<u8>)>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes = files::read(path)?;
    if files::is_executable(&bytes) {
        refuse_solution(suite, path, &name, reader)?;
        return Ok(vec![(name.into_owned(), bytes)]);
    }
    let files = Sources::on_disk(&name, path, &bytes).files().to_vec();
    for (name, _) in &files {
        refuse_solution(suite, path, name, reader)?;
    }
    Ok(files)
}

/// `name` is a file that the program at `path` needs.
fn refuse_solution(suite: &Suite, path: &Path, name: &str, reader: KitUser) -> Result<()> {
    let solutions =
        suite.settings.custom().reference.into_iter().chain(suite.settings.model.clone());
    // One that is not there cannot be given away.
    let solutions: Vec<PathBuf> =
        solutions.flat_map(|name| suite.folder().join(name).canonicalize()).collect();
    if reader != KitUser::Grader
        && path.with_file_name(name).canonicalize().is_ok_and(|file| solutions.contains(&file))
    {
        refuse!(
            "{}: students get this file, and it is or includes the solution {name}; make it do without",
            path.display()
        );
    }
    Ok(())
}
