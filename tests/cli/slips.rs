//! Files that are named or saved not quite as meant. None may change a mark in silence.

use crate::support::*;

const TWICE: &str =
    "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n * 2); }\n";

fn with_old_tests(line_end: &str) -> Desk {
    let desk = Desk::new();
    for exercise in ["twice", "again"] {
        for (number, answer) in [(1, 2), (2, 4)] {
            desk.write(format!("old/{exercise}/input{number}.txt"), format!("{number}{line_end}"));
            desk.write(format!("old/{exercise}/output{number}.txt"), format!("{answer}{line_end}"));
        }
        desk.write(format!("class/s01/{exercise}.c"), TWICE);
    }
    desk
}

fn scores(desk: &Desk) -> Vec<f64> {
    let results = desk.results();
    let tasks = results.student("s01")["tasks"].as_array().unwrap();
    tasks.iter().map(|task| task["score"].as_f64().unwrap()).collect()
}

#[test]
fn tests_from_windows_are_named_until_the_advice_is_taken() {
    let desk = with_old_tests("\r\n");
    let advice = "rename its .in to .txt";
    desk.run("import old --task TWICE --file twice.c").gives(0, &["2 cases"]);
    desk.write(
        "cases/TWICE/public/tests/1.out",
        desk.read("cases/TWICE/public/tests/1.out").replace('\n', "\r\n"),
    );
    desk.run("case verify").gives(0, &[advice]);
    desk.run("grade class --quick").gives(0, &[advice]);
    desk.shell("cd cases/TWICE/public/tests; mv 1.in 1.txt; mv 2.in 2.txt").gives(0, &[]);
    assert!(!desk.run("grade class --quick").gives(0, &[]).stdout.contains("Windows"));
    assert_eq!(scores(&desk), [10.0]);

    desk.write("cases/TWICE/public/tests/2.out", "4");
    desk.run("grade class --quick").gives(0, &["no last newline", "public/tests/2."]);
}

#[test]
fn a_setting_in_an_imported_labs_file_reaches_its_exercises() {
    let desk = with_old_tests("");
    desk.run("import old").gives(0, &[]);
    desk.grade_quickly("class");
    assert_eq!(scores(&desk), [8.0, 8.0]);
    desk.edit("cases/lab.toml", "# [compare]\n# ignore", "[compare]\nignore");
    desk.grade_quickly("class");
    assert_eq!(scores(&desk), [10.0, 10.0]);
}

#[test]
fn settings_under_a_slightly_wrong_name_are_pointed_out() {
    let desk = with_old_tests("\n");
    desk.run("import old --task twice").gives(0, &[]);
    desk.write("cases/lab.toml.txt", "format = 1\n");
    desk.write("Adjustments.toml", "format = 1\n");
    desk.write("cases/twice/public/tests/1.toml.txt", "args = []\n");
    desk.write("cases/twice/public/tests/1.toml.ans", "0\n");
    let said = ["rename it to lab.toml", "rename it to adjustments.toml", "take the .txt off"];
    desk.run("grade class --quick").gives(0, &said);
}

#[test]
fn check_takes_a_misnamed_exercise_for_that_exercise_alone() {
    let desk = Desk::new();
    desk.shell(&format!("cp -R {}/cases .", project("examples/lab"))).gives(0, &[]);
    desk.write("Mean.c", "int main(void) { return 0; }\n");
    desk.write("first.c", "int main(void) { return 0; }\n");
    let said = ["no mean.c here; rename Mean.c", "no *.c here that is not another exercise's"];
    desk.run("check --quick").gives(1, &said);
}

#[test]
fn marks_under_a_mistyped_task_are_pointed_out() {
    let desk = Desk::new();
    desk.shell(&format!("cp -R {}/. .", project("tests/format-1-lab"))).gives(0, &[]);
    assert!(!desk.run("grade class --quick").gives(0, &[]).stdout.contains("marks files"));
    desk.write("marks/first.toml", desk.read("marks/first.toml").replace("lab: ", "Lab: "));
    desk.run("grade class --quick").gives(0, &["Lab: count, half` do not count"]);
}
