//! Staff's files in a student's program, and functions that students must do without.

use crate::support::*;

const LARGEST: &str =
    "#include \"largest.h\"\nint largest(int a, int b) { return a > b ? a : b; }\n";
const SETTINGS: &str = "cases/largest/task.toml";

fn course() -> Desk {
    let desk = Desk::new();
    let compile = "[compile]\nprovided = [\"driver.c\", \"largest.h\"]\nforbid = [\"fmax\"]";
    let rest = "[submission]\nfile = \"largest.c\"\n[custom]\nreference = \"solution.c\"\n[[group]]\nname = \"all\"\nmarks = 2";
    desk.write(SETTINGS, format!("format = 1\nrules = \"custom\"\n{compile}\n{rest}\n"));
    desk.write("cases/largest/largest.h", "int largest(int a, int b);\n");
    let main =
        "int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", largest(a, b)); }";
    desk.write(
        "cases/largest/driver.c",
        format!("#include <stdio.h>\n#include \"largest.h\"\n{main}\n"),
    );
    desk.write("cases/largest/solution.c", LARGEST);
    desk.write("cases/largest/public/all/first.txt", "4 3\n");
    desk.write("cases/largest/hidden/all/second.txt", "3 5\n");
    desk
}

#[test]
fn staffs_main_tests_the_students_function_whatever_else_is_handed_in() {
    let desk = course();
    desk.write(
        "class/right/largest.c",
        format!("// fmax is not allowed\n{LARGEST}int main(void) {{ return 9; }}"),
    );
    desk.write("class/right/largest.h", "not C");
    desk.write("class/wrong/largest.c", LARGEST.replace("a > b ? a : b", "a"));
    desk.write(
        "class/banned/largest.c",
        "#include <math.h>\n#define TOP fmax\nint largest(int a, int b) {\n return TOP(a, b); }",
    );
    let graded = desk.grade("class");
    assert_eq!(
        ["right", "wrong", "banned"].map(|id| graded.outcome(id)),
        ["graded 2", "graded 1", "compile-error 0"]
    );
    assert_has(
        &desk.read("reports/students/banned/report.txt"),
        &["largest.c:4", "`fmax` may not be used"],
    );

    desk.edit("cases/largest/driver.c", "largest(a, b)", "largest(b, a)");
    let again = desk.grade("class");
    assert_eq!(verdicts(again.task_of("wrong")), ["pass", "wrong"]);
    assert_eq!(again.task_of("wrong")["cases"][0]["verdict"], "wrong");
    assert_ne!(again.0["tasks"][0]["suite_hash"], graded.0["tasks"][0]["suite_hash"]);
}

#[test]
fn the_model_and_the_kit_get_staffs_files_too() {
    let desk = course();
    desk.run("case verify").gives(0, &["the model gets full marks"]);
    desk.run("case audit").gives(0, &["caught by public cases"]);
    desk.run("export student-kit --out kit").gives(0, &[]);
    desk.write("kit/largest.c", LARGEST);
    desk.shell("cd kit; c4grade check").gives(0, &["Passed 1 of 1"]);
    desk.run("check /bin/true").gives(1, &["needs your source"]);
    desk.edit(SETTINGS, "\"driver.c\"", "\"driver.c\", \"solution.c\"");
    desk.run("export student-kit --out leaky").gives(2, &["the solution"]);
}

#[test]
fn bad_names_are_refused_at_their_line() {
    for (from, to, words) in [
        ("driver.c", "drivr.c", "task.toml:4: there is no file `drivr.c`"),
        ("driver.c", "../driver.c", "task.toml:4: write the names of files"),
        ("fmax", "fmax()", "task.toml:5: write the names of functions"),
    ] {
        let desk = course();
        desk.edit(SETTINGS, from, to);
        desk.run("case list").gives(2, &[words]);
    }
}
