//! Files that users stored with format 1 must open in every later release, so the files in
//! `tests/format-1` are never edited.

use crate::support::*;

fn stored() -> Desk {
    let desk = Desk::new();
    desk.shell(&format!("cp -R {}/. .", project("tests/format-1"))).gives(0, &[]);
    desk
}

#[test]
fn stored_results_still_export() {
    let desk = stored();
    desk.write("sheet.csv", "Student,ID,Section,Lab (1)\nPoints Possible,,,10\nA,s07,,\n");
    desk.run("export canvas sheet.csv --results stored").gives(0, &["A,s07,,6.5\n"]);
}

#[test]
fn a_stored_suite_and_its_adjustments_still_give_the_same_grade() {
    let desk = stored();
    desk.write("class/s07/main.c", NO_DIAGONALS);
    desk.shell("cp -R stored reports").gives(0, &[]);
    desk.run("grade class").gives(0, &["No score changed"]);
    assert_eq!(desk.results().outcome("s07"), "graded 6.5");
}

#[test]
fn files_from_a_later_release_are_refused_and_kept() {
    for (file, from, to) in [
        ("cases/replay/task.toml", "format = 1", "format = 2"),
        ("adjustments.toml", "format = 1", "format = 2"),
        ("reports/results.json", "\"format\": 1", "\"format\": 2"),
    ] {
        let desk = stored();
        desk.write("class/s07/main.c", NO_DIAGONALS);
        desk.shell("cp -R stored reports").gives(0, &[]);
        desk.edit(file, from, to);
        desk.run("grade class").gives(2, &[file, "upgrade"]);
        assert_has(&desk.read(file), &[to]);
    }
}
