//! `c4grade case list`.

use crate::cli::options::Common;
use crate::cli::{Outcome, output};
use crate::report::style::{STRONG, paint};
use crate::util::text::counted;
use anyhow::Result;
use clap::Args;

/// Show the groups, their marks, and what each case comes to
#[derive(Args)]
#[command(after_help = "Example:\n  c4grade case list --task score")]
pub struct List {
    /// The task [default: all]
    #[arg(long, value_name = "T")]
    task: Option<String>,
}

impl List {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        for suite in common.plain_course()?.suites(self.task.as_deref())? {
            let title = format!(
                "{}: {} marks, {}",
                suite.name,
                suite.max_score(),
                counted(suite.cases.len(), "case")
            );
            output::say(format!("\n{}", paint(STRONG.underline(), title)));
            for (index, group) in suite.settings.groups.iter().enumerate() {
                let cases: Vec<_> = suite.cases.iter().filter(|case| case.group == index).collect();
                let hidden = cases.iter().filter(|case| case.is_hidden()).count();
                let counts = format!("{} public, {hidden} hidden", cases.len() - hidden);
                output::say(format!(
                    "{}: {} marks; {counts}",
                    paint(STRONG, &group.name),
                    group.marks
                ));
                let width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
                cases.iter().for_each(|case| {
                    output::say(format!("  {:width$}  {}", case.name, suite.outcome(case)))
                });
            }
        }
        Ok(Outcome::Done)
    }
}
