//! Cases with exact bytes, arguments, a status and files, through every command.

use crate::support::*;

const SETTINGS: &str = "cases/tally/task.toml";

/// Counts the bytes of stdin and of any file named first, into any file named second.
const TALLY: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int count = 0;
    while (getchar() != EOF) count++;
    FILE *given = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (argc > 1 && !given) { printf("%s: no %s\n", argv[0], argv[1]); return 2; }
    while (given && fgetc(given) != EOF) count++;
    fprintf(argc > 2 ? fopen(argv[2], "w") : stdout, "%d\n", count);
    return 0;
}
"#;

/// Adds up the numbers after a count.
const SUM: &str = "#include <stdio.h>\nint main(void) { int n, x, sum = 0; scanf(\"%d\", &n); while (n--) { scanf(\"%d\", &x); sum += x; } printf(\"%d\\n\", sum); }";

fn with_reference(reference: &str, custom: &str) -> Desk {
    let desk = Desk::new();
    let groups = "[[group]]\nname = \"small\"\nmarks = 0\n[[group]]\nname = \"all\"\nmarks = 4";
    desk.write(SETTINGS, format!("format = 1\nrules = \"custom\"\n[submission]\nfile = \"tally.c\"\n[custom]\nreference = \"reference.c\"\n{custom}\n{groups}\n"));
    desk.write("cases/tally/reference.c", reference);
    desk
}

fn tally() -> Desk {
    let desk = with_reference(TALLY, "");
    desk.write("notes", "four");
    let add = "c4grade case add --group all --public";
    desk.shell(&format!(r"printf 'a\r\n\377' | {add} --name bytes --exact"))
        .gives(0, &["bytes.in: 4"]);
    desk.shell(&format!("{add} --name absent --status 2 -- 'no such'"))
        .gives(0, &["./tally: no no such; status 2"]);
    desk.shell(&format!("{add} --name files --given notes --wanted total -- notes total"))
        .gives(0, &["Expected in total:\n  4", "leaves total"]);
    desk.shell(&format!("printf ab | {add} --name text")).gives(0, &["text.txt: 3"]);
    desk
}

#[test]
fn each_part_of_a_case_is_stored_graded_cached_and_shown() {
    let desk = tally();
    let stored: Vec<String> =
        desk.files("cases/tally/public/all").into_iter().map(|file| file.0).collect();
    assert_eq!(
        stored,
        [
            "absent.toml",
            "absent.txt",
            "bytes.in",
            "files.given/notes",
            "files.toml",
            "files.txt",
            "files.wanted/total",
            "text.txt"
        ]
    );
    desk.write("class/right/tally.c", TALLY);
    desk.write(
        "class/wrong/tally.c",
        TALLY.replace("return 2", "return 1").replace("fgetc(given) != EOF", "fgetc(given) > 'g'"),
    );
    let graded = desk.grade("class");
    assert_eq!(["right", "wrong"].map(|id| graded.outcome(id)), ["graded 4", "graded 2"]);
    let report = desk.read("reports/students/wrong/report.txt");
    assert_has(
        &report,
        &[
            "should exit with 2",
            "Run as: ./tally 'no such'",
            "Given the file notes:\n  four",
            "Expected in total:\n  4",
            "Your total:\n  0",
        ],
    );
    assert_has(
        &desk.read("reports/students/wrong/report.html"),
        &["./tally notes total", "Given the file notes", "Expected in total"],
    );
    for command in report.lines().filter_map(|line| line.strip_prefix("Run it again: ")) {
        desk.shell(&format!("cp class/wrong/tally.c .; {command}"))
            .gives(1, &["Passed 0 of 1 case"]);
    }

    desk.run("grade class").gives(0, &["Made 0 builds and 0 runs"]);
    desk.write("cases/tally/public/all/files.given/notes", "five!");
    assert_eq!(desk.grade("class").outcome("right"), "graded 3");
}

#[test]
fn verify_says_how_a_stored_answer_differs_from_the_reference() {
    let desk = tally();
    desk.run("case verify").gives(0, &["the model gets full marks"]);
    desk.write("cases/tally/public/all/bytes.out", "5\n");
    desk.write("cases/tally/public/all/files.wanted/total", "4");
    desk.edit("cases/tally/public/all/absent.toml", "status = 2", "status = 3");
    desk.run("case verify").gives(
        1,
        &[
            "bytes.in:1: the reference does not give the stored answer",
            "should be `5` but is `4`",
            "In the file `total`",
            "status 2, not 3",
            "3 faults",
        ],
    );
}

#[test]
fn the_kit_carries_every_part_and_the_audit_runs_them() {
    let desk = tally();
    desk.run("export student-kit --out kit").gives(0, &[]);
    assert_has(&desk.read("kit/cases/tally/task.toml"), &["compiler = "]);
    desk.write("kit/tally.c", TALLY);
    desk.shell("cd kit; c4grade check").gives(0, &["Passed 4 of 4"]);
    desk.shell("cd kit; echo new | c4grade check --input -")
        .gives(2, &["Your output:\n  4", "not judged"]);
    desk.write("kit/tally.c", TALLY.replace("return 2", "return 1"));
    desk.shell("cd kit; c4grade check").gives(1, &["Passed 3 of 4"]);
    let survivors = desk.run("case audit").gives(0, &["caught by public cases"]).stdout;
    assert!(!survivors.contains("`2` to `3` in `if (argc > 1 &&"), "{survivors}");
}

#[test]
fn a_bad_case_is_refused_with_its_file_and_line() {
    for (name, text, words) in [
        ("x.toml", "args = [\"a\"]\nstatus = 300", "x.toml:2:"),
        ("x.toml", "arg = []", "did you mean `args`"),
        ("x.toml", "format = 2", "upgrade"),
        ("x.txt", "", "a .in has the same name"),
    ] {
        let desk = with_reference(TALLY, "");
        desk.write("cases/tally/public/all/x.in", "");
        desk.write(format!("cases/tally/public/all/{name}"), text);
        desk.run("case list").gives(2, &[words]);
    }
    let desk = with_reference(TALLY, "");
    desk.shell("mkdir -p cases/tally/hidden/all; truncate -s 65M cases/tally/hidden/all/huge.in")
        .gives(0, &[]);
    desk.run("case list").gives(2, &["huge.in", "limit of 64 MB"]);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn vast_settings_are_refused_at_a_stated_limit() {
    let desk = with_reference(TALLY, "");
    let settings = desk.read(SETTINGS);
    let groups: String =
        (0..20_000).map(|number| format!("[[group]]\nname = \"g{number}\"\nmarks = 1\n")).collect();
    desk.write(SETTINGS, format!("{settings}{groups}"));
    desk.run("case list").gives(2, &["task.toml", "limit of 1000 groups"]);
    desk.write(SETTINGS, settings + &"# comment\n".repeat(2_000_000));
    desk.run("case list").gives(2, &["task.toml", "limit of 4 MB"]);
}

#[test]
fn a_failing_input_is_shrunk_within_what_the_input_validator_allows() {
    let desk = with_reference(SUM, "input_validator = \"valid.c\"");
    let valid = "#include <stdio.h>\nint main(void) { int n, x, seen = 0; if (scanf(\"%d\", &n) != 1) return 43;\n\
                 while (scanf(\"%d\", &x) == 1) seen++; return seen == n && n >= 2 ? 42 : 43; }";
    desk.write("cases/tally/valid.c", valid);
    desk.write(
        "cases/tally/public/all/long.in",
        format!("60\n{}-7 {}5", "12 ".repeat(30), "3 ".repeat(28)),
    );
    desk.write("tally.c", SUM.replace("sum += x", "if (x > 0) sum += x"));
    let failure = &desk.run("check --json").json()["smallest_failure"];
    let words: Vec<&str> =
        failure["detail"]["input"].as_str().unwrap().split_whitespace().collect();
    assert!(words.len() == 3 && words[0] == "2" && words.contains(&"-1"), "{words:?}");
    desk.shell(failure["reproduce"].as_str().unwrap()).gives(1, &["Passed 0 of 1 input"]);

    desk.shell("echo 1 5 | c4grade case add --group all").gives(2, &["valid.c rejects it"]);
    desk.write("cases/tally/hidden/all/short.txt", "3 1\n");
    desk.run("case verify").gives(1, &["short.txt:1:", "valid.c rejects it"]);
}

#[test]
fn a_failed_addition_changes_nothing() {
    let desk = with_reference(TALLY, "generator = \"generator.c\"");
    desk.write("cases/tally/generator.c", "#include <stdio.h>\nint main(void) { puts(\"same\"); }");
    desk.write("cases/tally/public/all/one.txt", "1\n");
    desk.write("cases/tally/hidden/.keep", "");
    let before = desk.files("cases");
    desk.shell("echo 2 | c4grade case add --group new --marks 5 --name ../up")
        .gives(2, &["--name"]);
    desk.shell("echo 2 | c4grade case add --group new --marks 5 -- absent")
        .gives(2, &["status 2, not 0"]);
    desk.run("case generate --group new --marks 5 --count 2").gives(2, &["found no new input"]);
    assert_eq!(desk.files("cases"), before);
    assert!(!desk.path("cases/tally/hidden/new").exists());

    desk.edit(SETTINGS, "marks = 4", "marks = 4 # most of it");
    desk.run("case generate --group new --marks 2.5").gives(0, &[]);
    assert!(
        desk.read(SETTINGS)
            .ends_with("marks = 4 # most of it\n\n[[group]]\nname = \"new\"\nmarks = 2.5\n")
    );
}

#[test]
fn a_generator_that_fails_is_reported_by_every_command_that_needs_it() {
    let desk = with_reference(TALLY, "generator = \"generator.c\"");
    desk.write(
        "cases/tally/generator.c",
        "#include <stdio.h>\nint main(void) { fputs(\"no seed\", stderr); return 7; }",
    );
    desk.write("cases/tally/public/all/one.txt", "1\n");
    desk.write("class/a/tally.c", TALLY.replace("count = 0", "count = 1"));
    for (command, status) in [
        ("case verify", 1),
        ("case audit", 2),
        ("case generate --group all", 2),
        ("check class/a/tally.c --search", 2),
        ("grade class", 0),
    ] {
        desk.run(command).gives(status, &["generator", "status 7", "no seed"]);
    }
}

#[test]
fn an_audit_adds_to_the_group_named_or_else_to_the_one_with_the_most_marks() {
    for (flags, group) in [("", "all"), ("--group small", "small")] {
        let desk = with_reference(SUM, "generator = \"generator.c\"");
        desk.write(
            "cases/tally/generator.c",
            "#include <stdio.h>\nint main(void) { puts(\"2 3 4\"); }",
        );
        desk.write("cases/tally/public/small/one.txt", "1 5\n");
        desk.write("class/a/tally.c", SUM.replace("sum += x", "sum = x"));
        desk.run(&format!("case audit --against class --search 2 --add {flags}"))
            .gives(0, &[&format!("Added cases/tally/hidden/{group}/")]);
    }
}

#[test]
fn staffs_programs_are_not_held_to_the_students_flags() {
    let desk = with_reference(
        "// a comment of C99\nint main(void) { int unused; puts(\"ok\"); }",
        "[compile]\nflags = [\"-ansi\", \"-pedantic\", \"-Wall\", \"-Werror\"]",
    );
    desk.write("cases/tally/public/all/one.txt", "");
    desk.run("case verify").gives(0, &["the model gets full marks"]);
    desk.run("check cases/tally/reference.c").gives(1, &["does not compile"]);
}
