//! Downloads from each learning management system, zipped and unpacked.

use crate::support::*;

const GOOD: &[u8] = REPLAY.as_bytes();
const WEAK: &[u8] = NO_DIAGONALS.as_bytes();
const DEADLINE: &str = "[deadline]\ndue = \"2026-09-24 21:30\"\ntime_zone = \"America/Toronto\"";

/// Each expected line is "id|name|lms id|outcome".
#[track_caller]
fn assert_read_as(layout: &str, files: &[(&str, &[u8])], expected: &[&str]) -> Desk {
    let desk = Desk::with_small_suite(DEADLINE);
    desk.write("download.zip", zipped(files));
    files.iter().for_each(|(name, bytes)| desk.write(format!("unpacked/download/{name}"), bytes));
    for source in ["unpacked", "unpacked/download", "download.zip"] {
        let graded = desk.grade_quickly(source);
        let line = |id: &&str| {
            let field = |name: &str| graded.student(id)[name].as_str().unwrap_or("");
            format!("{id}|{}|{}|{}", field("name"), field("lms_id"), graded.outcome(id))
        };
        assert_eq!(graded.ids().iter().map(line).collect::<Vec<_>>(), expected, "{source}");
        assert_eq!(graded.0["layout"], layout);
    }
    desk
}

#[test]
fn canvas() {
    let files = [
        ("s01_4801_990001_connect-1.c", GOOD),
        ("s01_4802_990002_connect.c", WEAK),
        ("é_2024_4803_990003_connect-12.c", GOOD),
        ("s04_4804_990004_2024_10_connect.c", GOOD),
        ("s05_LATE_4805_990005_connect.c", GOOD),
        ("s06_4806_990006_connect.c", GOOD),
        ("s06_4806_990007_connect-1.c", WEAK),
        ("s07_4807_text.html", b"<p>"),
        ("s08_4808_990008_connect.c", b"#include \"game.h\""),
        ("s08_4808_990009_game-2.h", GOOD),
        ("LATE_anon_aB3x_990010_connect.c", GOOD),
    ];
    let expected = [
        "4801|s01|4801|graded 10",
        "4802|s01|4802|graded 7",
        "4803|é_2024|4803|graded 10",
        "4804|s04|4804|wrong-name 0",
        "4805|s05|4805|graded 10",
        "4806|s06|4806|ambiguous null",
        "4807|s07|4807|missing 0",
        "4808|s08|4808|graded 10",
        "aB3x||aB3x|graded 10",
    ];
    let graded = assert_read_as("canvas", &files, &expected).results();
    assert_has(&graded.task_of("4805")["flags"].to_string(), &["LATE but gives no time"]);
    assert!(graded.task_of("4805")["submitted"].is_null());
}

#[test]
fn moodle() {
    let inner = zipped(&[("connect.c", GOOD)]);
    let files = [
        ("Student One_11_assignsubmission_file/connect.c", GOOD),
        ("Student One_12_assignsubmission_file_/connect.c", WEAK),
        ("Teilnehmer_13_assignsubmission_file_connect.c", GOOD),
        ("Student Four_14_assignsubmission_file/my_work.zip", &inner),
        ("Student Five_15_assignsubmission_onlinetext/onlinetext.html", b""),
        ("Default group_assignsubmission_file/connect.c", GOOD),
    ];
    let expected = [
        "11|Student One|11|graded 10",
        "12|Student One|12|graded 7",
        "13|Teilnehmer|13|graded 10",
        "14|Student Four|14|graded 10",
        "15|Student Five|15|missing 0",
        "Default group|Default group||graded 10",
    ];
    assert_read_as("moodle", &files, &expected);
}

#[test]
fn blackboard() {
    let receipt = "Name: Student One (s_01)\r\nAssignment: Lab_5\r\n\r\nFiles:\r\n\tOriginal filename: connect.c\r\n\
                   \tFilename: Lab_5_s_01_attempt_2026-09-24-20-00-00_connect(1).c\r\n";
    let files = [
        ("Lab_5_s_01_attempt_2026-09-24-20-00-00.txt", receipt.as_bytes()),
        ("Lab_5_s_01_attempt_2026-09-24-20-00-00_connect(1).c", GOOD),
        ("Lab_5_s_01_attempt_2026-09-23-20-00-00_connect.c", WEAK),
        ("Lab_5_t_02_attempt_2026-09-24-21-31-00_connect.c", GOOD),
    ];
    assert_read_as("blackboard", &files, &["s_01|Student One|s_01|graded 10", "t_02||t_02|late 0"]);
}

#[test]
fn brightspace() {
    let files = [
        ("71-500 - Student One - Sep 24, 2026 1015 AM/connect.c", GOOD),
        ("71-500 - Student One - Sep 24, 2026 926 PM/connect.c", WEAK),
        ("71-500 - Student One - Sep 25, 2026 1201 AM/connect.c", GOOD),
        ("72-500 - Student Two - Sep 4, 2026 926 PM - connect.c", GOOD),
        ("73-500 - Student Three - Sep 4, 2026 926 PM - lab - connect.c", GOOD),
        ("index.html", b""),
    ];
    let expected = [
        "71-500|Student One|71|graded 7",
        "72-500|Student Two|72|graded 10",
        "73-500|Student Three|73|wrong-name 0",
    ];
    let desk = assert_read_as("brightspace", &files, &expected);
    let report = desk.read("reports/students/71-500/report.txt");
    assert_has(
        &report,
        &[
            "handed in 2026-09-24 21:26:00 America/Toronto",
            "not graded: 2026-09-24 10:15:00",
            "2026-09-25 00:01:00",
        ],
    );
}

#[test]
fn gradescope() {
    let metadata = "---\nsubmission_1:\n  :submitters:\n  - :name: Student One\n    :sid: '007'\n    :email: s01@example.edu\n  \
        - :name: \"Student T\\xE9\"\n    :sid:\n    :email: s02@example.edu\n  :created_at: 2026-09-25 01:29:00.000000000 Z\n\
        submission_2:\n  :submitters:\n  - :name: Student Three\n    :sid: 33\n  :created_at: 2026-09-24 18:45:00.1 -07:00\n";
    let files = [
        ("assignment_9_export/submission_metadata.yml", metadata.as_bytes()),
        ("assignment_9_export/submission_1/connect.c", GOOD),
        ("assignment_9_export/submission_2/connect.c", GOOD),
    ];
    let expected = [
        "007|Student One|007|graded 10",
        "33|Student Three|33|late 0",
        "s02@example.edu|Student Té||graded 10",
    ];
    assert_read_as("gradescope", &files, &expected);
}

#[test]
fn a_name_may_start_with_a_dot() {
    let files = [
        (". Student_11_assignsubmission_file/connect.c", GOOD),
        ("._. Student_11_assignsubmission_file", b""),
    ];
    assert_read_as("moodle", &files, &["11|. Student|11|graded 10"]);
}

#[test]
fn a_file_named_after_another_student_does_not_become_theirs() {
    let desk = Desk::with_small_suite("");
    desk.write("class/a_1001_50001_connect.c", GOOD);
    desk.write("class/b_1002_50002_x_LATE_1001_50009_connect.c", WEAK);
    desk.write("class/c_9_50003_x_1001_50009_connect.c", WEAK);
    let graded = desk.grade_quickly("class");
    assert_eq!(graded.ids(), ["1001", "1002", "9"]);
    assert_eq!(["1001", "1002"].map(|id| graded.outcome(id)), ["graded 10", "wrong-name 0"]);
}

#[test]
fn a_later_upload_with_no_program_does_not_replace_one() {
    let files = [
        ("71-5 - A - Sep 4, 2026 926 PM/connect.c", GOOD),
        ("71-5 - A - Sep 5, 2026 926 PM/notes.pdf", b""),
    ];
    assert_read_as("brightspace", &files, &["71-5|A|71|graded 10"]);
}

#[test]
fn plain_names_that_look_like_canvass_are_read_as_plain() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", GOOD);
    desk.write("class/a/test_1_2_input.txt", "");
    assert_eq!(desk.grade_quickly("class").outcome("a"), "graded 10");
    desk.write("flat/cs_101_2001_b.c", GOOD);
    assert_eq!(desk.grade_quickly("flat --layout folders").outcome("cs_101_2001_b"), "graded 10");
    desk.run("grade --quick flat --layout moodle")
        .gives(2, &["nothing in it fits --layout moodle"]);
}

#[test]
fn a_canvas_quiz() {
    let files = [
        ("one_student4801_question_77_990001_connect.c", GOOD),
        ("s024802_question_77_990002_connect-1.c", WEAK),
    ];
    let expected = ["024802|s|024802|graded 7", "4801|one_student|4801|graded 10"];
    let desk = assert_read_as("canvas", &files, &expected);
    desk.write("sheet.csv", "Student,ID,Section\nOne Student,4801,\nS02,4802,\n");
    assert_eq!(desk.grade_quickly("download.zip --roster sheet.csv").ids(), ["4801", "4802"]);
}

#[test]
fn a_number_that_the_task_asks_for_is_not_taken_for_canvass() {
    let desk = Desk::with_small_suite("[submission]\nfile = \"lab-1.c\"");
    desk.write("class/a_1_91_lab-1.c", GOOD);
    desk.write("class/b_2_92_lab-1-2.c", "#include \"part-2.h\"");
    desk.write("class/b_2_93_part-2-1.h", GOOD);
    desk.write("class/c_3_94_lab-2.c", GOOD);
    let graded = desk.grade_quickly("class");
    let outcomes = ["1", "2", "3"].map(|id| graded.outcome(id));
    assert_eq!(outcomes, ["graded 10", "graded 10", "wrong-name 0"]);
}

#[test]
fn blackboard_in_another_language() {
    let receipt = "Naam: Student Een (s_01)\n\nBestanden:\n\tOorspronkelijke bestandsnaam: connect.c\n\
                   \tBestandsnaam: Lab_s_01_poging_2026-09-24-20-00-00_connect(1).c\n\
                   Original filename: other.c\nFilename: Lab_s_02_poging_2026-09-24-20-00-00_connect.c\n";
    let files = [
        ("Lab_s_01_poging_2026-09-24-20-00-00.txt", receipt.as_bytes()),
        ("Lab_s_01_poging_2026-09-24-20-00-00_connect(1).c", GOOD),
        ("Lab_s_01_poging_2026-09-23-20-00-00_connect.c", WEAK),
        ("Lab_s_02_poging_2026-09-24-20-00-00_connect.c", GOOD),
    ];
    let expected = ["s_01|Student Een|s_01|graded 10", "s_02||s_02|graded 10"];
    assert_read_as("blackboard", &files, &expected);
}

#[test]
fn brightspace_in_other_locales() {
    let files = [
        ("71-5 - A - 1 March, 2026 304 PM/connect.c", WEAK),
        ("71-5 - A - 2 March, 2026 1104 AM/connect.c", GOOD),
        ("72-5 - B - C - 25 September 2026 0904/connect.c", GOOD),
        ("73-5 - D - 1 maart 2026 1504/connect.c", WEAK),
        ("73-5 - D - 2 maart 2026 1504/connect.c", GOOD),
    ];
    let expected = ["71-5|A|71|graded 10", "72-5|B - C|72|late 0", "73-5|D|73|ambiguous null"];
    assert_read_as("brightspace", &files, &expected);
}

#[test]
fn a_later_attempt_that_cannot_be_opened_is_flagged() {
    let desk = Desk::with_small_suite("");
    let names = [("a", "work.tar.xz"), ("b", "work.RAR"), ("c", "cut.zip"), ("d", "work.sitx")];
    for (id, name) in names {
        desk.write(format!("class/Lab_{id}_attempt_2026-09-23-20-00-00_connect.c"), WEAK);
        desk.write(format!("class/Lab_{id}_attempt_2026-09-24-20-00-00_{name}"), "packed");
    }
    let graded = desk.grade_quickly("class");
    for (id, name) in names {
        assert_eq!(graded.outcome(id), "graded 7");
        assert_has(
            &graded.task_of(id)["flags"].to_string(),
            &[name, "an earlier attempt was graded"],
        );
    }
}

#[test]
fn a_brightspace_name_may_follow_a_username_or_a_number() {
    let time = "Sep 24, 2026 926 PM/connect.c";
    for roster in [
        "username,name\nsone,Student One\n20260002,Student Two\nstudent,Other Name\n",
        "id,name\nx,Student One\ny,Student Two\n",
    ] {
        let desk = Desk::with_small_suite(DEADLINE);
        desk.write(format!("class/11-7 - sone Student One - {time}"), GOOD);
        desk.write(format!("class/12-7 - 20260002 - Student Two- {time}"), WEAK);
        desk.write(format!("class/13-7 - Student Three - {time}"), GOOD);
        desk.write("roster.csv", roster);
        let graded = desk.grade_quickly("class --roster roster.csv");
        assert_eq!(
            strings(&graded.0["students"], "name")[..3],
            ["Student One", "Student Two", "Student Three"]
        );
        assert_eq!(["11-7", "12-7"].map(|id| graded.outcome(id)), ["graded 10", "graded 7"]);
        assert_has(&graded.task_of("12-7")["submitted"].to_string(), &["2026-09-24 21:26"]);
    }
}

#[test]
fn gradescopes_metadata_is_read_however_many_attempts_it_repeats_or_else_refused() {
    let desk = Desk::with_small_suite("");
    let history = format!("  - :output: {}\n", "x".repeat(1000)).repeat(35_000);
    let metadata =
        format!("submission_1:\n  :submitters:\n  - :sid: '4801'\n  :history:\n{history}");
    desk.write("class/submission_1/connect.c", GOOD);
    desk.write("class/submission_metadata.yml", metadata);
    assert_eq!(desk.grade_quickly("class").ids(), ["4801"]);
    desk.write("class/submission_metadata.yml", "submission_1: [");
    desk.run("grade class").gives(2, &["submission_metadata.yml is damaged"]);
}
