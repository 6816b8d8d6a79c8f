//! What a class's results on one task add up to.

use crate::results::{
    Diagnosis, Marks, Results, Scorecard, Status, TaskRecord, TaskResult, Verdict,
};
use crate::util::text::counted;
use std::collections::BTreeMap;

const BINS: usize = 10;

/// A case points at the handout or at itself when this share of a class of this size fails it.
const NEARLY_EVERYONE: f64 = 0.8;
const SMALLEST_CLASS: usize = 5;

/// One task, and every student's result in it.
pub struct Overview<'a> {
    pub record: &'a TaskRecord,
    pub rows: Vec<(&'a Scorecard, &'a TaskResult)>,
}

/// One bar of the histogram.
pub struct Bin {
    pub label: String,
    pub count: usize,
    /// Of the fullest bin.
    pub percent: usize,
}

/// A case that nearly everyone fails.
pub struct HardCase<'a> {
    pub name: &'a str,
    pub failed: usize,
    pub graded: usize,
}

/// In the order of the results.
pub fn by_task(results: &Results) -> Vec<Overview<'_>> {
    let overviews = results.tasks.iter().map(|record| {
        let rows = results.rows().filter(|(_, result)| result.task == record.task);
        Overview { record, rows: rows.collect() }
    });
    overviews.collect()
}

impl<'a> Overview<'a> {
    fn scores(&self) -> Vec<f64> {
        let mut scores: Vec<f64> =
            self.rows.iter().filter_map(|(_, result)| result.mark.score).map(f64::from).collect();
        scores.sort_by(f64::total_cmp);
        scores
    }

    /// "18 graded, 1 missing; median 80, mean 71.5 of 100".
    pub fn in_words(&self) -> String {
        let counts = grouped(self.rows.iter().map(|(_, result)| (result.status, ())));
        let counts: Vec<_> =
            counts.iter().map(|(status, all)| format!("{} {status}", all.len())).collect();
        let averages = averages(self.scores(), self.record.max_score);
        // Until all are marked, the scores are mostly the zeroes of those with no work.
        let open = super::rubric::still_open(self.rows.iter().map(|(_, result)| &result.mark));
        [counts.join(", ")].into_iter().chain(open.or(averages)).collect::<Vec<_>>().join("; ")
    }

    /// What the scores do not show, in sentences.
    pub fn remarks(&self) -> Vec<String> {
        let count =
            |fits: fn(&TaskResult) -> bool| self.rows.iter().filter(|(_, own)| fits(own)).count();
        let for_format =
            count(|own| own.cases.iter().map(|case| case.verdict).max() == Some(Verdict::Format));
        let unset =
            count(|own| own.diagnoses.iter().any(|said| said.mistake == Diagnosis::UNSET_VARIABLE));
        let remarks = [
            (for_format, "Failing cases only for format"),
            (
                count(|own| own.unsearched.is_some()),
                "Failing, and the search for an edit could not be run",
            ),
            (
                unset,
                "Using a variable that was never set, which is 0 here but may not be elsewhere",
            ),
        ];
        let remarks = remarks.into_iter().filter(|&(count, _)| count > 0);
        remarks.map(|(count, words)| format!("{words}: {}.", counted(count, "program"))).collect()
    }

    /// Tenths of the maximum, with full marks in the last.
    pub fn histogram(&self) -> Vec<Bin> {
        let max_score = f64::from(self.record.max_score);
        let mut counts = [0; BINS];
        for score in self.scores() {
            counts[((score / max_score * BINS as f64 + 1e-9) as usize).min(BINS - 1)] += 1;
        }
        let fullest = counts.into_iter().fold(1, usize::max);
        let bins = counts.into_iter().enumerate().map(|(bin, count)| Bin {
            label: format!("{}–{}", edge(bin, max_score), edge(bin + 1, max_score)),
            count,
            percent: count * 100 / fullest,
        });
        bins.collect()
    }

    /// The most often failed first.
    pub fn hard_cases(&self) -> Vec<HardCase<'a>> {
        let results = self.rows.iter().filter(|(_, result)| result.status == Status::Graded);
        let graded = results.clone().count();
        let cases = results.flat_map(|(_, result)| &result.cases);
        let failures = cases.filter(|case| case.verdict != Verdict::Pass);
        let mut hard = Vec::new();
        for (name, all) in grouped(failures.map(|case| (&*case.name, ()))) {
            if graded >= SMALLEST_CLASS && all.len() as f64 >= graded as f64 * NEARLY_EVERYONE {
                hard.push(HardCase { name, failed: all.len(), graded });
            }
        }
        hard.sort_by_key(|case| std::cmp::Reverse(case.failed));
        hard
    }
}

/// "median 80.0, mean 71.5 of 100", if there are any scores.
pub fn averages(mut scores: Vec<f64>, max_score: Marks) -> Option<String> {
    scores.sort_by(f64::total_cmp);
    let median = (scores[scores.len().checked_sub(1)? / 2] + scores[scores.len() / 2]) / 2.0;
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    Some(format!("median {median:.1}, mean {mean:.1} of {max_score}"))
}

/// The lowest score of a bin, to two decimals.
fn edge(bin: usize, max_score: f64) -> f64 {
    (max_score * bin as f64 * 100.0 / BINS as f64).round() / 100.0
}

/// The values of each key, in the order that they came.
pub fn grouped<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<K, Vec<V>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}
