use super::*;

/// Compiles every `.c` file.
fn gathered(files: &[(&str, &str)]) -> Sources {
    let paths: Vec<String> = files.iter().map(|&(path, _)| path.into()).collect();
    let units: Vec<String> = paths.iter().filter(|path| path.ends_with(".c")).cloned().collect();
    Sources::gather(&units, &paths, &|wanted| {
        files.iter().find(|(path, _)| *path == wanted).map(|&(_, text)| text.into())
    })
}

#[track_caller]
fn assert_exits_with(status: i32, sources: &Sources) {
    for machine in EVERY_COMPILER.iter() {
        let run = runner(machine, sources).run(&Job::default(), Limits::USUAL).unwrap();
        assert_eq!(run.end, End::Exited(status), "{}", version(machine));
    }
}

/// What each compiler makes of a program that none may build.
#[track_caller]
fn failures(sources: &Sources) -> Vec<Built> {
    let builds: Vec<Built> = EVERY_COMPILER.iter().map(|machine| build(machine, sources)).collect();
    assert!(builds.iter().all(|built| built.runner.is_none()), "{}", sources.text());
    builds
}

#[test]
fn several_files_build_with_headers_spelt_as_windows_allows() {
    let includes =
        "#include \"../x.h\"\n#include \"../Inc/Board.h\"\n#include \"..\\inc\\board.h\"";
    let main = format!("{includes}\nint main(void) {{ return X + seven(); }}");
    assert_exits_with(
        8,
        &gathered(&[
            ("lab/src/main.c", &main),
            ("lab/-seven.c", "int seven(void) { return 7; }"),
            ("lab/x.h", "#define X 1"),
            ("lab/inc/board.h", "#pragma once\nstruct board { int n; };\nint seven(void);"),
        ]),
    );
}

#[test]
fn staffs_main_and_header_win_over_the_students() {
    let student = gathered(&[
        (
            "add.c",
            "#include \"add.h\"\nint add(int n) { return n + STEP; }\nint main(void) { return 1; }",
        ),
        ("add.h", "#define STEP 100"),
    ]);
    let provided = [
        ("test.c".into(), "#include \"add.h\"\nint main(void) { return add(3); }".into()),
        ("add.h".into(), "#define STEP 2\nint add(int);".into()),
    ];
    assert_exits_with(5, &student.with_provided(&provided));
}

fn under_ban(files: &[(&str, &str)]) -> Sources {
    let header = "#include <stdlib.h>\n#define SORT(a) qsort(a, 0, 1, order)\n\
                  static int order(const void *a, const void *b) { return a != b; }\n\
                  static void tidy(int *a) { qsort(a, 0, 1, order); }\n";
    let names = ["qsort", "puts", "scanf", "isdigit", "assert", "strlen"].map(String::from);
    gathered(files).with_provided(&[("staff.h".into(), header.into())]).forbidding(&names)
}

#[test]
fn each_real_use_of_a_forbidden_function_is_named_with_its_line() {
    let source = "#include <assert.h>\n#include <ctype.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
        #include \"own.h\"\n#define GLUE(a, b) a##b\nint main(void) { int n;\n\
        GLUE(sc, anf)(\"%d\", &n);\nvoid *sort = (void *)qsort;\nassert(sort);\nreturn isdigit(n); }";
    let header = "#include <string.h>\nstatic int three(void) { return strlen(\"abc\"); }";
    for built in failures(&under_ban(&[("a.c", source), ("own.h", header)])) {
        let errors: Vec<&str> = built.messages.lines().filter(|l| l.contains("error")).collect();
        let expected = [
            "a.c:8: error: `scanf`",
            "a.c:9: error: `qsort`",
            "a.c:10: error: `assert`",
            "a.c:11: error: `isdigit`",
            "own.h:2: error: `strlen`",
        ];
        assert_eq!(errors, expected.map(|start| format!("{start} may not be used in this task")));
        assert_eq!(built.first_error().as_deref(), Some(errors[0]));
    }
}

#[test]
fn what_only_looks_like_a_use_of_a_forbidden_function_builds() {
    let source = "#include <stdio.h>\n#include \"staff.h\"\n#define UNUSED(s) puts(s)\n\
        int isdigit(int);\n#if 0\nqsort(a); assert(a);\n#endif\n\
        int main(void) { int a[1], strlen = 4; /* qsort(a) */ printf(\"qsort(a)\\n\");\n\
        SORT(a); tidy(a); return strlen + isdigit('x'); }";
    let own = "int isdigit(int c) { return c >= '0' && c <= '9'; }";
    assert_exits_with(4, &under_ban(&[("a.c", source), ("own.c", own)]));
}

#[test]
fn every_compiler_takes_old_style_c_even_with_no_flags() {
    let source = program(
        "typedef int bool;\nint add();\nhalf(n) { if (n < 0) return; return abs(n) / 2; }\n\
         void none(void) { return 1; }\nint main() { int *p = 0, n = p; char *c = &n;\n\
         int (*f)(char *) = none; return add(half(8), 1); }\nint add(int a, int b) { return a + b; }",
    );
    for machine in EVERY_COMPILER.iter() {
        let built = machine.build(&source, &[], Role::Student).unwrap();
        let runner = built.runner.unwrap_or_else(|| panic!("{}", built.messages));
        assert_eq!(runner.run(&Job::default(), Limits::USUAL).unwrap().end, End::Exited(5));
    }
}

#[test]
fn the_first_error_is_shown_first_however_many_warnings_precede_it() {
    let warnings = "scanf(\"%s\", &error);\n".repeat(300);
    let source =
        format!("#include <stdio.h>\nint main(void) {{ char error[9];\n{warnings}n = 1; }}");
    for built in failures(&program(&source)) {
        let first_error = built.first_error().unwrap();
        assert!(first_error.starts_with("a.c:303:") && first_error.contains("undeclared"));
        assert!(built.messages.lines().take(2).any(|line| line == first_error));
    }
}

#[test]
fn an_array_too_large_to_build_is_called_that() {
    for text in [
        "int big[10000000] = {1}; int main(void) { return big[5]; }",
        "int a[600000000], b[600000000]; int main(void) { return a[5] + b[5]; }",
    ] {
        for built in failures(&program(text)) {
            let account = built.account();
            assert!(account.contains("too large") && !account.contains("internal"), "{account}");
        }
    }
}

#[test]
fn a_sanitizer_among_the_tasks_flags_works() {
    let flags = ["-fsanitize=address,undefined".to_owned()];
    let source = program(
        "#include <stdlib.h>\n#include <string.h>\nint main(int n, char **v) {\n\
         for (int i = 0; i < 80; i++) free(memset(malloc(1 << 20), 1, 1 << 20));\n\
         char *volatile p = calloc(1, 1); return p[n - 1]; }",
    );
    MACHINE.prove_compiler(&flags).unwrap();
    let runner = MACHINE.build(&source, &flags, Role::Student).unwrap().runner.unwrap();
    let limits = Limits { memory: 8 << 20, ..Limits::USUAL };
    assert_eq!(runner.run(&Job::default(), limits).unwrap().end, End::Exited(0));
    let overrun = Job { arguments: vec!["one too far".into()], ..Job::default() };
    assert_eq!(runner.run(&overrun, limits).unwrap().end, End::Signalled(libc::SIGABRT));
}
