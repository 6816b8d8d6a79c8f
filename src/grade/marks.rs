//! A group earns its marks times the mean credit of its cases; a task, the sum of its groups.

use crate::results::{Status, TaskResult, Verdict, to_hundredths};
use crate::suite::Suite;

/// Rounded to two decimals, but never up to the maximum.
pub fn rounded(score: f64, maximum: f64) -> f64 {
    match to_hundredths(score) {
        full if full >= maximum && score < maximum - 1e-9 => to_hundredths(maximum - 0.01).max(0.0),
        rounded => rounded,
    }
}

/// Fills in the scores of a result over the whole suite. `kept` is the share left by lateness.
pub fn award(result: &mut TaskResult, suite: &Suite, kept: f64) {
    if result.status != Status::Graded {
        let is_undecided = matches!(result.status, Status::Ambiguous | Status::Error);
        result.score = (!is_undecided).then_some(0.0);
        return;
    }
    let mut total = 0.0;
    for group in &mut result.groups {
        let cases = suite
            .cases
            .iter()
            .zip(&result.cases)
            .filter(|(case, _)| suite.group_name(case) == group.name);
        let formats = cases.filter(|(_, case)| case.verdict == Verdict::Format).count();
        let credit = group.passed as f64 + formats as f64 * suite.settings.marking.format_credit;
        let score = group.marks * (credit / group.total as f64);
        group.score = Some(rounded(score, group.marks));
        total += score;
    }
    result.score = Some(rounded(total * kept, result.max_score));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_reaches_full_marks() {
        assert_eq!(rounded(19.999, 20.0), 19.99);
        assert_eq!(rounded(0.1 + 0.2 + 19.7, 20.0), 20.0);
        assert_eq!(rounded(1.005, 20.0), 1.01);
        assert_eq!(rounded(0.0, 0.0).to_string(), "0");
    }
}
