//! Programs that are talked to: by a dialogue, or by a referee.

use crate::support::*;

const ASKS: &str = r#"int n;
do { printf("Height: "); scanf("%d", &n); } while (n < 1);
printf("%d\n", n * 2);"#;

#[test]
fn a_dialogue_is_recorded_and_tells_how_a_program_leaves_it() {
    let desk = Desk::with_task("[custom]\nreference = \"right.c\"", &[]);
    desk.write("cases/t/right.c", program("", ASKS));
    desk.shell("printf -- '-1\\n4\\n' | c4grade case add --dialogue --public --name again")
        .gives(0, &[]);
    assert_eq!(
        desk.read("cases/t/public/all/again.dialogue"),
        "< Height:\n> -1\n< Height:\n> 4\n< 8\n"
    );
    desk.hand_in("right", program("", ASKS));
    desk.hand_in("accepts", program("", &ASKS.replace("n < 1", "0")));
    desk.hand_in("ahead", program("", &ASKS.replace("\"%d\", &n", "\"%d \", &n")));
    desk.hand_in("waits", program("", &format!("{ASKS}\nscanf(\"%d\", &n);")));
    desk.hand_in("empty", "int main(void) { return 0; }");
    let graded = desk.grade("class");
    assert_eq!(graded.outcome("right"), "graded 10");
    for (id, words) in
        [("accepts", "It accepts `-1`"), ("ahead", "waits"), ("waits", "Line"), ("empty", "ends")]
    {
        assert_eq!(graded.outcome(id), "graded 0");
        assert_has(&desk.report(id), &[words]);
    }
}

#[test]
fn whichever_side_goes_wrong_first_decides_and_a_referee_that_fails_is_an_error() {
    let desk = Desk::with_task(
        "[limits]\ncpu_seconds = 0.2\n[custom]\ninteractor = \"referee.c\"",
        &[("7\n", "")],
    );
    let referee = r#"int n; puts("go"); fflush(stdout);
        while (scanf("%d", &n) == 1) { if (n == 13) abort(); if (n) return n == 7 ? 42 : 43; puts("again"); fflush(stdout); }
        return 43;"#;
    desk.write("cases/t/referee.c", program("", referee));
    let students = [
        ("right", "char s[9]; scanf(\"%s\", s); puts(\"7\");", "pass"),
        ("wrong-then-spins", "puts(\"1\"); for (;;);", "wrong"),
        ("right-then-crashes", "puts(\"7\"); abort();", "crash"),
        ("both-wait", "char s[9]; scanf(\"%s%s\", s, s);", "timeout"),
        ("never-listens", "for (;;) puts(\"0\");", "timeout"),
        ("breaks-referee", "puts(\"13\");", "error"),
    ];
    students.iter().for_each(|(id, main, _)| desk.hand_in(id, program("", main)));
    desk.run("grade class --quick").gives(3, &["the referee failed"]);
    let graded = desk.results();
    assert_eq!(students.map(|(id, ..)| verdicts(graded.task_of(id))[0]), students.map(|own| own.2));
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn the_match_gives_part_marks_shows_the_board_and_travels_in_a_kit() {
    let desk = Desk::copy_of("examples/match");
    let graded = desk.grade("class");
    let score = |id| graded.task_of(id)["score"].as_f64().unwrap();
    assert!(score("s01-looks-ahead") > score("s02-leftmost") && score("s04-reads-ahead") == 0.0);
    assert_has(&desk.report("s03-one-based"), &[" 0 1 2 3 4 5 6"]);
    let page = desk.read("reports/students/s03-one-based/report.html");
    assert_has(&page, &["<pre>\n . . . . . . .\n"]);
    let first = desk.files("reports/students");
    desk.grade("class --no-cache");
    assert!(first == desk.files("reports/students"));
    desk.run("export student-kit --out kit").gives(0, &[]);
    desk.shell("cd kit; c4grade check ../class/s04-reads-ahead/player.c").gives(1, &["waits"]);
}
