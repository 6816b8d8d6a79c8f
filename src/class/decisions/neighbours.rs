//! The other assignments that were graded from one folder, which their reports show. The files of
//! decisions may know nothing of them, having been written since.

use super::DecisionFiles;
use crate::class::inputs::{self, Inputs};
use crate::class::regrade::shares_work;
use crate::results::{Outcomes, Results, TaskRecord};
use crate::score::rubric::CasesSeen;
use crate::util::{files, toml_file};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Beside the adjustments file, whether or not there is one yet.
const ELSEWHERE_FILE: &str = ".c4grade-reports.toml";

/// The reports folders that take their decisions from here, and are not in this folder.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Elsewhere {
    format: i64,
    reports: BTreeSet<PathBuf>,
}

impl DecisionFiles {
    /// So that a later assignment finds these reports, wherever they are.
    pub(super) fn record_reports(&self) -> Result<()> {
        let home = std::path::absolute(files::folder_of(&self.adjustments))?;
        let reports = std::path::absolute(&self.reports)?;
        let mut all = self.elsewhere();
        if reports.parent() == Some(&home) || !all.insert(reports.clone()) {
            return Ok(());
        }
        all.retain(|other| *other == reports || other.exists());
        let text = toml::to_string(&Elsewhere { format: toml_file::FORMAT, reports: all })?;
        Ok(files::replace(&home.join(ELSEWHERE_FILE), text.as_bytes())?)
    }

    fn elsewhere(&self) -> BTreeSet<PathBuf> {
        let text = files::read_text(&self.adjustments.with_file_name(ELSEWHERE_FILE));
        let stored = text.ok().and_then(|text| toml::from_str::<Elsewhere>(&text).ok());
        stored.map(|stored| stored.reports).unwrap_or_default()
    }

    /// Those that these files would serve, and that have no cases in common with this class's.
    pub(super) fn neighbours(&self, class: &Outcomes) -> CasesSeen {
        let mut seen = CasesSeen::default();
        let homes = [&self.adjustments, &self.reports].map(|path| files::folder_of(path));
        let entries = homes.iter().flat_map(|home| home.read_dir()).flatten().flatten();
        let own = Vec::from_iter(class.grading.tasks.iter().map(|task| &task.cases_hash));
        let folders = entries.map(|entry| entry.path()).chain(self.elsewhere());
        for other in folders.filter_map(|folder| self.served(&folder)) {
            for mut assignment in other.grading.assignments() {
                // Releases before 0.3 recorded no name, and no hash of the cases alone.
                if assignment.name.is_empty() {
                    let is_own = |old: &TaskRecord| {
                        let mut tasks = class.grading.tasks.iter();
                        tasks.any(|own| own.suite_hash == old.suite_hash)
                    };
                    if !assignment.has_total
                        || assignment.tasks.iter().any(is_own)
                        || shares_work(&other, class)
                    {
                        continue;
                    }
                    assignment.name = "another lab";
                }
                if !assignment.tasks.iter().any(|task| own.contains(&&task.cases_hash)) {
                    seen.add(assignment);
                }
            }
        }
        seen
    }

    /// The results in this folder, if it has any that take their decisions from these files.
    fn served(&self, reports: &Path) -> Option<Results> {
        let results = Results::read_briefly(reports).ok()?;
        let theirs = Inputs::of(&results, reports, inputs::machine).ok()?.decision_files();
        (theirs.home()? == self.home()?).then_some(results)
    }

    fn home(&self) -> Option<PathBuf> {
        let folder = files::folder_of(&self.adjustments).canonicalize().ok()?;
        Some(folder.join(self.adjustments.file_name()?))
    }
}
