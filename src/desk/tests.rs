//! Rubric marks: what they come to, and when they do not count.

use super::editor::MarksEditor;
use super::{alike, page};
use crate::class::GradedClass;
use crate::class::decisions::Revision;
use crate::class::tests::{Term, scripted, student};
use crate::report::folder::ReportsFolder;
use crate::results::{Comment, MarkingState, TaskResult};
use crate::score::adjustments::Adjustment;
use crate::score::rubric::{MarkedWork, Register, Subject};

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

    fn result(&self) -> TaskResult {
        student(&self.grade(), "s").tasks[0].clone()
    }

    /// One change to the student `s`.
    fn edit(
        &self,
        marker: &str,
        task: Option<&str>,
        write: impl for<'a> FnOnce(&mut MarksEditor<'a>, &MarkedWork<'a>),
    ) {
        let results = self.grade();
        let files = GradedClass::open(&self.path("reports"), scripted).unwrap().decision_files();
        let markers = files.markers().unwrap();
        let register = Register::new(&results, &markers);
        let subject =
            Subject::all(&results).into_iter().find(|own| own.task_name() == task).unwrap();
        let mut editor = MarksEditor::new(subject, &markers, &register, marker);
        let class = page::class(&results, subject);
        write(&mut editor, class.iter().find(|work| work.student.id == "s").unwrap());
        files.lock().save_marks(marker, editor.file).unwrap();
    }

    fn give(&self, marker: &str, task: Option<&str>, toggled: &[&str]) {
        for item in toggled {
            self.edit(marker, task, |editor, work| {
                editor.toggle(work, &format!("Style/{item}")).unwrap()
            });
        }
        self.edit(marker, task, |editor, work| editor.set_done(work, true).unwrap());
    }

    fn reprice(&self, marker: &str, marks: f64) {
        let id = Some("Style/Names".into());
        self.edit(marker, ONE, |editor, _| {
            editor.put_item("Style", id, "Names", marks.into()).unwrap()
        });
    }

    fn decide(&self, lines: &str) {
        let start = "format = 1\n[[adjustment]]\nstudent = \"s\"\nreason = \"r\"";
        self.write("adjustments.toml", format!("{start}\n{lines}"));
    }

    /// "marked 14".
    fn outcome(&self) -> String {
        let result = self.result();
        format!("{} {}", result.mark.rubric.as_ref().unwrap().state, result.mark.shown())
    }
}

#[test]
fn there_is_no_score_until_a_marker_is_done_and_no_work_needs_none() {
    let term = Term::with_student(STYLE);
    term.write("class/empty/notes.txt", "");
    assert_eq!(term.outcome(), "unmarked none");
    assert_eq!(student(&term.grade(), "empty").tasks[0].mark.shown(), "0");
    term.edit("a", ONE, |editor, work| editor.toggle(work, "Style/Names").unwrap());
    assert_eq!(term.outcome(), "unmarked none");
    term.give("a", ONE, &[]);
    assert_eq!(term.outcome(), "marked 14");
    assert_eq!(term.result().mark.max_score.to_string(), "15");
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
    term.edit("a", ONE, |editor, work| editor.comment(work, comment, None).unwrap());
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
    assert_eq!(term.result().flags[0].text, "markers disagree: a, b");
    let own = serde_json::to_string(&student(&term.grade(), "s").own_view(true)).unwrap();
    assert!(!own.contains("dis") && !own.contains("basis") && !own.contains("\"a\""), "{own}");
    term.edit("b", ONE, |editor, work| editor.overrule(work).unwrap());
    assert_eq!(term.outcome(), "marked 15");
    term.give("a", ONE, &["Layout"]);
    assert_eq!(term.outcome(), "disputed none");
    term.edit("a", ONE, |editor, work| editor.overrule(work).unwrap());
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
    term.write("cases/one/task.toml", &settings);
    assert_eq!(term.outcome(), "marked 14");
    term.reprice("b", -3.0);
    assert_eq!(term.outcome(), "marked 12");
    let renamed = settings.replace("name = \"Names\"", "name = \"N\", id = \"Names\"");
    term.write("cases/one/task.toml", renamed);
    assert_eq!(term.outcome(), "marked 12");
    term.write("cases/one/task.toml", settings.replace("Names", "Naming"));
    assert_eq!(term.outcome(), "stale none");
}

#[test]
fn lateness_costs_the_rubric_its_share_and_adjustments_come_last() {
    let term = Term::with_student(&format!("{STYLE}{DEADLINE}"));
    term.decide("task = \"one\"\nscore = 12");
    assert_eq!(term.outcome(), "not-needed 12");
    term.decide("task = \"one\"\ndays_late = 2\nadd = 1");
    assert_eq!(term.outcome(), "unmarked none");
    term.give("a", ONE, &["Names"]);
    let parts = term.result().mark.parts.unwrap().named().map(|(_, marks)| f64::from(marks));
    assert_eq!(parts, [10.0, 0.0, 4.0, -2.8, 1.0]);
    assert!(term.result().mark.adjustments[0].change.ends_with("(from 11.2 to 12.2)"));
}

#[test]
fn an_extension_does_not_swap_in_an_attempt_that_loses_more_by_the_rubric() {
    let term = Term::new(&format!("{}{DEADLINE}", STYLE.replace("= 5", "= 50")));
    term.write("class/Lab_s_attempt_2027-03-01-11-00-00_one.c", "passes 2");
    term.write("class/Lab_s_attempt_2027-03-05-11-00-00_one.c", "passes 3");
    term.give("a", ONE, &[]);
    assert_eq!(term.outcome(), "marked 56.67");
    term.decide("task = \"one\"\nextension = \"2027-03-04 12:00\"");
    assert_eq!(term.outcome(), "marked 56.67");
}

#[test]
fn a_labs_rubric_is_given_once_and_counts_in_its_total() {
    let term = Term::with_student("");
    term.write("cases/lab.toml", format!("format = 1\n{STYLE}{DEADLINE}"));
    term.write("class/s/two.c", "passes 3");
    assert_eq!(term.grade().students[0].total.as_ref().unwrap().score, None);
    term.give("a", None, &["Names"]);
    term.decide("days_late = 1");
    let results = term.grade();
    let total = results.students[0].total.as_ref().unwrap();
    assert_eq!(format!("{} of {}", total.shown(), total.max_score), "21.6 of 25");
    assert!(results.rows().all(|(_, own)| own.mark.rubric.is_none() && own.mark.shown() == "9"));
    term.write("class/s/two.c", "passes 2");
    let state = term.grade().students[0].total.clone().unwrap().rubric.unwrap().state;
    assert_eq!(state, MarkingState::Stale);
}

#[test]
fn a_team_shares_one_marking() {
    let term = Term::with_student(STYLE);
    term.write("roster.csv", "id,team\ns,Reds\nmate,Reds\n");
    term.give("a", ONE, &["Names"]);
    assert_eq!(student(&term.grade(), "mate").tasks[0].mark.shown(), "14");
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
    let term = Term::with_student("");
    term.grade();
    let own =
        "[[adjustment]] # by mail\nstudent = 's'\nassignment = 'one'\ncomment = 'Hi'\n# The end\n";
    term.write("adjustments.toml", format!("# Mine\nformat = 1\n\n{own}"));
    let new = Adjustment {
        student: "s".into(),
        assignment: Some("one".into()),
        days_late: Some(0),
        reason: "Ill".into(),
        ..Default::default()
    };
    let folder = ReportsFolder::claim_briefly(&term.path("reports"), false).unwrap();
    GradedClass::settle(&folder, scripted, &Revision { added: vec![new], ..Revision::default() })
        .unwrap();
    let text = term.read("adjustments.toml");
    let added =
        "[[adjustment]]\nstudent = \"s\"\nassignment = \"one\"\ndays_late = 0\nreason = \"Ill\"\n";
    assert!(
        text.starts_with("# Mine\nformat = 1\n") && text.ends_with(&format!("{own}\n{added}")),
        "{text}"
    );
}

#[test]
fn a_labs_marks_and_edited_items_outlast_a_change_of_exercises() {
    let term = Term::with_student("");
    term.write("cases/lab.toml", format!("format = 1\n{STYLE}"));
    term.give("a", None, &["Names"]);
    let id = Some("Style/Names".into());
    term.edit("a", None, |editor, _| editor.put_item("Style", id, "Names", (-2.0).into()).unwrap());
    let total = || term.grade().students[0].total.clone().unwrap();
    let as_in_0_2 = |text: String| text.replace("assignment = \"lab\"", "task = \"lab: one, two\"");
    for text in [term.read("marks/a.toml"), as_in_0_2(term.read("marks/a.toml"))] {
        term.write("marks/a.toml", text);
        term.add_task("cases/three", "");
        assert_eq!(total().in_words(), "13 of 35");
        std::fs::remove_dir_all(term.path("cases/three")).unwrap();
    }
    std::fs::remove_dir_all(term.path("cases/two")).unwrap();
    assert_eq!(total().in_words(), "13 of 15");
    term.add_task("cases/three", "");
    term.write("class/s/three.c", "passes 3");
    assert_eq!(total().rubric.unwrap().state, MarkingState::Stale);
    term.give("a", None, &[]);
    assert_eq!(total().in_words(), "23 of 25");
}

#[test]
fn another_labs_marks_do_not_count_even_on_the_same_files() {
    let term = Term::with_student("");
    term.write("cases/lab.toml", format!("format = 1\n{STYLE}"));
    term.give("a", None, &[]);
    term.write("cases/lab.toml", format!("format = 1\nname = \"lab2\"\n{STYLE}"));
    let second = term.grade_into("second", "cases").unwrap();
    assert!(second.students[0].total.as_ref().unwrap().awaits_marker());
}

#[test]
fn a_criterion_that_is_worth_nothing_deducts_from_the_other_marks() {
    let items = "items = [{ name = \"Goto\", marks = -4 }, { name = \"Copied\", marks = -99 }]";
    let term = Term::with_student(&format!("[[rubric]]\nname = \"Style\"\nmarks = 0\n{items}"));
    term.give("a", ONE, &["Goto"]);
    assert_eq!(term.outcome(), "marked 6");
    term.give("a", ONE, &["Copied"]);
    assert_eq!(term.outcome(), "marked 0");
}
