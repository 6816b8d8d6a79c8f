//! The advice on what real compilers say.

use super::{diagnose, mend};
use crate::c::Sources;
use crate::exec::compile::USUAL_FLAGS;
use crate::exec::tests::EVERY_COMPILER;
use crate::exec::{Executor, Recipe, Role};
use crate::results::Diagnosis;

/// From each compiler, all of which must refuse the program.
fn advice_on(text: &str, flags: &[&str]) -> Vec<Diagnosis> {
    let sources = Sources::of_text("a.c", text);
    let flags: Vec<String> = flags.iter().map(|&flag| flag.into()).collect();
    let each = EVERY_COMPILER.iter().map(|machine| {
        let built = machine.build(&sources, &flags, Role::Student).unwrap();
        assert!(built.runner.is_none(), "{text}");
        diagnose(Some(&sources), &built).unwrap()
    });
    each.collect()
}

#[test]
fn no_compiler_takes_a_const_variable_for_a_constant() {
    for said in advice_on("const int R = 6; int b[R]; int main(void) {}", &USUAL_FLAGS) {
        assert!(said.text.contains("Use #define"), "{}", said.text);
    }
    advice_on(
        "int main(int n, char **v) { const int R = 6; switch (n) { case R:; } }",
        &USUAL_FLAGS,
    );
}

#[test]
fn advice_never_rests_on_the_students_own_words() {
    for text in [
        "#include <stdio.h>\nint main(void) {\nprintf(\"No such file\\n\") /* error, conio.h */\n}",
        "\n\n#error conio.h: No such file or directory",
        "// “quoted”\nchar *s = \"–\";\nint main(void) { return iostream + scanf_s_count; }",
    ] {
        for said in advice_on(text, &USUAL_FLAGS) {
            let advice = &said.text;
            let is_misled =
                ["Windows", "An #include", "curly", "Visual", "C++"].map(|w| advice.contains(w));
            assert_eq!(is_misled, [false; 5], "{advice}");
            assert_eq!(said.line, Some(3), "{advice}");
        }
    }
}

#[test]
fn a_missing_semicolon_is_put_on_the_line_that_lacks_it() {
    for body in [
        "\tputs(\"é\") // why\n\n\treturn 0;",
        "int n = 1\n/* a; */\nreturn n;",
        "int n\nputs(\"\");",
    ] {
        for said in advice_on(
            &format!("int puts(const char *);\nint main(void) {{\n{body}\n}}"),
            &USUAL_FLAGS,
        ) {
            assert_eq!(said.text, "The compiler expected a `;` at the end of line 3.", "{body}");
            assert_eq!(said.line, Some(3));
        }
    }
}

#[test]
fn no_semicolon_is_advised_where_it_would_not_help() {
    for body in
        ["if (n) n++;\nelse (n > 1)\nn--;", "If (n)\nn--;", "whlie (n)\n{ n--; }", "n = 2 n;"]
    {
        for said in advice_on(&format!("int n;\nint main(void) {{\n{body}\n}}"), &USUAL_FLAGS) {
            assert!(!said.text.contains("`;`"), "{}", said.text);
        }
    }
}

#[test]
fn common_errors_and_strict_warnings_get_the_same_words_from_every_compiler() {
    let flags = ["-Wall", "-Werror", "-ansi", "-pedantic"];
    for (body, words) in [
        ("return total;", "Line 3 uses `total`, which is not declared"),
        ("int j; return 0;", "Line 3 declares `j`, which is never used. In this task that warning"),
        (
            "float f; return scanf(\"%d\", &f);",
            "needs `int *`, but what is passed for it is `float *`",
        ),
        ("for (int i = 0; i < 2; i++) {} return 0;", "Line 3 declares a variable inside `for ( )`"),
        ("#error unused variable 'j'", "The compiler stops at line 3"),
    ] {
        let source = format!("#include <stdio.h>\nint main(void) {{\n{body}\n}}\n");
        for said in advice_on(&source, &flags) {
            assert!(said.text.contains(words), "{}", said.text);
        }
    }
}

#[test]
fn a_missing_header_or_function_is_named_by_every_compiler() {
    for (text, advice) in [
        ("#include \"Board.h\"", "There is no `Board.h` here"),
        ("int main(void) { return drop(); }", "`drop` is used, but none of your files defines it"),
        ("int mian(void) { return 0; }", "no function called main"),
    ] {
        for said in advice_on(text, &USUAL_FLAGS) {
            assert!(said.text.contains(advice), "{}", said.text);
        }
    }
}

#[test]
fn a_fault_of_a_declaration_is_put_on_the_line_to_change() {
    for (body, line, words) in [
        (
            "int a = 1;\n\ntotal = a;",
            3,
            "declares variables, but not `total`, which line 5 then uses",
        ),
        ("int a = 1;\nreturn a < MAX;", 1, "a `#define` for `MAX`, which line 4 uses"),
        ("float a = 1;\nreturn a % 2;", 3, "makes `a` a `float`, but the `%` on line 4"),
    ] {
        let sources =
            Sources::of_text("a.c", &format!("#include <stdio.h>\nint main(void) {{\n{body}\n}}"));
        let recipe = Recipe { sources, flags: Vec::new() };
        let machine = &EVERY_COMPILER[0];
        let built = machine.build(&recipe.sources, &[], Role::Student).unwrap();
        let said = mend(machine, &recipe, true, &built.errors[0]).unwrap();
        assert!(said.text.contains(words) && said.text.ends_with("it compiles."), "{}", said.text);
        assert_eq!(said.line, Some(line));
    }
}
