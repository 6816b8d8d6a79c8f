//! Files that users have stored must open in every later release, so these are never edited:
//! `tests/format-1`, from release 0.1, `tests/format-1-lab`, with all that 0.2 added, and
//! `tests/format-1-course`, with all that 0.3 added.

use crate::support::*;

fn stored() -> Desk {
    Desk::copy_of("tests/format-1")
}

fn stored_lab() -> Desk {
    let desk = Desk::copy_of("tests/format-1-lab");
    desk.shell("mv stored reports").gives(0, &[]);
    desk
}

#[test]
fn stored_results_still_export() {
    let desk = stored();
    desk.write("sheet.csv", "Student,ID,Section,Lab (1)\nPoints Possible,,,10\nA,s07,,\n");
    desk.run("export canvas sheet.csv --results stored").gives(0, &["A,s07,,6.5\n"]);
}

#[test]
fn a_stored_suite_and_its_adjustments_still_give_the_same_grade() {
    let desk = stored();
    desk.write("class/s07/main.c", NO_DIAGONALS);
    desk.shell("cp -R stored reports").gives(0, &[]);
    desk.run("grade class").gives(0, &["No score changed"]);
    assert_eq!(desk.results().outcome("s07"), "graded 6.5");
}

#[test]
fn files_from_a_later_release_are_refused_and_kept() {
    for (file, from, to) in [
        ("cases/replay/task.toml", "format = 1", "format = 2"),
        ("adjustments.toml", "format = 1", "format = 2"),
        ("reports/results.json", "\"format\": 1", "\"format\": 2"),
    ] {
        let desk = stored();
        desk.write("class/s07/main.c", NO_DIAGONALS);
        desk.shell("cp -R stored reports").gives(0, &[]);
        desk.edit(file, from, to);
        desk.run("grade class").gives(2, &[file, "upgrade"]);
        assert_has(&desk.read(file), &[to]);
    }
}

#[test]
fn a_stored_labs_results_still_export_with_their_hand_marks() {
    let desk = stored_lab();
    let rows = "A,s01-right,,\nB,s02-whole-division,,\n";
    desk.write("sheet.csv", format!("Student,ID,Section,Lab (1)\nPoints Possible,,,25\n{rows}"));
    desk.run("export canvas sheet.csv").gives(0, &["s01-right,,25\n", "division,,10\n"]);
}

#[test]
fn a_stored_lab_and_its_marks_still_give_the_same_grades_and_comments() {
    let desk = stored_lab();
    desk.run("grade class").gives(0, &["No score changed"]);
    let report = desk.read("reports/students/s02-whole-division/report.txt");
    assert_has(&report, &["10 of 25", "Magic numbers", "This drops the half.", "Appeal upheld"]);
    assert_has(&desk.read("marks/first.toml"), &["assignment = \"lab\""]);
}

#[test]
fn a_labs_files_from_a_later_release_are_refused_and_kept() {
    for file in ["cases/lab.toml", "marks/first.toml"] {
        let desk = stored_lab();
        desk.edit(file, "format = 1", "format = 2");
        desk.run("grade class --quick").gives(2, &[file, "upgrade"]);
        assert_has(&desk.read(file), &["format = 2"]);
    }
}

#[test]
fn stored_results_export_no_mark_that_has_changed_or_was_in_doubt() {
    let sheet =
        "Student,ID,Section,Lab (1)\nPoints Possible,,,25\nA,s01-right,,\nB,s02-whole-division,,\n";
    for (file, from, to) in [
        ("adjustments.toml", "add = 1", "add = 2"),
        ("marks/first.toml", "items = []", "items = [\"Style/Magic numbers\"]"),
        ("cases/lab.toml", "marks = 10", "marks = 20"),
        ("class/s01-right/half.c", "main", "mian"),
    ] {
        let desk = stored_lab();
        desk.write("sheet.csv", sheet);
        desk.edit(file, from, to);
        desk.run("export canvas sheet.csv")
            .gives(2, &[file.split('/').next().unwrap(), "has changed"]);
    }
    let desk = stored_lab();
    desk.write("sheet.csv", sheet);
    let mut stored = desk.results().0;
    stored["students"][0]["tasks"][0]["flags"] =
        ["Canvas marks this LATE but gives no time"].as_slice().into();
    desk.write("reports/results.json", stored.to_string());
    let ran = desk.run("export canvas sheet.csv").gives(0, &["Held", "division,,10\n"]);
    assert!(!ran.stdout.contains("s01-right"));
}

#[test]
fn todays_results_export_with_nothing_else_beside_them() {
    let (desk, archive) = (stored_lab(), Desk::new());
    desk.grade_quickly("class");
    archive.write("reports/results.json", desk.read("reports/results.json"));
    archive.write(
        "sheet.csv",
        "Student,ID,Section,Lab (1)\nPoints Possible,,,25\nB,s02-whole-division,,\n",
    );
    drop(desk);
    archive.run("export canvas sheet.csv").gives(0, &["division,,10\n"]);
    archive.run("mark").gives(2, &["outcomes.json", "c4grade grade"]);
}

fn stored_course() -> Desk {
    let desk = Desk::copy_of("tests/format-1-course");
    desk.shell("mv week1/stored week1/reports").gives(0, &[]);
    desk.write(
        "sheet.csv",
        "Student,ID,Section,Week 1 (1)\nPoints Possible,,,10\nA,s01-late,,\nB,s02-adds-four,,\n",
    );
    desk
}

#[test]
fn a_stored_course_still_exports_and_gives_the_same_grades() {
    let desk = stored_course();
    desk.run("export canvas sheet.csv").gives(0, &["late,,9\n", "four,,7\n"]);
    desk.shell("cd week1; c4grade grade class --quick").gives(0, &["No score changed"]);
    let report = desk.read("week1/reports/students/s01-late/report.txt");
    assert_has(&report, &["9 of 10", "2 used here", "4 of 4 cases", "A clear prompt."]);
}

#[test]
fn a_courses_files_from_a_later_release_are_refused_and_kept() {
    for (file, from, to) in [
        ("course.toml", "format = 1", "format = 2"),
        ("week1/reports/outcomes.json", "\"format\":1", "\"format\":2"),
    ] {
        let desk = stored_course();
        desk.edit(file, from, to);
        desk.run("export canvas sheet.csv").gives(2, &[file, "upgrade"]);
        assert_has(&desk.read(file), &[to]);
    }
}
