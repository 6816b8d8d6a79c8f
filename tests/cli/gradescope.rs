//! The autograder zip, unpacked and run as Gradescope does it.

use crate::support::*;
use serde_json::Value;

const SETUP: &str = "cd autograder; AUTOGRADER_ROOT=$PWD bash source/setup.sh";

fn unpack(desk: &Desk) {
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(desk.path("autograder.zip")).unwrap()).unwrap();
    zip.extract(desk.path("autograder/source")).unwrap();
    desk.compile(&project("tests/programs/without.c"), "without");
    desk.shell("cd autograder; cp source/run_autograder .; mkdir submission results").gives(0, &[]);
    // So that no test can install anything.
    desk.write("mocks/apt-get", "#!/bin/sh\necho \"$@\" >>\"$(dirname \"$0\")/asked\"\n");
}

fn set_up(desk: &Desk) -> Ran {
    desk.shell(&format!("chmod +x mocks/*; PATH=$PWD/mocks:$PATH; {SETUP}"))
}

fn installed(desk: Desk) -> Desk {
    desk.run("export gradescope").gives(0, &[]);
    unpack(&desk);
    set_up(&desk).gives(0, &["c4grade 0."]);
    desk
}

fn submit(desk: &Desk, name: &str, source: &str) -> Value {
    desk.write(format!("autograder/submission/{name}"), source);
    desk.shell("cd autograder; AUTOGRADER_ROOT=$PWD ../without landlock ./run_autograder")
        .gives(0, &[]);
    serde_json::from_str(&desk.read("autograder/results/results.json")).unwrap()
}

#[test]
fn a_submission_gets_its_score_and_public_feedback() {
    let deadline = "[deadline]\ndue = \"2026-03-01 23:59\"\ntime_zone = \"UTC\"";
    let desk = installed(Desk::with_small_suite(deadline));
    let results = submit(&desk, "connect.c", NO_DIAGONALS);
    assert_eq!((&results["score"], &results["output_format"]), (&7.0.into(), &"text".into()));
    assert_eq!(strings(&results["tests"], "status"), ["failed", "passed"]);
    assert_eq!(strings(&results["tests"], "visibility"), ["after_published"; 2]);
    assert_has(results["output"].as_str().unwrap(), &["Passed 2 of 2 public cases", "diagonal"]);
    assert!(!results.to_string().contains("secret"));

    let results = submit(&desk, "connect.c", "#include <conio.h>");
    assert_eq!(results["score"], 0.0);
    assert_has(results["tests"][0]["output"].as_str().unwrap(), &["only on Windows"]);
}

#[test]
fn without_landlock_root_keeps_the_cases_and_results_from_programs() {
    let desk = installed(Desk::with_small_suite(""));
    let (case, forged) = (
        desk.absolute("autograder/source/cases/replay/hidden/draws/secret-draw.txt"),
        desk.absolute("autograder/results/forged"),
    );
    let pries = format!(r#"if (!fopen("{case}", "r") && !fopen("{forged}", "w")) solve()"#);
    // Only root can change user, as it does on Gradescope. For anyone else the prying works.
    assert_eq!(
        submit(&desk, "connect.c", &around_solution(&pries))["score"],
        if is_root() { 10.0 } else { 0.0 }
    );
    let includes = format!("#if __has_include(\"{case}\")\n#warning SEEN\n#endif\n{REPLAY}");
    assert_eq!(submit(&desk, "connect.c", &includes).to_string().contains("SEEN"), !is_root());
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn a_task_with_its_own_programs_travels_whole() {
    let desk = Desk::new();
    desk.shell(&format!("cp -R {}/. .", project("examples/custom"))).gives(0, &[]);
    let desk = installed(desk);
    assert_eq!(submit(&desk, "pair.c", &desk.read("class/s02-same-twice/pair.c"))["score"], 7.5);
}

#[test]
fn setup_installs_a_compiler_that_can_zero_variables_or_fails() {
    let desk = Desk::with_small_suite("");
    desk.run("export gradescope").gives(0, &[]);
    unpack(&desk);
    for name in ["cc", "gcc-12", "clang"] {
        let old = "#!/bin/sh\ncase \"$*\" in *auto-var-init*) exit 1;; esac\n";
        desk.write(format!("mocks/{name}"), old);
    }
    set_up(&desk).gives(1, &["Choose a newer base image"]);

    desk.write("mocks/asked", "");
    desk.write(
        "mocks/gcc-12",
        "#!/bin/sh\ngrep -q 'install.* gcc-12' \"$(dirname \"$0\")/asked\"\n",
    );
    set_up(&desk).gives(0, &[]);
    assert_eq!(desk.read("autograder/source/compiler"), "gcc-12\n");

    desk.write("autograder/source/compiler", "the-chosen-one\n");
    desk.write("autograder/submission/connect.c", REPLAY);
    desk.shell("cd autograder; AUTOGRADER_ROOT=$PWD ./run_autograder")
        .gives(2, &["the-chosen-one"]);
}

#[test]
fn libraries_travel_under_the_names_that_the_loader_asks_for() {
    let desk = Desk::with_small_suite("");
    // Laid out as before glibc 2.34.
    let export = "mkdir old; cp \"$(cc -print-file-name=libc.so.6)\" old/libc-2.31.so; \
        ln -s libc-2.31.so old/libc.so.6; LD_LIBRARY_PATH=$PWD/old c4grade export gradescope";
    desk.shell(export).gives(0, &[]);
    unpack(&desk);
    set_up(&desk).gives(0, &[]);
    let listing =
        desk.shell("cd autograder/source/bin; ./loader --library-path . --list ./program");
    assert_has(&listing.stdout, &["libc.so.6 => ./libc.so.6"]);
}

#[test]
fn the_published_hidden_cases_are_not_packed() {
    let desk = Desk::new();
    desk.run("export gradescope").gives(2, &["anyone can read", "case generate --replace-hidden"]);
    assert!(!desk.path("autograder.zip").exists());
}

#[test]
fn nothing_that_shows_at_once_tells_of_a_hidden_case_and_a_held_mark_is_not_given() {
    let desk = Desk::new();
    let settings = "format = 1\nrules = \"custom\"\n[limits]\ncpu_seconds = 0.05\n\
        [[group]]\nname = \"secret\"\nmarks = 10\n";
    desk.write("cases/hi/task.toml", settings);
    for (number, side) in
        (0..40).map(|number| (number, if number == 0 { "public" } else { "hidden" }))
    {
        desk.write(format!("cases/hi/{side}/secret/{number}.in"), format!("{number}\n"));
        desk.write(format!("cases/hi/{side}/secret/{number}.out"), "1\n");
    }
    for (body, flag) in [
        ("if (n && fork() < 0) return 0;", "refuses"),
        ("if (n) printf(\"%d\", getpid());", "varies"),
    ] {
        let headers = "#include <stdio.h>\n#include <unistd.h>\n";
        desk.hand_in(
            "s",
            format!("{headers}int main(void) {{ int n; scanf(\"%d\", &n); {body} puts(\"1\"); }}"),
        );
        let graded = desk.grade("class");
        assert_has(&graded.task_of("s")["flags"].to_string(), &[flag]);
        let results = desk.run("export gradescope-results --visibility hidden").json();
        assert_eq!(results["output"], "Passed 1 of 1 public case.\n");
        assert!(strings(&results["tests"], "visibility").iter().all(|&when| when == "hidden"));
        assert_eq!(results["score"], if flag == "varies" { 0.25 } else { 0.0 });
    }
}
