//! Tells what kind of folder or download a list of files is, and whose each file is.

use super::claim::{self, Claim, Claims};
use super::{Class, File, archive, blackboard, by_name, canvas, gradescope};
use crate::c::Language;
use crate::results::Layout;
use crate::suite::Deliverable;
use crate::util::text;
use std::collections::BTreeSet;

/// The most distinctive names first.
const SYSTEMS: [Layout; 5] =
    [Layout::Moodle, Layout::Blackboard, Layout::Brightspace, Layout::Gradescope, Layout::Canvas];

fn claims(layout: Layout, files: &[File], asked: &[Deliverable]) -> Claims {
    match layout {
        Layout::Folders => claim::each(files, |file| plain(file, asked)),
        Layout::Canvas => canvas::claims(files, asked),
        Layout::Moodle => claim::each(files, by_name::moodle),
        Layout::Blackboard => blackboard::claims(files),
        Layout::Brightspace => claim::each(files, by_name::brightspace),
        Layout::Gradescope => gradescope::claims(files),
    }
}

/// Unpacking or zipping often leaves everything inside one more folder, which is passed over.
pub fn sort_out(
    mut files: Vec<File>,
    is_archive: bool,
    asked: &[Deliverable],
    stated: Option<Layout>,
) -> Class {
    let layout = loop {
        if let Some(layout) = recognise(&files, asked, stated) {
            break layout;
        }
        match unwrapped(&files, asked) {
            Some(inner) if holds_download(&inner, asked, stated) => files = inner,
            Some(inner) if is_archive && stated.is_none() && holds_students(&inner, asked) => {
                files = inner
            }
            _ => break stated.unwrap_or(Layout::Folders),
        }
    };
    tracing::debug!("the submissions are read in the layout `{layout}`");
    let claims = claims(layout, &files, asked);
    let unclaimed = files.iter().zip(&claims).filter(|(_, claims)| claims.is_empty());
    let strays: Vec<&File> = unclaimed
        .map(|(file, _)| file)
        .filter(|file| !file.is_folder() && file.path != gradescope::METADATA)
        .filter(|file| layout != Layout::Brightspace || file.path != "index.html")
        .collect();
    let mut warnings = Vec::new();
    if !strays.is_empty() {
        let paths = text::listed(strays.iter().map(|file| text::one_line(&file.path)), 1000);
        warnings.push(format!("These files belong to no student, and were not graded: {paths}"));
    }
    let work = strays.iter().filter(|file| file.may_be_work());
    let unclaimed_files = work.map(|file| text::one_line(&file.path)).collect();
    Class { layout, people: claim::gather(claims), unclaimed_files, warnings }
}

fn recognise(files: &[File], asked: &[Deliverable], stated: Option<Layout>) -> Option<Layout> {
    let mut systems = SYSTEMS.into_iter().filter(|&layout| stated.is_none_or(|s| s == layout));
    systems.find(|&layout| fits_half(files, &claims(layout, files, asked)))
}

/// Directly, or inside one more folder.
fn holds_download(files: &[File], asked: &[Deliverable], stated: Option<Layout>) -> bool {
    recognise(files, asked, stated).is_some()
        || unwrapped(files, asked).is_some_and(|inner| recognise(&inner, asked, stated).is_some())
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
fn unwrapped(files: &[File], asked: &[Deliverable]) -> Option<Vec<File>> {
    let wrapper = top(files.first()?);
    let mut inner = Vec::new();
    for file in files.iter().filter(|file| !(file.is_folder() && file.path == wrapper)) {
        let path = file.path.strip_prefix(wrapper)?.strip_prefix('/')?;
        let file = File { path: path.into(), ..file.clone() };
        if asked.iter().any(|a| file.path.eq_ignore_ascii_case(&a.file) || top(&file) == a.task) {
            return None;
        }
        inner.push(file);
    }
    (!inner.is_empty()).then_some(inner)
}

fn holds_students(files: &[File], asked: &[Deliverable]) -> bool {
    files.iter().any(|file| file.path.contains('/'))
        || files.iter().filter_map(|file| plain(file, asked)).count() > 1
}

/// `<student>/...`, `<student>.c` or `<student>.zip`.
fn plain(file: &File, asked: &[Deliverable]) -> Option<Claim> {
    let path = file.path.as_str();
    if let Some((id, inner)) = path.split_once('/') {
        return (id != "..").then(|| Claim::new(id, file, inner));
    }
    if file.is_folder() {
        return Some(Claim::new(path, file, ""));
    }
    let source = Some(Language::stem(path)).filter(|_| {
        let is_asked = |one: &Deliverable| Language::of(&one.file) == Language::of(path);
        (path.ends_with(".c") || asked.iter().any(is_asked))
            && !asked.iter().any(|one| one.file == path)
    });
    let link = Some(path).filter(|_| file.refusal().is_some() && !path.contains('.'));
    let mut claim = Claim::new(source.or(archive::stem(path)).or(link)?, file, path);
    claim.owner = format!("{path}/file");
    if let Some(file) = &mut claim.file {
        file.names.clear();
    }
    Some(claim)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lms::download::file::Content;
    use proptest::prelude::*;
    use std::collections::BTreeMap;

    const PIECES: &str = "(é|a|7|12|_|_LATE_| - |-|/|_assignsubmission_file|_attempt_2026-01-01-00-00-00|submission_1|Sep 24, 2024 926 PM){1,9}\\.c";

    fn sorted_out<'a>(paths: impl IntoIterator<Item = &'a String>) -> Class {
        let files = paths.into_iter().map(|path| File::new(path.clone(), Content::Unread));
        sort_out(files.collect(), true, &[], None)
    }

    /// The path of a student's file in each kind of download, and the id that it should give.
    fn download_name(kind: usize, student: usize, file: &str) -> (String, String) {
        let id = (4800 + student).to_string();
        match kind {
            0 => (format!("s_{id}_99000{student}_{file}"), id),
            1 => (format!("s_t{id}_question_7_99000{student}_{file}"), id),
            2 => (format!("S T_{id}_assignsubmission_file/{file}"), id),
            3 => (format!("Lab_{id}_poging_2026-03-01-10-00-00_{file}"), id),
            4 => (format!("{id}-5 - S - 1 March, 2026 304 PM/{file}"), format!("{id}-5")),
            _ => (format!("{id}/{file}"), id),
        }
    }

    proptest! {
        #![proptest_config(crate::util::seeded(300))]

        #[test]
        fn each_file_is_somebodys_or_is_named(paths in prop::collection::btree_set(PIECES, 1..6)) {
            let class = sorted_out(&paths);
            let owned = class.people.iter().flat_map(|person| person.files());
            let mut left = paths.clone();
            for file in owned {
                prop_assert!(left.remove(&file.full_path));
            }
            prop_assert_eq!(left.len(), class.unclaimed_files.len());
            for path in &class.unclaimed_files {
                prop_assert!(class.warnings[0].contains(path));
                prop_assert!(left.iter().any(|full| full.ends_with(path)));
            }
        }

        #[test]
        fn whatever_students_call_their_files_they_stay_theirs(
            kind in 0..6usize,
            names in prop::collection::vec("(é|x|_|4801|_4801_990001_|_question_|-1| - ){1,5}\\.c", 2..5),
        ) {
            let mut expected = BTreeMap::new();
            for (student, name) in names.iter().enumerate() {
                expected.extend(["main.c", name].map(|file| download_name(kind, student, file)));
            }
            let mut found = BTreeMap::new();
            for person in sorted_out(expected.keys()).people {
                found.extend(person.files().map(|file| (file.full_path.clone(), person.student.id.clone())));
            }
            prop_assert_eq!(found, expected);
        }
    }
}
