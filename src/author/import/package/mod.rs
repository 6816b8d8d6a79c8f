//! A problem package, in the legacy format or that of 2025-09.

mod config;
mod data;
mod programs;
mod scores;

use super::folder::Folder;
use super::names;
use super::plan::ImportedTask;
use crate::util::problem::refuse;
use crate::util::{pattern, text};
use anyhow::Result;
use config::Config;
use data::Data;
use regex_lite::{Captures, Regex};
use scores::Scoring;
use std::sync::LazyLock;

/// The file that makes a folder a package.
pub const SETTINGS: &str = "problem.yaml";

const VERSIONS: [&str; 3] = ["legacy", "2023-07", "2025-09"];
const UNFIT_TYPES: [&str; 2] = ["multi-pass", "submit-answer"];
const TYPES: [&str; 6] = ["interactive", "pass-fail", "scoring", "default", "custom", "score"];
/// Those that are carried over, and then those that only describe the problem.
const KEYS: [&str; 20] = [
    "problem_format_version",
    "type",
    "validation",
    "validator_flags",
    "limits.time_limit",
    "limits.memory",
    "limits.output",
    "allow_file_writing",
    "constants",
    "name",
    "uuid",
    "version",
    "credits",
    "author",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "keywords",
    "embargo_until",
];
/// The format leaves these to the judge, and its problems count on generous ones.
const USUAL_MEMORY_MB: f64 = 1024.0;
const USUAL_OUTPUT_MB: f64 = 8.0;

/// Refuses a package whose outputs c4grade would judge in another way.
pub fn read(mut folder: Folder, name: &str) -> Result<ImportedTask> {
    let problem = Config::take(&mut folder, SETTINGS)?;
    let is_legacy = is_legacy(&problem)?;
    check_type(&problem)?;
    let mut task = ImportedTask {
        name: name.into(),
        kind: "a problem package",
        has_own_rule: true,
        requires_exit_zero: true,
        ..Default::default()
    };
    problem.omit_all_but(&KEYS, &mut task.omissions);
    set_limits(&mut task, &problem, &mut folder)?;
    let is_custom = problem.keywords("validation")?.iter().any(|word| word == "custom");
    let kinds = [problem.keywords("type")?, problem.keywords("validation")?].concat();
    let is_interactive = kinds.iter().any(|word| word == "interactive");
    let has_validator = is_custom
        || is_interactive
        || !folder.names_under("output_validator").is_empty()
        || !is_legacy && !folder.names_under("output_validators").is_empty();
    if has_validator {
        programs::take_output_validator(
            &mut folder,
            &mut task,
            if is_interactive { "interactor" } else { "validator" },
        )?;
    }
    let data = Data::take(&mut folder, &mut task.omissions)?;
    let places = data.take_cases(&mut folder, &problem, &mut task)?;
    if task.cases.is_empty() {
        refuse!(
            "{}: it has no .in and .ans under data/sample or data/secret; add its tests{}",
            folder.path.display(),
            task.omissions.explanation()
        );
    }
    let is_scoring = problem.keywords("type")?.iter().any(|word| word == "scoring");
    let scoring = match is_scoring {
        false => Scoring::PassFail,
        true if is_legacy || data.has_graders() => Scoring::Graders,
        true => Scoring::MaxScores,
    };
    scores::set_groups(&mut task, &data, &places, scoring)?;
    programs::take_included(&mut folder, &mut task)?;
    programs::take_solution(&mut folder, &mut task)?;
    if !places.iter().any(|place| place.has_input_validator_args) {
        programs::take_input_validator(&mut folder, &mut task)?;
    }
    put_in_constants(&problem, &mut task);
    take_statement(&mut folder, &mut task)?;
    for name in folder.names() {
        task.omissions.add(&name, reason_to_leave(&name));
    }
    Ok(task)
}

fn is_legacy(problem: &Config) -> Result<bool> {
    let key = "problem_format_version";
    let Some(version) = problem.keywords(key)?.pop() else { return Ok(true) };
    if !VERSIONS.iter().any(|known| version.starts_with(known)) {
        return Err(problem.fault(key, &format!("is {version}; c4grade reads legacy and 2025-09")));
    }
    Ok(version.starts_with("legacy"))
}

fn check_type(problem: &Config) -> Result<()> {
    for key in ["type", "validation"] {
        for word in problem.keywords(key)? {
            if UNFIT_TYPES.contains(&word.as_str()) {
                let cause = format!(
                    "is {word}, which cannot be imported: c4grade runs a program once on each input"
                );
                return Err(problem.fault(key, &cause));
            }
            if !TYPES.contains(&word.as_str()) {
                return Err(problem.fault(key, &format!("has the unknown word {word}; correct it")));
            }
        }
    }
    Ok(())
}

fn set_limits(task: &mut ImportedTask, problem: &Config, folder: &mut Folder) -> Result<()> {
    let limits = &mut task.limits;
    limits.memory_mb = Some(problem.number("limits.memory")?.unwrap_or(USUAL_MEMORY_MB));
    limits.output_kb = Some(problem.number("limits.output")?.unwrap_or(USUAL_OUTPUT_MB) * 1024.0);
    limits.cpu_seconds = problem.number("limits.time_limit")?;
    // The legacy format has no key for it, so judges keep it in a file.
    if limits.cpu_seconds.is_none() && folder.has(".timelimit") {
        match text::decode(&folder.take(".timelimit")?).trim().parse::<f64>() {
            Ok(seconds) if seconds > 0.0 => limits.cpu_seconds = Some(seconds),
            _ => refuse!(
                "{}: it is not a number of seconds; write one such as 2.5",
                folder.path.join(".timelimit").display()
            ),
        }
    }
    if limits.cpu_seconds.is_none() {
        task.notes.push("The package states no time limit, so c4grade's usual one holds.".into());
    }
    Ok(())
}

/// `{{name}}` stands for a constant in the package's programs and arguments.
fn put_in_constants(problem: &Config, task: &mut ImportedTask) {
    static NAME: LazyLock<Regex> = pattern!(r"\{\{([\w.]+)\}\}");
    let filled = |text: &str| -> String {
        let value = |found: &Captures| {
            let key = format!("constants.{}", found[1].to_lowercase());
            let keys = [format!("{key}.value"), key.trim_end_matches(".value").into(), key];
            keys.iter().find_map(|key| problem.text(key)).unwrap_or(found[0].into())
        };
        NAME.replace_all(text, value).into()
    };
    for bytes in task.files.values_mut() {
        if let Ok(text) = str::from_utf8(bytes) {
            *bytes = filled(text).into();
        }
    }
    for argument in task.cases.iter_mut().flat_map(|case| &mut case.test.input.args) {
        *argument = filled(argument);
    }
}

/// In English if there is a choice, and in the form that is easiest to read.
fn take_statement(folder: &mut Folder, task: &mut ImportedTask) -> Result<()> {
    let all = [folder.names_under("statement"), folder.names_under("problem_statement")].concat();
    let mut ranked = Vec::new();
    for path in all.iter().filter(|path| names::base(path).starts_with("problem.")) {
        let is_foreign = path.matches('.').count() > 1 && !path.contains(".en.");
        let form = ["pdf", "md", "html", "tex"].iter().position(|one| *one == names::ending(path));
        ranked.extend(form.map(|form| (is_foreign, form, path)));
    }
    if let Some((_, _, path)) = ranked.into_iter().min() {
        let name = format!("handout.{}", names::ending(path));
        task.files.insert(name.clone(), folder.take(path)?);
        task.custom.insert("handout", name);
    }
    Ok(())
}

fn reason_to_leave(path: &str) -> &'static str {
    match path.split('/').next().unwrap_or_default() {
        "submissions" => "a task keeps one accepted solution, in C",
        "statement" | "problem_statement" => "a task keeps one file as its handout",
        "input_validators" | "input_format_validators" => {
            "a task keeps one input validator, which is one C or C++ file or a script, and takes no flags"
        }
        "output_validators" => "problem.yaml does not say `validation: custom`",
        "include" => "not for programs in C",
        "data" => "not an input or an answer that programs are judged on",
        _ => "no part of a task",
    }
}
