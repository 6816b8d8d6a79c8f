//! Runs an instrumented program, with a small library that watches it from inside: for memory
//! errors, unset values and leaks, for the loop that it is in, and for who wrote a byte.
//!
//! It needs only the compiler. `runtime/` has the library, which is built once.

pub mod instrument;
mod orders;
mod report;

pub use orders::{Fill, Orders, WantedByte};
pub use report::{Event, Observations};

use crate::c::Sources;
use crate::exec::{Executor, Job, Limits, Role, Run, Runner};
use crate::util::pattern;
use anyhow::{Context, Result};
use instrument::{Instrumented, PROBES, Sites, instrument};
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;
use std::time::Duration;

const ORDERS_FILE: &str = "c4grade-orders";
const REPORT_FILE: &str = "c4grade-report";
/// The library's name beside the program's units.
const OBJECT_FILE: &str = "c4grade-monitor.o";

/// What the monitor holds for itself, besides its gaps around each block.
const OWN_BYTES: u64 = 128 << 20;
/// An input that takes more is too slow to be tried on a whole class.
const SURVEY_STEPS: u64 = 3_000_000;

const PARTS: [&str; 12] = [
    PROBES,
    include_str!("runtime/monitor.h"),
    include_str!("runtime/bounds.c"),
    include_str!("runtime/formats.c"),
    include_str!("runtime/frames.c"),
    include_str!("runtime/heap.c"),
    include_str!("runtime/input.c"),
    include_str!("runtime/output.c"),
    include_str!("runtime/report.c"),
    include_str!("runtime/steps.c"),
    include_str!("runtime/strings.c"),
    include_str!("runtime/unset.c"),
];

/// How the task's flags start that still matter once a program is preprocessed.
const LASTING_FLAGS: [&str; 8] = ["-std=", "-ansi", "-l", "-L", "-pthread", "-f", "-m", "-Wl,"];

/// The library, as one unit.
static LIBRARY: LazyLock<Sources> = LazyLock::new(|| {
    let lines = PARTS.iter().flat_map(|part| part.split_inclusive('\n'));
    let text: String = lines.filter(|line| !line.starts_with("#include \"")).collect();
    Sources::of_text("monitor.c", &text)
});

/// The names that the library may call, which a program's own must not take the place of.
static RESERVED: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    static CALL: LazyLock<Regex> = pattern!(r"(static [^(\n=]*?)?\b([a-z]\w*)\(");
    let mut called = BTreeSet::new();
    let mut private = BTreeSet::new();
    for found in PARTS[1..].iter().flat_map(|part| CALL.captures_iter(part)) {
        let names = if found.get(1).is_some() { &mut private } else { &mut called };
        names.extend(found.get(2).map(|name| name.as_str()));
    }
    &called - &private
});

/// Those of a task's flags that an instrumented program is built with.
fn lasting_flags(flags: &[String]) -> Vec<String> {
    let mut lasting = Vec::new();
    let mut flags = flags.iter().cloned();
    while let Some(flag) = flags.next() {
        if LASTING_FLAGS.iter().any(|start| flag.starts_with(start)) {
            let is_split = flag == "-l" || flag == "-L";
            lasting.push(flag);
            lasting.extend(flags.by_ref().take(usize::from(is_split)));
        }
    }
    lasting
}

/// Marks an error that is not down to the program.
#[derive(Debug)]
pub struct MachineFault;

impl fmt::Display for MachineFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the machine failed")
    }
}

/// An instrumented program, ready to run.
pub struct Monitor {
    pub sites: Sites,
    /// Each name that the program mentions and does not define.
    pub outside_names: BTreeSet<String>,
    runner: Box<dyn Runner>,
}

/// One run under the monitor.
pub struct Monitored {
    pub run: Run,
    pub report: Observations,
}

impl Monitor {
    /// Builds a program again with probes in it. The `Err` says why that cannot be done, which may
    /// be down to the program.
    pub fn build(executor: &dyn Executor, sources: &Sources, flags: &[String]) -> Result<Monitor> {
        let machine = executor.toolchain()?;
        let compiler = machine.compiler()?;
        let Instrumented { sources, sites, outside_names } = instrument(
            sources,
            &machine.preprocess(sources, flags).context(MachineFault)?,
            &RESERVED,
        )?;
        let object = machine.own_object("the monitor", &LIBRARY).context(MachineFault)?;
        let sources = sources.with_file(OBJECT_FILE, &object);
        let mut all_flags = vec![OBJECT_FILE.to_owned()];
        all_flags.extend(lasting_flags(flags));
        if all_flags.iter().chain(&compiler.own_flags()).any(|f| f.starts_with("-fsanitize")) {
            all_flags.push("-fno-sanitize=all".into());
        }
        all_flags.extend(compiler.monitor_flags());
        let built = machine.build(&sources, &all_flags, Role::Sanitized).context(MachineFault)?;
        let cause = built.first_error().unwrap_or_default();
        let runner =
            built.runner.with_context(|| format!("it does not build with probes: {cause}"))?;
        Ok(Monitor { sites, outside_names, runner })
    }

    /// `usual` are the limits of an ordinary run. An `Err` says why there is no report.
    pub fn run(&self, job: &Job, usual: Limits, orders: &Orders) -> Result<Monitored> {
        let limits = Limits {
            cpu: Duration::from_secs(orders.most_seconds + 1),
            memory: usual.memory * 4 + OWN_BYTES,
            ..usual
        };
        let mut job = job.clone();
        job.files.push((
            ORDERS_FILE.into(),
            format!("{} {orders}", u8::from(job.command.is_some())).into(),
        ));
        job.collect.push(REPORT_FILE.into());
        let mut run = self.runner.run(&job, limits).context(MachineFault)?;
        let report = run.collected.pop().flatten();
        let report =
            report.with_context(|| format!("it left no report, and ended: {:?}", run.end))?;
        Ok(Monitored {
            report: serde_json::from_slice(&report).context("its report is damaged")?,
            run,
        })
    }

    /// A run in which any fault is reported, and so is the way that it went.
    pub fn survey(&self, job: &Job, limits: Limits) -> Result<Monitored> {
        let orders = Orders {
            checks_memory: true,
            fill: Fill::Mark,
            most_steps: SURVEY_STEPS,
            covers: true,
            ..Orders::REPEAT
        };
        self.run(job, limits, &orders)
    }
}

/// Whether it catches a read past an array on this machine.
pub fn works(executor: &dyn Executor) -> bool {
    let overrun = "int main(int count, char **words) { char one[1]; return *(one + count); }";
    let monitor = Monitor::build(executor, &Sources::of_text("probe.c", overrun), &[]);
    let orders = Orders { checks_memory: true, ..Orders::REPEAT };
    let seen = monitor.and_then(|monitor| monitor.run(&Job::default(), Limits::USUAL, &orders));
    let seen = seen.inspect_err(|cause| tracing::debug!("the monitor cannot run: {cause:#}"));
    seen.is_ok_and(|seen| seen.report.event == Event::Outside)
}
