//! Which of a student's files is the program for a task. It never guesses between two.

use super::{Class, File};
use crate::settings::Submission;
use anyhow::Result;

const SOURCE_ENDINGS: [&str; 4] = [".c", ".c.txt", ".cpp", ".cc"];

pub enum Found<'a> {
    Source(&'a File),
    Executable(&'a File),
    Missing,
    WrongName(Vec<&'a File>),
    Ambiguous(Vec<&'a File>),
}

/// The task whose folder a file is in, if any.
pub fn task_of<'a>(file: &File, tasks: &'a [String]) -> Option<&'a str> {
    let folders = file.path.rsplit_once('/')?.0.split('/');
    let named = |folder: &str| tasks.iter().find(|task| task.eq_ignore_ascii_case(folder));
    folders.filter_map(named).next().map(String::as_str)
}

/// The tasks that have folders in this class. `None` stands for programs outside such folders.
pub fn tasks_seen<'a>(class: &Class, tasks: &'a [String]) -> Vec<Option<&'a str>> {
    let files =
        class.people.iter().flat_map(|person| &person.attempts).flat_map(|attempt| &attempt.files);
    let is_program = |file: &&File| {
        file.path.ends_with(".c") || !file.path.rsplit('/').next().unwrap_or("").contains('.')
    };
    let seen: std::collections::BTreeSet<_> =
        files.filter(is_program).map(|file| task_of(file, tasks)).collect();
    seen.into_iter().collect()
}

pub fn find<'a>(
    files: &[&'a File],
    rules: &Submission,
    allows_executables: bool,
) -> Result<Found<'a>> {
    let stem = rules.file.trim_end_matches(".c");
    let named = |is_meant: &dyn Fn(&str) -> bool| -> Vec<&'a File> {
        let usable = files.iter().copied().filter(|file| file.refusal().is_none());
        usable.filter(|file| is_meant(file.name.as_ref().unwrap_or(&rules.file))).collect()
    };
    let sources = named(&|name| name == rules.file);
    if !sources.is_empty() {
        return only(sources, Found::Source);
    }
    let executables = named(&|name| allows_executables && name == stem);
    if !executables.is_empty() {
        return only(executables, Found::Executable);
    }
    let others = named(&|name| {
        let name = name.to_lowercase();
        SOURCE_ENDINGS.iter().any(|ending| name.ends_with(ending))
            || name == format!("{}.txt", stem.to_lowercase())
    });
    match others.is_empty() {
        true => Ok(Found::Missing),
        false if rules.accept_wrong_name => only(others, Found::Source),
        false => Ok(Found::WrongName(others)),
    }
}

/// Copies of one file leave nothing to guess.
fn only<'a>(mut files: Vec<&'a File>, found: fn(&'a File) -> Found<'a>) -> Result<Found<'a>> {
    files.sort_by_key(|file| (file.path.len(), &file.path));
    let first = if files.len() > 1 { files[0].read()? } else { Vec::new() };
    for other in &files[1..] {
        if other.read()? != first {
            return Ok(Found::Ambiguous(files));
        }
    }
    Ok(found(files[0]))
}
