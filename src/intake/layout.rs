//! Tells what kind of folder or download a list of files is, and whose each file is.

use super::{Attempt, Class, File, Person, archive, gradescope, lms};
use crate::text;
use crate::time::Time;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    Folders,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

impl Layout {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// What a file's path says about it.
#[derive(Clone, Default)]
pub struct Claim {
    /// The same for all of one student's files, and for nobody else's.
    pub owner: String,
    pub id: String,
    pub name: Option<String>,
    pub lms_id: Option<String>,
    pub other_ids: Vec<String>,
    pub time: Option<Time>,
    pub is_marked_late: bool,
    /// With its path inside the submission. Absent for a folder or a receipt.
    pub file: Option<File>,
}

impl Claim {
    pub fn new(id: &str, file: &File, path: &str) -> Claim {
        let inner = (!path.is_empty() && !file.is_folder())
            .then(|| File::new(path.into(), file.content.clone()));
        let inner =
            inner.map(|inner| File { name: file.name.as_ref().and(inner.name.clone()), ..inner });
        Claim { owner: id.into(), id: id.into(), file: inner, ..Claim::default() }
    }
}

/// For each file its claims: none if it is nobody's, and several for a team's.
pub type Claims = Vec<Vec<Claim>>;

pub fn sort_out(mut files: Vec<File>, is_archive: bool, tasks: &[String]) -> Class {
    let (layout, claims) = loop {
        if let Some(found) = recognise(&files) {
            break found;
        }
        // Unpacking or zipping often leaves everything inside one more folder.
        match unwrapped(&files) {
            Some(inner)
                if holds_download(&inner) || is_archive && holds_students(&inner, tasks) =>
            {
                files = inner
            }
            _ => {
                break (
                    Layout::Folders,
                    files.iter().map(|file| plain(file).into_iter().collect()).collect(),
                );
            }
        }
    };
    let is_stray = |(file, claims): &(&File, &Vec<Claim>)| {
        claims.is_empty() && !file.is_folder() && file.path != gradescope::METADATA
    };
    let strays =
        files.iter().zip(&claims).filter(is_stray).map(|(file, _)| text::one_line(&file.path));
    let strays = Some(text::listed(strays, 1000)).filter(|strays| !strays.is_empty());
    let warnings = strays
        .map(|strays| format!("These files belong to no student, and were not graded: {strays}"));
    Class { layout, people: gather(claims), warnings: warnings.into_iter().collect() }
}

/// The system whose names fit at least half of what is at the top.
fn recognise(files: &[File]) -> Option<(Layout, Claims)> {
    type Reader = fn(&[File]) -> Claims;
    let readers: [(Layout, Reader); 5] = [
        (Layout::Moodle, lms::moodle),
        (Layout::Blackboard, lms::blackboard),
        (Layout::Brightspace, lms::brightspace),
        (Layout::Gradescope, gradescope::claims),
        (Layout::Canvas, lms::canvas),
    ];
    let everything: BTreeSet<&str> = files.iter().map(top).collect();
    readers.into_iter().map(|(layout, read)| (layout, read(files))).find(|(_, claims)| {
        let claimed = files.iter().zip(claims).filter(|(_, claims)| !claims.is_empty());
        let count = claimed.map(|(file, _)| top(file)).collect::<BTreeSet<_>>().len();
        count > 0 && count * 2 >= everything.len()
    })
}

fn top(file: &File) -> &str {
    file.path.split('/').next().unwrap_or_default()
}

fn unwrapped(files: &[File]) -> Option<Vec<File>> {
    let wrapper = format!("{}/", top(files.first()?));
    let inside =
        |file: &File| Some(File { path: file.path.strip_prefix(&wrapper)?.into(), ..file.clone() });
    let inner: Option<Vec<File>> = files
        .iter()
        .filter(|f| {
            !f.is_folder() || f.path.contains('/') || !wrapper.starts_with(&format!("{}/", f.path))
        })
        .map(inside)
        .collect();
    inner.filter(|inner| !inner.is_empty())
}

fn holds_download(files: &[File]) -> bool {
    recognise(files).is_some() || unwrapped(files).is_some_and(|inner| recognise(&inner).is_some())
}

/// As opposed to one student's own files.
fn holds_students(files: &[File], tasks: &[String]) -> bool {
    let is_own = |file: &File| {
        file.path.eq_ignore_ascii_case("connect.c") || tasks.iter().any(|task| task == top(file))
    };
    let has_folders = files.iter().any(|file| file.path.contains('/'));
    !files.iter().any(is_own) && (has_folders || files.iter().filter_map(plain).count() > 1)
}

/// `<student>/...`, `<student>.c` or `<student>.zip`.
fn plain(file: &File) -> Option<Claim> {
    let path = file.path.as_str();
    if let Some((id, inner)) = path.split_once('/') {
        return (id != "..").then(|| Claim::new(id, file, inner));
    }
    if file.is_folder() {
        return Some(Claim::new(path, file, ""));
    }
    let source = path.strip_suffix(".c").filter(|&id| id != "connect");
    let link = Some(path).filter(|_| file.refusal().is_some() && !path.contains('.'));
    let mut claim = Claim {
        owner: format!("{path}/file"),
        ..Claim::new(source.or(archive::stem(path)).or(link)?, file, path)
    };
    claim.file.iter_mut().for_each(|file| file.name = None);
    Some(claim)
}

fn gather(claims: Claims) -> Vec<Person> {
    let mut people = BTreeMap::<String, Person>::new();
    for Claim { owner, id, name, lms_id, other_ids, time, is_marked_late, file } in
        claims.into_iter().flatten()
    {
        let person = people.entry(owner).or_insert(Person {
            id,
            name,
            lms_id,
            other_ids,
            ..Person::default()
        });
        let found = person
            .attempts
            .binary_search_by_key(&(time, is_marked_late), |a| (a.time, a.is_marked_late));
        let at = found.unwrap_or_else(|at| {
            person.attempts.insert(at, Attempt { time, is_marked_late, files: Vec::new() });
            at
        });
        person.attempts[at].files.extend(file);
    }
    people.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intake::Content;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_file_is_dropped_unmentioned(
            paths in prop::collection::btree_set(
                "(é|a|7|12|_|_LATE_| - |-|/|_assignsubmission_file|_attempt_2026-01-01-00-00-00|submission_1|Sep 24, 2024 926 PM){1,9}\\.c",
                1..6,
            )
        ) {
            let files = paths.iter().map(|path| File::new(path.clone(), Content::Unread)).collect();
            let class = sort_out(files, true, &[]);
            let kept = class.people.iter().flat_map(|p| &p.attempts).map(|a| a.files.len()).sum::<usize>();
            prop_assert!(kept == paths.len() || !class.warnings.is_empty());
        }
    }
}
