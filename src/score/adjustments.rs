//! Staff's extensions, choices of file, changes of score and comments, and whose each one is.

use super::slip_days::Balances;
use crate::results::{Assignment, Grading, Outcomes, Reason, Student, Submission, folded, loosely};
use crate::util::problem::suggestion;
use crate::util::text;
use crate::util::time::Time;
use crate::util::toml_file::{keywords, number_in};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One `[[adjustment]]`: a decision about one student's task or lab.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Adjustment {
    #[serde(deserialize_with = "text_or_number")]
    pub student: String,
    pub assignment: Option<String>,
    pub task: Option<String>,
    /// The path of the file to grade, among those handed in.
    pub file: Option<String>,
    /// A file to grade in their place. Stored relative to the adjustments file.
    pub replacement: Option<PathBuf>,
    /// This student's own deadline.
    pub extension: Option<Time>,
    /// Days late, where the LMS gives no time or its time is not to count.
    pub days_late: Option<u32>,
    #[serde(deserialize_with = "marks")]
    pub add: Option<f64>,
    #[serde(deserialize_with = "marks")]
    pub score: Option<f64>,
    /// The holds that are lifted, with the mark left as it is.
    #[serde(deserialize_with = "reasons", skip_serializing_if = "Vec::is_empty")]
    pub accept: Vec<Reason>,
    /// A hash of what had been handed in. When that changes, what was accepted is held again, and so
    /// is work that was counted as late.
    pub files: Option<String>,
    pub comment: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// Of the replacement, if there is such a file.
    #[serde(skip)]
    pub replacement_hash: Option<String>,
    #[serde(skip)]
    pub is_for_other_files: bool,
    /// Its place in the file, counted from 0.
    #[serde(skip)]
    pub index: usize,
}

/// Those for the tasks of one run.
#[derive(Default)]
pub struct Adjustments {
    /// Of the file, if there is one.
    pub hash: Option<String>,
    /// The names of the other assignments that the file has any for.
    pub others: BTreeSet<String>,
    /// What the course's other assignments have left of the slip days.
    pub slip_days: Arc<Balances>,
    /// By student id, and by task unless they are for a lab as a whole. In the order of the file.
    listed: HashMap<(String, Option<String>), Vec<Adjustment>>,
    /// By their hashes.
    replacements: BTreeMap<String, PathBuf>,
}

/// Takes the adjustments of a file one by one, and checks each against the class.
pub struct Sorter<'a> {
    grading: &'a Grading,
    aliases: Aliases<'a>,
    pub sorted: Adjustments,
}

pub fn sets_score(adjustments: &[Adjustment]) -> bool {
    adjustments.iter().any(|made| made.score.is_some())
}

impl Adjustments {
    /// With no `task`, those for the lab as a whole.
    pub fn of(&self, student: &Student, task: Option<&str>) -> &[Adjustment] {
        self.listed.get(&(student.id.clone(), task.map(String::from))).map_or(&[], Vec::as_slice)
    }

    pub fn replacement(&self, hash: &str) -> Option<&Path> {
        self.replacements.get(hash).map(PathBuf::as_path)
    }

    /// Of the file, and of each replacement.
    pub fn all_hashes(&self) -> Vec<&String> {
        self.hash.iter().chain(self.replacements.keys()).collect()
    }
}

impl<'a> Sorter<'a> {
    pub fn new(outcomes: &'a Outcomes) -> Sorter<'a> {
        let aliases = Aliases::new(&outcomes.submissions);
        Sorter { grading: &outcomes.grading, aliases, sorted: Adjustments::default() }
    }

    /// Gives what it is for, if that is in this run. The `Err` says what is wrong with it.
    pub fn add(
        &mut self,
        mut made: Adjustment,
    ) -> Result<Option<(Assignment<'a>, &'a Submission)>, String> {
        let is_named = |own: &Assignment| {
            made.assignment.as_ref().is_none_or(|name| folded(name.trim()) == folded(own.name))
        };
        let named: Vec<Assignment> = self.grading.assignments().filter(is_named).collect();
        if named.is_empty() {
            self.sorted.others.extend(made.assignment);
            return Ok(None);
        }
        let task = self.task_of(&made, &named)?;
        let is_for = |own: &Assignment| task.as_ref().is_none_or(|task| own.task(task).is_some());
        let Some(assignment) = named.into_iter().find(is_for) else { return Ok(None) };
        made.check(assignment, task.as_deref())?;
        let submission = self.aliases.identify(&made.student)?;
        made.check_file(submission)?;
        if made.files.as_ref().is_some_and(|files| *files != submission.files_hash()) {
            made.accept.clear();
            made.is_for_other_files = true;
        }
        self.sorted
            .replacements
            .extend(made.replacement_hash.clone().zip(made.replacement.clone()));
        self.sorted.listed.entry((submission.student.id.clone(), task)).or_default().push(made);
        Ok(Some((assignment, submission)))
    }

    /// `None` for a lab as a whole.
    fn task_of(&self, made: &Adjustment, named: &[Assignment]) -> Result<Option<String>, String> {
        let graded = named.iter().flat_map(|own| own.tasks).map(|record| &record.task);
        let is_open = self.grading.is_lab || made.assignment.is_none();
        let mut known =
            Vec::from_iter(graded.chain(self.grading.other_tasks.iter().filter(|_| is_open)));
        known.sort();
        let choices = known.iter().map(|task| format!("`task = \"{task}\"`"));
        let choices = choices.collect::<Vec<_>>().join(" or ");
        let names_work = made.file.is_some() || made.replacement.is_some();
        match (&made.task, &known[..]) {
            (Some(task), _) if known.contains(&task) => Ok(Some(task.clone())),
            (Some(task), _) => {
                match known.iter().find(|name| folded(name) == folded(task.trim())) {
                    Some(&name) => Ok(Some(name.clone())),
                    None => {
                        Err(format!("there is no task `{task}`; write {choices}, or remove this"))
                    }
                }
            }
            (None, _) if self.grading.is_lab && !names_work => Ok(None),
            (None, &[only]) => Ok(Some(only.clone())),
            (None, _) => Err(format!("it does not say which task it is for; add {choices}")),
        }
    }
}

impl Adjustment {
    /// Whether the two were made together, for two members of a team.
    pub fn is_like(&self, other: &Adjustment) -> bool {
        let bare = |own: &Adjustment| {
            toml::to_string(&Adjustment { student: String::new(), files: None, ..own.clone() }).ok()
        };
        bare(self) == bare(other)
    }

    /// For staff.
    pub fn in_words(&self) -> String {
        let accepted = self.accept.iter().map(|reason| format!("Let the mark stand ({reason})"));
        let changes = [
            self.extension.map(|time| format!("Deadline moved to {time}")),
            self.days_late
                .map(|days| format!("Counted as {} late", text::counted(days as usize, "day"))),
            self.file.as_ref().map(|file| format!("Graded the file {file}")),
            self.replacement.as_ref().map(|_| "Graded a replacement file".into()),
            self.score.map(|score| format!("Score set to {score}")),
            self.add.map(|add| format!("{add:+} marks")),
            self.comment.as_ref().map(|comment| format!("Comment: {comment}")),
            Some(format!("Reason: {}", self.reason)).filter(|_| !self.reason.is_empty()),
        ];
        text::printable(Vec::from_iter(accepted.chain(changes.into_iter().flatten())).join(". "))
    }

    /// Whether it is a judgement on the files that were there when it was made.
    pub fn can_lapse(&self) -> bool {
        !self.accept.is_empty() || self.days_late > Some(0)
    }

    pub fn changes_time(&self) -> bool {
        self.extension.is_some() || self.days_late.is_some()
    }

    pub fn changes_work(&self) -> bool {
        self.file.is_some() || self.replacement.is_some() || self.add.or(self.score).is_some()
    }

    fn check(&self, assignment: Assignment, task: Option<&str>) -> Result<(), String> {
        let most = match task.and_then(|task| assignment.task(task)) {
            Some(record) => record.max_score.into(),
            None if assignment.has_total => assignment.max_score().into(),
            None => f64::MAX,
        };
        let is_change = self.changes_time() || self.changes_work();
        let needs_deadline = self.extension.is_some() || self.days_late > Some(0);
        Err(match self {
            _ if self.student.is_empty() => "missing setting `student`; add it".into(),
            _ if !is_change && self.comment.is_none() && self.accept.is_empty() => {
                "it changes nothing; add extension, days_late, file, replacement, add, score, accept or comment".into()
            }
            _ if is_change && self.reason.trim().is_empty() => {
                "it has no `reason`; add one, which the student will see".into()
            }
            _ if needs_deadline && assignment.tasks[0].deadline.is_none() => {
                "there is no deadline to be late for; add [deadline] to task.toml or lab.toml".into()
            }
            Adjustment { file: Some(_), replacement: Some(_), .. } => {
                "write `file` or `replacement`, not both".into()
            }
            Adjustment { replacement: Some(path), replacement_hash: None, .. } => {
                format!("there is no file {}; give its path from this file's folder", path.display())
            }
            Adjustment { score: Some(score), .. } if !(0.0..=most).contains(score) => {
                format!("a score of {score} is out of range; write 0 to {most}")
            }
            _ => return Ok(()),
        })
    }

    fn check_file(&self, submission: &Submission) -> Result<(), String> {
        let attempts = &submission.attempts;
        let is_absent = |wanted: &&String| attempts.iter().all(|each| each.find(wanted).is_none());
        let Some(wanted) = self.file.as_ref().filter(is_absent) else { return Ok(()) };
        let all = submission.files();
        let paths = all.map(|file| if attempts.len() > 1 { &file.full_path } else { &file.path });
        let advice = match text::listed(paths, 10) {
            paths if paths.is_empty() => "nothing was handed in, so use `replacement`".into(),
            paths => format!("remove this if it is out of date, or write one of: {paths}"),
        };
        Err(format!("`{wanted}` is not one file that was handed in; {advice}"))
    }
}

/// The students under every id and name that they have.
struct Aliases<'a> {
    people: &'a [Submission],
    by_alias: HashMap<String, Vec<&'a Submission>>,
}

impl<'a> Aliases<'a> {
    fn new(people: &'a [Submission]) -> Self {
        let mut by_alias = HashMap::<_, Vec<_>>::new();
        for person in people {
            let student = &person.student;
            let aliases: HashSet<String> =
                student.ids().chain(&student.name).map(|id| loosely(id)).collect();
            aliases.into_iter().for_each(|alias| by_alias.entry(alias).or_default().push(person));
        }
        Aliases { people, by_alias }
    }

    /// By id, or else by any other id or the name, if that fits only one student.
    fn identify(&self, wanted: &str) -> Result<&'a Submission, String> {
        let fitting = self.by_alias.get(&loosely(wanted)).map_or(&[][..], Vec::as_slice);
        match (fitting.iter().find(|person| person.student.id == wanted), fitting) {
            (Some(person), _) | (None, [person]) => Ok(person),
            (None, []) => {
                let close =
                    suggestion(wanted, self.people.iter().map(|person| person.student.id.as_str()));
                Err(format!(
                    "there is no student `{wanted}`; write an id from grades.csv, or if this file is another class's, pass --adjustments{close}"
                ))
            }
            (None, several) => {
                let ids = text::listed(several.iter().map(|person| &person.student.id), 5);
                Err(format!("`{wanted}` fits several students; write one of the ids {ids}"))
            }
        }
    }
}

/// A student's id, with or without quotes.
pub fn text_or_number<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text.trim().into(),
        other => other.to_string(),
    })
}

fn marks<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    number_in(from, -100_000.0..=100_000.0).map(Some)
}

/// One, or a list.
fn reasons<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Reason>, D::Error> {
    let list = match toml::Value::deserialize(from)? {
        list @ toml::Value::Array(_) => list,
        one => vec![one].into(),
    };
    let reasons: Vec<Reason> = keywords(list).map_err(|error| D::Error::custom(error.message()))?;
    match reasons.iter().find(|reason| !reason.can_be_accepted()) {
        Some(reason) => Err(D::Error::custom(format!(
            "`{reason}` leaves no mark to accept; {}, or set a `score`",
            reason.remedy()
        ))),
        None => Ok(reasons),
    }
}
