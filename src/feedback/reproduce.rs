//! Commands that run a test again.

use crate::grade::JudgedRun;
use crate::results::Outcome;
use crate::suite::settings::Rules;
use crate::suite::{Case, Suite, Test, Way};
use crate::util::text::{one_line, printable, shell_word};
use std::fmt::Write;
use std::sync::Arc;

const CHECK: &str = "c4grade check";

/// An input that is longer than a report shows is not put in a command for a hidden case.
const LONGEST_HIDDEN_INPUT: usize = 3000;

/// Through `c4grade check`.
pub fn check_command(suite: &Suite, run: &JudgedRun) -> String {
    match run.case {
        Some(case) => command_for(suite, Some(case)),
        None => piped_command(suite, &run.test),
    }
}

/// For a hidden case, which a student's kit does not have, but can be told.
pub fn kit_command(suite: &Suite, run: &JudgedRun) -> Option<String> {
    let test = &run.test;
    let is_set_up = (test.is_plain() || suite.public_case_like(test).is_some()) && test.can_vary();
    (run.is_hidden() && is_set_up && test.input.stdin.len() <= LONGEST_HIDDEN_INPUT)
        .then(|| piped_command(suite, test))
}

/// Makes the outcome's commands check this file, in place of the one that the task asks for.
pub fn name_program(outcome: &mut Outcome, path: &str) {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    let word = format!(" {}", one_line(shell_word(&path)));
    for failure in
        outcome.failures.iter_mut().chain(&mut outcome.smallest_failure).map(Arc::make_mut)
    {
        for command in [&mut failure.reproduce].into_iter().chain(&mut failure.reproduce_in_kit) {
            // An input before it and an answer after it may hold any words, but no bare `|`.
            let start = command.rfind(&format!("| {CHECK}")).map_or(0, |pipe| pipe + 2);
            let end = (start + CHECK.len()).min(command.len());
            command.insert_str(end, &word);
        }
    }
}

fn command_for(suite: &Suite, case: Option<&Case>) -> String {
    let case = case.map(|case| format!(" --case {}", shell_word(&case.name)));
    format!("{CHECK} --task {}{}", shell_word(&suite.name), case.unwrap_or_default())
}

fn piped_command(suite: &Suite, test: &Test) -> String {
    let command = command_for(suite, suite.public_case_like(test));
    let stdin = &test.input.stdin;
    let exact = if suite.needs_exact_bytes(stdin) { " --exact" } else { "" };
    // A kit has no reference to ask, unless the task is built in.
    let expected = suite.expected(test).ok().filter(|_| suite.settings.rules() == Rules::Custom);
    let answer =
        expected.filter(|own| own.files.is_empty() && own.stdout.len() <= LONGEST_HIDDEN_INPUT);
    let answer = answer.map(|own| format!(" --answer {}", shell_word(&printf_format(&own.stdout))));
    let answer = answer.unwrap_or_default();
    format!("printf {} | {command}{exact} --input -{answer}", shell_word(&printf_format(stdin)))
}

/// How the program is called, if that is by a command or with any arguments.
pub fn program_command(suite: &Suite, test: &Test) -> Option<String> {
    if let Way::Command(command) = &test.input.way {
        return Some(printable(command));
    }
    let args: Vec<String> = test.input.args.iter().map(|arg| one_line(shell_word(arg))).collect();
    (!args.is_empty()).then(|| format!("./{} {}", suite.settings.executable(), args.join(" ")))
}

/// What makes any shell's `printf` print just these bytes.
fn printf_format(bytes: &[u8]) -> String {
    let mut format = String::new();
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\\' => format.push_str(r"\\"),
            b'|' => format.push_str(r"\174"),
            b'%' => format.push_str("%%"),
            b'\n' => format.push_str(r"\n"),
            // A first `-` would be taken for a flag.
            b' '..=b'~' if (index, byte) != (0, b'-') => format.push(byte.into()),
            _ => write!(format, r"\{byte:03o}").expect("a string takes any text"),
        }
    }
    format
}

/// The bytes that such a format stands for.
pub fn printed_by(format: &str) -> Vec<u8> {
    let (mut rest, mut bytes) = (format.as_bytes(), Vec::new());
    loop {
        let (byte, after) = match rest {
            [] => return bytes,
            [b'\\', b'n', after @ ..] => (b'\n', after),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, after)
            }
            [byte @ b'\\', b'\\', after @ ..]
            | [byte @ b'%', b'%', after @ ..]
            | [byte, after @ ..] => (*byte, after),
        };
        bytes.push(byte);
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::process::Command;

    #[test]
    fn a_shell_prints_every_byte_as_it_was() {
        let bytes: Vec<u8> = b"-%s\\n\x001".iter().copied().chain(0..=255).collect();
        let command = format!("printf {}", shell_word(&printf_format(&bytes)));
        assert_eq!(Command::new("sh").args(["-c", &command]).output().unwrap().stdout, bytes);
        assert_eq!(printed_by(&printf_format(&bytes)), bytes);
    }
}
