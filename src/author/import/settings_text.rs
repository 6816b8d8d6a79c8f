//! Writes `task.toml` and `lab.toml`, with comments for the instructor who will edit them.

use super::plan::{ImportedTask, Omissions, Plan, StatedLimits};
use crate::suite::settings::{Compare, LimitSettings, Match};
use crate::util::text;
use crate::util::toml_file::FORMAT;
use anyhow::Result;
use toml::{Table, Value};

/// For each reason. The terminal shows them all.
const MOST_NAMES: usize = 200;

const NO_FORMAT_CREDIT: &str = "# As in the source, an output that is right but for its format earns nothing.\n\
    format_credit = 0\n";
const FORMAT_CREDIT: &str = "# The share for an output that is right but for what cannot be seen, such as a last newline.\n\
    # format_credit = 0.8\n";

/// The text of `lab.toml`.
pub fn lab(plan: &Plan) -> String {
    format!(
        "# The tasks in this folder are one assignment, whose total is the sum of their marks.\n\
         # A setting here is the default for each task.\n\
         format = {FORMAT}\n\n[marking]\n{FORMAT_CREDIT}\n\
         # [compare]\n# ignore = [\"ends\"]\n\n\
         # [compile]\n# flags = [\"-std=c11\", \"-Wall\", \"-Werror\", \"-lm\"]\n\n\
         # [deadline]\n# due = \"2030-03-01 23:59\"\n# time_zone = \"Europe/Lisbon\"\n{}",
        remarks(&plan.notes, &plan.omissions)
    )
}

/// The text of `task.toml`. In a new lab it leaves out what is usual, so that `lab.toml` can change that.
pub fn task(task: &ImportedTask, is_in_new_lab: bool) -> Result<String> {
    let mut text = format!("# Made from {}.\nformat = {FORMAT}\nrules = \"custom\"\n", task.kind);
    if let Some(model) = &task.model {
        text += "# A right solution, for `case verify` and `case audit`.\n";
        text += &setting("model", model.as_str());
    }
    text += "\n# What students hand in.\n[submission]\n";
    text += &match &task.handed_in[..] {
        [] => String::new(),
        [file] if !file.contains('*') => setting("file", file.as_str()),
        files => setting("files", files.to_vec()),
    };
    if !task.starter.is_empty() {
        text += &setting("starter", task.starter.clone());
    }
    if let Some(build) = &task.build {
        text += &format!("\n[build]\n{}", setting("command", build.command.as_str()));
        text.extend(build.program.iter().map(|name| setting("program", name.as_str())));
    }
    text += &compile(task);
    text += &limits(&task.limits);
    let is_left_to_lab = is_in_new_lab && task.compare == Compare::default();
    let is_compared =
        !task.has_judge() && task.cases.iter().any(|case| case.test.test_file().is_none());
    if is_compared && !is_left_to_lab {
        text += &compare(&task.compare)?;
    }
    if !is_in_new_lab || task.has_own_rule {
        text += "\n[marking]\n";
        text += if task.has_own_rule { NO_FORMAT_CREDIT } else { FORMAT_CREDIT };
        text += "# Whether an exit status other than 0 fails a case.\n";
        text += &setting("require_exit_zero", task.requires_exit_zero);
    }
    if !task.custom.is_empty() {
        text += "\n# Staff's own files. `c4grade case verify` tries the programs on every case.\n[custom]\n";
        text.extend(task.custom.iter().map(|(key, path)| setting(key, path.as_str())));
    }
    text += "\n# The cases of a group share its marks equally.";
    for group in &task.groups {
        let name = setting("name", group.name.as_str());
        text += &format!("\n[[group]]\n{name}marks = {}\n", group.marks);
    }
    Ok(text + &remarks(&task.notes, &task.omissions))
}

fn setting(key: &str, value: impl Into<Value>) -> String {
    format!("{key} = {}\n", value.into())
}

fn compile(task: &ImportedTask) -> String {
    let mut text = String::new();
    if let Some(flags) = &task.flags {
        text += "# From the source's own command.\n";
        text += &setting("flags", flags.clone());
    }
    if !task.provided.is_empty() {
        text += "# Staff's files, which are compiled with each student's.\n";
        text += &setting("provided", task.provided.clone());
    }
    if text.is_empty() { text } else { format!("\n[compile]\n{text}") }
}

fn limits(limits: &StatedLimits) -> String {
    let stated = [
        ("cpu_seconds", limits.cpu_seconds),
        (
            "wait_seconds",
            limits.cpu_seconds.filter(|&cpu| cpu > LimitSettings::default().wait_seconds),
        ),
        ("memory_mb", limits.memory_mb),
        ("output_kb", limits.output_kb),
        ("processes", limits.processes.map(f64::from)),
        ("threads", limits.processes.map(f64::from)),
    ];
    let lines = stated.iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", (*value)?)));
    let text: String = lines.collect();
    if text.is_empty() { text } else { format!("\n# For each case.\n[limits]\n{text}") }
}

/// An empty list is written too, so that a lab's default cannot loosen it.
fn compare(compare: &Compare) -> Result<String> {
    let meaning = match compare.matching {
        _ if *compare == Compare::default() => {
            "must be the expected one byte for byte, as for diff"
        }
        Match::Whole => "must be the expected one, but for what is allowed here",
        Match::Contains => "must contain the expected text",
        Match::Pattern => "must match the regular expression in the case's .out",
    };
    Ok(format!(
        "\n# The output {meaning}.\n\
         # `ignore` takes \"letter-case\", \"white-space\", \"trailing-space\", \"ends\", \"words\" and \"prompts\".\n[compare]\n{}",
        Table::try_from(compare)?
    ))
}

fn remarks(notes: &[String], omissions: &Omissions) -> String {
    let mut text: String =
        notes.iter().map(|note| format!("\n# {}\n", text::one_line(note))).collect();
    if !omissions.is_empty() {
        text += "\n# Not carried over:\n";
        text.extend(omissions.lines(MOST_NAMES).iter().map(|line| format!("#   {line}\n")));
    }
    text
}
