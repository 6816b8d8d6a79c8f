//! What is marked at one go: a student's program for a task, or their whole lab.

use super::Markers;
use crate::results::{
    Assignment, Criterion, Grading, Outcome, Results, Student, TaskRecord, Team, folded, migrate,
};
use std::collections::{BTreeSet, HashMap, HashSet};

/// What a rubric can be for: one task, or a lab as a whole.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub assignment: Assignment<'a>,
    pub task: Option<&'a TaskRecord>,
}

pub struct MarkedWork<'a> {
    pub subject: Subject<'a>,
    pub student: &'a Student,
    /// The student and their team mates, who share one marking.
    pub owners: Vec<&'a str>,
    pub outcomes: Vec<&'a Outcome>,
    /// A hash of the files. Absent if no program was graded.
    pub files: Option<String>,
}

/// The ids in each team.
pub struct Teams<'a>(HashMap<&'a Team, Vec<&'a str>>);

impl<'a> Subject<'a> {
    /// Any lab, and then each task.
    pub fn all(grading: &'a Grading) -> Vec<Subject<'a>> {
        let each = grading.assignments().flat_map(|assignment| {
            let whole = assignment.has_total.then_some(None);
            let tasks = whole.into_iter().chain(assignment.tasks.iter().map(Some));
            tasks.map(move |task| Subject { assignment, task })
        });
        each.collect()
    }

    /// `None` for a lab.
    pub fn task_name(self) -> Option<&'a str> {
        self.task.map(|record| record.task.as_str())
    }

    /// As the settings give them.
    pub fn criteria(self) -> &'a [Criterion] {
        self.task.map_or(self.assignment.rubric, |record| &record.rubric)
    }

    /// The `assignment` and the `task` of an entry in a marks file.
    pub fn keys(self) -> (Option<String>, String) {
        (Some(self.assignment.name.into()), self.task_name().unwrap_or_default().into())
    }

    /// Whether an entry with those keys is about this.
    pub fn covers(self, assignment: &Option<String>, task: &str) -> bool {
        let is_task = match migrate::exercises_in(task).filter(|_| self.task.is_none()) {
            Some(mut exercises) => exercises.any(|name| self.assignment.task(name).is_some()),
            None => task == self.task_name().unwrap_or_default(),
        };
        is_task
            && assignment.as_ref().is_none_or(|name| folded(name) == folded(self.assignment.name))
    }
}

impl<'a> Teams<'a> {
    pub fn new(students: impl Iterator<Item = &'a Student>) -> Teams<'a> {
        let mut teams = HashMap::<_, Vec<&str>>::new();
        for (team, id) in students.filter_map(|own| Some((own.team.as_ref()?, &own.id))) {
            teams.entry(team).or_default().push(id);
        }
        Teams(teams)
    }
}

impl<'a> MarkedWork<'a> {
    pub fn new(
        subject: Subject<'a>,
        student: &'a Student,
        teams: &Teams<'a>,
        outcomes: Vec<&'a Outcome>,
    ) -> MarkedWork<'a> {
        let mates = student.team.iter().filter_map(|team| teams.0.get(team)).flatten();
        let mut owners = vec![student.id.as_str()];
        owners.extend(mates.filter(|&&id| id != student.id));
        MarkedWork { subject, student, owners, files: files_hash(&outcomes), outcomes }
    }

    /// The work on one of its tasks.
    pub fn part(&self, task: &str) -> MarkedWork<'a> {
        let subject = Subject { task: self.subject.assignment.task(task), ..self.subject };
        let outcomes = Vec::from_iter(self.outcomes.iter().copied().filter(|own| own.task == task));
        let (student, owners) = (self.student, self.owners.clone());
        MarkedWork { subject, student, owners, files: files_hash(&outcomes), outcomes }
    }

    /// Whether an entry with these keys is about this work, as it is now.
    pub fn is(&self, student: &str, assignment: &Option<String>, task: &str, files: &str) -> bool {
        self.files.as_deref() == Some(files)
            && self.owners.contains(&student)
            && self.subject.covers(assignment, task)
    }
}

/// Where a marking with no `assignment` fits some work in the results, every such entry for that
/// assignment's tasks is given its name. Gives the markers whose files have changed.
pub fn name_entries(results: &Results, markers: &mut Markers) -> BTreeSet<String> {
    let markings = markers.0.values().flat_map(|file| &file.markings);
    let unnamed = markings.filter(|marking| marking.assignment.is_none());
    let marked: HashSet<&String> = unnamed.map(|marking| &marking.files).collect();
    let mut subjects = Subject::all(results);
    let is_marked = |subject: &&Subject| {
        results.students.iter().any(|card| {
            let own = card.results_in(subject.task_name());
            let outcomes = Vec::from_iter(own.iter().map(|result| &*result.outcome));
            files_hash(&outcomes).is_some_and(|files| marked.contains(&files))
        })
    };
    let names = Vec::from_iter(subjects.iter().filter(is_marked).map(|own| own.assignment.name));
    subjects.retain(|subject| names.contains(&subject.assignment.name));
    let mut changed = BTreeSet::new();
    for (marker, file) in &mut markers.0 {
        let edits = file.items.iter_mut().chain(&mut file.lapsed);
        let edits = edits.map(|edit| (&mut edit.assignment, &edit.task));
        let markings = file.markings.iter_mut().map(|own| (&mut own.assignment, &own.task));
        let comments = file.comments.iter_mut().map(|own| (&mut own.assignment, &own.task));
        for (name, task) in edits.chain(markings).chain(comments).filter(|(name, _)| name.is_none())
        {
            if let Some(subject) = subjects.iter().find(|subject| subject.covers(&None, task)) {
                *name = Some(subject.assignment.name.into());
                changed.insert(marker.clone());
            }
        }
    }
    changed
}

/// It is stored, so it must be the same in every release.
fn files_hash(outcomes: &[&Outcome]) -> Option<String> {
    let hashes = outcomes.iter().flat_map(|outcome| outcome.hashes());
    let hashes = Vec::from_iter(hashes.map(String::as_str)).join(" ");
    (!hashes.is_empty()).then(|| blake3::hash(hashes.as_bytes()).to_hex()[..16].into())
}
