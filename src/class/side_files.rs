//! The roster and the adjustments file: those that are named, or else those that the last run used.

use super::decisions::ADJUSTMENTS_FILE;
use crate::results::{Grading, Results};
use crate::util::files;
use crate::util::problem::refuse;
use crate::util::text::one_line;
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(Clone, Default)]
pub struct SideFiles {
    pub roster: Option<PathBuf>,
    pub adjustments: Option<PathBuf>,
}

impl SideFiles {
    /// Those that a class was graded with, where they are now that its results are in `reports`.
    pub(super) fn used_for(grading: &Grading, reports: &Path) -> Result<SideFiles> {
        let reports = reports.canonicalize()?;
        let [roster, adjustments] = [&grading.roster_file, &grading.adjustments_file].map(|file| {
            let (file, then) = (file.as_ref()?, grading.reports_folder.as_ref());
            Some(then.and_then(|then| moved_with(file, then, &reports)).unwrap_or(file.clone()))
        });
        Ok(SideFiles { roster, adjustments })
    }

    /// A warning, if there are no adjustments only because their file has a slip in its name.
    pub fn misnamed(&self) -> Option<String> {
        files::misnamed(Path::new("."), ADJUSTMENTS_FILE).filter(|_| self.adjustments.is_none())
    }

    /// A warning for each file that the last run had and this one lacks.
    pub fn dropped_since(&self, last: &Results) -> Vec<String> {
        let mut warnings = Vec::new();
        for (last, now, flag) in [
            (&last.roster_file, &self.roster, "--roster"),
            (&last.adjustments_file, &self.adjustments, "--adjustments"),
        ] {
            if let (Some(last), None) = (last, now) {
                let last = one_line(last.display().to_string());
                warnings.push(format!(
                    "The last run used {last}, and this one did not. To keep it, pass {flag}."
                ));
            }
        }
        warnings
    }
}

/// Refuses to go on without a file that the last run used.
pub(super) fn named_or_last(
    named: Option<PathBuf>,
    last: Option<PathBuf>,
    flag: &str,
) -> Result<Option<PathBuf>> {
    match last {
        Some(last) if named.is_none() && !last.exists() => refuse!(
            "{}: the last run used this file, and it is gone; name it with {flag}, or pass --replace to go on without",
            last.display()
        ),
        last => Ok(named.or(last)),
    }
}

/// The file that stands to the reports folder `now` as `file` did to it `then`.
fn moved_with(file: &Path, then: &Path, now: &Path) -> Option<PathBuf> {
    let (old, new) =
        then.ancestors().zip(now.ancestors()).find(|(old, _)| file.starts_with(old))?;
    Some(new.join(file.strip_prefix(old).ok()?)).filter(|path| path.is_file())
}
