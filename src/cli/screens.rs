//! Whole screens and reports, held as snapshots. `INSTA_UPDATE=always cargo test screens` renews them.

use crate::exec::fake::{Fake, printing};
use crate::exec::{End, Job, Run};
use crate::feedback::{Effort, assess, assess_in_steps};
use crate::games;
use crate::grade::{Scope, Work};
use crate::report::terminal::{self, Extent};
use crate::report::{html, style, text};
use crate::results::marks::exact;
use crate::results::{
    Adjusted, Diagnosis, HintLevel, Marks, Outcome, Scorecard, SourceFile, Student, TaskResult,
};
use crate::score::earned::earned;
use crate::suite::{Course, Origin, Suite, Test, sample};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

fn assessed(
    suite: &Suite,
    scope: Scope,
    script: impl Fn(&Job) -> Run + Send + Sync + 'static,
) -> TaskResult {
    let work =
        Work { file: suite.settings.submission.file.clone(), bytes: Vec::new(), source: None };
    let outcome =
        assess(&Fake::new(move |job| Ok(script(job))), suite, &work, scope, Effort::Usual);
    TaskResult::unscored(outcome.into())
}

/// `kept` is the share that lateness leaves.
fn award(result: &mut TaskResult, kept: f64) {
    let earned = earned(result, 0.8, &exact(kept)).unwrap();
    result
        .groups
        .iter_mut()
        .zip(earned.groups)
        .for_each(|(group, score)| group.score = Some(score));
    (result.mark.score, result.mark.parts) = (Some(earned.parts.total()), Some(earned.parts));
}

fn outcome(result: &mut TaskResult) -> &mut Outcome {
    Arc::make_mut(&mut result.outcome)
}

fn screen(result: &TaskResult) -> String {
    style::plain(&terminal::check(result, Extent::PublicCases))
}

fn built_in(task: &str) -> Arc<Suite> {
    let executor = Arc::new(Fake::new(|_| anyhow::bail!("a built-in task has no programs")));
    Arc::new(
        Course { origin: Origin::BuiltIn, executor, built_in: games::definition }
            .suite(Some(task))
            .unwrap(),
    )
}

/// The result of a program that does this to the right answer.
fn replayed(scope: Scope, change: fn(String) -> Run) -> TaskResult {
    let suite = built_in("replay");
    let answers = suite.clone();
    assessed(&suite, scope, move |job| {
        let test = Test::plain(job.files[0].1.clone());
        change(String::from_utf8_lossy(&answers.expected(&test).unwrap().stdout).into())
    })
}

fn replay_screen(change: fn(String) -> Run) -> String {
    screen(&replayed(Scope::Public, change))
}

fn student(result: TaskResult) -> Scorecard {
    let student = Student { id: "s01-wraps".into(), ..Student::default() };
    Scorecard { student, tasks: vec![result], ..Scorecard::default() }
}

fn page(result: TaskResult) -> String {
    let page = html::student(&student(result).own_view(false)).unwrap();
    page.split_once("<body>").unwrap().1.into()
}

/// The result, with its score, on one public case with this input and answer.
fn on_one_case(input: &str, answer: &str, output: &'static str) -> TaskResult {
    let mut suite = sample::suite("", &[100.0]);
    sample::add(&mut suite, "public", 0, sample::test(input, answer));
    let mut result = assessed(&suite, Scope::All, move |_| at_once(output));
    award(&mut result, 1.0);
    result
}

const MAIN_FILE: &str = "#include \"twice.h\"\n\nint main(void) {\n\tint n, sum;\n\tscanf(\"%d\", &n);\n\tprintf(\"Twice: %d\\n\", sum + twice(n));\n}\n";
const HEADER: &str = "int twice(int n) {\n    return n * 2 % 50;\n}\n";

fn add_source(result: &mut TaskResult) {
    let source = outcome(result).source.as_mut().unwrap();
    source.name = "connect.c".into();
    source.text = Some(MAIN_FILE.into());
    source.more_files =
        vec![SourceFile { name: "twice.h".into(), hash: String::new(), text: HEADER.into() }];
}

fn unset_variable() -> Diagnosis {
    let text = "Line 6 uses `sum` before it is set: `printf(\"Twice: %d\\n\", sum + twice(n));`";
    Diagnosis { line: Some(6), ..Diagnosis::new("unset-variable", text) }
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
fn doubling_student() -> Scorecard {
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
    award(&mut result, 0.9);
    let before = result.mark.score.replace(6.0.into()).unwrap();
    result.mark.parts.as_mut().unwrap().adjustments = Marks::from(6.0) - before;
    result.mark.adjustments.push(Adjusted {
        change: "Score set to 6 (it was 5.58)".into(),
        comment: Some("Nearly there".into()),
        reason: "Appeal".into(),
    });
    add_source(&mut result);
    let edit = Diagnosis {
        file: Some("twice.h".into()),
        line: Some(2),
        edit: Some("Take out `% 50`.".into()),
        ..Diagnosis::new("small-edit", "Look at the arithmetic on line 2 of twice.h.")
    };
    outcome(&mut result).diagnoses = vec![edit, unset_variable()];
    student(result)
}

#[test]
fn a_students_reports() {
    let view = doubling_student().own_view(false);
    insta::assert_snapshot!("report_text", text::report(&view));
    let page = html::student(&view).unwrap();
    insta::assert_snapshot!("report_page", page.split_once("<body>").unwrap().1);
}

#[test]
fn an_edit_is_shown_to_staff_and_to_students_who_may_see_it() {
    let mut student = doubling_student();
    let staff = html::staff(&student, Vec::new()).unwrap();
    assert!(staff.contains("Take out") && !staff.to_lowercase().contains("your"), "{staff}");
    outcome(&mut student.tasks[0]).hint_level = HintLevel::Edit;
    insta::assert_snapshot!("lines_and_edit", screen(&student.own_view(false).tasks[0]));
    outcome(&mut student.tasks[0]).hint_level = HintLevel::Off;
    assert!(!html::student(&student.own_view(false)).unwrap().contains("row marked"));
}

#[test]
fn a_program_that_passes_is_told_of_its_fault() {
    let mut result = on_one_case("1\n", "2\n", "2\n");
    add_source(&mut result);
    outcome(&mut result).diagnoses = vec![unset_variable()];
    insta::assert_snapshot!("passes_but", screen(&result));
}

#[test]
fn marks_for_cases_that_do_not_pass_are_explained() {
    let result = on_one_case("1\n2\n", "a b\n", "a b \n");
    insta::assert_snapshot!("format_text", style::plain(&text::task(&result)));
}

#[test]
fn no_hint_stands_beside_a_failure_of_the_same_kind() {
    let mut suite = sample::suite("", &[1.0, 1.0, 1.0]);
    for (side, group, input) in [("public", 0, "0"), ("hidden", 1, "00"), ("hidden", 2, "1")] {
        sample::add(&mut suite, side, group, sample::test(input, "ok\n"));
    }
    let result = assessed(&suite, Scope::All, |job| match job.stdin[0] {
        b'0' => Run { end: End::Signalled(libc::SIGFPE), ..at_once("") },
        _ => at_once("no\n"),
    });
    let has_hint: Vec<bool> = result.groups.iter().map(|group| group.hint.is_some()).collect();
    assert_eq!(has_hint, [false, false, true]);
}

#[test]
fn boards_and_keys_are_drawn_only_where_they_show_something() {
    let spaces = page(replayed(Scope::Public, |answer| at_once(answer.replace('\n', " \n"))));
    assert!(!spaces.contains("class=\"board\"") && spaces.contains("· is a space, ↵ is a newline"));
    let tie = page(replayed(Scope::Public, |answer| at_once(answer.replace("Draw result", "Tie"))));
    assert!(tie.contains("Expected board") && !tie.contains("Yours board"));
    assert!(!tie.contains("A ring") && !tie.contains('≠'));
}

#[test]
fn empty_output_and_backticks_are_shown_as_they_are() {
    assert!(page(on_one_case("1\n", "2\n", "")).contains("Your output</h4><pre>\n(nothing)"));
    let ticks = page(on_one_case("1\n", "a`b\n", "`c\n"));
    assert!(ticks.contains("should be <code>a`b</code> but is <code>`c</code>."), "{ticks}");
}

#[test]
fn verdicts_come_before_any_run_that_looks_for_a_cause() {
    let runs = Arc::new(AtomicUsize::new(0));
    let counter = runs.clone();
    let program = Fake::new(move |_| Ok(at_once(counter.fetch_add(1, Relaxed).to_string())));
    let work = Work { file: "connect".into(), bytes: Vec::new(), source: None };
    let mut early = Vec::new();
    assess_in_steps(
        &program,
        &built_in("replay"),
        &work,
        Scope::Public,
        Effort::Usual,
        &mut |result| {
            early.push([result.cases.len(), runs.load(Relaxed)]);
        },
    );
    assert_eq!(early, [[40, 40]]);
    assert!(runs.load(Relaxed) > 40);
}

#[test]
fn a_known_mistake_that_costs_the_lesser_part_does_not_lead() {
    let suite = built_in("score");
    let answers = suite.clone();
    let result = assessed(&suite, Scope::Public, move |job| {
        let test = Test::plain(job.stdin.clone());
        let answer = String::from_utf8_lossy(&answers.expected(&test).unwrap().stdout).into_owned();
        at_once(if job.stdin.starts_with(b"play") {
            "?\n".into()
        } else {
            answer.replace("scores ", "scores 9")
        })
    });
    let screen = screen(&result);
    assert!(
        screen.contains("Look at this first: Line 2 of the output should be `Player"),
        "{screen}"
    );
    assert!(screen.contains("Also: Your program makes no moves"), "{screen}");
}

#[test]
fn a_command_names_the_file_only_if_the_student_has_it_under_another_name() {
    let mut suite = sample::suite("", &[1.0]);
    sample::add(&mut suite, "public", 0, sample::test("1\n", "2\n"));
    for (file, start) in [
        ("lab/connect.c", "c4grade check --task"),
        ("connect-1.c", "c4grade check --task"),
        ("lab/-my game.c", "c4grade check './-my game.c' --task"),
    ] {
        let work = Work { file: file.into(), bytes: Vec::new(), source: None };
        let result =
            assess(&Fake::new(|_| Ok(at_once(""))), &suite, &work, Scope::All, Effort::Quick);
        assert!(result.failures[0].reproduce.starts_with(start), "{file}");
    }
}
