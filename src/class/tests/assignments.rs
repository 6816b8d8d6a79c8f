//! Adjustments belong to one assignment, and count for as long as what was measured still holds.

use super::{Inputs, Term, scripted, student};
use crate::class::GradedClass;
use crate::results::Results;
use anyhow::Result;

const PENALTY: &str = "score = 0\nreason = \"Copied\"";

/// Each of the folders holds a lab with the exercises `one` and `two`.
fn labs(folders: &[&str]) -> Term {
    let term = Term::new("");
    for (folder, task) in folders.iter().flat_map(|folder| [(folder, "one"), (folder, "two")]) {
        term.add_task(&format!("{folder}/{task}"), "");
        term.write(&format!("{folder}/lab.toml"), "format = 1\n");
        term.write(&format!("class/s/{task}.c"), "passes 3");
    }
    term
}

fn total(results: Result<Results>) -> String {
    match results {
        Ok(results) => student(&results, "s").total.as_ref().unwrap().in_words(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn one_labs_adjustment_stays_its_own_and_a_new_one_must_say_whose_it_is() {
    let term = labs(&["lab1/cases", "lab2"]);
    term.adjust("s", &format!("{PENALTY} # by mail"));
    assert_eq!(total(term.grade_into("reports", "lab1")), "0 of 20");
    assert_eq!(total(term.grade_into("second", "lab2")), "20 of 20");
    assert_eq!(total(term.current()), "0 of 20");
    let kept = term.read("adjustments.toml");
    assert!(kept.contains(&format!("{PENALTY} # by mail\nassignment = \"lab1\"\n")), "{kept}");

    term.adjust("s", "add = -1\nreason = \"r\"");
    assert!(
        total(term.current()).contains("add `assignment = \"lab1\"` or `assignment = \"lab2\"`")
    );
    term.write("adjustments.toml", term.read("adjustments.toml") + "assignment = \"Lab2\"");
    assert_eq!(total(term.grade_into("second", "lab2")), "19 of 20");
}

#[test]
fn a_lab_that_takes_anothers_folder_is_asked_for_its_name() {
    let term = labs(&["cases"]);
    term.adjust("s", PENALTY);
    term.grade();
    for task in ["one", "two"] {
        term.write(&format!("cases/{task}/public/all/1.in"), "0\n");
    }
    assert!(total(term.grade_into("second", "cases")).contains("give it another name"));
    term.write("cases/lab.toml", "format = 1\nname = \"lab2\"\n");
    assert_eq!(total(term.grade_into("second", "cases")), "20 of 20");
    assert!(total(term.grade_into("reports", "cases")).contains("write `name = \"lab\"`"));
}

#[test]
fn an_adjustment_that_is_written_between_two_labs_is_not_given_to_the_next() {
    for first in ["reports", "away/week1/reports"] {
        let term = labs(&["lab1", "lab2"]);
        for task in ["one", "two"] {
            term.write(&format!("lab2/{task}/public/all/1.in"), "0\n");
        }
        term.grade_into(first, "lab1").unwrap();
        term.adjust("s", PENALTY);
        assert!(total(term.grade_into("second", "lab2")).contains("serves several assignments"));
        assert_eq!(total(term.grade_into(first, "lab1")), "0 of 20");
    }
}

#[test]
fn a_lab_that_takes_anothers_folder_and_reports_is_asked_for_its_name() {
    let term = labs(&["cases"]);
    term.adjust("s", PENALTY);
    term.grade();
    for task in ["one", "two"] {
        term.write(&format!("cases/{task}/public/all/1.in"), "0\n");
        term.write(&format!("class/s/{task}.c"), "passes 3\nfor the next lab");
    }
    assert!(total(term.grade_into("reports", "cases")).contains("give it another name"));
}

#[test]
fn what_was_accepted_is_held_again_when_the_work_changes() {
    let term = labs(&["cases"]);
    std::fs::rename(term.path("class/s/two.c"), term.path("class/s/main.c")).unwrap();
    let is_held = || !student(&term.grade(), "s").total.as_ref().unwrap().held.is_empty();
    assert!(is_held());
    term.adjust("s", "accept = [\"wrong-name\", \"unplaced-program\"]");
    assert!(!is_held() && !is_held());
    term.write("class/s/main.c", "passes 2");
    assert!(is_held());
}

#[test]
fn a_lab_keeps_its_adjustments_as_exercises_come_and_go() {
    let term = labs(&["cases"]);
    term.adjust("s", "add = -1\nreason = \"r\"");
    term.grade();
    term.add_task("cases/three", "");
    assert!(total(term.current()).contains("has changed since"));
    assert_eq!(total(term.grade_into("reports", "cases")), "19 of 30");
    std::fs::remove_dir_all(term.path("cases/one")).unwrap();
    assert_eq!(total(term.grade_into("reports", "cases")), "9 of 20");
}

#[test]
fn a_change_to_the_suite_the_download_or_the_roster_stops_an_export() {
    for (file, text, words) in [
        ("cases/one/public/all/1.out", "other\n", "the suite in"),
        ("class/s/one.c", "passes 2", "class has changed"),
        ("class/t/one.c", "passes 2", "class has changed"),
        ("roster.csv", "id,team\ns,A\nt,A\n", "the list of students"),
        ("roster.csv", "ID,Lab 4\ns,9\n", "20 of 20"),
    ] {
        let term = labs(&["cases"]);
        term.write("roster.csv", "id\ns\n");
        term.grade();
        term.write(file, text);
        assert!(total(term.current()).contains(words), "{}", total(term.current()));
    }
}

#[test]
fn an_adjustment_counts_at_once_and_only_a_different_file_is_run() {
    let deadline = "[deadline]\ndue = \"2027-03-01 12:00\"\ntime_zone = \"UTC\"";
    let term = labs(&["cases"]);
    term.write("cases/lab.toml", format!("format = 1\n{deadline}"));
    term.write("roster.csv", "id,submitted\ns,2027-03-02 12:00\n");
    assert_eq!(total(term.grade_into("reports", "cases")), "0 of 20");
    let without_runs = || {
        let launch = |_: &Inputs| anyhow::bail!("a program was to be run");
        total(GradedClass::current(&term.path("reports"), launch).map(|now| now.results))
    };
    for (decision, now) in [
        ("extension = \"2027-03-03 12:00\"", "20 of 20"),
        ("task = \"one\"\nfile = \"one.c\"\nadd = -2", "18 of 20"),
        ("task = \"two\"\nreplacement = \"mailed.c\"", "a program was to be run"),
    ] {
        term.write("mailed.c", "passes 0");
        term.adjust("s", &format!("reason = \"r\"\n{decision}"));
        assert_eq!(without_runs(), now);
    }
    assert_eq!(total(term.current()), "8 of 20");
    assert_eq!(without_runs(), "8 of 20");
    assert!(term.read("reports/grades.csv").contains(",8,20,"));
    term.write("mailed.c", "passes 3");
    assert_eq!(total(term.current()), "18 of 20");
}

#[test]
fn reports_that_are_parted_from_their_adjustments_give_no_old_marks() {
    let term = labs(&["cases"]);
    term.grade();
    term.adjust("s", PENALTY);
    term.current().unwrap();
    std::fs::create_dir(term.path("away")).unwrap();
    std::fs::rename(term.path("reports"), term.path("away/reports")).unwrap();
    let moved = GradedClass::current(&term.path("away/reports"), scripted);
    assert!(total(moved.map(|now| now.results)).contains("it is gone"));
}
