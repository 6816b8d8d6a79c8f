//! Programs of several source files.

use crate::support::*;

const MAIN: &str = "#include <stdio.h>\nint answer(void);\nint main(int argc, char **argv) { printf(\"%s %d\\n\", argv[argc - 1], answer()); }";
const ANSWER: &str = "int answer(void) { return 42; }";

fn course(files: &str) -> Desk {
    let desk = Desk::new();
    desk.write("cases/ask/task.toml", format!("format = 1\nrules = \"custom\"\n[submission]\nfiles = {files}\n[[group]]\nname = \"all\"\nmarks = 1"));
    desk.write("cases/ask/public/all/one.in", "");
    desk.write("cases/ask/public/all/one.out", "./ask 42\n");
    desk
}

fn hand_in(desk: &Desk, folder: &str, answer: &str) {
    desk.write(format!("class/{folder}/main.c"), MAIN);
    desk.write(format!("class/{folder}/answer.c"), answer);
}

#[test]
fn every_file_is_compiled_shown_and_cached() {
    let desk = course("[\"*.c\"]");
    hand_in(&desk, "a/deep/er", ANSWER);
    let graded = desk.grade("class --quick --sources copies");
    assert_eq!(graded.outcome("a"), "graded 1");
    assert_eq!(desk.files("copies").len(), 2);
    assert_has(&desk.read("reports/staff/a.html"), &["return 42", "argv[argc - 1]"]);
    desk.write("class/a/deep/er/main.c", MAIN.replace("answer());", "answer() + 1);"));
    assert_eq!(desk.grade("class --quick").outcome("a"), "graded 0");
    desk.run("check class/a/deep/er --quick").gives(1, &["./ask 43"]);
}

#[test]
fn two_versions_wait_for_staff_who_can_name_one_or_replace_a_file() {
    let desk = course("[\"*.c\"]");
    hand_in(&desk, "a/v1", &ANSWER.replace("42", "7"));
    hand_in(&desk, "a/v2", ANSWER);
    hand_in(&desk, "b/one", &ANSWER.replace("42", "7"));
    hand_in(&desk, "b/copy", &ANSWER.replace("42", "7"));
    let graded = desk.grade("class --quick");
    assert_eq!(["a", "b"].map(|id| graded.outcome(id)), ["ambiguous null", "graded 0"]);
    desk.write("sent/answer.c", ANSWER);
    let choices = [("a", "file = \"v2/main.c\""), ("b", "replacement = \"sent/answer.c\"")];
    let choices = choices.map(|(id, choice)| {
        format!("[[adjustment]]\nstudent = \"{id}\"\nreason = \"Asked\"\n{choice}\n")
    });
    desk.write("adjustments.toml", format!("format = 1\n{}", choices.concat()));
    let graded = desk.grade("class --quick");
    assert_eq!(["a", "b"].map(|id| graded.outcome(id)), ["graded 1"; 2]);
}

#[test]
fn named_files_must_be_there_and_others_are_left_out() {
    let desk = course("[\"main.c\", \"answer.c\"]");
    hand_in(&desk, "a", ANSWER);
    desk.write("class/a/scratch.c", "not C");
    desk.write("class/b/main.c", MAIN);
    let graded = desk.grade("class --quick");
    assert_eq!(["a", "b"].map(|id| graded.outcome(id)), ["graded 1", "wrong-name 0"]);
    assert_has(&graded.task_of("a")["notes"].to_string(), &["Other files handed in: scratch.c."]);
    assert_has(&graded.task_of("b")["notes"].to_string(), &["main.c and answer.c"]);
    desk.run("check class/b").gives(2, &["asks for main.c and answer.c"]);
}

#[test]
fn bad_patterns_are_refused_at_their_line() {
    for (files, words) in [
        ("[\"../*.c\"]", "inside the program's folder"),
        ("[\"[.c\"]", "unclosed"),
        ("[]", "none of these is a source file"),
        ("[\"*.c\"]\nfile = \"a.c\"", "not both"),
    ] {
        course(files).run("case list").gives(2, &["task.toml:4:", words]);
    }
}
