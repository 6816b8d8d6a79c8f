//! Rosters, deadlines and adjustments.

use crate::support::*;

const DEADLINE: &str = "[deadline]\ndue = 2026-03-01 23:59:00\ntime_zone = \"Asia/Singapore\"";
const ROSTER: &str = "id,name,submitted\nearly,Student Ë,2026-03-01 23:59:40\nlate,\"Two, Student\",2026-03-02T16:00:00Z\nabsent,Student Three,\n";

fn class(settings: &str) -> Desk {
    let desk = Desk::with_small_suite(settings);
    ["early", "late"].iter().for_each(|id| desk.hand_in(id, REPLAY));
    desk.write("roster.csv", ROSTER);
    desk
}

fn adjust(desk: &Desk, entries: &[&str]) {
    desk.write(
        "adjustments.toml",
        format!(
            "format = 1\n{}",
            entries.iter().map(|entry| format!("[[adjustment]]\n{entry}\n")).collect::<String>()
        ),
    );
}

#[test]
fn late_work_is_refused_or_loses_a_share_a_day() {
    let outcomes = |settings: &str| {
        let graded = class(settings).grade_quickly("class --roster roster.csv");
        ["early", "late", "absent"].map(|id| graded.outcome(id))
    };
    assert_eq!(outcomes(DEADLINE), ["graded 10", "late 0", "missing 0"]);
    assert_eq!(
        outcomes(&format!("{DEADLINE}\npenalty_per_day = 0.15")),
        ["graded 10", "graded 7", "missing 0"]
    );
    class(DEADLINE).run("grade --quick class").gives(0, &["no time for 2 submissions"]);
}

#[test]
fn a_roster_may_be_saved_in_any_usual_way() {
    let desk = class(DEADLINE);
    desk.grade_quickly("class --roster roster.csv");
    let clean = desk.read("reports/grades.csv");
    assert_has(&clean, &["Student Ë", "\"Two, Student\""]);
    let semicolons = ROSTER.replace(',', ";").replace("Two;", "Two,");
    for saved in [
        format!("\u{feff}{}", ROSTER.replace('\n', "\r\n")).into_bytes(),
        utf16(&semicolons.replace(';', "\t")),
        semicolons.chars().map(|c| c as u8).collect(),
        format!("Class list, spring\n\n{}", ROSTER.replace('\n', "\n,,\n")).into_bytes(),
        ROSTER
            .replace("id,name,submitted", " Student ID ,NAME,Submitted at")
            .replace("early", "EARLY")
            .into_bytes(),
    ] {
        desk.write("roster.csv", &saved);
        desk.grade_quickly("class --roster roster.csv");
        assert_eq!(desk.read("reports/grades.csv"), clean, "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn a_roster_that_needs_a_guess_is_refused() {
    for (from, to, words) in [
        (
            "2026-03-01 23:59:40",
            "01/03/2026 23:59",
            "roster.csv:2: `01/03/2026 23:59` is not a clear date",
        ),
        ("absent", "early", "roster.csv:4: `early` is on line 2 too"),
        ("id,", "who,", "no header row"),
        ("\"Two, Student\"", "Two, Student", "roster.csv:3: this row has more cells"),
        ("\"Two, Student\"", "\"Two", "never closes"),
    ] {
        let desk = class(DEADLINE);
        desk.write("roster.csv", ROSTER.replace(from, to));
        desk.run("grade --quick class --roster roster.csv").gives(2, &[words]);
    }
}

#[test]
fn adjustments_are_applied_shown_with_their_reasons_and_survive_a_regrade() {
    let desk = class(DEADLINE);
    desk.write("class/misnamed/main.c", REPLAY);
    desk.write("class/twice/v1/connect.c", REPLAY);
    desk.write("class/twice/v2/connect.c", NO_DIAGONALS);
    desk.write("kept/mailed.c", NO_DIAGONALS);
    desk.grade_quickly("class --roster roster.csv");
    adjust(
        &desk,
        &[
            "student = \"late\"\nextension = \"2026-03-03 12:00\"\nreason = \"Was ill\"",
            "student = \"Student Ë\"\nadd = -1.5\nreason = \"Style\"\ncomment = \"<b>Tidy up</b>\"",
            "student = \"misnamed\"\nfile = \"main.c\"\nreason = \"First lab\"",
            "student = \"twice\"\nfile = \"v2/connect.c\"\nreason = \"Asked for it\"",
            "student = \"absent\"\nreplacement = \"mailed.c\"\nadd = 9\nreason = \"Upload failed\"",
        ],
    );
    std::fs::rename(desk.path("adjustments.toml"), desk.path("kept/changes.toml")).unwrap();
    let changes = [
        "late, replay: 0 -> 10",
        "(early), replay: 10 -> 8.5",
        "misnamed, replay: 0 -> 10",
        "twice, replay: none -> 7",
        "(absent), replay: 0 -> 10",
    ];
    desk.run("grade --quick class --adjustments kept/changes.toml")
        .gives(0, &changes.map(|change| change.trim_start_matches("late")));
    assert_has(
        &desk.read("reports/students/late/report.txt"),
        &["Deadline moved to 2026-03-03 12:00:00 Asia/Singapore. Reason: Was ill"],
    );
    assert_has(
        &desk.read("reports/students/early/report.html"),
        &["-1.5 marks (from 10 to 8.5)", "&#60;b&#62;Tidy up", "Reason: Style"],
    );
    desk.run("grade --quick class").gives(0, &["Adjustments: ", "Roster: ", "No score changed"]);
    std::fs::remove_file(desk.path("kept/changes.toml")).unwrap();
    desk.run("grade --quick class").gives(2, &["changes.toml", "it is gone"]);
}

#[test]
fn staff_can_state_the_days_that_canvas_does_not() {
    let desk = Desk::with_small_suite(&format!("{DEADLINE}\npenalty_per_day = 0.1"));
    desk.write("download.zip", zipped(&[("s01_LATE_4801_990001_connect.c", REPLAY.as_bytes())]));
    adjust(&desk, &["student = 4801\ndays_late = 3\nreason = \"From SpeedGrader\""]);
    let graded = desk.grade_quickly("download.zip");
    assert_eq!(
        (graded.outcome("4801").as_str(), graded.task_of("4801")["flags"].to_string().as_str()),
        ("graded 7", "[]")
    );
}

#[test]
fn a_faulty_adjustment_stops_the_run_at_its_line() {
    let desk = class("");
    for (entry, words) in [
        (
            "student = \"erly\"\nadd = 1\nreason = \"x\"",
            "adjustments.toml:2: there is no student `erly`",
        ),
        ("student = \"early\"\nadd = 1", "no `reason`"),
        ("student = \"early\"\nscore = 11\nreason = \"x\"", "0 to 10"),
        ("student = \"early\"\nscroe = 1", "adjustments.toml:4: unknown setting `scroe`"),
        ("student = \"early\"\nfile = \"main.c\"\nreason = \"x\"", "write one of: connect.c"),
        ("student = \"early\"\ndays_late = 1\nreason = \"x\"", "no deadline"),
    ] {
        adjust(&desk, &[entry]);
        desk.run("grade --quick class").gives(2, &[words]);
    }
    desk.write("reports/inside.toml", "format = 1");
    desk.run("grade --quick class --adjustments reports/inside.toml").gives(2, &["inside --out"]);
}

#[test]
fn an_extension_that_the_classs_deadline_has_passed_costs_nothing() {
    let desk = class(&format!("{DEADLINE}\npenalty_per_day = 0.1"));
    adjust(&desk, &["student = \"early\"\nextension = \"2026-02-28 23:59\"\nreason = \"Was ill\""]);
    assert_eq!(desk.grade_quickly("class --roster roster.csv").outcome("early"), "graded 10");
    assert_has(&desk.read("reports/students/early/report.txt"), &["a later deadline counts"]);
}

#[test]
fn either_of_canvass_attempts_can_count() {
    let desk = Desk::with_small_suite(DEADLINE);
    desk.write("class/ab_4823_9101_connect.c", NO_DIAGONALS);
    desk.write("class/ab_LATE_4823_9102_connect-1.c", REPLAY);
    desk.run("grade --quick class").gives(0, &["marks LATE with no time: connect-1.c"]);
    let extension = "extension = \"2026-03-05 12:00\"";
    for (change, outcome) in [
        (extension.to_owned(), "graded 10"),
        ("days_late = 0".into(), "graded 10"),
        ("days_late = 1".into(), "graded 7"),
        ("file = \"connect-1.c\"".into(), "graded 10"),
        ("file = \"ab_LATE_4823_9102_connect-1.c\"".into(), "graded 10"),
        (format!("{extension}\nfile = \"connect.c\""), "graded 7"),
    ] {
        adjust(&desk, &[&format!("student = 4823\nreason = \"x\"\n{change}")]);
        assert_eq!(desk.grade_quickly("class").outcome("4823"), outcome, "{change}");
    }
}

#[test]
fn an_id_matches_without_its_zeros_and_however_its_accents_are_encoded() {
    let desk = Desk::with_small_suite("");
    for id in ["0429", "77", "zoe\u{308}", "ÉMILE", "5", "05"] {
        desk.hand_in(id, REPLAY);
    }
    desk.write("roster.csv", "id,name\n429,A\n0077,B\nzo\u{eb},C\némile,D\n5,E\n05,F\n");
    adjust(&desk, &["student = \"zo\u{eb}\"\nadd = -1\nreason = \"x\""]);
    let graded = desk.grade_quickly("class --roster roster.csv");
    assert_eq!(strings(&graded.0["students"], "name"), ["A", "F", "E", "B", "C", "D"]);
    assert_eq!(graded.outcome("zoe\u{308}"), "graded 9");
}

#[test]
fn github_classrooms_folders_match_its_roster_and_its_grades() {
    let desk = Desk::with_small_suite(DEADLINE);
    for login in ["s-01", "01", "Late"] {
        desk.hand_in(&format!("lab-5-{login}"), REPLAY);
    }
    desk.write(
        "roster.csv",
        "identifier,github_username,github_id,name\nStudent 1,s-01,9,A\nStudent 2,01,8,B\nStudent 3,late,7,C\nStudent 4,,,D\n",
    );
    let graded = desk.grade_quickly("class --roster roster.csv");
    assert_eq!(graded.ids(), ["Student 4", "lab-5-01", "lab-5-Late", "lab-5-s-01"]);
    assert_eq!(strings(&graded.0["students"], "name"), ["D", "B", "C", "A"]);
    desk.write(
        "grades.csv",
        "assignment_name,github_username,roster_identifier,student_repository_name,submission_timestamp\n\
         Lab 5,s-01,a@example.edu,lab-5-s-01,2026-03-01 15:00:00 UTC\n\
         Lab 5,01,,lab-5-01,\n\
         Lab 5,late,c@example.edu,lab-5-late,2026-03-01T17:00:00Z\n",
    );
    let graded = desk.grade_quickly("class --roster grades.csv");
    let outcomes: Vec<String> = graded.ids().iter().map(|id| graded.outcome(id)).collect();
    assert_eq!(outcomes, ["graded 10", "late 0", "graded 10"]);
}

#[test]
fn a_sheet_past_the_limits_is_refused() {
    let desk = class("");
    desk.grade_quickly("class");
    std::fs::File::create(desk.path("large.csv")).unwrap().set_len(40 << 20).unwrap();
    desk.write("long.csv", format!("id\n{}", "a\n".repeat(50_001)));
    for command in ["grade class --roster", "export canvas", "export moodle"] {
        desk.run(&format!("{command} large.csv")).gives(2, &["large.csv", "over 16 MB"]);
        desk.run(&format!("{command} long.csv")).gives(2, &["long.csv", "over 50000 rows"]);
    }
}

#[test]
fn a_roster_may_have_been_through_a_spreadsheet() {
    let desk = Desk::with_small_suite("");
    for id in ["1000", "1002", "1003"] {
        desk.hand_in(id, REPLAY);
    }
    desk.write(
        "roster.csv",
        "name;id;team\nA;1.000;Reds\nB;1,002;\nC;1.003E+03;\nD;1004;Ｒｅｄｓ.\nTotal;4009;\n",
    );
    let graded = desk.grade_quickly("class --roster roster.csv");
    assert_eq!(strings(&graded.0["students"], "name"), ["A", "B", "C", "D"]);
    assert_eq!(graded.outcome("1004"), "graded 10");
    desk.edit("roster.csv", "A;", "-;-;-\nA;");
    desk.run("grade --quick class --roster roster.csv")
        .gives(2, &["roster.csv:2: this row has no id"]);
}
