//! Tells what kind of folder or download a list of files is, and whose each file is.

use super::{Attempt, Class, File, Person, archive, gradescope, lms};
use crate::results::Layout;
use crate::suite::Assignment;
use crate::util::text;
use crate::util::time::Time;
use std::collections::{BTreeMap, BTreeSet};

impl Layout {
    /// The most distinctive names first.
    const SYSTEMS: [Layout; 5] =
        [Self::Moodle, Self::Blackboard, Self::Brightspace, Self::Gradescope, Self::Canvas];

    /// Whether its ids are the system's own numbers, not the school's.
    pub fn makes_up_ids(self) -> bool {
        matches!(self, Self::Canvas | Self::Moodle | Self::Brightspace)
    }

    fn claims(self, files: &[File], asked: &[Assignment]) -> Claims {
        match self {
            Self::Folders => files.iter().map(|file| Vec::from_iter(plain(file, asked))).collect(),
            Self::Canvas => lms::canvas(files),
            Self::Moodle => lms::moodle(files),
            Self::Blackboard => lms::blackboard(files),
            Self::Brightspace => lms::brightspace(files),
            Self::Gradescope => gradescope::claims(files),
        }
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

/// Unpacking or zipping often leaves everything inside one more folder, which is passed over.
pub fn sort_out(
    mut files: Vec<File>,
    is_archive: bool,
    asked: &[Assignment],
    stated: Option<Layout>,
) -> Class {
    let recognise = |files: &[File]| {
        let mut systems = Layout::SYSTEMS.into_iter().filter(|&l| stated.is_none_or(|s| s == l));
        systems.find(|layout| fits_half(files, &layout.claims(files, asked)))
    };
    let holds_download = |files: &[File]| {
        recognise(files).or_else(|| recognise(&unwrapped(files, asked)?)).is_some()
    };
    let layout = loop {
        if let Some(layout) = recognise(&files) {
            break layout;
        }
        match unwrapped(&files, asked) {
            Some(inner) if holds_download(&inner) => files = inner,
            Some(inner) if is_archive && stated.is_none() && holds_students(&inner, asked) => {
                files = inner
            }
            _ => break stated.unwrap_or(Layout::Folders),
        }
    };
    let claims = layout.claims(&files, asked);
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

/// Whether at least half of what is at the top is somebody's.
fn fits_half(files: &[File], claims: &Claims) -> bool {
    let everything: BTreeSet<&str> = files.iter().map(top).collect();
    let claimed = files.iter().zip(claims).filter(|(_, claims)| !claims.is_empty());
    let count = claimed.map(|(file, _)| top(file)).collect::<BTreeSet<_>>().len();
    count > 0 && count * 2 >= everything.len()
}

fn top(file: &File) -> &str {
    file.path.split('/').next().unwrap_or_default()
}

/// What is in the one folder at the top, unless that is a student's own.
fn unwrapped(files: &[File], asked: &[Assignment]) -> Option<Vec<File>> {
    let wrapper = top(files.first()?);
    let inside = |file: &File| {
        let path = file.path.strip_prefix(wrapper)?.strip_prefix('/')?.into();
        Some(File { path, ..file.clone() })
    };
    let is_wrapper = |file: &File| file.is_folder() && file.path == wrapper;
    let inner: Vec<File> =
        files.iter().filter(|f| !is_wrapper(f)).map(inside).collect::<Option<_>>()?;
    let is_own = |file: &File| {
        asked.iter().any(|a| file.path.eq_ignore_ascii_case(&a.file) || top(file) == a.task)
    };
    (!inner.is_empty() && !inner.iter().any(is_own)).then_some(inner)
}

fn holds_students(files: &[File], asked: &[Assignment]) -> bool {
    files.iter().any(|file| file.path.contains('/'))
        || files.iter().filter_map(|file| plain(file, asked)).count() > 1
}

/// `<student>/...`, `<student>.c` or `<student>.zip`.
fn plain(file: &File, asked: &[Assignment]) -> Option<Claim> {
    let path = file.path.as_str();
    if let Some((id, inner)) = path.split_once('/') {
        return (id != "..").then(|| Claim::new(id, file, inner));
    }
    if file.is_folder() {
        return Some(Claim::new(path, file, ""));
    }
    let source = path.strip_suffix(".c").filter(|_| !asked.iter().any(|a| a.file == path));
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
    use crate::class::intake::Content;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::util::seeded())]

        #[test]
        fn no_file_is_dropped_unmentioned(
            paths in prop::collection::btree_set(
                "(é|a|7|12|_|_LATE_| - |-|/|_assignsubmission_file|_attempt_2026-01-01-00-00-00|submission_1|Sep 24, 2024 926 PM){1,9}\\.c",
                1..6,
            )
        ) {
            let files = paths.iter().map(|path| File::new(path.clone(), Content::Unread)).collect();
            let class = sort_out(files, true, &[], None);
            let kept = class.people.iter().flat_map(|p| &p.attempts).map(|a| a.files.len()).sum::<usize>();
            prop_assert!(kept == paths.len() || !class.warnings.is_empty());
        }
    }
}
