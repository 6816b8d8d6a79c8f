//! Canvas's flat downloads, of an assignment or of a quiz.

use super::File;
use super::claim::{self, Claim, Claims};
use crate::results::CanvasFile;
use crate::suite::Deliverable;
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::sync::LazyLock;

/// One way to read `<name>[_LATE]_<user id>_<attachment id>_<file>`.
struct Reading<'a> {
    name: &'a str,
    user: &'a str,
    /// Empty for a text entry.
    attachment: &'a str,
    file: &'a str,
}

pub fn claims(files: &[File], asked: &[Deliverable]) -> Claims {
    let usual_length = attachment_length(files);
    claim::each(files, |file| {
        if file.path.contains('/') || file.is_folder() {
            return None;
        }
        // The first is right unless the student's name ends in a number, which the length shows.
        let best = readings(&file.path).into_iter().min_by_key(|reading| {
            usual_length.map_or(0, |usual| reading.attachment.len().abs_diff(usual) / 2)
        })?;
        Some(claim_from(&best, file, asked))
    })
}

/// Attachments are numbered as they come in, so those of one download are of much the same length.
fn attachment_length(files: &[File]) -> Option<usize> {
    let all = files.iter().map(|file| readings(&file.path));
    let clear = all.filter(|readings| readings.len() == 1).flatten();
    let mut lengths: Vec<usize> =
        clear.map(|reading| reading.attachment.len()).filter(|&length| length > 0).collect();
    lengths.sort_unstable();
    lengths.get(lengths.len() / 2).copied()
}

/// Both the name and the file may hold numbers between underscores, so there can be several.
fn readings(path: &str) -> Vec<Reading<'_>> {
    match quiz_reading(path) {
        Some(reading) => vec![reading],
        None => path.match_indices('_').filter_map(|(at, _)| reading_at(path, at)).collect(),
    }
}

fn reading_at(path: &str, name_end: usize) -> Option<Reading<'_>> {
    static IDS: LazyLock<Regex> =
        pattern!(r"(?s)^_([[:alnum:]]+)_(?:(\d+)_(.+)|(text\.html|link\.html))$");
    let (name, rest) = path.split_at(name_end);
    let found = IDS.captures(rest)?;
    let user = found.get(1)?.as_str();
    let is_anonymous = matches!(name, "anon" | "LATE_anon");
    if !is_anonymous && !user.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let attachment = found.get(2).map_or("", |id| id.as_str());
    Some(Reading { name, user, attachment, file: found.get(3).or(found.get(4))?.as_str() })
}

/// `<name><user id>_question_<question id>_<attachment id>_<file>`.
fn quiz_reading(path: &str) -> Option<Reading<'_>> {
    static FORM: LazyLock<Regex> = pattern!(r"(?s)^(.*?)(\d+)_question_\d+_(\d+)_(.+)$");
    // Canvas keeps these out of names, so here they are the ids of an assignment's file.
    static IDS: LazyLock<Regex> = pattern!(r"_\d+_");
    let found = FORM.captures(path)?;
    let name = found.get(1)?.as_str();
    let reading = Reading {
        name,
        user: found.get(2)?.as_str(),
        attachment: found.get(3)?.as_str(),
        file: found.get(4)?.as_str(),
    };
    (!IDS.is_match(name)).then_some(reading)
}

fn claim_from(reading: &Reading, file: &File, asked: &[Deliverable]) -> Claim {
    let mut claim = Claim::new(reading.user, file, reading.file);
    if let Some(inner) = &mut claim.file {
        inner.names = possible_names(reading.file, asked);
    }
    let unmarked = reading.name.strip_suffix("_LATE").or(reading.name.strip_prefix("LATE_"));
    let name = unmarked.unwrap_or(reading.name);
    // A file can be named so as to show another student's id, but not their name as well.
    claim.owner = format!("{}/{name}", reading.user);
    claim.student.name = (name != "anon" && !name.is_empty()).then(|| name.into());
    claim.student.lms_id = Some(reading.user.into());
    claim.is_marked_late = unmarked.is_some();
    let takes_feedback = !reading.attachment.is_empty() && quiz_reading(&file.path).is_none();
    claim.canvas_file = takes_feedback.then(|| CanvasFile {
        user: reading.user.into(),
        owner: claim.student.name.clone(),
        is_anonymous: name == "anon",
        attachment: reading.attachment.into(),
        name: text::one_line(reading.file),
    });
    claim
}

/// Canvas adds `-1` or the like to an upload whose name clashes with an earlier one. Such an ending
/// may also be the student's own, and surely is once the name is one that a task asks for.
fn possible_names(file: &str, asked: &[Deliverable]) -> Vec<String> {
    static SUFFIX: LazyLock<Regex> =
        pattern!(r"(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+)(\.\w+)?$");
    let names = std::iter::successors(Some(file.to_owned()), |name| {
        let is_asked =
            asked.iter().any(|a| a.names().contains(&name.as_str()) || a.executable() == name);
        (!is_asked && SUFFIX.is_match(name)).then(|| SUFFIX.replace(name, "$1").into_owned())
    });
    names.collect()
}
