//! A lab of several exercises, from `examples/lab`.

use crate::support::*;

const RIGHT: &str = "class/s01-all-three";
const DEADLINE: &str =
    "[deadline]\ndue = \"2027-03-01 23:59\"\ntime_zone = \"UTC\"\npenalty_per_day = 0.1\n[compile]";

fn example() -> Desk {
    let desk = Desk::new();
    desk.shell(&format!("cp -R {}/. .", project("examples/lab"))).gives(0, &[]);
    desk
}

fn statuses<'a>(graded: &'a Graded, id: &str) -> Vec<&'a str> {
    strings(&graded.student(id)["tasks"], "status")
}

fn total(graded: &Graded, id: &str) -> f64 {
    graded.student(id)["total"]["score"].as_f64().unwrap()
}

#[test]
fn a_lab_is_graded_in_one_run_with_one_total_on_every_page() {
    let desk = example();
    desk.run("case verify").gives(0, &[]);
    desk.run("grade class")
        .gives(0, &["The lab: median 11.7", "Need a human look (1)", "`qsort` may not be used"]);
    let graded = desk.results();
    assert_eq!(
        graded.ids().iter().map(|id| total(&graded, id)).collect::<Vec<_>>(),
        [30.0, 11.67, 0.0]
    );
    assert_eq!(statuses(&graded, "s02-whole-division"), ["graded", "graded", "missing"]);
    assert_eq!(graded.student("s02-whole-division")["tasks"][2]["flags"].to_string(), "[]");
    assert!(!graded.student("s01-all-three").to_string().contains("Other files"));
    for page in [
        "students/s02-whole-division/report.txt",
        "students/s02-whole-division/report.html",
        "staff/s02-whole-division.html",
    ] {
        assert_has(&desk.read(&format!("reports/{page}")), &["11.67 of 30"]);
    }
    assert_has(&desk.read("reports/index.html"), &[">11.67"]);
    assert_has(
        &desk.read("reports/grades.csv"),
        &[",lab_score,lab_max_score,held\n", ",11.67,30,\n"],
    );
    let shrunk =
        graded.student("s02-whole-division")["tasks"][1]["smallest_failure"]["detail"]["input"]
            .as_str();
    assert_eq!(shrunk.unwrap().split_whitespace().count(), 3);

    desk.write(
        "sheet.csv",
        "Student,ID,Section,Lab (1)\nPoints Possible,,,30\nA,s02-whole-division,,\n",
    );
    desk.run("export canvas sheet.csv").gives(0, &["A,s02-whole-division,,11.67\n"]);
    desk.run("export canvas sheet.csv --task mean").gives(0, &["A,s02-whole-division,,15\n"]);
}

#[test]
fn one_deadline_and_one_adjustment_cover_every_exercise() {
    let desk = example();
    desk.edit("cases/lab.toml", "[compile]", DEADLINE);
    desk.shell("rm -r class/s0[23]*").gives(0, &[]);
    desk.write("roster.csv", "id,submitted\ns01-all-three,2027-03-03 12:00\n");
    assert_eq!(total(&desk.grade("class --quick --roster roster.csv"), "s01-all-three"), 24.0);

    let adjustment = "[[adjustment]]\nstudent = \"s01-all-three\"\nreason = \"As agreed\"";
    desk.write(
        "adjustments.toml",
        format!(
            "format = 1\n{adjustment}\nextension = \"2027-03-02 23:59\"\n{adjustment}\nadd = 2\n"
        ),
    );
    desk.run("grade class --quick").gives(0, &["the lab: 24 -> 29", "Adjusted (2)"]);
    assert_has(
        &desk.read("reports/students/s01-all-three/report.txt"),
        &["Total: 29 of 30", "Adjustments", "+2 marks (from 27 to 29). Reason: As agreed"],
    );
    desk.write(
        "sheet.csv",
        "Student,ID,Section,Lab (1)\nPoints Possible,,,30\nA,s01-all-three,,\n",
    );
    desk.run("export canvas sheet.csv").gives(0, &[",29\n"]);

    desk.edit("adjustments.toml", "add = 2", "file = \"mean.c\"");
    desk.run("grade class").gives(2, &["adjustments.toml:8", "which task"]);
    desk.edit("cases/mean/task.toml", "[compare]", &DEADLINE.replace("[compile]", "[compare]"));
    desk.run("grade class").gives(2, &["mean/task.toml:4", "a lab has one deadline"]);
}

#[test]
fn a_download_is_sorted_into_exercises_and_a_slip_is_not_taken_for_a_skip() {
    let desk = example();
    let [mean, sort, swap, header] = ["mean.c", "sort/sort.c", "sort/swap.c", "sort/swap.h"]
        .map(|name| desk.read(&format!("{RIGHT}/{name}")));
    let files = [
        ("a_LATE_4801_91_mean-1.c", &mean),
        ("a_LATE_4801_92_sort.c", &sort),
        ("a_LATE_4801_93_swap.c", &swap),
        ("a_LATE_4801_94_swap-2.h", &header),
        ("b_4802_95_Mean.c.txt", &mean),
    ];
    desk.write("download.zip", zipped(&files.map(|(name, text)| (name, text.as_bytes()))));
    let ran = desk.run("grade download.zip --quick").gives(0, &[]);
    let graded = desk.results();
    assert_eq!(
        (statuses(&graded, "4801"), total(&graded, "4801")),
        (vec!["missing", "graded", "graded"], 20.0)
    );
    assert_eq!(statuses(&graded, "4802"), ["missing", "wrong-name", "missing"]);
    assert_eq!(ran.stdout.matches("marks this LATE").count(), 1);

    desk.run("grade download.zip --quick --task sort --out one")
        .gives(0, &["sort: 1 graded, 1 missing", "Need a human look (1)"]);
}

#[test]
fn check_in_a_kit_checks_the_lot() {
    let desk = example();
    desk.run("export student-kit --out kit").gives(0, &[]);
    desk.shell("cd kit; c4grade check").gives(2, &["none of the lab's files"]);
    desk.shell(&format!("cp {RIGHT}/*.c kit; cd kit; c4grade check --quick"))
        .gives(1, &["2 of 3 exercises pass", "sort   missing"]);
    desk.shell(&format!("cp -R {RIGHT}/sort kit; cd kit; c4grade check --quick"))
        .gives(0, &["3 of 3 exercises pass"]);
    desk.shell("cd kit; mv sort/* .; rmdir sort; c4grade check --quick")
        .gives(0, &["3 of 3 exercises pass"]);
    let all = desk.shell("cd kit; c4grade check --quick --json").json();
    assert_eq!(strings(&all["tasks"], "task"), ["first", "mean", "sort"]);
    let one = desk.shell("cd kit; c4grade check mean.c --quick").gives(0, &["as `mean`"]);
    assert!(!one.stdout.contains("exercises"));
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn one_autograder_grades_the_whole_lab() {
    let desk = example();
    desk.run("export gradescope").gives(0, &["`first`, `mean`, `sort`"]);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(desk.path("autograder.zip")).unwrap()).unwrap();
    zip.extract(desk.path("box/source")).unwrap();
    desk.shell(&format!(
        "cp -R {RIGHT} box/submission; rm box/submission/mean.c; echo cc >box/source/compiler"
    ))
    .gives(0, &[]);
    desk.shell("AUTOGRADER_ROOT=$PWD/box box/source/run_autograder").gives(0, &[]);
    let result: serde_json::Value =
        serde_json::from_str(&desk.read("box/results/results.json")).unwrap();
    assert_eq!(result["score"], 20.0);
    assert_eq!(strings(&result["tests"], "name"), ["first: all", "mean: Submission", "sort: all"]);
}
