//! A term's assignments together, earlier years' work, and the gradebooks of Blackboard and Brightspace.

use crate::support::*;

const HI: &str = "int puts(const char *);\nint main(void) { puts(\"hi\"); }\n";

/// `lab2` is due first, and refuses late work. Each student's days late are for `lab1` and `lab2`.
fn term() -> Desk {
    let desk = Desk::new();
    desk.write("course.toml", "format = 1\nassignments = [\"lab1\", \"lab2\"]\nslip_days = 3\n");
    let late = [("a", [2, 2]), ("b", [1, 4]), ("c", [0, 0])];
    for (at, (lab, month, penalty)) in
        [("lab1", 5, "penalty_per_day = 0.1"), ("lab2", 4, "")].into_iter().enumerate()
    {
        let deadline =
            format!("[deadline]\ndue = \"2026-0{month}-01 12:00\"\ntime_zone = \"UTC\"\n{penalty}");
        let settings = format!(
            "format = 1\nrules = \"custom\"\n{deadline}\n[[group]]\nname = \"all\"\nmarks = 10"
        );
        desk.write(format!("{lab}/cases/hi/task.toml"), settings);
        desk.write(format!("{lab}/cases/hi/public/all/1.in"), lab);
        desk.write(format!("{lab}/cases/hi/public/all/1.out"), "hi\n");
        let rows = late.map(|(id, days)| format!("{id},2026-0{month}-0{} 11:00\n", 1 + days[at]));
        desk.write(format!("{lab}/roster.csv"), format!("id,submitted\n{}", rows.concat()));
        late.iter().for_each(|(id, _)| desk.write(format!("{lab}/class/{id}/connect.c"), HI));
    }
    desk
}

fn grade(desk: &Desk, lab: &str) -> Ran {
    desk.shell(&format!("cd {lab}; c4grade grade class --quick --roster roster.csv")).gives(0, &[])
}

#[test]
fn slip_days_are_spent_by_deadline_where_they_save_marks_and_a_change_carries_through() {
    let desk = term();
    desk.write("sheet.csv", "Student,ID,Section,Lab 1 (1),Lab 10 (3),Lab 2 (2)\nPoints Possible,,,10,5,20\nA,a,,,4,\nB,b,,,,\nC,c,,,,EX\n");
    let export = || desk.run("export canvas sheet.csv");
    grade(&desk, "lab1");
    export().gives(
        0,
        &["Held (slip-days)", "`lab2` is not graded yet", "Points Possible,,,10\nC,c,,10\n"],
    );

    grade(&desk, "lab2").gives(0, &["Slip days change the marks in `lab1` of a."]);
    export().gives(
        0,
        &["Lab 1 (1),Lab 2 (2)\nPoints Possible,,,10,20\nA,a,,9,20\nB,b,,10,0\nC,c,,10,EX\n"],
    );
    let report =
        |lab: &str, id: &str| desk.read(&format!("{lab}/reports/students/{id}/report.txt"));
    assert_has(
        &report("lab1", "a"),
        &["1 used here, and 0 of 3 left.", "1 day late beyond your slip days"],
    );
    assert_has(&report("lab2", "b"), &["0 used here, and 3 of 3 left."]);

    desk.write(
        "lab2/adjustments.toml",
        "format = 1\n[[adjustment]]\nstudent = \"a\"\ndays_late = 0\nreason = \"Ill\"",
    );
    export().gives(0, &["A,a,,10,20\n"]);
    assert_has(&report("lab1", "a"), &["2 used here, and 1 of 3 left."]);
    desk.shell("cd lab1; c4grade grade class --out ../elsewhere").gives(2, &["pass --out"]);
}

#[test]
fn blackboard_and_brightspace_get_their_own_column_back_and_no_held_mark() {
    let desk = Desk::with_task("", &[("", "hi\n")]);
    for (id, file) in [("ab1", "connect.c"), ("cd2", "main.c")] {
        desk.write(format!("blackboard/Lab 1_{id}_attempt_2026-03-01-10-00-00_{file}"), HI);
    }
    desk.grade_quickly("blackboard");
    let item = "Lab [1] [Total Pts: 20 Score] |77";
    let rows = format!(
        "Last Name\tFirst Name\tUsername\tLast Access\t{item}\tTotal [Total Pts: up to 20 Score] |1\n\
         One\tA\tab1\ttoday\tNeeds Grading\t0\nTwo\tC\tcd2\ttoday\t\t0\n"
    );
    desk.write("sheet.xls", utf16(&rows));
    desk.run("export blackboard sheet.xls --out up.xls")
        .gives(0, &["Filled in 1 score", "Held (wrong-name)"]);
    let wanted = utf16(&format!("Last Name\tFirst Name\tUsername\t{item}\nOne\tA\tab1\t20\n"));
    assert_eq!(std::fs::read(desk.path("up.xls")).unwrap(), wanted);
    desk.write("percent.csv", rows.replace("20 Score] |77", "20 Percentage] |77"));
    desk.run("export blackboard percent.csv").gives(2, &["does not hold points"]);
    desk.run("export brightspace sheet.xls").gives(2, &["End-of-Line Indicator"]);

    desk.write("brightspace/501-9 - A One - Mar 1, 2026 1000 AM/connect.c", HI);
    desk.grade_quickly("brightspace --replace");
    let item = |name| format!("{name} Points Grade <Numeric MaxPoints:5 Weight:10>");
    let names = "OrgDefinedId,Last Name,First Name";
    desk.write(
        "sheet.csv",
        format!(
            "{names},{},{},End-of-Line Indicator\n#007,One,A,,3,#\n#501,Two,C,,,#\n",
            item("Lab 1"),
            item("Lab 10")
        ),
    );
    let copy = desk
        .shell("c4grade export brightspace sheet.csv --column 'lab 1'")
        .gives(0, &["as soon as"]);
    assert_eq!(
        copy.stdout,
        format!("{names},{},End-of-Line Indicator\n#007,One,A,5,#\n", item("Lab 1"))
    );
}

#[test]
fn an_archive_is_compared_and_never_graded_and_starter_code_is_no_copy() {
    let desk = Desk::with_small_suite("[submission]\nstarter = [\"starter/connect.c\"]");
    desk.write("cases/replay/starter/connect.c", REPLAY);
    ["untouched-1", "untouched-2"].iter().for_each(|id| desk.hand_in(id, REPLAY));
    desk.hand_in("copier", NO_DIAGONALS);
    desk.write("old/2025/s9/connect.c", NO_DIAGONALS);
    let graded = desk.grade_quickly("class --archive old");
    assert_eq!(graded.ids(), ["copier", "untouched-1", "untouched-2"]);
    assert_eq!(graded.0["similar"].as_array().unwrap().len(), 1);
    for page in ["reports/index.html", "reports/staff/copier.html"] {
        assert_has(
            &desk.read(page),
            &["Identical", "copier and old/2025/s9/connect.c, in the archive"],
        );
    }
    assert!(!desk.read("reports/students/copier/report.html").contains("archive"));
    desk.run("grade class --archive cases/replay/public").gives(2, &["cases/replay/public"]);
}
