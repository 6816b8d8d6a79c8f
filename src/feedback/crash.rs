//! An assertion that fails, which the C library's own message places.

use super::{Subject, observe};
use crate::exec::End;
use crate::grade::JudgedRun;
use crate::results::Diagnosis;
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::sync::LazyLock;

pub const MISTAKE: &str = "failed-assertion";

pub fn failed_assertion(subject: &Subject, failure: &JudgedRun) -> Option<Diagnosis> {
    static PLACE: LazyLock<Regex> = pattern!(r"([\w./-]+\.[ch]):(\d+)");
    let run = failure.run.as_ref().filter(|run| run.end == End::Signalled(libc::SIGABRT))?;
    let stderr = text::printable(&run.stderr);
    let message = stderr.lines().last()?;
    if !message.contains("Assertion") || !message.contains("failed") {
        return None;
    }
    let place = PLACE.captures(message)?;
    let mut files = subject.sources()?.own_files().map(|(name, _)| name);
    let file = files.find(|name| format!("/{}", &place[1]).ends_with(&format!("/{name}")))?;
    let line = place[2].parse().ok()?;
    observe::at_line(subject, MISTAKE, file, line, "has an assertion that fails")
}
