//! One failed run as a report shows it.

use super::difference;
use crate::exec::sandbox::MOST_FILES;
use crate::exec::{End, Run};
use crate::grade::examiner::{MOST_TIMEOUTS, Trial};
use crate::results::{Detail, Failure, Verdict};
use crate::suite::Suite;
use crate::suite::compare::find_lines;
use crate::util::text;
use crate::util::text::{excerpt, shell_word};

const SHOWN_BYTES: usize = 3000;

/// How much detail one result holds for public cases, and as much again for hidden ones.
const DETAIL_BYTES: usize = 24_000;

/// The failures in the order of their cases, equal ones merged.
pub fn grouped(suite: &Suite, trials: &[Trial]) -> Vec<Failure> {
    let mut failures: Vec<Failure> = Vec::new();
    let mut spent = [0, 0];
    for trial in trials.iter().filter(|trial| trial.verdict() != Verdict::Pass) {
        let mut failure = outline(suite, trial);
        let is_equal = |other: &&mut Failure| {
            other.summary == failure.summary && other.is_hidden() == trial.is_hidden()
        };
        if let Some(equal) = failures.iter_mut().find(is_equal) {
            equal.cases.append(&mut failure.cases);
            continue;
        }
        let spent = &mut spent[usize::from(trial.is_hidden())];
        if *spent < DETAIL_BYTES {
            failure.detail = detail(suite, trial);
            *spent += serde_json::to_vec(&failure.detail).map_or(0, |json| json.len());
        }
        failures.push(failure);
    }
    failures
}

pub fn of(suite: &Suite, trial: &Trial) -> Failure {
    Failure { detail: detail(suite, trial), ..outline(suite, trial) }
}

fn outline(suite: &Suite, trial: &Trial) -> Failure {
    let check = format!("c4grade check --task {}", shell_word(&suite.name));
    let reproduce = match trial.case {
        Some(case) => format!("{check} --case {}", shell_word(&case.name)),
        None => {
            let escaped =
                trial.question.input.replace('\\', r"\\").replace('%', "%%").replace('\n', r"\n");
            // A first `-` would be taken for a flag.
            let escaped =
                escaped.strip_prefix('-').map_or(escaped.clone(), |rest| format!(r"\055{rest}"));
            format!("printf {} | {check} --input -", shell_word(&text::printable(escaped)))
        }
    };
    let summary = match (&trial.run, trial.question.answers(&*suite.task)) {
        (Some(run), Ok(answers)) if trial.verdict() != Verdict::Error => {
            in_words(suite, trial, run, answers)
        }
        _ => "The grader itself failed on this input.".into(),
    };
    let for_staff = text::printable(&trial.judgement.for_staff);
    let cases = trial.case.map(|case| case.name.clone()).into_iter().collect();
    Failure { cases, verdict: trial.verdict(), summary, reproduce, for_staff, detail: None }
}

fn in_words(suite: &Suite, trial: &Trial, run: &Run, answers: &[String]) -> String {
    let limits = suite.settings.limits;
    let doing = if run.end == End::StillWaiting { "waiting" } else { "computing" };
    match run.end {
        _ if trial.is_cut_short => format!(
            "Stopped early while still {doing}, because {MOST_TIMEOUTS} other cases had already run out of time."
        ),
        End::StillComputing => format!(
            "Still computing after {} s of CPU time. Look for a loop that never ends on this input.",
            limits.cpu_seconds
        ),
        End::StillWaiting => format!(
            "It was waiting, not computing, for over {} s. Remove calls such as sleep or pause.",
            limits.wait_seconds
        ),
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
        End::Exited(status) if trial.verdict() == Verdict::Crash => {
            format!("It exited with status {status}, and this task requires 0.")
        }
        End::Exited(_) if trial.judgement.for_student.is_empty() => {
            difference::in_words(difference::closest(answers, &run.stdout), &run.stdout)
        }
        End::Exited(_) => trial.judgement.for_student.clone(),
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

fn detail(suite: &Suite, trial: &Trial) -> Option<Detail> {
    let (task, input, run) = (&*suite.task, &trial.question.input, trial.run.as_ref()?);
    let expected = difference::closest(trial.question.answers(task).ok()?, &run.stdout);
    let actual = text::printable(&run.stdout);
    let line = difference::first_unlike_line(expected, &run.stdout);
    // Among extra text there is no telling which board is meant as the answer.
    let has_extra_text = find_lines(expected, &run.stdout).is_some_and(|extra| !extra.is_empty());
    let is_compared = matches!(trial.verdict(), Verdict::Wrong | Verdict::Format);
    Some(Detail {
        input: excerpt(input, SHOWN_BYTES),
        expected: excerpt(expected, SHOWN_BYTES),
        actual: excerpt(&run.stdout, SHOWN_BYTES),
        stderr: excerpt(&run.stderr, SHOWN_BYTES / 3),
        diff: if is_compared { difference::diff(expected, &run.stdout) } else { Vec::new() },
        explanation: excerpt(task.explain(input), SHOWN_BYTES),
        expected_board: task.picture(expected, line),
        actual_board: task
            .picture(&actual.replace("\\r\n", "\n"), line)
            .filter(|_| !has_extra_text),
    })
}
