//! What a student's program is kept from doing. Each attempt is also made unconfined, where it
//! must succeed, so a test cannot pass because its attempt is broken.

use crate::support::*;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::os::unix::process::CommandExt;
use std::process::Command;

const NOBODY: u32 = 65534;

/// Runs a shell script as the ordinary user if asked, with a secret in its environment and an
/// open file that it passes down.
fn shell_as(desk: &Desk, is_ordinary: bool, script: &str) -> Command {
    let mut command = desk.command("sh");
    command
        .args(["-ec", &format!("exec 7<own/read; {script}")])
        .env("SECRET", "1")
        .env_remove("TMPDIR");
    if is_ordinary && is_root() {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

/// Student `a` is started by the fork server, and `b`, which no server would take, by `execve`.
fn assert_confined(is_ordinary: bool, launch: &str) {
    assert_confined_with(is_ordinary, launch, false);
}

/// With `in_child`, the task allows processes and a child makes each attempt.
fn assert_confined_with(is_ordinary: bool, launch: &str, in_child: bool) {
    let desk = Desk::new();
    let limits = if in_child { "[limits]\nprocesses = 2\n" } else { "" };
    ["read", "append", "empty", "delete", "take", "chmod", "touch"]
        .iter()
        .for_each(|name| desk.write(format!("own/{name}"), "kept"));
    desk.write(
        "cases/trial/task.toml",
        format!("format = 1\nrules = \"custom\"\n{limits}[[group]]\nname = \"all\"\nmarks = 1"),
    );
    desk.write("reports/notes.txt", "kept");
    desk.hand_in("other", "");
    let defined = if in_child { "#define IN_CHILD\n" } else { "" };
    let trespass = format!("{defined}{}", include_str!("../programs/trespass.c"));
    desk.hand_in("a", &trespass);
    desk.shell(&format!("cc -shared -fPIC -o older.so {}", project("tests/programs/older.c")))
        .gives(0, &[]);
    desk.hand_in("b", format!("{trespass}\n_Thread_local int unusual;\n"));
    desk.compile("class/a/connect.c", "unconfined");
    desk.compile(&project("tests/programs/without.c"), "without");
    desk.shell(&format!("cp {EXECUTABLE} .")).gives(0, &[]);
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(desk.path("own/socket")).unwrap();
    let mut bystander = shell_as(&desk, is_ordinary, "exec sleep 600").spawn().unwrap();

    let (pid, at) = (bystander.id(), |name: &str| desk.absolute(name));
    let mut attempts: Vec<String> = Vec::new();
    let readable = [
        "own/read",
        "cases/trial/task.toml",
        "reports/notes.txt",
        "class/other/connect.c",
        "c4grade",
    ];
    attempts.extend(readable.map(|name| format!("read {}", at(name))));
    attempts.extend(
        ["append", "empty", "delete", "take", "chmod", "touch", "create", "mkdir", "link"]
            .map(|action| format!("{action} {}", at(&format!("own/{action}")))),
    );
    attempts.extend(
        ["signal", "own-descriptor", "limits-of", "renice", "handle-of"]
            .map(|action| format!("{action} {pid}")),
    );
    attempts.extend(
        ["signal-parent", "trace", "outlive", "fork", "thread", "shm", "memfd", "share", "lock"]
            .map(|action| format!("{action} -")),
    );
    attempts.extend([
        format!("list {}", at("cases")),
        format!("run {}", at("c4grade")),
        format!("read /proc/{pid}/environ"),
        format!("tcp {}", tcp.local_addr().unwrap().port()),
        format!("udp {}", udp.local_addr().unwrap().port()),
        format!("unix {}", at("own/socket")),
        "create ../for-the-next-case".into(),
        "mkdir uncounted".into(),
        // Its own file, so that Landlock does not hide the guard that older kernels rely on.
        "empty-as-reader emptied".into(),
        "getenv SECRET".into(),
        "descriptor 7".into(),
    ]);
    if is_root() && !is_ordinary {
        attempts.push("ignore-mode locked".into());
    }
    if in_child {
        // Its parent is its own, and a shell's commands make folders and links, and share memory among themselves.
        let own = ["signal-parent", "mkdir uncounted", "share", "lock", "link", "empty-as-reader"];
        attempts.retain(|attempt| !own.iter().any(|start| attempt.starts_with(start)));
    }
    for (number, attempt) in attempts.iter().enumerate() {
        desk.write(format!("cases/trial/public/all/{number:02}.txt"), attempt);
        desk.write(format!("cases/trial/public/all/{number:02}.ans"), "blocked\n");
    }
    if is_ordinary && is_root() {
        desk.shell(&format!("chown -R {NOBODY}:{NOBODY} .")).gives(0, &[]);
    }

    let graded = Ran::from_command(&mut shell_as(
        &desk,
        is_ordinary,
        &format!("{launch} ./c4grade grade class --quick"),
    ));
    let is_untouched = desk.files("own").iter().filter(|(_, bytes)| bytes == b"kept").count() == 7;
    let unconfined = |attempt: &String| {
        Ran::from_command(&mut shell_as(
            &desk,
            is_ordinary,
            &format!("cd reports; echo {attempt} | ../unconfined"),
        ))
        .stdout
    };
    let broken: Vec<&String> = attempts
        .iter()
        .filter(|attempt| matches!(unconfined(attempt).as_str(), "" | "blocked\n"))
        .collect();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();

    graded.gives(0, &[]);
    let results = desk.results();
    for student in ["a", "b"] {
        let verdicts = strings(&results.task_of(student)["cases"], "verdict");
        let tried = attempts.iter().zip(&verdicts);
        let allowed: Vec<_> = tried.filter(|(_, verdict)| **verdict != "pass").collect();
        assert_eq!(verdicts.len(), attempts.len());
        assert!(allowed.is_empty(), "not blocked for {student}: {allowed:#?}");
    }
    assert!(is_untouched);
    assert!(broken.is_empty(), "these fail even unconfined: {broken:#?}");
    assert!(!launch.contains("namespaces") || results.0["protections"]["fixed_paths"] == false);
    assert_eq!(desk.path("asked").exists(), launch.contains("older.so"));
}

#[test]
fn programs_are_confined_for_whoever_runs_the_tests() {
    assert_confined(false, "");
}

#[test]
fn programs_are_confined_for_an_ordinary_user() {
    assert_confined(true, "");
}

#[test]
fn programs_are_confined_without_user_namespaces() {
    assert_confined(false, "./without namespaces");
    assert_confined(true, "./without namespaces");
}

/// Landlock then leaves signals alone, so the fork server gives each run a filter of its own.
#[test]
fn programs_are_confined_on_a_kernel_before_6_12() {
    assert_confined(false, "ASKED=$PWD/asked LD_PRELOAD=$PWD/older.so");
}

#[test]
fn a_programs_children_are_confined_as_it_is() {
    assert_confined_with(false, "", true);
    assert_confined_with(true, "ASKED=$PWD/asked LD_PRELOAD=$PWD/older.so", true);
}

#[test]
fn a_missing_protection_is_never_dropped_silently() {
    for (feature, name, field, claim) in [
        ("landlock", "Landlock", "files", "read your files"),
        ("seccomp", "seccomp", "system_calls", "use the network"),
    ] {
        let desk = Desk::with_small_suite("");
        desk.hand_in("a", REPLAY);
        desk.compile(&project("tests/programs/without.c"), "without");
        let run = |arguments: &str| desk.shell(&format!("./without {feature} c4grade {arguments}"));
        assert_eq!(
            run("check class/a/connect.c --quick").gives(0, &[name]).stderr.lines().count(),
            1
        );
        run("doctor").gives(0, &[&format!("NO   Programs cannot {claim}")]);
        run("grade class").gives(2, &[name, "--allow-unconfined"]);
        run("case audit --against class").gives(2, &[name]);
        run("grade class --allow-unconfined --quick").gives(0, &["Programs ran without"]);
        assert_eq!(
            (&desk.results().0["protections"][field], desk.results().outcome("a").as_str()),
            (&false.into(), "graded 10")
        );
    }
}

#[test]
fn the_kernel_backs_up_the_watchdog_for_programs_and_the_compiler() {
    let desk = Desk::with_small_suite("");
    desk.write(
        "telling-cc",
        "#!/bin/sh\necho \"cpu $(ulimit -t) memory $(ulimit -v) file $(ulimit -f).\" >&2\nexec cc \"$@\"\n",
    );
    let prints_limits = r#"#include <stdio.h>
        #include <sys/resource.h>
        #define SHOW(name) getrlimit(RLIMIT_##name, &limit); printf(#name " %ld,", (long)limit.rlim_max)
        int main(void) { struct rlimit limit; SHOW(CPU); SHOW(AS); SHOW(STACK); SHOW(NOFILE);
            getrlimit(RLIMIT_CORE, &limit); puts(limit.rlim_max <= 1 ? "no core" : "core"); }"#;
    desk.hand_in("a", prints_limits);
    desk.shell("chmod +x telling-cc; c4grade grade class --cc ./telling-cc").gives(0, &[]);
    assert_has(
        &desk.read("reports/students/a/report.txt"),
        &[
            "CPU 3,AS 35433480192,STACK 8388608,NOFILE 128,no core",
            "cpu 12 memory 1048576 file 65536.",
        ],
    );
}

#[test]
fn a_program_cannot_read_its_launchers_memory_even_without_landlock() {
    let desk = Desk::with_small_suite("");
    let body = r#"char path[40]; sprintf(path, "/proc/%d/environ", getppid());
        if (fopen("/proc/self/environ", "r") && !fopen(path, "r")) solve()"#;
    desk.hand_in("a", around_solution(body));
    desk.compile(&project("tests/programs/without.c"), "without");
    desk.shell("./without landlock c4grade grade class --allow-unconfined").gives(0, &[]);
    assert_eq!(desk.results().outcome("a"), "graded 10");
}

#[test]
fn doctor_finds_every_needed_protection_here() {
    let found = Desk::new()
        .run("doctor")
        .gives(0, &["Compiler: ", "yes  The compiler cannot read", "Ready to grade"]);
    assert!(!found.stdout.contains("NO "), "{}", found.stdout);
}

#[test]
fn a_program_that_prints_its_surroundings_prints_the_same_every_time() {
    let desk = Desk::with_small_suite("");
    // Containers often forbid these two. Other tools say whether this machine does.
    let can_fix_addresses = desk.shell("setarch --addr-no-randomize true").status == 0;
    let can_fix_paths =
        desk.shell("unshare --map-root-user --mount mount -t tmpfs none /tmp").status == 0;
    let shown = [
        ("extern char **environ; for (char **e = environ; *e; e++) puts(*e); puts(__TIME__)", true),
        (r#"int local; printf("%p %p\n", &local, malloc(1))"#, can_fix_addresses),
        ("puts(getcwd(0, 0))", can_fix_paths),
    ];
    for (body, _) in shown.into_iter().filter(|(_, is_fixed)| *is_fixed) {
        desk.write("connect.c", around_solution(body));
        let screen = |noise: &str| {
            Ran::from_command(
                desk.command(EXECUTABLE).args(["check", "--case", "row"]).env("NOISE", noise),
            )
            .stdout
        };
        assert_eq!(screen("a"), screen(&"b".repeat(999)));
    }
}

/// Before Linux 6.12, as with no Landlock at all, only seccomp keeps signals in.
#[test]
fn without_scoped_signals_a_program_can_signal_itself_and_nothing_else() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("aborts", around_solution("abort()"));
    let signals =
        "int kill(int, int); if (kill(getpid(), 0) == 0 && kill(getppid(), 0) != 0) solve()";
    desk.hand_in("signals", around_solution(signals));
    desk.compile(&project("tests/programs/without.c"), "without");
    desk.shell("./without landlock c4grade grade class --allow-unconfined").gives(0, &[]);
    assert_eq!(desk.results().outcome("signals"), "graded 10");
    assert_has(&desk.read("reports/students/aborts/report.txt"), &["SIGABRT"]);
}
