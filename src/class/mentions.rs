//! Notes for the student and flags for staff, so that nothing handed in goes unmentioned.

use crate::class::intake::File;
use crate::results::{Status, TaskResult};
use crate::util::text::{listed, one_line};

pub fn faults_of_program(result: &mut TaskResult) {
    if let Some(other) = &result.looks_like {
        result.flags.push(format!("it looks like a program for `{other}`"));
    }
}

/// Of the files for this task, those that were not graded.
pub fn other_files(result: &mut TaskResult, files: &[&File]) {
    refusals(result, files);
    let is_told = |path: &String| {
        result.source.as_ref().is_some_and(|source| source.file == *path)
            || result.flags.iter().any(|flag| flag.contains(path))
    };
    let others: Vec<String> =
        files.iter().map(|file| one_line(&file.path)).filter(|path| !is_told(path)).collect();
    if others.is_empty() {
        return;
    }
    let paths = listed(&others, 20);
    result.notes.push(format!("Other files handed in: {paths}."));
    if result.status == Status::Missing {
        let may_be_program = others.iter().any(|path| !path.contains('.'));
        let advice =
            if may_be_program { "; --allow-executables runs a ready executable" } else { "" };
        result.flags.push(format!("no program, only {paths}{advice}"));
    }
}

pub fn unplaced_files(result: &mut TaskResult, files: &[&File]) {
    refusals(result, files);
    if !files.is_empty() {
        let paths = listed(files.iter().map(|file| one_line(&file.path)), 20);
        let note = format!("Files outside any task's folder, which were not graded: {paths}.");
        result.notes.push(note);
    }
}

fn refusals(result: &mut TaskResult, files: &[&File]) {
    let in_words = |file: &&File| Some(one_line(format!("{}: {}", file.path, file.refusal()?)));
    for refusal in files.iter().filter_map(in_words).take(10) {
        result.notes.push(format!("{refusal}."));
        result.flags.push(refusal);
    }
}
