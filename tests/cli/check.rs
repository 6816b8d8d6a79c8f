//! A student checking their own work.

use crate::support::*;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

fn with_program(source: &str) -> Desk {
    let desk = Desk::new();
    desk.write("connect.c", source);
    desk
}

#[test]
fn a_right_program_passes_with_no_set_up_and_leaves_nothing_behind() {
    let desk = with_program(REPLAY);
    desk.run("check").gives(0, &["the built-in suite", "Passed 40 of 40 public cases"]);
    desk.run("check --all").gives(0, &["Passed 160 of 160 cases"]);
    assert_eq!(desk.files("").len(), 1);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn check_gives_the_verdicts_of_grade_and_predicts_no_score() {
    let desk = with_program(NO_DIAGONALS);
    desk.hand_in("a", NO_DIAGONALS);
    let checked = desk.run("check --all --json").gives(1, &[]).json();
    assert_eq!(checked["cases"], desk.grade("class").task_of("a")["cases"]);
    assert!(checked["score"].is_null());
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn every_sample_failure_fits_one_screen() {
    let desk = Desk::new();
    for program in [
        "s07-no-diagonals/replay",
        "s07-no-diagonals/score",
        "s09-feof/score",
        "s10-prompt/score",
        "s12-trailing-spaces/replay",
        "s13-bad-index/replay",
        "s17-conio/replay",
    ] {
        let screen = desk
            .run(&format!("check {}/{program}/connect.c", project("examples/class")))
            .gives(1, &[])
            .stdout;
        assert!(screen.lines().count() <= 30 && !screen.contains('\x1b'), "{screen}");
    }
}

#[test]
fn the_smallest_failing_input_is_short_and_can_be_run_again() {
    let desk = with_program(NO_DIAGONALS);
    let failure = &desk.run("check --json").json()["smallest_failure"];
    // Ten discs support a diagonal, and the turns may need two more.
    assert!(failure["detail"]["input"].as_str().unwrap().lines().count() <= 12, "{failure}");
    desk.shell(failure["reproduce"].as_str().unwrap())
        .gives(1, &["Passed 0 of 1 input", "Draw result", "[W]"]);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn a_wrong_score_comes_with_the_boards_points() {
    let desk = with_program(&format!("#define PAIR_POINTS 4\n{SCORE}"));
    desk.run("check --task score")
        .gives(1, &["gives 4 for an open end of a pair. That is worth 3", "3  pair, "]);
}

#[test]
fn boards_are_coloured_only_where_colour_is_wanted() {
    let desk = with_program(NO_DIAGONALS);
    let screen = |no_color: &str| {
        Ran::from_command(
            desk.command(EXECUTABLE)
                .arg("check")
                .env("CLICOLOR_FORCE", "1")
                .env("NO_COLOR", no_color),
        )
        .stdout
    };
    assert!(screen("").contains("\x1b[") && !screen("1").contains('\x1b'));
}

#[test]
fn the_other_tasks_program_is_recognised() {
    with_program(SCORE)
        .run("check --quick")
        .gives(1, &["looks like a program for the task `score`"]);
    with_program(REPLAY).run("check --task score --quick").gives(1, &["--task replay"]);
}

#[test]
fn a_slip_in_the_command_is_told_from_a_fault_in_the_program() {
    let desk = with_program(REPLAY);
    desk.write("connect1.txt", "3\n");
    desk.run("check score").gives(2, &["c4grade check --task score"]);
    desk.run("check connect1.txt").gives(2, &["after --input"]);
    desk.run("check --search connect.c").gives(2, &["before --search"]);
    desk.run("grade connect.c").gives(2, &["c4grade check"]);
}

#[test]
fn a_second_board_is_not_taken_for_a_misspelt_draw() {
    let twice =
        r#"{ printf("%s\n", DRAW_TEXT); for (int i = 0; i < 6; i++) puts(". . . . . . . ."); }"#;
    let desk = with_program(&REPLAY.replace(r#"printf("%s\n", DRAW_TEXT);"#, twice));
    let result = desk.run("check --json").json();
    assert_eq!(result["diagnoses"][0]["mistake"], "extra-text");
    assert!(result["diagnoses"][0]["line"].is_u64(), "{result}");
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn a_search_finds_what_the_public_cases_miss_the_same_way_each_time() {
    let desk = Desk::with_small_suite("");
    desk.write("connect.c", NO_DIAGONALS);
    desk.run("check").gives(0, &["--search"]);
    let found =
        desk.run("check --search --seed 5").gives(1, &["a generated input fails", "diagonal"]);
    assert_eq!(desk.run("check --search --seed 5 --jobs 7").stdout, found.stdout);
    desk.write("connect.c", REPLAY);
    desk.run("check --search 50").gives(0, &["No random input failed"]);
}

#[test]
fn where_only_hidden_cases_fail_a_generated_input_or_else_the_hint_is_shown() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("general", NO_DIAGONALS);
    let only_there = r#"char text[99] = ""; fread(text, 1, 98, fopen("connect1.txt", "r"));
        if (!strstr(text, "5\n3\n2\n4\n5\n5\n3\n4\n4\n7\n5\n0\n")) solve()"#;
    desk.hand_in("particular", around_solution(only_there));
    desk.grade("class");
    assert_has(
        &desk.read("reports/students/general/report.txt"),
        &["smallest failing input", "--input -"],
    );
    assert_has(
        &desk.read("reports/students/particular/report.txt"),
        &["Hint for wins: Try a diagonal."],
    );
}

#[test]
fn a_crash_is_explained_with_the_students_own_line() {
    let desk = Desk::with_small_suite("");
    for (body, words) in [
        (
            "int grid[6][8], far = 1 << 28;\ngrid[far][0] = 1;",
            "Line 3 of connect.c uses index 268435456 of the array `grid`, where only 0 to 5 exist",
        ),
        ("int *none = 0;\n*none = 1;", "Line 3 of connect.c uses a pointer that is NULL"),
        ("int zero = 0, six = 6;\nreturn six / zero;", "Line 3 of connect.c divides by zero"),
    ] {
        desk.write("connect.c", format!("int main(void) {{\n{body}\n}}\n"));
        desk.run("check").gives(1, &[words]);
    }
    // A compiler that cannot build for the monitor.
    desk.write(
        "bin/plain-cc",
        "#!/bin/sh\ncase \"$*\" in *-fsanitize*) exit 1;; esac\nexec cc \"$@\"\n",
    );
    desk.write("connect.c", "int main(void) { *(volatile int *)0 = 1; }");
    let ran =
        desk.shell("chmod +x bin/plain-cc; c4grade check --cc bin/plain-cc").gives(1, &["SIGSEGV"]);
    assert!(!ran.stdout.contains("Line 1"));
}

#[test]
fn watch_checks_again_on_every_save() {
    let desk = Desk::with_small_suite("");
    desk.write("connect.c", "int main(void) { oops }");
    let mut watcher = desk
        .command("timeout")
        .args(["120", EXECUTABLE, "check", "--watch"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watcher.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("does not compile")));
    desk.write("saved.c", REPLAY);
    std::fs::rename(desk.path("saved.c"), desk.path("connect.c")).unwrap();
    assert!(lines.any(|line| line.contains("Passed 2 of 2")));
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&watcher),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    watcher.wait().unwrap();
}

#[test]
fn the_reference_prints_and_explains_an_answer() {
    let desk = Desk::new();
    let ran = desk.shell(
        "printf '0\\n0\\n1\\n1\\n2\\n2\\n4\\n4\\n3\\n' | c4grade reference replay --explain",
    );
    ran.gives(0, &["W W W W W . . .\nWhite wins: (5,0) to (5,3)\n", "(5,1) to (5,4)  horizontal"]);
    let board = "RR.... ...... YRRYR. YYR... RYYR.. RYY... Y.....";
    let ran = desk.shell(&format!("echo 'score R {board} end' | c4grade reference score"));
    assert_eq!(ran.stdout, format!("{board}\nPlayer R scores 37\n"));
}

#[test]
fn the_commands_for_a_revealed_case_and_a_waived_name_work_with_only_the_kit() {
    let desk = Desk::with_small_suite("[submission]\naccept_wrong_name = true");
    desk.write("class/a/my game.c", REPLAY.replace(r#"printf("\n");"#, r#"printf(" \n");"#));
    desk.grade("class --reveal");
    let report = desk.read("reports/students/a/report.txt");
    let commands: Vec<&str> =
        report.lines().filter_map(|line| line.strip_prefix("Run it again: ")).collect();
    assert!(report.contains("hidden/wins/secret-diagonal") && commands.len() == 3, "{report}");
    desk.shell("rm -r cases/replay/hidden; cp class/a/*.c .").gives(0, &[]);
    for command in commands {
        desk.shell(command).gives(1, &["1 format", "'my game.c'"]);
    }
}

#[test]
fn a_compile_error_is_told_in_words_on_its_own_line_and_then_by_the_compiler() {
    let desk = Desk::with_small_suite("[feedback]\nhints = \"off\"");
    desk.write("connect.c", "#include \"game.h\"\nint main(void) { return play(); }\n");
    desk.write("game.h", "int play(void) {\n    int turn = 0\n    return turn;\n}\n");
    let screen = desk.run("check").gives(1, &["end of line 2 of game.h", "2 |     int turn = 0\n"]);
    assert!(screen.stdout.find("--> game.h:2") < screen.stdout.find("error: expected"));
    let said = &desk.run("check --json").json()["diagnoses"][0];
    assert_eq!([&said["mistake"], &said["file"]], ["compile-error", "game.h"]);
}

#[test]
fn a_folder_stands_for_the_program_in_it() {
    let desk = Desk::new();
    desk.write("mine/connect.c", REPLAY);
    desk.run("check mine --quick").gives(0, &["mine/connect.c"]);
}
