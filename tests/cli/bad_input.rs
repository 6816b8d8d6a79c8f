//! Bad input gets one clear message and status 2, before any work starts.

use crate::support::*;

fn ready() -> Desk {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk
}

#[track_caller]
fn assert_refused(desk: &Desk, arguments: &str, words: &[&str]) {
    let ran = desk.run(arguments).gives(2, words);
    assert_eq!(
        (ran.stdout.as_str(), ran.stderr.matches("error:").count()),
        ("", 1),
        "{}",
        ran.stderr
    );
    assert!(!desk.path("reports/results.json").exists());
}

#[test]
fn a_missing_or_unusable_place_is_named() {
    let desk = ready();
    desk.shell("mkdir empty; echo text > notes.txt").gives(0, &[]);
    assert_refused(&desk, "grade nowhere", &["nowhere", "name the folder"]);
    assert_refused(&desk, "grade empty", &["empty", "no submissions"]);
    assert_refused(&desk, "grade class/a", &["c4grade check"]);
    assert_refused(&desk, "grade notes.txt", &["notes.txt", "not a zip"]);
    assert_refused(
        &desk,
        "grade class --out notes.txt/reports",
        &["notes.txt/reports", "cannot write"],
    );
    assert_refused(&desk, "grade class --cases empty", &["empty", "task.toml"]);
    assert_refused(&desk, "grade class --task replya", &["did you mean `replay`"]);
    assert_refused(&desk, "grade class --roster nowhere.csv", &["nowhere.csv"]);
    assert_refused(&desk, "check", &["no connect.c in this folder"]);
    assert_refused(&desk, "check class/a/connect.c --case shrot", &["did you mean `short`"]);
    assert_refused(&desk, "export moodle-feedback", &["results.json", "c4grade grade"]);
}

#[test]
fn a_missing_or_broken_compiler_is_not_the_students_fault() {
    let desk = ready();
    for arguments in [&["grade", "class"][..], &["check", "class/a/connect.c"]] {
        Ran::from_command(
            desk.command(EXECUTABLE).args(arguments).env("PATH", "/nowhere").env_remove("CC"),
        )
        .gives(2, &["no C compiler", "install"]);
    }
    assert_refused(&desk, "grade class --cc true", &["neither gcc nor clang"]);
    desk.edit(
        "cases/replay/task.toml",
        "[[group]]",
        "[compile]\nflags = [\"--no-such-flag\"]\n[[group]]",
    );
    desk.run("grade class").gives(2, &["cannot build", "--no-such-flag", "task.toml"]);
    desk.run("check class/a/connect.c").gives(2, &["cannot build"]);
}

#[test]
fn an_invalid_case_is_refused_with_its_file_line_and_cause() {
    for (name, text, words) in [
        ("public/draws/bad.txt", "1\n8\n", "bad.txt:2: `8` is not a column"),
        (
            "hidden/wins/bad.txt",
            "0\n1\n0\n1\n0\n1\n0\n0\n0\n0\n",
            "bad.txt:10: column 0 already holds six",
        ),
        ("public/draws/bad.dat", "1\n", "must end in .txt"),
        ("public/draws/bad.in", "9", "bad.in:1: `9` is not a column"),
        ("public/bad.txt", "1\n", "directly in a group's folder"),
        ("public/drwas/new.txt", "1\n", "did you mean `draws`"),
    ] {
        let desk = ready();
        desk.write(format!("cases/replay/{name}"), text);
        assert_refused(&desk, "grade class", &[words]);
    }
    let (desk, rest) = (Desk::new(), " ......".repeat(6));
    for (first, words) in [(".R....", "floating token"), ("R..", "six of")] {
        desk.write("board.txt", format!("score R\n{first}{rest}\nend\n"));
        assert_refused(&desk, "reference score board.txt", &["board.txt:2:", words]);
    }
}

#[test]
fn a_bad_setting_is_refused_at_its_line() {
    for (settings, words) in [
        ("[limits]\ncpu_secs = 1", &["task.toml:11:", "did you mean `cpu_seconds`"][..]),
        ("[limits]\ncpu_seconds = nan", &["task.toml:11:", "out of range"]),
        ("[marking]\nformat_credit = 0,5", &["task.toml:11:", "decimal point"]),
        ("[replay]\ndraw_spellings = []", &["task.toml:11:", "at least one"]),
        ("[score]\npair = 4", &["task.toml:10:", "no effect"]),
        (
            "[deadline]\ndue = \"01/02/2027\"\ntime_zone = \"UTC\"",
            &["task.toml:11:", "2026-03-01 23:59"],
        ),
        (
            "[deadline]\ndue = \"2027-02-01 10:00\"\ntime_zone = \"Mars\"",
            &["task.toml:12:", "time zone"],
        ),
        ("[[group]]\nname = \"bonus\"\nmarks = 1", &["task.toml:11:", "marks but no cases"]),
    ] {
        let desk = Desk::with_small_suite(settings);
        desk.hand_in("a", REPLAY);
        assert_refused(&desk, "grade class", words);
    }
}

#[test]
fn cases_and_settings_may_be_saved_in_any_usual_way() {
    let desk = ready();
    let strict = r#"char text[9] = ""; fread(text, 1, 8, fopen("connect1.txt", "r"));
        if (strcmp(text, "3\n4\n") == 0) solve()"#;
    desk.write("connect.c", around_solution(strict));
    let settings = desk.read("cases/replay/task.toml").replace('\n', "\r\n");
    let saved = [
        b"3\r\n4\r\n".into(),
        "\u{feff}3\n4".into(),
        utf16("3\r\n4\r\n"),
        b"\n3  \n\n 4\t\n\n".into(),
        b"3\r4\r".to_vec(),
    ];
    for (index, case) in saved.iter().enumerate() {
        desk.write("cases/replay/public/draws/short.txt", case);
        desk.write(
            "cases/replay/task.toml",
            if index % 2 == 0 { utf16(&settings) } else { format!("\u{feff}{settings}").into() },
        );
        desk.run("check --case short").gives(0, &["Passed 1 of 1"]);
    }
}

#[test]
fn keys_and_keywords_may_be_in_any_letter_case_but_stand_only_once() {
    let desk = Desk::with_small_suite("[Limits]\nCPU_Seconds = 2");
    let settings = "cases/replay/task.toml";
    desk.edit(settings, "rules = \"replay\"", "Rules = \"REPLAY\"\nModel = \"Mine.c\"");
    desk.edit(settings, "[[group]]\nname = \"draws\"", "[[Group]]\nNAME = \"draws\"");
    desk.write(
        "adjustments.toml",
        "Format = 1\n[[Adjustment]]\nStudent = \"a\"\nAdd = 1\nReason = \"On Appeal\"",
    );
    desk.hand_in("a", NO_DIAGONALS);
    assert_eq!(desk.grade_quickly("class").outcome("a"), "graded 8");
    assert_has(&desk.read("reports/students/a/report.txt"), &["On Appeal"]);
    desk.run("export student-kit --out kit").gives(0, &[]);
    assert!(!desk.read("kit/cases/replay/task.toml").contains("Mine.c"));

    desk.edit(settings, "marks = 6", "marks = 6\nMarks = 7");
    desk.run("grade class").gives(2, &["task.toml:7", "duplicate key"]);
}
