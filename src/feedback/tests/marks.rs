//! All cases pass means full marks, and the parts shown add up.

use super::*;
use crate::results::{Marks, Status};
use proptest::prelude::*;

/// A group's marks in thousandths, and what the program prints on each of its cases.
fn groups() -> impl Strategy<Value = Vec<(u32, Vec<&'static str>)>> {
    let output = prop::sample::select(&["ok\n", "ok\n", "ok\n", "OK", "no\n"][..]);
    prop::collection::vec((10..40_000u32, prop::collection::vec(output, 1..8)), 1..7)
}

fn result_for(groups: &[(u32, Vec<&'static str>)]) -> TaskResult {
    let marks: Vec<f64> =
        groups.iter().map(|&(thousandths, _)| f64::from(thousandths) / 1000.0).collect();
    let mut suite =
        sample::suite("[marking]\nformat_differences = ['letter-case', 'line-ends']", &marks);
    for (group, (_, outputs)) in groups.iter().enumerate() {
        for output in outputs {
            sample::add(&mut suite, "hidden", group, sample::test(output, "ok\n"));
        }
    }
    grade(&suite, |job| printing(stdin(job), AT_ONCE))
}

#[test]
fn three_thirds_make_full_marks() {
    let result = result_for(&vec![(33_333, vec!["ok\n"]); 3]);
    assert_eq!(result.shown_score(), "100");
    assert_eq!(result.max_score.to_string(), "100");
}

#[test]
fn a_memory_penalty_comes_before_lateness_and_the_parts_add_up() {
    let mut result = result_for(&[(10_000, vec!["ok\n", "ok\n", "no\n"])]);
    result.memory_penalty = Some(0.25);
    crate::grade::marks::award(&mut result, 0.8, &crate::results::marks::exact(0.5));
    let parts = result.parts.unwrap();
    assert_eq!([parts.tests, parts.memory, parts.late], [6.67, -1.67, -2.5].map(Marks::from));
    assert_eq!(result.shown_score(), "2.5");
}

#[test]
fn a_penalty_that_cannot_be_checked_for_is_flagged() {
    let suite = suite_with("[marking]\nmemory_penalty = 0.5", &[("1", "1")]);
    let result = grade(&suite, |job| printing(stdin(job), AT_ONCE));
    assert!(result.flags[0].contains("could not be checked"), "{:?}", result.flags);
}

#[test]
fn a_fault_of_the_machine_leaves_no_score() {
    let suite = suite_with("", &[("1", "1")]);
    let work = Work { file: "connect".into(), bytes: Vec::new(), source: None };
    let mut result = assess(
        &Fake::new(|_| anyhow::bail!("the disk is full")),
        &suite,
        &work,
        Scope::All,
        Effort::Usual,
    );
    crate::grade::marks::award(&mut result, 0.8, &count(1));
    assert_eq!((result.status, result.score), (Status::Error, None));
    assert!(result.flags[0].ends_with("the disk is full"));
}

proptest! {
    #![proptest_config(quick_properties())]

    #[test]
    fn full_marks_go_to_just_the_programs_that_pass_every_case(mut groups in groups(), is_right: bool) {
        for (_, outputs) in groups.iter_mut().filter(|_| is_right) {
            outputs.fill("ok\n");
        }
        let result = result_for(&groups);
        prop_assert_eq!(result.score == Some(result.max_score), result.passed == result.total);
        prop_assert!(!is_right || result.groups.iter().all(|group| group.score == Some(group.marks)));
    }

    #[test]
    fn what_is_shown_adds_up_and_is_within_a_hundredth_of_exact(groups in groups()) {
        let result = result_for(&groups);
        prop_assert_eq!(result.groups.iter().map(|group| group.marks).sum::<Marks>(), result.max_score);
        prop_assert_eq!(result.groups.iter().map(|group| group.score).sum::<Option<Marks>>(), result.score);
        prop_assert!(result.groups.iter().all(|group| group.score <= Some(group.marks)));
        let mut exact = 0.0;
        for (group, (_, outputs)) in result.groups.iter().zip(&groups) {
            let credits = outputs.iter().map(|&output| [("ok\n", 1.0), ("OK", 0.8)].iter().find(|known| known.0 == output).map_or(0.0, |known| known.1));
            exact += f64::from(group.marks) * credits.sum::<f64>() / outputs.len() as f64;
        }
        prop_assert!((f64::from(result.score.unwrap()) - exact).abs() <= 0.0101);
    }
}
