//! Only what changed is done again, and nothing stale is served.

use crate::support::*;

const SETTINGS: &str = "cases/replay/task.toml";

/// The work that `grade` says it did.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Made {
    builds: usize,
    runs: usize,
}

const NOTHING: Made = Made { builds: 0, runs: 0 };

#[track_caller]
fn grade(desk: &Desk, flags: &str, words: &[&str]) -> Made {
    let ran = desk.run(&format!("grade class {flags}")).gives(0, words);
    let both = ran.stdout + &ran.stderr;
    let words: Vec<&str> = both.split_once("Made ").unwrap().1.split(' ').collect();
    Made { builds: words[0].parse().unwrap(), runs: words[3].parse().unwrap() }
}

fn graded_once() -> (Desk, Made) {
    let desk = Desk::with_small_suite(
        "[limits]\nmemory_mb = 64\n[compile]\nflags = [\"-O0\"]\n[replay]\ndraw_spellings = [\"Draw result\"]",
    );
    desk.hand_in("a", REPLAY);
    desk.hand_in("b", around_solution("solve()"));
    let all = grade(&desk, "", &[]);
    // Each is built again for the monitor, and the fifth build proves that the compiler works. Some
    // cases are run again, perturbed or monitored.
    assert!(all.builds == 5 && all.runs >= 8, "{all:?}");
    (desk, all)
}

#[test]
fn only_what_changed_is_run_again() {
    let (desk, all) = graded_once();
    let before = desk.read("reports/results.json");
    assert_eq!(grade(&desk, "", &["No score changed"]), NOTHING);
    assert_eq!(desk.read("reports/results.json"), before);
    assert_eq!(grade(&desk, "--no-cache", &[]), all);
    desk.hand_in("b", around_solution("fflush(stdout); solve()"));
    assert_eq!(grade(&desk, "", &[]), Made { builds: 2, runs: all.runs / 2 });
    desk.edit(SETTINGS, "marks = 6", "marks = 16");
    assert_eq!(grade(&desk, "", &["a, replay: 10 -> 20"]), NOTHING);
    desk.write("cases/replay/public/draws/new.txt", "1\n");
    let made = grade(&desk, "", &[]);
    assert!(made.builds == 0 && (2..=8).contains(&made.runs), "{made:?}");
}

#[test]
fn a_system_header_that_is_installed_changed_or_removed_is_noticed() {
    let desk = Desk::with_small_suite("");
    desk.write("include/other.h", "");
    desk.hand_in("a", "#include <course/game.h>");
    for (header, outcome) in [
        (None, "compile-error 0"),
        (Some(REPLAY), "graded 10"),
        (Some(NO_DIAGONALS), "graded 7"),
        (None, "compile-error 0"),
    ] {
        match header {
            Some(text) => desk.write("include/course/game.h", text),
            None => drop(desk.shell("rm -rf include/course").gives(0, &[])),
        }
        desk.shell("c4grade grade class --cc \"cc -isystem $PWD/include\"").gives(0, &[]);
        assert_eq!(desk.results().outcome("a"), outcome);
    }
}

#[test]
#[ignore = "needs clang, so .ci/run runs it"]
fn clangs_configuration_file_is_read_and_a_change_to_it_is_noticed() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", around_solution("if (IS_ON) solve()"));
    for (flag, outcome) in [("-DIS_ON=1", "graded 10"), ("-DIS_ON=0", "graded 0")] {
        desk.write("etc/course.cfg", flag);
        let script = "c4grade grade class --cc \"clang --config $PWD/etc/course.cfg\"";
        desk.shell(script).gives(0, &[]);
        assert_eq!(desk.results().outcome("a"), outcome);
    }
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn a_change_of_limits_flags_compiler_header_or_rules_is_never_served_stale() {
    let (desk, all) = graded_once();
    desk.edit(SETTINGS, "memory_mb = 64", "memory_mb = 65");
    assert_eq!(grade(&desk, "", &[]), Made { builds: 0, ..all });
    desk.edit(SETTINGS, "\"-O0\"", r#"'-DDRAW_TEXT="Tie"'"#);
    assert_eq!(desk.grade("class").outcome("a"), "graded 6");
    desk.edit(SETTINGS, "\"Draw result\"", "\"Draw\", \"Tie\"");
    assert_eq!(desk.grade("class").outcome("a"), "graded 10");

    for version in ["first", "second"] {
        desk.write("bin/mine", format!("#!/bin/sh\n# {version}\nexec cc \"$@\"\n"));
        desk.shell("chmod +x bin/mine; c4grade grade class --cc bin/mine")
            .gives(0, &["Made 5 builds"]);
    }

    desk.hand_in("a", "#include \"game.h\"");
    for (header, outcome) in [(REPLAY, "graded 10"), ("oops", "compile-error 0")] {
        desk.write("class/a/game.h", header);
        assert_eq!(desk.grade("class").outcome("a"), outcome);
    }
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let (desk, all) = graded_once();
    let before = desk.read("reports/grades.csv");
    for (index, (name, mut bytes)) in desk.files("reports/.c4grade/cache").into_iter().enumerate() {
        let middle = bytes.len() / 2;
        if index % 2 == 0 {
            bytes[middle] ^= 1
        } else {
            bytes.truncate(middle)
        }
        desk.write(format!("reports/.c4grade/cache/{name}"), bytes);
    }
    assert_eq!(grade(&desk, "", &[]), all);
    assert_eq!(desk.read("reports/grades.csv"), before);
    assert_eq!(grade(&desk, "", &[]), NOTHING);
}
