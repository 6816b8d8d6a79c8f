//! One failed run as a report shows it.

use super::difference::Comparison;
use super::{dialogue, diff, reproduce, transcript, unit_test};
use crate::exec::sandbox::MOST_FILES;
use crate::exec::{End, Run};
use crate::grade::JudgedRun;
use crate::grade::judge::{Outlet, file_left};
use crate::results::{Detail, Failure, GivenFile, Verdict};
use crate::suite::compare::lines;
use crate::suite::{Expected, Suite, Way};
use crate::util::text::{self, contents, excerpt, one_line};
use std::collections::HashMap;

const SHOWN_BYTES: usize = 3000;
const MOST_FILES_SHOWN: usize = 5;

/// How much detail one result holds for public cases, and as much again for hidden ones.
const DETAIL_BYTES: usize = 24_000;

/// The failures in the order of their cases, equal ones merged.
pub fn grouped(suite: &Suite, runs: &[JudgedRun]) -> Vec<Failure> {
    let (public, hidden) = runs.split_at(runs.partition_point(|run| !run.is_hidden()));
    [public, hidden].into_iter().flat_map(|side| merged(suite, side)).collect()
}

fn merged(suite: &Suite, runs: &[JudgedRun]) -> Vec<Failure> {
    let mut failures: Vec<Failure> = Vec::new();
    let mut by_summary = HashMap::new();
    let mut spent = 0;
    for run in runs.iter().filter(|run| run.verdict() != Verdict::Pass) {
        let mut failure = outline(suite, run);
        let index = *by_summary.entry(failure.summary.clone()).or_insert(failures.len());
        if let Some(equal) = failures.get_mut(index) {
            equal.cases.append(&mut failure.cases);
            continue;
        }
        if spent < DETAIL_BYTES {
            failure.detail = detail(suite, run);
            spent += serde_json::to_vec(&failure.detail).map_or(0, |json| json.len());
        }
        failures.push(failure);
    }
    failures
}

pub fn in_full(suite: &Suite, run: &JudgedRun) -> Failure {
    Failure { detail: detail(suite, run), ..outline(suite, run) }
}

fn outline(suite: &Suite, run: &JudgedRun) -> Failure {
    Failure {
        cases: Vec::from_iter(run.case.map(|case| case.name.clone())),
        verdict: run.verdict(),
        summary: summary(suite, run),
        reproduce: reproduce::check_command(suite, run),
        reproduce_in_kit: reproduce::kit_command(suite, run),
        for_staff: text::printable(&run.judgement.for_staff),
        detail: None,
    }
}

/// A referee's or a validator's first line, and the rest, which may be a picture.
fn judges_message<'j>(judged: &'j JudgedRun) -> (&'j str, &'j str) {
    let all = &judged.judgement.for_student;
    all.split_once('\n').unwrap_or((all, ""))
}

/// What went wrong, in a sentence or two.
pub fn summary(suite: &Suite, judged: &JudgedRun) -> String {
    let run = judged.run.as_ref().filter(|_| judged.verdict() != Verdict::Error);
    let (Some(run), Ok(expected)) = (run, suite.expected(&judged.test)) else {
        return "The grader itself failed on this input.".into();
    };
    let (said, _) = judges_message(judged);
    match run.end {
        End::Unbuilt => {
            let what =
                judged.test.test_file().map_or("The program does not build".into(), |file| {
                    format!("{} does not build with your files", one_line(&file.name))
                });
            format!("{what}: {}", text::shortened(&one_line(&run.stderr), 300))
        }
        _ if judged.verdict() <= Verdict::Wrong => mismatch_in_words(suite, judged, run, expected),
        End::Exited(status) if judged.verdict() == Verdict::Crash => {
            format!("It exited with status {status}, and this task requires 0.")
        }
        End::Stalled if !suite.has_referee() => {
            "It waits for more input, though the dialogue is over.".into()
        }
        end if !said.is_empty() => format!("{} The referee says: {said}", end_in_words(suite, end)),
        end => end_in_words(suite, end),
    }
}

/// How a run ended, whatever it printed.
pub fn end_in_words(suite: &Suite, end: End) -> String {
    let limits = suite.settings.limits;
    match end {
        End::StillComputing => format!(
            "Still computing after {} s of CPU time. Look for a loop that never ends on this input.",
            limits.cpu_seconds
        ),
        End::StillWaiting => format!(
            "It was waiting, not computing, for over {} s. Look for a call such as sleep or pause, or a pipe that is never closed.",
            limits.wait_seconds
        ),
        End::Stalled => {
            "It waits for input while the other side waits for its answer, so neither can go on."
                .into()
        }
        End::Unbuilt => "It does not build.".into(),
        End::TooMuchMemory => format!(
            "It needed more than {} MB of memory. Look for a huge array, or malloc in a loop.",
            limits.memory_mb
        ),
        End::TooMuchOutput => format!(
            "It wrote more than {} KB to its output or a file, or made over {MOST_FILES} files. Look for printing inside a loop.",
            limits.output_kb
        ),
        End::Signalled(signal) => format!(
            "It crashed with {}. Its output may be lost, as printf holds text back in a buffer.",
            signal_in_words(signal)
        ),
        End::Exited(status) => format!("It exited with status {status}."),
    }
}

fn mismatch_in_words(suite: &Suite, judged: &JudgedRun, run: &Run, expected: &Expected) -> String {
    let comparison = Comparison::new(suite, judged, run, expected);
    match &judged.judgement.outlet {
        Outlet::Status => {
            let ending = end_in_words(suite, run.end);
            format!(
                "{}, and should exit with {}.",
                ending.trim_end_matches('.'),
                expected.status.unwrap_or(0)
            )
        }
        Outlet::UnitTest => {
            judged.test.test_file().map(|file| unit_test::in_words(file, run)).unwrap_or_default()
        }
        &Outlet::Turn(turn) => match &judged.test.input.way {
            Way::Dialogue(own) => {
                dialogue::turn_in_words(own, &judged.test.input.text(), run, turn, &comparison)
            }
            _ => comparison.in_words(),
        },
        Outlet::Stderr => format!("On stderr: {}", comparison.in_words()),
        Outlet::Referee if judged.judgement.for_student.is_empty() => match judged.verdict() {
            Verdict::Partial => format!(
                "The referee gives it {}% of the marks.",
                (judged.judgement.share * 1e4).round() / 100.0
            ),
            _ => "The referee does not accept its answers.".into(),
        },
        Outlet::Referee => judges_message(judged).0.into(),
        Outlet::File(name) => match file_left(&judged.test, run, name) {
            None => format!("It left no file `{}`.", one_line(name)),
            Some([]) => format!("It left the file `{}` empty.", one_line(name)),
            Some(_) => format!("In the file `{}`: {}", one_line(name), comparison.in_words()),
        },
        Outlet::Stdout if !judged.judgement.for_student.is_empty() => {
            judges_message(judged).0.into()
        }
        // The reference's answer is then only one of many, and to differ from it is no fault.
        Outlet::Stdout if suite.has_validator() && !run.stdout.trim_ascii().is_empty() => {
            "The task's validator does not accept this output.".into()
        }
        Outlet::Stdout => comparison.in_words(),
    }
}

fn signal_in_words(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => {
            "SIGSEGV: it used memory that is not its own, through a bad index or pointer".into()
        }
        libc::SIGBUS => "SIGBUS: it used a bad pointer".into(),
        libc::SIGFPE => "SIGFPE: it divided by zero".into(),
        libc::SIGABRT => "SIGABRT: an assert failed, or it damaged its own memory".into(),
        libc::SIGILL => "SIGILL: it ran into something that is not code".into(),
        _ => format!("signal {signal}"),
    }
}

/// Enough of what a loop printed to show which it was.
fn first_lines(output: &[u8]) -> String {
    const LINES: usize = 12;
    let start: usize = lines(output).iter().take(LINES).map(|line| line.len()).sum();
    contents(output, start.min(LINES * 80))
}

fn detail(suite: &Suite, judged: &JudgedRun) -> Option<Detail> {
    let input = &judged.test.input;
    let run = judged.run.as_ref()?;
    // The failure's `for_staff` says how the reference failed.
    let comparison = Comparison::new(suite, judged, run, suite.expected(&judged.test).ok()?);
    let outlet = &judged.judgement.outlet;
    let is_compared = matches!(judged.verdict(), Verdict::Wrong | Verdict::Format)
        && outlet.is_text()
        && !comparison.is_binary();
    let command = reproduce::program_command(suite, &judged.test);
    let mut given = Vec::from_iter(&input.files);
    given.sort_by_key(|(name, _)| !command.as_ref().is_some_and(|words| words.contains(*name)));
    let given = given.into_iter().take(MOST_FILES_SHOWN);
    let mut detail = Detail {
        command,
        input: contents(&input.stdin, SHOWN_BYTES),
        given: given
            .map(|(name, bytes)| GivenFile {
                name: one_line(name),
                text: contents(bytes, SHOWN_BYTES / 3),
            })
            .collect(),
        expected: contents(comparison.expected, SHOWN_BYTES),
        transcript: transcript::of_conversation(judged),
        actual: contents(&run.stdout, SHOWN_BYTES),
        stderr: contents(&run.stderr, SHOWN_BYTES / 3),
        diff: if is_compared { diff::diff(&comparison) } else { Vec::new() },
        ..Detail::default()
    };
    if matches!(run.end, End::TooMuchOutput | End::StillComputing) {
        detail.actual = first_lines(&run.stdout);
        detail.stderr = first_lines(&run.stderr);
    }
    detail.judges_message = judges_message(judged).1.into();
    detail.compared_file = outlet.file_name().map(one_line);
    if detail.compared_file.is_some() || matches!(outlet, Outlet::Turn(_)) {
        detail.actual = contents(&comparison.actual, SHOWN_BYTES);
    }
    if comparison.is_binary() {
        detail.expected = text::summary_of_binary(comparison.expected);
        detail.actual = text::summary_of_binary(&comparison.actual);
    }
    match (outlet, judged.test.test_file()) {
        (_, Some(file)) => {
            detail.code = excerpt(file.code_of(&input.stdin), SHOWN_BYTES);
            detail.actual = first_lines(&unit_test::own_output(run));
            detail.input.clear();
        }
        // The referee's input and answer are its own, and may be what the program has to guess.
        _ if suite.has_referee() => {
            (detail.input, detail.expected, detail.actual) = Default::default()
        }
        (Outlet::Stderr, _) => detail.stderr.clear(),
        _ if judged.test.stated.takes_any_stdout && detail.compared_file.is_none() => {
            detail.expected = "(any)".into()
        }
        _ => {}
    }
    if run.end == End::Unbuilt {
        detail.stderr.clear();
    }
    if let Some(tutor) = &suite.definition.tutor {
        let line = comparison.first_unlike_line();
        detail.explanation = excerpt(tutor.explain(&input.text()), SHOWN_BYTES);
        detail.expected_board = tutor.picture(&String::from_utf8_lossy(comparison.expected), line);
        // Among extra text there is no telling which board is meant as the answer.
        if comparison.extra_text().is_none() {
            detail.actual_board =
                tutor.picture(&text::printable(&run.stdout).replace("\\r\n", "\n"), line);
        }
    }
    Some(detail)
}
