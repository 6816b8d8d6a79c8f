//! What an audit prints.

use crate::author::audit::{Doubt, Findings, Proposal};
use crate::report::style::{BAD, GOOD, STRONG, WARNING, paint};
use crate::suite::{Suite, Test};
use crate::util::text::{self, counted, listed, one_line};

const MOST_LISTED: usize = 12;
const MOST_LINES: usize = 8;
const SHOWN_BYTES: usize = 600;

/// What was audited.
#[derive(Clone, Copy, PartialEq)]
pub enum Programs {
    Mutants,
    Class,
}

pub fn account(suite: &Suite, findings: &Findings, programs: Programs) -> String {
    let mut text = counts(suite, findings, programs) + &shape(suite);
    for doubt in &findings.doubts {
        text += &doubt_in_words(suite, doubt, findings.passing.len());
    }
    for (index, proposal) in findings.proposals.iter().enumerate() {
        text += &format!("\n{}\n", paint(STRONG, format!("Proposed case {}", index + 1)));
        text += &test_in_words(suite, &proposal.test);
        text += &effect(findings, proposal, programs);
    }
    text
}

fn counts(suite: &Suite, findings: &Findings, programs: Programs) -> String {
    let Findings { unviable, caught_by_public: public, caught_by_hidden: hidden, passing, .. } =
        findings;
    let is_missed = |at: &usize| findings.proposals.iter().any(|own| own.failed_by.contains(at));
    let (missed, survived): (Vec<_>, Vec<_>) = (0..passing.len()).partition(is_missed);
    let (caught, all) = (public + hidden, public + hidden + passing.len());
    // Rounded down, so that 100% is all of them.
    let share = (1000 * caught / all.max(1)) as f64 / 10.0;
    let noun = if programs == Programs::Class { "program" } else { "mutant" };
    let search = match findings.inputs_tried {
        0 if !suite.can_answer_new_inputs() => {
            "could not be tried further: that takes a `reference`, and output that is compared whole".into()
        }
        0 => "no other input could be made".into(),
        count => format!("were not told apart by {}", counted(count, "generated input")),
    };
    let mut text = format!(
        "{caught} of {} caught: {share:.1}% (and {unviable} that did not compile or changed nothing)\n",
        counted(all, noun)
    );
    text += &format!("{public:>6} caught by public cases\n");
    text += &format!("{hidden:>6} caught only by hidden cases\n");
    text += &format!("{:>6} pass every case, and {search}\n", survived.len());
    if programs == Programs::Mutants {
        text.extend(survived.iter().map(|&at| format!("         {}\n", passing[at])));
    }
    let last = format!("{:>6} pass every case, but fail on an input that was found", missed.len());
    text + &paint(if missed.is_empty() { GOOD } else { BAD }, last) + "\n"
}

/// What new inputs were taken to be, where that was learned.
pub fn shape(suite: &Suite) -> String {
    let Some(learned) = suite.learned() else { return String::new() };
    let bounds = match suite.settings.custom().input_validator {
        Some(_) => "New inputs go beyond these ranges as far as the input validator accepts",
        None => {
            "New inputs stay within these ranges; to widen one, add a case with `c4grade case add`"
        }
    };
    let unwatched = if learned.is_watched() {
        ""
    } else {
        "The reference cannot be watched for faults, which takes C.\n"
    };
    let lines: String = learned.shape.in_words().lines().map(|own| format!("  {own}\n")).collect();
    format!("\nThe cases' inputs have this shape:\n{lines}{bounds}.\n{unwatched}")
}

pub fn test_in_words(suite: &Suite, test: &Test) -> String {
    let mut text = String::new();
    if !test.input.args.is_empty() {
        let words = Vec::from_iter(test.input.args.iter().map(|own| text::shell_word(own)));
        text += &labelled("arguments", words.join(" ").as_bytes());
    }
    text += &labelled("input", &test.input.stdin);
    text + &labelled("answer", suite.expected(test).map_or(&[], |own| &own.stdout))
}

fn labelled(label: &str, bytes: &[u8]) -> String {
    let whole = text::contents(bytes, SHOWN_BYTES);
    let mut lines = Vec::from_iter(whole.lines().take(MOST_LINES).map(one_line));
    lines.extend(whole.lines().nth(MOST_LINES).map(|_| "…".into()));
    format!("  {label:<10}{}\n", lines.join("\n            "))
}

fn effect(findings: &Findings, proposal: &Proposal, programs: Programs) -> String {
    let names = proposal.failed_by.iter().map(|&at| one_line(&findings.passing[at]));
    match programs {
        Programs::Class => format!("  would take full marks from {}\n", listed(names, usize::MAX)),
        Programs::Mutants => {
            let lines: String = names.take(MOST_LISTED).map(|own| format!("    {own}\n")).collect();
            format!("  catches {}:\n{lines}", counted(proposal.failed_by.len(), "mutant"))
        }
    }
}

fn doubt_in_words(suite: &Suite, doubt: &Doubt, passing: usize) -> String {
    let who = format!("{} of the {passing} programs that pass every case", doubt.dissenters);
    let test = test_in_words(suite, &doubt.test);
    match &doubt.other_answer {
        Some(answer) => format!(
            "\n{} {who} differ from it here, most with one answer.\n{test}{}",
            paint(WARNING, "The reference may be wrong."),
            labelled("theirs", answer)
        ),
        None => format!(
            "\n{} {who} fail this. If the handout allows it, add it with `c4grade case add`.\n{test}",
            paint(WARNING, "Not proposed, since the class is split:")
        ),
    }
}
