//! What is seen by running a program under the monitor. One instrumented build serves it all.

pub mod check;
pub mod clues;
pub mod endless;
pub mod faults;
pub mod offset;
pub mod output;
mod words;

use super::Subject;
use crate::exec::Recipe;
use crate::exec::monitor::instrument::Site;
use crate::exec::monitor::{MachineFault, Monitor, Monitored, Orders};
use crate::grade::{Allowance, JudgedRun};
use crate::results::Diagnosis;
use crate::suite::Test;
use crate::util::{pattern, text};
use anyhow::{Result, anyhow};
use regex_lite::Regex;
use std::sync::LazyLock;
use tracing::debug;

/// For the line that an edit comes nearest to mending.
pub const LIKELY_LINE: &str = "likely-line";

/// Why the monitor cannot be used on a program that is not at fault for that.
#[derive(Debug)]
pub struct Unwatchable(&'static str);

impl std::fmt::Display for Unwatchable {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for Unwatchable {}

/// A program under the monitor.
pub struct Observer<'s> {
    subject: &'s Subject<'s>,
    monitor: &'s Monitor,
}

impl<'s> Observer<'s> {
    /// The first call for a program makes the build. The `Err` says why there is none.
    fn new(subject: &'s Subject, test: &Test) -> Result<Observer<'s>> {
        let Some(Recipe { sources, flags }) = subject.recipe_for(test) else {
            let is_made = subject.suite().settings.build.is_some();
            return Err(if is_made {
                Unwatchable(
                    "its build was not seen to call `cc`, `gcc` or `clang` by that name on C files",
                )
                .into()
            } else {
                anyhow!("it has no source in C")
            });
        };
        let monitor = &subject.monitors[&subject.suite().job(test).name];
        let monitor = monitor.get_or_init(|| Monitor::build(subject.executor, sources, flags));
        let monitor = monitor.as_ref().map_err(|cause| match cause.is::<MachineFault>() {
            true => anyhow!("{}", cause.root_cause()).context(MachineFault),
            false => anyhow!("{cause:#}"),
        })?;
        if ["pthread_create", "thrd_create"]
            .iter()
            .any(|&name| monitor.outside_names.contains(name))
        {
            return Err(Unwatchable("it starts threads").into());
        }
        Ok(Observer { subject, monitor })
    }

    fn run(&self, judged: &JudgedRun, orders: &Orders) -> Result<Monitored> {
        let usual = self.subject.tester.limits(Allowance::Full);
        self.monitor.run(&self.subject.suite().job(&judged.test), usual, orders)
    }

    /// The first of these sites that is the student's.
    fn own_site(&self, numbers: &[usize]) -> Option<&'s Site> {
        self.monitor.sites.first_own(numbers)
    }

    fn diagnosis(&self, mistake: &str, site: &Site, what: &str) -> Option<Diagnosis> {
        at_line(self.subject, mistake, &site.file, site.line, what)
    }
}

/// What a look at the program found. Where the monitor cannot be used, that is nothing.
fn look<T: Default>(
    subject: &Subject,
    judged: &JudgedRun,
    look: impl FnOnce(&Observer) -> Result<T>,
) -> T {
    Observer::new(subject, &judged.test).and_then(|observer| look(&observer)).unwrap_or_else(
        |cause| {
            debug!("the program cannot be observed: {cause:#}");
            T::default()
        },
    )
}

/// "Line 7 of a.c", `what`, and the line itself. `None` if there is no such line.
pub fn at_line(
    subject: &Subject,
    mistake: &str,
    file: &str,
    line: usize,
    what: &str,
) -> Option<Diagnosis> {
    let source = subject.sources()?.text_of(file)?;
    let code = source.lines().nth(line.checked_sub(1)?)?;
    let code = text::shortened(&text::one_line(code.trim().replace('\t', " ")), 100);
    let file = text::one_line(file);
    let text = format!("Line {line} of {file} {what}: {}", text::code(&code));
    static OTHER_LINE: LazyLock<Regex> = pattern!(r"\bline \d+( of [^\s,)]+)?");
    let is_cause = ![output::MISTAKE, LIKELY_LINE].contains(&mistake);
    let unplaced = is_cause
        .then(|| format!("A line of your program {}.", OTHER_LINE.replace_all(what, "a line")));
    Some(Diagnosis {
        file: Some(file),
        line: Some(line),
        unplaced,
        ..Diagnosis::new(mistake, text)
    })
}

/// Whether it only says where something happened, and claims no fault there.
pub fn is_observation(diagnosis: &Diagnosis) -> bool {
    [output::MISTAKE, endless::MISTAKE].contains(&diagnosis.mistake.as_str())
}

/// "line 7", with its file if that is not the one of `from`.
fn line_from(site: &Site, from: &Site) -> String {
    if site.file == from.file {
        return format!("line {}", site.line);
    }
    format!("line {} of {}", site.line, text::one_line(&site.file))
}
