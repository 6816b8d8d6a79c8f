//! A validator or a referee, called and understood as in the problem package format.

use super::Test;
use super::task::Ruling;
use super::tool::{Tool, failure_in_words};
use crate::exec::{ACCEPTED, End, Job, Limits, Partner, REJECTED, Referee, Run, Session};
use crate::util::{hash, text};
use anyhow::{Result, bail};
use std::sync::Arc;

const FEEDBACK_FILES: [&str; 4] = ["teammessage", "judgemessage", "score", "score_multiplier"];

/// A referee, on one test.
pub(super) struct Interactor {
    tool: Arc<Tool>,
    job: Job,
    limits: Limits,
}

impl Interactor {
    pub fn new(tool: Arc<Tool>, test: &Test) -> Interactor {
        let job = job(&test.input.stdin, test.stated.stdout.as_deref().unwrap_or_default());
        // It may search for its moves, be a script that starts others, and say more than it hears.
        let cpu = tool.limits.cpu * 4;
        let output = tool.limits.output.max(16 << 20);
        let limits = Limits { cpu, output, processes: 16, threads: 16, ..tool.limits };
        Interactor {
            tool,
            job: Job { partner: Some(Partner::Typist { ends_input: true }), ..job },
            limits,
        }
    }
}

impl Referee for Interactor {
    fn start(&self) -> Result<Session<'_>> {
        self.tool.runner()?.start(&self.job, self.limits)
    }

    fn id(&self) -> Result<[u8; 32]> {
        Ok(hash::digest(&(self.tool.runner()?.id(), &self.job, self.limits)).into())
    }
}

pub(super) fn job(input: &[u8], answer: &[u8]) -> Job {
    let collect = Vec::from(FEEDBACK_FILES.map(|name| format!("feedback/{name}.txt")));
    let mut files = vec![("input".into(), input.into()), ("answer".into(), answer.into())];
    files.extend(collect.iter().map(|name| (name.clone(), Vec::new())));
    let arguments = ["input", "answer", "feedback/"].map(String::from).into();
    Job { name: "validator".into(), arguments, files, collect, ..Job::default() }
}

fn feedback(run: &Run, index: usize) -> String {
    let bytes = run.collected.get(index).cloned().flatten().unwrap_or_default();
    text::excerpt(bytes.trim_ascii(), 1000)
}

/// All or nothing.
pub fn plain_ruling(run: &Run) -> Ruling {
    let share = if run.end == End::Exited(ACCEPTED) { 1.0 } else { 0.0 };
    Ruling { share, for_student: feedback(run, 0), for_staff: feedback(run, 1) }
}

/// With any score. The `Err` says how the referee failed.
pub fn ruling(run: &Run) -> Result<Ruling> {
    if !matches!(run.end, End::Exited(ACCEPTED | REJECTED)) {
        bail!("the referee failed: {}", failure_in_words(run, &[ACCEPTED, REJECTED]));
    }
    let ruling = plain_ruling(run);
    let score =
        [2, 3].map(|index| feedback(run, index)).into_iter().find(|score| !score.is_empty());
    match score.filter(|_| ruling.share > 0.0).map(|score| (score.parse(), score)) {
        None => Ok(ruling),
        Some((Ok(share @ 0.0..=1.0), _)) => Ok(Ruling { share, ..ruling }),
        Some((_, score)) => bail!(
            "the referee's score is `{}`; make it a share of the case's marks, from 0 to 1",
            text::shortened(&text::one_line(score), 40)
        ),
    }
}
