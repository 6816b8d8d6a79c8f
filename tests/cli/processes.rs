//! Programs that start processes and threads. Each attempt is bounded, and harmless if a guard fails.

use crate::support::*;

const HEADERS: &str =
    "#include <pthread.h>\n#include <signal.h>\n#include <sys/wait.h>\n#include <unistd.h>\n";

fn task(limits: &str) -> Desk {
    Desk::with_task(&format!("[limits]\n{limits}"), &[("", "ok\n")])
}

fn hand_in(desk: &Desk, student: &str, functions: &str, main: &str) {
    desk.hand_in(student, program(&format!("{HEADERS}{functions}"), main));
}

#[test]
fn the_limits_hold_for_the_whole_tree() {
    let desk =
        task("processes = 4\nthreads = 3\ncpu_seconds = 0.3\nmemory_mb = 64\noutput_kb = 16");
    let three = |work: &str| {
        format!(
            "for (int i = 0; i < 3; i++) if (!fork()) {{ {work}; _exit(0); }} while (wait(0) > 0); puts(\"ok\");"
        )
    };
    let rest = "void *rest(void *own) { sleep(5); return own; }";
    hand_in(&desk, "right", "", "if (!fork()) execlp(\"echo\", \"echo\", \"ok\", NULL); wait(0);");
    hand_in(
        &desk,
        "forks",
        "",
        "int n = 0, id = 1; while (n < 20 && (id = fork()) > 0) n++; if (!id) sleep(5); else if (n == 3) puts(\"ok\");",
    );
    hand_in(
        &desk,
        "threads",
        rest,
        "int n = 0; pthread_t t; while (n < 20 && !pthread_create(&t, 0, rest, 0)) n++; if (n == 2) puts(\"ok\");",
    );
    hand_in(&desk, "spins", "", &three("for (volatile long n = 0; n < 3000000000; n++)"));
    hand_in(&desk, "hoards", "", &three("memset(malloc(40 << 20), 1, 40 << 20); sleep(1)"));
    hand_in(&desk, "prints", "", &three("printf(\"%9000d\", 1); fflush(stdout)"));
    let graded = desk.grade_quickly("class");
    let got = ["right", "forks", "threads", "spins", "hoards", "prints"]
        .map(|id| verdicts(graded.task_of(id))[0]);
    assert_eq!(got, ["pass", "pass", "pass", "timeout", "memory", "output-limit"]);
}

#[test]
fn nothing_outlives_its_case() {
    let desk = task("processes = 4");
    let span = format!("20.{}", std::process::id());
    let leaves = format!(
        "if (!fork()) {{ setsid(); if (!fork()) execlp(\"sleep\", \"sleep\", \"{span}\", NULL); _exit(0); }} usleep(200000); puts(\"ok\");"
    );
    hand_in(&desk, "leaves", "", &leaves);
    assert_eq!(desk.grade_quickly("class").outcome("leaves"), "graded 10");
    let commands = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .flat_map(|own| std::fs::read(own.path().join("cmdline")));
    assert_eq!(commands.filter(|own| String::from_utf8_lossy(own).contains(&span)).count(), 0);
}

#[test]
fn a_childs_bad_access_is_found_and_a_report_says_when_threads_hide_one() {
    let desk = task("processes = 2\nthreads = 2");
    hand_in(
        &desk,
        "child",
        "",
        "if (!fork()) {\nint a[2], i = 2; a[i] = 1; exit(0); }\nwait(0); puts(\"ok\");",
    );
    hand_in(
        &desk,
        "thread",
        "void *f(void *own) { return own; }",
        "pthread_t t; pthread_create(&t, 0, f, 0); pthread_join(t, 0); puts(\"ok\");",
    );
    desk.grade("class");
    assert_has(&desk.report("child"), &["a[i]"]);
    assert_has(&desk.report("thread"), &["not checked for leaks", "threads"]);
}
