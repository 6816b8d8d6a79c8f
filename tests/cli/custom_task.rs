//! A new assignment without Rust, from `examples/custom`.

use crate::support::*;

const SETTINGS: &str = "cases/pair-sum/task.toml";

fn example() -> Desk {
    Desk::copy_of("examples/custom")
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn the_example_is_graded_checked_and_cached() {
    let desk = example();
    let graded = desk.grade("class");
    assert_eq!(
        ["s01-last-pair", "s02-same-twice"].map(|id| graded.outcome(id)),
        ["graded 10", "graded 7.5"]
    );
    assert_has(
        &desk.read("reports/students/s02-same-twice/report.txt"),
        &["The smallest failing input"],
    );
    desk.run("grade class").gives(0, &["Made 0 builds and 0 runs"]);
    desk.run("check class/s01-last-pair/pair.c --search 40").gives(0, &["Passed 2 of 2"]);
    desk.run("check class/s02-same-twice/pair.c --case half-the-target")
        .gives(1, &["No two entries add up"]);

    desk.edit("cases/pair-sum/validator.c", "|| first == second", "|| first >= second");
    assert_eq!(desk.grade("class").outcome("s01-last-pair"), "graded 3");
}

#[test]
fn a_task_is_known_by_the_name_of_its_file() {
    let desk = example();
    desk.write("cases/replay/task.toml", "format = 1\nrules = \"replay\"\ngroup = []");
    desk.run("check class/s01-last-pair/pair.c").gives(0, &["Passed 2 of 2"]);
    assert_eq!(desk.grade("class").outcome("s01-last-pair"), "graded 10");
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn cases_are_added_generated_verified_and_audited() {
    let desk = example();
    desk.shell("echo 3 2 1 2 | c4grade case add --group found").gives(0, &["0 1"]);
    desk.shell("echo 3 2 1 | c4grade case add --group found")
        .gives(2, &["reference fails", "status 1"]);
    desk.run("case generate --group found --count 2 --seed 1").gives(0, &["case-3.txt"]);
    desk.run("case verify").gives(0, &["11 cases", "the model gets full marks"]);
    desk.run("case audit --search 60 --add").gives(0, &["caught by public cases"]);
    desk.run("case audit --search 60").gives(0, &[" 0 pass every case, but fail"]);
}

#[test]
fn a_reference_or_validator_that_fails_gives_error_and_no_score() {
    for (file, broken, cause) in [
        ("validator.c", "int main(void) { return 0; }", "status 0, not 42 or 43"),
        ("validator.c", "oops", "does not compile"),
        ("reference.c", "int main(void) { abort(); }", "crashed"),
    ] {
        let desk = example();
        desk.write(format!("cases/pair-sum/{file}"), broken);
        desk.run("grade class").gives(3, &[file, cause]);
        let graded = desk.results();
        assert_eq!(
            (graded.outcome("s01-last-pair").as_str(), verdicts(graded.task_of("s01-last-pair"))),
            ("error null", vec!["error"])
        );
        desk.run("check class/s01-last-pair/pair.c").gives(3, &[cause]);
        desk.run("case verify").gives(1, &[cause]);
    }
}

#[test]
fn a_reference_can_be_an_executable_that_reads_stdin() {
    let desk = example();
    desk.edit(SETTINGS, "input_file = \"numbers.txt\"", "");
    desk.edit(SETTINGS, "validator = \"validator.c\"", "");
    desk.edit(SETTINGS, "\"reference.c\"", "\"first.sh\"");
    desk.write("cases/pair-sum/first.sh", "#!/bin/sh\ncut -d' ' -f1\n");
    desk.write("pair.c", "int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }");
    desk.run("check --all").gives(0, &["Passed 8 of 8"]);
}

#[test]
fn the_kit_holds_expected_outputs_and_not_the_reference() {
    let desk = example();
    desk.run("export student-kit --out kit").gives(0, &[]);
    let names: Vec<String> =
        desk.files("kit").into_iter().map(|file| file.0.replace("cases/pair-sum/", "")).collect();
    let public = [
        "public/found/handout.ans",
        "public/found/handout.txt",
        "public/none/too-small.ans",
        "public/none/too-small.txt",
    ];
    assert_eq!(
        names,
        [&["README.md"][..], &public, &["task.toml", "validator/validator.c", "pair-sum.md"]]
            .concat()
    );
    desk.run("check class/s01-last-pair/pair.c --cases kit").gives(0, &["Passed 2 of 2"]);
    desk.shell("echo 1 0 | c4grade reference pair-sum --cases kit")
        .gives(2, &["its own cases only"]);

    desk.edit("cases/pair-sum/validator.c", "#include <string.h>", "#include \"reference.c\"");
    desk.run("export student-kit --out leaky").gives(2, &["includes the solution"]);
}
