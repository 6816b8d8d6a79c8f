//! `c4grade doctor`.

use super::options::Common;
use super::{Exit, output};
use crate::exec::doctor::{self, Finding};
use crate::exec::monitor;
use crate::report::style::{BAD, GOOD, WARNING, paint};
use anyhow::Result;
use clap::Args;

/// Say which compiler and which protections are in force, by trying them
#[derive(Args)]
#[command(after_help = "Example:\n  c4grade doctor --cc clang")]
pub struct Doctor {}

impl Doctor {
    /// Prints each finding, and then whether `grade` will run here.
    pub fn run(self, common: &Common) -> Result<Exit> {
        let machine = common.plain_machine()?;
        output::say(format!("c4grade {}, with {}", env!("CARGO_PKG_VERSION"), common.origin()?));
        output::say(format!("Compiler: {}", machine.compiler()?.version));
        let mut findings = doctor::examine(&machine)?;
        let claim = "Programs can be checked for faults of memory";
        findings.push(Finding { claim, holds: monitor::works(&*machine), is_needed: false });
        for finding in findings {
            let mark = match (finding.holds, finding.is_needed) {
                (true, _) => paint(GOOD, "yes"),
                (false, true) => paint(BAD, "NO "),
                (false, false) => paint(WARNING, "no "),
            };
            output::say(format!(
                "  {mark}  {}{}",
                finding.claim,
                if finding.is_needed { "" } else { " (optional)" }
            ));
        }
        for warning in machine.warnings() {
            output::say(format!("{} {warning}", paint(WARNING, "Warning:")));
        }
        output::say(match machine.protections().missing().join(" and ") {
            missing if missing.is_empty() => "Ready to grade.".into(),
            missing => format!(
                "This system lacks {missing}.\n`check` works; `grade` needs --allow-unconfined."
            ),
        });
        Ok(Exit::Done)
    }
}
