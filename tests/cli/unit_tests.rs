//! Cases that are functions in a file of C.

use crate::support::*;

const TESTS: &str = "#include <assert.h>\nint twice(int);\nint half(int);\n\
    void test_twice(void) { assert(twice(4) == 8); }\nvoid test_half(void) { assert(half(4) == 2); }\n";
const SECRET: &str = "#include <assert.h>\nint twice(int);\n\
    void test_large(void) { int whisper = 70707; assert(twice(whisper) == 141414); }\n";
const HALF: &str = "int half(int n) { return n / 2; }\n";

fn task() -> Desk {
    let desk = Desk::with_task("", &[]);
    desk.write("cases/t/public/all/sums.c", TESTS);
    desk.write("cases/t/hidden/all/secret.c", SECRET);
    desk
}

#[test]
fn a_test_passes_only_by_returning_and_a_missing_function_costs_only_its_own() {
    let desk = task();
    let twice = |body: &str| {
        format!("#include <stdio.h>\n#include <stdlib.h>\nint twice(int n) {{\n {body} }}\n")
    };
    desk.hand_in(
        "right",
        twice("puts(\"FAIL\"); return n * 2;") + HALF + "int main(void) { return 1; }",
    );
    desk.hand_in("exits", twice("exit(0);") + HALF);
    desk.hand_in("partial", twice("return n * 2;"));
    desk.hand_in("wrong", twice("return n * 3;") + HALF);
    desk.hand_in("empty", "int main(void) { return 0; }");
    let graded = desk.grade("class");
    let scores = ["right", "exits", "partial", "wrong", "empty"].map(|id| graded.outcome(id));
    assert_eq!(scores, ["graded 10", "graded 3.33", "graded 6.67", "graded 3.33", "graded 0"]);
    assert_has(&desk.report("wrong"), &["twice(4) == 8", "12", "Line 4 of connect.c"]);
    assert_has(&desk.report("partial"), &["`half`"]);
    assert_eq!(["partial", "empty"].map(|id| graded.task_of(id)["held"].to_string()), ["[]"; 2]);
}

#[test]
fn the_c_library_does_not_stand_in_for_a_function_that_the_student_must_write() {
    let desk = Desk::with_task("[compile]\nprovided = [\"own.h\"]", &[]);
    desk.write("cases/t/own.h", "unsigned long strlen(const char *);\n");
    desk.write(
        "cases/t/public/all/own.c",
        "#include <assert.h>\n#include \"own.h\"\nint abs(int);\n\
         void test_length(void) { assert(strlen(\"abc\") == 3); }\n\
         void test_size(void) { assert(abs(-3) == 3); }\n",
    );
    let length = "unsigned long strlen(const char *s) { return *s ? 1 + strlen(s + 1) : 0; }\n";
    let by_macro = "#define SIZE(name) int name(int n) { return n < 0 ? -n : n; }\nSIZE(abs)\n";
    desk.hand_in("right", format!("{length}{by_macro}"));
    desk.hand_in("wrong", format!("{length}int abs(int n) {{ return n; }}"));
    // Only the compiler knows the type of `fabs`, and the array keeps the source in the link.
    desk.hand_in("half", "int abs(int n) { char unused[99999]; return fabs(n); }");
    desk.hand_in("empty", "int main(void) { return 0; }");
    let graded = desk.grade("class");
    let scores = ["right", "wrong", "half", "empty"].map(|id| graded.outcome(id));
    assert_eq!(scores, ["graded 10", "graded 5", "graded 5", "graded 0"]);
    // Staff may have meant the library's `strlen`, unless their starter code begins one.
    assert_eq!(graded.task_of("wrong")["held"].to_string(), "[]");
    assert_eq!(graded.task_of("half")["held"].to_string(), "[\"unseen-build\"]");
    desk.write("cases/t/connect.c", "unsigned long strlen(const char *s) { return 0; }\n");
    desk.edit(
        "cases/t/task.toml",
        "[compile]",
        "[submission]\nstarter = [\"connect.c\"]\n[compile]",
    );
    assert_eq!(desk.grade_quickly("class").task_of("half")["held"].to_string(), "[]");
}

#[test]
fn hidden_tests_reach_neither_the_kit_nor_a_report() {
    let desk = task();
    desk.hand_in("wrong", format!("int twice(int n) {{ return n < 9 ? n * 2 : 0; }}\n{HALF}"));
    desk.hand_in("clashes", format!("int test_large, whisper;\n{HALF}"));
    desk.grade("class");
    desk.run("export student-kit --out kit").gives(0, &[]);
    for (name, bytes) in [desk.files("kit"), desk.files("reports/students/wrong")].concat() {
        let text = String::from_utf8_lossy(&bytes);
        assert!(!text.contains("whisper") && !text.contains("70707"), "{name}");
    }
    assert!(
        !desk.report("clashes").contains("70707") && !desk.report("clashes").contains("secret")
    );
    desk.shell("cd kit; c4grade check ../class/wrong/connect.c").gives(0, &["Passed 2 of 2"]);
}

#[test]
fn the_audit_mutates_the_model_of_a_task_of_unit_tests() {
    let desk = task();
    desk.write("model.c", format!("int twice(int n) {{ return n * 2; }}\n{HALF}"));
    desk.run("case audit --task t --model model.c")
        .gives(0, &["caught by public cases", "could not be tried further"]);
}
