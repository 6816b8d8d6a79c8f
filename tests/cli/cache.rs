//! Only what changed is done again, and nothing stale is served.

use crate::support::*;

const SETTINGS: &str = "cases/replay/task.toml";

fn graded_once() -> Desk {
    let desk = Desk::with_small_suite(
        "[limits]\nmemory_mb = 64\n[compile]\nflags = [\"-O0\"]\n[replay]\ndraw_spellings = [\"Draw result\"]",
    );
    desk.hand_in("a", REPLAY);
    desk.hand_in("b", around_solution("solve()"));
    // The third build proves that the compiler works.
    desk.run("grade class").gives(0, &["Made 3 builds and 8 runs"]);
    desk
}

#[test]
fn only_what_changed_is_run_again() {
    let desk = graded_once();
    let before = desk.read("reports/results.json");
    desk.run("grade class").gives(0, &["Made 0 builds and 0 runs", "No score changed"]);
    assert_eq!(desk.read("reports/results.json"), before);
    desk.write("cases/replay/public/draws/new.txt", "1\n");
    desk.run("grade class").gives(0, &["Made 0 builds and 2 runs"]);
    desk.hand_in("b", around_solution("fflush(stdout); solve()"));
    desk.run("grade class").gives(0, &["Made 1 build and 5 runs"]);
    desk.edit(SETTINGS, "marks = 6", "marks = 16");
    desk.run("grade class").gives(0, &["Made 0 builds and 0 runs", "a, replay: 10 -> 20"]);
    desk.run("grade class --no-cache").gives(0, &["Made 3 builds and 10 runs"]);
}

#[test]
fn a_change_of_limits_flags_compiler_header_or_rules_is_never_served_stale() {
    let desk = graded_once();
    desk.edit(SETTINGS, "memory_mb = 64", "memory_mb = 65");
    desk.run("grade class").gives(0, &["Made 0 builds and 8 runs"]);
    desk.edit(SETTINGS, "\"-O0\"", r#"'-DDRAW_TEXT="Tie"'"#);
    assert_eq!(desk.grade("class").outcome("a"), "graded 6");
    desk.edit(SETTINGS, "\"Draw result\"", "\"Draw\", \"Tie\"");
    assert_eq!(desk.grade("class").outcome("a"), "graded 10");

    for version in ["first", "second"] {
        desk.write("bin/mine", format!("#!/bin/sh\n# {version}\nexec cc \"$@\"\n"));
        desk.shell("chmod +x bin/mine; c4grade grade class --cc bin/mine")
            .gives(0, &["Made 3 builds"]);
    }

    desk.hand_in("a", "#include \"game.h\"");
    for (header, outcome) in [(REPLAY, "graded 10"), ("oops", "compile-error 0")] {
        desk.write("class/a/game.h", header);
        assert_eq!(desk.grade("class").outcome("a"), outcome);
    }
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let desk = graded_once();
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
    desk.run("grade class").gives(0, &["Made 3 builds and 8 runs"]);
    assert_eq!(desk.read("reports/grades.csv"), before);
    desk.run("grade class").gives(0, &["Made 0 builds and 0 runs"]);
}
