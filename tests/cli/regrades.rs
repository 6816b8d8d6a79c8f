//! A second run into the same folder, where a slip could cost a class its marks.

use crate::support::*;

#[test]
fn one_late_file_does_not_take_the_place_of_the_class() {
    let desk = Desk::with_small_suite("");
    (1..=5).for_each(|number| desk.hand_in(&format!("s{number}"), REPLAY));
    desk.grade_quickly("class");
    desk.write("late/s6/connect.c", REPLAY);
    desk.run("grade --quick late").gives(2, &["5 of the 5 students", "`replacement`"]);
    assert_eq!(desk.results().outcome("s1"), "graded 10");
    assert_eq!(desk.grade_quickly("late --replace").ids(), ["s6"]);
}

#[test]
fn the_built_in_suite_does_not_take_the_place_of_the_courses() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.grade_quickly("class");
    desk.shell("cd class; c4grade grade --quick . --out ../reports")
        .gives(2, &["suite in cases", "--cases"]);
}

#[test]
fn starting_afresh_names_the_files_that_it_leaves_behind() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.write("list.csv", "id\na\nb\n");
    desk.run("grade --quick class --roster list.csv").gives(0, &["Missing: b"]);
    desk.run("grade --quick class --replace").gives(0, &["list.csv, and this one did not"]);
    assert!(!desk.path("reports/students/b").exists());
}

#[test]
fn an_adjustment_does_not_carry_over_to_the_next_assignment() {
    let desk = Desk::new();
    desk.hand_in("a", "oops");
    let appeal = "format = 1\n[[adjustment]]\nstudent = \"a\"\nadd = 5\nreason = \"Appeal\"\n";
    desk.write("adjustments.toml", appeal);
    desk.run("grade --quick class").gives(2, &["adjustments.toml:2", "add `task = \"replay\"` or"]);
    desk.write("adjustments.toml", format!("{appeal}task = \"replay\""));
    desk.run("grade --quick class")
        .gives(0, &["Adjusted (1)", "+5 marks", "does not compile: connect.c:1"]);
    assert_eq!(desk.grade_quickly("class --task score --replace").outcome("a"), "compile-error 0");
    desk.run("grade --quick class").gives(2, &["add `--task score`"]);
}

#[test]
fn copies_of_reports_are_kept() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.grade_quickly("class --sources sources");
    desk.shell("cd reports; cp -R students/a students/before; cp staff/a.html staff/before.html")
        .gives(0, &[]);
    desk.grade_quickly("class --sources sources");
    assert_eq!(
        (desk.files("reports/students/before").len(), desk.files("reports/staff").len()),
        (3, 2)
    );
}

#[test]
fn edited_reports_are_kept_aside_with_a_notice() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.grade_quickly("class");
    let fresh = desk.read("reports/grades.csv");
    desk.write("reports/grades.csv", format!("seen;{}", fresh.replace(',', ";")));
    desk.shell("echo Well done >> reports/students/a/report.txt").gives(0, &[]);
    desk.run("grade --quick class").gives(0, &["2 files may have been edited", "reports/edited/1"]);
    assert_eq!(desk.read("reports/grades.csv"), fresh);
    assert_has(&desk.read("reports/edited/1/grades.csv"), &["seen;student;"]);
    assert_has(&desk.read("reports/edited/1/students/a/report.txt"), &["Well done"]);
    assert!(!desk.run("grade --quick class").stdout.contains("edited"));
}

#[test]
fn a_reports_folder_is_never_a_student_and_never_hides_one() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.hand_in("reports", REPLAY);
    for out in ["class/a", "class/reports"] {
        desk.run(&format!("grade --quick class --out {out}"))
            .gives(2, &["mixed with students' work"]);
    }
    for out in ["class", "class/out/lab5", "class/second", "class/a/feedback"] {
        for _ in 0..2 {
            desk.run(&format!("grade --quick class --out {out}")).gives(0, &["Grading 2 students"]);
        }
    }
    let graded = desk.grade_quickly("class");
    assert_eq!(graded.ids(), ["a", "reports"]);
    assert_eq!(graded.task_of("a")["notes"].to_string(), "[]");
    assert!(!graded.0["warnings"].to_string().contains("belong to no student"));

    desk.write("other/staff/connect.c", REPLAY);
    desk.run("grade --quick other --out other").gives(2, &["mixed with students' work"]);
    desk.write("students/a/connect.c", REPLAY);
    desk.run("grade --quick students --out .").gives(2, &["mixed with students' work"]);
}

#[test]
fn a_moved_or_copied_course_uses_its_own_roster_and_adjustments() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.write("lists/roster.csv", "id\na\nb\n");
    let change = "format = 1\n[[adjustment]]\nstudent = \"a\"\nreason = \"x\"\nadd = -1";
    desk.write("lists/changes.toml", change);
    desk.shell(
        "mkdir first; mv cases class lists first; cd first
         c4grade grade --quick class --roster lists/roster.csv --adjustments lists/changes.toml
         cd ..; for copy in new old moved-new moved-old; do cp -R first $copy; done",
    )
    .gives(0, &[]);
    for course in ["new", "old", "moved-new", "moved-old"] {
        if course.ends_with("old") {
            for newer in ["reports_folder", "inputs_hash"] {
                desk.edit(&format!("{course}/reports/results.json"), newer, "unknown");
            }
        }
        if course == "moved-new" {
            std::fs::remove_dir_all(desk.path("first")).unwrap();
        }
        desk.edit(&format!("{course}/lists/changes.toml"), "-1", "-2");
        desk.shell(&format!("cd {course}; c4grade grade --quick class"))
            .gives(0, &[&format!("{course}/lists/roster.csv"), "a, replay: 9 -> 8"]);
    }
}

#[test]
fn damaged_results_are_replaced_when_asked() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.grade_quickly("class");
    for damage in ["", "\0\0\0", "{\"form"] {
        desk.write("reports/results.json", damage);
        std::fs::remove_dir_all(desk.path("reports/.c4grade")).unwrap();
        desk.run("grade --quick class").gives(2, &["pass --replace"]);
        assert_eq!(desk.grade_quickly("class --replace").outcome("a"), "graded 10");
    }
}
