//! `c4grade import`, from each kind of source to a graded program.

use crate::support::*;
use serde_json::json;
use std::os::unix::fs::symlink;

const SUM: &str = "#include <stdio.h>\n\
    int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); return 0; }\n";

fn desk_with(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (name, contents) in files {
        desk.write(name, contents);
    }
    desk
}

/// The paths of the files under a folder.
fn names(desk: &Desk, folder: &str) -> Vec<String> {
    desk.files(folder).into_iter().map(|(name, _)| name).collect()
}

#[track_caller]
fn assert_refused(desk: &Desk, arguments: &str, words: &[&str]) {
    let before = desk.shell("find . | sort").stdout;
    desk.run(&format!("import {arguments}")).gives(2, words);
    assert_eq!(desk.shell("find . | sort").stdout, before);
}

#[test]
fn paired_files_keep_their_last_newlines_which_are_a_matter_of_format() {
    let desk = desk_with(&[
        ("sum/1.in", "1 2"),
        ("sum/1.out", "3\n"),
        ("sum/Input2.txt", "2 2\r\n"),
        ("sum/Output2.txt", "4"),
        ("sum/hidden/3.in", "0 0\n"),
        ("sum/hidden/3.ans", "0\n"),
        ("sum/lone.in", "5 5\n"),
        ("sum/notes.md", ""),
        ("class/s01/sum.c", SUM),
    ]);
    let said = ["3 cases (2 public, 1 hidden)", "lone.in", "notes.md", "Windows", "case verify"];
    desk.run("import sum").gives(0, &said);
    assert_eq!(desk.read("cases/sum/public/tests/1.in"), "1 2");
    assert_eq!(desk.read("cases/sum/public/tests/2.in"), "2 2\n");
    assert_has(&desk.read("cases/sum/task.toml"), &["#     lone.in", "#     notes.md"]);
    assert_eq!(desk.grade("class").outcome("s01"), "graded 9.33");
    assert_refused(&desk, "sum", &["exists already"]);
}

#[test]
fn a_folder_of_exercises_is_a_lab_with_a_reference_for_each() {
    let desk = desk_with(&[
        ("labs/one/ex1/in/a.txt", "1 2\n"),
        ("labs/one/ex1/out/a.txt", "3\n"),
        ("labs/one/ex2/public/a.in", "1 2\n"),
        ("labs/one/ex2/private/big/a.in", "7 8\n"),
        ("labs/two/ex1/a.in", ""),
        ("labs/two/ex1/a.out", ""),
        ("solutions/ex2.c", SUM),
    ]);
    assert_refused(&desk, "labs", &["holds labs (one, two)", "c4grade import labs/one"]);
    assert_refused(&desk, "labs/one --reference solutions/ex2.c", &["a folder of <task>.c"]);
    assert_refused(&desk, "labs/one --file a.c", &["is a lab"]);
    let said = ["a lab of 2 tasks", "ex2: 2 cases (1 public, 1 hidden)", "--cases new/suite"];
    desk.run("import labs/one --reference solutions --cases new/suite").gives(0, &said);
    assert!(desk.path("new/suite/lab.toml").is_file());
    desk.run("case verify --cases new/suite").gives(0, &[]);
    desk.run("import labs/one --task ex1").gives(0, &["ex1: 1 case"]);
    assert_refused(&desk, "labs/two --cases cases/ex1/task.toml", &["not a folder"]);
    desk.run("import labs/one --task whole --cases other").gives(0, &["whole: 1 case"]);
    assert_refused(&desk, "labs/two --cases other", &["(whole) would become part of the lab"]);
}

#[test]
fn links_stay_inside_the_source_and_odd_names_stay_text() {
    let desk = desk_with(&[
        ("t/-a\n\x1b[2J.in", "1"),
        ("t/-a\n\x1b[2J.out", "1"),
        ("t/b.out", "2"),
        ("t/c.out", "3"),
        ("t/x\nrules = 1", ""),
        ("outside/c.in", "not for the suite"),
    ]);
    symlink("b.out", desk.path("t/b.in")).unwrap();
    symlink("../outside/c.in", desk.path("t/c.in")).unwrap();
    symlink("../outside", desk.path("t/away")).unwrap();
    symlink(".", desk.path("t/loop")).unwrap();
    desk.shell("mkfifo t/pipe.in").gives(0, &[]);
    let said = ["2 cases", "leads out of the source", "away", "circular", "pipe.in"];
    assert!(!desk.run("import t").gives(0, &said).stdout.contains('\x1b'));
    assert_eq!(desk.read("cases/t/public/tests/b.in"), "2");
    assert!(desk.files("cases").iter().all(|(_, bytes)| bytes != b"not for the suite"));
}

#[test]
fn what_cannot_be_imported_leaves_nothing_behind() {
    let desk =
        desk_with(&[("t/1.in", ""), ("t/1.out", ""), ("empty/a.txt", ""), ("bad.json", "{\n,")]);
    assert_refused(&desk, "absent", &["absent: cannot read it"]);
    assert_refused(&desk, "empty", &["no tests in it", "a.txt"]);
    assert_refused(&desk, "bad.json", &["bad.json:2: it is not valid JSON"]);
    assert_refused(&desk, "t --task ../t", &["cannot name"]);
    assert_refused(&desk, "t --reference absent.c", &["absent.c"]);
    std::fs::File::create(desk.path("t/1.in")).unwrap().set_len(65 << 20).unwrap();
    assert_refused(&desk, "t", &["1.in: it is over the limit of 64 MB"]);

    let desk = package("");
    for (problem, words) in [
        ("type: [scoring, submit-answer]", "submit-answer"),
        ("validation: custom interactive", "its own output validator"),
        ("type: multi-pass", "multi-pass"),
        ("validation: custom", "its own output validator"),
        ("validator_flags: sorted", "no flag `sorted`"),
        ("limits: {memory: lots}", "`limits.memory` is not a number"),
        ("a: [", "not valid YAML"),
        (&format!("a: &a [1]\nb: [{}]", "*a,".repeat(13)), "aliases"),
    ] {
        desk.write("sum/problem.yaml", problem);
        assert_refused(&desk, "sum", &[words]);
    }
    // Only loading the finished suite shows this fault.
    desk.write("sum/problem.yaml", "");
    (0..81).for_each(|number| desk.write(format!("sum/data/sample/1.files/{number}"), ""));
    assert_refused(
        &desk,
        "sum --cases a/b",
        &["nothing was written", "a/b/sum/public/sample/1.in"],
    );
}

fn package(problem: &str) -> Desk {
    desk_with(&[
        ("sum/problem.yaml", problem),
        ("sum/data/sample/1.in", "1 2\n"),
        ("sum/data/sample/1.ans", "3\n"),
        ("sum/data/secret/easy/1.in", "2 2\n"),
        ("sum/data/secret/easy/1.ans", " 4"),
        ("sum/data/secret/hard/deep/1.in", "5 5\n"),
        ("sum/data/secret/hard/deep/1.ans", "10.4\n"),
        ("class/s01/sum.c", SUM),
    ])
}

#[test]
fn a_package_of_2025_keeps_its_scores_flags_arguments_and_driver() {
    let desk = package(
        "problem_format_version: 2025-09\ntype: scoring\nlimits:\n  time_limit: 2.5\n  code: 1",
    );
    let driver = "#include <stdio.h>\nint add(int, int);\n\
        int main(int n, char **v) { int a, b; fscanf(n > 1 ? fopen(v[1], \"r\") : stdin, \"%d %d\", &a, &b);\n\
        printf(\"%d\\n\", add(a, b)); return a == 2 && add(0, 0); }\n";
    for (name, contents) in [
        ("data/secret/easy/test_group.yaml", "max_score: 30"),
        (
            "data/secret/hard/test_group.yaml",
            "max_score: 70\noutput_validator_args: [float_tolerance, 0.1]",
        ),
        ("data/secret/hard/deep/1.yaml", "args: [pair.txt]"),
        ("data/secret/hard/deep/1.in", ""),
        ("data/secret/hard/deep/1.files/pair.txt", "5 5"),
        ("include/c/main.c", driver),
        ("statement/problem.en.md", "Add."),
        ("submissions/accepted/add.c", "int add(int a, int b) { return a + b; }"),
    ] {
        desk.write(format!("sum/{name}"), contents);
    }
    desk.write("class/s01/sum.c", "int add(int a, int b) { return a ? a + b : 1; }");
    desk.run("import sum").gives(0, &["(1 public, 2 hidden)", "worth 100", "`limits.code`"]);
    assert_has(&desk.read("cases/sum/task.toml"), &["cpu_seconds = 2.5", "handout.md"]);
    desk.run("case verify").gives(0, &[]);
    // Its output in `easy` is right, and its exit status is not.
    assert_eq!(desk.grade("class").outcome("s01"), "graded 70");
}

#[test]
fn a_legacy_package_inherits_scores_and_flags_down_its_folders() {
    let desk = package("\u{feff}type: scoring\r\nvalidator_flags: case_sensitive\r\n");
    desk.write("sum/data/testdata.yaml", "grader_flags: ignore_sample\naccept_score: 4");
    desk.write("sum/data/secret/hard/testdata.yaml", "grader_flags: min\naccept_score: 9");
    desk.run("import sum").gives(0, &["worth 13", "all-or-nothing score of data/secret/hard"]);
    assert_has(&desk.read("cases/sum/task.toml"), &["ignore = [\"white-space\"]"]);
    assert!(desk.path("cases/sum/hidden/hard/deep-1.in").is_file());
}

#[test]
fn a_validator_in_cpp_judges_and_travels_in_the_kit() {
    let desk = package("validation: custom");
    desk.write("sum/output_validators/v/codes.hpp", "namespace codes { const int no = 43; }");
    desk.write(
        "sum/output_validators/v/v.cc",
        "#include <cstdio>\n#include \"codes.hpp\"\n\
         int main() { int *n = new int; std::scanf(\"%d\", n); return *n > 3 ? 42 : codes::no; }",
    );
    desk.run("import sum").gives(0, &["validator/v.cc"]);
    desk.run("export student-kit --out kit").gives(0, &[]);
    assert!(names(&desk, "kit").contains(&"cases/sum/validator/codes.hpp".into()));
    if desk.shell("echo '#include <cstdio>' | cc -x c++ -fsyntax-only -").status == 0 {
        assert_eq!(desk.grade("class").task_of("s01")["passed"], 2);
    } else {
        desk.run("case verify").gives(1, &["it is C++, which this compiler cannot build"]);
    }
}

#[test]
fn classrooms_tests_are_read_and_their_commands_are_never_run() {
    let tests = json!({ "tests": [
        { "name": "Adds / small", "setup": "rm pair.txt; gcc -std=c99 -o adder add.c", "run": "./adder",
          "input": "1 2", "output": "3\r\n", "comparison": "exact", "timeout": 10, "points": 2 },
        { "name": "From a file", "run": "./adder -v 'a b' < pair.txt", "output": "^1\\d$",
          "comparison": "regex", "points": 3 },
        { "name": "Wrong", "run": "./adder", "input": "1 1", "output": "7", "points": 4 },
        { "name": "Runs", "run": "./adder", "points": null },
        { "name": "Piped", "run": "./adder | tee ran", "output": "3", "points": 5 },
        { "name": "Ahead", "run": "./adder", "output": "(?=3)", "comparison": "regex" },
        { "name": "Outside", "run": "./adder < ../class/s01/add.c", "output": "3" },
    ]});
    let desk = desk_with(&[("hw/pair.txt", "7 8"), ("class/s01/add.c", SUM)]);
    desk.write(
        "hw/.github/classroom/autograding.json",
        utf16(&format!("{tests:#}").replace('\n', "\r\n")),
    );
    let said = ["5 cases", "add.c", "`rm pair.txt`", "Ahead", "Outside"];
    desk.run("import hw").gives(0, &said);
    assert!(!names(&desk, "").iter().any(|name| name.ends_with("ran")));
    assert_has(&desk.read("cases/hw/task.toml"), &["[\"-std=c99\"]", "require_exit_zero = true"]);
    assert_has(&desk.read("cases/hw/public/From-a-file/From-a-file.toml"), &["[\"-v\", \"a b\"]"]);
    assert_eq!(desk.grade("class").outcome("s01"), "graded 5");
    desk.run("import hw/.github/classroom/autograding.json --cases again").gives(0, &[]);
    assert_eq!(desk.files("again"), desk.files("cases"));
}

#[test]
fn classrooms_tests_of_several_programs_make_a_lab() {
    let tests = json!({ "tests": [
        { "name": "a", "run": "gcc one.c && ./a.out", "output": "1", "points": 1 },
        { "name": "b", "run": "gcc two.c && ./a.out", "output": "2", "points": 6 },
    ]});
    let desk = desk_with(&[("autograding.json", &tests.to_string())]);
    desk.run("import .").gives(0, &["a lab of 2", "worth 1. Students hand in one.c", "worth 6"]);
    assert_refused(&desk, ". --task three", &["several programs (one, two)"]);
}

#[test]
fn a_folder_of_repositories_and_packages_is_a_lab_of_equal_tasks() {
    let desk = package("type: scoring");
    let tests =
        json!({ "tests": [{ "setup": "make", "run": "./hi", "output": "Hi", "points": 3 }] });
    desk.write("greet/.github/classroom/autograding.json", tests.to_string());
    let said = [
        "a lab of 2",
        "worth 10. Students hand in a folder with its Makefile",
        "worth 10. Students hand in sum.c",
    ];
    desk.run("import .").gives(0, &said).gives(0, &["class/s01/sum.c"]);
}
