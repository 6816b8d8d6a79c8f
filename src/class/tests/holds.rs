//! Which marks are held, what settles each, and that no held mark is exported.

use super::{Term, exported, student};
use crate::results::Reason::{Extended, UnplacedProgram};
use crate::results::Results;

const DEADLINE: &str = "[deadline]\ndue = \"2027-03-01 12:00\"\ntime_zone = \"UTC\"\n";
const WHY: &str = "task = \"one\"\nreason = \"r\"";

/// "10", or "0 wrong-name".
fn mark(results: &Results, id: &str) -> String {
    let card = student(results, id);
    let held = card.held().into_iter().map(|reason| format!(" {reason}"));
    card.tasks[0].mark.shown() + &String::from_iter(held)
}

fn term(settings: &str, files: &[(&str, usize)]) -> Term {
    let term = Term::new(settings);
    for (path, passes) in files {
        term.write(&format!("class/{path}"), format!("passes {passes}"));
    }
    term
}

#[test]
fn a_held_mark_passes_no_export_until_one_adjustment_settles_it() {
    for (files, held, decision, settled) in [
        (&["2/main.c"][..], "0 wrong-name", "accept = \"wrong-name\"", "0"),
        (&["2/main.c"], "0 wrong-name", "file = \"main.c\"", "10"),
        (&["2/notes.pdf"], "0 no-program", "score = 4", "4"),
        (&["2/one.rar"], "0 unread-file", "accept = [\"unread-file\"]", "0"),
        (&["2/a/one.c", "2/b/one.c"], "none ambiguous", "file = \"b/one.c\"", "6.67"),
    ] {
        let term = term("", &[("1/one.c", 3)]);
        files
            .iter()
            .zip([3, 2])
            .for_each(|(path, n)| term.write(&format!("class/{path}"), format!("passes {n}")));
        let results = term.grade();
        assert_eq!(mark(&results, "2"), held);
        assert_eq!(exported(&results, ",1,,\n,2,,7\n"), ",1,,10\n");
        term.adjust("2", &format!("{WHY}\n{decision}"));
        let results = term.current().unwrap();
        assert_eq!(mark(&results, "2"), settled, "{decision}");
        assert!(exported(&results, ",1,,\n,2,,\n").ends_with(&format!(",2,,{settled}\n")));
    }
}

#[test]
fn accepting_one_doubt_lifts_no_other_and_a_missing_score_cannot_be_accepted() {
    let term = term(DEADLINE, &[("s_LATE_1_91_one.c", 2), ("s_LATE_1_92_more.rar", 0)]);
    term.adjust("1", "task = \"one\"\naccept = \"unread-file\"");
    assert_eq!(mark(&term.grade(), "1"), "6.67 unknown-lateness");
    term.adjust("1", "task = \"one\"\naccept = \"ambiguous\"");
    assert!(term.current().err().unwrap().to_string().contains("leaves no mark to accept"));
}

#[test]
fn a_doubt_that_could_not_change_the_mark_holds_nothing() {
    let term =
        term(DEADLINE, &[("s_1_91_one.c", 3), ("s_1_92_more.rar", 0), ("s_LATE_2_93_one.c", 0)]);
    term.write("class/s_3_94_one.c", "does not compile");
    let results = term.grade();
    assert_eq!(["1", "2", "3"].map(|id| mark(&results, id)), ["10", "0", "0"]);
}

#[test]
fn work_that_is_late_by_an_unknown_time_waits_for_days_or_an_extension() {
    for (decision, settled) in [
        ("days_late = 0", "10"),
        ("days_late = 1", "0"),
        ("extension = \"2027-03-04 12:00\"", "10"),
        ("extension = \"2027-02-01 12:00\"", "10 unknown-lateness"),
        ("file = \"one.c\"", "10 unknown-lateness"),
    ] {
        let term = term(DEADLINE, &[("s_LATE_1_91_one.c", 3)]);
        assert_eq!(exported(&term.grade(), ",1,,\n"), "");
        term.adjust("1", &format!("{WHY}\n{decision}"));
        assert_eq!(mark(&term.current().unwrap(), "1"), settled, "{decision}");
    }
}

#[test]
fn work_with_a_deadline_and_no_time_is_held() {
    let term = term(DEADLINE, &[("1/one.c", 3), ("2/one.c", 3)]);
    assert_eq!(mark(&term.grade(), "2"), "10 unknown-lateness");
    assert_eq!(exported(&term.current().unwrap(), ",1,,\n,2,,\n"), "");
    term.write("roster.csv", "id,submitted\n1,2027-03-01 11:00\n2,\n3,\n");
    let results = term.grade();
    assert_eq!(["1", "2", "3"].map(|id| mark(&results, id)), ["10", "10 unknown-lateness", "0"]);
}

#[test]
fn a_new_upload_is_held_under_days_late_that_were_for_an_old_one_but_not_under_a_waiver() {
    for (days, first, then) in [(1, "9", "9 unknown-lateness"), (0, "10", "10")] {
        let term = term(&format!("{DEADLINE}penalty_per_day = 0.1"), &[("s_LATE_1_91_one.c", 3)]);
        term.adjust("1", &format!("{WHY}\ndays_late = {days}"));
        assert_eq!(mark(&term.grade(), "1"), first);
        term.write("class/s_LATE_1_91_one.c", "passes 3\n");
        assert_eq!(mark(&term.grade(), "1"), then);
    }
}

#[test]
fn a_student_who_has_an_extension_and_no_work_yet_gets_no_final_0() {
    let term = term(DEADLINE, &[("1/one.c", 3)]);
    term.write("roster.csv", "id,submitted\n1,2027-03-01 11:00\n2,\n3,\n");
    term.adjust("2", &format!("{WHY}\nextension = \"2027-03-04 12:00\""));
    assert_eq!(exported(&term.grade(), ",1,,\n,2,,\n,3,,\n"), ",1,,10\n,3,,0\n");
    term.adjust("2", "task = \"one\"\naccept = \"extended\"");
    assert_eq!(mark(&term.current().unwrap(), "2"), "0");
}

#[test]
fn a_missing_exercise_is_held_if_it_has_an_extension_or_a_team_mate_may_have_done_it() {
    let term = term("", &[("1/one.c", 3), ("2/two.c", 2), ("3/one.c", 3), ("4/one.c", 3)]);
    term.write("cases/lab.toml", format!("format = 1\n{DEADLINE}"));
    let rows = ["1,A", "2,A", "3,B", "4,B"].map(|row| format!("{row},2027-03-01 11:00\n"));
    term.write("roster.csv", format!("id,team,submitted\n{}", rows.concat()));
    term.adjust("3", "task = \"two\"\nreason = \"r\"\nextension = \"2027-03-04 12:00\"");
    let results = term.grade();
    assert_eq!(
        ["1", "2", "3", "4"].map(|id| student(&results, id).held()),
        [vec![UnplacedProgram], vec![UnplacedProgram], vec![Extended], vec![]]
    );
}

#[test]
fn only_a_download_that_marks_late_work_can_do_without_times() {
    for (settings, file, expected) in [
        (DEADLINE, "s_1_91_one.c", "10"),
        (DEADLINE, "s1_question_5_91_one.c", "10 unknown-lateness"),
        (DEADLINE, "S_1_assignsubmission_file/one.c", "10 unknown-lateness"),
        ("", "1/one.c", "10"),
    ] {
        assert_eq!(mark(&term(settings, &[(file, 3)]).grade(), "1"), expected, "{file}");
    }
}

#[test]
fn a_doubt_about_an_attempt_that_could_have_counted_holds_the_mark() {
    let settings = format!("{DEADLINE}penalty_per_day = 0.1");
    let start = "Lab_s_attempt_2027-03-0";
    let term = term(
        &settings,
        &[(&format!("{start}1-11-00-00_one.c"), 1), (&format!("{start}2-11-00-00_main.c"), 3)],
    );
    assert_eq!(mark(&term.grade(), "s"), "3.33 other-attempt");
    term.adjust("s", &format!("{WHY}\nfile = \"main.c\""));
    assert_eq!(mark(&term.current().unwrap(), "s"), "9");
}

#[test]
fn picking_late_work_that_was_refused_grades_it_but_admits_no_attempt_beside_one_on_time() {
    let [on_time, late] = ["1", "5"].map(|day| format!("attempt_2027-03-0{day}-11-00-00_one.c"));
    let term = term(
        DEADLINE,
        &[
            (&format!("Lab_a_{late}"), 3),
            (&format!("Lab_b_{on_time}"), 1),
            (&format!("Lab_b_{late}"), 3),
        ],
    );
    assert_eq!(mark(&term.grade(), "a"), "0");
    ["a", "b"].iter().for_each(|id| term.adjust(id, &format!("{WHY}\nfile = \"one.c\"")));
    let results = term.current().unwrap();
    assert_eq!(["a", "b"].map(|id| mark(&results, id)), ["10", "3.33"]);
}

#[test]
fn a_missing_students_zero_replaces_no_mark_and_reaches_no_other_section() {
    let term = term("", &[("1/one.c", 3)]);
    term.write("roster.csv", "id\n1\n2\n3\n4\n5\n");
    term.adjust("3", &format!("{WHY}\nadd = 1"));
    term.adjust("5", &format!("{WHY}\nscore = 0"));
    let sheet = ",1,A,\n,2,A,\n,3,A,9\n,4,B,\n,5,B,10\n";
    assert_eq!(exported(&term.grade(), sheet), ",1,A,10\n,2,A,0\n,5,B,0\n");
}

#[test]
fn names_unlike_the_rosters_hold_whoever_may_be_in_a_canvas_group() {
    let term = term("", &[("projectgroup1_11_9001_one.c", 3)]);
    let sheet = "\"One, Pupil\",11,,\n\"Two, Pupil\",12,,\n";
    let only_first = "\"One, Pupil\",11,,10\n";
    term.write("roster.csv", "id\n11\n12\n");
    assert_eq!(exported(&term.grade(), sheet), only_first);
    term.write("roster.csv", format!("Student,ID,Section,Lab (1)\n{sheet}"));
    let results = term.grade();
    assert_eq!(
        (mark(&results, "12"), exported(&results, sheet)),
        ("0 unknown-team".into(), only_first.into())
    );
    term.write("roster.csv", "id,name,team\n11,Pupil One,Project Group 1\n12,Pupil Two,Project Group 1\n13,Pupil Three,G2\n");
    let results = term.grade();
    assert_eq!(["12", "13"].map(|id| mark(&results, id)), ["10", "0"]);
}

#[test]
fn a_canvas_group_may_be_named_after_a_member_and_gets_one_mark_or_none() {
    let term = term("", &[("teamone_11_9001_one.c", 3)]);
    term.write("roster.csv", "id,name\n11,Pupil One\n12,Pupil Two\n");
    assert_eq!(mark(&term.grade(), "12"), "0 unknown-team");
    term.write("roster.csv", "id,name,team\n11,Pupil One,G1\n12,Pupil Two,G1\n");
    let sheet = ",11,,\n,12,,\n";
    assert_eq!(exported(&term.grade(), sheet), ",11,,10\n,12,,10\n");
    term.adjust("12", &format!("{WHY}\nscore = 0"));
    assert_eq!(exported(&term.grade(), sheet), "");
}

#[test]
fn students_in_no_team_share_nothing() {
    let term = term("", &[("a/one.c", 3)]);
    for words in ["N/A", "none", "Not in a team", "-"] {
        term.write("roster.csv", format!("id,team\na,{words}\nb,{words}\n"));
        assert_eq!(mark(&term.grade(), "b"), "0");
    }
}

#[test]
fn a_group_is_a_team_only_if_the_task_says_so() {
    let term = term("", &[("a/one.c", 3)]);
    term.write("roster.csv", "id,group\na,Mon\nb,Mon\n");
    assert!(student(&term.grade(), "b").tasks[0].source.is_none());
    let settings =
        term.read("cases/one/task.toml").replace("[submission]", "[submission]\nteams = true");
    term.write("cases/one/task.toml", settings);
    assert_eq!(mark(&term.grade(), "b"), "10");
    term.write("class/c/one.c", "passes 1");
    term.write("roster.csv", "id,group\na,Mon\nb,Mon\nc,Mon\n");
    assert_eq!(mark(&term.grade(), "b"), "0 unknown-team");
}
