//! `course.toml`: the assignments of a term, and the slip days that they share.

use super::graded::GradedClass;
use super::inputs::{Inputs, Launch};
use crate::exec::Inert;
use crate::games;
use crate::report::folder::ReportsFolder;
use crate::results::{Deadline, Layout, OUTCOMES_FILE, Outcomes, Results, Student, folded};
use crate::score;
use crate::score::slip_days::{self, Balances};
use crate::suite::{Course, Origin};
use crate::util::problem::{at_line, refuse};
use crate::util::{text, toml_file};
use anyhow::Result;
use jiff::Timestamp;
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};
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
    pub assignments: Vec<Listed>,
}

/// One assignment's folder, which need not exist yet.
pub struct Listed {
    pub name: String,
    folder: PathBuf,
}

/// The days that one student spent on an earlier assignment.
struct Spending {
    who: Identity,
    days: u32,
    doubt: Option<String>,
}

/// Moodle numbers a student anew for each assignment, so their name may be all that lasts.
struct Identity {
    ids: Vec<String>,
    name: Option<String>,
}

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

    /// Those that are due before the one at `own`, the earliest first. With no deadline to go by, the
    /// order is the file's.
    fn before(&self, own: usize, due: Option<Timestamp>) -> Vec<&Listed> {
        let mut earlier = Vec::new();
        for (at, listed) in self.assignments.iter().enumerate().filter(|&(at, _)| at != own) {
            let theirs = listed.due();
            if theirs.zip(due).map_or(at < own, |(theirs, due)| (theirs, at) < (due, own)) {
                earlier.push((theirs, listed));
            }
        }
        earlier.sort_by_key(|&(due, _)| due);
        earlier.into_iter().map(|(_, listed)| listed).collect()
    }
}

impl Listed {
    /// Absent until it is graded.
    pub fn reports(&self) -> Result<Option<PathBuf>> {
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
    let (mut spendings, mut gap) = (Vec::new(), None);
    for listed in term.before(own, earliest(class.grading.tasks.iter().map(|task| &task.deadline)))
    {
        let Some(reports) = listed.reports()? else {
            gap.get_or_insert(format!(
                "`{}` is not graded yet, so its slip days are not known",
                listed.name
            ));
            continue;
        };
        let mut earlier = GradedClass::alone(&reports, inputs.launch)?;
        earlier.inputs.slip_days =
            balances(term.slip_days, &spendings, gap.as_ref(), &earlier.outcomes);
        let decisions = earlier.decision_files().lock().read(&earlier.outcomes)?;
        for card in score::results(&earlier.outcomes, &decisions).students {
            let days = card.slip_days.map_or(0, |own| own.used);
            let doubt = slip_days::may_change(&card)
                .then(|| format!("their mark in `{}` is held", listed.name));
            if days > 0 || doubt.is_some() {
                spendings.push(Spending {
                    who: Identity::new(&card, earlier.outcomes.grading.layout),
                    days,
                    doubt,
                });
            }
        }
    }
    inputs.slip_days = balances(term.slip_days, &spendings, gap.as_ref(), class);
    Ok(None)
}

/// `gap` is a doubt about everyone.
fn balances(
    for_term: u32,
    spendings: &[Spending],
    gap: Option<&String>,
    class: &Outcomes,
) -> Arc<Balances> {
    let mut balances = Balances { for_term, ..Balances::default() };
    let students = Vec::from_iter(class.submissions.iter().map(|own| &own.student));
    let identities =
        Vec::from_iter(students.iter().map(|own| Identity::new(own, class.grading.layout)));
    let mut by_key = HashMap::<&String, BTreeSet<usize>>::new();
    for (at, own) in identities.iter().enumerate() {
        own.ids
            .iter()
            .chain(&own.name)
            .for_each(|key| _ = by_key.entry(key).or_default().insert(at));
    }
    for Spending { who, days, doubt } in spendings {
        let mut found =
            BTreeSet::from_iter(who.ids.iter().filter_map(|id| by_key.get(id)).flatten());
        if found.is_empty() {
            let namesakes = who.name.iter().filter_map(|name| by_key.get(name)).flatten();
            found.extend(
                namesakes.filter(|&&at| who.ids.is_empty() || identities[at].ids.is_empty()),
            );
        }
        let namesake = (found.len() > 1)
            .then(|| "another student has their name; grade with a --roster".into());
        for &at in found {
            let spent = balances.spent.entry(students[at].id.clone()).or_default();
            spent.days += days;
            spent.doubt = spent.doubt.take().or(doubt.clone()).or(namesake.clone());
        }
    }
    for student in students.iter().filter(|_| gap.is_some()) {
        balances.spent.entry(student.id.clone()).or_default().doubt = gap.cloned();
    }
    balances.into()
}

impl Identity {
    fn new(student: &Student, layout: Layout) -> Identity {
        let is_lasting =
            |id: &&String| layout != Layout::Moodle || Some(*id) != student.lms_id.as_ref();
        Identity {
            ids: student.ids().filter(is_lasting).map(|id| folded(id)).collect(),
            name: student.name.as_ref().map(|name| format!("called {}", folded(name))),
        }
    }
}

/// Brings the reports of the term's other assignments up to date with this one's. Gives a sentence on
/// each that has changed or could not be.
pub fn carry_through(inputs: &Inputs) -> Result<Vec<String>> {
    let Some(term) = Term::around(inputs)? else { return Ok(Vec::new()) };
    let own = term.holder_of(&inputs.reports);
    let mut remarks = Vec::new();
    for (_, listed) in
        term.assignments.iter().enumerate().filter(|&(at, _)| own.is_some_and(|own| own != at))
    {
        let Some(reports) = listed.reports()? else { continue };
        remarks.extend(match refresh(&reports, inputs.launch) {
            Ok(changed) if changed.is_empty() => None,
            Ok(changed) => Some(format!(
                "Slip days change the marks in `{}` of {}.",
                listed.name,
                text::listed(changed, 10)
            )),
            Err(cause) => Some(format!(
                "The reports of `{}` may be behind in slip days: {cause:#}",
                listed.name
            )),
        });
    }
    Ok(remarks)
}

/// Gives the students whose marks have changed.
fn refresh(reports: &Path, launch: Launch) -> Result<Vec<String>> {
    let folder = ReportsFolder::claim_briefly(reports, false)?;
    let now = GradedClass::refresh(&folder, launch)?.results;
    let cards = folder.earlier.iter().flat_map(|own| &own.students).zip(&now.students);
    let changed = cards.filter(|(old, new)| {
        !old.marks().map(|own| own.score).eq(new.marks().map(|own| own.score))
    });
    Ok(changed.map(|(_, card)| card.label()).collect())
}
