//! A right program never loses a case that it would finish within the limit, or the result says so.

use super::*;
use proptest::prelude::*;
use std::sync::{Arc, Mutex};

/// Past the usual limit of a second.
const ENDLESS: u64 = 5000;

/// Each case's input is the milliseconds that it takes. The first `public` are public.
fn suite_taking(settings: &str, times: &[u64], groups: usize, public: usize) -> Suite {
    let mut suite = sample::suite(settings, &vec![10.0; groups]);
    for (index, time) in times.iter().enumerate() {
        let side = if index < public { "public" } else { "hidden" };
        sample::add(&mut suite, side, index % groups, sample::test(&format!("{time:04}"), "ok"));
    }
    suite
}

fn right_but_slow(job: &Job) -> Run {
    printing("ok", Duration::from_millis(stdin(job).trim().parse().unwrap()))
}

fn stopped_early(result: &Outcome) -> usize {
    result.groups.iter().map(|group| group.stopped_early).sum()
}

#[test]
fn five_timeouts_do_not_cost_five_slow_cases() {
    let times = [[ENDLESS; 5], [50; 5]].concat();
    let result = grade(&suite_taking("", &times, 1, 10), right_but_slow);
    assert_eq!((result.passed, stopped_early(&result)), (5, 0));
}

#[test]
fn one_slow_case_that_finishes_wins_the_full_limit_for_all() {
    let times = [&[ENDLESS; 5][..], &[100], &[900; 40]].concat();
    let result = grade(&suite_taking("", &times, 1, 5), right_but_slow);
    assert_eq!((result.passed, stopped_early(&result)), (41, 0));
}

#[test]
fn a_program_that_never_ends_is_stopped_early_and_both_readers_are_told() {
    let result = grade(&suite_taking("", &[ENDLESS; 160], 2, 40), right_but_slow);
    assert_eq!(stopped_early(&result), 155);
    assert!(
        result.notes[0]
            .contains("155 cases that had not finished were stopped early: 77 in g0, 78 in g1"),
        "{:?}",
        result.notes
    );
    assert!(result.flags[0].text.starts_with("155 cases stopped early"));
}

#[test]
fn a_program_that_never_ends_is_run_little_more_than_once_a_case() {
    let runs = Arc::new(Mutex::new(0));
    let counter = runs.clone();
    grade(&suite_taking("", &[ENDLESS; 160], 2, 40), move |_| {
        *counter.lock().unwrap() += 1;
        printing("", FOR_EVER)
    });
    assert!(*runs.lock().unwrap() < 200);
}

fn times() -> impl Strategy<Value = Vec<u64>> {
    let mixes = prop::sample::subsequence(vec![1, 20, 50, 190, 600, 999], 0..3);
    mixes.prop_flat_map(|finishing| {
        prop::collection::vec(prop::sample::select([finishing, vec![ENDLESS; 4]].concat()), 1..70)
    })
}

proptest! {
    #![proptest_config(quick_properties())]

    #[test]
    fn every_case_lost_to_the_rule_is_counted(times in times(), groups in 1..5usize, public in 0..30usize) {
        let result = grade(&suite_taking("", &times, groups, public), right_but_slow);
        let in_full = grade(&suite_taking("[limits]\nstop_early = false", &times, groups, public), right_but_slow);
        prop_assert_eq!(in_full.passed, times.iter().filter(|&&time| time < ENDLESS).count());
        for (ruled, full) in result.groups.iter().zip(&in_full.groups) {
            prop_assert!(ruled.passed <= full.passed && full.passed <= ruled.passed + ruled.stopped_early);
        }
        let is_told = [
            result.notes.iter().any(|text| text.contains("stopped early")),
            result.flags.iter().any(|flag| flag.reason == crate::results::Reason::StoppedEarly),
        ];
        prop_assert_eq!(is_told, [stopped_early(&result) > 0; 2]);
    }

    #[test]
    fn a_program_that_ends_on_every_case_loses_none(mut times in times(), groups in 1..5usize, public in 0..30usize) {
        times.iter_mut().for_each(|time| *time = 999.min(*time));
        prop_assert_eq!(grade(&suite_taking("", &times, groups, public), right_but_slow).passed, times.len());
    }
}
