//! Arguments, files and exit statuses, and what counts as format.

use super::*;
use crate::exec::End;
use crate::suite::Test;

/// `./connect -n 2`, given `in.txt`, must print `done`, leave `out.txt` and exit with 3.
fn wide_test() -> Test {
    let mut test = sample::test("", "done\n");
    test.input.args = vec!["-n".into(), "2 3".into()];
    test.input.files.insert("in.txt".into(), "a\n".into());
    test.stated.files.insert("out.txt".into(), Some("b c\n".into()));
    test.stated.status = Some(3);
    test
}

fn result_of(stdout: &'static str, file: Option<&'static str>, status: i32) -> Outcome {
    let mut suite = sample::suite("[marking]\nrequire_exit_zero = true", &[10.0]);
    sample::add(&mut suite, "public", 0, wide_test());
    grade(&suite, move |job| {
        assert_eq!((job.name.as_str(), job.arguments.len(), job.files.len()), ("connect", 2, 1));
        let collected = vec![file.map(|text| Vec::from(text).into())];
        Run { end: End::Exited(status), collected, ..printing(stdout, AT_ONCE) }
    })
}

#[test]
fn the_worst_outlet_gives_the_verdict_and_the_words() {
    assert_eq!(verdicts(&result_of("done\n", Some("b c\n"), 3)), [Verdict::Pass]);
    for (stdout, file, status, verdict, words) in [
        (
            "done\n",
            Some("b c\n"),
            0,
            Verdict::Wrong,
            "It exited with status 0, and should exit with 3.",
        ),
        (
            "done",
            Some("b c\n"),
            1,
            Verdict::Wrong,
            "It exited with status 1, and should exit with 3.",
        ),
        ("done\n", None, 3, Verdict::Wrong, "It left no file `out.txt`."),
        (
            "done",
            Some("b d\n"),
            3,
            Verdict::Wrong,
            "In the file `out.txt`: Line 1 of the output should be `b c` but is `b d`.",
        ),
        (
            "done\n",
            Some("b c \n"),
            3,
            Verdict::Format,
            "In the file `out.txt`: The answer is right, but not its format.",
        ),
        ("oops\n", None, 0, Verdict::Wrong, "Line 1 of the output should be `done` but is `oops`."),
    ] {
        let failure = &result_of(stdout, file, status).failures[0];
        assert_eq!(failure.verdict, verdict);
        assert!(failure.summary.starts_with(words), "{}", failure.summary);
        assert_eq!(failure.detail.as_ref().unwrap().command.as_deref(), Some("./connect -n '2 3'"));
    }
}

#[test]
fn echoing_the_input_earns_nothing_where_capitals_are_the_task() {
    let suite = suite_with("", &[("abc\n", "ABC\n"), ("one two\n", "ONE TWO\n")]);
    let echo = grade(&suite, |job| printing(stdin(job), AT_ONCE));
    assert_eq!(verdicts(&echo), [Verdict::Wrong; 2]);
    assert_eq!(echo.failures[0].summary, "Line 1 of the output should be `ABC` but is `abc`.");
    let no_newline = grade(&suite, |job| printing(stdin(job).trim().to_uppercase(), AT_ONCE));
    assert_eq!(verdicts(&no_newline), [Verdict::Format; 2]);
}

#[test]
fn a_task_can_say_which_differences_are_format() {
    let suite = suite_with("[marking]\nformat_differences = ['line-ends']", &[("2", " *\n**\n")]);
    assert_eq!(verdicts(&grade(&suite, |_| printing("*\n**\n", AT_ONCE))), [Verdict::Wrong]);
    assert_eq!(verdicts(&grade(&suite, |_| printing(" *\n**", AT_ONCE))), [Verdict::Format]);
}
