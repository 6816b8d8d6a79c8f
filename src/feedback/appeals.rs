//! Keeps both sides of every failed case for staff, within bounds that a large class can bear.

use super::rejected::wrong_lines;
use super::{failure, reproduce};
use crate::grade::JudgedRun;
use crate::grade::judge::{Outlet, Sides, sides};
use crate::results::{CaseOutput, CaseRecord, GivenFile, Outcome, Verdict};
use crate::suite::{Case, Suite, compare};
use crate::util::text::{contents, excerpt, is_text, one_line};
use std::collections::{BTreeMap, BTreeSet, HashSet};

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
            case.output = output(suite, run, most).map(Into::into);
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
    let compared_file = outlet.file_name().map(one_line);
    if *outlet == Outlet::UnitTest {
        let actual = excerpt(failure::summary(suite, judged), most);
        return Some(CaseOutput { actual, stderr, ..CaseOutput::default() });
    }
    let whole = if compared_file.is_some() { outlet } else { &Outlet::Stdout };
    let Sides { wanted, got, compare } = sides(suite, &judged.test, expected, run, whole);
    let mut wrong = BTreeSet::new();
    let is_compared =
        matches!(outlet, Outlet::Stdout) && !suite.has_validator() || compared_file.is_some();
    if is_compared && is_text(wanted) {
        let cuts = &judged.judgement.cuts;
        let line_ends = Vec::from_iter((0..got.len()).filter(|&at| got[at] == b'\n'));
        let line_of = |at| {
            let at = cuts.offset_in(got, at);
            line_ends.partition_point(|&end| end < at)
        };
        let answers = if compared_file.is_some() { vec![wanted] } else { expected.stdouts() };
        let each =
            answers.into_iter().map(|own| wrong_lines(&compare, own, &cuts.apply(got), &line_of));
        wrong = each.min_by_key(BTreeSet::len).unwrap_or_default();
    }
    Some(CaseOutput { compared_file, stderr, ..around_difference(wanted, got, &wrong, most) })
}

/// All of `actual` if it is short, and otherwise from just before its first `wrong` line.
fn around_difference(
    expected: &[u8],
    actual: &[u8],
    wrong: &BTreeSet<usize>,
    most: usize,
) -> CaseOutput {
    let [wanted, got] = [expected, actual].map(compare::lines);
    let same = wanted.iter().zip(&got).take_while(|(one, other)| one == other).count();
    let first = wrong.first().copied().unwrap_or(same);
    let mut output = CaseOutput::default();
    if actual.len() > most && is_text(expected) {
        let mut room = most / 3;
        let context = got[..first].iter().rev().take_while(|line| {
            room = room.saturating_sub(line.len());
            room > 0
        });
        output.skipped_lines = first - context.count();
    }
    let [mut wanted, mut got] =
        [wanted, got].map(|own| own[output.skipped_lines.min(own.len())..].concat());
    let same =
        wanted.iter().zip(&got).take_while(|(one, other)| one == other && **one != b'\n').count();
    let is_far_in_line = got.len() > most && same > most / 2 && is_text(expected);
    if is_far_in_line {
        for side in [&mut wanted, &mut got] {
            side.splice(..same - most / 2, "…".bytes());
        }
    }
    if output.skipped_lines > 0 || is_far_in_line {
        output.expected = contents(&wanted, most);
    }
    output.actual = contents(&got, most);
    let shown = output.skipped_lines..output.skipped_lines + output.actual.lines().count();
    let shown = Vec::from_iter(wrong.range(shown).map(|line| line - output.skipped_lines));
    let runs = shown.chunk_by(|one, next| one + 1 == *next);
    CaseOutput { wrong_lines: runs.map(|run| [run[0], run[run.len() - 1]]).collect(), ..output }
}

/// The cases that any of these outcomes fails, in the suite's order.
pub fn failed_cases<'a>(
    suite: &Suite,
    outcomes: impl Iterator<Item = &'a Outcome>,
) -> Vec<CaseRecord> {
    let cases = outcomes.flat_map(|outcome| &outcome.cases);
    let failed = cases.filter(|case| case.verdict != Verdict::Pass);
    let names: HashSet<&str> = failed.map(|case| &*case.name).collect();
    let most = (CASE_BYTES / 2 / names.len().max(1)).clamp(LEAST_CASE_BYTES, MOST_CASE_BYTES);
    let failed = suite.cases.iter().filter(|case| names.contains(&*case.name));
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
        let shown = around_difference(lines.as_bytes(), wrong.as_bytes(), &[100].into(), 21);
        assert_eq!(
            (shown.skipped_lines, &*shown.actual, &*shown.expected),
            (99, "right\nwrong\n", "right\n")
        );
        assert_eq!(shown.wrong_lines, [[1, 1]]);
        let long = "a".repeat(50);
        let shown = around_difference(
            format!("{long}b").as_bytes(),
            format!("{long}X").as_bytes(),
            &[0].into(),
            8,
        );
        assert_eq!([shown.actual, shown.expected], ["…aaaaX", "…aaaab"]);
        assert_eq!(around_difference(b"abcd", b"abcX", &[0].into(), 6).actual, "abcX");
    }
}
