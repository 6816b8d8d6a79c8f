//! `c4grade grade`.

use super::options::{Common, Trust};
use super::{Exit, output};
use crate::class::batch::Batch;
use crate::class::intake::{self, OwnFolders, Tasks};
use crate::class::marking::{self, Markers};
use crate::class::record::{self, Environment};
use crate::class::side_files::SideFiles;
use crate::class::{regrade, sources};
use crate::exec::cache::Cache;
use crate::exec::machine::Machine;
use crate::feedback::Effort;
use crate::report::folder::{self, ReportsFolder};
use crate::report::{style, summary};
use crate::results::{GradeRun, Layout, Results, Status};
use crate::suite::{Course, Origin, Suite};
use crate::util::problem::refuse;
use crate::util::text::{counted, one_line};
use anyhow::Result;
use clap::Args;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
    #[command(flatten)]
    trust: Trust,
}

impl Grade {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let origin = common.origin()?;
        let own = self.own_folders(&origin);
        let mut class = intake::read(&self.submissions, &own, &origin.assignments(), self.layout)?;
        let tasks = Tasks::choose(&class, &origin, self.task.as_deref())?;
        let machine = self.machine(common, &own)?;
        class.warnings.extend(self.trust.admit(&machine)?);
        class.warnings.extend(machine.warnings());
        let suites = load_suites(&common.course(&machine)?, &tasks)?;
        if !self.trust.allow_executables {
            machine.compiler()?;
        }

        let folder = ReportsFolder::claim(&self.out, self.replace)?;
        let earlier = folder.earlier.as_ref().filter(|_| !self.replace);
        if let Some(earlier) = earlier {
            regrade::check_tasks(earlier, &self.out, &origin, &tasks.graded)?;
        }
        let side_files = self.side_files().completed(earlier, &self.out)?;
        let mut notices: Vec<String> =
            folder.earlier.iter().flat_map(|last| side_files.dropped_since(last)).collect();
        notices.extend(side_files.misnamed());
        let mut batch = Batch::new(class, tasks, suites, side_files, self.trust.allow_executables)?;
        batch.effort = if self.quick { Effort::Quick } else { Effort::Usual };
        if let Some(earlier) = earlier {
            regrade::check_students(earlier, &self.out, &batch)?;
        }
        folder.check_free_for(batch.class.people.iter().map(|person| person.id.as_str()))?;

        let mut results = self.grade(batch, &machine, &origin)?;
        results.run = Some(self.as_recorded(common)?);
        notices.extend(self.add_hand_marks(&mut results, earlier)?);
        notices.extend(folder.publish(&results, self.reveal)?.map(|kept| kept.to_string()));
        machine.prune_cache();
        self.close(&machine, &results, earlier, &notices);
        let has_errors = results.rows().any(|(_, result)| result.status == Status::Error);
        Ok(if has_errors { Exit::HarnessFailed } else { Exit::Done })
    }

    fn own_folders<'a>(&'a self, origin: &'a Origin) -> OwnFolders<'a> {
        let mut others: Vec<&Path> =
            self.sources.as_deref().into_iter().chain(origin.folder()).collect();
        let marks = Path::new(marking::FOLDER);
        if marking::marks_files(marks).is_ok_and(|files| !files.is_empty()) {
            others.push(marks);
        }
        OwnFolders { out: Some(&self.out), others }
    }

    fn side_files(&self) -> SideFiles {
        SideFiles { roster: self.roster.clone(), adjustments: self.adjustments.clone() }
    }

    /// One whose programs can read none of the files of this run.
    fn machine(&self, common: &Common, own: &OwnFolders) -> Result<Arc<Machine>> {
        let mut private: Vec<&Path> = vec![&self.out, &self.submissions];
        private.extend(&own.others);
        private.extend(self.roster.as_deref());
        private.extend(self.adjustments.as_deref());
        let cache = Cache::new(folder::cache_folder(&self.out), !self.no_cache);
        common.machine(&private, self.trust.user()?, cache)
    }

    /// The long run.
    fn grade(&self, batch: Batch, machine: &Machine, origin: &Origin) -> Result<Results> {
        if machine.compiler().is_ok() {
            for suite in &batch.suites {
                machine.prove_compiler(&suite.settings.compile.flags)?;
            }
        }
        if let Some(folder) = &self.sources {
            sources::write(folder, &batch, machine)?;
        }
        announce(&batch, origin);
        let bar = output::progress("Grading", batch.class.people.len());
        let students = batch.grade(machine, &|| bar.inc(1));
        Ok(record::results(batch, students, Environment::new(machine), &self.out))
    }

    /// So that `mark` can grade again in the same way.
    fn as_recorded(&self, common: &Common) -> Result<GradeRun> {
        let here = std::env::current_dir()?;
        let folder = match self.out.canonicalize()?.strip_prefix(&here) {
            Ok(within) => within.iter().map(|_| "..").collect(),
            Err(_) => here.clone(),
        };
        let mut flags = self.trust.flags();
        flags.extend(self.quick.then(|| "--quick".into()));
        flags.extend(self.task.as_ref().map(|task| format!("--task={task}")));
        flags.extend(self.layout.map(|layout| format!("--layout={layout}")));
        flags.extend(common.named_compiler().map(|compiler| format!("--cc={compiler}")));
        for (flag, path) in [("cases", common.named_cases()), ("sources", self.sources.as_deref())]
        {
            flags.extend(path.map(|path| format!("--{flag}={}", from_folder(path, &here))));
        }
        Ok(GradeRun {
            folder: folder.display().to_string(),
            submissions: from_folder(&self.submissions, &here),
            flags,
            reveal: self.reveal,
        })
    }

    /// Gives a warning if some count for nobody, or only the `earlier` results had any.
    fn add_hand_marks(
        &self,
        results: &mut Results,
        earlier: Option<&Results>,
    ) -> Result<Option<String>> {
        let folder = marking::folder(results, &self.out)?;
        let markers = Markers::read(&folder)?;
        marking::apply(results, &markers);
        let are_gone =
            results.marks_hash.is_none() && earlier.is_some_and(|last| last.marks_hash.is_some());
        Ok(markers.strangers(results).or(markers.misfiled(results)).or(are_gone.then(|| {
            format!(
                "The last run had hand marks, and {} holds none. Put the markers' files there.",
                folder.display()
            )
        })))
    }

    fn close(
        &self,
        machine: &Machine,
        results: &Results,
        earlier: Option<&Results>,
        notices: &[String],
    ) {
        output::say(format!(
            "Made {} and {}; any others came from the cache.",
            counted(machine.builds_made(), "build"),
            counted(machine.runs_made(), "run")
        ));
        output::say(format!("\n{}", summary::closing(results, earlier)));
        notices.iter().for_each(|notice| output::say(format!("\n{}", style::warning(notice))));
        output::say(format!(
            "\nOpen {} for the class. Each student's report is in {}.",
            self.out.join("index.html").display(),
            self.out.join("students").display()
        ));
        if results.students.iter().any(|student| student.awaits_marks()) {
            output::say("Run `c4grade mark` to give the rubric's marks.");
        }
    }
}

/// A path inside the folder is given from there, so that it holds when the folder is moved.
fn from_folder(path: &Path, folder: &Path) -> String {
    match path.strip_prefix(folder) {
        Ok(within) => Path::new(".").join(within).display().to_string(),
        Err(_) => path.display().to_string(),
    }
}

/// Refuses a task with marks that nobody could earn.
fn load_suites(course: &Course, tasks: &Tasks) -> Result<Vec<Suite>> {
    let suites = tasks.graded.iter().map(|task| Suite::load(course, task));
    let suites = suites.collect::<Result<Vec<_>>>()?;
    if let Some(fault) = suites.iter().flat_map(Suite::empty_groups).next() {
        refuse!("{fault}");
    }
    Ok(suites)
}

fn announce(batch: &Batch, origin: &Origin) {
    output::say(format!(
        "Grading {} ({}) on {} with {origin}",
        counted(batch.class.people.len(), "student"),
        batch.class.layout,
        if batch.tasks.graded.len() > 2 {
            counted(batch.tasks.graded.len(), "task")
        } else {
            batch.tasks.graded.join(" and ")
        }
    ));
    let SideFiles { roster, adjustments } = &batch.side_files;
    for (what, path) in [("Roster", roster), ("Adjustments", adjustments)] {
        if let Some(path) = path {
            output::say(format!("{what}: {}", one_line(path.display().to_string())));
        }
    }
}
