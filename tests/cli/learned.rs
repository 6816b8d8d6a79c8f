//! New inputs for a task with no generator: the audit, and `new`.

use crate::support::*;

const LARGEST: &str = r#"int n, x, most; scanf("%d", &n);
for (int i = 0; i < n; i++) { scanf("%d", &x); if (i == 0 || x > most) most = x; }
printf("%d\n", most);"#;

fn largest(from: &str, to: &str, student: usize) -> String {
    program(&format!("int student = {student};"), &LARGEST.replace(from, to))
}

fn from_zero(student: usize) -> String {
    largest("i == 0 || x > most", "(i == 0 && (most = 0)) || x > most", student)
}

/// With four right programs.
fn task(settings: &str) -> Desk {
    let cases = [("3\n1 5 2\n", ""), ("1\n9\n", ""), ("4\n-7 3 3 8\n", "")];
    let desk = Desk::with_task(&format!("[custom]\nreference = \"right.c\"\n{settings}"), &cases);
    desk.write("cases/t/right.c", program("", LARGEST));
    (0..4).for_each(|student| desk.hand_in(&format!("right-{student}"), largest("", "", student)));
    desk
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn a_wrong_program_that_passes_is_found_and_only_it_loses_marks() {
    let desk = task("");
    desk.hand_in("from-zero", from_zero(0));
    let command = "c4grade case audit --task t --against class";
    desk.run("grade class")
        .gives(0, &["1 of the 5 programs that pass every case disagree", command]);
    let wanted = [
        "A times B (-7 to 9)",
        "Proposed case 1",
        "  input     1\n            -1\n",
        "full marks from from-zero\n",
    ];
    assert!(
        !desk.shell(&format!("{command} --search 100")).gives(1, &wanted).stdout.contains("case 2")
    );
    desk.shell(&format!("{command} --search 100 --add")).gives(0, &["Added"]);
    let graded = desk.grade_quickly("class");
    assert_eq!(["from-zero", "right-0"].map(|id| graded.outcome(id)), ["graded 7.5", "graded 10"]);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn an_input_is_not_proposed_where_the_class_or_the_validator_is_against_it() {
    let desk = task("");
    (0..3).for_each(|student| desk.hand_in(&format!("from-zero-{student}"), from_zero(student)));
    let audit = "case audit --against class --search 100 --add";
    desk.run(audit).gives(0, &["the class is split"]);
    desk.shell("rm -r class/from-zero-*").gives(0, &[]);
    desk.write("cases/t/right.c", from_zero(9));
    desk.run(audit).gives(0, &["The reference may be wrong"]);
    assert!(!desk.path("cases/t/hidden").exists());

    let desk = task("input_validator = \"valid.c\"");
    let valid = r#"int n, x, any = 0; scanf("%d", &n);
        for (int i = 0; i < n; i++) { scanf("%d", &x); any |= x > 0; if (x > 500) return 1; } return !any;"#;
    desk.write("cases/t/valid.c", program("", valid));
    desk.hand_in("from-zero", from_zero(0));
    desk.hand_in("small", largest("most = x", "most = (char)x", 0));
    desk.run("case audit --against class --search 200")
        .gives(1, &["full marks from small\n", "     1 pass every case, but"]);
}

#[test]
fn an_input_on_which_the_reference_has_a_fault_is_never_used() {
    let desk = Desk::with_task(
        "[custom]\nreference = \"right.c\"",
        &[("0 3\n", ""), ("3 0\n", ""), ("1 1\n", "")],
    );
    let sum = |size| {
        program(
            &format!("int table[{size}] = {{1, 2, 3, 4}};"),
            "int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", table[a + b]);",
        )
    };
    desk.write(
        "cases/t/right.c",
        sum(4).replace("int main", "int after[4] = {9, 9, 9, 9};\nint main"),
    );
    desk.hand_in("roomy", sum(8));
    desk.run("case audit --against class --search 50").gives(0, &["     0 pass every case, but"]);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn a_task_is_grown_from_a_solution_and_two_samples() {
    let desk = Desk::new();
    desk.write("solution.c", program("", LARGEST));
    desk.write("small.txt", "1\r\n-5\r\n");
    desk.write("large.txt", "5\n3 9 0 9 4");
    desk.write("broken.c", "oops");
    desk.run("new most --from broken.c small.txt").gives(2, &["broken.c", "does not compile"]);
    assert!(!desk.path("cases").exists());
    let command = "new most --from solution.c small.txt large.txt";
    desk.run(command).gives(0, &["2 public cases and 8 hidden", "A (1 to 5)", "To look over"]);
    desk.run(command).gives(2, &["exists already"]);
    desk.run("case verify").gives(0, &["the model gets full marks"]);
    desk.write("class/right/most.c", largest("x > most", "x >= most", 0));
    desk.write("class/last/most.c", largest("i == 0 || x > most", "1", 0));
    desk.write("class/empty/most.c", "int main(void) { return 0; }");
    let graded = desk.grade_quickly("class");
    assert_eq!(["right", "empty"].map(|id| graded.outcome(id)), ["graded 10", "graded 0"]);
    assert_ne!(graded.outcome("last"), "graded 10");
    desk.run("export student-kit").gives(0, &[]);
}
