//! What a student's folder, and a plain folder or archive of them, can be.

use crate::support::*;
use std::os::unix::ffi::OsStrExt;

#[test]
fn the_program_is_found_among_clutter_folders_and_archives() {
    let desk = Desk::with_small_suite("");
    for clutter in
        ["__MACOSX/connect.c", "._connect.c", ".DS_Store", ".git/old/connect.c", "connect.c~"]
    {
        desk.write(format!("class/cluttered/{clutter}"), "junk");
        desk.write(format!("class/{clutter}"), "junk");
    }
    desk.hand_in("cluttered", REPLAY);
    desk.write("class/nested/a/b/connect.c", REPLAY);
    let inner = zipped(&[("lab/connect.c", REPLAY.as_bytes())]);
    desk.write("class/zipped/work.ZIP", zipped(&[("inner.zip", &inner)]));
    desk.hand_in("copies", REPLAY);
    desk.write("class/copies/backup.zip", &inner);
    desk.write("class/flat.c", REPLAY);
    desk.write("class/packed.zip", &inner);
    let graded = desk.grade_quickly("class");
    assert_eq!(graded.ids(), ["cluttered", "copies", "flat", "nested", "packed", "zipped"]);
    graded.ids().iter().for_each(|id| assert_eq!(graded.outcome(id), "graded 10", "{id}"));
}

#[test]
fn a_wrong_name_is_named_and_one_setting_grades_it() {
    let desk = Desk::with_small_suite("");
    let names = [("a", "Connect.c"), ("b", "connect.c.txt"), ("c", "main.c")];
    names.iter().for_each(|(id, name)| desk.write(format!("class/{id}/{name}"), REPLAY));
    desk.write("class/two/one.c", REPLAY);
    desk.write("class/two/other.c", NO_DIAGONALS);
    std::fs::create_dir(desk.path("class/nothing")).unwrap();
    let graded = desk.grade_quickly("class");
    for (id, name) in names {
        assert_eq!(graded.outcome(id), "wrong-name 0");
        assert_has(&desk.read(&format!("reports/students/{id}/report.txt")), &[name]);
    }
    desk.edit(
        "cases/replay/task.toml",
        "[[group]]",
        "[submission]\naccept_wrong_name = true\n[[group]]",
    );
    let graded = desk.grade_quickly("class");
    let outcomes = ["a", "b", "c", "two", "nothing"].map(|id| graded.outcome(id));
    assert_eq!(outcomes, ["graded 10", "graded 10", "graded 10", "ambiguous null", "missing 0"]);
}

#[test]
fn odd_student_names_are_graded_and_stay_text() {
    let desk = Desk::with_small_suite("");
    let ids = ["-rf", "=1+1", "a;@b", "<b>&\"it's\" $(x)", "zoë #1 100%"];
    ids.iter().for_each(|id| desk.hand_in(id, REPLAY));
    desk.hand_in("line\nbreak\x1b[2J", REPLAY);
    desk.write(std::ffi::OsStr::from_bytes(b"class/bad\xff/connect.c"), REPLAY);
    let graded = desk.grade_quickly("class");
    for id in ids.into_iter().chain([r"line\nbreak\x1B[2J", r"bad\xFF"]) {
        assert_eq!(graded.outcome(id), "graded 10");
        assert_has(&desk.read(&format!("reports/students/{id}/report.txt")), &[id]);
    }
    assert_has(&desk.read("reports/grades.csv"), &["\n'-rf,", "\n'=1+1,", "\na;'@b,"]);
    let page = desk.read("reports/index.html");
    assert_has(&page, &["staff/zo%C3%AB%20%231%20100%25.html"]);
    assert!(!page.contains("<b>&"));
}

#[test]
fn links_pipes_and_escaping_paths_are_flagged_and_not_followed() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("victim", REPLAY);
    desk.shell("cd class; mkdir link pipe; ln -s ../victim/connect.c link; ln -s victim twin; mkfifo pipe/connect.c").gives(0, &[]);
    desk.write(
        "class/climber/work.zip",
        zipped(&[("../../victim/connect.c", NO_DIAGONALS.as_bytes())]),
    );
    let graded = desk.grade_quickly("class");
    for (id, flag) in [
        ("link", "is a link"),
        ("twin", "is a link"),
        ("pipe", "not an ordinary file"),
        ("climber", "leads out"),
    ] {
        assert_eq!(graded.outcome(id), "missing 0");
        assert_has(&graded.task_of(id)["flags"].to_string(), &[flag]);
    }
    assert_eq!(graded.outcome("victim"), "graded 10");
}

#[test]
fn a_class_can_come_as_zip_or_tar_with_or_without_a_folder_around_it() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.hand_in("b", NO_DIAGONALS);
    desk.write(
        "bare.zip",
        zipped(&[("a/connect.c", REPLAY.as_bytes()), ("b\\connect.c", NO_DIAGONALS.as_bytes())]),
    );
    desk.write(
        "wrapped.zip",
        zipped(&[("lab/a.c", REPLAY.as_bytes()), ("lab/b.c", NO_DIAGONALS.as_bytes())]),
    );
    desk.shell("tar czf wrapped.tar.gz class; tar czf bare.tgz -C class .").gives(0, &[]);
    for archive in ["bare.zip", "wrapped.zip", "wrapped.tar.gz", "bare.tgz"] {
        let graded = desk.grade_quickly(archive);
        assert_eq!(
            graded.ids().iter().map(|id| graded.outcome(id)).collect::<Vec<_>>(),
            ["graded 10", "graded 7"],
            "{archive}"
        );
    }
    desk.write("one.zip", zipped(&[("a/connect.c", REPLAY.as_bytes())]));
    assert_eq!(desk.grade_quickly("one.zip").ids(), ["a"]);
}

#[test]
fn no_file_goes_unmentioned_and_two_students_are_never_one() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    desk.write("class/a/essay.pdf", "");
    desk.write("class/a.c", NO_DIAGONALS);
    desk.write("class/list.xlsx", "");
    desk.run("grade --quick class")
        .gives(0, &["belong to no student", "list.xlsx", "graded apart"]);
    assert_eq!(["a", "a~2"].map(|id| desk.results().outcome(id)), ["graded 10", "graded 7"]);
    assert_has(&desk.read("reports/students/a/report.txt"), &["essay.pdf"]);
}

#[test]
fn a_students_bad_archive_affects_only_that_student() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("fine", REPLAY);
    let good = zipped(&[("connect.c", REPLAY.as_bytes())]);
    desk.write("class/cut/work.zip", &good[..good.len() / 2]);
    desk.write(
        "class/deep/work.zip",
        (0..3).fold(good, |inner, _| zipped(&[("again.zip", &inner)])),
    );
    let names: Vec<String> = (0..10_001).map(|number| format!("{number}.png")).collect();
    desk.write(
        "class/many/work.zip",
        zipped(&names.iter().map(|name| (name.as_str(), &b""[..])).collect::<Vec<_>>()),
    );
    desk.write("class/huge/work.zip", claiming_size(5, 30 << 20));
    let graded = desk.grade_quickly("class");
    for (id, flag) in [
        ("cut", "damaged"),
        ("deep", "nested more than 3"),
        ("many", "10000 files"),
        ("huge", "128 MB"),
    ] {
        assert_eq!(graded.outcome(id), "missing 0");
        assert_has(&graded.task_of(id)["flags"].to_string(), &[flag]);
    }
    assert_eq!(graded.outcome("fine"), "graded 10");
}

#[test]
fn a_download_past_the_limit_is_refused_unread() {
    let desk = Desk::new();
    desk.write("class.zip", claiming_size(200, 30 << 20));
    desk.run("grade --quick class.zip").gives(2, &["class.zip", "limit of 4096 MB"]);
}

/// A zip whose directory says that each of its files is this large.
fn claiming_size(files: usize, size: u32) -> Vec<u8> {
    let names: Vec<String> = (0..files).map(|number| format!("s{number}/connect.c")).collect();
    let mut zip = zipped(&names.iter().map(|name| (name.as_str(), &b"x"[..])).collect::<Vec<_>>());
    for at in 0..zip.len() - 28 {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    zip
}

#[test]
fn stray_files_neither_add_a_task_nor_hide_a_program() {
    let desk = Desk::new();
    desk.write("both/a/score/connect.c", "oops");
    desk.write("both/a/README", "");
    assert_eq!(strings(&desk.grade_quickly("both").0["tasks"], "task"), ["score"]);
    desk.hand_in("a", REPLAY);
    desk.write("class/a/replay/notes.txt", "");
    assert_eq!(desk.grade_quickly("class --replace").outcome("a"), "graded 100");
}

#[test]
fn an_archive_with_one_path_twice_or_an_endless_path_is_flagged() {
    let desk = Desk::with_small_suite("");
    let mut twice = zipped(&[("connect.c", REPLAY.as_bytes()), ("connect.X", b"oops")]);
    while let Some(at) = twice.windows(9).position(|name| name == b"connect.X") {
        twice[at + 8] = b'c';
    }
    desk.write("class/twice/work.zip", twice);
    desk.write("class/long/work.zip", zipped(&[(&format!("{}.c", "x".repeat(60_000)), b"")]));
    desk.run("grade --quick class").gives(0, &["two files with the same path"]);
    let report = desk.read("reports/students/long/report.txt");
    assert!(report.contains("over 1000 bytes") && report.len() < 2000, "{report}");
}

#[test]
fn copies_of_a_program_with_different_headers_are_ambiguous() {
    let desk = Desk::with_small_suite("");
    for (id, second) in [("same", REPLAY), ("differs", NO_DIAGONALS)] {
        for (folder, header) in [("v1", REPLAY), ("v2", second)] {
            desk.write(format!("class/{id}/{folder}/connect.c"), "#include \"game.h\"");
            desk.write(format!("class/{id}/{folder}/game.h"), header);
        }
    }
    let graded = desk.grade_quickly("class");
    assert_eq!(["same", "differs"].map(|id| graded.outcome(id)), ["graded 10", "ambiguous null"]);
}

#[test]
fn one_students_stray_program_adds_no_task() {
    let desk = Desk::new();
    for id in ["a", "b", "c"] {
        desk.write(format!("class/{id}/score/connect.c"), SCORE);
    }
    desk.write("class/a/scratch.c", "oops");
    desk.write("class/b/replay/connect.c", "oops");
    let graded = desk.grade_quickly("class");
    assert_eq!(strings(&graded.0["tasks"], "task"), ["score"]);
    assert_eq!(["a", "b", "c"].map(|id| graded.outcome(id)), ["graded 20"; 3]);
    assert_has(&graded.task_of("a")["flags"].to_string(), &["scratch.c"]);
    assert_has(&graded.task_of("b")["flags"].to_string(), &["replay/connect.c"]);
    assert_eq!(graded.task_of("c")["flags"].to_string(), "[]");
}

#[test]
fn a_zip_with_other_compression_is_called_unsupported() {
    const LZMA: u8 = 14;
    let mut zip = zipped(&[("a/connect.c", REPLAY.as_bytes())]);
    let directory = zip.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    zip[8] = LZMA;
    zip[directory + 10] = LZMA;
    let desk = Desk::with_small_suite("");
    desk.write("class/a.zip", zip);
    desk.write("class/b.rar", "Rar!");
    desk.run("grade --quick class/a.zip").gives(2, &["unsupported kind of compression"]);
    let graded = desk.grade_quickly("class");
    assert_has(&graded.task_of("a")["flags"].to_string(), &["unsupported kind of compression"]);
    assert_has(&graded.task_of("b")["flags"].to_string(), &["not supported"]);
}

#[test]
fn no_room_to_unpack_is_not_the_students_fault() {
    let desk = Desk::with_small_suite("");
    desk.write("class/a.zip", zipped(&[("connect.c", &vec![b' '; 1 << 20])]));
    desk.shell("trap '' XFSZ; ulimit -f 64; c4grade grade --quick class")
        .gives(3, &["cannot unpack"]);
}

#[test]
fn a_header_may_be_anywhere_in_the_submission() {
    let desk = Desk::with_small_suite("");
    desk.write("class/a/lab/src/connect.c", "#include \"../Game.h\"");
    desk.write("class/a/lab/game.h", REPLAY);
    desk.write("class/b/connect.c", "#include \"../a/lab/game.h\"");
    let graded = desk.grade_quickly("class");
    assert_eq!(["a", "b"].map(|id| graded.outcome(id)), ["graded 10", "compile-error 0"]);
}

#[test]
fn a_folder_that_only_starts_like_a_reports_folder_is_a_students() {
    let desk = Desk::with_small_suite("");
    desk.write("class/a/.c4grade/lock", "");
    desk.write("class/a/work.zip", zipped(&[("connect.c", REPLAY.as_bytes())]));
    assert_eq!(desk.grade_quickly("class").outcome("a"), "graded 10");
}
