//! An extension, or handing in earlier, never lowers a score; and a score's parts add up.

use super::{CASES, Term};
use crate::results::marks::count;
use crate::results::{Marks, TaskResult};
use jiff::SignedDuration;
use proptest::prelude::*;
use std::collections::BTreeMap;

/// How many cases each attempt passes, by its hours after the class's deadline.
type Attempts = BTreeMap<i64, usize>;

fn attempts() -> impl Strategy<Value = Attempts> {
    prop::collection::btree_map(-30..120i64, 0..=CASES, 1..4)
}

fn penalty() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["", "penalty_per_day = 0.07", "penalty_per_day = 0.4"][..])
}

/// The clocks go back on the night after the deadline.
fn time(hours: i64) -> String {
    let due: jiff::civil::DateTime = "2026-10-31 20:00".parse().unwrap();
    let time = due.checked_add(SignedDuration::from_hours(hours)).unwrap();
    time.strftime("%Y-%m-%d-%H-%M-%S").to_string()
}

fn result(attempts: &Attempts, penalty: &str, adjustment: &str) -> TaskResult {
    let due = time(0);
    let term = Term::new(&format!(
        "[deadline]\ndue = \"{due}\"\ntime_zone = \"America/New_York\"\n{penalty}"
    ));
    for (&hours, passes) in attempts {
        term.write(
            &format!("class/Lab_s_attempt_{}_one.c", time(hours)),
            format!("passes {passes}"),
        );
    }
    if !adjustment.is_empty() {
        let start = "format = 1\n[[adjustment]]\nstudent = \"s\"\ntask = \"one\"\nreason = \"r\"";
        term.write("adjustments.toml", format!("{start}\n{adjustment}"));
    }
    term.grade().students.remove(0).tasks.remove(0)
}

fn score(attempts: &Attempts, penalty: &str, extension: Option<i64>) -> Marks {
    let adjustment = extension.map(|hours| format!("extension = \"{}\"", time(hours)));
    result(attempts, penalty, &adjustment.unwrap_or_default()).mark.score.unwrap()
}

proptest! {
    #![proptest_config(crate::util::seeded(60))]

    #[test]
    fn a_longer_extension_never_lowers_a_score(
        attempts in attempts(),
        penalty in penalty(),
        until in -60..100i64,
        longer in 1..60i64,
    ) {
        let extended = score(&attempts, penalty, Some(until));
        prop_assert!(extended >= score(&attempts, penalty, None));
        prop_assert!(score(&attempts, penalty, Some(until + longer)) >= extended);
        let (&last, &passes) = attempts.last_key_value().unwrap();
        if last <= until {
            prop_assert!(extended >= Marks::rounded(&(count(10 * passes) / count(CASES))));
        }
    }

    #[test]
    fn handing_in_earlier_never_lowers_a_score(
        attempts in attempts(),
        penalty in penalty(),
        which: prop::sample::Index,
        sooner in 1..100i64,
    ) {
        let mut moved = attempts.clone();
        let old = *attempts.keys().nth(which.index(attempts.len())).unwrap();
        let passes = moved.remove(&old).unwrap();
        let new = old - sooner;
        // Which of two attempts on time is the last word is the student's own choice.
        let changes_last_word = new <= 0 && moved.keys().any(|&other| other <= 0 && (old > 0 || other >= new));
        prop_assume!(!changes_last_word && moved.insert(new, passes).is_none());
        prop_assert!(score(&moved, penalty, None) >= score(&attempts, penalty, None));
    }

    #[test]
    fn the_parts_add_up_after_lateness_and_adjustments(
        attempts in attempts(),
        penalty in penalty(),
        set in prop::option::of(0..=10_000u32),
        add in -12_000..12_000i32,
    ) {
        let set = set.map(|set| format!("score = {}", f64::from(set) / 1000.0)).unwrap_or_default();
        let plain = result(&attempts, penalty, "");
        let adjusted = result(&attempts, penalty, &format!("{set}\nadd = {}", f64::from(add) / 1000.0));
        let parts = adjusted.mark.parts.unwrap();
        prop_assert_eq!(parts.tests, adjusted.groups.iter().map(|group| group.score.unwrap()).sum());
        prop_assert_eq!(Some(parts.tests + parts.late), plain.mark.score);
        prop_assert_eq!(Some(parts.tests + parts.late + parts.adjustments), adjusted.mark.score);
        prop_assert!(parts.late <= Marks::ZERO);
        prop_assert!((Marks::ZERO..=adjusted.mark.max_score).contains(&parts.total()));
        if set.is_empty() {
            let wanted = (f64::from(plain.mark.score.unwrap()) + f64::from(add) / 1000.0).clamp(0.0, 10.0);
            prop_assert!((f64::from(parts.total()) - wanted).abs() <= 0.0101);
        }
    }
}
