//! `c4grade case list`.

use crate::cli::options::Common;
use crate::cli::{Exit, output};
use crate::report::style::{STRONG, paint};
use crate::suite::{Case, Suite, Way};
use crate::util::text::{counted, one_line, shortened};
use anyhow::Result;
use clap::Args;

const WIDTH: usize = 70;

/// Show the groups, their marks, and what each case comes to
#[derive(Args)]
#[command(after_help = "Example:\n  c4grade case list --task score")]
pub struct List {
    /// The task [default: all]
    #[arg(long, value_name = "T")]
    task: Option<String>,
}

impl List {
    pub fn run(self, common: &Common) -> Result<Exit> {
        for suite in common.plain_course()?.suites(self.task.as_deref())? {
            let title = format!(
                "{}: {} marks, {}",
                suite.name,
                suite.max_score(),
                counted(suite.cases.len(), "case")
            );
            output::say(format!("\n{}", paint(STRONG.underline(), title)));
            for group in 0..suite.settings.groups.len() {
                output::say(group_in_words(&suite, group));
            }
        }
        Ok(Exit::Done)
    }
}

fn group_in_words(suite: &Suite, index: usize) -> String {
    let group = &suite.settings.groups[index];
    let cases: Vec<_> = suite.cases.iter().filter(|case| case.group == index).collect();
    let hidden = cases.iter().filter(|case| case.is_hidden()).count();
    let mut words = format!(
        "{}: {} marks; {} public, {hidden} hidden\n",
        paint(STRONG, &group.name),
        group.marks,
        cases.len() - hidden
    );
    let width = cases.iter().map(|case| case.name.chars().count()).max().unwrap_or(0);
    for case in cases {
        words += &format!("  {:width$}  {}\n", case.name, outcome(suite, case));
    }
    words
}

/// What a case comes to, in a line.
pub fn outcome(suite: &Suite, case: &Case) -> String {
    match &case.test.input.way {
        Way::UnitTest(_) => return "a unit test".into(),
        _ if suite.has_referee() => return "judged by the referee".into(),
        Way::Command(command) => return shortened(&one_line(format!("$ {command}")), WIDTH),
        Way::Program | Way::Dialogue(_) => {}
    }
    let expected = match suite.expected(&case.test) {
        Ok(expected) => expected,
        Err(cause) => return shortened(&one_line(format!("error: {cause}")), WIDTH),
    };
    let answer = String::from_utf8_lossy(&expected.stdout);
    let by_the_rules =
        suite.definition.rulebook.as_ref().and_then(|rulebook| rulebook.outcome(&answer));
    let last_line = answer.lines().last().unwrap_or("no output");
    let mut parts = vec![shortened(&one_line(by_the_rules.as_deref().unwrap_or(last_line)), WIDTH)];
    parts.extend(expected.files.keys().map(|name| format!("leaves {}", one_line(name))));
    parts.extend(expected.status.map(|status| format!("status {status}")));
    parts.join("; ")
}
