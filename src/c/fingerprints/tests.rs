//! Each disguise leaves all but the verbatim fingerprints as they were.

use super::in_use;
use std::collections::BTreeSet;

const HELPER: &str = "
int longest(int values[], int count) {
    int best = 0;
    int run = 1;
    for (int i = 1; i < count; i++) {
        if (values[i] > values[i - 1] && values[i] % 2 == 0) run += 1;
        else run = 1;
        if (run > best) best = run;
    }
    return best;
}
";

const MAIN: &str = r#"
int main(void) {
    int values[100];
    int count = 0;
    long sum = 0;
    while (count < 100 && scanf("%d", &values[count]) == 1) {
        sum = sum + values[count] * (count + 3);
        count++;
    }
    printf("%d %ld\n", longest(values, count), sum / (count ? count : 1));
    return 0;
}
"#;

/// A short program, for the tests of a class too.
pub fn original() -> String {
    format!("{HELPER}{MAIN}")
}

fn changed(source: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(source.into(), |source, (from, to)| {
        assert!(source.contains(from), "no `{from}` in {source}");
        source.replace(from, to)
    })
}

fn renamed(source: &str) -> String {
    let names = [("longest", "f"), ("values", "xs"), ("count", "n"), ("best", "b"), ("run", "r")];
    changed(source, &names)
}

fn reordered(source: &str) -> String {
    let swaps = [
        ("int best = 0;\n    int run = 1;", "int run, best;\n    run = 1;\n    best = 0;"),
        ("int count = 0;\n    long sum = 0;", "long sum = 0;\n    int count = 0;"),
    ];
    changed(source, &swaps)
}

fn with_dead_code(source: &str) -> String {
    let additions = [
        ("else run = 1;", "else run = 1;\n int spare = run * 7; int more = spare + best; more++;"),
        ("count++;", "if (0) { count = 9; puts(\"never\"); }\n count++;"),
        ("return best;", "while (0) best--;\n return best;\n best = run * run;"),
        ("return 0;", "\n#if 0\n sum = 4;\n#endif\n return 0;"),
    ];
    let unused =
        "int twice(int a) { return a * 2; }\nvoid idle(int a) { while (a) a -= twice(a); }";
    format!("{unused}{}", changed(source, &additions))
}

fn with_while(source: &str) -> String {
    let changes = [
        ("for (int i = 1; i < count; i++) {", "int i = 1;\n while (i < count) {"),
        ("best = run;", "best = run;\n i = i + 1;"),
    ];
    changed(source, &changes)
}

/// The original under every disguise at once.
pub fn disguised() -> String {
    renamed(&with_while(&with_dead_code(&reordered(&format!("{MAIN}{HELPER}")))))
}

fn hashes(files: &[&str]) -> BTreeSet<u64> {
    in_use(files)
        .iter()
        .filter(|each| each.aspect == super::Aspect::Logic)
        .map(|each| each.hash)
        .collect()
}

#[track_caller]
fn assert_same(copy: &str) {
    let expected = hashes(&[&original()]);
    assert!(expected.len() > 40);
    assert_eq!(hashes(&[copy]), expected, "{copy}");
}

#[test]
fn renaming_changes_nothing() {
    assert_same(&renamed(&original()));
}

#[test]
fn the_order_of_functions_statements_and_files_changes_nothing() {
    assert_same(&format!("int longest(int *, int);{MAIN}{HELPER}"));
    assert_same(&reordered(&original()));
    assert_eq!(hashes(&[MAIN, HELPER]), hashes(&[&original()]));
}

#[test]
fn dead_code_and_unused_functions_change_nothing() {
    assert_same(&with_dead_code(&original()));
}

#[test]
fn a_for_loop_is_a_while_loop() {
    assert_same(&with_while(&original()));
}

#[test]
fn other_spellings_change_nothing() {
    let changes = [
        ("run > best", "(best) < run /* so far */"),
        ("run += 1;", "{ ++run; }"),
        ("values[i] % 2 == 0", "0 == values[i] % 2"),
        ("100", "MOST"),
    ];
    assert_same(&format!("#define MOST 100 // values\n{}", changed(&original(), &changes)));
}

#[test]
fn all_the_disguises_together_change_nothing() {
    assert_same(&disguised());
}

#[test]
fn another_use_of_a_variable_or_another_number_shows() {
    for change in [("best = run;", "best = best;"), ("% 2", "% 3")] {
        assert_ne!(hashes(&[&changed(&original(), &[change])]), hashes(&[&original()]));
    }
}

#[test]
fn a_message_with_one_word_changed_still_matches() {
    let [one, edited, other] =
        ["no such column here", "no such column there", "bad move"].map(|text| {
            let all = in_use(&[&format!("int main() {{ puts(\"{text}\"); }}")]);
            all.iter().map(|each| each.hash).collect::<BTreeSet<_>>()
        });
    assert_eq!((&one & &edited).len(), (&one & &other).len() + 2);
}

#[test]
fn a_program_that_does_not_parse_keeps_most() {
    let whole = hashes(&[&original()]);
    for fault in [("int run = 1;", "int run = 1"), ("return best;\n}", "return best;")] {
        let kept = &hashes(&[&changed(&original(), &[fault])]) & &whole;
        assert!(kept.len() * 10 >= whole.len() * 8, "{} of {}", kept.len(), whole.len());
    }
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    let sum = format!("int main() {{ return 1{}; }}", "+1".repeat(20_000));
    let branches = format!("int main() {{ {} return 0; }}", "if (a) ".repeat(5_000));
    assert!(!hashes(&[&sum]).is_empty() && !hashes(&[&branches]).is_empty());
}
