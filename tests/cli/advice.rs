//! The first thing that a student reads is the fault that costs marks, with its cause and its line.

use crate::support::*;
use serde_json::Value;

const EDITS: &str = "[feedback]\nhints = \"edit\"";
const SUMS: [(&str, &str); 4] =
    [("1\n", "1\n"), ("4\n", "10\n"), ("7\n", "28\n"), ("20\n", "210\n")];

/// Prints the sum of the numbers from 1 to the one that it reads.
const SUM: &str = r#"#include <stdio.h>
#include <stdlib.h>
int parts[32];
int sum_to(int n) {
    int i, sum = 0;
    for (i = 1; i <= n; i++) {
        parts[i] = i;
        sum += parts[i];
    }
    return sum;
}
int main(void) {
    int n;
    scanf("%d", &n);
    printf("%d\n", sum_to(n));
    return 0;
}
"#;

fn checked(settings: &str, source: &str) -> Value {
    let desk = Desk::with_task(settings, &SUMS);
    desk.write("t.c", source);
    desk.run("check t.c --json").json()
}

#[track_caller]
fn assert_first(result: &Value, line: u64, words: &[&str]) {
    let first = &result["diagnoses"][0];
    assert_eq!(first["line"], line, "{}", result["diagnoses"]);
    assert_has(&first.to_string(), words);
}

#[test]
fn the_search_survives_an_old_style_definition_and_edits_that_write_far_outside_an_array() {
    let wrong = SUM
        .replace("sum_to(int n) {", "sum_to(n) int n; {")
        .replace("int i, sum = 0;", "int i, far = 40000, back = -9000, sum = 1;")
        .replace("return sum;", "return sum + 0 * far * back;");
    assert_first(&checked(EDITS, &wrong), 5, &["sum = 0"]);
}

#[test]
fn the_search_survives_a_function_that_the_preprocessor_leaves_out() {
    let unused = "#ifdef DEBUG\nint shown(int n) { return n; }\n#endif\nint main";
    assert_first(
        &checked(EDITS, &SUM.replace("int main", unused).replace("<= n", "< n")),
        6,
        &["<= n"],
    );
}

#[test]
fn an_observed_cause_and_its_edit_are_one_item() {
    let result = checked(EDITS, &SUM.replace("&n", "n"));
    assert_first(&result, 14, &["scanf", "&n"]);
    assert_ne!(result["diagnoses"][0]["mistake"], "small-edit");

    let result = checked(EDITS, &SUM.replace("%d\\n", "%d \\n"));
    assert_first(&result, 15, &["trailing-spaces", "\"edit\""]);
}

#[test]
fn with_hints_off_a_cause_is_still_named_but_not_its_line() {
    let endless = SUM.replace("return sum;", "return sum + sum_to(n);");
    let result = checked("[feedback]\nhints = \"off\"", &endless);
    let first = &result["diagnoses"][0];
    assert_has(&first["text"].to_string(), &["calls inside calls"]);
    assert!(first["line"].is_null() && !first.to_string().contains("sum_to(n)"), "{first}");
}

#[test]
fn a_leak_that_costs_nothing_does_not_lead_where_a_hidden_case_fails() {
    let desk = Desk::with_task("", &SUMS);
    desk.write("cases/t/hidden/all/zero.in", "0\n");
    desk.write("cases/t/hidden/all/zero.out", "none\n");
    desk.write(
        "class/s1/connect.c",
        SUM.replace("int n;", "int n; char *lost = malloc(9); lost = NULL;"),
    );
    desk.grade("class");
    let report = desk.read("reports/students/s1/report.txt");
    let first = report.lines().find(|line| line.contains("Look at this first")).expect(&report);
    assert!(first.contains("hidden") && report.contains("9 bytes"), "{report}");
}

#[test]
fn staff_get_the_kind_of_an_edit() {
    let desk = Desk::with_task("", &SUMS);
    desk.write("class/s1/connect.c", SUM.replace("i <= n", "i < n"));
    assert_has(
        &desk.grade("class").task_of("s1")["diagnoses"][0]["kind"].to_string(),
        &["comparison"],
    );
    assert!(!desk.read("reports/index.html").contains("small-edit"));
}

#[test]
fn a_slip_that_stops_the_build_is_named_on_its_line() {
    for (right, slip, line, words) in [
        ("printf(", "prinft(", 15, "`printf`"),
        ("sum_to(n))", "sumTo(n))", 15, "`sum_to`"),
        ("main(void) {", "main(void); {", 12, "`;`"),
        ("#include <stdlib.h>", "include <stdlib.h>", 2, "`#`"),
        ("sum_to(n));", "sum_to(n);", 15, "`)`"),
        ("    return 0;\n}", "    return 0;\n}\n}", 18, "`}`"),
    ] {
        assert_first(&checked("", &SUM.replace(right, slip)), line, &[words, "it compiles"]);
    }
    let defined = SUM.replace("#include <stdlib.h>", "#define MOST 32;").replace("[32]", "[MOST]");
    assert_first(&checked("", &defined), 2, &["#define", "it compiles"]);
}

#[test]
fn a_typed_input_can_come_with_its_answer() {
    let desk = Desk::with_task("", &SUMS);
    desk.write("t.c", SUM.replace("i <= n", "i < n"));
    desk.write("three", "3\n");
    desk.run(r"check t.c --input three --answer 6\n").gives(1, &["wrong"]);
    desk.write("t.c", SUM);
    desk.run(r"check t.c --input three --answer 6\n").gives(0, &[]);
}
