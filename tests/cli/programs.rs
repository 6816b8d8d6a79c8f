//! What a program can do, and the verdict that it must get.

use crate::support::*;

/// Grades a `main` with this body, and checks its verdicts and words in its text report.
#[track_caller]
fn assert_graded(settings: &str, body: &str, expected: &[&str], words: &[&str]) -> Desk {
    assert_graded_with("class --quick", settings, body, expected, words)
}

/// The same for words that only the search for causes gives.
#[track_caller]
fn assert_explained(body: &str, expected: &[&str], words: &[&str]) -> Desk {
    assert_graded_with("class", "", body, expected, words)
}

#[track_caller]
fn assert_graded_with(
    arguments: &str,
    settings: &str,
    body: &str,
    expected: &[&str],
    words: &[&str],
) -> Desk {
    let desk = Desk::with_small_suite(settings);
    desk.hand_in("a", around_solution(body));
    let graded = desk.grade(arguments);
    assert_eq!(
        verdicts(graded.task_of("a")),
        expected,
        "{body}\n{:#}",
        graded.task_of("a")["failures"]
    );
    assert_has(&desk.read("reports/students/a/report.txt"), words);
    desk
}

const SHORT: &str = "[limits]\ncpu_seconds = 0.2\nwait_seconds = 0.2";

#[test]
fn stray_bytes_and_markup_are_shown_escaped_in_every_report() {
    let desk = assert_explained(
        r#"fwrite("\xff\0\x1b[2J<script>", 1, 14, stdout)"#,
        &["wrong"],
        &[r"\xFF\x00\x1B[2J<script>"],
    );
    for (name, bytes) in desk.files("reports").into_iter().filter(|file| !file.0.starts_with('.')) {
        let text = String::from_utf8(bytes).unwrap();
        assert!(!text.contains(['\0', '\x1b']), "{name}");
        assert!(!name.ends_with(".html") || !text.contains("2J<script>"), "{name}");
    }
}

#[test]
fn a_prompt_is_wrong_and_named_as_extra_text() {
    assert_explained(
        r#"printf("Moves: "); solve()"#,
        &["wrong"],
        &["right answer is there", "`Moves:`"],
    );
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn floods_hit_the_output_limit_and_keep_their_start() {
    let flood = |to: &str| {
        format!(r#"FILE *to = {to}; for (int i = 0; i < 999999; i++) fputs("flood flood\n", to)"#)
    };
    let desk =
        assert_explained(&flood("stdout"), &["output-limit"], &["flood flood", "more than 256 KB"]);
    assert!(desk.read("reports/results.json").len() < 50_000);
    assert_graded("", &flood("stderr"), &["output-limit"], &["flood flood"]);
    assert_graded("", &flood(r#"fopen("big", "w")"#), &["output-limit"], &[]);
    let many = r#"char name[9]; for (int i = 0; i < 3000; i++) { sprintf(name, "%d", i); FILE *f = fopen(name, "w"); if (f) fclose(f); } solve()"#;
    assert_graded("", many, &["output-limit"], &["over 100 files"]);
    let rewrites = r#"static char block[1 << 17]; FILE *f = fopen("same", "w"); for (;; rewind(f)) fwrite(block, 1, sizeof block, f)"#;
    assert_graded("", rewrites, &["output-limit"], &[]);
}

#[test]
fn a_right_answer_does_not_excuse_what_follows_it() {
    assert_graded("", "solve(); fflush(stdout); *(volatile int *)0 = 1", &["crash"], &["SIGSEGV"]);
    assert_graded(
        SHORT,
        "solve(); fflush(stdout); for (volatile long i = 0; i < 9e9; i++)",
        &["timeout"],
        &["Still computing"],
    );
}

#[test]
fn a_crash_names_its_signal_and_why_output_was_lost() {
    assert_explained("solve(); *(volatile int *)0 = 1", &["crash"], &["SIGSEGV", "buffer"]);
    assert_graded("", "abort()", &["crash"], &["It crashed"]);
}

#[test]
fn sleeping_times_out_as_waiting() {
    assert_graded(SHORT, "sleep(60)", &["timeout"], &["waiting, not computing"]);
    assert_graded("", "usleep(100000); solve()", &["pass"], &[]);
}

#[test]
fn too_much_memory_is_not_mistaken_for_a_crash() {
    let small = "[limits]\nmemory_mb = 32";
    assert_graded(
        small,
        "char *p = malloc(64 << 20); memset(p, 1, 64 << 20); solve(); return !p[9]",
        &["memory"],
        &["32 MB"],
    );
    assert_graded(small, "volatile char *p = malloc(900 << 20); p[0] = 1; solve()", &["pass"], &[]);
}

#[test]
fn habits_from_other_systems_pass() {
    for body in [
        "solve(); getchar()",
        r#"system("cls"); solve(); system("pause")"#,
        r#"fputs("thinking\n", stderr); solve()"#,
        "solve(); fflush(stdout); if (fork() == 0) { setsid(); sleep(20); }",
    ] {
        assert_graded("", body, &["pass"], &[]);
    }
}

#[test]
fn an_exit_status_is_a_note_unless_a_setting_makes_it_a_failure() {
    assert_graded("", "solve(); return 1", &["pass"], &["status other than 0"]);
    assert_graded(
        "[marking]\nrequire_exit_zero = true",
        "solve(); return 1",
        &["crash"],
        &["status 1"],
    );
}

#[test]
fn a_programs_own_files_work_and_no_later_case_sees_them() {
    let body = r#"if (fopen("scratch", "r") || !fopen("connect1.txt", "r+")) return 1; solve();
        fputs("9", fopen("connect1.txt", "w")); fputs("x", fopen("scratch", "w"))"#;
    assert_graded("", body, &["pass"], &[]);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn reading_the_wrong_place_is_named() {
    let desk = Desk::new();
    desk.hand_in("stdin", REPLAY.replace(r#"fopen("connect1.txt", "r")"#, "stdin"));
    desk.hand_in(
        "path",
        REPLAY.replace(r#"fopen("connect1.txt""#, r#"fopen("C:\\lab\\connect1.txt""#),
    );
    desk.grade("class");
    assert_has(&desk.read("reports/students/stdin/report.txt"), &["reads from the keyboard"]);
    assert_has(&desk.read("reports/students/path/report.txt"), &[r"opens `C:\lab\connect1.txt`"]);
}

#[test]
fn leaving_a_large_stdin_unread_gets_an_ordinary_verdict() {
    let desk = Desk::new();
    desk.write(
        "cases/big/task.toml",
        "format = 1\nrules = \"custom\"\n[[group]]\nname = \"all\"\nmarks = 1",
    );
    desk.write("cases/big/public/all/big.txt", "1\n".repeat(1 << 20));
    desk.write("cases/big/public/all/big.ans", "ok\n");
    desk.hand_in("a", "int main(void) { puts(\"ok\"); }");
    assert_eq!(desk.grade("class").outcome("a"), "graded 1");
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn many_more_jobs_than_cores_change_no_verdict() {
    let desk = Desk::with_small_suite("");
    let jobs = (8 * std::thread::available_parallelism().unwrap().get()).min(64);
    for student in 0..jobs / 4 {
        let busy = format!("long clock(void); while (clock() < 300000 + {student}); solve()");
        desk.hand_in(&format!("s{student}"), around_solution(&busy));
    }
    let graded = desk.grade(&format!("class --jobs {jobs}"));
    graded.ids().iter().for_each(|id| assert_eq!(graded.outcome(id), "graded 10"));
}

#[test]
fn a_variable_with_no_value_is_the_same_in_every_run() {
    let desk = Desk::with_small_suite("");
    let body = "unsigned stray[2000], sum = 0; for (int i = 0; i < 2000; i++) sum |= stray[i]; if (!sum) solve()";
    desk.hand_in("a", around_solution(body));
    assert_eq!(desk.grade("class").outcome("a"), "graded 10");
}
