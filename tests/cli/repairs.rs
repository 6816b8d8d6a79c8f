//! A small edit is found, is real, and is told only as far as the task allows.

use crate::support::*;
use serde_json::Value;

const STRICT: &str =
    "[compile]\nflags = [\"-Wall\", \"-Wextra\", \"-Werror\", \"-ansi\", \"-pedantic\"]";

/// Prints the sum of the numbers from 1 to the one that it reads.
const SUM: &str = r#"#include <stdio.h>
int main(void) {
    int n, i, sum = 0;
    scanf("%d", &n);
    for (i = 1; i <= n; i++) {
        sum += i;
    }
    printf("Sum: %d\n", sum);
    return 0;
}
"#;

fn with_task(settings: &str) -> Desk {
    let desk = Desk::new();
    let group = "[[group]]\nname = \"all\"\nmarks = 1";
    desk.write(
        "cases/sum/task.toml",
        format!("format = 1\nrules = \"custom\"\n{settings}\n{group}"),
    );
    desk
}

fn add_case(desk: &Desk, name: &str, input: &str, answer: &str) {
    desk.write(format!("cases/sum/{name}.in"), input);
    desk.write(format!("cases/sum/{name}.out"), answer);
}

fn with_sums(settings: &str) -> Desk {
    let desk = with_task(settings);
    for n in [1, 4, 7, 20] {
        add_case(
            &desk,
            &format!("public/all/{n}"),
            &format!("{n}\n"),
            &format!("Sum: {}\n", n * (n + 1) / 2),
        );
    }
    desk
}

fn edits(result: &Value) -> Vec<&Value> {
    let all = result["diagnoses"].as_array().unwrap().iter();
    all.filter(|said| said["mistake"] == "small-edit" || said["edit"].is_string()).collect()
}

fn lines(result: &Value) -> Vec<u64> {
    edits(result).iter().map(|said| said["line"].as_u64().unwrap()).collect()
}

#[test]
fn faults_of_logic_and_of_text_are_mended_together() {
    assert_mended_together("cc");
}

#[test]
#[ignore = "needs clang, so .ci/run runs it"]
fn faults_of_logic_and_of_text_are_mended_together_under_clang() {
    assert_mended_together("clang");
}

fn assert_mended_together(compiler: &str) {
    let desk = with_sums(STRICT);
    let wrong = SUM.replace("i <= n", "i < n").replace("Sum: %d\\n", "sum = %d");
    desk.hand_in("s1", wrong.replace("    scanf", "    puts(\"How many?\");\n    scanf"));
    let graded = desk.grade(&format!("class --cc {compiler} --replace"));
    let result = graded.task_of("s1");
    assert_eq!(lines(result), [4, 6, 9], "{result}");
    assert_has(
        &result["diagnoses"][0].to_string(),
        &["Together, 3 small changes", "Remove line 4, `puts"],
    );
    assert_has(&edits(result)[1]["edit"].to_string(), &["to `for (i = 1; i <= n; i++) {`"]);
}

#[test]
fn a_student_gets_the_line_and_only_on_request_the_edit() {
    let desk = with_sums("");
    desk.write("connect.c", SUM.replace("sum += i", "sum = i"));
    let result = desk.run("check --json").json();
    assert_eq!(lines(&result), [6]);
    assert_has(&result["diagnoses"][0]["text"].to_string(), &["`sum = i;`", "operators"]);
    assert!(!result.to_string().contains("sum += i"));
    desk.edit("cases/sum/task.toml", "[[group]]", "[feedback]\nhints = \"edit\"\n[[group]]");
    desk.run("check").gives(1, &["change `sum = i;` to `sum += i;`"]);
}

#[test]
fn a_crash_and_an_endless_loop_are_mended_and_a_regrade_does_nothing() {
    let desk = with_sums("[limits]\ncpu_seconds = 0.1");
    desk.hand_in("crash", SUM.replace("&n", "n"));
    desk.hand_in("loop", SUM.replace("i <= n; i++", "i <= n; n++"));
    let first = desk.grade("class");
    assert_eq!([lines(first.task_of("crash")), lines(first.task_of("loop"))], [[4], [5]]);
    desk.run("grade class").gives(0, &["Made 0 builds and 0 runs"]);
    assert_eq!(desk.results().0["students"], first.0["students"]);
}

#[test]
fn a_hidden_case_neither_starts_a_search_nor_chooses_an_edit() {
    let desk = with_sums("");
    add_case(&desk, "hidden/all/odd", "50\n", "none\n");
    desk.hand_in("right", SUM);
    desk.hand_in("wrong", SUM.replace("i <= n", "i < n"));
    let graded = desk.grade("class");
    assert_eq!([lines(graded.task_of("right")), lines(graded.task_of("wrong"))], [vec![], vec![5]]);
}

#[test]
fn with_one_case_the_answer_is_not_written_into_the_program() {
    let desk = with_task("");
    add_case(&desk, "public/all/one", "4\n", "Sum: 10\n");
    let start = "#include <stdio.h>\nint main(void) {\n";
    desk.hand_in("text", format!("{start}puts(\"Sum: 9\");\n}}"));
    desk.hand_in("number", format!("{start}printf(\"Sum: %d\\n\", 9);\n}}"));
    let graded = desk.grade("class");
    assert!(edits(graded.task_of("text")).is_empty() && edits(graded.task_of("number")).is_empty());
}

#[test]
fn only_the_students_file_is_edited_in_a_program_with_arguments_and_files() {
    let desk = with_task(
        "[submission]\nfiles = [\"*.c\"]\n[compile]\nprovided = [\"driver.c\"]\nforbid = [\"qsort\"]",
    );
    desk.write(
        "cases/sum/driver.c",
        r#"#include <stdio.h>
        int larger(int, int);
        int best;
        int main(int argc, char **argv) {
            FILE *in = fopen(argv[argc - 1], "r");
            for (int n; fscanf(in, "%d", &n) == 1;) best = larger(best, n);
            fprintf(fopen("best.txt", "w"), "%d\n", best);
        }"#,
    );
    for (name, numbers, best) in [("a", "3 9 4", "9\n"), ("b", "5 1", "5\n"), ("c", "2 7", "7\n")] {
        add_case(&desk, &format!("public/all/{name}"), "", "");
        desk.write(format!("cases/sum/public/all/{name}.toml"), "args = [\"data/n.txt\"]");
        desk.write(format!("cases/sum/public/all/{name}.given/data/n.txt"), numbers);
        desk.write(format!("cases/sum/public/all/{name}.wanted/best.txt"), best);
    }
    desk.write(
        "class/s1/larger.c",
        "int is_above(int, int);\nint larger(int a, int b) { return is_above(a, b) ? a : b; }\n",
    );
    desk.write("class/s1/order.c", "int is_above(int a, int b) {\n    struct { int n; } one = {a}, copy = one; return copy.n < b;\n}\n");
    let graded = desk.grade("class");
    let result = graded.task_of("s1");
    assert_eq!(lines(result), [2], "{result}");
    assert_eq!(edits(result)[0]["file"], "order.c");
}

#[test]
fn a_known_mistake_stays_first_and_gains_its_line() {
    let desk = Desk::new();
    let wrong = REPLAY.replace("row >= 0 &&", "row > 0 &&");
    let line = wrong.lines().position(|line| line.contains("row > 0")).unwrap() as u64 + 1;
    desk.write("connect.c", wrong);
    let result = desk.run("check --task replay --json").json();
    assert_eq!(result["diagnoses"][0]["mistake"], "misses-top-edge");
    assert_eq!(result["diagnoses"][0]["line"], line);
    assert_has(&result["diagnoses"][0]["text"].to_string(), &["generated inputs"]);
}

const LIST: &str = r#"#include <stdlib.h>
struct node { int value; struct node *next; };
struct node *push(struct node *list, int value) {
    struct node *new = malloc(sizeof *new);
    new->value = value;
    new->next = list;
    return new;
}
int first(struct node *list) {
    if (list == NULL) return -1;
    return list->value;
}
int length(struct node *list) {
    return list ? 1 + length(list->next) : 0;
}
"#;

#[test]
fn under_unit_tests_a_fault_in_a_list_is_put_where_it_was_made() {
    let desk = with_task("");
    desk.write(
        "cases/sum/public/all/list.c",
        "#include <assert.h>
        struct node *push(struct node *, int); int first(struct node *); int length(struct node *);
        static struct node *list;
        void test_empty(void) { assert(first(0) == -1 && length(0) == 0); }
        void test_one(void) { list = push(0, 7); assert(first(list) == 7 && length(list) == 1); }
        void test_two(void) { list = push(push(0, 7), 8); assert(first(list) == 8 && length(list) == 2); }",
    );
    let faults = [
        ("unset", "    new->value = value;\n", "", 5, "add the line `new->value = value;`"),
        ("null", "    if (list == NULL) return -1;\n", "", 10, "`if (list == NULL) return -1;`"),
        ("constant", "1 + length", "2 + length", 14, "1 + length"),
    ];
    for (id, right, wrong, ..) in faults {
        desk.hand_in(id, LIST.replace(right, wrong));
    }
    let graded = desk.grade("class");
    for (id, _, _, line, edit) in faults {
        let first = &graded.task_of(id)["diagnoses"][0];
        assert_eq!(first["line"], line, "{first}");
        assert_has(&first["edit"].to_string(), &[edit]);
        let mistakes = strings(&graded.task_of(id)["diagnoses"], "mistake");
        assert!(!mistakes[1..].contains(&mistakes[0]), "{mistakes:?}");
    }
}

#[test]
fn with_no_edit_the_wrong_value_is_traced_to_the_lines_that_made_it() {
    let desk = with_sums("");
    desk.write(
        "connect.c",
        SUM.replace("sum += i;", "sum = sum * sum * 77 % 1234 + 999 % (i + 50);"),
    );
    desk.run("check").gives(1, &["come from lines 3, 6"]);
}

#[test]
fn an_edit_that_is_one_of_many_to_pass_a_single_case_gives_only_its_line() {
    let desk = with_task("");
    add_case(&desk, "public/all/one", "", "The total of all the parts comes to 46\n");
    let parts = String::from_iter((1..=9).map(|part| format!("sum += {part};\n")));
    desk.write(
        "connect.c",
        program(
            "",
            &format!(
                r#"int sum = 0; {parts} printf("The total of all the parts comes to %d\n", sum);"#
            ),
        ),
    );
    let result = desk.run("check --json").json();
    assert!(edits(&result).is_empty(), "{result}");
    assert_eq!(result["diagnoses"][0]["mistake"], "likely-line");
}
