//! `c4grade grade`.

use super::options::{Common, Trust};
use super::{Exit, output};
use crate::class::grade::Run;
use crate::class::{self, Inputs, SideFiles};
use crate::report::{style, summary};
use crate::results::{GradeRun, Layout, Status};
use crate::util::text::{counted, one_line};
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

/// Grade a class, and write a report for each student
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade grade submissions/
  c4grade grade download.zip --task score --roster gradebook.csv --out score-reports")]
pub struct Grade {
    /// A folder, zip or tar.gz of <student>/connect.c, or a download from an LMS
    submissions: PathBuf,
    /// The task [default: all of a lab, or those that the students' folders name, else replay]
    #[arg(long, value_name = "T")]
    task: Option<String>,
    /// Whose file names these are [default: recognised from the names]
    #[arg(long, value_name = "KIND")]
    layout: Option<Layout>,
    /// Where the reports go
    #[arg(long, default_value = "reports", value_name = "DIR")]
    out: PathBuf,
    /// The class list, so that students who handed in nothing get a row [default: the last run's]
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// Extensions, score changes and comments [default: the last run's, else ./adjustments.toml]
    #[arg(long, value_name = "FILE")]
    adjustments: Option<PathBuf>,
    /// Show students the hidden cases that they failed
    #[arg(long)]
    reveal: bool,
    /// Start afresh in --out, whatever results it holds, and without the last run's files
    #[arg(long)]
    replace: bool,
    /// Give verdicts and marks, with no search for causes
    #[arg(long)]
    quick: bool,
    /// Compile and run everything again
    #[arg(long)]
    no_cache: bool,
    /// Also write the sources as DIR/<task>/<student>/, for JPlag, Dolos or MOSS
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    /// Earlier years' work, to compare with and never to grade; may be repeated
    #[arg(long, value_name = "PATH")]
    archive: Vec<PathBuf>,
    #[command(flatten)]
    trust: Trust,
}

impl Grade {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let (out, replaces) = (self.out.clone(), self.replace);
        let mut run = Run::prepare(self.into_inputs(common)?, replaces)?;
        announce(&run);
        let bar = output::progress("Grading", run.outcomes().submissions.len());
        let graded = run.grade(&|| bar.inc(1))?;
        drop(bar);
        let machine = run.executor().toolchain()?;
        machine.prune_cache();
        output::say(format!(
            "Made {} and {}; any others came from the cache.",
            counted(machine.builds_made(), "build"),
            counted(machine.runs_made(), "run")
        ));
        output::say(format!("\n{}", summary::closing(&graded.results, run.earlier())));
        graded.warnings().for_each(|words| output::say(format!("\n{}", style::warning(&words))));
        output::say(format!(
            "\nOpen {} for the class. Each student's report is in {}.",
            out.join("index.html").display(),
            out.join("students").display()
        ));
        let has_errors = graded.results.rows().any(|(_, result)| result.status == Status::Error);
        Ok(if has_errors { Exit::HarnessFailed } else { Exit::Done })
    }

    fn into_inputs(self, common: &Common) -> Result<Inputs> {
        let last = || GradeRun::last_in(&self.out).filter(|_| !self.replace)?.cc;
        let cc = common.named_compiler()?.or_else(last);
        let run = GradeRun {
            folder: PathBuf::new(),
            submissions: self.submissions,
            cases: common.named_cases().map(PathBuf::from),
            sources: self.sources,
            archive: self.archive,
            task: self.task,
            layout: self.layout,
            cc,
            run_as: self.trust.run_as,
            reveal: self.reveal,
            quick: self.quick,
            allow_executables: self.trust.allow_executables,
            allow_unconfined: self.trust.allow_unconfined,
        };
        Ok(Inputs {
            run,
            course: PathBuf::new(),
            reports: self.out,
            side_files: SideFiles { roster: self.roster, adjustments: self.adjustments },
            slip_days: Default::default(),
            uses_cache: !self.no_cache,
            launch: class::machine,
        })
    }
}

fn announce(run: &Run) {
    let grading = &run.outcomes().grading;
    let tasks = Vec::from_iter(grading.tasks.iter().map(|record| record.task.as_str()));
    output::say(format!(
        "Grading {} ({}) on {} with {}",
        counted(run.outcomes().submissions.len(), "student"),
        grading.layout,
        if tasks.len() > 2 { counted(tasks.len(), "task") } else { tasks.join(" and ") },
        grading.tasks[0].suite
    ));
    let SideFiles { roster, adjustments } = &run.inputs().side_files;
    if let Some(command) = &grading.run.cc {
        output::say(format!("Compiler: {}", one_line(command)));
    }
    for (what, path) in [("Roster", roster), ("Adjustments", adjustments)] {
        if let Some(path) = path {
            output::say(format!("{what}: {}", one_line(path.display().to_string())));
        }
    }
}
