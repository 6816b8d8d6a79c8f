//! One piece of work for several students.

use crate::support::*;

fn moodle_teams() -> Desk {
    let desk = Desk::with_small_suite("");
    desk.write("class/Team A_12_assignsubmission_file/connect.c", REPLAY);
    desk.write("class/RD team_13_assignsubmission_file/connect.c", NO_DIAGONALS);
    desk
}

fn worksheet(header: &str, [a, b, c]: [&str; 3]) -> String {
    format!(
        "{header}\nParticipant 11,Student One,-,Team A,{a},10\nParticipant 12,Student Two,-,R&D_team,{b},10\n\
         Participant 13,Student Three,-,Team A,{a},10\nParticipant 14,Student Four,-,Team C,{c},10\n"
    )
}

const ENGLISH: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade";
const GERMAN: &str = "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung";

#[test]
fn a_moodle_teams_mark_goes_to_its_members_and_not_to_its_number() {
    for header in [ENGLISH, GERMAN] {
        let desk = moodle_teams();
        desk.write("sheet.csv", worksheet(header, ["", "", ""]));
        desk.grade_quickly("class");
        assert_eq!(desk.run("export moodle sheet.csv").stdout, worksheet(header, ["10", "7", ""]));
        let graded = desk.grade_quickly("class --roster sheet.csv");
        let outcomes = ["11", "12", "13", "14"].map(|id| graded.outcome(id));
        assert_eq!(outcomes, ["graded 10", "graded 7", "graded 10", "missing 0"]);
        assert_eq!(desk.run("export moodle sheet.csv").stdout, worksheet(header, ["10", "7", "0"]));
        assert!(!desk.read("reports/index.html").contains("Similar programs"));
    }
}

#[test]
fn a_moodle_team_that_the_sheet_lacks_is_nobodys() {
    let desk = moodle_teams();
    let sheet = worksheet(ENGLISH, ["", "", ""]).replace("Team A", "Renamed");
    desk.write("sheet.csv", sheet);
    desk.run("grade --quick class --roster sheet.csv").gives(0, &["Team A (12)", "no single row"]);
    let expected = worksheet(ENGLISH, ["", "7", ""]).replace("Team A", "Renamed");
    assert_eq!(desk.run("export moodle sheet.csv").stdout, expected);
}

#[test]
fn feedback_for_a_moodle_team_goes_under_the_teams_number() {
    let desk = moodle_teams();
    desk.write("sheet.csv", worksheet(ENGLISH, ["", "", ""]));
    desk.write(
        "adjustments.toml",
        "format = 1\n[[adjustment]]\nstudent = 11\ncomment = \"Private\"",
    );
    desk.grade_quickly("class --roster sheet.csv");
    desk.run("export moodle-feedback").gives(0, &["no group number:\n  Student Four"]);
    let file = std::fs::File::open(desk.path("feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    assert_eq!(zip.len(), 2);
    let page = zip.by_name("Team A_12_assignsubmission_file_report.html").unwrap();
    assert_eq!(
        std::io::read_to_string(page).unwrap(),
        desk.read("reports/students/13/report.html")
    );
}

#[test]
fn one_members_file_from_canvas_is_shared_by_the_rosters_teams() {
    let desk = Desk::with_small_suite("");
    desk.write("class/reds_1_91_connect.c", REPLAY);
    desk.write("class/blues_4_92_connect.c", NO_DIAGONALS);
    desk.write(
        "groups.csv",
        "id,name,team\n1,Student One,Reds\n2,Student Two,reds\n3,Student Three,Blues\n4,Student Four,Blues\n5,Student Five,\n",
    );
    desk.run("grade --quick class --roster groups.csv").gives(0, &["4 graded, 1 missing"]);
    let [before, after] = [[""; 3], ["10", "7", "0"]].map(|[a, b, c]| {
        format!(
            "Student,ID,Section,Lab (7)\nPoints Possible,,,10\nOne,1,,{a}\nTwo,2,,{a}\nThree,3,,{b}\nFour,4,,{b}\nFive,5,,{c}\n"
        )
    });
    desk.write("sheet.csv", before);
    assert_eq!(desk.run("export canvas sheet.csv").stdout, after);
}
