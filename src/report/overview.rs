//! What a class's results on one task add up to.

use crate::results::{Results, Status, Student, TaskRecord, TaskResult, Verdict};
use std::collections::BTreeMap;

const BINS: usize = 10;

/// A case points at the handout or at itself when this share of a class of this size fails it.
const NEARLY_EVERYONE: f64 = 0.8;
const SMALLEST_CLASS: usize = 5;

pub struct Overview<'a> {
    pub record: &'a TaskRecord,
    pub rows: Vec<(&'a Student, &'a TaskResult)>,
}

pub struct Bin {
    pub label: String,
    pub count: usize,
    /// Of the fullest bin.
    pub percent: usize,
}

pub fn of(results: &Results) -> Vec<Overview<'_>> {
    let rows = |record: &TaskRecord| {
        results.rows().filter(|(_, result)| result.task == record.task).collect()
    };
    results.tasks.iter().map(|record| Overview { record, rows: rows(record) }).collect()
}

impl<'a> Overview<'a> {
    fn scores(&self) -> Vec<f64> {
        let mut scores: Vec<f64> =
            self.rows.iter().filter_map(|(_, result)| result.score).map(f64::from).collect();
        scores.sort_by(f64::total_cmp);
        scores
    }

    /// "18 graded, 1 missing; median 80, mean 71.5 of 100".
    pub fn in_words(&self) -> String {
        let counts = grouped(self.rows.iter().map(|(_, result)| (result.status, ())));
        let counts: Vec<_> =
            counts.iter().map(|(status, all)| format!("{} {status}", all.len())).collect();
        let scores = self.scores();
        let Some(last) = scores.len().checked_sub(1) else { return counts.join(", ") };
        let median = (scores[last / 2] + scores[scores.len() / 2]) / 2.0;
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        format!(
            "{}; median {median:.1}, mean {mean:.1} of {}",
            counts.join(", "),
            self.record.max_score
        )
    }

    /// Tenths of the maximum, with full marks in the last.
    pub fn histogram(&self) -> Vec<Bin> {
        let max_score = f64::from(self.record.max_score);
        let mut counts = [0; BINS];
        for score in self.scores() {
            counts[((score / max_score * BINS as f64 + 1e-9) as usize).min(BINS - 1)] += 1;
        }
        let edge = |bin: usize| (max_score * bin as f64 * 100.0 / BINS as f64).round() / 100.0;
        let fullest = counts.into_iter().fold(1, usize::max);
        let bin = |(bin, count)| Bin {
            label: format!("{}–{}", edge(bin), edge(bin + 1)),
            count,
            percent: count * 100 / fullest,
        };
        counts.into_iter().enumerate().map(bin).collect()
    }

    /// The commonest first.
    pub fn mistakes(&self) -> Vec<(&'a str, Vec<&'a Student>)> {
        let each = self.rows.iter().flat_map(|&(student, result)| {
            result.diagnoses.iter().map(move |d| (d.mistake.as_str(), student))
        });
        let mut mistakes: Vec<_> = grouped(each).into_iter().collect();
        mistakes.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
        mistakes
    }

    /// Each with how many failed it, of how many.
    pub fn hard_cases(&self) -> Vec<(&'a str, usize, usize)> {
        let graded = self.rows.iter().filter(|(_, result)| result.status == Status::Graded);
        let size = graded.clone().count();
        let failures = graded
            .flat_map(|(_, result)| &result.cases)
            .filter(|case| case.verdict != Verdict::Pass);
        let counts = grouped(failures.map(|case| (case.name.as_str(), ())))
            .into_iter()
            .map(|(name, all)| (name, all.len(), size));
        let mut hard: Vec<_> = counts
            .filter(|&(_, count, _)| {
                size >= SMALLEST_CLASS && count as f64 >= size as f64 * NEARLY_EVERYONE
            })
            .collect();
        hard.sort_by_key(|&(_, count, _)| std::cmp::Reverse(count));
        hard
    }

    /// Students whose programs are the same but for comments, spacing and names.
    pub fn look_alikes(&self) -> Vec<Vec<&'a Student>> {
        let shapes = self.rows.iter().filter_map(|&(student, result)| {
            Some((result.source.as_ref()?.shape.as_ref()?, student))
        });
        let mut sets: Vec<_> =
            grouped(shapes).into_values().filter(|students| students.len() > 1).collect();
        sets.sort_by_key(|students| &students[0].id);
        sets
    }
}

fn grouped<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<K, Vec<V>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}
