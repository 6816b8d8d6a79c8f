//! What the monitor sees: faults that the cases do not show, and the line at which a failure shows.

use crate::support::*;
use serde_json::Value;

/// Line 1 of each program.
const HEADERS: &str = "#include \"all.h\"\n";

/// A task whose one case has the input `3` and the answer `ok 3`.
fn desk_with(settings: &str) -> Desk {
    let desk = Desk::new();
    let group = "[[group]]\nname = 'all'\nmarks = 10";
    let limits = "[limits]\ncpu_seconds = 0.1";
    desk.write(
        "cases/ok/task.toml",
        format!("format = 1\nrules = 'custom'\n{settings}\n{limits}\n{group}"),
    );
    desk.write("cases/ok/public/all/one.txt", "3\n");
    desk.write("cases/ok/public/all/one.ans", "ok 3\n");
    desk
}

fn write_program(desk: &Desk, folder: &str, source: &str) {
    let names =
        ["assert", "ctype", "setjmp", "stdarg", "stddef", "stdio", "stdlib", "string", "unistd"];
    let headers = names.map(|name| format!("#include <{name}.h>\n")).concat();
    desk.write(format!("{folder}/all.h"), headers + "#define OK printf(\"ok %d\\n\", 3)\n");
    desk.write(format!("{folder}/connect.c"), format!("{HEADERS}{source}\n"));
}

/// A program, and its first diagnosis after any edit. That is at the line that has `/*!*/`.
struct Sample {
    source: &'static str,
    mistake: &'static str,
    words: &'static str,
}

const fn sample(mistake: &'static str, words: &'static str, source: &'static str) -> Sample {
    Sample { source, mistake, words }
}

/// The compilers take turns, unless `C4GRADE_TEST_COMPILERS` names some to try on every sample.
fn assert_diagnosed(samples: &[Sample], verdict: Option<&str>) {
    let named = std::env::var("C4GRADE_TEST_COMPILERS").unwrap_or_default();
    let usual = if which::which("clang").is_ok() { "cc clang" } else { "cc" };
    let compilers: Vec<&str> = if named.is_empty() { usual } else { &named }.split(' ').collect();
    for (turn, compiler) in compilers.iter().enumerate() {
        let desk = desk_with("");
        let step = if named.is_empty() { compilers.len() } else { 1 };
        let own: Vec<_> = samples.iter().enumerate().skip(turn % step).step_by(step).collect();
        for (index, sample) in &own {
            write_program(&desk, &format!("class/s{index}"), sample.source);
        }
        let graded = desk.grade(&format!("class --cc {compiler}"));
        for (index, sample) in own {
            let result = graded.task_of(&format!("s{index}"));
            let mut all = result["diagnoses"].as_array().unwrap().iter();
            let said = all.find(|said| said["mistake"] != "small-edit").unwrap_or(&Value::Null);
            let line = sample.source.lines().position(|line| line.contains("/*!*/")).unwrap() + 2;
            let is_right = said["mistake"] == sample.mistake
                && said["line"] == line
                && said["text"].as_str().unwrap().contains(sample.words)
                && verdict.is_none_or(|verdict| verdicts(result) == [verdict]);
            assert!(is_right, "{compiler}, {:?}: {said}\n{}", verdicts(result), sample.source);
        }
    }
}

#[rustfmt::skip]
#[test]
fn a_passing_program_is_told_of_its_fault() {
    assert_diagnosed(&[
        sample("unset-variable", "`sum` before it has been given a value (line 2 declares",
            "int main(void) { int n, sum; scanf(\"%d\", &n);\nsum += n; /*!*/\nprintf(\"ok %d\\n\", sum); }"),
        sample("unset-variable", "uses `n` before it has been given a value (it comes from `p`, on line 3)",
            "struct p { float x, y; }; void f(float n) { if (n < 1) OK; } /*!*/\nint main(void) { struct p p, q; p.x = 1; q = p; f(q.y); }"),
        sample("unset-variable", "never set (it comes from `word`",
            "int main(void) { char word[9]; word[0] = 'o'; word[1] = 'k';\nprintf(\"%s 3\\n\", word); } /*!*/"),
        sample("unset-variable", "`p->next` before it has been given a value (it comes from malloc on line 2",
            "struct n { struct n *next; }; int main(void) { struct n *p = malloc(sizeof *p);\nif (!p->next) OK; /*!*/\nfree(p); }"),
        sample("unset-variable", "declares `c`",
            "int main(void) { int a, b = 0;\nchar c; /*!*/\nint wide = c; a = b; printf(\"ok %d\\n\", wide + 3 + a); }"),
        sample("memory-leak", "for `lost` that is lost and never freed (24 bytes in 3 blocks)",
            "int main(void) { char *kept = malloc(1); for (int i = 0; i < 3; i++) {\nchar *lost = malloc(8); /*!*/\n*lost = 0; } free(kept); OK; }"),
        sample("memory-error", "index 3 of the array `grid[0]`, where only 0 to 2 exist",
            "int grid[2][3]; int main(void) { int n; scanf(\"%d\", &n);\ngrid[0][n] = 1; /*!*/\nOK; }"),
        sample("memory-error", "index 3 of `v`, where only 0 to 2 exist",
            "void f(int *v) { v[3] = 1; } /*!*/\nint main(void) { int *v = calloc(3, sizeof *v); f(v); free(v); OK; }"),
        sample("memory-error", "outside a block from malloc on line 2, `copy`, which has only 2 bytes",
            "int main(void) { char *copy = malloc(strlen(\"ok\"));\nstrcpy(copy, \"ok\"); /*!*/\nfree(copy); OK; }"),
        sample("memory-error", "goes outside an array: ",
            "void f(int *v) { *(v + 4) = 1; } /*!*/\nint main(void) { int n = 4, v[n]; f(v); OK; }"),
        sample("memory-error", "uses memory that line 2 freed",
            "int main(void) { long *p = calloc(4, 8); free(p);\nif (*p != 7) OK; } /*!*/"),
    ], Some("pass"));
}

#[rustfmt::skip]
#[test]
fn a_failure_is_put_at_its_line() {
    assert_diagnosed(&[
        sample("first-wrong-output", "prints the first wrong character of the output (in a call from line 4)",
            "#define PUT(c) putchar(c)\nvoid digit(int n) { PUT('0' + n); } /*!*/\nint main(void) { fputs(\"ok\", stdout); fwrite(\" \", 1, 1, stdout); digit(4);\nputs(\"\"); }"),
        sample("first-wrong-output", "first wrong character",
            "int main(void) {\nprintf(\" 4\"); /*!*/\nwrite(1, \"ok\", 2);\nputs(\"\"); }"),
        sample("first-wrong-output", "is the last to print",
            "main() {\nputs(\"ok\"); /*!*/\nreturn 0; }"),
        sample("first-wrong-output", "where the program ends, with nothing in the output",
            "int main(void) { if (getchar())\nexit(0); /*!*/\nOK; }"),
        sample("trailing-spaces", "ends in a space",
            "int main(void) { printf(\"ok 3\");\nputchar(' '); /*!*/\nputs(\"\"); }"),
        sample("endless-loop", "still going round",
            "int main(void) { int n = 0; for (int i = 0; i < 2; i++)\nwhile (n < 5) /*!*/\nfor (int j = 0; j < 9; j++) n *= 2; }"),
        sample("endless-loop", "when the output grew too long",
            "int main(void) {\ndo /*!*/\nOK; while (1); }"),
        sample("memory-error", "divides by zero, as `(n - 3)` is 0",
            "int main(void) { int n; scanf(\"%d\", &n);\nreturn 6 / (n - 3); } /*!*/"),
        sample("memory-error", "a pointer that is NULL, `p`",
            "int main(void) { struct { int n; } *p = NULL;\nreturn p->n; } /*!*/"),
        sample("memory-error", "runs out of stack",
            "int f(int n) { int m = n + 1;\nreturn f(m) + 1; } /*!*/\nint main(void) { return f(0); }"),
    ], None);
}

/// Each habit here could be taken for a fault.
const SOUND: &str = r#"
typedef unsigned long word;
struct node { struct node *next; unsigned flag : 1; int unused; char name[]; };
static struct node *kept;
static char *late;
static jmp_buf back;
static int write_count, open;
static void ignore(int value) { (void)value; }
static void tidy(void) { free(late); }
static void jump(void) { char local[40] = ""; longjmp(back, 1 + local[0]); }
static int sum(int count, ...) {
    va_list rest; int total = 0;
    va_start(rest, count);
    while (count--) total += va_arg(rest, int);
    va_end(rest);
    return total;
}
static void release(void *block, void (*with)(void *)) { with(block); }
int main(void) {
    int n, got = scanf("%d", &n), missing, copy, grid[2][3], (*end)[3] = &grid[2], *last = &grid[1][3];
    register int i;
    unsigned bits;
    struct { int set, unset; } half, whole;
    char mark = (char)0xC1, letters[2] = {'o', 'k'}, *on_stack = (char *)malloc(4);
    if (scanf("%d", &missing) == 1) n = missing;
    copy = missing; ignore(copy); half.set = got; whole = half;
    bits &= ~1u; bits |= 2;
    for (i = 0; i < 3; i++) grid[1][i] = (n) * (i) / (word)(got) + isdigit('1' + i);
    kept = (struct node *)malloc(offsetof(struct node, name) + 4);
    kept->flag = 1; kept->next = (struct node *)malloc(1); strcpy(kept->name, "abc");
    late = (char *)realloc(NULL, 1); atexit(tidy); release(malloc(1), free);
    setvbuf(stdout, (char *)malloc(99), _IOFBF, 99);
    fputs("unclosed", fopen("file", "w"));
    if (!setjmp(back)) jump();
    assert(last[-1] && end != grid && kept->flag && kept->name[2] && (bits & 2) && on_stack);
    printf("%.2s %d\n", letters, sum(2, whole.set, 2) + write_count + open + (mark > 0));
    exit(0);
}"#;

#[test]
fn a_sound_program_is_not_accused_and_is_known_to_have_been_checked() {
    let named = std::env::var("C4GRADE_TEST_COMPILERS").unwrap_or("cc clang".into());
    for compiler in named.split(' ').filter(|name| which::which(name).is_ok()) {
        let desk = desk_with("[marking]\nmemory_penalty = 0.5\n[compile]\nflags = ['-ansi', '-w']");
        write_program(&desk, ".", SOUND);
        let result = desk.run(&format!("check --json --cc {compiler}")).gives(0, &[]).json();
        assert_eq!(format!("{} {}", result["diagnoses"], result["flags"]), "[] []", "{compiler}");
    }
}

#[test]
fn a_block_that_only_a_thread_local_variable_holds_is_no_leak() {
    let desk = desk_with("[marking]\nmemory_penalty = 0.5");
    write_program(&desk, ".", "__thread char *kept; int main(void) { kept = malloc(1); OK; }");
    let result = desk.run("check --json").gives(0, &[]).json();
    assert_eq!(format!("{} {}", result["diagnoses"], result["flags"]), "[] []");
}

const LEAKS: &str = "int main(void) { char *p = (char *)malloc(1); *p = 0; OK; return 0; }";

#[test]
fn a_fault_costs_marks_only_under_a_penalty_and_then_the_same_if_quick() {
    let desk = desk_with("");
    write_program(&desk, ".", LEAKS);
    desk.run("check").gives(0, &["never freed"]);

    let strict = "[compile]\nflags = ['-ansi', '-pedantic', '-Wall', '-Wextra', '-Werror', '-O2']";
    let desk = desk_with(&format!("[marking]\nmemory_penalty = 0.25\n{strict}"));
    write_program(&desk, ".", LEAKS);
    desk.run("check --quick").gives(1, &["never freed", "costs 25%"]);
    write_program(&desk, "class/leaks", LEAKS);
    write_program(
        &desk,
        "class/unseen",
        "int main(void) { OK; fflush(stdout); { extern long syscall(long, ...); syscall(SYS_exit, 0); } return 0; }",
    );
    desk.edit("class/unseen/all.h", "#define OK", "#include <sys/syscall.h>\n#define OK");
    let graded = desk.grade("class");
    assert_eq!(graded.outcome("leaks"), "graded 7.5");
    assert_eq!(graded.task_of("leaks")["parts"]["memory"], -2.5);
    assert_eq!(graded.outcome("unseen"), "graded 10");
    assert_has(&graded.task_of("unseen")["flags"].to_string(), &["could not be checked"]);
}

fn place(said: &Value) -> String {
    format!("{} {}:{}", said["mistake"], said["file"], said["line"]).replace('"', "")
}

#[test]
fn staffs_code_is_never_blamed_and_hidden_cases_never_speak() {
    let desk = desk_with("[compile]\nprovided = ['driver.c']");
    let driver = "#include <stdio.h>\n#include <stdlib.h>\nint same(int);\n\
        int main(void) { int *n = malloc(4); scanf(\"%d\", n); printf(\"ok %d\\n\", same(*n)); }";
    desk.write("cases/ok/driver.c", driver);
    desk.write("cases/ok/hidden/all/two.txt", "5\n");
    desk.write("cases/ok/hidden/all/two.ans", "ok 5\n");
    write_program(&desk, "class/secret", "int v[4];\nint same(int n) { v[n] = 0; return n; }");
    write_program(&desk, "class/wrong", "int same(int n) { n++;\nreturn n; }\nint main(void) {}");
    let graded = desk.grade("class");
    assert_eq!(graded.task_of("secret")["diagnoses"].to_string(), "[]");
    let said = graded.task_of("wrong")["diagnoses"].as_array().unwrap();
    assert_eq!(place(said.last().unwrap()), "first-wrong-output connect.c:3");
}

#[test]
fn a_wanted_file_and_an_exit_status_have_their_lines_too() {
    let desk = desk_with("");
    desk.write("cases/ok/public/all/one.toml", "status = 2");
    desk.write("cases/ok/public/all/one.wanted/log", "ab");
    let start = "int main(void) { FILE *log = fopen(\"log\", \"w\"); OK; fputc('a', log);\n";
    write_program(&desk, "class/file", &format!("{start}fprintf(log, \"xyz\");\nreturn 2; }}"));
    write_program(
        &desk,
        "class/status",
        &format!("{start}fputc('b', log);\nreturn log == NULL; }}"),
    );
    let graded = desk.grade("class");
    for (id, line) in [("file", 3), ("status", 4)] {
        let said = graded.task_of(id)["diagnoses"].as_array().unwrap().last().unwrap();
        assert_eq!(place(said), format!("first-wrong-output connect.c:{line}"));
    }
}
