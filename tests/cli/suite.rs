//! The shipped suites, and the model solutions against the reference.

use crate::support::*;
use c4grade_reference::{replay, score};
use std::collections::HashMap;

#[test]
#[ignore = "long, so .ci/run runs it"]
fn the_models_agree_with_the_reference_on_thousands_of_random_inputs() {
    for task in ["replay", "score"] {
        let model = project(&format!("reference/c/{task}/connect.c"));
        Desk::new()
            .run(&format!("check {model} --all --search 3000"))
            .gives(0, &["No random input failed"]);
    }
}

#[test]
fn the_shipped_suites_verify_without_a_warning() {
    let ran = Desk::new().run(&format!("case verify --cases {}", project("cases"))).gives(0, &[]);
    assert_eq!(
        (ran.stdout.matches("the model gets full marks").count(), ran.stdout.lines().count()),
        (2, 5),
        "{}",
        ran.stdout
    );
}

fn audit(task: &str) -> String {
    let ran = Desk::new().run(&format!("case audit --task {task} --cases {}", project("cases")));
    let account =
        ran.gives(0, &[" 0 pass every case, but fail", " 0 caught only by hidden"]).stdout;
    let share = account.split(" caught: ").nth(1).unwrap().split('%').next().unwrap();
    assert!(share.parse::<f64>().unwrap() >= 80.0, "{account}");
    account
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn replay_passes_its_audit_and_wins_on_each_line_alone() {
    assert_has(&audit("replay"), &["all               84         84"]);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn score_passes_its_audit() {
    assert_has(&audit("score"), &["pwp ", "last-slot-win 2"]);
}

#[test]
fn no_fixed_output_earns_more_than_15_percent() {
    for task in ["replay", "score"] {
        let (desk, folder) = (Desk::new(), project(&format!("cases/{task}")));
        let settings: toml::Table = desk.read(&format!("{folder}/task.toml")).parse().unwrap();
        let (mut earned, mut total) = (HashMap::<String, f64>::new(), 0.0);
        for group in settings["group"].as_array().unwrap() {
            let marks: f64 = group["marks"].to_string().parse().unwrap();
            let cases = ["public", "hidden"]
                .map(|part| {
                    desk.files(&format!("{folder}/{part}/{}", group["name"].as_str().unwrap()))
                })
                .concat();
            for input in cases.iter().map(|(_, bytes)| str::from_utf8(bytes).unwrap()) {
                let outputs = match task {
                    "replay" => replay::Game::replay(&replay::parse(input).unwrap())
                        .outputs(&[replay::DRAW]),
                    _ => vec![score::output(
                        &score::parse(input).unwrap().commands,
                        &Default::default(),
                    )],
                };
                outputs.into_iter().for_each(|output| {
                    *earned.entry(output).or_default() += marks / cases.len() as f64
                });
            }
            total += marks;
        }
        assert!(earned.values().all(|&marks| marks <= total * 0.15));
    }
}
