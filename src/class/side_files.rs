//! The roster and the adjustments file: those that are named, or else those that the last run used.

use super::adjustments;
use crate::results::Results;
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
    /// Those that `results` were made with, where they are now that the results are in `reports`.
    pub fn used_for(results: &Results, reports: &Path) -> Result<SideFiles> {
        let reports = reports.canonicalize()?;
        let here = std::env::current_dir()?;
        let [roster, adjustments] = [&results.roster_file, &results.adjustments_file].map(|file| {
            let file = Path::new(file.as_ref()?);
            let moved = match &results.reports_folder {
                Some(then) => moved_with(file, Path::new(then), &reports),
                None => found_near(file, &reports, &here),
            };
            Some(moved.unwrap_or_else(|| file.into()))
        });
        Ok(SideFiles { roster, adjustments })
    }

    /// The adjustments file of `results`, or where it is to be made.
    pub fn adjustments_place(results: &Results, reports: &Path) -> Result<PathBuf> {
        Ok(match SideFiles::used_for(results, reports)?.adjustments {
            Some(used) => used,
            None => course_folder(results, reports)?.join(adjustments::USUAL_FILE),
        })
    }

    /// Fills in those that were not named, from the `earlier` results in `out` or the usual place.
    pub fn completed(self, earlier: Option<&Results>, out: &Path) -> Result<SideFiles> {
        let last = match earlier {
            Some(earlier) => SideFiles::used_for(earlier, out)?,
            None => SideFiles::default(),
        };
        let usual = Some(PathBuf::from(adjustments::USUAL_FILE)).filter(|path| path.is_file());
        let roster = named_or_last(self.roster, last.roster, "--roster")?;
        let adjustments =
            named_or_last(self.adjustments, last.adjustments, "--adjustments")?.or(usual);
        let out = out.canonicalize()?;
        if let Some(path) = &adjustments
            && path.canonicalize().is_ok_and(|path| path.starts_with(&out))
            && std::env::current_dir()? != out
        {
            refuse!(
                "{}: it is inside --out, which holds only what can be made again; move it out",
                path.display()
            );
        }
        Ok(SideFiles { roster, adjustments })
    }

    /// A warning, if there are no adjustments only because their file has a slip in its name.
    pub fn misnamed(&self) -> Option<String> {
        files::misnamed(Path::new("."), adjustments::USUAL_FILE)
            .filter(|_| self.adjustments.is_none())
    }

    /// A warning for each file that the last run had and this one lacks.
    pub fn dropped_since(&self, last: &Results) -> Vec<String> {
        let mut warnings = Vec::new();
        for (last, now, flag) in [
            (&last.roster_file, &self.roster, "--roster"),
            (&last.adjustments_file, &self.adjustments, "--adjustments"),
        ] {
            if let (Some(last), None) = (last, now) {
                let last = one_line(last);
                warnings.push(format!(
                    "The last run used {last}, and this one did not. To keep it, pass {flag}."
                ));
            }
        }
        warnings
    }
}

/// Where `grade` was run. If that is not recorded or not there, it is the current folder.
pub fn course_folder(results: &Results, reports: &Path) -> Result<PathBuf> {
    let recorded = results.run.as_ref().map(|run| reports.join(&run.folder));
    Ok(recorded.filter(|folder| folder.is_dir()).unwrap_or_else(|| ".".into()).canonicalize()?)
}

fn named_or_last(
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

/// Older results do not say where they were written. The course's folder is then the one that holds
/// the reports, or the current one; and it is a copy if the original has such reports too.
fn found_near(file: &Path, reports: &Path, here: &Path) -> Option<PathBuf> {
    let mut originals: Vec<&Path> = file.ancestors().skip(1).collect();
    originals.reverse();
    for course in reports.parent().into_iter().chain([here]) {
        let Ok(reports_within) = reports.strip_prefix(course) else { continue };
        for original in &originals {
            let moved = course.join(file.strip_prefix(original).ok()?);
            let was_course = !file.exists() || original.join(reports_within).is_dir();
            if was_course && moved.is_file() {
                return Some(moved);
            }
        }
    }
    None
}
