//! Why a unit test did not return, in words.

use crate::exec::Run;
use crate::grade::judge::unit_test_result;
use crate::suite::unit_tests::{TestFile, UNITY_FAILED};
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::sync::LazyLock;

/// Unity's last word on a test, with any colours.
static RULING: LazyLock<Regex> =
    pattern!(r":(\d+):\w+:(?:\x1b\[\d+m)?(?:FAIL|IGNORE|PASS)(?:\x1b\[\d+m)?:? ?(.*)\n?");

pub fn in_words(file: &TestFile, run: &Run) -> String {
    match unit_test_result(run) {
        [] => "It ends the whole program, as by `exit`, before the test has returned.".into(),
        result if result == UNITY_FAILED.as_bytes() => {
            by_unity(file, &String::from_utf8_lossy(&run.stdout))
        }
        result => text::shortened(&text::one_line(result), 600),
    }
}

fn by_unity(file: &TestFile, stdout: &str) -> String {
    let Some(ruling) = RULING.captures_iter(stdout).last() else {
        return "An assertion fails.".into();
    };
    let line = ruling[1].parse().unwrap_or(0_usize);
    let code = line
        .checked_sub(1)
        .and_then(|index| file.text.lines().nth(index))
        .map(|code| code.trim().trim_end_matches(';'));
    let is_whole = |code: &&str| code.starts_with("TEST_") && code.ends_with(')');
    let what = code.filter(is_whole).map_or("An assertion".into(), |code| {
        text::code(&text::shortened(&text::one_line(code), 200))
    });
    let values = text::shortened(&text::one_line(ruling[2].trim().trim_end_matches('.')), 400);
    let stop = if values.is_empty() { "" } else { "." };
    format!("{what} fails, on line {line} of {}. {values}{stop}", text::one_line(&file.name))
        .trim_end()
        .into()
}

/// What the student's own code printed.
pub fn own_output(run: &Run) -> Vec<u8> {
    RULING.replace_all(&String::from_utf8_lossy(&run.stdout), "").into_owned().into()
}
