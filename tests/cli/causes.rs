//! A cause is named only where it was seen, and by its right name.

use crate::support::*;

/// `check` on a task with one case, whose answer is `ok`. The body starts on line 6.
fn checked(body: &str) -> Ran {
    let desk = Desk::new();
    desk.write("cases/ok/task.toml", "format = 1\nrules = \"custom\"\n[limits]\ncpu_seconds = 0.3\n[[group]]\nname = \"all\"\nmarks = 1");
    desk.write("cases/ok/public/all/one.txt", "3\n");
    desk.write("cases/ok/public/all/one.ans", "ok\n");
    let headers = ["assert", "stdio", "string", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    desk.write("connect.c", format!("{headers}int main(void) {{\n{body}\n}}\n"));
    desk.run("check")
}

#[test]
fn a_right_program_that_waits_for_a_key_is_told_just_that() {
    let desk = Desk::with_small_suite("[limits]\ncpu_seconds = 0.1");
    desk.write("cases/replay/public/draws/one.txt", "1\n");
    desk.write("cases/replay/public/draws/two.txt", "2\n");
    desk.write("connect.c", around_solution("solve(); while (getchar() != '\\n')"));
    let result = desk.run("check --json").json();
    assert_eq!(strings(&result["diagnoses"], "mistake")[0], "waits-for-input");
    assert!(!result["diagnoses"].to_string().contains("connect1.txt"));
}

#[test]
fn the_array_that_overflows_is_named_and_not_its_neighbour() {
    for arrays in [
        "int board[6][8]; char line[8]; int top[8];",
        "static int board[6][8]; static char line[8]; static int top[8];",
    ] {
        let long = "x".repeat(60);
        let body = format!(
            "{arrays} board[0][0] = top[0] = 0;\nchar text[] = \"{long}\"; strcpy(line, text);\nprintf(\"%d\", board[0][0] + top[0]);"
        );
        checked(&body).gives(1, &["Line 7 of connect.c goes outside an array, `line`"]);
    }
}

#[test]
fn a_missing_ampersand_is_named() {
    for call in ["fscanf(stdin, \"%d\", col)", "scanf(\"%d\", col)"] {
        let ran = checked(&format!("int col = 0;\n{call};"))
            .gives(1, &["Line 7 of connect.c", "put `&` before the variable"]);
        assert!(!ran.stdout.contains("fopen or malloc"));
    }
    let ran = checked("FILE *none = 0; int col;\nfscanf(none, \"%d\", &col);")
        .gives(1, &["Line 7 of connect.c"]);
    assert!(!ran.stdout.contains("put `&`"));
}

#[test]
fn a_failed_assertion_is_quoted() {
    checked("int n = 1;\nassert(n == 2);")
        .gives(1, &["Line 7 of connect.c has an assertion that fails.", "7 | assert(n == 2);"]);
}

#[test]
fn a_refused_call_is_named() {
    checked("if (fork() == 0) puts(\"ok\");").gives(1, &["calls `fork`, which the grader refuses"]);
}

#[test]
fn a_program_whose_output_varies_is_flagged() {
    let desk = Desk::with_small_suite("");
    desk.hand_in(
        "clock",
        format!(
            "#include <time.h>\n{}",
            around_solution("srand(time(0)); printf(\"%d\\n\", rand())")
        ),
    );
    desk.hand_in("steady", NO_DIAGONALS);
    desk.run("grade class").gives(0, &["clock, replay (graded): its output varies"]);
    assert_eq!(desk.results().task_of("steady")["flags"].to_string(), "[]");
}

#[test]
fn verbose_says_why_a_student_got_no_diagnosis() {
    let desk = Desk::with_small_suite("");
    desk.hand_in(
        "s31-odd",
        around_solution(
            "char text[99] = \"\"; fread(text, 1, 98, fopen(\"connect1.txt\", \"r\")); puts(text)",
        ),
    );
    let log = desk.run("grade class --verbose").gives(0, &[]).stderr;
    assert!(
        log.lines().any(|line| line.contains("s31-odd") && line.contains("no known mistake")),
        "{log}"
    );
    assert!(!desk.run("grade class").stderr.contains("no known mistake"));
}

#[test]
fn a_search_says_how_many_inputs_it_tried() {
    let desk = Desk::with_small_suite("");
    desk.write("connect.c", REPLAY);
    desk.run("check --search 70").gives(0, &["Tried 70."]);
    desk.write("connect.c", around_solution("usleep(80000); solve()"));
    desk.run("check --search 60 --jobs 8").gives(0, &["Tried 50 of the 60 asked for"]);
}
