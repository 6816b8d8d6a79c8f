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
    let (all, caught) = (findings.len() - unviable, public + hidden);
    // Rounded down, so that 100% is all of them.
    let share = (1000 * caught / all.max(1)) as f64 / 10.0;
    let search = match generated {
        0 => "could not be tried further, since the task has no generator".into(),
        _ => format!("were not told apart by {}", counted(generated, "generated input")),
    };
    let mut text = format!(
        "{caught} of {} caught: {share:.1}% (and {unviable} that did not compile or changed nothing)\n",
        counted(all, noun)
    );
    text += &format!("{public:>6} caught by public cases\n");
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
