//! What the check for faults of memory adds to a result: diagnoses, and any penalty.

use super::Feedback;
use super::observe::check::Checked;
use super::observe::{Unwatchable, is_observation};
use crate::exec::monitor::MachineFault;
use crate::results::Reason;
use crate::util::text;

impl Feedback {
    /// A fault that may be why a case fails goes before mere observations. Any other goes last,
    /// since the first diagnosis must be about what cost the most.
    pub(super) fn add_faults(&mut self, checked: Checked) {
        let unwatchable =
            checked.hindrance.as_ref().and_then(|cause| cause.downcast_ref::<Unwatchable>());
        self.notes.extend(unwatchable.map(|cause| {
            format!(
                "Your program was not checked for leaks and bad accesses to memory, since {cause}."
            )
        }));
        for fault in checked.faults {
            let said = &mut self.diagnoses;
            let is_said = said.iter().any(|other| {
                // One that has taken in an edit has that edit's line.
                let is_there = other.line == fault.diagnosis.line
                    || other.text.starts_with(&fault.diagnosis.text);
                other.mistake == fault.diagnosis.mistake && is_there
            });
            if !is_said {
                let first_observation =
                    said.iter().position(is_observation).filter(|_| fault.may_be_cause);
                said.insert(first_observation.unwrap_or(said.len()), fault.diagnosis);
            }
        }
    }

    /// `share` is the task's `memory_penalty`.
    pub(super) fn add_penalty(&mut self, checked: &Checked, share: f64) {
        if !checked.faults.is_empty() {
            self.memory_penalty = Some(share);
            self.notes.push(format!(
                "In this task a memory error, an unset variable or a leak costs {}% of the marks, and your program has one.",
                (share * 1e6).round() / 1e4
            ));
        } else if let Some(fault) =
            checked.hindrance.as_ref().filter(|own| own.is::<MachineFault>())
        {
            self.error = Some(format!("in the check for faults of memory: {fault:#}"));
        } else if let Some(hindrance) = &checked.hindrance {
            self.flags.push(Reason::MemoryUnchecked.flag(format!(
                "it could not be checked for faults of memory, so it got no memory_penalty: {}",
                text::one_line(format!("{hindrance:#}"))
            )));
            self.notes.push("Your program could not be checked for memory errors, unset variables and leaks, which cost marks in this task.".into());
        }
    }
}
