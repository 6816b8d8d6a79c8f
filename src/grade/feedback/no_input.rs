//! A program that does the same whatever its input: finds out by experiment what it reads instead.

use super::Subject;
use crate::exec::sandbox::{Job, Role, Run};
use crate::grade::examiner::Trial;
use crate::results::{Diagnosis, Verdict};
use crate::util::text;

const FEWEST_TRIALS: usize = 4;
const MARK: &str = "c4grade-opens:";

/// Linked in place of `fopen` and `freopen`, to report the names that a program opens to read.
const SPY: &str = r#"#undef fopen
#undef freopen
#include <stdio.h>
static void tell(const char *name, const char *mode) {
    if (name && mode[0] == 'r') fprintf(stderr, "\nc4grade-opens:%s\n", name);
}
FILE *c4grade_fopen(const char *name, const char *mode) {
    tell(name, mode);
    return fopen(name, mode);
}
FILE *c4grade_freopen(const char *name, const char *mode, FILE *stream) {
    tell(name, mode);
    return freopen(name, mode, stream);
}
"#;

pub fn diagnose(subject: &Subject, trials: &[Trial]) -> Option<Diagnosis> {
    let runs: Vec<(&Trial, &Run)> =
        trials.iter().filter_map(|t| Some((t, t.run.as_ref()?))).collect();
    let failures = runs.iter().filter(|(trial, _)| trial.is_failure());
    let &(trial, usual) =
        failures.clone().max_by_key(|(t, _)| (!t.is_cut_short, t.question.input.len()))?;
    let is_usual = |run: &Run| run.stdout == usual.stdout && run.end == usual.end;
    if failures.count() < FEWEST_TRIALS
        || trial.verdict() == Verdict::Format
        || !runs.iter().all(|(_, run)| is_usual(run))
    {
        return None;
    }
    let (suite, input) = (subject.examiner.suite, &trial.question.input);
    let mut limits = suite.settings.limits.for_sandbox();
    if usual.end.is_out_of_time() {
        (limits.cpu, limits.wait) =
            (crate::grade::examiner::FIRST_PASS, crate::grade::examiner::FIRST_PASS);
    }
    let wanted = suite.task.input_file();
    let place = wanted.map_or("standard input".into(), |name| {
        format!("a file that you open as `{name}`, with no folder before it")
    });
    let said = |mistake: &str, text: String| Some(Diagnosis { mistake: mistake.into(), text });
    let job = Job::with_input(input, wanted);

    let opened = opened_files(subject, &job, limits);
    if let Some(name) = opened
        .first()
        .filter(|_| !opened.iter().any(|name| Some(name.trim_start_matches("./")) == wanted))
    {
        let name = text::shortened(name, 80);
        return said(
            "wrong-input-file",
            format!("Your program opens `{name}`, which is not there. Its input is in {place}."),
        );
    }
    let on_stdin = Job { stdin: input.clone().into(), ..job };
    if wanted.is_some()
        && subject.examiner.runner.run(&on_stdin, limits).is_ok_and(|run| !is_usual(&run))
    {
        return said(
            "reads-stdin",
            format!(
                "Your program reads from the keyboard (standard input), which is empty. Its input is in {place}."
            ),
        );
    }
    let text = format!(
        "Your program prints the same thing for every input. The answer must come from its input, which is in {place}."
    );
    said("fixed-answer", text)
        .filter(|_| trial.verdict() == Verdict::Wrong && !usual.stdout.is_empty())
}

fn opened_files(subject: &Subject, job: &Job, limits: crate::exec::sandbox::Limits) -> Vec<String> {
    let spied = || {
        let mut flags = ["-Dfopen=c4grade_fopen", "-Dfreopen=c4grade_freopen", "c4grade-spy.c"]
            .map(String::from)
            .to_vec();
        flags.extend_from_slice(&subject.examiner.suite.settings.compile.flags);
        let sources = subject.source?.with_file("c4grade-spy.c", SPY);
        subject.executor.build(&sources, &flags, Role::Student).ok()?.runner?.run(job, limits).ok()
    };
    let stderr = spied().map(|run| text::printable(run.stderr)).unwrap_or_default();
    stderr.lines().filter_map(|line| line.strip_prefix(MARK)).map(String::from).collect()
}
