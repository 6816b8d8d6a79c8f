//! The other assignments that were graded from one folder, which their reports show. The files of
//! decisions may know nothing of them, having been written since.

use super::DecisionFiles;
use crate::class::inputs::{self, Inputs};
use crate::class::regrade::shares_work;
use crate::results::{Outcomes, Results, TaskRecord};
use crate::score::rubric::CasesSeen;
use crate::util::files;
use std::path::{Path, PathBuf};

impl DecisionFiles {
    /// Those that these files would serve, and that have no cases in common with this class's.
    pub(super) fn neighbours(&self, class: &Outcomes) -> CasesSeen {
        let mut seen = CasesSeen::default();
        let homes = [&self.adjustments, &self.reports].map(|path| files::folder_of(path));
        let entries = homes.iter().flat_map(|home| home.read_dir()).flatten().flatten();
        let own = Vec::from_iter(class.grading.tasks.iter().map(|task| &task.cases_hash));
        for other in entries.filter_map(|entry| self.served(&entry.path())) {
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
