//! Whole screens and reports, held as snapshots. `INSTA_UPDATE=always cargo test screens` renews them.

use crate::exec::fake::{Fake, printing};
use crate::exec::{End, Job, Run};
use crate::games;
use crate::grade::{Effort, Scope, Work, assess, marks};
use crate::report::terminal::{self, Extent};
use crate::report::{html, style, text};
use crate::results::marks::exact;
use crate::results::{Student, TaskResult};
use crate::suite::{Course, Origin, Suite, Test, sample};
use std::sync::Arc;
use std::time::Duration;

fn assessed(
    suite: &Suite,
    scope: Scope,
    script: impl Fn(&Job) -> Run + Send + Sync + 'static,
) -> TaskResult {
    let work = Work { file: "connect".into(), bytes: Vec::new(), source: None };
    assess(&Fake::new(move |job| Ok(script(job))), suite, &work, scope, Effort::Usual)
}

fn screen(result: &TaskResult) -> String {
    style::plain(&terminal::check(result, Extent::PublicCases))
}

fn replay() -> Arc<Suite> {
    let executor = Arc::new(Fake::new(|_| anyhow::bail!("a built-in task has no programs")));
    Arc::new(
        Course { origin: Origin::BuiltIn, executor, built_in: games::definition }
            .suite(None)
            .unwrap(),
    )
}

/// What `check` prints for a program that does this to the right answer.
fn replay_screen(change: fn(String) -> Run) -> String {
    let suite = replay();
    let answers = suite.clone();
    screen(&assessed(&suite, Scope::Public, move |job| {
        let test = Test::plain(job.files[0].1.clone());
        change(String::from_utf8_lossy(&answers.expected(&test).unwrap().stdout).into())
    }))
}

fn at_once(stdout: impl Into<Vec<u8>>) -> Run {
    printing(stdout, Duration::ZERO)
}

#[test]
fn check_on_a_built_in_task() {
    insta::assert_snapshot!("right", replay_screen(at_once));
    insta::assert_snapshot!(
        "known_mistake",
        replay_screen(|answer| at_once(answer.replace("Draw result", "Tie")))
    );
    insta::assert_snapshot!("format", replay_screen(|answer| at_once(answer.replace('\n', " \n"))));
    insta::assert_snapshot!(
        "crash",
        replay_screen(|_| Run { end: End::Signalled(libc::SIGSEGV), ..at_once("") })
    );
    insta::assert_snapshot!(
        "endless",
        replay_screen(|answer| printing(answer, Duration::from_secs(9)))
    );
}

/// A late student's result in a task of doubling, with every kind of part in its score.
fn doubling_student() -> Student {
    let mut suite = sample::suite("", &[6.0, 4.0]);
    for (side, group, number) in [
        ("public", 0, 2),
        ("public", 0, 7),
        ("public", 0, 30),
        ("hidden", 0, 4),
        ("public", 1, -1),
        ("hidden", 1, -50),
    ] {
        sample::add(
            &mut suite,
            side,
            group,
            sample::test(&format!("{number}\n"), &format!("Twice: {}\n", number * 2)),
        );
    }
    let mut result = assessed(&suite, Scope::All, |job| {
        let number: i32 = String::from_utf8_lossy(&job.stdin).trim().parse().unwrap();
        at_once(format!("Twice: {}{}", number * 2 % 50, if number == 7 { "" } else { "\n" }))
    });
    marks::award(&mut result, 0.8, &exact(0.9));
    result.adjust_to(6.0.into());
    Student { id: "s01-wraps".into(), tasks: vec![result], ..Student::default() }
}

#[test]
fn a_students_reports() {
    let view = doubling_student().own_view(false);
    insta::assert_snapshot!("report_text", text::report(&view));
    let page = html::student(&view).unwrap();
    insta::assert_snapshot!("report_page", page.split_once("<body>").unwrap().1);
}
