//! What the bench is asked to do, in the form that `bench.c` reads.

use crate::exec::{Job, Run};
use crate::feedback::edits::switchboard::Switch;
use crate::suite::settings::Ignore;
use crate::suite::{Suite, Test};
use std::collections::BTreeMap;

const PLAN_FILE: &str = "c4grade-plan";
/// Enough for any program that passes in some milliseconds.
pub const AMPLE_STEPS: u32 = 1_000_000;

/// As `enum mode` in `bench.c`.
#[derive(Clone, Copy)]
pub enum BenchMode {
    Once,
    Survey,
    Score,
    Trace,
    Screen,
}

/// A test, as the bench takes it.
#[derive(Clone)]
pub struct Trial<'a> {
    pub test: &'a Test,
    /// The right output, and then each wanted file.
    pub target: Vec<u8>,
    pub most_steps: u32,
    pub status: Option<i32>,
    /// Whether the task ignores some white space. The bench then ignores all.
    pub is_loose: bool,
    pub job: Job,
}

impl<'a> Trial<'a> {
    /// Of several right outputs it aims at `printed`, if that is one. `None` if there is no answer.
    pub fn new(suite: &Suite, test: &'a Test, printed: &[u8]) -> Option<Trial<'a>> {
        let expected =
            suite.expected(test).inspect_err(|cause| tracing::debug!("no trial: {cause}")).ok()?;
        let stdout = if expected.stdouts().contains(&printed) { printed } else { &expected.stdout };
        let files = test.stated.files.keys().filter_map(|name| expected.files.get(name));
        Some(Trial {
            test,
            target: stdout.iter().chain(files.flatten()).copied().collect(),
            most_steps: AMPLE_STEPS,
            status: expected.status.or(suite.settings.marking.require_exit_zero.then_some(0)),
            is_loose: [Ignore::WhiteSpace, Ignore::Ends]
                .iter()
                .any(|&kind| suite.compare(test).ignores(kind)),
            job: suite.job(test),
        })
    }

    /// One that aims at just what a passing run did.
    pub fn repeating(suite: &Suite, test: &'a Test, run: &Run) -> Option<Trial<'a>> {
        let files = run.collected.iter().flatten().flat_map(|bytes| bytes.iter());
        let target = run.stdout.iter().chain(files).copied().collect();
        Some(Trial { target, is_loose: false, ..Trial::new(suite, test, &[])? })
    }
}

/// One run of the bench.
#[derive(Clone, Copy)]
pub struct BenchRun<'p> {
    pub mode: BenchMode,
    pub trials: &'p [Trial<'p>],
    /// On throughout.
    pub base: &'p [Switch],
    /// Each is switched on in turn.
    pub candidates: &'p [&'p [Switch]],
    /// No candidate is begun after this much.
    pub most_work: u32,
}

impl<'p> BenchRun<'p> {
    /// With no candidates.
    pub fn new(mode: BenchMode, trials: &'p [Trial<'p>], base: &'p [Switch]) -> BenchRun<'p> {
        BenchRun { mode, trials, base, candidates: &[], most_work: u32::MAX }
    }

    /// An empty file in the place of each given one that is in a folder.
    pub fn folders(&self) -> BTreeMap<String, Vec<u8>> {
        let names = self.trials.iter().flat_map(|trial| &trial.job.files).map(|(name, _)| name);
        names.filter(|name| name.contains('/')).map(|name| (name.clone(), Vec::new())).collect()
    }

    /// The file for the program's working directory.
    pub fn file(&self, site_count: usize) -> (String, Vec<u8>) {
        let mut plan = Writer::default();
        for number in [self.mode as usize, self.most_work as usize, site_count, self.trials.len()] {
            plan.number(number);
        }
        for Trial { target, most_steps, status, is_loose, job, .. } in self.trials {
            plan.number(*most_steps as usize);
            plan.0.extend(status.unwrap_or(-1).to_ne_bytes());
            plan.number(usize::from(*is_loose));
            let name = format!("./{}", job.name);
            plan.list([&name].into_iter().chain(&job.arguments).map(String::as_bytes));
            plan.bytes(&job.stdin);
            plan.list(job.files.iter().flat_map(|(name, bytes)| [name.as_bytes(), bytes]));
            plan.list(job.collect.iter().map(String::as_bytes));
            plan.bytes(target);
        }
        plan.switches(self.base);
        plan.number(self.candidates.len());
        for candidate in self.candidates {
            plan.switches(candidate);
        }
        let length = (plan.0.len() as u32).to_ne_bytes();
        (PLAN_FILE.into(), [&length[..], &plan.0].concat())
    }
}

/// Writes words of four bytes.
#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn number(&mut self, number: usize) {
        self.0.extend_from_slice(&(number as u32).to_ne_bytes());
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len());
        self.0.extend_from_slice(bytes);
        self.0.extend_from_slice(&[0; 4][bytes.len() % 4..]);
    }

    fn list<'b>(&mut self, items: impl Iterator<Item = &'b [u8]> + Clone) {
        self.number(items.clone().count());
        items.for_each(|item| self.bytes(item));
    }

    fn switches(&mut self, switches: &[Switch]) {
        self.number(switches.len());
        for switch in switches {
            self.number(switch.site);
            self.number(switch.version);
        }
    }
}
