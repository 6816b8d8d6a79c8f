//! Grading a class, and the reports that it leaves.

use crate::support::*;

#[test]
#[ignore = "long, so .ci/run runs it"]
fn the_sample_class_gets_its_expected_results_at_any_number_of_jobs() {
    let desk = Desk::new();
    let class = project("examples/class");
    let ran = desk.run(&format!("grade {class} --jobs 16"));
    ran.gives(
        0,
        &[
            "the built-in suite",
            "Need a human look",
            "s20-two-versions, replay (ambiguous)",
            "anyone can read",
        ],
    );
    let (graded, first) = (desk.results(), desk.read("reports/grades.csv"));
    let expected: toml::Table =
        std::fs::read_to_string(project("examples/expected.toml")).unwrap().parse().unwrap();
    assert_eq!(graded.ids(), expected.keys().collect::<Vec<_>>());
    for (id, tasks) in &expected {
        for result in graded.student(id)["tasks"].as_array().unwrap() {
            let wanted = serde_json::to_value(&tasks[result["task"].as_str().unwrap()]).unwrap();
            assert_eq!(
                serde_json::json!({"status": result["status"], "verdicts": verdicts(result)}),
                wanted,
                "{id}"
            );
        }
        for ending in ["txt", "json", "html"] {
            assert_has(&desk.read(&format!("reports/students/{id}/report.{ending}")), &[id]);
        }
    }
    assert_has(
        &first,
        &[
            "student,task,status,score,max_score,passed,total,",
            "s01-tidy,score,graded,20,20,",
            "s12-trailing-spaces,replay,graded,80,100,0,",
            "s20-two-versions,replay,ambiguous,,100,",
        ],
    );

    desk.grade(&format!("{class} --jobs 1 --no-cache --quick"));
    assert_eq!(desk.read("reports/grades.csv"), first);
}

#[test]
fn a_groups_size_does_not_change_its_weight() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", NO_DIAGONALS);
    assert_eq!(desk.grade("class").outcome("a"), "graded 7");
    desk.write("cases/replay/public/draws/dropped-in.txt", "1\n");
    let graded = desk.grade("class");
    assert_eq!(
        (graded.outcome("a").as_str(), &graded.task_of("a")["total"]),
        ("graded 7", &5.into())
    );
}

#[test]
fn a_report_holds_nothing_of_a_hidden_case_unless_it_is_revealed() {
    let desk = Desk::with_small_suite("");
    let echo = r#"char text[99] = ""; fread(text, 1, 98, fopen("connect1.txt", "r"));
        if (strcmp(text, "7\n7\n6\n") == 0) { puts("LE" "AK"); fputs("LE" "AK", stderr); return 3; } solve()"#;
    desk.hand_in("a", around_solution(echo));
    assert_eq!(desk.grade("class").outcome("a"), "graded 8");
    for (name, bytes) in desk.files("reports/students/a") {
        let text = String::from_utf8(bytes).unwrap();
        assert!(
            !text.contains("LEAK") && !text.contains("secret") && !text.contains("7 7 6"),
            "{name}: {text}"
        );
    }
    assert_has(&desk.read("reports/staff/a.html"), &["secret-draw", "LEAK"]);
    desk.grade("class --reveal");
    assert_has(&desk.read("reports/students/a/report.txt"), &["hidden/draws/secret-draw", "LEAK"]);
}

#[test]
fn a_failure_is_shown_whole_and_once_with_a_command_that_repeats_it() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY.replace(r#"printf("\n");"#, r#"int unused; printf(" \n");"#));
    assert_eq!(desk.grade("class").outcome("a"), "graded 8");
    let report = desk.read("reports/students/a/report.txt");
    let shown = "public/wins/row, public/draws/short (format)";
    assert_has(
        &report,
        &[
            shown,
            "0 0 1 1 2 2 3",
            "Expected output",
            "Your output",
            "+ W·W·W·W·.·.·.·.·↵",
            "unused variable",
        ],
    );
    let command =
        report.lines().filter_map(|line| line.strip_prefix("Run it again: ")).next_back().unwrap();
    desk.shell(&format!("cp class/a/connect.c .; {command}"))
        .gives(1, &["Passed 0 of 1 case: 1 format"]);
}

#[test]
fn the_reports_folder_keeps_other_files_and_loses_stale_reports() {
    let desk = Desk::with_small_suite("");
    ["stays", "leaves", "annotated"].iter().for_each(|id| desk.hand_in(id, REPLAY));
    desk.grade("class");
    desk.write("reports/notes.txt", "mine");
    desk.write("reports/students/annotated/appeal.txt", "mine");
    desk.shell("rm -r class/leaves class/annotated reports/.c4grade").gives(0, &[]);
    desk.run("grade class").gives(0, &["leaves, replay: 10 -> not listed"]);
    let names: Vec<String> = desk
        .files("reports")
        .into_iter()
        .map(|file| file.0)
        .filter(|name| !name.contains("stays") && !name.starts_with('.'))
        .collect();
    assert_eq!(
        names,
        [
            "grades.csv",
            "index.html",
            "notes.txt",
            "outcomes.json",
            "results.json",
            "students/annotated/appeal.txt"
        ]
    );

    desk.write("site/index.html", "my own page");
    desk.run("grade class --out site --replace").gives(2, &["site/index.html", "did not write"]);
    assert_eq!(desk.read("site/index.html"), "my own page");
}

#[test]
fn the_wrong_task_is_called_out_and_its_results_are_replaced_only_when_asked() {
    let desk = Desk::new();
    desk.hand_in("a", SCORE);
    desk.run("grade class --quick").gives(0, &["WRONG TASK?", "--task score --replace"]);
    desk.run("grade class --task score")
        .gives(2, &["holds results for the task `replay`", "--replace"]);
    assert_eq!(desk.grade("class --task score --replace").outcome("a"), "graded 20");
}

#[test]
fn results_record_what_a_grade_rests_on() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("a", REPLAY);
    let before = desk.grade("class");
    assert_has(before.0["compiler"].as_str().unwrap(), &["version"]);
    assert_has(&before.0["tasks"][0]["compiler_flags"].to_string(), &["-std=gnu17"]);
    assert_eq!(before.task_of("a")["source"]["hash"], blake3::hash(REPLAY.as_bytes()).to_string());
    desk.write("cases/replay/public/draws/short.txt", "4\n");
    assert_ne!(desk.grade("class").0["tasks"][0]["suite_hash"], before.0["tasks"][0]["suite_hash"]);
}

#[test]
fn sources_can_be_written_out_one_folder_a_student() {
    let desk = Desk::with_small_suite("");
    desk.write("class/a/deep/er/connect.c", REPLAY);
    desk.write("class/b.c", NO_DIAGONALS);
    desk.grade("class --sources for-jplag");
    let expected = [
        ("replay/a/connect.c".into(), REPLAY.into()),
        ("replay/b/connect.c".into(), NO_DIAGONALS.into()),
    ];
    assert_eq!(desk.files("for-jplag"), expected);
}
