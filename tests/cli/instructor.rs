//! Growing a suite, proving it, changing its rules and handing it out.

use crate::support::*;

fn course() -> Desk {
    let desk = Desk::new();
    desk.run("init .").gives(0, &[]);
    desk
}

#[test]
fn init_writes_the_suite_once() {
    let desk = course();
    desk.run("case list --task replay").gives(
        0,
        &["the suite in cases", "draws: 8 marks; 3 public, 9 hidden", "Black wins: (2,2) to (5,2)"],
    );
    desk.run("case verify").gives(0, &["no model solution is named, so that check was skipped"]);
    desk.run("init .").gives(2, &["exists already"]);
    Desk::new().run("case add --group draws --moves 1").gives(2, &["c4grade init"]);
}

#[test]
fn add_takes_a_list_a_file_or_stdin_and_never_overwrites() {
    let desk = Desk::with_small_suite("");
    desk.run("case add --group wins --moves 7,0,7,0,7,0,7")
        .gives(0, &["hidden/wins/white-vertical-r2c7-to-r5c7.txt", "White wins: (2,7) to (5,7)"]);
    desk.write("saved.txt", utf16("1\r\n2"));
    desk.run("case add saved.txt --group draws --name two --public").gives(0, &["Draw result"]);
    desk.shell("echo 5 | c4grade case add --group bonus --marks 2.5")
        .gives(0, &["hidden/bonus/draw-one-move.txt"]);
    desk.run("case list").gives(0, &["12.5 marks, 7 cases"]);

    let before = desk.files("cases");
    desk.run("case add --group wins --moves 1,2")
        .gives(2, &["public/draws/two.txt has this input already"]);
    desk.run("case add --group draws --name two --public --moves 6").gives(2, &["exists already"]);
    desk.run("case add --group draws --name ../up --moves 6").gives(2, &["--name"]);
    desk.run("case add --group draws --moves 1,9").gives(2, &["move 2: `9` is not a column"]);
    desk.run("case add --group drws --moves 6").gives(2, &["did you mean `draws`"]);
    assert_eq!(desk.files("cases"), before);
    assert_eq!(desk.read("cases/replay/public/draws/two.txt"), "1\n2\n");
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn generate_makes_distinct_seeded_cases_to_order() {
    let [desk, twin] = [course(), course()];
    let order =
        "case generate --group long-lines --with black,falling,line-of-6 --count 3 --seed 9";
    let made = desk.run(order).gives(0, &[]).stdout;
    assert_eq!(made.matches("Black wins").count(), 3);
    twin.run(order).gives(0, &[]);
    assert_eq!(desk.files("cases"), twin.files("cases"));
    let explained = desk.run(
        "reference replay cases/replay/hidden/long-lines/black-falling-line-of-6.txt --explain",
    );
    assert_eq!(explained.stdout.matches("falling").count(), 3);

    desk.run(order).gives(0, &[]);
    desk.run("case generate --task score --group play --with tie,draw").gives(0, &[": Draw"]);
    desk.run("case generate --task score --group pwp --with only-pwp,seven-lines --seed 1")
        .gives(0, &[]);
    assert_eq!(desk.read("cases/score/hidden/pwp/only-pwp-seven-lines.txt").lines().count(), 9);
    assert!(!desk.run("case verify").gives(0, &[]).stdout.contains("warning"));
    desk.run("case generate --group draws --with blak").gives(2, &["did you mean `black`"]);
    desk.run("case generate --group draws --with no-moves").gives(2, &["found no new input"]);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn one_command_makes_the_hidden_cases_private() {
    let desk = course();
    desk.hand_in("a", NO_DIAGONALS);
    desk.run("grade class --quick").gives(0, &["120 hidden cases that anyone can read"]);
    let before = desk.files("cases");
    desk.run("case generate --replace-hidden --seed 12")
        .gives(0, &["replay: replaced 120", "score: replaced"]);
    for ((name, old), (same_name, new)) in before.iter().zip(desk.files("cases")) {
        assert_eq!((name, name.contains("/hidden/")), (&same_name, *old != new));
    }
    assert!(!desk.run("grade class --quick").gives(0, &[]).stdout.contains("anyone can read"));
    assert!(!desk.run("case verify").gives(0, &[]).stdout.contains("warning"));
    desk.run("case audit --against class --search 0")
        .gives(0, &["all               84         84"]);
}

#[test]
fn verify_reports_all_faults_at_once() {
    let desk = Desk::with_small_suite("[limits]\ncpu_secs = 1\nmemory_mb = -1");
    desk.write("cases/replay/public/wins/eight.txt", "1\n8\n");
    desk.write("cases/replay/hidden/wins/word.txt", "one\n");
    desk.run("case verify")
        .gives(1, &["task.toml:11:", "task.toml:12:", "eight.txt:2:", "word.txt:1:", "4 faults"]);

    let desk = Desk::with_small_suite("");
    desk.edit("cases/replay/task.toml", "[[group]]", "model = \"model.c\"\n[[group]]");
    desk.run("case verify").gives(1, &["model.c: cannot read it"]);
    desk.write("cases/replay/model.c", NO_DIAGONALS);
    desk.run("case verify").gives(1, &["secret-diagonal.txt:1:", "gets `wrong`"]);
    desk.run("case audit").gives(2, &["the model gets `wrong`"]);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn audit_finds_what_a_weak_suite_misses_and_adds_it() {
    let desk = Desk::with_small_suite("");
    desk.run("case audit").gives(2, &["--model"]);
    let audit = format!(
        "case audit --task replay --model {} --search 150",
        project("reference/c/replay/connect.c")
    );
    desk.run(&format!("{audit} --add")).gives(
        0,
        &[
            "Proposed case 1",
            "Never the only winning line",
            "not told apart",
            "Added cases/replay/hidden/wins/",
        ],
    );
    desk.run(&audit).gives(0, &[" 0 pass every case, but fail"]);
}

#[test]
fn audit_finds_real_programs_that_got_full_marks_unfairly() {
    let desk = Desk::with_small_suite("");
    std::fs::remove_file(desk.path("cases/replay/hidden/wins/secret-diagonal.txt")).unwrap();
    desk.hand_in("lucky", NO_DIAGONALS);
    desk.hand_in("right", REPLAY);
    assert_eq!(desk.grade_quickly("class").outcome("lucky"), "graded 10");
    desk.run("case audit --against class --search 99").gives(1, &["pass --add"]);
    desk.run("case audit --against class --search 99 --add").gives(0, &["full marks from lucky"]);
    assert_eq!(
        ["lucky", "right"].map(|id| desk.grade_quickly("class").outcome(id)),
        ["graded 8.67", "graded 10"]
    );
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn everything_follows_the_score_settings() {
    let (desk, settings) = (course(), "cases/score/task.toml");
    desk.write("cases/score/model.c", SCORE);
    desk.write("connect.c", SCORE);
    desk.edit(settings, "# model", "model");
    desk.edit(settings, "pwp = 20", "pwp = 25");
    let explained =
        desk.run("reference score cases/score/public/task-data/handout-r.txt --explain");
    explained.gives(0, &["Player R scores 42", "25  PWP"]);
    desk.run("check --task score").gives(1, &["gives 20 for a PWP. That is worth 25"]);

    desk.edit(settings, "pair_count = \"each-end\"", "pair_count = \"once\"");
    desk.edit(settings, "tie_break = \"lowest\"", "tie_break = \"highest\"");
    desk.run("case verify --task score")
        .gives(0, &["no longer gives the task's worked examples", "the model gets full marks"]);
    desk.run("export student-kit --task score").gives(0, &[]);
    assert_has(
        &desk.read("student-kit/score.md"),
        &["| 25 | chosen |", "counts once", "highest-numbered", "Player R scores 42"],
    );

    desk.shell("cd cases/score/public; mv house-rules/task-board-6.txt pairs").gives(0, &[]);
    desk.run("case verify --task score")
        .gives(1, &["pairs/task-board-6.txt:1:", "chosen rule (a run of four)"]);
}

#[test]
fn the_kit_works_and_holds_no_hidden_case_and_no_solution() {
    let desk = Desk::new();
    desk.run(&format!("export student-kit --cases {}", project("cases"))).gives(0, &[]);
    let hidden = ["replay", "score"]
        .map(|task| desk.files(&project(&format!("cases/{task}/hidden"))))
        .concat();
    for (name, bytes) in desk.files("student-kit") {
        let text = String::from_utf8(bytes).unwrap();
        assert!(
            !name.contains("hidden") && !hidden.iter().any(|case| case.1 == text.as_bytes()),
            "{name}"
        );
        assert!(!text.contains("#include") && !text.contains("reference/c"), "{name}");
    }
    for task in ["replay", "score"] {
        assert_eq!(
            desk.read(&format!("student-kit/{task}.md")),
            desk.read(&project(&format!("docs/{task}.md")))
        );
    }
    desk.write("student-kit/connect.c", REPLAY);
    desk.shell("cd student-kit; c4grade check --all")
        .gives(0, &["the suite in cases", "Passed 40 of 40"]);
    desk.run("export student-kit").gives(2, &["not empty"]);
}

#[test]
fn the_executable_holds_no_c_solution() {
    let executable = String::from_utf8_lossy(&std::fs::read(EXECUTABLE).unwrap()).into_owned();
    for solution in [REPLAY, SCORE, NO_DIAGONALS] {
        let statements =
            solution.lines().map(str::trim).filter(|line| line.len() > 35 && line.ends_with(';'));
        assert_eq!(statements.map(|line| executable.contains(line)).max(), Some(false));
    }
}
