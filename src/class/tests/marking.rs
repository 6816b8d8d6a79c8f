//! Rubric marks: what they come to, and when they do not count.

use super::{Term, student};
use crate::class::adjustments::{NewAdjustment, appended};
use crate::class::marking::{self, MarkedWork, Markers, Pen, alike};
use crate::results::{Comment, MarkingState, Results, TaskResult, shown};

const STYLE: &str = "[[rubric]]\nname = \"Style\"\nmarks = 5\n\
    items = [{ name = \"Names\", marks = -1 }, { name = \"Layout\", marks = -4.5 }]\n";
const DEADLINE: &str =
    "[deadline]\ndue = \"2027-03-01 12:00\"\ntime_zone = \"UTC\"\npenalty_per_day = 0.1\n";
const ONE: Option<&str> = Some("one");

impl Term {
    fn with_student(settings: &str) -> Term {
        let term = Term::new(settings);
        term.write("class/s/one.c", "passes 3");
        term
    }

    fn marked(&self) -> Results {
        let mut results = self.grade();
        let markers = Markers::read(&self.path("marks")).unwrap();
        marking::apply(&mut results, &markers);
        let once = serde_json::to_string(&results).unwrap();
        marking::apply(&mut results, &Markers::default());
        marking::apply(&mut results, &markers);
        assert_eq!(serde_json::to_string(&results).unwrap(), once);
        results
    }

    fn result(&self) -> TaskResult {
        student(&self.marked(), "s").tasks[0].clone()
    }

    /// One change to the student `s`.
    fn edit(&self, marker: &str, task: Option<&str>, write: impl FnOnce(&mut Pen, &MarkedWork)) {
        let results = self.grade();
        let mut markers = Markers::read(&self.path("marks")).unwrap();
        let mut pen = Pen::new(&results, task, &markers, marker);
        write(&mut pen, &MarkedWork::new(&results, student(&results, "s"), task));
        let file = pen.file;
        markers.save(&self.path("marks"), marker, file).unwrap();
    }

    fn give(&self, marker: &str, task: Option<&str>, toggled: &[&str]) {
        for item in toggled {
            self.edit(marker, task, |pen, work| {
                pen.toggle(work, &format!("Style/{item}")).unwrap()
            });
        }
        self.edit(marker, task, |pen, work| pen.set_done(work, true).unwrap());
    }

    fn reprice(&self, marker: &str, marks: f64) {
        let id = Some("Style/Names".into());
        self.edit(marker, ONE, |pen, _| pen.put_item("Style", id, "Names", marks.into()).unwrap());
    }

    fn adjust(&self, lines: &str) {
        let start = "format = 1\n[[adjustment]]\nstudent = \"s\"\nreason = \"r\"";
        self.write("adjustments.toml", format!("{start}\n{lines}"));
    }

    /// "marked 14".
    fn outcome(&self) -> String {
        let result = self.result();
        format!("{} {}", result.rubric.unwrap().state, shown(result.score))
    }
}

#[test]
fn there_is_no_score_until_a_marker_is_done_and_no_work_needs_none() {
    let term = Term::with_student(STYLE);
    term.write("class/empty/notes.txt", "");
    assert_eq!(term.outcome(), "unmarked none");
    assert_eq!(student(&term.marked(), "empty").tasks[0].shown_score(), "0");
    term.edit("a", ONE, |pen, work| pen.toggle(work, "Style/Names").unwrap());
    assert_eq!(term.outcome(), "unmarked none");
    term.give("a", ONE, &[]);
    assert_eq!(term.outcome(), "marked 14");
    assert_eq!(term.result().max_score.to_string(), "15");
    term.give("a", ONE, &["Layout"]);
    assert_eq!(term.outcome(), "marked 10");
}

#[test]
fn a_criterion_whose_items_add_starts_from_nothing() {
    let term = Term::with_student(&STYLE.replace('-', ""));
    term.give("a", ONE, &["Names"]);
    assert_eq!(term.outcome(), "marked 11");
}

#[test]
fn marks_and_comments_belong_to_the_files_that_were_marked() {
    let term = Term::with_student(STYLE);
    let comment = Comment { file: Some("one.c".into()), line: Some(1), text: "Neat".into() };
    term.edit("a", ONE, |pen, work| pen.comment(work, comment).unwrap());
    term.give("a", ONE, &["Names"]);
    term.write("class/s/one.c", "passes 3\n");
    assert_eq!(term.outcome(), "stale none");
    assert_eq!(term.result().flags.len(), 1);
    assert!(term.result().comments.is_empty());
    term.give("a", ONE, &[]);
    assert_eq!(term.outcome(), "marked 14");
    term.write("class/s/one.c", "passes 3");
    assert_eq!(term.result().comments.len(), 1);
}

#[test]
fn markers_who_disagree_are_flagged_until_one_overrules() {
    let term = Term::with_student(STYLE);
    term.give("a", ONE, &["Names"]);
    term.give("b", ONE, &[]);
    assert_eq!(term.outcome(), "marked 14");
    term.give("b", ONE, &["Names"]);
    assert_eq!(term.outcome(), "disputed none");
    assert_eq!(term.result().flags, ["markers disagree: a, b"]);
    let own = serde_json::to_string(&student(&term.marked(), "s").own_view(true)).unwrap();
    assert!(!own.contains("dis") && !own.contains("basis") && !own.contains("\"a\""), "{own}");
    term.edit("b", ONE, |pen, work| pen.overrule(work).unwrap());
    assert_eq!(term.outcome(), "marked 15");
    term.give("a", ONE, &["Layout"]);
    assert_eq!(term.outcome(), "disputed none");
    term.edit("a", ONE, |pen, work| pen.overrule(work).unwrap());
    assert_eq!(term.outcome(), "marked 10.5");
}

#[test]
fn a_changed_item_holds_for_all_unless_two_changed_it_apart() {
    let term = Term::with_student(STYLE);
    term.give("a", ONE, &["Names"]);
    term.reprice("b", -2.0);
    assert_eq!(term.outcome(), "marked 13");
    std::fs::rename(term.path("marks/b.toml"), term.path("away")).unwrap();
    term.reprice("a", -3.0);
    std::fs::rename(term.path("away"), term.path("marks/b.toml")).unwrap();
    assert_eq!(term.outcome(), "disputed none");
    term.reprice("a", -3.0);
    assert_eq!(term.outcome(), "marked 12");

    let settings = std::fs::read_to_string(term.path("cases/one/task.toml")).unwrap();
    term.write("cases/one/task.toml", settings.replace("-1 ", "-0.5 "));
    assert_eq!(term.outcome(), "marked 14.5");
    term.write("cases/one/task.toml", settings.replace("Names", "Naming"));
    assert_eq!(term.outcome(), "stale none");
    term.write(
        "cases/one/task.toml",
        settings.replace("name = \"Names\"", "name = \"N\", id = \"Names\""),
    );
    assert_eq!(term.outcome(), "marked 12");
}

#[test]
fn lateness_costs_the_rubric_its_share_and_adjustments_come_last() {
    let term = Term::with_student(&format!("{STYLE}{DEADLINE}"));
    term.adjust("task = \"one\"\nscore = 12");
    assert_eq!(term.outcome(), "not-needed 12");
    term.adjust("task = \"one\"\ndays_late = 2\nadd = 1");
    assert_eq!(term.outcome(), "unmarked none");
    term.give("a", ONE, &["Names"]);
    let parts = term.result().parts.unwrap().named().map(|(_, marks)| f64::from(marks));
    assert_eq!(parts, [10.0, 0.0, 4.0, -2.8, 1.0]);
    assert!(term.result().adjustments[0].change.ends_with("(from 11.2 to 12.2)"));
}

#[test]
fn an_extension_does_not_swap_in_an_attempt_that_loses_more_by_the_rubric() {
    let term = Term::new(&format!("{}{DEADLINE}", STYLE.replace("= 5", "= 50")));
    term.write("class/Lab_s_attempt_2027-03-01-11-00-00_one.c", "passes 2");
    term.write("class/Lab_s_attempt_2027-03-05-11-00-00_one.c", "passes 3");
    term.give("a", ONE, &[]);
    assert_eq!(term.outcome(), "marked 56.67");
    term.adjust("task = \"one\"\nextension = \"2027-03-04 12:00\"");
    assert_eq!(term.outcome(), "marked 56.67");
}

#[test]
fn a_labs_rubric_is_given_once_and_counts_in_its_total() {
    let term = Term::with_student("");
    term.write("cases/lab.toml", format!("format = 1\n{STYLE}{DEADLINE}"));
    term.write("class/s/two.c", "passes 3");
    assert_eq!(term.marked().students[0].total.as_ref().unwrap().score, None);
    term.give("a", None, &["Names"]);
    term.adjust("days_late = 1");
    let results = term.marked();
    let total = results.students[0].total.as_ref().unwrap();
    assert_eq!(format!("{} of {}", shown(total.score), total.max_score), "21.6 of 25");
    assert!(results.rows().all(|(_, own)| own.rubric.is_none() && own.shown_score() == "9"));
    term.write("class/s/two.c", "passes 2");
    let state = term.marked().students[0].total.clone().unwrap().rubric.unwrap().state;
    assert_eq!(state, MarkingState::Stale);
}

#[test]
fn a_team_shares_one_marking() {
    let term = Term::with_student(STYLE);
    term.write("roster.csv", "id,group\ns,Reds\nmate,Reds\n");
    term.give("a", ONE, &["Names"]);
    assert_eq!(student(&term.marked(), "mate").tasks[0].shown_score(), "14");
}

#[test]
fn a_comment_for_all_goes_to_the_line_that_reads_the_same_or_to_none() {
    let term = Term::new("");
    for (id, source) in [("a", "x\ny\n"), ("b", "z\nx\n  y\n"), ("c", "x\nw\n")] {
        term.write(&format!("class/{id}/one.c"), source);
    }
    let results = term.grade();
    let comment = Comment { file: Some("one.c".into()), line: Some(2), text: "Why?".into() };
    let first = &results.students[0].tasks[0];
    let lines = results.rows().map(|(_, other)| alike::moved(&comment, first, other).line);
    assert_eq!(lines.collect::<Vec<_>>(), [Some(2), Some(3), None]);
}

#[test]
fn a_new_adjustment_leaves_what_the_ta_wrote() {
    let term = Term::new("");
    let written = "# Mine\nformat = 1\n\n[[adjustment]] # by mail\nstudent = 's'\n# The end\n";
    term.write("adjustments.toml", written);
    let new = NewAdjustment {
        student: "t".into(),
        days_late: Some(0),
        reason: "Ill".into(),
        ..Default::default()
    };
    assert_eq!(
        appended(&term.path("adjustments.toml"), &[new]).unwrap(),
        format!("{written}\n[[adjustment]]\nstudent = \"t\"\ndays_late = 0\nreason = \"Ill\"\n")
    );
}
