//! Which of a student's files is the program for a task. It never guesses between two.

use super::File;
use crate::suite::Assignment;
use crate::suite::settings::Submission;
use anyhow::Result;

const SOURCE_ENDINGS: [&str; 4] = [".c", ".c.txt", ".cpp", ".cc"];

pub enum Found<'a> {
    Source(&'a File),
    Executable(&'a File),
    Missing,
    WrongName(Vec<&'a File>),
    Ambiguous(Vec<&'a File>),
}

/// Under any name, and whether or not it can be read.
pub(super) fn may_be_program(file: &File, asked: &Assignment) -> bool {
    let stem = asked.executable();
    file.refusal().is_some()
        || file.name.as_ref().is_none_or(|name| name == stem || is_source_name(name, stem))
}

fn is_source_name(name: &str, stem: &str) -> bool {
    let name = name.to_lowercase();
    SOURCE_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name == format!("{}.txt", stem.to_lowercase())
}

/// The one file whose path is this, or ends in it.
pub fn by_path<'a>(files: &'a [File], wanted: &str) -> Option<&'a File> {
    let mut endings = files.iter().filter(|file| file.path.ends_with(&format!("/{wanted}")));
    let by_ending = endings.next().filter(|_| endings.next().is_none());
    files.iter().find(|file| file.path == wanted).or(by_ending)
}

/// Reads a file by its path from another's folder, under the name that the student gave it.
pub fn beside(from: &File, path: &str, all: &[File]) -> Option<Vec<u8>> {
    let in_folder_of = |file: &File, name: &str| {
        file.path.rsplit_once('/').map_or(name.into(), |(folder, _)| format!("{folder}/{name}"))
    };
    let wanted = in_folder_of(from, path);
    let was_renamed =
        |file: &&File| file.name.as_ref().is_some_and(|name| in_folder_of(file, name) == wanted);
    all.iter()
        .find(|file| file.path == wanted)
        .or_else(|| all.iter().find(was_renamed))?
        .read()
        .ok()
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
    let others = named(&|name| is_source_name(name, stem));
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
