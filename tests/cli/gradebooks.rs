//! From results to the sheet or zip that goes back to the LMS.

use crate::support::*;

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 4 (71),Lab 5 (72),Current Score\r\n\
    ,,,,,Manual Posting,Manual Posting,\r\n\
    \"    Points Possible\",,,,,10.00,25.00,(read only)\r\n\
    \"Ëin, Student\",1,0002,s01,\"A\",3.50,@1,=35\r\n\
    \"Two, Student\",2,0001,s02,A,4,@2,\r\n\
    \"Three, Student\",3,0003,s03,A,,EX,\r\n\
    \"Four, Student\",4,0004,s04,A,,,\r\n\
    \"Five, Student\",5,0005,s05,A,,@5,\r\n";

fn canvas(cells: [&str; 3]) -> String {
    CANVAS.replace("@1", cells[0]).replace("@2", cells[1]).replace("@5", cells[2])
}

/// What is uploaded of that sheet: its identities, Lab 5, and only the rows that have a mark here.
fn upload(cells: [&str; 3]) -> String {
    let start = "Student,ID,SIS User ID,SIS Login ID,Section,Lab 5 (72)\r\n\
        ,,,,,Manual Posting\r\n\"    Points Possible\",,,,,25.00\r\n";
    let students = [
        "\"Ëin, Student\",1,0002,s01,\"A\"",
        "\"Two, Student\",2,0001,s02,A",
        "\"Five, Student\",5,0005,s05,A",
    ];
    let filled = students.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
    start.to_owned() + &String::from_iter(filled.map(|(who, cell)| format!("{who},{cell}\r\n")))
}

fn graded_from_canvas() -> Desk {
    let desk = Desk::with_small_suite("");
    let (good, weak) = (REPLAY.as_bytes(), NO_DIAGONALS.as_bytes());
    let files = [
        ("a_1_91_connect.c", good),
        ("b_2_92_connect.c", weak),
        ("c_3_93_connect.c", good),
        ("d_4_94_connect.c", good),
        ("d_4_95_connect-1.c", weak),
        ("gone_9_99_connect.c", good),
    ];
    desk.write("download.zip", zipped(&files));
    desk.write("sheet.csv", canvas(["", "1", ""]));
    desk.grade_quickly("download.zip");
    desk
}

#[test]
fn a_canvas_sheet_comes_back_with_only_this_assignments_final_marks() {
    let desk = graded_from_canvas();
    desk.run("export canvas sheet.csv").gives(2, &["--column", "`Lab 4 (71)`, `Lab 5 (72)`"]);
    let remarks = [
        "Filled in 2 scores",
        "left as EX:\n  c (3)",
        "adjustments.toml:\n  d (4)",
        "Five, Student (5)",
        "sheet:\n  gone (9)",
    ];
    assert_eq!(
        desk.run("export canvas sheet.csv --column lab5").gives(0, &remarks).stdout,
        upload(["25", "17.5", ""])
    );
    desk.grade_quickly("download.zip --roster sheet.csv");
    let held = desk.run("export canvas sheet.csv --column 72").gives(0, &["may be theirs"]);
    assert_eq!(held.stdout, upload(["25", "17.5", ""]));
    let zeroed = desk.run("export canvas sheet.csv --column 72 --zero-missing");
    assert_eq!(zeroed.stdout, upload(["25", "17.5", "0"]));
    desk.run("export canvas sheet.csv --column 72 --out ./sheet.csv").gives(2, &["kept as it is"]);
    desk.run("export moodle sheet.csv").gives(2, &["not a sheet from Moodle"]);
}

#[test]
fn the_copy_is_saved_as_the_sheet_was() {
    let desk = graded_from_canvas();
    let european =
        |sheet: &str| sheet.replace(',', ";").replace('.', ",").chars().map(|c| c as u8).collect();
    let capitals = |sheet: &str| sheet.to_uppercase().into_bytes();
    for save in [utf16, european, capitals] {
        desk.write("sheet.csv", save(&format!("Gradebook\n\n{}", canvas(["", "1", ""]))));
        desk.run("export canvas sheet.csv --column 72 --out upload.csv").gives(0, &[]);
        assert_eq!(
            std::fs::read(desk.path("upload.csv")).unwrap(),
            save(&upload(["25", "17.5", ""]))
        );
    }
}

#[test]
fn folders_named_by_login_match_a_canvas_sheet() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("S02", NO_DIAGONALS);
    desk.write("sheet.csv", canvas(["", "", ""]));
    desk.grade_quickly("class");
    assert_eq!(desk.run("export canvas sheet.csv --column 72").stdout, upload(["", "17.5", ""]));
}

#[test]
fn a_moodle_worksheet_is_roster_clock_and_gradebook_in_any_language() {
    let desk = Desk::with_small_suite(
        "[deadline]\ndue = \"2026-03-02 15:00\"\ntime_zone = \"UTC\"\npenalty_per_day = 0.5",
    );
    let files = [
        ("Student_One_11_assignsubmission_file/connect.c", REPLAY.as_bytes()),
        ("Student Two_12_assignsubmission_file/connect.c", NO_DIAGONALS.as_bytes()),
    ];
    desk.write("download.zip", zipped(&files));
    let english = |[a, b, c]: [&str; 3]| {
        format!(
            "Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum Grade\",\"Last modified (submission)\",\"Feedback comments\"\n\
         \"Participant 11\",Student_One,s01@example.edu,Submitted,{a},100.00,\"Monday, 2 March 2026, 3:04 PM\",\"two\nlines\"\n\
         \"Participant 12\",\"Student Two\",s02@example.edu,Submitted,{b},100.00,\"Monday, 2 March 2026, 2:04 PM\",\n\
         \"Participant 13\",\"Student Three\",s03@example.edu,\"No submission\",{c},100.00,-,\n"
        )
    };
    desk.write("sheet.csv", english(["", "", ""]));
    desk.grade_quickly("download.zip --roster sheet.csv");
    let ran = desk.run("export moodle sheet.csv").gives(0, &["deducts again:\n  Student_One (11)"]);
    assert_eq!(ran.stdout, english(["50", "70", "0"]));

    let german = |[a, b]: [&str; 2]| {
        format!(
            "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Zuletzt geändert\n\
         Teilnehmer/in11,A,a@example.edu,,{a},\"15,00\",-\nTeilnehmer/in12,B,b@example.edu,,{b},\"15,00\",-\n"
        )
    };
    desk.write("german.csv", german(["", ""]));
    assert_eq!(
        desk.run("export moodle german.csv").gives(0, &[]).stdout,
        german(["\"7,5\"", "\"10,5\""])
    );

    desk.run("export moodle-feedback").gives(0, &[]);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(desk.path("feedback.zip")).unwrap()).unwrap();
    let page = std::io::read_to_string(
        zip.by_name("Student One_11_assignsubmission_file_report.html").unwrap(),
    );
    assert_eq!((page.unwrap(), zip.len()), (desk.read("reports/students/11/report.html"), 3));
}

#[test]
fn with_two_tasks_one_is_chosen_or_both_are_added_up() {
    let desk = Desk::new();
    desk.write("class/s01/replay/connect.c", "oops");
    desk.write("class/s01/score/connect.c", SCORE);
    desk.write("sheet.csv", canvas(["", "", ""]));
    desk.grade_quickly("class");
    desk.run("export canvas sheet.csv --column 72").gives(2, &["choose with --task"]);
    assert_eq!(
        desk.run("export canvas sheet.csv --column 72 --task score").stdout,
        upload(["25", "", ""])
    );
    assert_eq!(
        desk.run("export canvas sheet.csv --column 72 --task score --task replay").stdout,
        upload(["4.17", "", ""])
    );
}

#[test]
fn a_column_is_matched_by_whole_words() {
    let desk = graded_from_canvas();
    let sheet =
        |titles: &str| format!("Student,ID,Section,{titles}\nPoints Possible,,,10,10\na,1,,,\n");
    desk.write("sheet.csv", sheet("Lab 10 (7),Lab 1.5 (8)"));
    desk.run("export canvas sheet.csv --column Lab1").gives(2, &["no column for grades is called"]);
    desk.write("sheet.csv", sheet("Lab 1 redo (7),Lab 1 (8)"));
    desk.run("export canvas sheet.csv --column Lab1")
        .gives(0, &["Section,Lab 1 (8)\nPoints Possible,,,10\na,1,,10\n"]);
}

#[test]
fn an_export_says_what_it_changes_and_loses_nothing_that_was_typed() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("s01", NO_DIAGONALS);
    desk.hand_in("s02", SCORE);
    desk.write("sheet.csv", canvas(["20", "", ""]));
    desk.grade_quickly("class");
    let export = "export canvas sheet.csv --column 72 --out upload.csv";
    desk.run(export)
        .gives(0, &["Lowered from what the sheet held:\n  s01: 20 -> 17.5", "Held (other-task)"]);
    desk.write(
        "adjustments.toml",
        "format = 1\n[[adjustment]]\nstudent = \"s01\"\nscore = 9\nreason = \"r\"",
    );
    desk.run(export).gives(0, &[]);
    assert_eq!(desk.read("upload.csv"), upload(["22.5", "", ""]));
    assert_has(&desk.read("reports/grades.csv"), &["s01,replay,graded,9,", ",other-task\n"]);
    assert!(!desk.path("reports/edited").exists());

    desk.edit("upload.csv", "22.5", "23");
    desk.run(export).gives(0, &["is kept in reports/edited/1: upload.csv"]);
    assert_eq!(desk.read("reports/edited/1/upload.csv"), upload(["23", "", ""]));
    desk.run("export canvas sheet.csv --column 72 --out adjustments.toml")
        .gives(2, &["it is kept"]);
    desk.write("cases/replay/public/draws/short.txt", "3\n5\n");
    desk.run(export).gives(2, &["cases has changed", "c4grade grade"]);
}

#[test]
fn a_maximum_may_have_thousands_and_a_name_control_characters() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("1", NO_DIAGONALS);
    for (maximum, mark) in [("1,000.00", "700"), ("1.205,00", "\"843,5\"")] {
        let start = format!("Student,ID,Section,Lab (1)\nPoints Possible,,,\"{maximum}\"\n");
        desk.write("sheet.csv", format!("{start}A\x1b[2J\x07\u{9b},1,,\n"));
        desk.grade_quickly("class --roster sheet.csv");
        desk.run("export canvas sheet.csv").gives(0, &[&format!(",1,,{mark}\n")]);
    }
    assert_has(&desk.read("reports/grades.csv"), &["A\\x1B[2J\\x07\\u{9b}"]);
}

#[test]
fn an_lms_number_is_not_taken_for_another_students_id() {
    let desk = Desk::with_small_suite("");
    desk.write("class/Student Two_1_assignsubmission_file/connect.c", REPLAY);
    desk.write("list.csv", "id,name\n1,Pupil One\n2,Student Two\n");
    let graded = desk.grade_quickly("class --roster list.csv");
    assert_eq!(graded.student("1")["name"], "Student Two");
    assert_eq!(
        (graded.outcome("1"), graded.outcome("1~2")),
        ("graded 10".into(), "missing 0".into())
    );
}

#[test]
fn rows_that_are_nobodys_are_passed_over_in_a_worksheet() {
    let desk = Desk::with_small_suite("");
    desk.write("class/A_11_assignsubmission_file/connect.c", REPLAY);
    let sheet = |grade| {
        format!(
            "```csv\nIdentifier,Full name,Grade,Maximum Grade\nParticipant 11,A,{grade},5\nTotal,,,5\n```\n"
        )
    };
    desk.write("sheet.csv", sheet(""));
    assert_eq!(desk.grade_quickly("class --roster sheet.csv").ids(), ["11"]);
    assert_eq!(
        desk.run("export moodle sheet.csv").stdout,
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 11,A,5,5\n"
    );
}

#[test]
fn an_anonymous_download_gives_nobody_a_zero() {
    let desk = Desk::with_small_suite("");
    desk.write("class/anon_aB3x_990001_connect.c", REPLAY);
    desk.write("sheet.csv", canvas(["", "", ""]));
    desk.run("grade --quick class --roster sheet.csv").gives(0, &["no student for 1 submission"]);
    let ran = desk.run("export canvas sheet.csv --column 72").gives(0, &["aB3x", "may be theirs"]);
    assert_eq!(ran.stdout, upload(["", "", ""]));
}

#[test]
fn a_canvas_sheet_may_split_names_and_its_unassigned_cells_are_kept() {
    let desk = graded_from_canvas();
    let [before, after] = ["", "10"].map(|grade| {
        format!("LastName,FirstName,ID,Section,Lab (7)\nPoints Possible,,,,10\nA,S,1,,{grade}\nB,S,2,,N/A\n")
    });
    desk.write("sheet.csv", before);
    assert_eq!(
        desk.run("export canvas sheet.csv").gives(0, &["left as N/A"]).stdout,
        after.replace("B,S,2,,N/A\n", "")
    );
}

#[test]
fn a_worksheets_extensions_drafts_and_locks_are_honoured() {
    let desk =
        Desk::with_small_suite("[deadline]\ndue = \"2026-03-01 15:00\"\ntime_zone = \"UTC\"");
    for id in 1..=4 {
        desk.write(format!("class/S_{id}_assignsubmission_file/connect.c"), REPLAY);
    }
    let [before, after] = [["", "", ""], ["10", "", "0"]].map(|[a, b, c]| {
        let early = "\"Sunday, March 1, 2026, 2:04 PM\"";
        let late = "\"Sunday, March 1, 2026, 3:04 PM\"";
        format!(
            "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission)\n\
             Participant 1,S,\"Submitted for grading - Extension granted until: Friday, 6 March 2026, 11:59 PM\",{a},10,Yes,{late}\n\
             Participant 2,S,Draft (not submitted),{b},10,Yes,{early}\n\
             Participant 3,S,Submitted for grading - 4 mins late,{c},10,Yes,{late}\n\
             Participant 4,S,Submitted for grading,3,10,No,{early}\n"
        )
    });
    desk.write("sheet.csv", before);
    let graded = desk.grade_quickly("class --roster sheet.csv");
    assert_has(&graded.task_of("1")["notes"].to_string(), &["extension until 2026-03-06 23:59"]);
    assert_has(&graded.task_of("2")["flags"].to_string(), &["draft"]);
    assert_eq!(
        desk.run("export moodle sheet.csv")
            .gives(0, &["cannot be changed", "Held (draft)", "Moodle 5.2 drops"])
            .stdout,
        after
    );
}
