//! A fault of the machine is an error, is never cached, and is never a student's low mark.

use crate::support::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Runs a script with `small/`, a new disk of this many kilobytes that only the script sees.
fn with_small_disk(desk: &Desk, kilobytes: u32, script: &str) -> Ran {
    let mount = format!("mkdir -p small; mount -t tmpfs -o size={kilobytes}k tmpfs small");
    let mut unshare = desk.command("unshare");
    unshare.args(["--map-root-user", "--mount", "sh", "-ec", &format!("{mount}; {script}")]);
    Ran::from_command(&mut unshare)
}

/// A right program that needs some stack, some memory and some room on the disk.
fn class_of_one() -> Desk {
    let desk = Desk::with_small_suite("");
    let body = r#"volatile char local[4 << 20]; local[0] = 1; memset(malloc(20 << 20), 1, 20 << 20);
        FILE *files[40]; for (int i = 0; i < 40; i++) fputc('x', files[i] = tmpfile());
        fwrite((char *)local, 1, 200000, files[0]); if (fflush(0) == 0) solve()"#;
    desk.hand_in("a", around_solution(body));
    desk.compile(&project("tests/programs/without.c"), "without");
    desk
}

/// Either the fault did not bite, or it was called an error; and it left no trace.
#[track_caller]
fn assert_never_blamed(desk: &Desk, faulty: Ran) {
    let outcome = desk.path("reports/results.json").exists().then(|| desk.results().outcome("a"));
    let is_honest = matches!(
        (faulty.status, outcome.as_deref()),
        (0, Some("graded 10")) | (3, None | Some("error null"))
    );
    assert!(is_honest, "{} {outcome:?}\n{}{}", faulty.status, faulty.stdout, faulty.stderr);
    assert_eq!(desk.grade_quickly("class").outcome("a"), "graded 10");
}

const ON_SMALL_DISK: &str = "TMPDIR=$PWD/small ./without namespaces c4grade grade class --jobs 2";

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    })]

    #[test]
    fn a_disk_of_any_size_gives_the_right_mark_or_an_error(kilobytes in 4..1600u32) {
        let desk = class_of_one();
        assert_never_blamed(&desk, with_small_disk(&desk, kilobytes, ON_SMALL_DISK));
    }

    #[test]
    fn any_soft_or_hard_limits_give_the_right_mark_or_an_error(
        limits in prop::sample::subsequence(&["-s 2048", "-n 40", "-f 8000", "-t 9", "-d 900000"], 1..3),
        hardness in prop::sample::select(&["", "-S"][..]),
    ) {
        let desk = class_of_one();
        let set: String = limits.iter().map(|limit| format!("ulimit {hardness} {limit}; ")).collect();
        let ran = desk.shell(&format!("{set}c4grade grade class --jobs 2"));
        prop_assert_eq!(ran.status, if hardness.is_empty() { 3 } else { 0 }, "{}", ran.stderr);
        assert_never_blamed(&desk, ran);
    }
}

#[test]
fn a_low_hard_limit_is_named() {
    let desk = class_of_one();
    let ran = desk.shell("ulimit -s 2048; c4grade grade class");
    assert_never_blamed(&desk, ran.gives(3, &["hard limit", "ulimit -s"]));
}

#[test]
fn a_disk_that_is_full_from_the_start_is_named() {
    let desk = class_of_one();
    let script = format!("head -c 64k /dev/zero >small/filler; {ON_SMALL_DISK}");
    assert_never_blamed(&desk, with_small_disk(&desk, 64, &script).gives(3, &["TMPDIR"]));
}

#[test]
fn a_disk_that_fills_during_a_build_is_no_compile_error() {
    let desk = class_of_one();
    desk.hand_in("a", format!("char table[3 << 20] = {{1}};\n{REPLAY}"));
    let ran = with_small_disk(&desk, 2000, ON_SMALL_DISK).gives(3, &[]);
    assert_has(&desk.read("reports/results.json"), &["the disk is full"]);
    assert_never_blamed(&desk, ran);
}

#[test]
fn a_references_output_that_a_full_disk_cut_off_is_not_the_answer() {
    let desk = Desk::new();
    let program = "#include <stdio.h>\nint main(void) { for (int i = 0; i < 300000; i++) printf(\"%09d\\n\", i); }";
    let settings = "format = 1\nrules = \"custom\"\n[custom]\nreference = \"model.c\"\n\
                    [limits]\noutput_kb = 4000\n[[group]]\nname = \"all\"\nmarks = 10";
    desk.write("cases/long/task.toml", settings);
    desk.write("cases/long/model.c", program);
    desk.write("cases/long/public/all/one.txt", "1\n");
    desk.hand_in("a", program);
    let ran = with_small_disk(&desk, 2000, "TMPDIR=$PWD/small c4grade grade class");
    assert_never_blamed(&desk, ran.gives(3, &[]));
}

#[test]
fn a_cache_on_a_full_disk_only_costs_time() {
    let desk = class_of_one();
    desk.grade_quickly("class");
    let script = "head -c 8k /dev/zero >small/filler; mount --bind small reports/.c4grade/cache; \
                  c4grade grade class --quick";
    with_small_disk(&desk, 8, script).gives(0, &["Made 2 builds"]);
    assert_eq!(desk.results().outcome("a"), "graded 10");
}

#[test]
fn a_compiler_that_breaks_after_its_trial_fails_no_student() {
    let desk = Desk::with_small_suite("");
    // It builds only while this file is there.
    desk.write("tools/lib/sound", "");
    let sound = desk.absolute("tools/lib/sound");
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in *a.out*) [ -e {sound} ] || {{ echo 'cc1: gone' >&2; exit 1; }};; esac\nexec cc \"$@\"\n"
    );
    desk.write("tools/bin/flaky", script);
    desk.hand_in("a", NO_DIAGONALS);
    desk.shell("chmod +x tools/bin/flaky; c4grade grade class --cc tools/bin/flaky").gives(0, &[]);
    desk.hand_in("a", REPLAY);
    desk.shell("rm tools/lib/sound; c4grade grade class --cc tools/bin/flaky").gives(3, &[]);
    assert_eq!(desk.results().outcome("a"), "error null");
    desk.write("tools/lib/sound", "");
    assert_eq!(desk.grade_quickly("class --cc tools/bin/flaky").outcome("a"), "graded 10");
}

#[test]
fn a_compiler_that_cannot_zero_variables_is_warned_of() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    let script =
        "#!/bin/sh\ncase \"$1\" in '-###') echo 'gcc version 11.4.0' >&2;; esac\nexec cc \"$@\"\n";
    desk.write("old-cc", script);
    desk.shell("chmod +x old-cc; c4grade doctor --cc ./old-cc")
        .gives(0, &["no   Unset variables start at 0", "Install gcc 12 or clang 8"]);
    for command in ["grade class", "check class/a/connect.c"] {
        desk.run(&format!("{command} --cc ./old-cc")).gives(0, &["cannot start unset variables"]);
    }
}
