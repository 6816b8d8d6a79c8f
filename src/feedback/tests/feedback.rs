//! Feedback states only what was observed or verified, and leads with what cost the most.

use super::*;
use proptest::prelude::*;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

const TIMES: [(&str, &str); 4] = [
    ("60\n", "00:01:00\n"),
    ("61\n", "00:01:01\n"),
    ("5\n", "00:00:05\n"),
    ("40271\n", "11:11:11\n"),
];

#[test]
fn a_missing_newline_is_not_the_headline_where_wrong_answers_cost_more() {
    let result = grade(&suite_with("", &TIMES), |job| {
        let seconds: u32 = stdin(job).trim().parse().unwrap();
        printing(format!("{}:{}:{}", seconds / 3600, seconds / 60 % 60, seconds % 60), AT_ONCE)
    });
    assert_eq!(mistakes(&result), [""; 0]);
    assert_eq!(
        result.smallest_failure.unwrap().summary,
        "Line 1 of the output should be `00:00:05` but is `0:0:5`."
    );
    assert_eq!(result.smaller_faults[0].mistake, "no-last-newline");
}

#[test]
fn format_is_the_headline_where_it_costs_the_most() {
    let cases: Vec<String> = (0..20).map(|number| format!("{number}\n")).collect();
    let cases: Vec<_> = cases.iter().map(|line| (line.as_str(), line.as_str())).collect();
    let result = grade(&suite_with("", &cases), |job| {
        printing(stdin(job).trim().replace("13", "31"), AT_ONCE)
    });
    assert_eq!(mistakes(&result), ["no-last-newline"]);
    assert_eq!(result.smallest_failure.unwrap().verdict, Verdict::Format);
}

#[test]
fn waiting_for_enter_is_named_only_if_enter_ends_it() {
    let suite = suite_with("", &[("a\n", "ok\n")]);
    let waits = grade(&suite, |job| {
        printing("ok\n", if stdin(job).len() > 2 { AT_ONCE } else { FOR_EVER })
    });
    assert_eq!(mistakes(&waits), ["waits-for-input"]);
    assert!(waits.diagnoses[0].text.contains("it ends, with the right answer"));
    assert_eq!(mistakes(&grade(&suite, |_| printing("ok\n", FOR_EVER))), [""; 0]);
}

#[test]
fn output_that_varies_is_flagged_and_a_steady_wrong_answer_is_not() {
    let suite = suite_with("", &TIMES);
    let runs = AtomicUsize::new(0);
    let varying = grade(&suite, move |_| printing(runs.fetch_add(1, Relaxed).to_string(), AT_ONCE));
    assert!(varying.flags[0].text.starts_with("its output varies"));
    assert_eq!(grade(&suite, |job| printing(stdin(job), AT_ONCE)).flags, []);
}

proptest! {
    #![proptest_config(quick_properties())]

    /// Whatever a program prints, each fault of format that is named is there to be seen.
    #[test]
    fn a_fault_of_format_is_named_only_if_it_is_there(answer in "[aB1]{1,2}( [aB1])?\n?", output in "[aAbB1]{1,2}[ \n]{0,2}[aB1]?[ \r\n]{0,2}") {
        let printed = output.clone();
        let result = grade(&suite_with("", &[("", &answer)]), move |_| printing(printed.clone(), AT_ONCE));
        for said in result.diagnoses.iter().chain(&result.smaller_faults) {
            let is_there = match said.mistake.as_str() {
                "no-last-newline" => answer.ends_with('\n') && !output.ends_with('\n'),
                "extra-last-newline" => !answer.ends_with('\n') && output.ends_with('\n'),
                "trailing-spaces" => output.split(['\r', '\n']).any(|line| line.ends_with(' ')),
                "crlf" => output.contains("\r\n"),
                "letter-case" => output.contains(['A', 'b']),
                "blank-lines" => output.lines().any(|line| line.trim().is_empty()),
                "line-breaks" => output.trim().contains('\n'),
                "spacing" => answer.trim().matches(' ').count() != output.lines().next().unwrap().trim().matches(' ').count() || answer.find(' ') != output.find(' '),
                other => panic!("{other}"),
            };
            prop_assert!(is_there, "{}", said.mistake);
        }
        prop_assert_eq!(result.failures.is_empty(), answer == output);
    }
}
