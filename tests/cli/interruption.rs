//! Signals, a full disk and a second run lose nothing.

use crate::support::*;
use rustix::process::{Pid, Signal, kill_process};
use std::process::{Child, Stdio};

/// The `/proc` status of each process whose temporary or working directory is inside this desk.
fn processes_of(desk: &Desk) -> Vec<String> {
    let own = desk.absolute("tmp");
    let is_inside = |process: &std::path::PathBuf| {
        let environment = std::fs::read(process.join("environ")).unwrap_or_default();
        String::from_utf8_lossy(&environment).contains(&own)
            || process.join("cwd").read_link().is_ok_and(|cwd| cwd.starts_with(&own))
    };
    let all = std::fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    all.filter(is_inside)
        .filter_map(|process| std::fs::read_to_string(process.join("status")).ok())
        .collect()
}

/// A run has the name of its fork server, if it has one, but only a run catches the signal below. Both
/// catch the one that starts the search for a loop.
fn program_of(desk: &Desk) -> Option<String> {
    let is_student = |status: &String| {
        ["program", "dormant"].iter().any(|name| status.starts_with(&format!("Name:\t{name}\n")))
    };
    let catches_hang_up = |status: &String| status.contains("SigCgt:\t0000000004000001\n");
    processes_of(desk).into_iter().filter(is_student).find(catches_hang_up)
}

/// A class that has been graded, and a second run that is stuck in a sleeping program.
fn stuck() -> (Desk, Child) {
    let desk = Desk::with_small_suite("[limits]\nwait_seconds = 300");
    desk.hand_in("a", REPLAY);
    desk.grade("class");
    desk.hand_in(
        "sleeper",
        around_solution("void *signal(int, void *); signal(1, exit); sleep(240)"),
    );
    desk.write("tmp/.keep", "");
    // Without namespaces the scratch folders are on disk, where they could be left behind.
    desk.compile(&project("tests/programs/without.c"), "without");
    let mut command = desk.command(desk.path("without"));
    command.args(["namespaces", EXECUTABLE, "grade", "class"]).env("TMPDIR", desk.path("tmp"));
    let grader = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the program starts", || program_of(&desk).is_some());
    (desk, grader)
}

fn assert_next_run_finishes(desk: &Desk) {
    assert_eq!(desk.results().ids(), ["a"]);
    desk.hand_in("sleeper", NO_DIAGONALS);
    assert_eq!(desk.grade("class").outcome("sleeper"), "graded 7");
}

#[test]
fn ctrl_c_leaves_no_process_and_no_temporary_file() {
    let (desk, mut grader) = stuck();
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    assert_eq!(grader.wait().unwrap().code(), Some(130));
    assert_eq!(processes_of(&desk), [""; 0]);
    assert_eq!(desk.path("tmp").read_dir().unwrap().count(), 1);
    assert_next_run_finishes(&desk);
}

#[test]
fn a_second_run_is_kept_out_and_a_killed_run_still_cleans_up() {
    let (desk, mut grader) = stuck();
    let second = desk.run("grade class");
    grader.kill().and_then(|()| grader.wait()).unwrap();
    second.gives(2, &["another c4grade is writing there"]);
    wait_until("all is gone", || {
        processes_of(&desk).is_empty() && desk.path("tmp").read_dir().unwrap().count() == 1
    });
    assert_next_run_finishes(&desk);
}

#[test]
fn a_program_dies_with_its_launcher() {
    let (desk, mut grader) = stuck();
    // Stopped, so that it cannot start the program again.
    kill_process(Pid::from_child(&grader), Signal::STOP).unwrap();
    let status = program_of(&desk).unwrap();
    let launcher = status.lines().find_map(|line| line.strip_prefix("PPid:\t")).unwrap();
    kill_process(Pid::from_raw(launcher.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
    grader.kill().and_then(|()| grader.wait()).unwrap();
    wait_until("the program is gone", || program_of(&desk).is_none());
}

#[test]
fn a_write_that_fails_leaves_the_old_reports_whole() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.grade("class");
    let reports = || {
        desk.files("reports")
            .into_iter()
            .filter(|file| !file.0.starts_with(".c4grade/cache"))
            .collect::<Vec<_>>()
    };
    let before = reports();
    desk.edit("cases/replay/task.toml", "marks = 6", "marks = 7");
    // A limit on file size fails a write part-way, as a full disk does.
    desk.shell("trap '' XFSZ; ulimit -f 8; c4grade grade class")
        .gives(3, &["cannot write the reports"]);
    assert!(reports() == before);
    assert_eq!(desk.grade("class").outcome("a"), "graded 11");
}

#[test]
fn an_import_that_is_killed_leaves_no_copy_of_the_tests() {
    let desk = Desk::new();
    for (number, ending) in (0..3000).flat_map(|number| [(number, "in"), (number, "out")]) {
        desk.write(format!("tests/{number}.{ending}"), format!("{number}\n"));
    }
    let mut import =
        desk.command(EXECUTABLE).args(["import", "tests"]).stdout(Stdio::null()).spawn().unwrap();
    let copies = || {
        let all = desk.path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
        Vec::from_iter(all.filter(|path| !path.ends_with("tests") && !path.ends_with("cases")))
    };
    wait_until("the copy is begun", || {
        copies().iter().any(|copy| copy.join("tests").exists()) || desk.path("cases").exists()
    });
    import.kill().and_then(|()| import.wait()).unwrap();
    wait_until("the copy is gone", || copies().is_empty());
}
