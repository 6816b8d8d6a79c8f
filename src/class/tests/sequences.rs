//! After any sequence of grading, adjusting, marking, editing and exporting, each cell that is
//! exported is what a fresh run gives, and nothing private reaches another student.

use super::{Term, exported, scripted};
use crate::class::GradedClass;
use crate::lms::export::feedback;
use crate::results::{Results, Scorecard};
use crate::score::rubric::{MarkedWork, Marking, Subject, Teams};
use crate::util::problem::BadInput;
use proptest::prelude::*;
use std::io::Cursor;

/// 1 and 2 are a team, whose work 1 hands in. 3 to 5 share a tutorial group, and 5 hands in nothing.
const IDS: [&str; 5] = ["1", "2", "3", "4", "5"];
const ROSTER: &str = "id,name,team,group\n1,Pupil A,Reds,T1\n2,Pupil B,Reds,T1\n\
                      3,Pupil C,,T2\n4,Pupil D,,T2\n5,Pupil E,,T2\n";
const LAB: &str = "format = 1\n[deadline]\ndue = \"2027-03-01 12:00\"\ntime_zone = \"UTC\"\n\
                   penalty_per_day = 0.1\n[[rubric]]\nname = \"Style\"\nmarks = 5\n\
                   items = [{ name = \"Names\", marks = -1 }]\n";
const DECISIONS: [&str; 8] = [
    "score = 9",
    "add = -2",
    "task = \"one\"\nadd = 1",
    "days_late = 2",
    "extension = \"2027-03-09 12:00\"",
    "task = \"two\"\nreplacement = \"mailed.c\"",
    "accept = [\"unknown-lateness\", \"wrong-name\", \"other-attempt\"]",
    "comment = \"See me\"",
];

#[derive(Debug, Clone)]
enum Step {
    Grade,
    Adjust(&'static str, &'static str),
    Mark(&'static str, bool),
    ChangeCase(u8),
    AddOrRemoveExercise,
    HandIn(&'static str, &'static str, usize),
    Export,
}

fn step() -> impl Strategy<Value = Step> {
    let id = || prop::sample::select(&IDS[..]);
    let author = prop::sample::select(&["pupil_1_91", "pupil_LATE_3_97", "pupil_4_94"][..]);
    let file = prop::sample::select(&["one.c", "Two.c", "three.c"][..]);
    prop_oneof![
        3 => Just(Step::Grade),
        4 => (id(), prop::sample::select(&DECISIONS[..])).prop_map(|(id, made)| Step::Adjust(id, made)),
        3 => (id(), any::<bool>()).prop_map(|(id, has_item)| Step::Mark(id, has_item)),
        1 => (0..5u8).prop_map(Step::ChangeCase),
        1 => Just(Step::AddOrRemoveExercise),
        1 => (author, file, 0..4usize).prop_map(|(who, file, passes)| Step::HandIn(who, file, passes)),
        3 => Just(Step::Export),
    ]
}

impl Term {
    fn hand_in(&self, start: &str, file: &str, passes: usize) {
        let id = start.rsplit('_').nth(1).unwrap();
        self.write(&format!("class/{start}_{file}"), format!("passes {passes}\nsource-of-{id}\n"));
    }

    /// With the lab's rubric, as the page would.
    fn mark(&self, id: &str, has_item: bool) {
        let class = GradedClass::open(&self.path("reports"), scripted).unwrap();
        let files = class.decision_files();
        let locked = files.lock();
        let results =
            crate::score::results(&class.outcomes, &locked.read(&class.outcomes).unwrap());
        let (card, subject) = (super::student(&results, id), Subject::all(&results)[0]);
        let outcomes = card.tasks.iter().map(|result| &*result.outcome).collect();
        let work = MarkedWork::new(subject, card, &Teams::new([].into_iter()), outcomes);
        let ((assignment, task), Some(hash)) = (subject.keys(), work.files) else { return };
        let items = Vec::from_iter(has_item.then(|| "Style/Names".into()));
        let mut file = files.markers().unwrap().0.remove("ta").unwrap_or_default();
        file.markings.retain(|own| own.student != id);
        let student = id.into();
        file.markings.push(Marking {
            student,
            assignment,
            task,
            files: hash,
            items,
            done: true,
            overrules: None,
        });
        locked.save_marks("ta", file).unwrap();
    }

    /// Of a copy that has everything but the reports.
    fn fresh_run(&self) -> Results {
        let copy = Term(tempfile::tempdir().unwrap());
        for entry in walkdir::WalkDir::new(self.path("")).into_iter().flatten() {
            let path = entry.path().strip_prefix(self.path("")).unwrap();
            if entry.file_type().is_file() && !path.starts_with("reports") {
                copy.write(path.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
            }
        }
        copy.grade()
    }

    fn check_export(&self, is_stale: bool) {
        let results = match self.current() {
            Ok(results) => results,
            Err(error) => return assert!(is_stale && error.is::<BadInput>(), "{error}"),
        };
        let fresh = self.fresh_run();
        let sheet = String::from_iter(IDS.map(|id| format!(",{id},,\n")));
        assert_eq!(exported(&results, &sheet), exported(&fresh, &sheet));
        for card in &fresh.students {
            let is_exported = exported(&results, &sheet).contains(&format!(",{},,", card.id));
            let total = |card: &Scorecard| {
                card.total.as_ref().map(|total| (total.score, total.held.is_empty()))
            };
            let mut mates =
                fresh.students.iter().filter(|mate| card.team.is_some() && mate.team == card.team);
            let is_even = mates.all(|mate| total(mate) == total(card));
            assert_eq!(is_exported, card.held().is_empty() && is_even, "{}", card.id);
            for kind in ["html", "txt", "json"] {
                assert_private(
                    &self.read(&format!("reports/students/{}/report.{kind}", card.id)),
                    &[&card.id],
                );
            }
        }
        let zip = feedback::for_canvas(&results).unwrap().bundle.zipped().unwrap();
        let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
        for index in 0..zip.len() {
            let file = zip.by_index(index).unwrap();
            let name = file.enclosed_name().unwrap().display().to_string();
            let id = name.split('_').nth(1).unwrap();
            assert!(super::student(&fresh, id).held().is_empty() || id == "1");
            let readers = if id == "1" { vec!["1", "2"] } else { vec![id] };
            assert_private(&std::io::read_to_string(file).unwrap(), &readers);
        }
    }
}

fn assert_private(report: &str, readers: &[&str]) {
    assert!(!report.is_empty());
    for (reader, other) in readers.iter().flat_map(|&reader| IDS.map(|other| (reader, other))) {
        let is_mate = reader <= "2" && other <= "2";
        assert!(reader == other || !report.contains(&format!("reason-of-{other}")), "{report}");
        assert!(
            reader == other || is_mate || !report.contains(&format!("source-of-{other}")),
            "{report}"
        );
    }
}

proptest! {
    #![proptest_config(crate::util::seeded(48))]

    #[test]
    fn what_leaves_is_fresh_final_and_private(steps in prop::collection::vec(step(), 4..14)) {
        let term = Term::new("");
        for (name, text) in [("roster.csv", ROSTER), ("cases/lab.toml", LAB), ("mailed.c", "passes 2")] {
            term.write(name, text);
        }
        for (start, file) in [("pupil_1_91", "one.c"), ("pupil_1_91", "two.c"), ("pupil_3_93", "one.c"), ("pupil_LATE_4_96", "two.c")] {
            term.hand_in(start, file, 2);
        }
        term.grade();
        ["1", "3", "4"].iter().for_each(|id| term.mark(id, false));
        let mut is_stale = false;
        for step in steps.into_iter().chain([Step::Export]) {
            is_stale |= matches!(step, Step::ChangeCase(_) | Step::AddOrRemoveExercise | Step::HandIn(..));
            match step {
                Step::Grade => {
                    term.grade();
                    is_stale = false;
                }
                Step::Adjust(id, made) => term.adjust(id, &format!("reason = \"reason-of-{id}\"\n{made}")),
                Step::Mark(id, has_item) => term.mark(id, has_item),
                Step::ChangeCase(input) => term.write("cases/one/public/all/1.in", format!("{input}\n")),
                Step::AddOrRemoveExercise => std::fs::remove_dir_all(term.path("cases/three"))
                    .unwrap_or_else(|_| term.add_task("cases/three", "")),
                Step::HandIn(start, file, passes) => term.hand_in(start, file, passes),
                Step::Export => term.check_export(is_stale),
            }
        }
    }
}
