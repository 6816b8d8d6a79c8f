//! A second run into the same folder, where a slip could cost a class its marks.

use crate::support::*;

#[test]
fn one_late_file_does_not_take_the_place_of_the_class() {
    let desk = Desk::with_small_suite("");
    (1..=5).for_each(|number| desk.hand_in(&format!("s{number}"), REPLAY));
    desk.grade("class");
    desk.write("late/s6/connect.c", REPLAY);
    desk.run("grade late").gives(2, &["5 of the 5 students", "`replacement`"]);
    assert_eq!(desk.results().outcome("s1"), "graded 10");
    assert_eq!(desk.grade("late --replace").ids(), ["s6"]);
}

#[test]
fn the_built_in_suite_does_not_take_the_place_of_the_courses() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.grade("class");
    desk.shell("cd class; c4grade grade . --out ../reports")
        .gives(2, &["suite in cases", "--cases"]);
}

#[test]
fn starting_afresh_names_the_files_that_it_leaves_behind() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.write("list.csv", "id\na\nb\n");
    desk.run("grade class --roster list.csv").gives(0, &["Missing: b"]);
    desk.run("grade class --replace").gives(0, &["list.csv, and this one did not"]);
    assert!(!desk.path("reports/students/b").exists());
}

#[test]
fn an_adjustment_does_not_carry_over_to_the_next_assignment() {
    let desk = Desk::new();
    desk.hand_in("a", "oops");
    let appeal = "format = 1\n[[adjustment]]\nstudent = \"a\"\nadd = 5\nreason = \"Appeal\"\n";
    desk.write("adjustments.toml", appeal);
    desk.run("grade class").gives(2, &["adjustments.toml:2", "add `task = \"replay\"` or"]);
    desk.write("adjustments.toml", format!("{appeal}task = \"replay\""));
    desk.run("grade class")
        .gives(0, &["Adjusted (1)", "+5 marks", "does not compile: connect.c:1"]);
    assert_eq!(desk.grade("class --task score --replace").outcome("a"), "compile-error 0");
    desk.run("grade class").gives(2, &["add `--task score`"]);
}

#[test]
fn copies_of_reports_are_kept() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.grade("class --sources sources");
    desk.shell("cd reports; cp -R students/a students/before; cp staff/a.html staff/before.html")
        .gives(0, &[]);
    desk.grade("class --sources sources");
    assert_eq!(
        (desk.files("reports/students/before").len(), desk.files("reports/staff").len()),
        (3, 2)
    );
}
