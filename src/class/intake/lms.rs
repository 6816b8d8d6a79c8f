//! The file names in downloads from Canvas, Moodle, Blackboard and Brightspace.

use super::File;
use super::layout::{Claim, Claims};
use crate::util::time::Time;
use crate::util::{pattern, text};
use regex_lite::{Captures, Regex};
use std::collections::HashMap;
use std::sync::LazyLock;

fn each(files: &[File], form: &Regex, claim: impl Fn(&File, Captures) -> Option<Claim>) -> Claims {
    files
        .iter()
        .map(|file| form.captures(&file.path).and_then(|c| claim(file, c)).into_iter().collect())
        .collect()
}

fn part<'a>(found: &Captures<'a>, index: usize) -> &'a str {
    found.get(index).map_or("", |part| part.as_str())
}

/// `<Full Name>_<participant id>_assignsubmission_file/<file>`, and its older and flat forms.
pub fn moodle(files: &[File]) -> Claims {
    static FORM: LazyLock<Regex> =
        pattern!(r"(?s)^([^/]*?)_(?:(\d*)_)?assignsubmission_[a-z]+(?:_?/|_|$)(.*)$");
    each(files, &FORM, |file, found| {
        let lms_id = Some(part(&found, 2)).filter(|id| !id.is_empty());
        let claim = Claim::new(lms_id.unwrap_or(&found[1]), file, &found[3]);
        Some(Claim { name: Some(found[1].into()), lms_id: lms_id.map(String::from), ..claim })
    })
}

/// `<id>-<id> - <Full Name> - Sep 24, 2024 926 PM/<file>`, or flat with ` - <file>`.
pub fn brightspace(files: &[File]) -> Claims {
    static FORM: LazyLock<Regex> = pattern!(
        r"(?s)^((\d+)-\d+) - ([^/]+?) - (\w{3})\w*\.? (\d{1,2}, \d{4}) (\d{1,2})[:_]?(\d\d)\W([AP]M)(?:/| - |$)(.*)$"
    );
    each(files, &FORM, |file, found| {
        let time = format!("{} {} {}:{} {}", &found[4], &found[5], &found[6], &found[7], &found[8]);
        let (name, lms_id) = (Some(found[3].into()), Some(found[2].into()));
        Some(Claim {
            name,
            lms_id,
            time: Some(Time::parse(&time).ok()?),
            ..Claim::new(&found[1], file, &found[9])
        })
    })
}

/// `<assignment>_<username>_attempt_<time>_<file>`, beside a receipt that ends `<time>.txt`.
pub fn blackboard(files: &[File]) -> Claims {
    static FORM: LazyLock<Regex> =
        pattern!(r"(?s)^([^/]+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$");
    static STUDENT: LazyLock<Regex> = pattern!(r"(?m)^Name:\s*(.*?)\s*\(([^()]+)\)\s*$");
    static RENAMED: LazyLock<Regex> =
        pattern!(r"Original filename:\s*(.+?)\s*\n\s*Filename:\s*(.*\S)");
    let (mut students, mut originals) = (HashMap::new(), HashMap::new());
    let mut stems = std::collections::BTreeSet::new();
    for (file, found) in files.iter().filter_map(|file| Some((file, FORM.captures(&file.path)?))) {
        stems.insert(part(&found, 1));
        let receipt = if found.get(3).is_none() {
            text::decode(&file.read().unwrap_or_default())
        } else {
            String::new()
        };
        students.extend(
            STUDENT
                .captures(&receipt)
                .map(|s| (found[1].to_owned(), (s[1].to_owned(), s[2].to_owned()))),
        );
        originals.extend(
            RENAMED.captures_iter(&receipt).map(|pair| (pair[2].to_owned(), pair[1].to_owned())),
        );
    }
    // Both the title and a username may hold underscores. The title is what all the names share.
    let first = stems.first().copied().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let title = starts.find(|start| stems.iter().all(|stem| stem.starts_with(start))).unwrap_or("");
    each(files, &FORM, |file, found| {
        let student = students.get(&found[1]);
        let username = student.map_or(&found[1][title.len()..], |(_, username)| username);
        let mut claim = Claim::new(username, file, part(&found, 3));
        if let Some((inner, original)) = claim.file.as_mut().zip(originals.get(&file.path)) {
            inner.name = Some(original.clone());
        }
        let (name, lms_id) = (student.map(|(name, _)| name.clone()), Some(username.into()));
        Some(Claim {
            owner: found[1].into(),
            name,
            lms_id,
            time: Some(Time::parse(&found[2]).ok()?),
            ..claim
        })
    })
}

/// One way to read `<name>[_LATE]_<user id>_<attachment id>_<file>`.
struct Reading<'a> {
    name: &'a str,
    user: &'a str,
    attachment: &'a str,
    file: &'a str,
}

/// Both the name and the file may hold numbers between underscores, so there can be several.
fn readings(path: &str) -> Vec<Reading<'_>> {
    static IDS: LazyLock<Regex> = pattern!(r"(?s)^_(\d+)_(?:(\d+)_(.+)|(text\.html|link\.html))$");
    static ANONYMOUS: LazyLock<Regex> =
        pattern!(r"(?s)^_([[:alnum:]]+)_(?:(\d+)_(.+)|(text\.html|link\.html))$");
    let at_underscore = |(at, _): (usize, &str)| {
        let name = &path[..at];
        let found = if matches!(name, "anon" | "LATE_anon") { &ANONYMOUS } else { &IDS }
            .captures(&path[at..])?;
        let file = found.get(3).or(found.get(4))?.as_str();
        Some(Reading { name, user: part(&found, 1), attachment: part(&found, 2), file })
    };
    path.match_indices('_').filter_map(at_underscore).filter(|r| !r.name.contains('/')).collect()
}

pub fn canvas(files: &[File]) -> Claims {
    // Canvas adds this to an upload whose name clashes with an earlier one.
    static SUFFIX: LazyLock<Regex> =
        pattern!(r"(?:-\d+|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})+(\.\w+)?$");
    let all: Vec<Vec<Reading>> = files.iter().map(|file| readings(&file.path)).collect();
    // The ids in one download are of much the same length, which the clear names show.
    let clear = all
        .iter()
        .filter(|readings| readings.len() == 1)
        .flatten()
        .filter(|r| !r.attachment.is_empty());
    let mut lengths: Vec<_> =
        clear.map(|reading| (reading.user.len(), reading.attachment.len())).collect();
    lengths.sort();
    let (user, attachment) = lengths.get(lengths.len() / 2).copied().unwrap_or((20, 20));
    let oddness =
        |r: &&Reading| r.user.len().abs_diff(user) + r.attachment.len().abs_diff(attachment);
    let claim = |file: &File, reading: &Reading| {
        let mut claim = Claim::new(reading.user, file, reading.file);
        if let Some(inner) = claim.file.as_mut().filter(|inner| !inner.path.contains('/')) {
            inner.name = Some(SUFFIX.replace(&inner.path, "$1").into_owned());
        }
        let on_time = reading.name.strip_suffix("_LATE").or(reading.name.strip_prefix("LATE_"));
        let name =
            Some(on_time.unwrap_or(reading.name)).filter(|&name| name != "anon").map(String::from);
        Claim {
            // A file can be named so as to show another student's id, but not their name as well.
            owner: format!("{}/{name:?}", reading.user),
            name,
            lms_id: Some(reading.user.into()),
            is_marked_late: on_time.is_some(),
            ..claim
        }
    };
    let claims = files.iter().zip(&all).map(|(file, all)| {
        all.iter()
            .min_by_key(oddness)
            .filter(|_| !file.path.contains('/') && !file.is_folder())
            .map(|best| claim(file, best))
    });
    claims.map(|claim| claim.into_iter().collect()).collect()
}
