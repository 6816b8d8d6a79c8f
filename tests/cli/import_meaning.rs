//! An imported case means what its author meant, or is left out.

use crate::support::*;
use serde_json::json;

const SUM: &str = "int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b);";

fn outcomes(desk: &Desk, file: &str, right: &str) -> [String; 2] {
    desk.write(format!("class/right/{file}"), right);
    desk.write(format!("class/empty/{file}"), program("", ""));
    let graded = desk.grade_quickly("class");
    ["right", "empty"].map(|id| graded.outcome(id))
}

#[test]
fn text_from_windows_is_read_as_its_author_meant_and_binary_data_stays_exact() {
    let desk = Desk::new();
    for (name, bytes) in [
        ("1.in", &b"ab\r\n"[..]),
        ("1.out", b"2\r\n"),
        ("1.wanted/copy", b"ab\r\n"),
        ("2.in", b"\xef\xbb\xbfabc\r\n"),
        ("2.out", &utf16("3\r\n")),
        ("3.in", b"\x01\r\n"),
        ("3.out", b"2\n"),
    ] {
        desk.write(format!("size/{name}"), bytes);
    }
    desk.run("import size").gives(0, &["3 cases", "plain line ends: 5 text files"]);
    let body = "char line[9]; fgets(line, 9, stdin); fputs(line, fopen(\"copy\", \"w\"));
                printf(\"%zu\\n\", strlen(line) - 1);";
    assert_eq!(outcomes(&desk, "size.c", &program("", body)), ["graded 10", "graded 0"]);
    desk.write("class/right/size.c", program("", &body.replace("\\n", "")));
    assert_eq!(desk.grade_quickly("class").outcome("right"), "graded 8");
}

#[test]
fn a_side_file_is_carried_over_or_its_test_is_left_out() {
    let desk = Desk::new();
    for stem in ["1", "one", "2", "3", "hidden1", "public1"] {
        desk.write(format!("t/{stem}.in"), stem);
        desk.write(format!("t/{stem}.out"), "x");
    }
    for (name, text) in [
        ("1.run", "./t -n 3"),
        ("one.args", "-n 'a b'\n"),
        ("one.rc", "3\n"),
        ("one.desc", "Counts"),
        ("2.csv", "a,b"),
        ("cmd3.txt", "./t"),
    ] {
        desk.write(format!("t/{name}"), text);
    }
    let left_out = ["1.in, for its 1.run", "2.in, for its 2.csv", "3.in, for its cmd3.txt"];
    desk.run("import t").gives(0, &left_out).gives(0, &["3 cases (2 public, 1 hidden)"]);
    assert_has(&desk.read("cases/t/public/tests/one.toml"), &["[\"-n\", \"a b\"]", "status = 3"]);
    assert!(desk.path("cases/t/hidden/tests/hidden1.in").exists());
}

#[test]
fn classroom_50s_tests_and_names_are_read() {
    let test = |name: &str, more: serde_json::Value| {
        let mut test = json!({ "name": name, "type": "io", "setup": "gcc -o sum sum.c", "run": "./sum", "points": 2 });
        test.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        test
    };
    let tests = json!([
        test("typed", json!({ "input": "1 2", "expected": "3", "comparison": "exact" })),
        test(
            "files",
            json!({ "input-file": "in.txt", "expected-file": "out.txt", "comparison": "included", "failure-details": "none" })
        ),
        test("lines", json!({ "input": "4 4", "expected": "^8$", "comparison": "regex" })),
        test(
            "odd",
            json!({ "input": "1 1", "expected": "2", "comparison": "exact", "env": "A=1" })
        ),
        test("pytest", json!({ "type": "python" })),
    ]);
    for whole in [
        tests.clone(),
        json!({ "schema": "classroom50/tests/v1", "tests": tests, "defaults": { "show-command": true } }),
        json!({ "assignments": [{ "slug": "other", "tests": [] }, { "slug": "sum", "tests": tests }] }),
    ] {
        let desk = Desk::new();
        desk.write("tests.json", whole.to_string());
        desk.write("in.txt", "5 5\n");
        desk.write("out.txt", "10\n");
        let said = ["3 cases (2 public, 1 hidden)", "unknown key `env`", "type `python`"];
        desk.run("import tests.json --task sum").gives(0, &said);
        assert_eq!(outcomes(&desk, "sum.c", &program("", SUM)), ["graded 6", "graded 0"]);
        desk.write("repositories/cs-sum-s-01/sum.c", program("", SUM));
        desk.write(
            "scores.csv",
            "username,datetime\ns-01,2027-03-02T10:00:00Z\ns-01,2027-03-01T10:00:00Z\ns-02,\n",
        );
        let graded = desk.grade_quickly("repositories --roster scores.csv --replace");
        assert_eq!(graded.ids().len(), 2);
        assert_eq!(graded.outcome("s-02"), "missing 0");
    }
}

#[test]
fn a_classroom_workflow_is_read_step_by_step() {
    let step = |grader: &str, with: &str| {
        let with = with.replace("; ", "\n        ");
        format!(
            "    - uses: classroom-resources/autograding-{grader}-grader@v1\n      with:\n        {with}\n"
        )
    };
    let steps = [
        "    - uses: actions/checkout@v4\n    - run: gcc -o sum sum.c\n".to_owned(),
        step(
            "io",
            "test-name: small; command: ./sum; input: 1 2; expected-output: 3; comparison-method: exact; max-score: 4",
        ),
        step("command", "test-name: ends; command: ./sum; max-score: 1"),
        step(
            "io",
            "test-name: set; setup-command: cp a b; command: ./sum; expected-output: 1; max-score: 9",
        ),
    ];
    let desk = Desk::new();
    desk.write(
        "sum/.github/workflows/classroom.yml",
        format!("jobs:\n  tests:\n    steps:\n{}", steps.concat()),
    );
    desk.run("import sum").gives(0, &["3 cases"]);
    assert_eq!(outcomes(&desk, "sum.c", &program("", SUM)), ["graded 5", "graded 1"]);
    desk.run("case verify").gives(0, &["An empty `main` would earn 1 of 14"]);
}
