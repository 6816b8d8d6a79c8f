//! Whatever is handed in is graded or named, and concerns nobody else.

use super::{Term, student};
use crate::results::{Results, Scorecard, Status, Student};
use proptest::prelude::*;
use std::collections::BTreeMap;

const NAMES: [&str; 14] = [
    "one.c",
    "two.c",
    "scratch.c",
    "One.c",
    "notes.pdf",
    "work.rar",
    "work.tar.xz",
    "cut.zip",
    "one/one.c",
    "two/two.c",
    "two/more.7z",
    "v2/one.c",
    "x_1001_50001_one.c",
    "s_1001_question_7_50001_one.c",
];

/// One student's files: the day of each one's attempt, its name, and how many cases it passes.
type Uploads = BTreeMap<(u8, &'static str), usize>;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Download {
    Loose,
    TaskFolders,
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
}

fn download() -> impl Strategy<Value = Download> {
    use Download::*;
    prop::sample::select(&[Loose, TaskFolders, Canvas, Moodle, Blackboard, Brightspace][..])
}

fn uploads() -> impl Strategy<Value = Uploads> {
    prop::collection::btree_map((1..4u8, prop::sample::select(&NAMES[..])), 0..4usize, 1..6)
}

impl Download {
    /// Gives the file's path within the submission.
    fn hand_in(self, term: &Term, id: u32, day: u8, name: &str, passes: usize) -> String {
        let is_flat = matches!(self, Download::Canvas | Download::Blackboard);
        let name = if is_flat { name.replace('/', "_") } else { name.into() };
        let start = match self {
            Download::Loose | Download::TaskFolders => format!("{id}/"),
            Download::Canvas if day > 2 => format!("s_LATE_{id}_5000{day}_"),
            Download::Canvas => format!("s_{id}_5000{day}_"),
            Download::Moodle => format!("S_{id}_assignsubmission_file/"),
            Download::Blackboard => format!("Lab_{id}_attempt_2026-03-0{day}-10-00-00_"),
            Download::Brightspace => format!("{id}-7 - S - Mar {day}, 2026 926 PM/"),
        };
        term.write(&format!("class/{start}{name}"), format!("passes {passes}"));
        name
    }

    fn id(self, number: u32) -> String {
        if self == Download::Brightspace { format!("{number}-7") } else { number.to_string() }
    }

    /// With three students who did as they were asked, and a roster that has 1004 and 1005 too.
    fn term(self) -> Term {
        let term = Term::new("");
        let name = if self == Download::TaskFolders { "one/one.c" } else { "one.c" };
        for id in 1001..=1003 {
            self.hand_in(&term, id, 1, name, id as usize - 1000);
        }
        term.write("roster.csv", "id\n1001\n1002\n1003\n1004\n1005\n");
        term
    }
}

fn exported(results: &Results) -> String {
    super::exported(results, &String::from_iter((1001..=1005).map(|id| format!(",{id},,\n"))))
}

proptest! {
    #![proptest_config(crate::util::seeded(120))]

    #[test]
    fn every_file_is_graded_or_named(download in download(), uploads in uploads()) {
        let term = download.term();
        let mut paths = Vec::new();
        for (&(day, name), &passes) in &uploads {
            paths.push(download.hand_in(&term, 1004, day, name, passes));
        }
        let results = term.grade();
        let result = &student(&results, &download.id(1004)).tasks[0];
        let graded = result.source.iter().map(|source| &source.file);
        let said: Vec<&String> = graded.chain(&result.notes).chain(result.flags.iter().map(|flag| &flag.text)).collect();
        for path in paths {
            prop_assert!(said.iter().any(|text| text.contains(&path)), "{path} is not in {said:?}");
        }
        prop_assert!(result.status == Status::Graded || !result.flags.is_empty(), "{said:?}");
    }

    #[test]
    fn one_students_files_never_change_anothers_result(download in download(), uploads in uploads()) {
        let term = download.term();
        let before = term.grade();
        for (&(day, name), &passes) in &uploads {
            download.hand_in(&term, 1004, day, name, passes);
        }
        let after = term.grade();
        prop_assert_eq!(student(&after, &download.id(1003)).tasks[0].mark.shown(), "10");
        prop_assert_eq!(after.students.len(), before.students.len());
        for other in before.students.iter().filter(|other| other.id != "1004") {
            let now = student(&after, &other.id);
            prop_assert_eq!(serde_json::to_value(now).unwrap(), serde_json::to_value(other).unwrap());
        }
    }

    #[test]
    fn work_that_matches_nobody_is_nobodys_zero(download in download(), uploads in uploads()) {
        let term = download.term();
        prop_assert!(exported(&term.grade()).ends_with(",1003,,10\n,1004,,0\n,1005,,0\n"));
        for (&(day, name), &passes) in &uploads {
            download.hand_in(&term, 9999, day, name, passes);
        }
        prop_assert!(exported(&term.grade()).ends_with(",1003,,10\n"));
    }
}

#[test]
fn a_large_class_is_matched_row_by_row() {
    let mut results = Download::Loose.term().grade();
    let model = student(&results, "1003").clone();
    let ids = (1..10_000).map(|id| id.to_string());
    let cards = ids
        .clone()
        .map(|id| Scorecard { student: Student { id, ..Student::default() }, ..model.clone() });
    results.students = cards.collect();
    let [before, after] =
        ["", "10"].map(|cell| String::from_iter(ids.clone().map(|id| format!("S,{id},,{cell}\n"))));
    assert!(super::exported(&results, &before) == after);
}
