//! What an audit prints.

use crate::author::audit::{Audited, Detection};
use crate::report::style::{BAD, GOOD, paint};
use crate::util::text::{counted, one_line};

/// The findings by kind.
#[derive(Default)]
struct Counts {
    unviable: usize,
    public: usize,
    hidden: usize,
    /// Each as it is listed.
    missed: Vec<String>,
    survived: Vec<String>,
}

/// `noun` is what was audited, and `generated` how many inputs a survivor was tried on.
pub fn account(findings: &[Audited], noun: &str, generated: usize) -> String {
    let Counts { unviable, public, hidden, missed, survived } = count(findings);
    let wrong = public + hidden + missed.len();
    let share = 100.0 * public as f64 / wrong.max(1) as f64;
    let search = match generated {
        0 => "could not be tried further, since the task has no generator".into(),
        _ => format!("were not told apart by {}", counted(generated, "generated input")),
    };
    let mut text = format!(
        "{} (and {unviable} that did not compile or changed nothing)\n",
        counted(findings.len() - unviable, noun)
    );
    text += &format!(
        "{public:>6} caught by public cases: {share:.1}% of the {wrong} shown to be wrong\n"
    );
    text += &format!("{hidden:>6} caught only by hidden cases\n");
    text += &format!("{:>6} pass every case, and {search}\n", survived.len());
    text += &listed_below(&survived);
    let style = if missed.is_empty() { GOOD } else { BAD };
    text += &paint(
        style,
        format!("{:>6} pass every case, but fail on an input that was found", missed.len()),
    );
    text + "\n" + &listed_below(&missed)
}

fn count(findings: &[Audited]) -> Counts {
    let mut counts = Counts::default();
    for Audited { program, detection } in findings {
        match detection {
            Detection::Unviable => counts.unviable += 1,
            Detection::CaughtByPublic => counts.public += 1,
            Detection::CaughtByHidden => counts.hidden += 1,
            Detection::Missed(test) => counts
                .missed
                .push(format!("{program}\n  fails on: {}", one_line(&test.input.stdin))),
            Detection::Survived => counts.survived.push(program.clone()),
        }
    }
    counts
}

fn listed_below(items: &[String]) -> String {
    items.iter().flat_map(|item| item.lines()).map(|line| format!("         {line}\n")).collect()
}
