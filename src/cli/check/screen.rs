//! Prints one check: the verdicts as soon as they are known, and the causes when they are found.

use super::program::CheckTarget;
use crate::cli::output;
use crate::grade::{Scope, Work};
use crate::report::style::{FAINT, paint};
use crate::report::terminal::{self, Extent};
use crate::results::{Outcome, TaskResult};
use crate::util::text;
use indicatif::{ProgressBar, ProgressFinish};

pub struct Screen<'a> {
    program: &'a CheckTarget<'a>,
    heading: String,
    /// Present once the verdicts are printed. It is drawn only on a terminal.
    searching: Option<ProgressBar>,
}

impl<'a> Screen<'a> {
    pub fn new(program: &'a CheckTarget<'a>, work: &Work) -> Screen<'a> {
        let suite = program.suite;
        let file = text::one_line(&work.file);
        let heading = format!("Checking {file} as `{}`, with {}", suite.name, suite.origin);
        Screen { program, heading, searching: None }
    }

    /// Does nothing the second time, or where the result is to be one JSON document.
    pub fn show_verdicts(&mut self, result: &Outcome) {
        if self.program.prints_json || self.searching.is_some() {
            return;
        }
        output::say(paint(FAINT, &self.heading));
        output::say(terminal::verdicts(result, self.extent()));
        let sign = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        sign.set_message(match result.passed == result.total {
            true => "Looking for faults that the cases do not show…",
            false => "Looking for the cause…",
        });
        self.searching = Some(sign);
    }

    pub fn finish(mut self, result: &TaskResult) {
        if self.program.prints_json {
            return output::remark(&self.heading);
        }
        self.show_verdicts(result);
        self.searching = None;
        let findings = terminal::findings(result, self.extent());
        if !findings.is_empty() {
            output::say(findings);
        }
        if let Some(closing) = self.closing(result).filter(|_| result.is_flawless()) {
            output::say(closing);
        }
    }

    fn extent(&self) -> Extent {
        match self.program.scope {
            Scope::Public => Extent::PublicCases,
            Scope::All => Extent::AllCases,
            Scope::Case(_) => Extent::OneCase,
            Scope::Input(_) => Extent::OneInput,
        }
    }

    /// What a pass is worth.
    fn closing(&self, result: &TaskResult) -> Option<String> {
        let CheckTarget { suite, scope, effort, .. } = self.program;
        if let Some(search) = effort.search() {
            let tried = result.inputs_searched.unwrap_or(0);
            let shortfall = if tried < search.inputs {
                format!(" of the {} asked for; a slow program gets fewer", search.inputs)
            } else {
                String::new()
            };
            let seed = search.seed;
            return Some(format!(
                "No random input failed (seed {seed}). Tried {tried}{shortfall}."
            ));
        }
        let can_search = suite.can_answer_new_inputs();
        let advice = "Grading uses more cases than these. --search tries random inputs too.";
        (matches!(scope, Scope::Public) && can_search).then(|| paint(FAINT, advice))
    }
}
