//! Where what the search found goes among the diagnoses, so that the first says why and where.

use super::words;
use crate::exec::Role;
use crate::feedback::edits::{Edit, LOGGED, ParsedProgram};
use crate::feedback::observe::{self, LIKELY_LINE, output};
use crate::feedback::{Subject, crash, format};
use crate::grade::{Allowance, JudgedRun};
use crate::results::Diagnosis;
use crate::util::text;

/// How many of the first diagnoses are mistakes that are known by their effect, and have no line.
pub fn named_causes(diagnoses: &[Diagnosis]) -> usize {
    diagnoses.iter().take_while(|said| said.line.is_none() && !format::is_fault(said)).count()
}

/// The first diagnosis takes one edit into itself if that is its line, or is in its function. A line
/// that was seen to fail stays ahead of an edit elsewhere.
pub fn add_edits(
    program: &ParsedProgram,
    diagnoses: &mut Vec<Diagnosis>,
    mut edits: Vec<Diagnosis>,
) {
    let named = named_causes(diagnoses);
    let is_cause =
        |said: &&mut Diagnosis| ![output::MISTAKE, crash::MISTAKE].contains(&said.mistake.as_str());
    let Some(first) = diagnoses.first_mut().filter(is_cause) else {
        diagnoses.splice(0..0, edits);
        return;
    };
    let function = |said: &Diagnosis| {
        let file = program.files.iter().find(|file| Some(&file.name) == said.file.as_ref())?;
        let start = file.start_of(said.line?);
        let indent = file.text[start..].len() - file.text[start..].trim_start().len();
        Some((&file.name, file.part_at(start + indent)))
    };
    let is_its_own = match &edits[..] {
        [_] if format::is_fault(first) || named == 1 => true,
        [edit] => named == 0 && function(edit) == function(first),
        _ => false,
    };
    if !is_its_own {
        // A fault of format may be the least of several.
        let place = if format::is_fault(first) { 0 } else { named.max(1) };
        diagnoses.splice(place..place, edits);
        return;
    }
    let edit = edits.remove(0);
    first.unplaced.get_or_insert(first.text.clone());
    if first.line != edit.line {
        let stop = if first.text.ends_with('.') { "" } else { "." };
        first.text = format!("{}{stop} {}", first.text, edit.text);
    }
    (first.file, first.line, first.edit) = (edit.file, edit.line, edit.edit);
}

/// With no edit that passes, names the line of the `nearest`, and gives the first line its values.
pub fn add_likely_line(
    subject: &Subject,
    program: &ParsedProgram,
    smallest: &JudgedRun,
    diagnoses: &mut Vec<Diagnosis>,
    nearest: Option<Edit>,
) {
    let likely = nearest.and_then(|edit| {
        let file = &program.files[edit.file];
        let what =
            "is the likeliest to be at fault, since a change to it mends some of the failing cases";
        observe::at_line(
            subject,
            LIKELY_LINE,
            &file.name,
            words::line(file, &edit.changes[0]),
            what,
        )
    });
    let is_only_a_place =
        |said: &Diagnosis| [output::MISTAKE, crash::MISTAKE].contains(&said.mistake.as_str());
    let place = diagnoses.iter().position(is_only_a_place).unwrap_or(diagnoses.len());
    diagnoses.splice(place..place, likely);
    let first = diagnoses.first_mut().filter(|said| !format::is_fault(said));
    if let Some((values, said)) =
        first.and_then(|said| Some((values(subject, program, smallest, said)?, said)))
    {
        said.text +=
            &format!(". On the failing input, the last time that it gets there, {values}.");
    }
}

fn values(
    subject: &Subject,
    program: &ParsedProgram,
    failure: &JudgedRun,
    said: &Diagnosis,
) -> Option<String> {
    let sources = program.edited(&[program.logging(said.file.as_ref()?, said.line?)?]);
    let mut flags = subject.recipe_for(&failure.test)?.flags.clone();
    flags.retain(|flag| !flag.starts_with("-pedantic"));
    flags.push("-w".into());
    let runner = subject.executor.build(&sources, &flags, Role::Student).ok()?.runner?;
    let job = subject.suite().job(&failure.test);
    let limits = subject.tester.limits(Allowance::AtMost(crate::grade::BRIEF * 8));
    let run = runner.run(&job, limits).ok().filter(|run| !run.end.is_out_of_time())?;
    let stderr = String::from_utf8_lossy(&run.stderr);
    let (values, _) = stderr.strip_prefix(LOGGED)?.split_once(LOGGED)?;
    (!values.is_empty()).then(|| text::shortened(&text::one_line(values), 200))
}
