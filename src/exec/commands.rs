//! What a shell command of staff's needs: the student's files that it names, and the system's tools.

use super::sandbox::{COMMAND_PATH, Run};
use crate::c::{NamedBytes, Sources};
use crate::util::pattern;
use anyhow::{Result, bail};
use globset::Glob;
use regex_lite::Regex;
use std::path::PathBuf;
use std::sync::LazyLock;

/// A Makefile may fairly count on these. Any other name that is not there is its author's slip.
const USUAL_TOOLS: [&str; 16] = [
    "make",
    "cmake",
    "ninja",
    "meson",
    "g++",
    "c++",
    "clang",
    "clang++",
    "ar",
    "ranlib",
    "flex",
    "bison",
    "pkg-config",
    "python3",
    "valgrind",
    "nasm",
];

pub fn locate(tool: &str) -> Option<PathBuf> {
    COMMAND_PATH
        .split(':')
        .map(|folder| PathBuf::from(folder).join(tool))
        .find(|path| path.is_file())
}

/// Those that a word of the command is the name of, or a pattern for, and the headers that they may need.
pub fn files_named(command: &str, sources: &Sources) -> Vec<NamedBytes> {
    let words = command.split(|c: char| c.is_whitespace() || "'\";|&<>()`=".contains(c));
    let words = words
        .map(|word| word.trim_start_matches("./"))
        .filter(|word| word.contains(char::is_alphabetic));
    let patterns =
        Vec::from_iter(words.filter_map(|word| Some(Glob::new(word).ok()?.compile_matcher())));
    let is_named = |path: &str| patterns.iter().any(|pattern| pattern.is_match(path));
    let mut files = sources.staged();
    // `make` and its like go on to read any of them.
    let takes_all = patterns.iter().any(|word| ["make", "cmake"].contains(&word.glob().glob()));
    if !takes_all && !files.iter().any(|(path, _)| is_named(path)) {
        return Vec::new();
    }
    files.retain(|(path, _)| takes_all || is_named(path) || crate::c::is_header(path));
    files
}

/// Fails if the run missed a tool that the command calls, or a usual one. That is the machine's fault.
pub fn check_tools(command: &str, run: &Run) -> Result<()> {
    static MISSED: LazyLock<Regex> =
        pattern!(r"([\w+.-]+): (?:not found|command not found|No such file or directory)");
    static CALLED: LazyLock<Regex> =
        pattern!(r"(?m)(?:^|[|;&(`])\s*([\w+][\w+.-]*)(?:\s|$|[|;&)])");
    let said = String::from_utf8_lossy(&[&run.stderr[..], &run.stdout].concat()).into_owned();
    for missed in MISSED.captures_iter(&said).take(100) {
        let tool = &missed[1];
        let is_called = CALLED.captures_iter(command).any(|called| called[1] == *tool);
        if (is_called || USUAL_TOOLS.contains(&tool)) && locate(tool).is_none() {
            bail!(
                "`{tool}` is not installed in /usr/bin or /usr/local/bin, and is needed; install it"
            );
        }
    }
    Ok(())
}
