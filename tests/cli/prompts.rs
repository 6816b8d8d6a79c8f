//! A prompt is what a program writes just before it reads, with nothing from its input in it.

use crate::support::*;

const IGNORED: &str = "[compare]\nignore = [\"prompts\"]\n[custom]\nreference = \"reference.c\"";

/// The reference is the first of the `right` bodies of `main`.
fn judge(inputs: &[&str], right: &[String], wrong: &[String]) -> Desk {
    let desk = Desk::with_task(IGNORED, &Vec::from_iter(inputs.iter().map(|&input| (input, ""))));
    desk.write("cases/t/reference.c", program("", &right[0]));
    for (kind, bodies) in [("right", right), ("wrong", wrong)] {
        for (number, body) in bodies.iter().enumerate() {
            desk.hand_in(&format!("{kind}-{number}"), program("", body));
        }
    }
    desk.hand_in("wrong-empty", program("", ""));
    let graded = desk.grade_quickly("class");
    for id in graded.ids() {
        assert_eq!(graded.outcome(id) == "graded 10", id.starts_with("right"), "{id}");
    }
    desk
}

#[test]
fn any_prompt_passes_and_a_running_total_does_not() {
    let sum = |first: &str, each: &str, label: &str| {
        format!(
            "int n, x, sum = 0; printf(\"{first}\"); scanf(\"%d\", &n);
             for (int i = 1; i <= n; i++) {{ printf({each}); scanf(\"%d\", &x); sum += x; }}
             printf(\"{label}: %d\\n\", sum);"
        )
    };
    let right = [
        sum("Count: ", "\"Next: \"", "Sum"),
        sum("", "\"\"", "Sum"),
        sum("> ", "\"n = \"", "Sum"),
        sum("Welcome\\n\\nHow many\\n", "\"Type one\\n\"", "Sum"),
        sum("请输入：", "\"Continue? (y/n) \"", "\\nSum"),
        sum("Enter 2 numbers: ", "\"Number %d: \", i", "Sum"),
    ];
    let wrong = [
        sum("Count: ", "\"\"", "Total"),
        sum("", "\"\"", "Here: Sum"),
        sum("", "\"%d\\n\", sum", "Sum"),
        sum("", "\"so far %d: \", sum", "Sum"),
    ];
    let desk = judge(&["3\n1 2 3\n", "2\n40\n9\n"], &right, &wrong);
    desk.run("export student-kit --out kit").gives(0, &[]);
    desk.run("check class/right-4/connect.c --cases kit").gives(0, &["Passed 2 of 2"]);
    desk.run("case verify").gives(0, &["An empty `main` would earn 0 of 10"]);
}

#[test]
fn what_is_echoed_from_the_input_is_no_prompt() {
    let lines = |body: &str| format!("char line[99]; while (fgets(line, 99, stdin)) {{ {body} }}");
    let last = "fputs(strrchr(line, ':') + 1, stdout);";
    let right = [lines(last), lines(&format!("{last} printf(\"Next? \");"))];
    let wrong = [
        lines("fputs(line, stdout);"),
        lines(&format!("fputs(line, stdout); {last}")),
        "for (int c; (c = getchar()) != EOF;) putchar(c);".into(),
    ];
    judge(&["id:staff:sh\nb:c:zsh\n"], &right, &wrong);
}

#[test]
fn a_fixed_answer_between_two_reads_is_no_prompt() {
    let each = |prompt: &str, body: &str| {
        format!("int n; while (printf(\"{prompt}\"), scanf(\"%d\", &n) == 1) {{ {body} }}")
    };
    let parity = "puts(n % 2 ? \"odd\" : \"even\");";
    let right = [each("", parity), each("Number\\n", parity), each("> ", parity)];
    let wrong = [each("", "puts(\"odd\");"), each("> ", &format!("{parity} puts(\"odd\");"))];
    judge(&["1\n2\n", "4\n"], &right, &wrong);
}
