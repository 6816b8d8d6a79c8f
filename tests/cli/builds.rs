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
    desk.shell("cp class/s01-right/* kit; cd kit; c4grade check --quick").gives(0, &["Passed"]);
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
