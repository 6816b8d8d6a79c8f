//! `course.toml`: the assignments of a term, and the slip days that they share.

use super::graded::{GradedClass, Refreshed};
use super::inputs::{Inputs, Launch};
use super::spending::Spendings;
use crate::exec::Inert;
use crate::games;
use crate::report::folder::ReportsFolder;
use crate::results::{Deadline, OUTCOMES_FILE, Outcomes, Results, folded};
use crate::suite::{Course, Origin};
use crate::util::problem::{at_line, refuse};
use crate::util::{text, toml_file};
use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub const FILE: &str = "course.toml";
const MOST_SLIP_DAYS: u32 = 365;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: u32,
    assignments: Vec<String>,
    #[serde(default)]
    slip_days: u32,
}

pub struct Term {
    path: PathBuf,
    slip_days: u32,
    /// In the order of the file.
    assignments: Vec<Listed>,
}

/// One assignment's folder, which need not exist yet.
struct Listed {
    name: String,
    folder: PathBuf,
}

/// An assignment's reports folder, and its current scores.
type Reported = (PathBuf, Refreshed);

impl Term {
    pub fn in_folder(folder: &Path) -> Result<Option<Term>> {
        let path = folder.join(FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let text = toml_file::read(&path)?;
        let Stored { assignments: names, slip_days, .. } = toml_file::parse_whole(&path, &text)?;
        let fault = |near, cause: String| at_line(&path, toml_file::line_of(&text, near), cause);
        if slip_days > MOST_SLIP_DAYS {
            refuse!(
                "{}",
                fault(
                    "slip_days",
                    format!("{slip_days} is out of range; write 0 to {MOST_SLIP_DAYS}")
                )
            );
        }
        let mut assignments = Vec::<Listed>::new();
        for name in names.iter().map(|name| name.trim().trim_end_matches('/')) {
            if name.is_empty() || assignments.iter().any(|own| folded(&own.name) == folded(name)) {
                refuse!(
                    "{}",
                    fault(
                        "assignments",
                        format!("`{name}` is empty, or listed twice; list each folder once")
                    )
                );
            }
            let mut beside = folder.join(".").read_dir()?.flatten().map(|entry| entry.file_name());
            let found = beside.find(|own| folded(&own.to_string_lossy()) == folded(name));
            let folder =
                folder.join(found.filter(|_| !folder.join(name).exists()).unwrap_or(name.into()));
            assignments.push(Listed { name: name.into(), folder });
        }
        Ok(Some(Term { path, slip_days, assignments }))
    }

    /// The one above these reports or their course's folder, if it has slip days.
    fn around(inputs: &Inputs) -> Result<Option<Term>> {
        for start in [&inputs.reports, &inputs.course.join(".")] {
            for folder in start.canonicalize()?.ancestors() {
                if let Some(term) = Term::in_folder(folder)? {
                    return Ok(Some(term).filter(|own| own.slip_days > 0));
                }
            }
        }
        Ok(None)
    }

    /// The index of the assignment whose folder holds this.
    fn holder_of(&self, path: &Path) -> Option<usize> {
        let path = path.join(".").canonicalize().ok()?;
        self.assignments
            .iter()
            .position(|own| own.folder.canonicalize().is_ok_and(|own| path.starts_with(own)))
    }

    /// The earliest first. One with no deadline to go by stays behind the one that is listed before it.
    /// `graded` is the place and the deadline of one that is being graded now.
    fn in_order(&self, graded: Option<(usize, Option<Timestamp>)>) -> Vec<(usize, &Listed)> {
        let mut last = None;
        let mut all = Vec::from_iter(self.assignments.iter().enumerate().map(|(at, listed)| {
            last = graded
                .filter(|&(own, _)| own == at)
                .map_or_else(|| listed.due(), |(_, due)| due)
                .or(last);
            (last, at, listed)
        }));
        all.sort_by_key(|&(due, ..)| due);
        all.into_iter().map(|(_, at, listed)| (at, listed)).collect()
    }

    /// For an export: each assignment's name, and its reports and scores if it is graded.
    pub fn current(&self, launch: Launch) -> Result<Vec<(&str, Option<Reported>)>> {
        let mut spendings = Spendings::new(self.slip_days);
        let mut all = Vec::new();
        for (_, listed) in self.in_order(None) {
            let current = |reports: PathBuf| {
                GradedClass::current_after(&reports, launch, Some(&spendings))
                    .map(|own| (reports, own))
            };
            let mut graded = listed.reports()?.map(current).transpose()?;
            spendings.add(&listed.name, graded.as_ref().map(|(_, own)| &own.results));
            graded.iter_mut().for_each(|(_, own)| own.results.drop_details());
            all.push((listed.name.as_str(), graded));
        }
        Ok(all)
    }
}

impl Listed {
    /// Absent until it is graded.
    fn reports(&self) -> Result<Option<PathBuf>> {
        let inside =
            self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let found = BTreeSet::from_iter(inside.filter(|own| own.join(OUTCOMES_FILE).is_file()));
        let usual = self.folder.join("reports");
        if found.len() > 1 && !found.contains(&usual) {
            let all = text::listed(found.iter().map(|own| own.to_string_lossy()), 5);
            refuse!("{all} are all reports of `{}`; call the one that counts `reports`", self.name);
        }
        Ok(found.get(&usual).or(found.first()).cloned())
    }

    /// As it was graded, or else as its suite says.
    fn due(&self) -> Option<Timestamp> {
        if let Some(results) = self.reports().ok()?.and_then(|own| Results::read_briefly(&own).ok())
        {
            return earliest(results.tasks.iter().map(|task| &task.deadline));
        }
        let origin = Origin::holding_suite(self.folder.join("cases"))?;
        let suites = Course { origin, executor: Arc::new(Inert), built_in: games::definition }
            .suites(None)
            .ok()?;
        earliest(suites.iter().map(|suite| &suite.settings.deadline))
    }
}

fn earliest<'a>(deadlines: impl Iterator<Item = &'a Option<Deadline>>) -> Option<Timestamp> {
    deadlines.flatten().filter_map(|own| Some(own.due.in_zone(&own.time_zone)?.timestamp())).min()
}

/// Sets the slip days that this class has left, and says so if a course above it gives it none.
pub(super) fn add_balances(inputs: &mut Inputs, class: &Outcomes) -> Result<Option<String>> {
    let Some(term) = Term::around(inputs)? else { return Ok(None) };
    let Some(own) = term.holder_of(&inputs.reports) else {
        let by_name = || {
            let mut names = term.assignments.iter().map(|own| folded(&own.name));
            names.position(|name| class.grading.assignments().any(|own| folded(own.name) == name))
        };
        let by_files =
            term.holder_of(&inputs.course).or_else(|| term.holder_of(inputs.run.cases.as_ref()?));
        if let Some(listed) = by_files.or_else(by_name).map(|at| &term.assignments[at]) {
            refuse!(
                "{}: later assignments must find the slip days that `{}` takes; pass --out {}",
                term.path.display(),
                listed.name,
                listed.folder.join("reports").display()
            );
        }
        return Ok(Some(format!(
            "{FILE} does not list this assignment's folder, so no slip days are used here."
        )));
    };
    let mut spendings = Spendings::new(term.slip_days);
    let due = earliest(class.grading.tasks.iter().map(|task| &task.deadline));
    for (_, listed) in term.in_order(Some((own, due))).into_iter().take_while(|&(at, _)| at != own)
    {
        let scores =
            |reports: PathBuf| GradedClass::scores_after(&reports, inputs.launch, &spendings);
        let results = listed.reports()?.map(scores).transpose()?;
        spendings.add(&listed.name, results.as_ref());
    }
    inputs.slip_days = spendings.balances(class);
    Ok(None)
}

/// Brings the reports of the term's other assignments up to date with this one's. Gives a sentence on
/// each that has changed or could not be.
pub fn carry_through(inputs: &Inputs) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    let Some(term) = Term::around(inputs)? else { return Ok(remarks) };
    let Some(own) = term.holder_of(&inputs.reports) else { return Ok(remarks) };
    let mut spendings = Spendings::new(term.slip_days);
    for (at, listed) in term.in_order(None) {
        let name = &listed.name;
        let scores = listed.reports()?.map(|reports| {
            if at == own {
                return GradedClass::scores_after(&reports, inputs.launch, &spendings);
            }
            let folder = ReportsFolder::claim_briefly(&reports, false)?;
            let now = GradedClass::refresh_after(&folder, inputs.launch, Some(&spendings))?;
            remarks.extend(now.kept.iter().map(ToString::to_string));
            let changed = changed_marks(folder.earlier.as_ref(), &now.results);
            remarks.extend(
                (!changed.is_empty())
                    .then(|| format!("Slip days change the marks in `{name}` of {changed}.")),
            );
            Ok(now.results)
        });
        match scores.transpose() {
            Ok(results) => spendings.add(name, results.as_ref()),
            Err(cause) => {
                remarks.push(format!(
                    "The reports from `{name}` on may be behind in slip days: {cause:#}"
                ));
                break;
            }
        }
    }
    Ok(remarks)
}

/// Whose they are.
fn changed_marks(earlier: Option<&Results>, now: &Results) -> String {
    let cards = earlier.iter().flat_map(|own| &own.students).zip(&now.students);
    let changed = cards.filter(|(old, new)| {
        !old.marks().map(|own| own.score).eq(new.marks().map(|own| own.score))
    });
    text::listed(changed.map(|(_, card)| card.label()), 10)
}
