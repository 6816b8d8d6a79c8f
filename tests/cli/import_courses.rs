//! The tests of Unity, OSTEP, UNSW's autotest and VPL, each brought in and graded with.

use crate::support::*;

const ECHO: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    int n;
    if (count > 1) { fprintf(stderr, "no %s\n", words[1]); return 1; }
    scanf("%d", &n); printf("Twice is %d\n", n * 2); return 0; }"#;

/// Of a right program, of one that triples, and of an empty `main`.
fn outcomes(files: &[(&str, &str)], right: &str) -> [String; 3] {
    let desk = Desk::new();
    files.iter().for_each(|(path, text)| desk.write(format!("twice/{path}"), text));
    desk.run("import twice").gives(0, &[]);
    let students = [
        ("right", right),
        ("wrong", &right.replace("* 2", "* 3")),
        ("empty", "int main(void) { return 0; }"),
    ];
    students.iter().for_each(|(id, source)| desk.write(format!("class/{id}/twice.c"), source));
    let graded = desk.grade_quickly("class");
    students.map(|(id, _)| graded.outcome(id))
}

#[test]
fn ostep_compares_both_outputs_and_the_status() {
    let files = [
        ("tests/1.run", "./twice < tests/1.in\n"),
        ("tests/1.in", "4\n"),
        ("tests/1.out", "Twice is 8\n"),
        ("tests/1.err", ""),
        ("tests/1.rc", "0\n"),
        ("tests/2.run", "./twice x\n"),
        ("tests/2.out", ""),
        ("tests/2.err", "no x\n"),
        ("tests/2.rc", "1\n"),
    ];
    assert_eq!(outcomes(&files, ECHO), ["graded 10", "graded 5", "graded 0"]);
}

#[test]
fn unsw_ignores_trailing_space_and_runs_commands() {
    let listing = "files=twice.c\none stdin=\"4\" expected_stdout=\"Twice is 8  \\n\"\n\
                   two command=\"echo 0 | twice\" expected_stdout=\"Twice is 0\\n\"\n";
    assert_eq!(outcomes(&[("tests.txt", listing)], ECHO), ["graded 10", "graded 5", "graded 0"]);
}

#[test]
fn vpl_compares_by_the_shape_of_the_answer() {
    let listing = "case=numbers\ninput=4\noutput=8\ncase=exact\ninput=0\noutput=\"Twice is 0\"\n";
    assert_eq!(
        outcomes(&[("vpl_evaluate.cases", listing)], ECHO),
        ["graded 10", "graded 5", "graded 0"]
    );
}

#[test]
fn a_folder_of_unit_tests_keeps_the_standard_of_its_makefile() {
    let files = [
        (
            "test_twice.c",
            "#include <assert.h>\n#include <stdlib.h>\ntypedef int pid_t[2];\nint twice(int);\n\
          void test_four(void) { assert(twice(4) == 8); }\nvoid test_zero(void) { assert(!twice(0)); }\n",
        ),
        ("twice.c", ""),
        ("makefile", "CFLAGS = -std=c99\n"),
    ];
    assert_eq!(
        outcomes(&files, "int twice(int n) { return n * 2; }"),
        ["graded 10", "graded 5", "graded 0"]
    );
}
