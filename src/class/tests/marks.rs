//! All cases pass means full marks, and the parts shown add up.

use crate::exec::fake::{Fake, printing};
use crate::feedback::tests::{AT_ONCE, grade, quick_properties, stdin, suite_with};
use crate::feedback::{Effort, assess};
use crate::grade::{Scope, Work};
use crate::results::marks::{count, exact};
use crate::results::{Marks, Outcome, Reason, Status};
use crate::score::earned::{Earned, earned};
use crate::suite::sample;
use proptest::prelude::*;

/// A group's marks in thousandths, and what the program prints on each of its cases.
fn groups() -> impl Strategy<Value = Vec<(u32, Vec<&'static str>)>> {
    let output = prop::sample::select(&["ok\n", "ok\n", "ok\n", "OK", "no\n"][..]);
    prop::collection::vec((10..40_000u32, prop::collection::vec(output, 1..8)), 1..7)
}

fn result_for(groups: &[(u32, Vec<&'static str>)]) -> Outcome {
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

fn on_time(outcome: &Outcome) -> Earned {
    earned(outcome, 0.8, &count(1)).unwrap()
}

#[test]
fn three_thirds_make_full_marks() {
    let result = result_for(&vec![(33_333, vec!["ok\n"]); 3]);
    assert_eq!(on_time(&result).parts.total().to_string(), "100");
    assert_eq!(result.worth.to_string(), "100");
}

#[test]
fn a_memory_penalty_comes_before_lateness_and_the_parts_add_up() {
    let mut result = result_for(&[(10_000, vec!["ok\n", "ok\n", "no\n"])]);
    result.memory_penalty = Some(0.25);
    let parts = earned(&result, 0.8, &exact(0.5)).unwrap().parts;
    assert_eq!([parts.tests, parts.memory, parts.late], [6.67, -1.67, -2.5].map(Marks::from));
    assert_eq!(parts.total().to_string(), "2.5");
}

#[test]
fn a_penalty_that_cannot_be_checked_for_is_flagged() {
    let suite = suite_with("[marking]\nmemory_penalty = 0.5", &[("1", "1")]);
    let result = grade(&suite, |job| printing(stdin(job), AT_ONCE));
    assert_eq!(result.flags[0].reason, Reason::MemoryUnchecked);
}

#[test]
fn a_fault_of_the_machine_leaves_no_score() {
    let suite = suite_with("", &[("1", "1")]);
    let work = Work { file: "connect".into(), bytes: Vec::new(), source: None };
    let result = assess(
        &Fake::new(|_| anyhow::bail!("the disk is full")),
        &suite,
        &work,
        Scope::All,
        Effort::Usual,
    );
    assert_eq!(result.status, Status::Error);
    assert!(earned(&result, 0.8, &count(1)).is_none());
    assert!(result.flags[0].text.ends_with("the disk is full"));
}

proptest! {
    #![proptest_config(quick_properties())]

    #[test]
    fn full_marks_go_to_just_the_programs_that_pass_every_case(mut groups in groups(), is_right: bool) {
        for (_, outputs) in groups.iter_mut().filter(|_| is_right) {
            outputs.fill("ok\n");
        }
        let result = result_for(&groups);
        let Earned { parts, groups } = on_time(&result);
        prop_assert_eq!(parts.total() == result.worth, result.passed == result.total);
        prop_assert!(!is_right || result.groups.iter().map(|group| group.marks).eq(groups));
    }

    #[test]
    fn what_is_shown_adds_up_and_is_within_a_hundredth_of_exact(groups in groups()) {
        let result = result_for(&groups);
        prop_assert_eq!(result.groups.iter().map(|group| group.marks).sum::<Marks>(), result.worth);
        let Earned { parts, groups: scores } = on_time(&result);
        prop_assert_eq!(scores.iter().copied().sum::<Marks>(), parts.total());
        prop_assert!(result.groups.iter().zip(scores).all(|(group, score)| score <= group.marks));
        let mut exact = 0.0;
        for (group, (_, outputs)) in result.groups.iter().zip(&groups) {
            let credits = outputs.iter().map(|&output| [("ok\n", 1.0), ("OK", 0.8)].iter().find(|known| known.0 == output).map_or(0.0, |known| known.1));
            exact += f64::from(group.marks) * credits.sum::<f64>() / outputs.len() as f64;
        }
        prop_assert!((f64::from(parts.total()) - exact).abs() <= 0.0101);
    }
}
