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
        let graded = class(settings).grade("class --roster roster.csv");
        ["early", "late", "absent"].map(|id| graded.outcome(id))
    };
    assert_eq!(outcomes(DEADLINE), ["graded 10", "late 0", "missing 0"]);
    assert_eq!(
        outcomes(&format!("{DEADLINE}\npenalty_per_day = 0.15")),
        ["graded 10", "graded 7", "missing 0"]
    );
    class(DEADLINE).run("grade class").gives(0, &["no time for 2 submissions"]);
}

#[test]
fn a_roster_may_be_saved_in_any_usual_way() {
    let desk = class(DEADLINE);
    desk.grade("class --roster roster.csv");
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
        desk.grade("class --roster roster.csv");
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
        desk.run("grade class --roster roster.csv").gives(2, &[words]);
    }
}

#[test]
fn adjustments_are_applied_shown_with_their_reasons_and_survive_a_regrade() {
    let desk = class(DEADLINE);
    desk.write("class/misnamed/main.c", REPLAY);
    desk.write("class/twice/v1/connect.c", REPLAY);
    desk.write("class/twice/v2/connect.c", NO_DIAGONALS);
    desk.write("kept/mailed.c", NO_DIAGONALS);
    desk.grade("class --roster roster.csv");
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
    desk.run("grade class --adjustments kept/changes.toml")
        .gives(0, &changes.map(|change| change.trim_start_matches("late")));
    assert_has(
        &desk.read("reports/students/late/report.txt"),
        &["Deadline moved to 2026-03-03 12:00:00 Asia/Singapore. Reason: Was ill"],
    );
    assert_has(
        &desk.read("reports/students/early/report.html"),
        &["-1.5 marks (from 10 to 8.5)", "&#60;b&#62;Tidy up", "Reason: Style"],
    );
    desk.run("grade class").gives(0, &["Adjustments: ", "Roster: ", "No score changed"]);
    std::fs::remove_file(desk.path("kept/changes.toml")).unwrap();
    desk.run("grade class").gives(2, &["changes.toml", "it is gone"]);
}

#[test]
fn staff_can_state_the_days_that_canvas_does_not() {
    let desk = Desk::with_small_suite(&format!("{DEADLINE}\npenalty_per_day = 0.1"));
    desk.write("download.zip", zipped(&[("s01_LATE_4801_990001_connect.c", REPLAY.as_bytes())]));
    adjust(&desk, &["student = 4801\ndays_late = 3\nreason = \"From SpeedGrader\""]);
    let graded = desk.grade("download.zip");
    assert_eq!(
        (graded.outcome("4801").as_str(), graded.of("4801")["flags"].to_string().as_str()),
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
        desk.run("grade class").gives(2, &[words]);
    }
    desk.write("reports/inside.toml", "format = 1");
    desk.run("grade class --adjustments reports/inside.toml").gives(2, &["inside --out"]);
}
