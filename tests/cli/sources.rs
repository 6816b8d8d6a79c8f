//! What a source file can be.

use crate::support::*;

#[test]
fn old_style_c_and_any_usual_encoding_build() {
    let desk = Desk::with_small_suite("");
    let old = "typedef int bool;\nhalf(n) { return abs(n) / 2; }\nread_on() { char line[9]; gets(line); }\n\
               double sqrt(double); double root(double x) { return sqrt(x); }\n";
    desk.hand_in("old-style", format!("{old}{REPLAY}"));
    desk.hand_in("crlf-bom", format!("\u{feff}{}", REPLAY.replace('\n', "\r\n")));
    desk.hand_in("utf-16", utf16(&format!("// é\r\n{REPLAY}")));
    desk.hand_in("latin-1", [b"/* caf\xe9 */\n", REPLAY.as_bytes()].concat());
    desk.hand_in("gbk", [b"// \xc4\xe3\xba\xc3\n", REPLAY.as_bytes()].concat());
    desk.hand_in(
        "big5",
        [b"// \xa5\x5c\nint kept;\nint *use = &kept;\n", REPLAY.as_bytes()].concat(),
    );
    desk.hand_in("own-header", "#include \"parts/all.h\"\n");
    desk.write("class/own-header/parts/all.h", "#include \"game.c\"\n");
    desk.write("class/own-header/parts/game.c", REPLAY);
    let graded = desk.grade("class");
    graded.ids().iter().for_each(|id| assert_eq!(graded.outcome(id), "graded 10", "{id}"));
    assert_has(
        &desk.read("reports/students/old-style/report.txt"),
        &["Compiler messages", "implicit"],
    );
}

#[test]
fn what_cannot_compile_gets_a_plain_hint() {
    let desk = Desk::with_small_suite("");
    let main =
        |body: &str| format!("#include <stdio.h>\nint main(void) {{ {body}; }}").into_bytes();
    let sources: [(&str, Vec<u8>, &str); 10] = [
        ("conio", b"#include <conio.h>".into(), "only on Windows"),
        ("windows", b"#include <windows.h>".into(), "only on Windows"),
        ("scanf-s", main("int n; scanf_s(\"%d\", &n)"), "Visual Studio"),
        ("curly", main("puts(“hi”)"), "Line 2 has curly quotes"),
        ("curly-1252", b"int main(void) { puts(\x93hi\x94); }".into(), "curly quotes"),
        ("no-main", b"int mian(void) { return 0; }".into(), "no function called main"),
        ("empty", Vec::new(), "is empty"),
        ("word", zipped(&[("word/document.xml", b"")]), "Word document"),
        ("executable", std::fs::read("/bin/true").unwrap(), "compiled Linux executable"),
        (
            "endless-macro",
            b"#define A(x) x x x x x x x x x x\nchar *s = A(A(A(A(A(A(A(A(A(\"x\")))))))));".into(),
            "",
        ),
    ];
    sources.iter().for_each(|(id, source, _)| desk.hand_in(id, source));
    let graded = desk.grade("class");
    for (id, _, hint) in sources {
        assert_eq!(graded.outcome(id), "compile-error 0", "{id}");
        assert_has(&desk.read(&format!("reports/students/{id}/report.txt")), &[hint]);
    }
}

#[test]
fn the_compiler_reaches_no_case_no_other_student_and_no_endless_file() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("victim", format!("#warning PRIVATE\n{REPLAY}"));
    desk.write("note.h", "PRIVATE words");
    let case = desk.absolute("cases/replay/hidden/draws/secret-draw.txt");
    let include = |path: &str| format!("#include \"{path}\"\n");
    let attempts = [
        ("absolute", include(&desk.absolute("class/victim/connect.c"))),
        ("relative", include("../victim/connect.c")),
        ("home", include(&desk.absolute("note.h"))),
        ("case", format!("int moves[] = {{\n{}}};\n{REPLAY}", include(&case))),
        ("incbin", format!("__asm__(\".incbin \\\"{case}\\\"\");\n{REPLAY}")),
        ("endless", include("/dev/zero")),
        ("linked", include("theirs.h")),
    ];
    attempts.iter().for_each(|(id, source)| desk.hand_in(id, source));
    std::os::unix::fs::symlink("../victim/connect.c", desk.path("class/linked/theirs.h")).unwrap();
    let graded = desk.grade("class");
    for (id, _) in attempts {
        assert_eq!(graded.outcome(id), "compile-error 0", "{id}");
        let report = desk.read(&format!("reports/students/{id}/report.txt"));
        assert!(!report.contains("PRIVATE") && !report.contains("| 7"), "{report}");
    }
}

#[test]
fn a_student_cannot_make_a_compile_error_pass_for_the_machines_failure() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("error", "#error No space left on device");
    desk.hand_in("assembler", r#"__asm__(".error \"No space left on device\"");"#);
    desk.hand_in("line", "#line 1 \"cc1\"\nvoid f(void) __attribute__((error(\"\\ncc1: fatal error: No space left on device\"))); int main(void) { f(); }");
    let graded = desk.grade("class");
    graded.ids().iter().for_each(|id| assert_eq!(graded.outcome(id), "compile-error 0", "{id}"));
}

#[test]
fn a_ready_executable_runs_only_when_allowed_and_where_there_is_no_source() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("both", NO_DIAGONALS);
    desk.write("class/garbage/connect", "not a program");
    desk.write("class/ready/notes.md", "");
    for student in ["both", "ready"] {
        desk.compile(&project("reference/c/replay/connect.c"), &format!("class/{student}/connect"));
    }
    desk.run("grade class").gives(0, &["--allow-executables"]);
    assert_eq!(desk.results().outcome("ready"), "missing 0");
    let graded = desk.grade("class --allow-executables");
    assert_eq!(
        ["both", "garbage", "ready"].map(|id| graded.outcome(id)),
        ["graded 7", "compile-error 0", "graded 10"]
    );
    desk.run("check class/ready/connect").gives(0, &["Passed 2 of 2"]);
}

#[test]
fn check_and_grade_find_a_header_above_the_source_or_in_other_capitals() {
    let desk = Desk::with_small_suite("");
    desk.write("class/a/src/connect.c", "#include \"../x.h\"\n");
    desk.write("class/a/x.h", "#include \"src/board.h\"\n");
    desk.write("class/a/src/Board.h", REPLAY);
    desk.run("check class/a/src/connect.c").gives(0, &["Passed 2 of 2"]);
    assert_eq!(desk.grade("class").outcome("a"), "graded 10");

    desk.hand_in("copier", "#include \"../tidy/connect.c\"");
    desk.hand_in("tidy", REPLAY);
    desk.run("check class/copier/connect.c").gives(1, &["There is no `../tidy/connect.c` here"]);
}
