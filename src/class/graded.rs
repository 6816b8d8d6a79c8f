//! A class that has been graded. Its scores are derived anew whenever they are asked for, and a
//! program runs only if a different file is now to be graded.

use super::batch::Batch;
use super::decisions::{self, DecisionFiles, Revision};
use super::inputs::{Inputs, Launch};
use super::spending::Spendings;
use super::{staleness, term};
use crate::report::folder::{KeptAside, ReportsFolder};
use crate::results::{OUTCOMES_FILE, Outcomes, Results};
use crate::score::{self, Decisions};
use crate::similar;
use crate::util::problem::refuse;
use anyhow::Result;
use std::path::Path;
use std::sync::Arc;

pub struct GradedClass {
    pub inputs: Inputs,
    pub outcomes: Outcomes,
    /// Whether the reports folder has these outcomes.
    pub(super) is_saved: bool,
}

/// The scores as they are now.
pub struct Refreshed {
    pub results: Results,
    /// What staff should be warned of.
    pub(super) notices: Vec<String>,
    /// Reports that somebody had edited, and that were replaced.
    pub kept: Option<KeptAside>,
}

impl Refreshed {
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.notices.iter().cloned().chain(self.kept.iter().map(KeptAside::to_string))
    }
}

impl GradedClass {
    /// Refuses to go on without a file of decisions that the reports were last made with.
    pub fn open(reports: &Path, launch: Launch) -> Result<GradedClass> {
        GradedClass::behind(&Results::read_briefly(reports)?, reports, launch, None)
    }

    /// Its scores with what these `earlier` assignments leave of the slip days. Nothing is written.
    pub(super) fn scores_after(
        reports: &Path,
        launch: Launch,
        earlier: &Spendings,
    ) -> Result<Results> {
        let class =
            GradedClass::behind(&Results::read_briefly(reports)?, reports, launch, Some(earlier))?;
        let decisions = class.decision_files().lock().read(&class.outcomes)?;
        Ok(score::results(&class.outcomes, &decisions))
    }

    /// Without `earlier`, any term's earlier assignments are read.
    fn behind(
        published: &Results,
        reports: &Path,
        launch: Launch,
        earlier: Option<&Spendings>,
    ) -> Result<GradedClass> {
        if !has_outcomes(published, reports) {
            refuse!(
                "{}: it has no {OUTCOMES_FILE}, which releases before 0.3 did not write; run `c4grade \
                 grade` once more, which keeps every mark and adjustment",
                reports.display()
            );
        }
        let outcomes = Outcomes::read(reports)?;
        let mut inputs = Inputs::of(&outcomes.grading, reports, launch)?;
        match earlier {
            Some(spendings) => inputs.slip_days = spendings.balances(&outcomes),
            None => drop(term::add_balances(&mut inputs, &outcomes)?),
        }
        let files = inputs.decision_files();
        let marks = files.marks_folder();
        for (path, hash) in
            [(&files.adjustments, &published.adjustments_hash), (&marks, &published.marks_hash)]
        {
            if hash.is_some() && !path.exists() {
                refuse!(
                    "{}: these results have decisions from there, and it is gone; put it back, or grade again without",
                    path.display()
                );
            }
        }
        Ok(GradedClass { inputs, outcomes, is_saved: true })
    }

    pub fn decision_files(&self) -> DecisionFiles {
        self.inputs.decision_files()
    }

    /// For an export. Refuses if the suite or the download has changed, and writes any reports that
    /// are behind.
    pub fn current(reports: &Path, launch: Launch) -> Result<Refreshed> {
        GradedClass::current_after(reports, launch, None)
    }

    pub(super) fn current_after(
        reports: &Path,
        launch: Launch,
        earlier: Option<&Spendings>,
    ) -> Result<Refreshed> {
        let published = Results::read_briefly(reports)?;
        if !has_outcomes(&published, reports) {
            let results = Results::read(reports)?;
            staleness::check_stored(&Inputs::of(&results, reports, launch)?, &results)?;
            return Ok(Refreshed { results, notices: Vec::new(), kept: None });
        }
        let class = GradedClass::behind(&published, reports, launch, earlier)?;
        let unchecked = staleness::check(&class.inputs, &class.outcomes)?;
        let decisions = class.decision_files().lock().read(&class.outcomes)?;
        let misnamed =
            class.inputs.side_files.misnamed().filter(|_| decisions.adjustments.hash.is_none());
        let mut refreshed = class.derive(&decisions);
        if refreshed.results.inputs_hash != published.inputs_hash {
            drop((class, refreshed));
            refreshed = GradedClass::refresh_after(
                &ReportsFolder::claim_when_free(reports)?,
                launch,
                earlier,
            )?;
        }
        refreshed.notices.extend(unchecked.into_iter().chain(misnamed));
        Ok(refreshed)
    }

    /// The scores that there would be with no rubric, as an autograder must give them.
    pub fn without_rubrics(reports: &Path, launch: Launch) -> Result<Results> {
        GradedClass::current(reports, launch)?;
        let mut class = GradedClass::open(reports, launch)?;
        let decisions = class.decision_files().lock().read(&class.outcomes)?;
        Arc::make_mut(&mut class.outcomes.grading).drop_rubrics();
        Ok(score::results(&class.outcomes, &decisions))
    }

    /// Brings the reports up to date with staff's files.
    pub fn refresh(folder: &ReportsFolder, launch: Launch) -> Result<Refreshed> {
        GradedClass::refresh_after(folder, launch, None)
    }

    pub(super) fn refresh_after(
        folder: &ReportsFolder,
        launch: Launch,
        earlier: Option<&Spendings>,
    ) -> Result<Refreshed> {
        let reports = folder.root();
        let mut class =
            GradedClass::behind(&Results::read_briefly(reports)?, reports, launch, earlier)?;
        let decisions = class.decision_files().lock().read(&class.outcomes)?;
        class.run_the_rest(&decisions)?;
        class.publish(folder, &decisions)
    }

    /// Changes the adjustments file, or if any part is refused changes nothing.
    pub fn settle(
        folder: &ReportsFolder,
        launch: Launch,
        revision: &Revision,
    ) -> Result<Refreshed> {
        let mut class = GradedClass::open(folder.root(), launch)?;
        staleness::check(&class.inputs, &class.outcomes)?;
        let files = class.decision_files();
        let locked = files.lock();
        let draft = locked.revised(&class.outcomes, revision)?;
        class.run_the_rest(&draft.decisions)?;
        let decisions = draft.save()?;
        drop(locked);
        class.publish(folder, &decisions)
    }

    fn run_the_rest(&mut self, decisions: &Decisions) -> Result<()> {
        if score::is_all_run(&self.outcomes, &decisions.adjustments) {
            return Ok(());
        }
        let inputs = &self.inputs;
        if let Some(gone) = staleness::check(inputs, &self.outcomes)?.first() {
            refuse!("a different file is now to be graded, but {gone} Put it back, or grade again");
        }
        let mut batch = Batch::open(inputs, inputs.download()?, (inputs.launch)(inputs)?)?;
        batch.add_roster(inputs.side_files.roster.as_deref())?;
        staleness::check_batch(inputs, &self.outcomes, &batch)?;
        self.is_saved = false;
        batch.measure(&mut self.outcomes, &decisions.adjustments, &|| ())
    }

    fn derive(&self, decisions: &Decisions) -> Refreshed {
        let results = score::results(&self.outcomes, decisions);
        Refreshed { notices: decisions::unused(&results, decisions), results, kept: None }
    }

    pub(super) fn publish(
        &mut self,
        folder: &ReportsFolder,
        decisions: &Decisions,
    ) -> Result<Refreshed> {
        let results = score::results(&self.outcomes, decisions);
        let programs_hash = similar::programs_hash(&results.students, &self.outcomes.archive);
        if programs_hash != self.outcomes.compared_hash {
            let pairs = similar::pairs(&results.students, &results.tasks, &self.outcomes.archive);
            drop(results);
            Arc::make_mut(&mut self.outcomes.grading).similar = pairs;
            (self.outcomes.compared_hash, self.is_saved) = (programs_hash, false);
        }
        let mut refreshed = self.derive(decisions);
        let published = folder.earlier.as_ref().map(|earlier| &earlier.inputs_hash);
        if !self.is_saved || published != Some(&refreshed.results.inputs_hash) {
            let outcomes = Some(&self.outcomes).filter(|_| !self.is_saved);
            refreshed.kept = folder.publish(&refreshed.results, outcomes)?;
        }
        Ok(refreshed)
    }
}

fn has_outcomes(published: &Results, reports: &Path) -> bool {
    published.inputs_hash.is_some() && reports.join(OUTCOMES_FILE).exists()
}
