//! Makefiles, other languages, and cases that are commands.

use crate::support::*;

#[test]
#[ignore = "long, so .ci/run runs it"]
fn the_example_with_a_makefile_unit_tests_and_a_pipe_is_graded() {
    let desk = Desk::copy_of("examples/tally");
    desk.shell("cp -R class/s01-right class/s05-no-makefile").gives(0, &[]);
    desk.write("class/s05-no-makefile/Makefile", "this is not a makefile\n");
    let graded = desk.grade("class");
    assert_eq!(graded.outcome("s01-right"), "graded 10");
    for id in ["s03-spaces-in-makefile", "s05-no-makefile"] {
        assert_eq!(graded.outcome(id), "graded 6");
        assert_has(&desk.report(id), &["Makefile"]);
    }
    assert_has(&desk.report("s02-counts-once"), &["counts_of(table, \"oak\") == 2", "of counts.c"]);
    desk.run("grade class").gives(0, &["and 0 runs"]);
    desk.run("export student-kit --out kit").gives(0, &[]);
    desk.shell("cp class/s01-right/* kit; cd kit; make && c4grade check --quick")
        .gives(0, &["Passed"]);
}

const TWICE: &str = "#include <twice.h>\nint twice(int n) { return n * FACTOR; }\n";
const MAIN: &str = "#include <stdio.h>\n#include \"twice.h\"\n\
    int main(void) { printf(\"%d\\n\", twice(one())); }\n";

/// With one case and one unit test. Staff provide a header and a source.
fn task_with_a_makefile(more: &str) -> Desk {
    let settings = "[build]\nprogram = \"t\"\n[compile]\nprovided = [\"twice.h\", \"one.c\"]\n";
    let desk = Desk::with_task(&format!("{settings}{more}"), &[("", "2\n")]);
    desk.write("cases/t/twice.h", "#pragma once\nint twice(int);\nint one(void);\n");
    desk.write("cases/t/one.c", "#include \"twice.h\"\nint one(void) { return 1; }\n");
    desk.write(
        "cases/t/public/all/unit.c",
        "#include <assert.h>\n#include \"twice.h\"\nvoid test_twice(void) { assert(twice(4) == 8); }\n",
    );
    desk
}

fn hand_in_project(desk: &Desk, id: &str, makefile: &str, more: &[(&str, &str)]) {
    let usual = [("Makefile", makefile), ("main.c", MAIN), ("twice.c", TWICE)];
    for (name, text) in usual.iter().chain(more) {
        desk.write(format!("class/{id}/{name}"), text);
    }
}

fn marks<const N: usize>(desk: &Desk, ids: [&str; N]) -> [String; N] {
    let graded = desk.grade_quickly("class --task t");
    ids.map(|id| format!("{} {}", graded.outcome(id), graded.task_of(id)["held"]))
}

#[test]
fn staffs_files_are_where_the_students_makefile_looks_for_them() {
    let desk = task_with_a_makefile("");
    let plain = "t:\n\tcc -DFACTOR=2 -o t *.c\n";
    hand_in_project(&desk, "plain", plain, &[]);
    hand_in_project(
        &desk,
        "folders",
        "t: include/twice.h\n\tcc -DFACTOR=2 -Iinclude -o t main.c twice.c lib/one.c\n",
        &[("include/twice.h", "#error mine"), ("lib/one.c", "#error mine")],
    );
    desk.run("export student-kit --out class/kit").gives(0, &[]);
    hand_in_project(&desk, "kit", "t: twice.h\n\tcc -DFACTOR=2 -o t *.c\n", &[]);
    let one = desk.read("cases/t/one.c");
    let both_folders = "t:\n\tcc -DFACTOR=2 -o t *.c lib/*.c\n";
    hand_in_project(&desk, "moved", both_folders, &[("lib/one.c", &format!("// Mine\n{one}"))]);
    hand_in_project(&desk, "copied", plain, &[("one.c", &one), ("old/one.c", &one)]);
    hand_in_project(&desk, "namesake", plain, &[("tests/one.c", "int mine;")]);
    let inner = [("lib/Makefile", "more.o:\n"), ("lib/more.c", "int more;")];
    hand_in_project(&desk, "recursive", &format!("{plain}\tmake -C lib\n"), &inner);
    let ids = ["plain", "folders", "kit", "moved", "copied", "namesake", "recursive"];
    assert_eq!(marks(&desk, ids), ["graded 10 []"; 7]);
    assert_has(&desk.report("kit"), &["File: main.c"]);
}

#[test]
fn a_unit_that_does_not_compile_costs_only_the_tests_that_need_it() {
    let desk = task_with_a_makefile("[marking]\nmemory_penalty = 0.5");
    let makefile = "t:\n\tcc -DFACTOR=2 -o t *.c\n";
    hand_in_project(&desk, "main", makefile, &[("main.c", "int main(void) { return 0 }")]);
    hand_in_project(&desk, "unit", makefile, &[("twice.c", "int twice(int n) { return }")]);
    hand_in_project(&desk, "empty", makefile, &[("main.c", "int main(void) {}"), ("twice.c", "")]);
    let plain = TWICE.replace("FACTOR", "2");
    hand_in_project(&desk, "makefile", "t:\n  cc\n", &[("twice.c", &plain)]);
    let leaks = "#include <stdlib.h>\nint twice(int n) { malloc(9); return n * 2; }\n";
    hand_in_project(&desk, "leaks", "t:\n  cc\n", &[("twice.c", leaks)]);
    assert_eq!(
        marks(&desk, ["main", "unit", "empty", "makefile", "leaks"]),
        ["graded 5 []", "compile-error 0 []", "graded 0 []", "graded 5 []", "graded 2.5 []"]
    );
}

#[test]
fn a_mark_is_held_if_unit_tests_may_not_have_got_the_program_that_make_builds() {
    let desk = task_with_a_makefile("");
    let plain = TWICE.replace("FACTOR", "2");
    let unseen = "t:\n\t/usr/bin/cc -I. -o t main.c twice.c one.c\n";
    hand_in_project(&desk, "spare", unseen, &[("twice.c", &plain), ("old.c", &plain)]);
    hand_in_project(&desk, "unseen", unseen, &[("twice.c", &plain)]);
    let generates = "t:\n\techo '#define FACTOR 2' >made.h\n\tcc -include made.h -o t *.c\n";
    hand_in_project(&desk, "generates", generates, &[]);
    let held = "graded 5 [\"unseen-build\"]";
    assert_eq!(marks(&desk, ["spare", "unseen", "generates"]), [held, "graded 10 []", held]);
}

#[test]
fn a_mark_is_held_for_a_shared_library_or_a_forbidden_call_that_may_not_be_built() {
    let desk = task_with_a_makefile("forbid = [\"abs\"]");
    let library = "t:\n\tcc -DFACTOR=2 -fPIC -shared -o libtwice.so twice.c\n\
                   \tcc -o t main.c one.c -L. -ltwice -Wl,-rpath,.\n";
    hand_in_project(&desk, "library", library, &[]);
    let scratch = [("scratch.c", "int abs(int);\nint size(int n) { return abs(n); }\n")];
    let by = |cc: &str, units: &str| format!("t:\n\t{cc} -I. -DFACTOR=2 -o t {units}\n");
    hand_in_project(&desk, "unseen", &by("/usr/bin/cc", "main.c twice.c one.c"), &scratch);
    hand_in_project(&desk, "unused", &by("cc", "main.c twice.c one.c"), &scratch);
    hand_in_project(&desk, "used", &by("cc", "*.c"), &scratch);
    assert_eq!(
        marks(&desk, ["library", "unseen", "unused", "used"]),
        [
            "graded 5 [\"unseen-build\"]",
            "compile-error 0 [\"unseen-build\"]",
            "graded 10 []",
            "compile-error 0 []"
        ]
    );
}

#[test]
fn each_exercise_is_built_in_its_own_folder_and_a_starter_never_hides_the_work() {
    let desk =
        task_with_a_makefile("[submission]\nstarter = [\"starter/twice.c\", \"starter/Makefile\"]");
    desk.write("cases/t/starter/twice.c", "int twice(int n) { return 0; }\n");
    let makefile = "t:\n\tcc -DFACTOR=2 -o t *.c\n";
    desk.write("cases/t/starter/Makefile", makefile);
    desk.write("cases/lab.toml", "format = 1\n");
    desk.shell("cp -R cases/t cases/u").gives(0, &[]);
    for id in ["above", "astray", "untouched"] {
        desk.run(&format!("export student-kit --out class/{id}")).gives(0, &[]);
    }
    hand_in_project(&desk, "above/t", makefile, &[]);
    desk.write("class/above/Makefile", "all:\n\tmake -C t\n");
    hand_in_project(&desk, "astray", makefile, &[]);
    assert_eq!(
        marks(&desk, ["above", "astray", "untouched"]),
        ["graded 10 []", "graded 0 [\"other-attempt\"]", "graded 0 []"]
    );
}

#[test]
fn a_build_that_lacks_a_file_is_held_only_if_there_is_such_a_file_elsewhere() {
    let desk = task_with_a_makefile("");
    let needing = |file: &str| format!("t: {file}\n\tcc -o t *.c\n");
    let plain = TWICE.replace("FACTOR", "2");
    for (id, file) in
        [("above/hw", "../common/own.h"), ("kit", "cases/t/twice.h"), ("lost", "own.h")]
    {
        hand_in_project(&desk, id, &needing(file), &[("twice.c", &plain)]);
    }
    desk.write("class/above/common/own.h", "");
    let held = "graded 5 [\"unseen-build\"]";
    assert_eq!(marks(&desk, ["above", "kit", "lost"]), [held, held, "graded 5 []"]);
}

#[test]
fn staff_can_pick_a_version_that_lies_inside_the_project() {
    let desk = task_with_a_makefile("");
    let makefile = "t:\n\tcc -DFACTOR=2 -o t *.c\n";
    hand_in_project(&desk, "two", makefile, &[("twice.c", "int twice(int n) { return 0; }")]);
    hand_in_project(&desk, "two/final", makefile, &[]);
    assert_eq!(marks(&desk, ["two"]), ["graded 0 []"]);
    desk.write(
        "adjustments.toml",
        "format = 1\n[[adjustment]]\nstudent = \"two\"\nfile = \"final/twice.c\"\nreason = \"r\"\n",
    );
    assert_eq!(marks(&desk, ["two"]), ["graded 10 []"]);
}

#[test]
#[ignore = "needs clang, so .ci/run runs it"]
fn a_makefile_that_asks_for_clang_is_seen_too() {
    let desk = task_with_a_makefile("[marking]\nmemory_penalty = 0.5");
    hand_in_project(&desk, "clang", "t:\n\tclang -Weverything -DFACTOR=2 -o t *.c\n", &[]);
    assert_eq!(marks(&desk, ["clang"]), ["graded 10 []"]);
}

#[test]
fn a_makefile_is_confined_and_a_missing_tool_is_the_machines_fault() {
    let desk = Desk::with_task("[build]\ncommand = \"make\"\nprogram = \"t\"", &[("", "hi\n")]);
    desk.write("class/nosy/t.c", program("", "puts(\"hi\");"));
    let [answer, mark] = ["cases/t/public/all/0.out", "mark"].map(|name| desk.absolute(name));
    desk.write(
        "class/nosy/Makefile",
        format!("t:\n\t! cat {answer}\n\t! touch {mark}\n\tcc -o t t.c\n"),
    );
    assert_eq!(desk.grade_quickly("class").outcome("nosy"), "graded 10");
    assert!(!desk.path("mark").exists());

    desk.edit("cases/t/task.toml", "\"make\"", "\"no-such-tool\"");
    desk.run("grade class --quick").gives(3, &["no-such-tool"]);
}

#[test]
#[ignore = "needs Python, so .ci/run runs it"]
fn the_ending_gives_the_language() {
    for (file, right) in [
        ("t.py", "print(int(input()) * 2)"),
        (
            "t.cpp",
            "#include <cstdio>\nint main() { int n; std::scanf(\"%d\", &n); std::printf(\"%d\\n\", n * 2); }",
        ),
    ] {
        let desk = Desk::with_task(&format!("[submission]\nfile = \"{file}\""), &[("4\n", "8\n")]);
        desk.write(format!("class/right/{file}"), right);
        desk.write(format!("class/wrong/{file}"), right.replace("* 2", "* 3"));
        desk.write(format!("class/broken/{file}"), "def (");
        let graded = desk.grade("class");
        assert_eq!(
            ["right", "wrong", "broken"].map(|id| graded.outcome(id)),
            ["graded 10", "graded 0", "compile-error 0"]
        );
        assert_has(&desk.report("wrong"), &["should be `8` but is `12`"]);
    }
}

#[test]
fn stderr_a_status_alone_and_binary_files_are_judged() {
    let desk = Desk::with_task("", &[]);
    for (name, contents) in [
        ("usage.toml", "status = 1\nstdout = \"any\""),
        ("usage.err", "usage: t FILE\n"),
        ("deep.toml", "run = \"./connect a/b.bin\"\nstdout = \"any\""),
        ("deep.given/a/b.bin", "\0\u{1}\u{2}"),
        ("deep.wanted/a/b.bin", "\0\u{1}\u{2}\u{3}"),
    ] {
        desk.write(format!("cases/t/public/all/{name}"), contents);
    }
    let right = r#"#include <stdio.h>
        int main(int count, char **words) { puts("anything");
            if (count < 2) { fputs("usage: t FILE\n", stderr); return 1; }
            fputc(3, fopen(words[1], "a")); }"#;
    desk.hand_in("right", right);
    desk.hand_in("fails", "int main(void) { return 1; }");
    let graded = desk.grade("class");
    assert_eq!(["right", "fails"].map(|id| graded.outcome(id)), ["graded 10", "graded 0"]);
    assert_has(&desk.report("fails"), &["usage: t FILE", "binary"]);
}
