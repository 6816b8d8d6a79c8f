//! Keeps both sides of every failed case for staff, within bounds that a large class can bear.

use super::{failure, reproduce};
use crate::grade::JudgedRun;
use crate::grade::judge::{Outlet, Sides, sides};
use crate::results::{CaseOutput, CaseRecord, GivenFile, Outcome, Verdict};
use crate::suite::{Case, Suite};
use crate::util::text::{contents, counted, excerpt, is_text, one_line};
use std::collections::{BTreeMap, HashSet};

/// Shared out among one program's failures.
const OUTPUT_BYTES: usize = 16_000;
const LEAST_OUTPUT_BYTES: usize = 160;
/// Shared out among the texts of one task's failed cases.
const CASE_BYTES: usize = 20_000_000;
const LEAST_CASE_BYTES: usize = 1000;
const MOST_CASE_BYTES: usize = 100_000;

/// Adds its output to each failed case. `runs` are those that the outcome's cases were made from.
pub fn keep_outputs(outcome: &mut Outcome, suite: &Suite, runs: &[JudgedRun]) {
    let failed = runs.iter().filter(|run| run.verdict() != Verdict::Pass).count();
    let most = (OUTPUT_BYTES / failed.max(1)).max(LEAST_OUTPUT_BYTES);
    for (case, run) in outcome.cases.iter_mut().zip(runs) {
        if case.verdict != Verdict::Pass {
            case.output = output(suite, run, most).map(Box::new);
        }
    }
}

/// `None` where the machine or the reference failed, which the failure itself says.
fn output(suite: &Suite, judged: &JudgedRun, most: usize) -> Option<CaseOutput> {
    let (Some(run), Ok(expected)) = (&judged.run, suite.expected(&judged.test)) else {
        return None;
    };
    let stderr = excerpt(&run.stderr, most / 3);
    let outlet = &judged.judgement.outlet;
    let actual = match outlet {
        Outlet::UnitTest => excerpt(failure::summary(suite, judged), most),
        _ => {
            let whole = if outlet.file_name().is_some() { outlet } else { &Outlet::Stdout };
            let Sides { wanted, got, .. } = sides(suite, &judged.test, expected, run, whole);
            around_difference(wanted, got, most)
        }
    };
    Some(CaseOutput { actual, compared_file: outlet.file_name().map(one_line), stderr })
}

/// All of `actual` if it is short, and otherwise a part that holds its first difference.
fn around_difference(expected: &[u8], actual: &[u8], most: usize) -> String {
    let same = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    if actual.len() <= most || same <= most / 2 || !is_text(expected) {
        return contents(actual, most);
    }
    let earliest = same - most / 2;
    let line_end = actual[earliest..same].iter().position(|&byte| byte == b'\n');
    let (skipped, rest) = actual.split_at(line_end.map_or(earliest, |end| earliest + end + 1));
    let amount = match line_end {
        Some(_) => counted(skipped.iter().filter(|&&byte| byte == b'\n').count(), "line"),
        None => counted(skipped.len(), "byte"),
    };
    format!("[… {amount} as expected]\n{}", excerpt(rest, most))
}

/// The cases that any of these outcomes fails, in the suite's order.
pub fn failed_cases<'a>(
    suite: &Suite,
    outcomes: impl Iterator<Item = &'a Outcome>,
) -> Vec<CaseRecord> {
    let cases = outcomes.flat_map(|outcome| &outcome.cases);
    let failed = cases.filter(|case| case.verdict != Verdict::Pass);
    let names: HashSet<&String> = failed.map(|case| &case.name).collect();
    let most = (CASE_BYTES / 2 / names.len().max(1)).clamp(LEAST_CASE_BYTES, MOST_CASE_BYTES);
    let failed = suite.cases.iter().filter(|case| names.contains(&case.name));
    failed.map(|case| case_record(suite, case, most)).collect()
}

fn case_record(suite: &Suite, case: &Case, most: usize) -> CaseRecord {
    let mut record = CaseRecord {
        name: case.name.clone(),
        command: reproduce::program_command(suite, &case.test),
        input: contents(&case.test.input.stdin, most),
        given: shown_files(&case.test.input.files, most),
        ..CaseRecord::default()
    };
    if let Some(file) = case.test.test_file() {
        return CaseRecord { input: excerpt(file.code_of(&case.test.input.stdin), most), ..record };
    }
    match suite.expected(&case.test) {
        Ok(expected) => {
            record.expected = contents(&expected.stdout, most);
            record.wanted = shown_files(&expected.files, most);
            let stderr = case.test.stated.stderr.as_ref().map(|bytes| contents(bytes, most));
            record.wanted.extend(stderr.map(|text| GivenFile { name: "stderr".into(), text }));
        }
        Err(_) => record.expected = "[the reference failed on this input]".into(),
    }
    record
}

fn shown_files(files: &BTreeMap<String, Vec<u8>>, most: usize) -> Vec<GivenFile> {
    let shown = files.iter().map(|(name, bytes)| GivenFile {
        name: one_line(name),
        text: contents(bytes, most / files.len()),
    });
    shown.collect()
}

#[cfg(test)]
mod tests {
    use super::around_difference;

    #[test]
    fn a_long_output_is_cut_to_where_it_goes_wrong() {
        let lines = "right\n".repeat(100);
        let wrong = format!("{lines}wrong\n");
        let shown = around_difference(lines.as_bytes(), wrong.as_bytes(), 20);
        assert_eq!(shown, "[… 99 lines as expected]\nright\nwrong\n");
        let shown = around_difference(b"abcdefghijkl", b"abcdefghijkX", 6);
        assert_eq!(shown, "[… 8 bytes as expected]\nijkX");
        assert_eq!(around_difference(b"abcd", b"abcX", 6), "abcX");
    }
}
