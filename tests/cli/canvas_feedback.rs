//! Reports packed for Canvas's "Re-Upload Submissions".

use crate::support::*;
use std::collections::BTreeMap;
use std::io::{Cursor, Read};

/// Not C, so that no time goes on running it.
const WORK: &str = "oops";

fn unzipped(bytes: Vec<u8>) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..zip.len() {
        let mut file = zip.by_index(index).unwrap();
        let name = file.enclosed_name().unwrap().display().to_string();
        file.read_to_end(files.entry(name).or_default()).unwrap();
    }
    files
}

fn exported(desk: &Desk, words: &[&str]) -> BTreeMap<String, Vec<u8>> {
    desk.run("export canvas-feedback").gives(0, words);
    unzipped(std::fs::read(desk.path("feedback.zip")).unwrap())
}

#[test]
fn each_file_is_named_by_the_user_and_their_latest_attachment() {
    let desk = Desk::with_small_suite("");
    desk.write("class/one_4801_779101_connect.c", WORK);
    desk.write("class/one_LATE_4801_779107_connect-1.c", WORK);
    desk.write("class/team_2_4802_779102_connect.c", WORK);
    desk.write("class/three_4803_779103_lab.zip", zipped(&[("connect.c", WORK.as_bytes())]));
    desk.write("class/four_4804_text.html", "see the link");
    let two = zipped(&[("a/connect.c", b"one"), ("b/connect.c", b"other")]);
    desk.write("class/five_4805_779105_lab.zip", two);
    desk.write(
        "adjustments.toml",
        "format = 1\n[[adjustment]]\nstudent = 4801\naccept = \"other-attempt\"",
    );
    desk.grade_quickly("class");
    let mut files =
        exported(&desk, &["no file:\n  four (4804)", "Held (ambiguous)", "five (4805)"]);
    let names = [
        "one_4801_779107_report.txt",
        "team_4802_779102_report.txt",
        "three_4803_779103_report.zip",
    ];
    assert!(files.keys().eq(names), "{:?}", files.keys());
    assert_eq!(files[names[0]], desk.read("reports/students/4801/report.txt").as_bytes());
    let inner = unzipped(files.remove(names[2]).unwrap());
    assert_eq!(inner["report.html"], desk.read("reports/students/4803/report.html").as_bytes());
}

#[test]
fn an_anonymous_download_goes_back_by_its_anonymous_ids() {
    let desk = Desk::with_small_suite("");
    desk.write("class/anon_a1B2c_779101_connect.c", WORK);
    desk.write("class/LATE_anon_12345_779102_connect.c", WORK);
    desk.grade_quickly("class");
    let names = ["anon_12345_779102_report.txt", "anon_a1B2c_779101_report.txt"];
    assert!(exported(&desk, &[]).keys().eq(names));
}

#[test]
fn a_group_gets_one_report_with_nobodys_adjustments() {
    let desk = Desk::with_small_suite("");
    for student in ["one_4801", "two_4802", "three_4803"] {
        desk.write(format!("class/{student}_779101_connect.c"), WORK);
    }
    let adjustment =
        "format = 1\n[[adjustment]]\nstudent = \"4801\"\nadd = 1\nreason = \"Illness\"";
    desk.write("adjustments.toml", adjustment);
    desk.grade_quickly("class");
    let files = exported(&desk, &["their adjustments:\n  one (4801)"]);
    assert!(files.keys().eq(["two_4802_779101_report.txt"]), "{:?}", files.keys());
}

#[test]
fn results_without_the_numbers_are_refused() {
    let desk = Desk::with_small_suite("");
    desk.write("class/one4801_question_77_779101_connect.c", WORK);
    desk.grade_quickly("class");
    desk.run("export canvas-feedback").gives(2, &["quiz"]);
    std::fs::remove_dir_all(desk.path("cases")).unwrap();
    let stored = include_str!("../format-1/stored/results.json");
    let mut stored: serde_json::Value = serde_json::from_str(stored).unwrap();
    for (layout, words) in
        [("canvas", "grade the download again"), ("folders", "not from a Canvas")]
    {
        stored["layout"] = layout.into();
        desk.write("reports/results.json", stored.to_string());
        desk.run("export canvas-feedback").gives(2, &[words]);
    }
    assert!(!desk.path("feedback.zip").exists());
}

#[test]
fn a_report_has_the_latest_adjustments_and_their_reasons_only_where_no_group_can_get_it() {
    for (name, roster, has_reason) in [
        ("onepupil", "--roster sheet.csv", true),
        ("onepupil", "", false),
        ("projectgroup1", "--roster sheet.csv", false),
    ] {
        let desk = Desk::with_small_suite("");
        desk.write(format!("class/{name}_4801_779101_connect.c"), WORK);
        desk.write("sheet.csv", "Student,ID,Section,Lab (1)\n\"One, Pupil\",4801,,\n");
        desk.grade_quickly(&format!("class {roster}"));
        let appeal = "student = 4801\nscore = 9\nreason = \"Illness\"\ncomment = \"Get well\"";
        desk.write("adjustments.toml", format!("format = 1\n[[adjustment]]\n{appeal}"));
        let report = String::from_utf8(exported(&desk, &[]).into_values().next().unwrap()).unwrap();
        assert_has(&report, &["9 of 10"]);
        assert_eq!(["Illness", "Get well"].map(|words| report.contains(words)), [has_reason; 2]);
    }
}
