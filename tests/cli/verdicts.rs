//! Nothing that c4grade adds costs a case, and the same work gets the same mark.

use crate::support::*;

fn with_numbers(settings: &str, count: usize) -> Desk {
    let inputs = Vec::from_iter((0..count).map(|number| format!("{number}\n")));
    Desk::with_task(settings, &Vec::from_iter(inputs.iter().map(|input| (&**input, "ok\n"))))
}

fn on_number(functions: &str, body: &str) -> String {
    program(functions, &format!("int n = 0; scanf(\"%d\", &n);\n{body}\nputs(\"ok\");"))
}

#[test]
fn zeroing_untouched_memory_and_harmless_calls_cost_nothing() {
    let desk = with_numbers("", 1);
    desk.write("cases/t/public/all/0.given/data", "x");
    let mapping = "#include <fcntl.h>\n#include <sys/mman.h>";
    let programs = [
        (
            "void f(int n) { int a[200000], b[200000]; a[0] = b[0] = n; }",
            "while (n < 1000000) f(n++);",
        ),
        ("int g[20000][20000];", "g[9][9] = 1; *(char *)malloc(3000000000u) = 1;"),
        ("", "if (malloc(1L << 45)) return 0;"),
        (
            mapping,
            "if (*(char *)mmap(0, 1, PROT_READ, MAP_SHARED, open(\"data\", 0), 0) != 'x') return 0;",
        ),
        (
            "",
            "if (!fopen(\"/dev/urandom\", \"r\") || getpgrp() < 0 || rename(\"data\", \"b\")) return 0;",
        ),
    ];
    for (number, (functions, body)) in programs.iter().enumerate() {
        desk.hand_in(&format!("s{number}"), on_number(functions, body));
    }
    let graded = desk.grade_quickly("class");
    for id in graded.ids() {
        assert_eq!(graded.outcome(id), "graded 10", "{id}");
    }
}

#[test]
fn a_source_whose_warnings_are_too_much_for_the_compiler_builds_without_them() {
    let desk = with_numbers("", 1);
    let script = "#!/bin/sh\ncase \"$*\" in *-Wall*) echo 'cc1: out of memory' >&2; exit 1;; esac\nexec gcc \"$@\"\n";
    desk.write("fussy", script);
    desk.shell("chmod +x fussy").gives(0, &[]);
    desk.hand_in("a", on_number("", ""));
    assert_eq!(desk.grade_quickly("class --cc ./fussy").outcome("a"), "graded 10");
}

#[test]
fn a_failing_program_that_was_refused_a_call_on_any_case_is_held() {
    let desk = with_numbers("", 4);
    desk.hand_in("fails", on_number("", "if (n == 0 || n == 3 && fork() < 0) return 0;"));
    desk.hand_in("passes", on_number("", "system(\"cls\");"));
    let graded = desk.grade_quickly("class");
    assert_eq!(graded.task_of("fails")["held"][0], "refused-call");
    assert_eq!(graded.task_of("passes")["held"].as_array().unwrap().len(), 0);
    assert_has(&desk.read("reports/students/fails/report.txt"), &["calls `fork`"]);
}

#[test]
fn cases_that_hang_cost_none_of_those_that_are_only_slow() {
    let desk = with_numbers("", 20);
    desk.hand_in("a", on_number("", "while (n < 5 || clock() < 60000);"));
    assert_eq!(desk.grade_quickly("class").outcome("a"), "graded 7.5");
}

#[test]
fn a_loop_is_cut_short_only_if_it_is_proved_endless() {
    let desk = with_numbers("[limits]\ncpu_seconds = 600", 1);
    let ring = "void ring(int signal) { puts(\"ok\"); exit(0); }";
    let ending = [
        ("", "for (volatile int i = 0; i < 30000000; i++);"),
        ("long count;", "while (++count < 30000000);"),
        ("_Thread_local long count;", "while (++count < 30000000);"),
        ("", "long *count = calloc(1, 8); while (++*count < 30000000);"),
        ("", "long *count = calloc(1, 1 << 20); while (++*count < 30000000);"),
        ("", "for (double sum = 0; sum < 2e7; sum++);"),
        ("", "while (rand() % 10000000 != 1);"),
        ("", "time_t start = time(0); while (time(0) == start);"),
        (&format!("#include <signal.h>\n{ring}"), "signal(SIGALRM, ring); alarm(1); for (;;);"),
    ];
    for (number, (functions, body)) in ending.iter().enumerate() {
        desk.hand_in(&format!("ends-{number}"), on_number(functions, body));
    }
    // Each would take ten minutes if it were not proved.
    let endless =
        ["for (;;);", "while (scanf(\"%d\", &n) != 0);", "while (getchar() != 'x') n = !n;"];
    for (number, body) in endless.iter().enumerate().filter(|_| cfg!(target_arch = "x86_64")) {
        desk.hand_in(&format!("spins-{number}"), on_number("", body));
    }
    let graded = desk.grade_quickly("class");
    for id in graded.ids() {
        let verdict = if id.starts_with("ends") { "pass" } else { "timeout" };
        assert_eq!(verdicts(graded.task_of(id)), [verdict], "{id}");
    }
}

#[test]
fn only_what_cannot_be_seen_earns_the_share_for_format() {
    let desk = Desk::with_task("", &[("2\n", " *\n***\nMédia\n")]);
    for (id, text) in [
        ("square", &b"**\\n**\\nM\xc3\xa9dia\\n"[..]),
        ("trailing", b" * \\n*** \\nM\xc3\xa9dia"),
        ("windows", b" *\\n***\\nM\xe9dia\\n"),
    ] {
        desk.hand_in(
            id,
            [b"#include <stdio.h>\nint main(void) { printf(\"", text, b"\"); }"].concat(),
        );
    }
    desk.run("grade class").gives(0, &["Failing cases only for format: 2 programs."]);
    let outcomes = ["square", "trailing", "windows"].map(|id| desk.results().outcome(id));
    assert_eq!(outcomes, ["graded 0", "graded 8", "graded 8"]);
    assert!(!desk.read("reports/students/square/report.txt").contains("is right"));
    assert_has(&desk.read("reports/students/windows/report.txt"), &["Save your file as UTF-8"]);
}

#[test]
fn the_memory_penalty_looks_at_every_public_case() {
    let desk = with_numbers("[marking]\nmemory_penalty = 0.5", 12);
    for case in [1, 4, 7, 9] {
        desk.hand_in(
            &format!("leak-{case}"),
            on_number("", &format!("if (n == {case}) malloc(9);")),
        );
    }
    desk.hand_in(
        "late",
        on_number("", "for (int i = 0; !n && i < 4000000; i++); if (!n) malloc(9);"),
    );
    desk.hand_in(
        "tight",
        on_number("int at(int *p) { return*p; }", "int *p = malloc(4); free(p); at(p);"),
    );
    desk.hand_in("double", on_number("", "double d; int whole = d; if (whole) return 0;"));
    desk.hand_in("right", on_number("int at(int *p) { return*p; }", "at(&n);"));
    let graded = desk.grade_quickly("class");
    for id in graded.ids() {
        assert_eq!(
            graded.outcome(id),
            if id == "right" { "graded 10" } else { "graded 5" },
            "{id}"
        );
    }
    desk.run("case verify --task t --model class/leak-7/connect.c")
        .gives(1, &["would lose the memory_penalty"]);
}

#[test]
fn staff_are_told_of_programs_that_pass_by_a_variable_that_starts_at_zero() {
    let desk = with_numbers("", 1);
    desk.hand_in("a", on_number("", "int sum; sum += n; if (sum) return 0;"));
    let words = "never set, which is 0 here but may not be elsewhere: 1 program.";
    desk.run("grade class").gives(0, &[words]);
    assert_has(&desk.read("reports/index.html"), &[words]);
}

#[test]
#[ignore = "needs clang, so .ci/run runs it"]
fn the_tasks_compiler_is_used_and_else_the_last_runs() {
    let desk = with_numbers("", 1);
    desk.hand_in("a", on_number("#ifndef __clang__\n#error\n#endif", ""));
    assert_eq!(desk.grade_quickly("class --cc clang").outcome("a"), "graded 10");
    assert_eq!(desk.grade_quickly("class").outcome("a"), "graded 10");
    assert_eq!(desk.grade_quickly("class --replace").outcome("a"), "compile-error 0");
    desk.edit("cases/t/task.toml", "[[group]]", "[compile]\ncompiler = \"clang\"\n[[group]]");
    assert_eq!(desk.grade_quickly("class --replace").outcome("a"), "graded 10");
    desk.run("export gradescope").gives(0, &[]);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(desk.path("autograder.zip")).unwrap()).unwrap();
    assert_has(
        &std::io::read_to_string(zip.by_name("setup.sh").unwrap()).unwrap(),
        &["candidates=\"clang"],
    );
}

#[test]
fn staffs_header_is_found_in_angle_brackets_and_a_clash_with_their_names_is_explained() {
    let desk = with_numbers("[compile]\nprovided = [\"course.h\", \"driver.c\"]", 1);
    desk.write("cases/t/course.h", "const char *word(void);\n");
    desk.write("cases/t/driver.c", program("#include \"course.h\"\nint count;", "puts(word());"));
    let right = "#include <course.h>\nconst char *word(void) { return \"ok\"; }\n";
    desk.hand_in("angle", right);
    desk.hand_in("clash", format!("{right}int count;\n"));
    assert_eq!(desk.grade("class").outcome("angle"), "graded 10");
    assert_has(&desk.read("reports/students/clash/report.txt"), &["driver.c has a `count` too"]);
}

#[test]
fn a_build_folder_is_no_version_and_a_file_outside_the_pattern_is_named() {
    let desk = with_numbers("[submission]\nfiles = [\"*.c\"]", 1);
    desk.write("class/cmake/main.c", on_number("", ""));
    desk.write("class/cmake/build/CMakeFiles/3.25/CompilerIdC/id.c", "int main(void) {}");
    desk.write("class/lib/main.c", on_number("int add(int);", "add(n);"));
    desk.write("class/lib/lib/add.c", "int add(int n) { return n; }");
    assert_eq!(desk.grade("class").outcome("cmake"), "graded 10");
    assert_has(&desk.read("reports/students/lib/report.txt"), &["`add` is in lib/add.c"]);
    desk.run("check class/lib").gives(1, &["`add` is in lib/add.c"]);
}

#[test]
fn a_game_after_the_end_costs_no_scoring_case() {
    let desk = Desk::new();
    let game = "R..... ...... ...... ...... ...... ...... ......\\nMove 1: scores 0-5\\nR wins";
    let source = SCORE.replace("int main(", "int solve(");
    desk.hand_in("a", format!("{source}\nint main(void) {{ solve(); puts(\"{game}\"); }}\n"));
    let graded = desk.grade_quickly("class --task score");
    for group in graded.task_of("a")["groups"].as_array().unwrap() {
        assert_eq!(group["passed"] == group["total"], group["name"] != "play", "{group}");
    }
}

#[test]
fn a_kit_has_the_exams_input_and_is_found_from_its_folders() {
    let desk = Desk::with_small_suite("");
    desk.run("export student-kit --out kit").gives(0, &[]);
    assert!(desk.read("kit/connect1.txt").starts_with("2\n3\n0\n"));
    desk.write("kit/src/connect.c", REPLAY);
    desk.shell(&format!("cd kit/src && {EXECUTABLE} check")).gives(0, &["the suite in ../cases"]);
}

#[test]
fn where_the_fork_server_is_refused_runs_start_the_plain_way() {
    let desk = with_numbers("", 3);
    desk.hand_in("a", on_number("", ""));
    desk.compile(&project("tests/programs/without.c"), "without");
    desk.shell("./without new-code c4grade grade class --quick").gives(0, &[]);
    assert_eq!(desk.results().outcome("a"), "graded 10");
}
