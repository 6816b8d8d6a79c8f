//! What a student's report says, and in which order. The terminal, the text and the page follow it.

use super::listing::Listing;
use crate::results::{Adjusted, Diagnosis, Failure, GroupResult, Status, TaskResult, Verdict};
use crate::util::text::{counted, first_code_span};
use std::cmp::Reverse;

/// More than this many would bury the ones that are worth the most.
const MOST_HINTS: usize = 3;

pub struct Outline<'a> {
    pub result: &'a TaskResult,
    /// The one thing to look at first. Absent where nothing is wrong, or nothing can be said.
    pub first: Option<Cause>,
    /// The smallest failing input, or else the first failure.
    pub example: Option<&'a Failure>,
    /// The other diagnoses, the most useful first, and then the smaller faults.
    pub later: Vec<Cause>,
    /// The failures that the example does not stand for.
    pub other_failures: Vec<&'a Failure>,
}

/// One thing that is wrong, and where.
pub struct Cause {
    /// What the program did, where that is to be said before why.
    pub happened: Option<String>,
    pub text: String,
    pub quote: Option<Listing>,
    pub edit: Option<String>,
}

/// A group's hint.
pub struct Hint<'a> {
    pub group: &'a str,
    pub text: &'a str,
}

impl<'a> Outline<'a> {
    /// A line is quoted with `context` lines on each side.
    pub fn new(result: &'a TaskResult, context: usize) -> Outline<'a> {
        let example =
            result.smallest_failure.as_ref().or(result.failures.first()).map(AsRef::as_ref);
        let mut diagnoses = result.diagnoses.iter().peekable();
        let has_failures = result.status == Status::Graded && result.passed < result.total;
        // With no failure to show, the diagnoses are of public cases that pass.
        let is_free = |said: &Diagnosis| {
            has_failures
                && result.memory_penalty.is_none()
                && (said.mistake == Diagnosis::MEMORY_LEAK || example.is_none())
        };
        let first = match &result.looks_like {
            Some(other) => Some(Cause::unplaced(&other_task(result, other))),
            None => diagnoses.next_if(|said| !is_free(said)).map(|said| {
                let happened = example.and_then(|failure| what_happened(failure, &said.text));
                Cause { happened, ..Cause::new(result, said, context) }
            }),
        };
        let first = first.or_else(|| example.map(|failure| Cause::unplaced(&failure.summary)));
        let first = first
            .or_else(|| diagnoses.peek().filter(|_| has_failures).map(|_| only_hidden(result)));
        let later = diagnoses.chain(&result.smaller_faults);
        Outline {
            result,
            first,
            example,
            later: later.map(|said| Cause::new(result, said, context / 2)).collect(),
            other_failures: result
                .failures
                .iter()
                .map(AsRef::as_ref)
                .filter(|failure: &&Failure| !example.is_some_and(|shown| repeats(failure, shown)))
                .collect(),
        }
    }

    /// What stands over the first cause.
    pub fn first_title(&self) -> &'static str {
        if self.result.is_flawless() { "It passes, but look at this" } else { "Look at this first" }
    }

    pub fn example_title(&self) -> &'static str {
        match self.result.smallest_failure {
            Some(_) => "The smallest failing input",
            None => "A failing input",
        }
    }

    /// The example's summary, less what the first cause has just said.
    pub fn example_summary(&self) -> Option<&'a str> {
        let summary = self.example?.summary.as_str();
        if self.first.as_ref().is_some_and(|first| first.happened.is_some()) {
            return None;
        }
        let said = self.first.as_ref().map_or("", |first| &first.text);
        Some(summary.strip_suffix(said).unwrap_or(summary).trim_end()).filter(|s| !s.is_empty())
    }

    /// The cases that fail as the example does.
    pub fn example_cases(&self) -> &'a [String] {
        let Some(example) = self.example else { return &[] };
        let same = self
            .result
            .failures
            .iter()
            .map(AsRef::as_ref)
            .find(|failure| repeats(failure, example));
        &same.unwrap_or(example).cases
    }

    /// Those for the groups that lose the most marks.
    pub fn hints(&self) -> Vec<Hint<'a>> {
        let mut groups: Vec<&GroupResult> = self.result.groups.iter().collect();
        groups.sort_by_key(|group| Reverse(group.marks - group.score.unwrap_or_default()));
        let hints = groups
            .into_iter()
            .filter_map(|group| Some(Hint { group: &group.name, text: group.hint.as_ref()? }));
        hints.take(MOST_HINTS).collect()
    }

    /// Where nothing was run or diagnosed, the notes say why, and so they come first.
    pub fn leading_notes(&self) -> &'a [String] {
        if self.notes_lead() { &self.result.notes } else { &[] }
    }

    /// The other notes, and the adjustments.
    pub fn closing_notes(&self) -> Vec<String> {
        let notes = self.result.notes.iter().filter(|_| !self.notes_lead()).cloned();
        notes.chain(self.result.mark.adjustments.iter().flat_map(Adjusted::in_words)).collect()
    }

    fn notes_lead(&self) -> bool {
        match self.result.status {
            Status::Graded => false,
            Status::CompileError => self.first.is_none(),
            _ => true,
        }
    }

    /// The compiler's text belongs with the cause where it refused the program.
    pub fn is_refused_by_compiler(&self) -> bool {
        self.result.status == Status::CompileError
    }
}

impl Cause {
    /// A diagnosis, on its line of the source.
    pub fn new(result: &TaskResult, said: &Diagnosis, context: usize) -> Cause {
        let quote = result.source.as_ref().zip(said.line).and_then(|(source, line)| {
            Listing::around(source, said.file.as_ref().unwrap_or(&source.name), line, context)
        });
        let text = match quote.as_ref().and_then(Listing::first_marked) {
            Some(line) => without_quotation(&said.text, &line.text),
            None => said.text.clone(),
        };
        Cause { happened: None, text, quote, edit: said.edit.clone() }
    }

    fn unplaced(text: &str) -> Cause {
        Cause { happened: None, text: text.into(), quote: None, edit: None }
    }
}

/// A diagnosis may quote its line after a colon or a comma, which the listing would only repeat.
fn without_quotation(text: &str, line: &str) -> String {
    let line: String = line.split_whitespace().collect();
    let mut rest = text;
    while let Some(span) = first_code_span(rest) {
        let code: String = span.code.split_whitespace().collect();
        let is_line =
            code == line || code.strip_suffix('…').is_some_and(|part| line.starts_with(part));
        let before = &text[..text.len() - rest.len() + span.before.len()];
        if is_line && let Some(start) = before.strip_suffix(": ").or(before.strip_suffix(", ")) {
            let stop = if span.after.starts_with(['.', ':', ',']) { "" } else { "." };
            return format!("{start}{stop}{}", span.after);
        }
        rest = span.after;
    }
    text.into()
}

/// Its summary, less what the `cause` is about to say, and any advice that a cause makes needless.
fn what_happened(failure: &Failure, cause: &str) -> Option<String> {
    let summary = failure.summary.strip_suffix(cause).unwrap_or(&failure.summary);
    let summary = match failure.verdict {
        Verdict::Wrong | Verdict::Format | Verdict::Partial => summary,
        _ => summary.split_inclusive(". ").next().unwrap_or(summary),
    };
    Some(summary.trim_end().to_owned()).filter(|summary| !summary.is_empty())
}

fn only_hidden(result: &TaskResult) -> Cause {
    let cases = counted(result.total - result.passed, "hidden case");
    Cause::unplaced(&format!(
        "Your program passes every public case, and loses its marks on {cases}."
    ))
}

fn other_task(result: &TaskResult, other: &str) -> String {
    format!(
        "This looks like a program for the task `{other}`, not `{}`. If that is your task, use its kit, or `c4grade check --task {other}`.",
        result.task
    )
}

fn repeats(failure: &Failure, example: &Failure) -> bool {
    let details = failure.detail.as_ref().zip(example.detail.as_ref());
    let has_its_input =
        details.is_some_and(|(one, other)| one.input == other.input && one.code == other.code);
    let has_its_case = example.cases.first().is_some_and(|case| failure.cases.contains(case));
    has_its_case || has_its_input && failure.summary == example.summary
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_quotation_of_the_whole_line_is_taken_out() {
        for (text, shown) in [
            ("Line 2 reads `n`: `n  = 1;`", "Line 2 reads `n`."),
            ("Line 2, `n = …`: look at the 1.", "Line 2: look at the 1."),
            ("Line 2 prints: `n`", "Line 2 prints: `n`"),
            ("Look at `n = 1;` again.", "Look at `n = 1;` again."),
        ] {
            assert_eq!(without_quotation(text, "  n = 1;"), shown);
        }
    }
}
