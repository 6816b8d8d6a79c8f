//! A page for each case that anybody fails: its input and answer once, and each wrong output once.

use super::{file_name, student_address};
use crate::report::html::prose;
use crate::results::{CaseOutput, CaseRecord, Results, Scorecard, TaskResult, Verdict};
use crate::util::text;
use askama::Template;
use std::collections::{BTreeMap, HashMap};

pub const FOLDER: &str = "staff/cases";

#[derive(Template)]
#[template(path = "case.html", config = "src/report/pages/askama.toml")]
pub struct CasePage<'a> {
    task: &'a str,
    case: &'a CaseRecord,
    /// The commonest first.
    outcomes: Vec<(Answer<'a>, Vec<&'a Scorecard>)>,
}

/// One way of failing a case.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Answer<'a> {
    verdict: Verdict,
    summary: &'a str,
    output: Option<&'a CaseOutput>,
}

/// One line of an output.
struct OutputLine<'a> {
    text: &'a str,
    number: usize,
    differs: bool,
}

/// From the reports folder.
pub fn address(task: &str, case: &str) -> String {
    format!("{FOLDER}/{}", file_name(&[task, case]))
}

pub fn pages(results: &Results) -> Vec<CasePage<'_>> {
    let mut failing = HashMap::<_, BTreeMap<Answer, Vec<&Scorecard>>>::new();
    for (student, result) in results.rows() {
        for (case, outcome) in outcomes(result) {
            let by_outcome = failing.entry((result.task.as_str(), case)).or_default();
            by_outcome.entry(outcome).or_default().push(student);
        }
    }
    let mut pages = Vec::new();
    for task in &results.tasks {
        for case in &task.failed_cases {
            // It may be failed only by an attempt that does not count.
            let Some(found) = failing.remove(&(task.task.as_str(), case.name.as_str())) else {
                continue;
            };
            let mut outcomes = Vec::from_iter(found);
            outcomes.sort_by_key(|(_, students)| std::cmp::Reverse(students.len()));
            pages.push(CasePage { task: &task.task, case, outcomes });
        }
    }
    pages
}

/// With the name of each failed case.
fn outcomes(result: &TaskResult) -> Vec<(&str, Answer<'_>)> {
    let mut summaries = HashMap::new();
    for failure in &result.failures {
        summaries
            .extend(failure.cases.iter().map(|case| (case.as_str(), failure.summary.as_str())));
    }
    let failed = result.cases.iter().filter(|case| case.verdict != Verdict::Pass);
    let outcomes = failed.map(|case| {
        let summary = summaries.get(&*case.name).copied().unwrap_or_default();
        let outcome = Answer { verdict: case.verdict, summary, output: case.output.as_deref() };
        (&*case.name, outcome)
    });
    outcomes.collect()
}

impl CasePage<'_> {
    pub fn address(&self) -> String {
        address(self.task, &self.case.name)
    }

    fn failed(&self) -> usize {
        self.outcomes.iter().map(|(_, students)| students.len()).sum()
    }
}

/// With those of an `output` marked that the task rejects.
fn lines<'a>(text: &'a str, skipped: usize, output: Option<&CaseOutput>) -> Vec<OutputLine<'a>> {
    let wrong = output.map_or(&[][..], |own| &own.wrong_lines);
    let each = text.lines().enumerate().map(|(at, text)| OutputLine {
        text,
        number: skipped + at + 1,
        differs: wrong.iter().any(|&[first, last]| (first..=last).contains(&at)),
    });
    each.collect()
}

fn whole(text: &str) -> Vec<OutputLine<'_>> {
    lines(text, 0, None)
}

fn got(output: &CaseOutput) -> Vec<OutputLine<'_>> {
    lines(&output.actual, output.skipped_lines, Some(output))
}

fn expected_there(output: &CaseOutput) -> Vec<OutputLine<'_>> {
    lines(&output.expected, output.skipped_lines, None)
}
