//! The sources of work that is not graded, so that staff can read it before they decide.

use super::entry::Entry;
use super::intake::{Attempt, File};
use crate::results::{SourceFile, Status, TaskResult};
use crate::util::text;

const MOST_FILES: usize = 20;
/// Shared out among the files.
const SHOWN_BYTES: usize = 120_000;

/// Keeps the attempt's programs and headers, if its name, its versions or its time stood in the way.
pub fn keep_sources(result: &mut TaskResult, entry: &Entry, attempt: &Attempt, named: &[String]) {
    if !matches!(result.status, Status::WrongName | Status::Ambiguous | Status::Late) {
        return;
    }
    let mut files = entry.tasks.files_for(&entry.suite.name, &attempt.files);
    files.retain(|file| {
        named.contains(&file.path) || entry.tasks.is_program(file) || is_header(file)
    });
    files.sort_by_key(|file| (is_header(file), &file.path));
    files.truncate(MOST_FILES);
    let most = SHOWN_BYTES / files.len().max(2);
    for file in files {
        let Some(bytes) = file.read_if_possible() else { continue };
        if crate::util::files::is_executable(&bytes) {
            continue;
        }
        result.ungraded_files.push(SourceFile {
            name: text::one_line(&file.path),
            hash: blake3::hash(&bytes).to_string(),
            text: text::excerpt(text::decode(&bytes), most),
        });
    }
}

fn is_header(file: &File) -> bool {
    file.path.to_lowercase().ends_with(".h")
}
