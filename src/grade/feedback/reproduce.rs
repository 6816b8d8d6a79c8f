//! Commands that run a test again.

use crate::grade::JudgedRun;
use crate::suite::{Suite, Test};
use crate::util::text::{one_line, shell_word};
use std::fmt::Write;

/// Through `c4grade check`.
pub fn check_command(suite: &Suite, run: &JudgedRun) -> String {
    let mut command = format!("c4grade check --task {}", shell_word(&suite.name));
    if let Some(case) = run.case.or_else(|| suite.public_case_like(&run.test)) {
        command += &format!(" --case {}", shell_word(&case.name));
    }
    if run.case.is_some() {
        return command;
    }
    let stdin = &run.test.input.stdin;
    let exact = if suite.needs_exact_bytes(stdin) { " --exact" } else { "" };
    format!("printf {} | {command}{exact} --input -", shell_word(&printf_format(stdin)))
}

/// How the program is called, if that is with any arguments.
pub fn program_command(suite: &Suite, test: &Test) -> Option<String> {
    let args: Vec<String> = test.input.args.iter().map(|arg| one_line(shell_word(arg))).collect();
    (!args.is_empty())
        .then(|| format!("./{} {}", suite.settings.submission.executable(), args.join(" ")))
}

/// What makes any shell's `printf` print just these bytes.
fn printf_format(bytes: &[u8]) -> String {
    let mut format = String::new();
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\\' => format.push_str(r"\\"),
            b'%' => format.push_str("%%"),
            b'\n' => format.push_str(r"\n"),
            // A first `-` would be taken for a flag.
            b' '..=b'~' if (index, byte) != (0, b'-') => format.push(byte.into()),
            _ => write!(format, r"\{byte:03o}").expect("a string takes any text"),
        }
    }
    format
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
    }
}
