//! One run of `grade`: everything is read and checked first, and then comes the long run.

use super::batch::Batch;
use super::graded::{GradedClass, Refreshed};
use super::inputs::Inputs;
use super::{record, regrade, term};
use crate::exec::Executor;
use crate::report::folder::ReportsFolder;
use crate::results::{Outcomes, Results};
use crate::score::{self, Decisions};
use anyhow::Result;

/// A class that is ready to be graded.
pub struct Run {
    class: GradedClass,
    batch: Batch,
    folder: ReportsFolder,
    decisions: Decisions,
    replaces: bool,
    notices: Vec<String>,
    /// On slip days.
    remark: Option<String>,
}

impl Run {
    /// With `replaces` it starts afresh, whatever results the reports folder holds.
    pub fn prepare(mut inputs: Inputs, replaces: bool) -> Result<Run> {
        let download = inputs.download()?;
        let mut batch = Batch::open(&inputs, download, (inputs.launch)(&inputs)?)?;
        let folder = ReportsFolder::claim(&inputs.reports, replaces)?;
        let earlier = folder.earlier.as_ref().filter(|_| !replaces);
        inputs.complete(earlier)?;
        let side_files = &inputs.side_files;
        let mut notices =
            Vec::from_iter(folder.earlier.iter().flat_map(|last| side_files.dropped_since(last)));
        notices.extend(side_files.misnamed());
        batch.add_roster(side_files.roster.as_deref())?;

        let outcomes = record::outcomes(&inputs, &batch)?;
        let remark = term::add_balances(&mut inputs, &outcomes)?;
        if let Some(earlier) = earlier {
            regrade::check_tasks(earlier, &inputs.reports, &outcomes.grading)?;
            regrade::check_students(earlier, &inputs.reports, &outcomes)?;
        }
        folder.check_free_for(outcomes.submissions.iter().map(|own| own.student.id.as_str()))?;
        let files = inputs.decision_files();
        let locked = files.lock();
        let is_regrade = earlier.is_some_and(|last| regrade::shares_work(last, &outcomes));
        if !is_regrade && batch.suites.iter().any(|suite| suite.settings.name.is_none()) {
            locked.check_names(&outcomes)?;
        }
        let decisions = locked.read(&outcomes)?;
        if decisions.markers.0.is_empty() && earlier.is_some_and(|last| last.marks_hash.is_some()) {
            notices.push(format!(
                "The last run had hand marks, and {} holds none. Put the markers' files there.",
                files.marks_folder().display()
            ));
        }
        drop(locked);
        let class = GradedClass { inputs, outcomes, is_saved: false };
        Ok(Run { class, batch, folder, decisions, replaces, notices, remark })
    }

    pub fn inputs(&self) -> &Inputs {
        &self.class.inputs
    }

    /// With nothing run yet.
    pub fn outcomes(&self) -> &Outcomes {
        &self.class.outcomes
    }

    pub fn executor(&self) -> &dyn Executor {
        &*self.batch.executor
    }

    /// The last run's results, without their details.
    pub fn earlier(&self) -> Option<&Results> {
        self.folder.earlier.as_ref().filter(|_| !self.replaces)
    }

    /// Writes the reports too.
    pub fn grade(&mut self, on_progress: &(dyn Fn() + Sync)) -> Result<Refreshed> {
        let Run { class, batch, folder, .. } = self;
        batch.measure(&mut class.outcomes, &self.decisions.adjustments, on_progress)?;
        // Staff may have decided more meanwhile.
        let files = class.inputs.decision_files();
        files.lock().name_old_marks(&class.outcomes)?;
        files.lock().record_lapses(&class.outcomes.grading)?;
        let decisions = files.lock().read(&class.outcomes)?;
        if !score::is_all_run(&class.outcomes, &decisions.adjustments) {
            batch.measure(&mut class.outcomes, &decisions.adjustments, &|| ())?;
        }
        record::add_warnings(&mut class.outcomes, batch, self.remark.take());
        let mut refreshed = class.publish(folder, &decisions)?;
        if let Some(sources) = &class.inputs.run.sources {
            let bundle = batch.sources(&class.outcomes, &decisions.adjustments);
            bundle.write(&class.inputs.course.join(sources))?;
        }
        refreshed.notices.append(&mut self.notices);
        refreshed.notices.extend(term::carry_through(&class.inputs)?);
        Ok(refreshed)
    }
}
