//! Where what the search found goes among the diagnoses, so that the first says why and where.

use super::words;
use crate::exec::Role;
use crate::feedback::edits::slice::{Line, Slice};
use crate::feedback::edits::{Edit, LOGGED, ParsedProgram};
use crate::feedback::observe::clues::Clues;
use crate::feedback::observe::{self, LIKELY_LINE, output};
use crate::feedback::{Subject, crash, format};
use crate::grade::{Allowance, JudgedRun};
use crate::results::Diagnosis;
use crate::util::text;

/// A longer list of lines tells a student nothing.
const MOST_SOURCES: usize = 4;

/// How many of the first diagnoses are mistakes that are known by their effect, and have no line.
pub fn named_causes(diagnoses: &[Diagnosis]) -> usize {
    diagnoses.iter().take_while(|said| said.line.is_none() && !format::is_fault(said)).count()
}

/// Whether it says where a failure shows, and nothing of its cause.
pub fn is_only_a_place(said: &Diagnosis) -> bool {
    [output::MISTAKE, crash::MISTAKE].contains(&said.mistake.as_str())
}

/// The first diagnosis takes one edit into itself if that is in its function, or in the one that made the
/// memory at fault. A line that was seen to fail stays ahead of an edit elsewhere.
pub fn add_edits(
    program: &ParsedProgram,
    clues: &Clues,
    diagnoses: &mut Vec<Diagnosis>,
    mut edits: Vec<Diagnosis>,
) {
    let named = named_causes(diagnoses);
    let Some(first) = diagnoses.first_mut().filter(|said| !is_only_a_place(said)) else {
        diagnoses.splice(0..0, edits);
        return;
    };
    let function_at = |name: &str, line| {
        let index = program.position(name)?;
        let file = &program.files[index];
        let start = file.start_of(line);
        let indent = file.text[start..].len() - file.text[start..].trim_start().len();
        Some((index, file.part_at(start + indent)))
    };
    let function = |said: &Diagnosis| function_at(said.file.as_ref()?, said.line?);
    let origin = clues.origin.as_ref().and_then(|(name, line)| function_at(name, *line));
    let is_its_own = match &edits[..] {
        [_] if format::is_fault(first) || named == 1 => true,
        [edit] => named == 0 && [function(first), origin].contains(&function(edit)),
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

/// Says of the line where the failure shows which others its values come from.
pub fn add_sources(
    program: &ParsedProgram,
    end: Option<Line>,
    slice: &Slice,
    diagnoses: &mut [Diagnosis],
) {
    let Some((file, line)) = end else { return };
    let lines = slice.sources.iter().filter(|own| own.0 == file).map(|own| own.1.to_string());
    let lines = Vec::from_iter(lines);
    let is_end = |said: &&mut Diagnosis| {
        said.line == Some(line) && said.file.as_ref() == Some(&program.files[file].name)
    };
    if let Some(said) = diagnoses.iter_mut().find(is_end).filter(|said| !format::is_fault(said))
        && (1..=MOST_SOURCES).contains(&lines.len())
    {
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        said.text +=
            &format!(". Its values come from {noun} {}", text::listed(lines, MOST_SOURCES));
    }
}

/// With no edit to show, names the line of the `nearest`, and gives the first line its values.
pub fn add_likely_line(
    subject: &Subject,
    program: &ParsedProgram,
    smallest: &JudgedRun,
    diagnoses: &mut Vec<Diagnosis>,
    nearest: Option<Edit>,
) {
    let likely = nearest.and_then(|edit| {
        let file = &program.files[edit.file];
        let what = "is the likeliest to be at fault, since a change to it mends failing cases";
        observe::at_line(
            subject,
            LIKELY_LINE,
            &file.name,
            words::line(file, &edit.changes[0]),
            what,
        )
    });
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
