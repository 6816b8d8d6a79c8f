//! `c4grade grade`.

use super::options::{Common, Trust};
use super::{Exit, output};
use crate::class::adjustments::Adjustments;
use crate::class::batch::Batch;
use crate::class::intake::{Tasks, roster};
use crate::class::sheet::Sheet;
use crate::class::{adjustments, intake, record, regrade, sources};
use crate::exec::cache::Cache;
use crate::report::{folder, summary};
use crate::results::{Layout, Results, Status};
use crate::suite::Suite;
use crate::util::problem::refuse;
use crate::util::text::{counted, one_line};
use anyhow::Result;
use clap::Args;
use std::path::{Path, PathBuf};

/// Grade a class, and write a report for each student
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade grade submissions/
  c4grade grade download.zip --task score --roster gradebook.csv --out score-reports")]
pub struct Grade {
    /// A folder, zip or tar.gz of <student>/connect.c, or a download from an LMS
    submissions: PathBuf,
    /// The task [default: those that the students' folders name, else replay]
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
    /// Compile and run everything again
    #[arg(long)]
    no_cache: bool,
    /// Also write the sources as DIR/<task>/<student>/, for JPlag, Dolos or MOSS
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
    #[command(flatten)]
    trust: Trust,
}

impl Grade {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let origin = common.origin()?;
        let own: Vec<&Path> = [&*self.out]
            .into_iter()
            .chain(self.sources.as_deref())
            .chain(origin.folder())
            .collect();
        let mut class = intake::read(&self.submissions, &own, &origin.assignments(), self.layout)?;
        let tasks = Tasks::choose(&class, &origin, self.task.as_deref())?;

        let private: Vec<&Path> = own
            .iter()
            .copied()
            .chain([&*self.submissions])
            .chain(self.roster.as_deref())
            .chain(self.adjustments.as_deref())
            .collect();
        let machine = common.machine(
            &private,
            self.trust.user()?,
            Cache::new(folder::cache_folder(&self.out), !self.no_cache),
        )?;
        class.warnings.extend(self.trust.admit(&machine)?);
        let suites = tasks
            .graded
            .iter()
            .map(|task| Suite::load(&common.course(&machine)?, task))
            .collect::<Result<Vec<_>>>()?;
        if let Some(fault) = suites.iter().flat_map(Suite::empty_groups).next() {
            refuse!("{fault}");
        }
        if !self.trust.allow_executables {
            machine.compiler()?;
        }

        let out = folder::Folder::claim(&self.out, self.replace)?;
        let earlier = out.earlier.as_ref().filter(|_| !self.replace);
        if let Some(earlier) = earlier {
            regrade::check(earlier, &self.out, &origin, &tasks.graded, &class)?;
        }
        let (roster_file, adjustments_file) = self.side_files(earlier)?;
        class.warnings.extend(
            out.earlier
                .iter()
                .flat_map(|last| regrade::dropped(last, &roster_file, &adjustments_file)),
        );
        if let Some(path) = &roster_file {
            let needs_times = suites.iter().any(|suite| suite.settings.deadline.is_some());
            roster::apply(&mut class, &Sheet::read(path)?, needs_times)?;
        }
        let adjustments =
            adjustments_file.as_ref().map(|path| Adjustments::read(path, &class.people, &suites));
        let adjustments = adjustments.transpose()?.unwrap_or_default();
        let allows_executables = self.trust.allow_executables;
        let batch = Batch {
            machine: &machine,
            suites: &suites,
            tasks: &tasks,
            adjustments: &adjustments,
            allows_executables,
        };
        batch.check_adjustments(&class.people)?;
        out.check_free_for(class.people.iter().map(|person| person.id.as_str()))?;
        if machine.compiler().is_ok() {
            suites
                .iter()
                .try_for_each(|suite| machine.prove_compiler(&suite.settings.compile.flags))?;
        }
        if let Some(folder) = &self.sources {
            sources::write(folder, &batch, &class.people)?;
        }

        let (students, layout) = (counted(class.people.len(), "student"), class.layout);
        output::say(format!(
            "Grading {students} ({layout}) on {} with {origin}",
            tasks.graded.join(" and ")
        ));
        for (what, path) in [("Roster", &roster_file), ("Adjustments", &adjustments_file)] {
            path.iter().for_each(|path| {
                output::say(format!("{what}: {}", one_line(path.display().to_string())))
            });
        }
        let bar = output::progress("Grading", class.people.len());
        let graded = batch.grade(&class.people, &|| bar.inc(1));
        drop(bar);

        let results = record::results(
            &batch,
            class,
            graded,
            roster_file.as_deref(),
            adjustments_file.as_deref(),
        );
        out.publish(&results, self.reveal)?;
        drop(suites);
        machine.prune_cache();
        let (builds, runs) = (machine.builds_made(), machine.runs_made());
        output::say(format!(
            "Made {} and {}; any others came from the cache.",
            counted(builds, "build"),
            counted(runs, "run")
        ));
        output::say(format!("\n{}", summary::closing(&results, earlier)));
        output::say(format!(
            "\nOpen {} for the class. Each student's report is in {}.",
            self.out.join("index.html").display(),
            self.out.join("students").display()
        ));
        let has_errors = results.rows().any(|(_, result)| result.status == Status::Error);
        Ok(if has_errors { Exit::HarnessFailed } else { Exit::Done })
    }

    /// The roster and the adjustments.
    fn side_files(&self, earlier: Option<&Results>) -> Result<(Option<PathBuf>, Option<PathBuf>)> {
        let last = earlier.and_then(|earlier| earlier.roster_file.as_ref());
        let roster = regrade::file(&self.roster, last, "--roster")?;
        let last = earlier.and_then(|earlier| earlier.adjustments_file.as_ref());
        let usual = Some(PathBuf::from(adjustments::USUAL_FILE)).filter(|path| path.is_file());
        let adjustments = regrade::file(&self.adjustments, last, "--adjustments")?.or(usual);
        let out = self.out.canonicalize()?;
        if let Some(path) = &adjustments
            && path.canonicalize().is_ok_and(|path| path.starts_with(&out))
            && std::env::current_dir().is_ok_and(|here| here != out)
        {
            refuse!(
                "{}: it is inside --out, which holds only what can be made again; move it out",
                path.display()
            );
        }
        Ok((roster, adjustments))
    }
}
