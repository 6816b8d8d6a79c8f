//! Where a class's download and suite are, and what runs its programs.

use super::decisions::{self, ADJUSTMENTS_FILE, DecisionFiles, MARKS_FOLDER};
use super::side_files::{SideFiles, named_or_last};
use crate::exec::Executor;
use crate::exec::cache::Cache;
use crate::exec::machine::Machine;
use crate::exec::sandbox::User;
use crate::games;
use crate::lms::download::{self, Class, OwnFolders};
use crate::report::folder;
use crate::results::{GradeRun, Grading, Results};
use crate::score::slip_days::Balances;
use crate::suite::{Course, Origin};
use crate::util::problem::refuse;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Makes what runs programs. It is called only if there are any to run.
pub type Launch = fn(&Inputs) -> Result<Arc<dyn Executor>>;

#[derive(Clone)]
pub struct Inputs {
    pub run: GradeRun,
    /// The folder that the run's paths are from. Empty for the current one.
    pub course: PathBuf,
    pub reports: PathBuf,
    pub side_files: SideFiles,
    pub slip_days: Arc<Balances>,
    pub uses_cache: bool,
    pub launch: Launch,
}

impl Inputs {
    /// Those of the results in `reports`, where they are now. The course's folder is the current one
    /// if it is not recorded, or not there.
    pub fn of(grading: &Grading, reports: &Path, launch: Launch) -> Result<Inputs> {
        let recorded = reports.join(&grading.run.folder);
        let is_recorded = !grading.run.submissions.as_os_str().is_empty();
        let course = if is_recorded && recorded.is_dir() { recorded } else { ".".into() };
        Ok(Inputs {
            run: grading.run.clone(),
            course: course.canonicalize()?,
            reports: reports.into(),
            side_files: SideFiles::used_for(grading, reports)?,
            slip_days: Arc::default(),
            uses_cache: true,
            launch,
        })
    }

    /// Takes the side files that were not named from the `earlier` results, or from the usual place.
    pub(super) fn complete(&mut self, earlier: Option<&Results>) -> Result<()> {
        let mut last = SideFiles::default();
        if let Some(earlier) = earlier {
            let then = Inputs::of(earlier, &self.reports, self.launch)?;
            // The marking page may have made one since.
            let made =
                earlier.adjustments_hash.as_ref().map(|_| then.course.join(ADJUSTMENTS_FILE));
            last =
                SideFiles { adjustments: then.side_files.adjustments.or(made), ..then.side_files };
        }
        let named = self.side_files.clone();
        let usual = Some(self.course.join(ADJUSTMENTS_FILE)).filter(|path| path.is_file());
        let roster = named_or_last(named.roster, last.roster, "--roster")?;
        let adjustments =
            named_or_last(named.adjustments, last.adjustments, "--adjustments")?.or(usual);
        let out = self.reports.canonicalize()?;
        if let Some(path) = &adjustments {
            let shown = path.display();
            if !path.is_file() {
                refuse!(
                    "{shown}: there is no such file, and exports must read it again; check the path"
                );
            }
            if path.canonicalize()?.starts_with(&out)
                && self.course.join(".").canonicalize()? != out
            {
                refuse!(
                    "{shown}: it is inside --out, which holds only what can be made again; move it out"
                );
            }
        }
        self.side_files = SideFiles { roster, adjustments };
        Ok(())
    }

    /// As it is stored, so that it holds when the course's folder is moved.
    pub(super) fn recorded_run(&self) -> Result<GradeRun> {
        let course = self.course.join(".").canonicalize()?;
        let from_course = |path: &PathBuf| -> PathBuf {
            let within = path.strip_prefix(&course).map(|within| Path::new(".").join(within));
            within.as_ref().unwrap_or(path).to_string_lossy().as_ref().into()
        };
        Ok(GradeRun {
            folder: match self.reports.canonicalize()?.strip_prefix(&course) {
                Ok(within) => within.iter().map(|_| "..").collect(),
                Err(_) => course.to_string_lossy().as_ref().into(),
            },
            submissions: from_course(&self.run.submissions),
            cases: self.run.cases.as_ref().map(from_course),
            sources: self.run.sources.as_ref().map(from_course),
            archive: self.run.archive.iter().map(from_course).collect(),
            ..self.run.clone()
        })
    }

    /// The adjustments file, or where it is to be made.
    pub(super) fn decision_files(&self) -> DecisionFiles {
        let usual = self.course.join(ADJUSTMENTS_FILE);
        let adjustments = self.side_files.adjustments.clone().unwrap_or(usual);
        DecisionFiles {
            adjustments,
            reports: self.reports.clone(),
            slip_days: self.slip_days.clone(),
        }
    }

    pub fn origin(&self) -> Result<Origin> {
        Origin::choose(&self.course, self.run.cases.as_deref())
    }

    pub(super) fn submissions(&self) -> PathBuf {
        self.course.join(&self.run.submissions)
    }

    pub(super) fn course_with(&self, executor: Arc<dyn Executor>) -> Result<Course> {
        Ok(Course { origin: self.origin()?, executor, built_in: games::definition })
    }

    pub(super) fn download(&self) -> Result<Class> {
        let (origin, others) = (self.origin()?, self.own_folders()?);
        let others = others.iter().map(PathBuf::as_path).collect();
        let own = OwnFolders { out: Some(&self.reports), others };
        download::read(&self.submissions(), &own, &origin.deliverables(), self.run.layout)
    }

    /// Those that are never a student's, apart from the reports.
    fn own_folders(&self) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::from_iter(self.origin()?.folder().map(PathBuf::from));
        folders.extend(
            self.run.sources.iter().chain(&self.run.archive).map(|own| self.course.join(own)),
        );
        let marks = self.course.join(MARKS_FOLDER);
        let has_marks = decisions::marks_files(&marks).is_ok_and(|files| !files.is_empty());
        folders.extend(has_marks.then_some(marks));
        Ok(folders)
    }
}

/// This computer, on which programs can read none of the class's files.
pub fn machine(inputs: &Inputs) -> Result<Arc<dyn Executor>> {
    let Inputs { run, reports, side_files, .. } = inputs;
    let mut private = inputs.own_folders()?;
    private.extend([reports.clone(), inputs.submissions()]);
    private.extend(side_files.roster.iter().chain(&side_files.adjustments).cloned());
    let private = Vec::from_iter(private.iter().map(PathBuf::as_path));
    let user = run.run_as.as_deref().map(User::named).transpose()?;
    let cache = Cache::new(folder::cache_folder(reports), inputs.uses_cache);
    let machine = Machine::new(run.cc.as_deref(), &private, user, cache)?;
    machine.admit(run.allow_unconfined)?;
    if !run.allow_executables {
        machine.compiler()?;
    }
    Ok(Arc::new(machine))
}
