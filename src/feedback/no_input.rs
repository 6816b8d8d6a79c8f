//! A program that does the same whatever its input: finds out by experiment what it reads instead.

use super::Subject;
use crate::exec::{Job, Limits, Recipe, Role, Run};
use crate::grade::BRIEF;
use crate::grade::{Allowance, JudgedRun};
use crate::results::{Diagnosis, Verdict};
use crate::util::text;
use anyhow::Result;
use tracing::debug;

const FEWEST_FAILURES: usize = 4;
const SPY_FILE: &str = "c4grade-spy.c";
/// Starts each line that the spy writes.
const MARK: &str = "c4grade-opens:";

/// Linked in place of `fopen` and `freopen`, to report the names that a program fails to open.
const SPY: &str = r#"#undef fopen
#undef freopen
#include <stdio.h>
static FILE *tell(FILE *file, const char *name, const char *mode) {
    if (name && mode[0] == 'r') fprintf(stderr, "\nc4grade-opens:%s\n", file ? "" : name);
    return file;
}
FILE *c4grade_fopen(const char *name, const char *mode) {
    return tell(fopen(name, mode), name, mode);
}
FILE *c4grade_freopen(const char *name, const char *mode, FILE *stream) {
    return tell(freopen(name, mode, stream), name, mode);
}
"#;

pub fn diagnose(subject: &Subject, runs: &[JudgedRun]) -> Option<Diagnosis> {
    let example = unvarying_failure(runs).filter(|_| !subject.suite().has_referee())?;
    experiment(subject, example).unwrap_or_else(|error| {
        debug!("cannot find out what the program reads: {error:#}");
        None
    })
}

/// The longest failing input, if every run came to the same.
fn unvarying_failure<'r, 'a>(runs: &'r [JudgedRun<'a>]) -> Option<&'r JudgedRun<'a>> {
    let failures: Vec<_> = runs.iter().filter(|run| run.is_failure()).collect();
    let example =
        failures.iter().max_by_key(|run| (!run.is_stopped_early, run.test.input.stdin.len()))?;
    let usual = example.run.as_ref()?;
    let is_unvarying =
        runs.iter().filter_map(|run| run.run.as_ref()).all(|run| is_alike(run, usual));
    let has_other_inputs = runs.iter().any(|run| {
        !run.test.input.way.is_program()
            || !run.has_started()
            || !run.test.input.args.is_empty()
            || !run.test.input.files.is_empty()
    });
    (is_unvarying
        && !has_other_inputs
        && failures.len() >= FEWEST_FAILURES
        && example.verdict() != Verdict::Format)
        .then_some(example)
}

fn is_alike(one: &Run, other: &Run) -> bool {
    one.stdout == other.stdout && one.end == other.end
}

fn experiment(subject: &Subject, example: &JudgedRun) -> Result<Option<Diagnosis>> {
    let suite = subject.suite();
    let allowance = if example.verdict() == Verdict::Timeout {
        Allowance::AtMost(BRIEF)
    } else {
        Allowance::Full
    };
    let limits = subject.tester.limits(allowance);
    let job = suite.job(&example.test);
    let place = match &suite.definition.input_file {
        Some(name) => format!("a file that you open as `{name}`, with no folder before it"),
        None => "standard input".into(),
    };
    if let Some(name) = file_not_found(subject, &job, limits)? {
        let text = format!(
            "Your program opens `{}`, which is not there. Its input is in {place}.",
            text::shortened(&name, 80)
        );
        return Ok(Some(Diagnosis::new("wrong-input-file", text)));
    }
    if suite.definition.input_file.is_some()
        && reads_stdin(subject, &job, &example.test.input.stdin, limits)?
    {
        let text = format!(
            "Your program reads from the keyboard (standard input), which is empty. Its input is in {place}."
        );
        return Ok(Some(Diagnosis::new("reads-stdin", text)));
    }
    let has_printed = example.run.as_ref().is_some_and(|run| !run.stdout.is_empty());
    let text = format!(
        "Your program prints the same thing for every input. The answer must come from its input, which is in {place}."
    );
    Ok((example.verdict() == Verdict::Wrong && has_printed)
        .then(|| Diagnosis::new("fixed-answer", text)))
}

/// Whether the input on stdin does more than the press of a key would.
fn reads_stdin(subject: &Subject, job: &Job, input: &[u8], limits: Limits) -> Result<bool> {
    let runner = &subject.tester.runner;
    let with_input = runner.run(&Job { stdin: input.into(), ..job.clone() }, limits)?;
    let with_enter = runner.run(&Job { stdin: "\n\n".into(), ..job.clone() }, limits)?;
    Ok(!is_alike(&with_input, &with_enter))
}

/// The first file that the program tried to read, if it could open none.
fn file_not_found(subject: &Subject, job: &Job, limits: Limits) -> Result<Option<String>> {
    let Some(Recipe { sources, flags: own_flags }) = subject.recipe else { return Ok(None) };
    let mut flags = Vec::from(
        ["-Dfopen=c4grade_fopen", "-Dfreopen=c4grade_freopen", SPY_FILE].map(String::from),
    );
    flags.extend_from_slice(own_flags);
    let Some(runner) =
        subject.executor.build(&sources.with_file(SPY_FILE, SPY), &flags, Role::Student)?.runner
    else {
        debug!("the program does not build with fopen replaced");
        return Ok(None);
    };
    let stderr = text::printable(runner.run(job, limits)?.stderr);
    let names: Vec<&str> = stderr.lines().filter_map(|line| line.strip_prefix(MARK)).collect();
    Ok(names.first().filter(|_| !names.contains(&"")).map(|name| name.to_string()))
}
