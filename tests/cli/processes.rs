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

#[test]
fn pipes_semaphores_and_a_childs_signal_cost_a_right_program_nothing() {
    let desk = task("processes = 4\noutput_kb = 16");
    desk.write("cases/t/public/all/0.toml", "status = 143");
    let ends =
        "int id = fork(); if (!id) { sleep(5); _exit(0); } kill(id, SIGTERM); waitpid(id, &id, 0);
        puts(\"ok\"); return 128 + WTERMSIG(id);";
    let pipes = "static char all[20 << 20]; int ends[2]; pipe(ends);
        if (!fork()) { usleep(20000); _exit(0); }
        if (!fork()) { close(ends[1]); usleep(50000); while (read(ends[0], all, 1 << 16) > 0); _exit(0); }
        if (write(ends[1], all, sizeof all) != sizeof all) return 1;
        usleep(20000);";
    let shares = "sem_t *done = sem_open(\"/done\", O_CREAT, 0600, 0);
        int file = shm_open(\"/box\", O_CREAT | O_RDWR, 0600); ftruncate(file, 4);
        int *box = mmap(0, 4, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (!fork()) { *box = 7; sem_post(sem_open(\"/done\", 0)); _exit(0); }
        sem_wait(done);
        if (*box != 7 || sem_close(done) || sem_unlink(\"/done\") || shm_unlink(\"/box\")) return 1;";
    let hides = "static char all[16000];
        for (int i = 0; i < 120; i++) { int file = open(\"f\", O_CREAT | O_RDWR, 0600); unlink(\"f\");
            write(file, all, sizeof all); mmap(0, 1, PROT_READ, MAP_PRIVATE, file, 0); close(file); }
        sleep(1);";
    let headers = "#include <fcntl.h>\n#include <semaphore.h>\n#include <sys/mman.h>\n";
    for (id, first) in [("pipes", pipes), ("shares", shares), ("hides", hides)] {
        hand_in(&desk, id, headers, &format!("{first}\n{ends}"));
    }
    let graded = desk.grade_quickly("class");
    let got = ["pipes", "shares", "hides"].map(|id| verdicts(graded.task_of(id))[0]);
    assert_eq!(got, ["pass", "pass", "output-limit"]);
}

#[test]
fn a_sanitized_program_passes_or_crashes_under_a_command_as_it_does_alone() {
    let desk = Desk::with_task("[compile]\nflags = [\"-fsanitize=address\"]", &[("", "ok\n")]);
    desk.write("cases/t/public/all/0.toml", "run = \"true; ./connect; exit $?\"");
    hand_in(&desk, "right", "", "puts(\"ok\");");
    hand_in(&desk, "strays", "", "puts(\"ok\"); fflush(stdout); return ((char *)malloc(1))[1];");
    let graded = desk.grade_quickly("class --cc gcc");
    assert_eq!(["right", "strays"].map(|id| verdicts(graded.task_of(id))[0]), ["pass", "crash"]);
}

#[test]
fn a_process_that_waits_for_input_still_gets_its_signals_and_pipes() {
    let desk = Desk::with_task("[limits]\nprocesses = 4", &[]);
    desk.write("cases/t/public/all/1.dialogue", "< Ready\n> 4\n< 8\n");
    let asks = "int n; puts(\"Ready\"); scanf(\"%d\", &n); printf(\"%d\\n\", n * 2);";
    let kills =
        "int id = fork(); if (!id) _exit(getchar()); for (volatile int i = 0; i < 9000000; i++);
        kill(id, SIGTERM); wait(0);";
    hand_in(&desk, "kills", "", &format!("{kills}\n{asks}"));
    let polls = "int ends[2], n; pipe(ends); if (!fork()) _exit(write(ends[1], \"x\", 1));
        struct pollfd both[] = {{0, POLLIN}, {ends[0], POLLIN}};
        poll(both, 2, -1); if (both[1].revents) puts(\"Ready\");
        fd_set set; FD_ZERO(&set); FD_SET(0, &set); select(1, &set, 0, 0, 0);
        scanf(\"%d\", &n); printf(\"%d\\n\", n * 2);";
    hand_in(&desk, "polls", "#include <poll.h>\n", polls);
    let graded = desk.grade_quickly("class");
    assert_eq!(["kills", "polls"].map(|id| graded.outcome(id)), ["graded 10"; 2]);
}

#[test]
fn where_threads_may_race_an_output_that_varies_holds_the_marks_for_other_cases() {
    for (limits, held) in [("threads = 2", "[\"varies\"]"), ("threads = 1", "[]")] {
        let desk = Desk::with_task(&format!("[limits]\n{limits}"), &[("", "ok\n"), ("x", "ok\n")]);
        let main = "long n; getrandom(&n, 8, 0); if (getchar() < 0) puts(\"ok\"); else printf(\"%ld\", n);";
        hand_in(&desk, "varies", "#include <sys/random.h>\n", main);
        let graded = desk.grade_quickly("class");
        assert_eq!(graded.outcome("varies"), "graded 5");
        assert_eq!(graded.task_of("varies")["held"].to_string(), held);
    }
}
