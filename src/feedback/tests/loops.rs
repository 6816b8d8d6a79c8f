//! A right program never loses a case that it would finish within the limit.

use super::*;
use proptest::prelude::*;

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

fn times() -> impl Strategy<Value = Vec<u64>> {
    let mixes = prop::sample::subsequence(vec![1, 20, 50, 190, 600, 999], 0..3);
    mixes.prop_flat_map(|finishing| {
        prop::collection::vec(prop::sample::select([finishing, vec![ENDLESS; 4]].concat()), 1..70)
    })
}

proptest! {
    #![proptest_config(quick_properties())]

    #[test]
    fn every_case_that_ends_in_time_passes(times in times(), groups in 1..5usize, public in 0..30usize) {
        let result = grade(&suite_taking("", &times, groups, public), right_but_slow);
        prop_assert_eq!(result.passed, times.iter().filter(|&&time| time < ENDLESS).count());
    }
}
