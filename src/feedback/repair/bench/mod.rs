//! A program that is built once with many edits, and tries them all within one process.
//!
//! What it finds is only a lead. Its memory is laid out unlike the real program's, and the program
//! itself could forge its report.

mod plan;

pub use plan::{AMPLE_STEPS, Trial};

use crate::c::Sources;
use crate::exec::{End, Executor, Job, Limits, Role, Run, Runner};
use crate::feedback::edits::switchboard::{Switch, Switchboard};
use crate::util::hash;
use anyhow::{Context, Result, bail};
use plan::{BenchMode, BenchRun};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use tracing::debug;

const HEADER: (&str, &str) = ("c4grade-switches.h", include_str!("switches.h"));
const OBJECT_FILE: &str = "c4grade-bench.o";
static LIBRARY: LazyLock<Sources> = LazyLock::new(|| {
    Sources::of_text("bench.c", include_str!("bench.c"))
        .with_file("switches.h", HEADER.1)
        .with_file("state.h", include_str!("state.h"))
        .with_file("library.h", include_str!("library.h"))
        .with_file("trial.h", include_str!("trial.h"))
        .with_file("score.h", include_str!("score.h"))
});
const WRAPPED: [&str; 9] =
    ["main", "exit", "malloc", "calloc", "realloc", "free", "fopen", "freopen", "fclose"];
const REPORT_FILE: &str = "c4grade-report";

/// Each further build is without the versions that the last one could not compile.
const MOST_BUILDS: usize = 6;
/// For one list of candidates. A run ends early if its report is full, or the bench is damaged.
const MOST_RUNS: usize = 60;
/// Only a backstop: work is counted, and comes to a small part of this.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(5), memory: 512 << 20, ..Limits::USUAL };

/// The built program.
pub struct Bench {
    runner: Arc<dyn Runner>,
    site_count: usize,
}

/// What the program does on one test.
pub struct Survey {
    pub has_ended: bool,
    pub has_crashed: bool,
    pub steps: u32,
    /// By site.
    pub reached: Vec<bool>,
}

/// How near one candidate comes, over all trials.
#[derive(Debug, Clone, Copy)]
pub struct Closeness {
    /// An index into the candidates.
    pub candidate: usize,
    pub passed: usize,
    pub exact_distance: u64,
    /// Without regard to white space and letter case, and with little to extra text.
    pub loose_distance: u64,
    /// Equal for candidates that print the same.
    pub behaviour: u64,
}

/// What one run of the bench says.
struct Report {
    candidates_begun: usize,
    work: u64,
    body: Vec<u8>,
}

impl Bench {
    /// Drops from the board any version that does not compile.
    pub fn build(
        executor: &dyn Executor,
        board: &mut Switchboard,
        flags: &[String],
    ) -> Result<Bench> {
        let mut flags: Vec<String> =
            flags.iter().filter(|flag| suits_the_bench(flag)).cloned().collect();
        flags.splice(0..0, ["-include", HEADER.0].map(String::from));
        flags.extend(
            ["-w", "-O0", "-s", "-fno-sanitize=all", "-Wl,-z,relro,-z,now"].map(String::from),
        );
        flags.extend(WRAPPED.map(|name| format!("-Wl,--wrap={name}")));
        let object = executor.toolchain()?.own_object("the bench", &LIBRARY)?;
        for builds_left in (0..MOST_BUILDS).rev() {
            // As a header of staff's it goes with their units, which are compiled only once.
            let sources = board
                .sources()
                .forbidding(&[])
                .with_provided(&[(HEADER.0.into(), HEADER.1.into())]);
            let units = [sources.units(), vec![OBJECT_FILE]].concat();
            let sources = sources.with_file(OBJECT_FILE, &object).with_units(&units);
            let mut built = executor.build(&sources, &flags, Role::Student)?;
            if let Some(runner) = built.runner.take() {
                return Ok(Bench { runner: runner.into(), site_count: board.site_count() });
            }
            debug!("some edits do not compile: {}", built.account());
            let unlinked = built.errors.first().and_then(|error| error.linked_name());
            let dropped = unlinked.map_or(0, |name| board.drop_using(name));
            if dropped + board.drop_named(&built.files_at_fault, builds_left == 1) == 0 {
                break;
            }
        }
        bail!("the program does not build with switches")
    }

    /// One for each trial. One that ends the process is taken to reach every site.
    pub fn survey(&self, trials: &[Trial], switches: &[Switch]) -> Result<Vec<Survey>> {
        let mut surveys = Vec::new();
        while surveys.len() < trials.len() {
            let more = self.survey_until_damaged(&trials[surveys.len()..], switches)?;
            let is_lost = more.is_empty();
            surveys.extend(more);
            let reached = vec![true; self.site_count];
            surveys.extend(is_lost.then_some(Survey {
                has_ended: false,
                has_crashed: true,
                steps: 0,
                reached,
            }));
        }
        Ok(surveys)
    }

    fn survey_until_damaged(&self, trials: &[Trial], switches: &[Switch]) -> Result<Vec<Survey>> {
        let report = self.run(BenchRun::new(BenchMode::Survey, trials, switches))?;
        let body = String::from_utf8_lossy(&report.body);
        let surveys = body.lines().map_while(|line| {
            let [ending, steps, digits] = line.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let fours = digits.chars().filter_map(|digit| digit.to_digit(16));
            let reached: Vec<bool> =
                fours.flat_map(|four| [1, 2, 4, 8].map(|bit| four & bit != 0)).collect();
            let survey = Survey {
                has_ended: ending == "1",
                has_crashed: ending == "2",
                steps: steps.parse().ok()?,
                reached,
            };
            (survey.reached.len() >= self.site_count).then_some(survey)
        });
        Ok(surveys.collect())
    }

    /// The marked output of each trial, up to the first that does not end or does not fit.
    pub fn trace(
        &self,
        trials: &[Trial],
        switches: &[Switch],
        work_left: &mut u64,
    ) -> Result<Vec<Vec<u8>>> {
        let report = self.run(BenchRun::new(BenchMode::Trace, trials, switches))?;
        *work_left = work_left.saturating_sub(report.work);
        let mut outputs = Vec::new();
        let mut rest = &report.body[..];
        while let Some((numbers, after)) = split_line(rest)
            && let Some((output, after)) =
                numbers.first().and_then(|&length| after.split_at_checked(length as usize))
        {
            outputs.push(output.to_vec());
            rest = after;
        }
        Ok(outputs)
    }

    /// The candidates that change what `base` does, and are not worse in every way.
    pub fn score(
        &self,
        trials: &[Trial],
        base: &[Switch],
        candidates: &[&[Switch]],
        work_left: &mut u64,
    ) -> Result<Vec<Closeness>> {
        let rows = self.rows(
            BenchRun { candidates, ..BenchRun::new(BenchMode::Score, trials, base) },
            work_left,
        )?;
        let scores = rows.into_iter().filter_map(|(candidate, numbers)| {
            let [passed, exact_distance, loose_distance, behaviour] = numbers[..] else {
                return None;
            };
            Some(Closeness {
                candidate,
                passed: passed as usize,
                exact_distance,
                loose_distance,
                behaviour,
            })
        });
        Ok(scores.collect())
    }

    /// For each candidate, on how many trials in a row it gives the target. `None` if not known.
    pub fn screen(
        &self,
        trials: &[Trial],
        candidates: &[&[Switch]],
        work_left: &mut u64,
    ) -> Result<Vec<Option<usize>>> {
        let mut counts = vec![None; candidates.len()];
        for (candidate, numbers) in self.rows(
            BenchRun { candidates, ..BenchRun::new(BenchMode::Screen, trials, &[]) },
            work_left,
        )? {
            counts[candidate] = numbers.first().map(|&count| count as usize);
        }
        Ok(counts)
    }

    /// The program with these switches on, to be run like any other.
    pub fn runner(&self, switches: &[Switch]) -> Box<dyn Runner> {
        let plan = BenchRun::new(BenchMode::Once, &[], switches).file(self.site_count);
        Box::new(Switched { runner: self.runner.clone(), plan })
    }

    /// Each line of the reports: the index of its candidate, and its other numbers.
    fn rows(&self, plan: BenchRun, work_left: &mut u64) -> Result<Vec<(usize, Vec<u64>)>> {
        let mut rows = Vec::new();
        let mut done = 0;
        for _ in 0..MOST_RUNS {
            if done >= plan.candidates.len() || *work_left == 0 {
                break;
            }
            let most_work = u32::try_from(*work_left).unwrap_or(u32::MAX);
            let candidates = &plan.candidates[done..];
            let report = self.run(BenchRun { candidates, most_work, ..plan })?;
            let mut rest = &report.body[..];
            while let Some((mut numbers, after)) = split_line(rest) {
                if numbers.first().is_some_and(|&index| index < candidates.len() as u64) {
                    rows.push((done + numbers.remove(0) as usize, numbers));
                }
                rest = after;
            }
            *work_left = work_left.saturating_sub(report.work);
            done += report.candidates_begun.clamp(1, candidates.len());
        }
        Ok(rows)
    }

    fn run(&self, plan: BenchRun) -> Result<Report> {
        let mut job = Job { collect: vec![REPORT_FILE.into()], ..Job::default() };
        job.files.push(plan.file(self.site_count));
        // The bench writes the given files itself, but needs their folders.
        job.files.extend(plan.folders());
        let mut run = self.runner.run(&job, LIMITS)?;
        let report = run.collected.pop().flatten().unwrap_or_default();
        let (numbers, body) = split_line(&report)
            .with_context(|| format!("the bench ends with no report: {:?}", run.end))?;
        let [candidates_begun, work] = numbers[..] else { bail!("the bench's report is damaged") };
        // Time that was not counted, as inside the library, ends the search as surely as work does.
        let work = match run.end {
            End::StillWaiting => u64::MAX,
            End::StillComputing => work.max(plan.most_work as u64 / 2),
            _ => work,
        };
        Ok(Report { candidates_begun: candidates_begun as usize, work, body: body.into() })
    }
}

/// One choice of switches.
struct Switched {
    runner: Arc<dyn Runner>,
    plan: (String, Vec<u8>),
}

impl Runner for Switched {
    fn run(&self, job: &Job, limits: Limits) -> Result<Run> {
        let mut job = job.clone();
        job.files.push(self.plan.clone());
        self.runner.run(&job, limits)
    }

    fn id(&self) -> [u8; 32] {
        hash::digest(&(self.runner.id(), &self.plan)).into()
    }
}

/// Warnings, optimising and checks would slow the bench or stop its build.
fn suits_the_bench(flag: &str) -> bool {
    let unwanted = ["-W", "-pedantic", "-O", "-g", "-fsanitize", "-fanalyzer", "-flto"];
    flag.starts_with("-Wl,") || !unwanted.iter().any(|start| flag.starts_with(start))
}

/// The numbers on the first line, and what follows it.
fn split_line(bytes: &[u8]) -> Option<(Vec<u64>, &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    let numbers = String::from_utf8_lossy(&bytes[..end]).split(' ').flat_map(str::parse).collect();
    Some((numbers, &bytes[end + 1..]))
}
